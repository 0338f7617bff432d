"""All of a sheet's totals: whole, by group, and over distinct incidents."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from profinder.audit.audit import AuditedColumn
from profinder.audit.total import Interval, Total, totals_of
from profinder.errors import ProFinderError
from profinder.linking.distinct import Claim, reconciled
from profinder.linking.links import Links
from profinder.readers.sheet import Sheet
from profinder.readers.table import INCIDENT_ID, as_text, fold
from profinder.text.english.values import resolve_date

YEAR, NO_GROUP = "year", "(empty)"
LEAVES_OUT = {
    "rows": "It counts rows, so an incident with several reports counts several times.",
    "distinct": "The interval leaves out wrong links between reports, and a text's further incidents.",
    "group": "The interval takes the guesses to be as good in this group as in the whole audit.",
    "guessed group": "It leaves out rows that were guessed into the wrong group.",
}


class TotalLine(NamedTuple):
    """A line of `totals.csv`."""

    column: str
    label: str
    estimate: float | None
    low: float | None
    high: float | None
    sum_of_cells: float
    audited: int
    unit: str
    rows_to_halve: int | None
    check_first: str
    note: str


class Breakdown(NamedTuple):
    """For each total, an interval for each of the `groups`; and what those intervals leave out."""

    groups: list[str]
    intervals: list[list[Interval]]
    leaves_out: str


class SheetTotals:
    def __init__(self, columns: Mapping[str, AuditedColumn], sheet: Sheet, links: Links) -> None:
        self._columns, self._links, self._rows, self._numbers = columns, links, sheet.rows, sheet.numbers
        self._names, self._dates = sheet.names, [document.date for document in sheet.documents]
        self._sources = dict[str, set[int]]()

    @cached_property
    def totals(self) -> list[Total]:
        """A run that read only the first rows has none."""
        whole = (column for column in self._columns.values() if len(column.cells) == len(self._rows))
        return [total for column in whole for total in totals_of(column)]

    @cached_property
    def lines(self) -> list[TotalLine]:
        return [
            TotalLine(
                total.column.title,
                total.label,
                *total.interval,
                len(total.audited),
                total.unit if total.column.reader.scale == 1 else "",
                total.rows_to_halve,
                "; ".join(str(self._numbers[at]) for at in total.check_first),
                total.note,
            )
            for total in self.totals
        ]

    @property
    def has_repeats(self) -> bool:
        return bool(self._repeated)

    def breakdown(
        self, by: str | None, *, distinct: bool, totals: Sequence[Total] | None = None
    ) -> Breakdown:
        """`by` is a column, whose dates go by their year, or "year" for the year of each text."""
        groups, is_guessed = self.groups(by) if by else ({"": list(range(len(self._rows)))}, False)
        intervals = []
        for total in self.totals if totals is None else totals:
            kept = self._one_report_each(total.column) if distinct else range(len(self._rows))
            of_groups = [[at for at in rows if at in kept] for rows in groups.values()]
            is_whole = len(of_groups) == 1 and len(of_groups[0]) == len(self._rows)
            intervals.append([total.interval] if is_whole else total.of_groups(of_groups))
        limits = ["distinct" if distinct else "rows", *["group"] * bool(by), *["guessed group"] * is_guessed]
        return Breakdown(list(groups), intervals, " ".join(map(LEAVES_OUT.__getitem__, limits)))

    def groups(self, by: str) -> tuple[dict[str, list[int]], bool]:
        """Each group's rows, and whether they rest on guesses. A row with two labels is in two groups."""
        column = next((c for title, c in self._columns.items() if fold(title) == fold(by)), None)
        own = next((name for name in self._names if fold(name) == fold(by)), None)
        if not (column or own) and fold(by) == YEAR and not any(self._dates):
            column = next((c for c in self._columns.values() if c.column.spec.type == "date"), None)
        if column and column.reader.is_category:
            keys = [column.reader.values(cell.value) for cell in column.cells]
        elif column or own:
            cells = [c.value for c in column.cells] if column else [r.get(str(own)) for r in self._rows]
            keys = [
                [key] for key in _keys(list(map(as_text, cells)), column.column.spec.type if column else None)
            ]
        elif fold(by) == YEAR and any(self._dates):
            keys = [[str(date.year)] if date else [] for date in self._dates]
        else:
            names = ", ".join(dict.fromkeys([*self._columns, *self._names]))
            raise ProFinderError(
                f"There is no column {by!r} to group by, nor are there dates. There are: {names}."
            )
        groups = defaultdict(list)
        for at, of_row in enumerate(keys):
            for key in list(filter(None, of_row)) or [NO_GROUP]:
                groups[key].append(at)
        order = sorted(groups, key=lambda key: (key == NO_GROUP, key.casefold()))
        return {key: groups[key] for key in order}, bool(column and len(column.checked) < len(column.cells))

    def _one_report_each(self, column: AuditedColumn) -> set[int]:
        """The rows, but of an incident's reports only the one that gives its cell of this column."""
        if column.title not in self._sources:
            rows = self._sources[column.title] = set(range(len(column.cells)))
            for reports in self._repeated:
                claims = [
                    Claim(str(at), written, *cells[column.title])
                    for at, written, cells in reports
                    if column.title in cells
                ]
                source = next((int(c.doc_id) for c in reconciled(claims, column.column.spec)), reports[0][0])
                rows -= {at for at, _, _ in reports if at != source}
        return self._sources[column.title]

    @cached_property
    def _repeated(self) -> list[list[tuple[int, Any, dict[str, Any]]]]:
        """For each incident that is the main one of several rows: their places, dates and cells."""
        reports, main = defaultdict(list), self._links.records.filter(incident=1).drop_nulls("document")
        for id, at, written, cells in main[INCIDENT_ID, "document", "written", "cells"].iter_rows():
            reports[id].append((at, written, json.loads(cells)))
        return [rows for rows in reports.values() if len(rows) > 1]


def _keys(cells: Sequence[str], type: str | None) -> Sequence[str]:
    """Each cell's group: its year if the cells are dates, and otherwise its first spelling in any case."""
    years = {}
    for cell in filter(None, set(cells)):
        date = (
            resolve_date(re.sub(r"[T ]\d\d?:\d\d.*", "", cell), order="DMY") if re.search(r"\d", cell) else ""
        )
        years[cell] = year[0] if (year := re.match(r"\d{4}", date or "")) else ""
    if type == "date" or (type is None and sum(map(bool, years.values())) > 0.8 * len(years)):
        return [years.get(cell, "") for cell in cells]
    spellings = {cell.casefold(): cell for cell in reversed(cells)}
    return [spellings[cell.casefold()] for cell in cells]
