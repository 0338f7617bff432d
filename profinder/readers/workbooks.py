"""Reads a workbook, and picks the sheets that hold the texts."""

import io
import struct
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

import olefile
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from profinder.errors import ProFinderError, warn_about
from profinder.readers import grid
from profinder.readers.cell_details import Details, xls_details, xlsx_details
from profinder.readers.errors import ZIP_ERRORS, damaged, refusing_damage
from profinder.readers.limits import MAX_CELLS, check_cells, open_zip
from profinder.readers.table import Formula, Record, Table, fold, is_blank, is_prose
from profinder.settings.jobs import DataSettings

SHEET = "sheet"
"""The column that says where each row is from, when several sheets are read."""
_Corners = tuple[tuple[int, int], tuple[int, int]]


class Tab(NamedTuple):
    """One sheet. Cells are given by their row, from 1, and their column, from 0."""

    title: str
    is_visible: bool
    rows: list[list[object]]
    formulas: set[tuple[int, int]]
    merged: set[tuple[int, int]]


def read_workbook(path: Path, options: DataSettings) -> Table:
    if not (tabs := read_tabs(path)):
        raise damaged(path, "it has no sheet")
    choice = f"Choose with data.sheet=NAME from: {', '.join(tab.title for tab in tabs)}."
    if options.sheet is not None:
        chosen = [tab for tab in tabs if fold(tab.title) == fold(options.sheet)][:1]
        if not chosen:
            raise ProFinderError(f"{path} has no sheet {options.sheet!r}. {choice}")
    elif not (chosen := _choose_tabs(tabs, path, options)):
        raise ProFinderError(f"{path} has several sheets of text, or only hidden ones. {choice}")
    tables = {tab.title: _table(tab, path, options) for tab in chosen}
    [first, *_] = tables.values()
    choices = (f"sheet{'s' if len(tables) > 1 else ''} {', '.join(map(repr, tables))}", *first.choices)

    def records() -> Iterator[Record]:
        spelling = {fold(name): name for name in next(iter(first.records()), ())}
        for title, table in tables.items():
            for row in table.records():
                respelled = {spelling.get(fold(name), name): cell for name, cell in row.items()}
                yield respelled | {SHEET: row.get(SHEET, title)}

    left_out = tuple(row for table in tables.values() for row in table.left_out)
    layouts = tuple(table.layouts[0] for table in tables.values())
    every = tuple((tab.title, tab.rows.copy) for tab in tabs)
    is_xlsx = zipfile.is_zipfile(path) and path.suffix.lower() != ".ods"
    found = records if len(tables) > 1 else first.records
    return Table(found, choices, True, left_out, layouts, every, path if is_xlsx else None)


def _table(tab: Tab, path: Path, options: DataSettings) -> Table:
    uncomputed = [
        f"row {r}" for r, c in sorted(tab.formulas) if isinstance(_cell(tab.rows, r - 1, c), Formula)
    ]
    problem = f"formulas in {path} were never computed, and have no saved value"
    advice = "Open it in a spreadsheet, and save it again"
    if uncomputed and not any(is_prose(cell) and not isinstance(cell, Formula) for cell in chain(*tab.rows)):
        raise ProFinderError(f"The {problem}. {advice}.")
    warn_about(uncomputed, f"{problem}, so the results have the formula itself. {advice}")
    table = grid.table(lambda: enumerate(tab.rows, 1), f"{path}, sheet {tab.title!r}", options, tab.title)
    return table._replace(layouts=(table.layouts[0]._replace(formulas=tab.formulas, merged=tab.merged),))


def _cell(rows: Sequence[Sequence[object]], row: int, column: int) -> object:
    return rows[row][column] if row < len(rows) and column < len(rows[row]) else None


def _text_columns(tab: Tab, path: Path, options: DataSettings) -> set[str]:
    """The names of the sheet's columns that hold sentences."""
    try:
        rows = grid.table(lambda: enumerate(tab.rows[: grid.FIRST_ROWS], 1), path, options).records()
    except ProFinderError:
        return set()
    names = {fold(name) for row in rows for name, cell in row.items() if is_prose(cell)}
    return {name for name in names if not name.startswith("column")}


