"""Which of a sheet's cells are examples: what was typed, corrected or checked, and never a guess.

A filled sheet has two more columns. `GUESSES` holds each row's record, so that its guesses are known for such
however the file is sorted or saved. In `CHECKED` the user accepts them.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from profinder.columns.cell import Status
from profinder.errors import warn_about
from profinder.readers.sheet import Sheet
from profinder.readers.table import AUDIT, CHECKED, GUESSES, INCIDENT_ID, MORE_INCIDENTS, as_text, is_added
from profinder.review.corrections import Correction, read_corrections
from profinder.review.history import History, histories
from profinder.review.record import NO_RECORD, cell_digest, tied
from profinder.review.respelling import verdicts
from profinder.text.english.questions import PLACEHOLDER

_GAP = 6  # A run of typed rows ends at a gap of this many times their mean distance.


class Statuses(NamedTuple):
    """What a sheet's cells are, by column and by the row's place.

    Attributes:
        known: The examples.
        left: The cells that are neither examples nor to be filled, such as merged ones.
        corrected: The cells that a file of corrections gives, in place of the sheet's.
    """

    known: dict[str, dict[int, Status]]
    left: dict[str, set[int]]
    histories: list[History]
    corrected: dict[str, dict[int, Correction]]

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        names: Sequence[str],
        labels: Mapping[str, Collection[str]],
        corrections: Path | None = None,
    ) -> "Statuses":
        """`labels` are a codebook's, which may look like placeholders."""
        found = cls({n: {} for n in names}, {n: set() for n in names}, histories(sheet, names), {})
        for name in names:
            found._read_column(sheet, name, labels.get(name, ()))
        for name, rows in found._passed_over().items():
            known = found.known[name]
            found.known[name] = {at: known.get(at, "not stated") for at in sorted({*rows, *known})}
        records = [history.record for history in found.histories]
        for one in read_corrections(corrections, sheet, found.known, records) if corrections else ():
            is_blank = PLACEHOLDER.fullmatch(as_text(one.value)) and one.value not in labels.get(
                one.column, ()
            )
            one = one._replace(value=None) if is_blank else one
            found.corrected.setdefault(one.column, {})[one.at] = one
            found.known[one.column][one.at] = "not stated" if one.value is None else "typed"
            found.left[one.column].discard(one.at)
        return found

    def cell(self, sheet: Sheet, name: str, at: int) -> object:
        """The user's own cell."""
        correction = self.corrected.get(name, {}).get(at)
        return correction.value if correction else sheet.rows[at].get(name)

    def is_open(self, name: str, at: int) -> bool:
        """Whether the cell is to be guessed."""
        return at not in self.known[name] and at not in self.left[name]

    def marks(
        self, cells: Mapping[str, Mapping[int, object]], sheet: Sheet, lots: Sequence[str]
    ) -> dict[str, dict[int, object]]:
        """The columns `CHECKED` and `GUESSES` for the sheet with these new guesses. Others are emptied."""
        checked, records = list[str | None](), []
        for at, (record, accepted, is_all_checked) in enumerate(self.histories):
            known = {name: rows[at] for name, rows in self.known.items() if at in rows}
            now = {name: as_text(self.cell(sheet, name, at)) for name in known}
            guesses = {name: as_text(of_column[at]) for name, of_column in cells.items() if at in of_column}
            guesses |= {name: now[name] for name in known if known[name] == "checked"}
            typed = {name: cell_digest(now[name]) for name in known if name not in guesses}
            guesses = {name: cell for name, cell in record.guesses.items() if name not in typed} | guesses
            typed = {name: cell for name, cell in record.typed.items() if name not in guesses} | typed
            records.append(record._replace(guesses=guesses, typed=typed, lot=lots[at]))
            names = [
                name
                for name in (*accepted, *(known if is_all_checked else ()))
                if at not in cells.get(name, ())
            ]
            checked.append("; ".join(dict.fromkeys(names)) or None)
        records = tied(
            records,
            (document.text for document in sheet.documents),
            dict.fromkeys([*sheet.names, *cells, AUDIT, INCIDENT_ID, MORE_INCIDENTS]),
        )
        emptied = {name: dict.fromkeys(range(len(records))) for name in sheet.names if is_added(name)}
        return emptied | {
            sheet.named(CHECKED) or CHECKED: dict(enumerate(checked)),
            sheet.named(GUESSES) or GUESSES: {at: record.dumps() for at, record in enumerate(records)},
        }

    def _read_column(self, sheet: Sheet, name: str, labels: Collection[str]) -> None:
        known, left, records = self.known[name], self.left[name], [h.record for h in self.histories]
        cells = [as_text(row.get(name)) for row in sheet.rows]
        marks = {at for at, cell in enumerate(cells) if PLACEHOLDER.fullmatch(cell) and cell not in labels}
        to_do = set() if self._was_filled(name) else _stand_for_blanks(marks, cells)
        pairs = {at: (r.guesses[name], cells[at]) for at, r in enumerate(records) if name in r.guesses}
        became, unclear = verdicts(pairs, is_workbook=bool(sheet.workbook)), []
        for at, cell in enumerate(cells):
            if sheet.is_fixed(at, name):
                left.add(at)
            elif became.get(at, "edited") != "edited" and not sheet.is_formula(at, name):
                if name in self.histories[at].checked:
                    known[at] = "checked" if cell else "not stated"
                elif became[at] == "unclear":
                    left.add(at)
                    unclear.append(f"{name} in row {sheet.numbers[at]}")
            elif cell and at not in marks:
                known[at] = "typed"
            elif at not in to_do and (cell or at in pairs or name in records[at].typed):
                known[at] = "not stated"
        warn_about(
            unclear,
            "guesses were either corrected or saved in another format. They stay as they are, and teach"
            f" nothing until you type x under {CHECKED!r}",
        )

    def _was_filled(self, name: str) -> bool:
        return any(name in h.record.guesses or name in h.record.typed for h in self.histories)

    def _passed_over(self) -> dict[str, set[int]]:
        """Each column's empty cells that the user has seen, and left empty as the text doesn't state them.

        They lie before its last typed cell in a row with several typed cells, or in its first run of typed
        rows if it was never filled. A column that is typed for most of the sheet says nothing about which
        rows were worked on.
        """
        records, found = [history.record for history in self.histories], {}
        fresh = {
            name: {at for at, r in enumerate(records) if name not in r.guesses and name not in r.typed}
            for name in self.known
        }
        typed = {name: [at for at in rows if at in fresh[name]] for name, rows in self.known.items()}
        partial = [rows for rows in typed.values() if len(rows) < 0.9 * len(records)]
        finished = {at for at, n in Counter(at for rows in partial for at in rows).items() if n > 1}
        is_recorded = any(record.text for record in records)
        inserted = {at for at, record in enumerate(records) if is_recorded and record is NO_RECORD}
        for name, rows in typed.items():
            last = max(finished.intersection(rows), default=-1)
            run = set(range(0 if self._was_filled(name) else _run_end(rows, len(records)))) - inserted
            found[name] = ({at for at in finished if at < last} | run) & fresh[name] - self.left[name]
        return found


def _stand_for_blanks(marks: set[int], cells: Sequence[str]) -> set[int]:
    """The placeholders, if they mark the rows still to do: half a column with no blank, or its whole end."""
    last = max((at for at, cell in enumerate(cells) if cell and at not in marks), default=-1)
    is_end = len(marks) > max(cells.count(""), 1) and min(marks) > last
    return marks if is_end or (2 * len(marks) >= len(cells) and all(cells)) else set()


def _run_end(rows: Sequence[int], n_rows: int) -> int:
    """The last of the typed rows at the top, if they are most of the typed ones and a long gap follows."""
    for count, (row, following) in enumerate(pairwise([*rows, n_rows + _GAP]), 1):
        if 2 * count > len(rows) and count >= 3 and following - row > _GAP * (row + 1) / count:
            return row if following < n_rows or row + 1 < n_rows else -1
    return -1
