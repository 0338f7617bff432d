"""Drops the saved results of the formulas that read a changed cell. A spreadsheet computes new ones."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from profinder.xlsx.package import Element, discard, only_child
from profinder.xlsx.references import LAST_COLUMN, LAST_ROW, Area, Reference, copied, references
from profinder.xlsx.worksheet import Worksheet

Place = tuple[str, int, int]
"""A sheet's title, a row and a column."""
_Read = tuple[str | None, Area]  # An area of the sheet with this title in lower case, or with None of any.

_ANYWHERE: _Read = (None, Area(1, 1, LAST_ROW, LAST_COLUMN))
_COMPUTES_ITS_REFERENCES = ("indirect", "offset")
_AFTER_CALCULATION = (
    "oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes", "webPublishing",
    "fileRecoveryPr", "webPublishObjects", "extLst",
)  # fmt: skip


class _Formula(NamedTuple):
    sheet: Worksheet
    text: str
    results: Area
    reads: list[_Read]


def drop_stale_results(sheets: Sequence[Worksheet], changed: Iterable[Place]) -> dict[Place, str]:
    """Each cell that has lost its result, with its formula. The workbook is then computed as it is opened."""
    workbook = sheets[0].package.xml(sheets[0].package.workbook)
    names, rows = _Names(workbook, sheets), defaultdict[tuple[str, int], list[int]](list)
    for title, row, column in sorted(changed):
        rows[title.lower(), column].append(row)

    def is_changed(title: str | None, area: Area) -> bool:
        return any(
            title in (None, own) and area.left <= column <= area.right
            and bisect_left(numbers, area.top) < bisect_left(numbers, area.bottom + 1)
            for (own, column), numbers in rows.items()
        )  # fmt: skip

    waiting, stale = [formula for sheet in sheets for formula in _formulas(sheet, names)], dict[Place, str]()
    while True:
        fresh = []
        for formula in waiting:
            if not any(is_changed(*read) for read in formula.reads):
                fresh.append(formula)
                continue
            for row, column in formula.results.cells():
                insort(rows[formula.sheet.title.lower(), column], row)
                stale[formula.sheet.title, row, column] = f"={formula.text}"
                discard((cell := formula.sheet.cell(row, column)).findall("{*}v") + cell.findall("{*}is"))
                cell.attrib.pop("t", None)
        if len(fresh) == len(waiting):
            break
        waiting = fresh[::-1]  # So that a chain of formulas takes few passes, whichever way it runs.
    if stale:
        only_child(workbook, "calcPr", _AFTER_CALCULATION).set("fullCalcOnLoad", "1")
    return stale


class _Names:
    """The workbook's named ranges and tables."""

    def __init__(self, workbook: Element, sheets: Sequence[Worksheet]) -> None:
        self._defined = defaultdict[str, list[Reference]](list)
        for name in workbook.iterfind("{*}definedNames/*"):
            self._defined[name.get("name").lower()] += references(name.text or "")
        self._tables = {
            t.get("displayName", "").lower(): (s.title.lower(), t) for s in sheets for t in s.tables()
        }

    def read_by(self, reference: Reference, sheet: str, seen: Sequence[str] = ()) -> Iterator[_Read]:
        name = (reference.name or "").lower()
        if reference.area:
            yield None if ":" in (title := reference.sheet or sheet) else title, Area.of(reference.area)
        elif name in _COMPUTES_ITS_REFERENCES:
            yield _ANYWHERE
        elif name in self._tables:
            title, table = self._tables[name]
            area, named = Area.of(table.get("ref")), re.sub("'(.)", r"\1", reference.columns or "").lower()
            columns = enumerate(table.iterfind("{*}tableColumns/*"), area.left)
            used = [at for at, column in columns if f"[{column.get('name').lower()}]" in named]
            yield title, area._replace(left=min(used), right=max(used)) if used else area
        elif name not in seen:
            for inner in self._defined.get(name, ()):
                yield from self.read_by(inner, sheet, [*seen, name])


def _formulas(sheet: Worksheet, names: _Names) -> Iterator[_Formula]:
    """A shared formula has its text in its first cell alone."""
    shared = dict[str | None, tuple[str, int, int]]()
    for row, column, cell in list(sheet.cells()):
        if (formula := cell.find("{*}f")) is None:
            continue
        if formula.text:
            shared[formula.get("si")] = formula.text, row, column
        text, top, left = shared.get(formula.get("si"), ("", row, column))
        text = formula.text or copied(text, row - top, column - left)
        reads = [read for one in references(text) for read in names.read_by(one, sheet.title.lower())]
        is_array = formula.get("t") in ("array", "dataTable") and formula.get("ref")
        results = Area.of(formula.get("ref")) if is_array else Area(row, column, row, column)
        yield _Formula(sheet, text, results, [_ANYWHERE] if formula.get("t") == "dataTable" else reads)
