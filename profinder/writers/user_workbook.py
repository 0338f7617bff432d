"""The user's own workbook, with cells filled in and guesses marked."""

import datetime
import io
import json
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from profinder.filling.result import Evidence, FillResult
from profinder.readers.sheet import Sheet
from profinder.readers.table import GUESSES, Layout, fold, plain
from profinder.readers.tabulation import writable

_AUTHOR, _GUESS_COLOUR, _DOUBT_COLOUR = "ProFinder", "FF1F4E9E", "FFFFE699"
_MOST_CHARACTERS = 32_767
# What openpyxl drops, by a part of the name of its files in the archive.
_DROPPED = {
    "vbaProject": "macros", "slicer": "slicers", "timeline": "timelines",
    "threadedComment": "threads of comments", "ctrlProp": "form controls", "activeX": "ActiveX controls",
    "embeddings/": "embedded objects", "connections": "data connections", "diagrams/": "SmartArt",
    "richData": "pictures in cells", "charts/": "some of its charts' formatting", "model/": "the data model",
}  # fmt: skip


class UserWorkbook:
    """The sheet's .xlsx file, or a new one with any other file's cells. `losses` is what it can't keep."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._columns = sheet, dict[str, dict[str, int]]()
        self._book, self.losses = _opened(sheet.workbook) if sheet.workbook else _copied(sheet)

    def filled(self, result: FillResult) -> bytes:
        sheet, doubtful, evidence = self._sheet, result.doubtful(), defaultdict(list)
        for one in result.evidence:
            evidence[one.column, one.place].append(one)
        for name, cells in result.cells.items():
            typed = [self._cell(at, name) for at in result.statuses.known[name]]
            model = next((cell for cell in typed if cell.value is not None), None)
            for cell in typed:
                _unmark(cell)
            for at, value in cells.items():
                cell = self._cell(at, name)
                if isinstance(cell, MergedCell) or cell.data_type == "f":
                    continue
                _unmark(cell)
                if model and cell.number_format == "General":
                    cell.number_format = model.number_format
                _put(cell, value)
                if value is not None:
                    _mark(cell, evidence[name, at], is_doubtful=(name, at) in doubtful)
        for name, marks in result.statuses.marks(result.cells, sheet).items():
            for at, mark in enumerate(marks):
                _put(self._cell(at, name), mark)
        self._book.save(content := io.BytesIO())
        return _with_results(content, self._book, sheet) if sheet.workbook else content.getvalue()

    def _cell(self, at: int, name: str) -> Any:
        """A row's cell. A column that its tab lacks is added at the right."""
        layout, number = self._sheet.places[at]
        columns = self._columns.setdefault(layout.title, {fold(n): c + 1 for n, c in layout.columns.items()})
        if fold(name) not in columns:
            columns[fold(name)] = self._add_column(layout, name, max(columns.values()))
        return self._book[layout.title].cell(number + self._shift(layout), columns[fold(name)])

    def _add_column(self, layout: Layout, name: str, last: int) -> int:
        tab = self._book[layout.title]
        if not layout.header and self._columns[layout.title].keys() == set(map(fold, layout.columns)):
            tab.insert_rows(1)  # The new columns can't do without titles.
            for title, column in layout.columns.items():
                tab.cell(1, column + 1, title)
        cell = tab.cell(layout.header or 1, max(tab.max_column, last) + 1)
        _put(cell, name)
        cell._style = copy(tab.cell(cell.row, last)._style)
        size = tab.column_dimensions[cell.column_letter]
        size.width, size.hidden = max(len(name) + 3, 14), name == GUESSES
        return int(cell.column)

    @staticmethod
    def _shift(layout: Layout) -> int:
        return int(not layout.header)


def _opened(content: bytes) -> tuple[Any, list[str]]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        book = openpyxl.load_workbook(io.BytesIO(content), rich_text=True)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        drawings = (archive.read(name) for name in names if name.startswith("xl/drawings/drawing"))
        losses = ["shapes and text boxes"] * any(b":sp>" in drawing for drawing in drawings)
    losses += [what for part, what in _DROPPED.items() if any(part in name for name in names)]
    told = (str(warning.message).partition(" is not supported") for warning in caught or ())
    return book, losses + sorted({what.lower() for what, is_unsupported, _ in told if is_unsupported})


