"""Picks the sheets of a workbook that hold the texts."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from profinder.errors import ProFinderError, warn_about
from profinder.readers import grid
from profinder.readers.guarding import damaged, guarded
from profinder.readers.limits import check_cells, check_unpacked
from profinder.readers.table import Record, Table, fold, is_blank, is_prose
from profinder.readers.xlsx import Tab, read_xlsx, unmerged
from profinder.settings.jobs import DataSettings

SHEET = "sheet"
"""The column that says where each row is from, when several sheets are read."""
_ELEMENT = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([\s/][^>]*|)>")
_CELL_BYTES = 32


def read_workbook(path: Path, options: DataSettings) -> Table:
    tabs = read_xlsx(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _read_other(path)
    if not tabs:
        raise damaged(path)
    choice = f"Choose with data.sheet=NAME from: {', '.join(tab.title for tab in tabs)}."
    if options.sheet is not None:
        chosen = [tab for tab in tabs if fold(tab.title) == fold(options.sheet)][:1]
        if not chosen:
            raise ProFinderError(f"{path} has no sheet {options.sheet!r}. {choice}")
    elif not (chosen := _with_texts(tabs, path, options)):
        raise ProFinderError(f"{path} has several sheets of text, or only hidden ones. {choice}")
    tables = {tab.title: _table(tab, path, options) for tab in chosen}
    [first, *_] = tables.values()
    found = (f"sheet{'s' * (len(tables) > 1)} {', '.join(map(repr, tables))}", *first.found)

    def records() -> Iterator[Record]:
        spelling = {fold(name): name for name in next(iter(first.records()), ())}
        for title, table in tables.items():
            for row in table.records():
                yield {spelling.get(fold(name), name): cell for name, cell in row.items()} | {
                    SHEET: row.get(SHEET, title)
                }

    return Table(records if len(tables) > 1 else first.records, found, True)


def _table(tab: Tab, path: Path, options: DataSettings) -> Table:
    if tab.uncomputed:
        columns = {column for _, column in tab.uncomputed}
        has_other_text = any(
            is_prose(cell) for row in tab.rows for at, cell in enumerate(row) if at not in columns
        )
        problem = f"formulas in {path} have no saved value. Open it in a spreadsheet, and save it again"
        if not has_other_text:
            raise ProFinderError(f"The {problem}.")
        warn_about([f"row {row + 1}" for row, _ in tab.uncomputed], problem)
    return grid.table(lambda: enumerate(tab.rows, 1), f"{path}, sheet {tab.title!r}", options)


class _Contents(NamedTuple):
    """How many of a sheet's rows have a sentence, and the names of the columns that do."""

    texts: int
    names: frozenset[str]

    @classmethod
    def of(cls, tab: Tab, path: Path, options: DataSettings) -> "_Contents":
        try:
            rows = list(
                grid.table(lambda: enumerate(tab.rows[: grid.FIRST_ROWS], 1), path, options).records()
            )
        except ProFinderError:
            rows = []
        names = {fold(name) for row in rows for name, cell in row.items() if is_prose(cell)}
        count = sum(any(map(is_prose, row)) for row in tab.rows)
        return cls(count, frozenset(name for name in names if not name.startswith("column")))


def _with_texts(tabs: Sequence[Tab], path: Path, options: DataSettings) -> list[Tab]:
    """The visible sheet with the most, and any with its columns of text. None, if another could be meant."""
    contents = {tab.title: _Contents.of(tab, path, options) for tab in tabs}
    visible = [
        tab for tab in tabs if tab.is_visible and any(not is_blank(own) for row in tab.rows for own in row)
    ]
    if not any(contents[tab.title].texts for tab in visible):
        is_hidden = any(own.texts for own in contents.values())
        return [] if is_hidden or len(visible) > 1 else visible or list(tabs[:1])
    most = max((contents[tab.title] for tab in visible), key=lambda own: own.texts)
    chosen = [
        tab
        for tab in visible
        if (own := contents[tab.title]) is most or (own.names and own.names == most.names)
    ]
    others = [tab for tab in visible if contents[tab.title].texts and all(tab is not own for own in chosen)]
    # A cover sheet or a page of notes has a few sentences; the data has many more.
    if any(4 * contents[tab.title].texts >= most.texts for tab in others):
        return []
    warn_about([tab.title for tab in others], "sheets have some text too, and are not read (see data.sheet)")
    return chosen


def _read_other(path: Path) -> list[Tab]:
    """Excel's old format, and OpenDocument."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    tabs, cells = [], 0
    with guarded(path):
        check_unpacked(path, _CELL_BYTES * _repeated_cells(path))
    with guarded(path), path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for own in book.sheets_metadata:
            sheet = book.get_sheet_by_name(own.name)
            last_row, last_column = sheet.end or (0, 0)
            check_cells(path, cells := cells + last_row * last_column)
            rows = [list(map(_whole, row)) for row in sheet.to_python(skip_empty_area=False)]
            merged = [(*first, *last) for first, last in sheet.merged_cell_ranges or ()]
            tabs.append(Tab(own.name, own.visible == SheetVisibleEnum.Visible, unmerged(rows, merged)))
    return tabs


def _repeated_cells(path: Path) -> int:
    """An OpenDocument row or cell says how often it repeats, and all up to the last value are made."""
    if not zipfile.is_zipfile(path):
        return 0
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    cells = rows = columns = height = width = 0
    for kind, attributes in (own.groups() for own in _ELEMENT.finditer(content)):
        times = int(own[1]) if (own := re.search(rb'-repeated="(\d+)', attributes)) else 1
        if not kind:
            cells, rows, height, width = cells + height * width, 0, 0, 0
        elif kind == b"-row":
            rows, columns = rows + times, 0
        elif (columns := columns + times) and b"value-type" in attributes:
            height, width = rows, max(width, columns)
    return cells + height * width


def _whole(cell: object) -> object:
    """These formats have only fractions, and empty text for an empty cell."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return None if cell == "" else cell
