"""Scores a column of cells against the one that people coded, by the type of its values."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from profinder.columns.quality import overlap, words_of
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.scores import Score
from profinder.text.english.tokens import NUMBER_NAMES
from profinder.text.english.values import find_values, read_value, resolve_date

_NUMBER_WORDS = {name: number for number, name in NUMBER_NAMES.items()}
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_NUMBER = re.compile(
    rf"(?i)(\d[\d,]*(?:\.\d+)?|(?<!\d)\.\d+|\b(?:{'|'.join(_NUMBER_WORDS)})\b)(?:\s+({'|'.join(_SCALES)}))?"
)
_TYPED_SHARE = 0.8
_CELLS_PER_LABEL = 5
_KINDS_OF_VALUE: dict[ColumnType, tuple[str, ...]] = {
    "date": ("date",),
    "time": ("time",),
    "measure": ("number", "money", "percentage", "measure", "duration", "age"),
}


def column_score(guesses: Sequence[str], gold: Sequence[str], spec: ColumnSpec) -> Score:
    """Precision and recall over the values in the cells, micro-averaged over the rows."""
    right = guessed = found = wanted = 0
    for guess, truth in zip(guesses, gold, strict=True):
        ours, theirs = values(guess, spec), values(truth, spec)
        agree = overlap if spec.type in ("text", "name") else lambda a, b: a == b
        right += sum(any(agree(a, b) for b in theirs) for a in ours)
        found += sum(any(agree(a, b) for a in ours) for b in theirs)
        guessed, wanted = guessed + len(ours), wanted + len(theirs)
    return Score.of(right=right, guessed=guessed, found=found, wanted=wanted)


def values(cell: str, spec: ColumnSpec) -> list[Any]:
    """A cell's different values, in a form that can be compared. A count of 0 is no value."""
    parts = [cell] if is_category(spec) and not spec.many else cell.split(";")
    read = _READERS[spec.type or "text"]
    return list(dict.fromkeys(filter(None, (read(part.strip()) for part in parts if part.strip()))))


def is_category(spec: ColumnSpec) -> bool:
    return spec.type in ("category", "yes_no")


def with_type(spec: ColumnSpec, cells: Sequence[str]) -> ColumnSpec:
    """The entry with the type that the coded cells have, unless it names one."""
    if spec.type:
        return spec
    parts = [part.strip() for cell in cells for part in cell.split(";") if part.strip()]
    kinds = [value.kind if (value := read_value(part)) else "text" for part in parts]
    found: ColumnType = "category" if _CELLS_PER_LABEL * len(set(parts)) <= len(parts) else "text"
    for name, members in _KINDS_OF_VALUE.items():
        if parts and sum(kind in members for kind in kinds) >= _TYPED_SHARE * len(parts) and not spec.labels:
            found = name
    many = spec.many or any(";" in cell for cell in cells)
    return spec.model_copy(update={"type": "category" if spec.labels else found, "many": many})


def _first_number(text: str) -> float | None:
    if not (match := _NUMBER.search(text)):
        return None
    word, scale = match[1].lower(), _SCALES.get((match[2] or "").lower(), 1)
    return round(scale * (_NUMBER_WORDS[word] if word in _NUMBER_WORDS else float(word.replace(",", ""))), 9)


def _day(text: str) -> str:
    """The day in ISO 8601. Any other text is a value that agrees only with itself."""
    dates = (
        resolve_date(value.text, None, order="MDY") for value in find_values(text) if value.kind == "date"
    )
    return next(dates, None) or text


def _clock(text: str) -> Hashable:
    """The hour of twelve and the minute."""
    time = next((value.time for value in find_values(text) if value.time), text)
    match = re.match(r"(\d\d?):?(\d\d)", time)
    return (int(match[1]) % 12, int(match[2])) if match else text


_READERS: dict[ColumnType, Callable[[str], Hashable]] = {
    "text": words_of,
    "name": words_of,
    "count": _first_number,
    "money": _first_number,
    "measure": _first_number,
    "date": _day,
    "time": _clock,
    "category": str.casefold,
    "yes_no": str.casefold,
}
