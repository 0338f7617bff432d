"""Picks a table's text and id columns, and makes documents of its rows."""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from profinder.errors import ProFinderError
from profinder.readers.document import Document

Record = Mapping[str, object]
Records = Callable[[], Iterable[Record]]
"""A table that is read afresh at each call, so that it need not fit in memory."""

_PROSE_WORDS = 5
# A body is the plain candidate beside a headline; a narrative beside a summary is not.
_DOMINANCE = 8
_SAMPLE = 1000


def fold(name: object) -> str:
    """Column names match whatever their case and spacing."""
    return "".join(str(name).replace("_", " ").casefold().split())


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_empty(record: Record) -> bool:
    return all(is_blank(plain(value)) for value in record.values())


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value.split()) >= _PROSE_WORDS


def to_documents(
    records: Records,
    source: object,
    *,
    text_column: str | None,
    id_column: str | None,
    not_text: Sequence[str] = (),
) -> Iterator[Document]:
    """A document a row. One without an id gets an empty id, for the caller to number."""

    def rows() -> Iterator[Record]:
        return ({name: plain(value) for name, value in own.items()} for own in records() if not is_empty(own))

    names, sample = _survey(rows())
    if not sample:
        return
    free = [name for name in names if fold(name) not in map(fold, not_text)]
    texts = _named(text_column, names, source) if text_column else _text_columns(sample, free, source)
    if texts[0] not in free:
        raise ProFinderError(f"{texts[0]} is the column of text, so it can't be filled.")
    ids = (
        _named(id_column, names, source)
        if id_column
        else _spellings("id", names) or _spellings("doc_id", names)
    )
    for number, row in enumerate(rows(), start=1):
        text, doc_id = (
            next((row[n] for n in chosen if not is_blank(row.get(n))), "") for chosen in (texts, ids)
        )
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            text = "\n\n".join(text)
        if isinstance(text, list | dict):
            raise ProFinderError(f"{source}: {texts[0]} in record {number} is nested data, not text.")
        if isinstance(doc_id, float) and doc_id.is_integer():
            doc_id = int(doc_id)
        metadata = {name: value for name, value in row.items() if name not in texts and name not in ids}
        yield Document(str(doc_id).strip(), str(text), metadata)


def _survey(rows: Iterable[Record]) -> tuple[list[str], list[Record]]:
    """Every column's name, and an even sample of the rows."""
    names: dict[str, None] = {}
    sample, stride = [], 1
    for number, row in enumerate(rows):
        names |= dict.fromkeys(row)
        if number % stride == 0:
            sample.append(row)
        if len(sample) == 2 * _SAMPLE:
            sample, stride = sample[::2], 2 * stride
    return list(names), sample


def plain(value: object) -> object:
    """The value in JSON's types."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case None | str() | int() | float():
            return value
        case datetime.date() | datetime.time():
            return value.isoformat().removesuffix("T00:00:00")
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
    return str(value)


def _spellings(wanted: str, names: Sequence[str]) -> list[str]:
    return sorted((name for name in names if fold(name) == fold(wanted)), key=lambda name: name != wanted)


def _named(wanted: str, names: Sequence[str], source: object) -> list[str]:
    if found := _spellings(wanted, names):
        return found
    raise ProFinderError(f"{source} has no column {wanted!r}. Its columns are: {_listed(names)}.")


def _text_columns(sample: Sequence[Record], names: Sequence[str], source: object) -> list[str]:
    candidates = _spellings("text", names)
    if not candidates:
        words = {}
        for name in names:
            cells = [cell for row in sample if isinstance(cell := row.get(name), str) and cell.strip()]
            # A category with long names repeats itself; narratives don't.
            if cells and len(set(cells)) > min(20, len(cells) / 10):
                words[name] = fmean(len(cell.split()) for cell in cells)
        least = max(_PROSE_WORDS, max(words.values(), default=0) / _DOMINANCE)
        candidates = list(names) if len(names) == 1 else [name for name in words if words[name] >= least]
        if len(candidates) != 1:
            problem = (
                f"several columns of text ({_listed(candidates)})" if candidates else "no column of sentences"
            )
            raise ProFinderError(
                f"{source} has {problem}. Choose with data.text_column=NAME from: {_listed(names)}."
            )
    elif twins := [name for name in names if name.casefold() == "text (2)"]:
        raise ProFinderError(
            f"{source} has two columns named text. Choose with data.text_column=text or \"'{twins[0]}'\"."
        )
    return candidates


def _listed(names: Sequence[str]) -> str:
    return ", ".join(" ".join(name.split())[:40] for name in names[:80]) + (
        ", ..." if len(names) > 80 else ""
    )
