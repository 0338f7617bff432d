"""Fits the record of guesses to a sheet as it is now, or refuses the sheet if it no longer fits."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from profinder.errors import ProFinderError
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, GUESSES, as_text, fold, is_added
from profinder.review.record import NO_RECORD, Record, cell_digest, text_digest
from profinder.review.respelling import verdicts
from profinder.text.english.questions import NO, PLACEHOLDER

log = logging.getLogger(__name__)
_LEAST_WIPED, _LEAST_MOVED = 5, 8
_OR_CHECK = f"Where a row's cells are right as they are, type x under {CHECKED!r}."


class History(NamedTuple):
    """One row's record, under today's titles, and the columns that its user has checked."""

    record: Record = NO_RECORD
    checked: Sequence[str] = ()
    is_all_checked: bool = False

    def joined(self, other: "History") -> "History":
        ours, theirs = self.record, other.record
        record = (theirs if ours is NO_RECORD else ours)._replace(
            guesses={**ours.guesses, **theirs.guesses}, typed={**ours.typed, **theirs.typed}
        )
        return History(record, [*self.checked, *other.checked], self.is_all_checked or other.is_all_checked)


def histories(sheet: Sheet, wanted: Collection[str]) -> list[History]:
    """Each row's history. `wanted` are the columns to fill.

    A merge of two filled frames has two records, with pandas' suffixes after their titles.
    """
    suffixes = [
        fold(name)[len(fold(GUESSES)) :] for name in sheet.names if fold(name).startswith(fold(GUESSES))
    ]
    if not suffixes and any(map(is_added, sheet.names)):
        raise ProFinderError(
            f"The sheet has lost its column {GUESSES!r}, so its guesses would pass for examples."
            f" Put it back. If every cell is right, delete {CHECKED!r} too."
        )
    readers = [_Reader(sheet, suffix) for suffix in suffixes]
    if readers and not any(reader.recorded for reader in readers):
        raise ProFinderError(
            f"The column {GUESSES!r} was emptied, so guesses would pass for examples. Go back to a copy"
            f" that has it. If every cell is right, delete that column and {CHECKED!r}."
        )
    found = [History()] * len(sheet.rows)
    for reader in readers:
        for at, history in enumerate(reader.histories(wanted)):
            found[at] = history if found[at] == History() else found[at].joined(history)
    return found


class _Reader:
    """Reads one column of records. `recorded` has those that are there, by the row's place."""

    def __init__(self, sheet: Sheet, suffix: str) -> None:
        self._sheet, self._suffix, self.recorded = sheet, suffix, dict[int, Record]()
        self._texts = [text_digest(document.text) for document in sheet.documents]
        self._marks = self._cells(sheet.named(CHECKED + suffix) or CHECKED)
        for at, cell in enumerate(self._cells(sheet.named(GUESSES + suffix) or GUESSES)):
            try:
                self.recorded |= {at: Record.loads(cell)} if cell else {}
            except ValueError:
                raise ProFinderError(
                    f"The cell of {GUESSES!r} in row {sheet.numbers[at]} was changed. Restore it."
                ) from None

    def histories(self, wanted: Collection[str]) -> list[History]:
        self._check_beside_texts()
        old = list(dict.fromkeys(name for r in self.recorded.values() for name in (*r.guesses, *r.typed)))
        titles = {name: title for name in old if (title := self._title(name, old, wanted))}
        records, found = self._with_copies(titles), []
        for at, (layout, _) in enumerate(self._sheet.places):
            # A column may have been deleted from only one of several tabs.
            in_tab = {name: title for name, title in titles.items() if layout.column(title) is not None}
            named, is_all = _checked(self._marks[at], [*old, *self._sheet.names], self._sheet.numbers[at])
            record = records[at].retitled(in_tab) if at in records else NO_RECORD
            named += [in_tab[name] for name in named if name in in_tab]
            found.append(History(record, [n for n in record.digests if is_all or n in named], is_all))
        for title in titles.values():
            self._check_in_place(title, found)
        return found

    def _cells(self, title: str) -> list[str]:
        return [as_text(row.get(title)) for row in self._sheet.rows]

    def _check_beside_texts(self) -> None:
        """A record whose text is in no row is of a text that was edited, which is no fault."""
        astray = {at: r.text for at, r in self.recorded.items() if r.text and r.text != self._texts[at]}
        beside = {r.text for at, r in self.recorded.items() if at not in astray}
        places = {text: at for at, text in enumerate(self._texts) if text not in beside}
        if at := next(([at, places[text]] for at, text in astray.items() if text in places), None):
            here, there = (self._sheet.numbers[place] for place in at)
            raise ProFinderError(
                f"The record of guesses no longer fits its rows: {GUESSES!r} in row {here} is for the text"
                f" that is now in row {there}. Some columns were sorted or moved without the others."
                " Undo that, or go back to the last copy, and select all the columns before you sort."
            )

    def _title(self, old: str, recorded: Sequence[str], wanted: Collection[str]) -> str | None:
        """The title of a recorded column today, or None if it was deleted or wiped, to be filled anew."""
        title = self._sheet.named(old + self._suffix) or self._sheet.named(old)
        if title and any(self._cells(title)):
            return title
        digests = {at: digest for at, r in self.recorded.items() if (digest := r.digests.get(old))}
        some, kept = next(iter(self.recorded.values())), Counter[str]()
        for name in self._sheet.names:
            if not (some.had(name) or is_added(name) or fold(name) in map(fold, recorded)):
                kept[name] = self._count_kept(old, digests, self._cells(name))
        for name, n_kept in (+kept).most_common(1):
            if 2 * n_kept > len(digests) or name in wanted:
                return name
            raise ProFinderError(
                f"The column {old!r} is gone, and the new column {name!r} has {n_kept} of its cells. If it"
                f" was renamed, fill {name!r} too. If not, add {name!r} after this run."
            )
        # To delete a sparse column's few guesses is to correct them.
        is_wiped = len(digests) >= max(_LEAST_WIPED, len(self.recorded) / 5)
        if title and is_wiped:
            log.info("Every cell of %s was emptied, so it is filled anew.", title)
        return None if is_wiped else title

    def _count_kept(self, old: str, digests: dict[int, str], cells: Sequence[str]) -> int:
        """How many of a recorded column's values are in these cells, in any format."""
        pairs = {at: (guess, cells[at]) for at in digests if (guess := self.recorded[at].guesses.get(old))}
        became = verdicts(pairs, is_workbook=bool(self._sheet.workbook))
        return sum(became.get(at) == "unchanged" or cell_digest(cells[at]) == digests[at] for at in digests)

    def _with_copies(self, titles: dict[str, str]) -> dict[int, Record]:
        """The records, where a copy of another row has that row's guesses and none of its empty cells."""
        of_text = {
            record.text: record for at, record in self.recorded.items() if record.text == self._texts[at]
        }
        records, unrecorded = dict(self.recorded), []
        for at, (row, text) in enumerate(zip(self._sheet.rows, self._texts, strict=True)):
            own, with_value = records.get(at), {n: n for n in titles if as_text(row.get(titles[n]))}
            if own and own.text != text and own.text in of_text:
                records[at] = own.retitled(with_value)
            elif not own and text in of_text:
                records[at] = of_text[text].retitled(with_value)
            elif not own and with_value and not self._marks[at]:
                unrecorded.append(at)
        with_guesses = {record.following for record in self.recorded.values()}
        lost = [at for at, text in enumerate(self._texts) if at not in records and text in with_guesses]
        if unrecorded and any(as_text(self._sheet.rows[at].get(t)) for at in lost for t in titles.values()):
            raise ProFinderError(
                f"{GUESSES!r} is empty in {_rows(self._sheet, unrecorded)}, so guesses there would pass for"
                f" examples. Restore each from an earlier copy. {_OR_CHECK}"
            )
        return records

    def _check_in_place(self, title: str, found: Sequence[History]) -> None:
        """Refuses a column whose cells have changed rows, as when it is sorted alone."""
        now = list(map(cell_digest, self._cells(title)))
        then = [history.record.digests.get(title, "") for history in found]
        changed = [at for at, h in enumerate(found) if now[at] != then[at] and title not in h.checked]
        gone, arrived = (Counter(filter(None, (cells[at] for at in changed))) for cells in (then, now))
        share = gone.total() / max(sum(map(bool, then)), 1)
        is_shuffled = gone == arrived and gone.total() >= _LEAST_MOVED and share > 1 / 3
        is_shifted = (
            len(gone) >= _LEAST_MOVED and (gone & arrived).total() >= 0.9 * gone.total() and share > 0.5
        )
        if is_shuffled or is_shifted:
            raise ProFinderError(
                f"The record of guesses no longer fits its rows: the cells of {title!r} have changed places,"
                f" in {_rows(self._sheet, changed)}. That column was sorted or moved without the others."
                f" Undo that, or go back to the last copy. {_OR_CHECK}"
            )


def _checked(mark: str, titles: Iterable[str], row: int) -> tuple[list[str], bool]:
    """The titles that a cell of `CHECKED` names, and whether it marks the whole row."""
    if not mark or mark.lower() in NO or PLACEHOLDER.fullmatch(mark):
        return [], False
    parts = {fold(part) for pattern in (";", "[;,\n]") for part in re.split(pattern, mark)}
    if named := [title for title in titles if fold(title) in parts]:
        return named, bool(re.search(r"(?i)[;,] ?(x|all)$", mark))
    if not re.fullmatch(r"(?i)(.*[;,] ?)?(\W|\w|all|ok|okay|yes|true|done|checked)", mark):
        raise ProFinderError(
            f"{CHECKED!r} has {mark!r:.60} in row {row}. Type x for the whole row, or the columns' titles."
        )
    return [], True


def _rows(sheet: Sheet, places: Sequence[int]) -> str:
    numbers = ", ".join(str(sheet.numbers[at]) for at in places[:5])
    return f"row{'s' * (len(places) > 1)} {numbers}{f' and {len(places) - 5} more' * (len(places) > 5)}"
