"""Which of a sheet's cells are examples: what was typed, corrected or checked, and never a guess.

A filled sheet has two more columns. `GUESSES` records each row's guesses, so that they are known for such
however the file is sorted or saved. In `CHECKED` the user accepts them.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from profinder.errors import ProFinderError
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, GUESSES, as_text, fold
from profinder.text.english.questions import NO, PLACEHOLDER
from profinder.text.english.values import read_value, resolve_date

Status = Literal["typed", "checked", "guessed", "not stated"]
Record = dict[str, str | None]
_GAP = 6  # A run of typed rows ends at a gap of this many times their mean distance.


class Statuses(NamedTuple):
    """What a sheet's cells are, by column and by the row's place.

    Attributes:
        known: The examples. Every other cell of these columns is to be guessed.
        guesses: Each row's earlier guesses, in any column. None is a cell that was known to be empty.
    """

    known: dict[str, dict[int, Status]]
    guesses: list[Record]

    @classmethod
    def of(cls, sheet: Sheet, names: Sequence[str], labels: Mapping[str, Sequence[str]]) -> "Statuses":
        """`labels` are a codebook's, which may look like placeholders."""
        guesses, known = _recorded(sheet), dict[str, dict[int, Status]]()
        checked = [
            _checked(row.get(CHECKED), recorded) for row, recorded in zip(sheet.rows, guesses, strict=True)
        ]
        for name in names:
            cells, known[name] = [as_text(row.get(name)) for row in sheet.rows], {}
            marks = {
                at for at, c in enumerate(cells) if PLACEHOLDER.fullmatch(c) and c not in labels.get(name, ())
            }
            # Placeholders mean "not stated" where untyped cells are blank. Otherwise they are the blanks.
            means_empty = len(marks) < cells.count("") + sum(name in recorded for recorded in guesses)
            for at, cell in enumerate(cells):
                guess, was_emptied = guesses[at].get(name), guesses[at].get(name, "") != ""
                if guess is not None and _is_same("" if at in marks and not means_empty else cell, guess):
                    if name in checked[at]:
                        known[name][at] = "checked" if guess else "not stated"
                elif cell and at not in marks:
                    known[name][at] = "typed"
                elif was_emptied or (at in marks and means_empty):
                    known[name][at] = "not stated"
        for name, rows in _passed_over(known, guesses).items():
            known[name] = {at: known[name].get(at, "not stated") for at in sorted({*rows, *known[name]})}
        return cls(known, guesses)

    def marks(self, cells: Mapping[str, Mapping[int, object]], sheet: Sheet) -> dict[str, list[str | None]]:
        """The columns `CHECKED` and `GUESSES` for the sheet with these new guesses."""
        checked, recorded = list[str | None](), list[str | None]()
        for at, earlier in enumerate(self.guesses):
            accepted = _checked(sheet.rows[at].get(CHECKED), earlier)
            new: Record = {
                name: as_text(of_column[at]) for name, of_column in cells.items() if at in of_column
            }
            new |= {
                n: None for n, rows in self.known.items() if rows.get(at) == "not stated" and n not in earlier
            }
            checked.append("; ".join(accepted) or None)
            recorded.append(json.dumps(earlier | new, ensure_ascii=False) if earlier or new else None)
        return {CHECKED: checked, GUESSES: recorded}


def _recorded(sheet: Sheet) -> list[Record]:
    """Each row's recorded guesses, under the titles that their columns have now."""
    if CHECKED in sheet.names and GUESSES not in sheet.names:
        raise ProFinderError(
            f"The sheet has lost its column {GUESSES!r}, so its guesses would pass for examples."
            f" Put it back. If every cell is right, delete {CHECKED!r} too."
        )
    records = []
    for row, number in zip(sheet.rows, sheet.numbers, strict=True):
        try:
            records.append(
                {name: v and str(v) for name, v in json.loads(as_text(row.get(GUESSES)) or "{}").items()}
            )
        except (ValueError, AttributeError):
            raise ProFinderError(
                f"The cell of {GUESSES!r} in row {number} was changed. Restore it."
            ) from None
    recorded = dict.fromkeys(name for record in records for name in record)
    titles = {old: sheet.named(old) or _renamed(old, records, sheet, recorded) for old in recorded}
    return [{titles[name]: guess for name, guess in record.items()} for record in records]