def _choose_tabs(tabs: Sequence[Tab], path: Path, options: DataSettings) -> list[Tab]:
    """The visible sheet with the most texts, and any with the same text columns. Empty, if unclear."""
    texts = {tab.title: sum(any(map(is_prose, row)) for row in tab.rows) for tab in tabs}
    visible = [tab for tab in tabs if tab.is_visible and not all(map(is_blank, chain(*tab.rows)))]
    if not any(texts[tab.title] for tab in visible):
        return [] if any(texts.values()) or len(visible) > 1 else visible or list(tabs[:1])
    best = max(visible, key=lambda tab: texts[tab.title])
    names = _text_columns(best, path, options)
    chosen = [tab for tab in visible if tab is best or (names and _text_columns(tab, path, options) == names)]
    others = [tab.title for tab in visible if texts[tab.title] and tab not in chosen]
    # A cover sheet or a page of notes has a few sentences; the data has many more.
    if any(4 * texts[title] >= texts[best.title] for title in others):
        return []
    warn_about(others, "sheets have some text too, and are not read (see data.sheet)")
    return chosen


def read_tabs(path: Path) -> list[Tab]:
    tabs, cells = [], 0
    with refusing_damage(
        path, CalamineError, SyntaxError, struct.error, LookupError, ValueError, *ZIP_ERRORS
    ):
        details: dict[str, Details] = {}
        is_xls = olefile.isOleFile(str(path))
        if not is_xls and zipfile.is_zipfile(path):
            with open_zip(path) as archive:
                details = xlsx_details(archive)
        # From bytes, calamine goes by the content: many programs name any workbook .xls.
        source = io.BytesIO(path.read_bytes()) if path.suffix.lower() == ".xls" else path
        with _cell_limit(path), CalamineWorkbook.from_object(source) as book:
            details = {book.sheet_names[at]: d for at, d in xls_details(path).items()} if is_xls else details
            for listed in book.sheets_metadata:
                if listed.typ != SheetTypeEnum.WorkSheet:
                    continue
                sheet = book.get_sheet_by_name(listed.name)
                last_row, last_column = sheet.end or (0, 0)
                check_cells(path, cells := cells + last_row * last_column)
                rows = [list(map(_cell_value, row)) for row in sheet.to_python(skip_empty_area=False)]
                its_details = details.get(listed.name, Details({}, [], {}))
                is_visible = listed.visible == SheetVisibleEnum.Visible
                tabs.append(_tab(listed.name, is_visible, rows, its_details, sheet.merged_cell_ranges or ()))
    return tabs


def _tab(
    title: str, is_visible: bool, rows: list[list[object]], details: Details, merges: Iterable[_Corners]
) -> Tab:
    uncomputed = {at: Formula(f"={details.formulas.get(at) or '?'}") for at in details.uncomputed}
    for (row, column), value in (details.shown | uncomputed).items():
        if row < len(rows):  # Calamine leaves out a last column that has no values.
            rows[row] += [None] * (column + 1 - len(rows[row]))
            rows[row][column] = value
    merged = set[tuple[int, int]]()
    for (top, left), (bottom, right) in merges:
        _fill_down(rows[top : bottom + 1], left)
        merged.update(product(range(top + 1, min(bottom + 1, len(rows)) + 1), range(left, right + 1)))
    return Tab(title, is_visible, rows, {(r + 1, c) for r, c in (*details.formulas, *uncomputed)}, merged)


@contextmanager
def _cell_limit(path: Path) -> Iterator[None]:
    """Calamine has a higher limit of its own. A workbook that reaches it is too large, and not damaged."""
    try:
        yield
    except CalamineError as error:
        if "Cell limit" in str(error):
            check_cells(path, MAX_CELLS + 1)
        raise


def _fill_down(rows: list[list[object]], column: int) -> None:
    """Copies a merged cell's value to each of its rows that isn't empty. A text stays one document."""
    if rows and column < len(rows[0]) and not is_prose(value := rows[0][column]):
        for row in rows[1:]:
            if any(cell is not None for cell in row):
                row[column] = value


def _cell_value(cell: object) -> object:
    """Whole numbers as ints, and empty cells as None. Calamine gives floats and empty text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return None if cell == "" else cell