def _copied(sheet: Sheet) -> tuple[Any, list[str]]:
    book, losses = openpyxl.Workbook(), list[str]()
    book.remove(book.active)
    for title, rows in sheet.tabs.items():
        tab = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value is not None and value != "":
                    _put(tab.cell(number, column), value)
                if isinstance(value, str) and len(value) > _MOST_CHARACTERS:
                    losses.append(
                        f"the text in row {number} past {_MOST_CHARACTERS:,} characters (filled.csv has it)"
                    )
    for layout in {layout.title: layout for layout, _ in sheet.places}.values():
        tab = book[layout.title]
        tab.freeze_panes = f"A{(layout.header or 1) + 1}"
        for name, column in layout.columns.items():
            longest = max(len(name), *(len(str(row.get(name) or "")) for row in sheet.rows[:50]))
            tab.column_dimensions[get_column_letter(column + 1)].width = min(
                longest + 3, 60 if longest > 100 else 28
            )
            if layout.header:
                tab.cell(layout.header, column + 1).font = Font(bold=True)
    return book, losses


def _put(cell: Any, value: object) -> None:
    """Text stays text, whatever it starts with."""
    match value:
        case datetime.datetime() | datetime.time() if value.tzinfo:
            value = value.replace(tzinfo=None)
        case datetime.date() if value.year < 1900:
            value = plain(value)
        case int() if abs(value) >= 1e15:  # Excel would round it.
            value = str(value)
        case datetime.date() | datetime.time() | datetime.timedelta():
            pass
        case _:
            value = plain(value)
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time() and not cell.is_date:
        cell.number_format = "yyyy-mm-dd"
    cell.value = _legal(value) if isinstance(value, str) else value
    if isinstance(value, str):
        cell.data_type = "s"


def _legal(text: str) -> str:
    return str(ILLEGAL_CHARACTERS_RE.sub(" ", writable(text)))


def _mark(cell: Any, evidence: Sequence[Evidence], *, is_doubtful: bool) -> None:
    font = copy(cell.font)
    font.italic, font.color = True, _GUESS_COLOUR
    cell.font = font
    if is_doubtful and not cell.fill.fill_type:
        cell.fill = PatternFill("solid", _DOUBT_COLOUR)
    if not cell.comment:
        lines = (f"Guess: {one.value} ({one.probability:.0%})\n{one.sentence}" for one in evidence)
        cell.comment = Comment(_legal("\n\n".join(lines)), _AUTHOR, height=160, width=420)


def _unmark(cell: Any) -> None:
    if cell.font.color and cell.font.color.rgb == _GUESS_COLOUR:
        font = copy(cell.font)
        font.italic, font.color = False, None
        cell.font = font
    if cell.fill.fill_type and cell.fill.fgColor.rgb == _DOUBT_COLOUR and cell.comment:
        cell.fill = PatternFill()
    if cell.comment and cell.comment.author == _AUTHOR:
        cell.comment = None


def _with_results(saved: io.BytesIO, book: Any, sheet: Sheet) -> bytes:
    """The workbook with its formulas' last results, which openpyxl drops and only a spreadsheet computes."""
    tabs: Mapping[str, str] = {tab.path.lstrip("/"): tab.title for tab in book.worksheets}
    content = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            if name in tabs and (formulas := (tree := etree.fromstring(part)).findall(".//{*}c/{*}f")):
                for cell in (formula.getparent() for formula in formulas):
                    _set_result(cell, sheet.tabs.get(tabs[name], ()))
                part = etree.tostring(tree, encoding="utf-8")
            target.writestr(name, part)
    return content.getvalue()


def _set_result(cell: Any, rows: Sequence[Sequence[object]]) -> None:
    number, column = openpyxl.utils.coordinate_to_tuple(cell.get("r"))
    result = rows[number - 1][column - 1] if number <= len(rows) and column <= len(rows[number - 1]) else None
    if isinstance(result, datetime.date | datetime.time | datetime.timedelta):
        result = to_excel(result)
    kind = "b" if isinstance(result, bool) else "n" if isinstance(result, int | float) else "str"
    cell.set("t", kind)
    cell.find("{*}v").text = (
        str(int(result)) if isinstance(result, bool) else _legal(str("" if result is None else result))
    )