def _renamed(old: str, records: Sequence[Record], sheet: Sheet, taken: Mapping[str, object]) -> str:
    """The column that still has most of the guesses of one whose title is gone."""
    pairs = [
        (row, str(record[old])) for row, record in zip(sheet.rows, records, strict=True) if record.get(old)
    ]
    kept = {
        n: sum(_is_same(as_text(row.get(n)), g) for row, g in pairs) for n in sheet.names if n not in taken
    }
    return next((name for name in sorted(kept, key=lambda n: -kept[n]) if 2 * kept[name] > len(pairs)), old)


def _checked(cell: object, guesses: Record) -> list[str]:
    """The guesses that a cell of `CHECKED` accepts: those that it names, or for any other mark all."""
    if (text := as_text(cell)).lower() in NO or not text or PLACEHOLDER.fullmatch(text):
        return []
    named = {fold(part) for pattern in (";", "[;,\n]") for part in re.split(pattern, text)}
    is_mark = not any(fold(name) in named for name in guesses) or re.search(r"(?i)(^|[;,] ?)(x|all)$", text)
    if is_mark and not re.fullmatch(r"(?i)(.*[;,] ?)?(\W|\w|all|ok|okay|yes|true|done|checked)", text):
        raise ProFinderError(
            f"{CHECKED!r} has {text!r:.60}. Type x for the whole row, or the columns' titles."
        )
    return [name for name in guesses if is_mark or fold(name) in named]


def _is_same(cell: str, guess: str) -> bool:
    """Whether a cell is still the guess, though a spreadsheet may have saved it in another form."""
    if (cell := cell.removeprefix("'")).casefold() == guess.casefold():
        return True
    if not (cell and guess):
        return False
    texts = [text.removesuffix(" 00:00:00") for text in (cell, guess)]
    days = [{resolve_date(text, order=order) for order in ("DMY", "MDY")} - {None} for text in texts]
    ours, theirs = map(read_value, texts)
    if ours is None or theirs is None or days[0] & days[1]:
        return bool(days[0] & days[1])
    if ours.number is None or theirs.number is None:
        return bool(ours.time and theirs.time and ours.time[:5] == theirs.time[:5])
    units = {ours.unit, theirs.unit}
    scales = [0.01 if value.unit == "%" else 1 for value in (ours, theirs)]
    return len(units - {None}) < 2 and math.isclose(scales[0] * ours.number, scales[1] * theirs.number)


def _passed_over(
    known: Mapping[str, Mapping[int, Status]], guesses: Sequence[Record]
) -> dict[str, list[int]]:
    """Each column's empty cells that the user has seen, and left empty as the text doesn't state them.

    They lie in the column's first run of typed rows, or before its last in a row with several typed cells.
    A column that is typed for most of the sheet says nothing about which rows were worked on.
    """
    typed = {name: [at for at in rows if name not in guesses[at]] for name, rows in known.items()}
    partial = [rows for rows in typed.values() if len(rows) < 0.9 * len(guesses)]
    finished = {at for at, n in Counter(at for rows in partial for at in rows).items() if n > 1}
    found = {}
    for name, rows in typed.items():
        last = max(finished.intersection(rows), default=-1)
        passed = {*range(_run_end(rows, len(guesses))), *(at for at in finished if at < last)}
        found[name] = [at for at in passed if name not in guesses[at]]
    return found


def _run_end(rows: Sequence[int], n_rows: int) -> int:
    """The last of the typed rows at the top, if they are most of the typed ones and a long gap follows."""
    for count, (row, following) in enumerate(pairwise([*rows, n_rows + _GAP]), 1):
        if 2 * count > len(rows) and count >= 3 and following - row > _GAP * (row + 1) / count:
            return row if following < n_rows or row + 1 < n_rows else -1
    return -1
