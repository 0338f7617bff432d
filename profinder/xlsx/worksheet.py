"""One worksheet's cells and columns."""

import datetime
import functools
import re
from collections.abc import Iterator
from copy import deepcopy

from profinder.xlsx.package import (
    Element,
    Package,
    child,
    discard,
    is_true,
    only_child,
    parse,
    serialise,
    split_empty_end,
)
from profinder.xlsx.references import Area, address, place

CellValue = str | int | float | None
_KEEP_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Worksheet:
    """Rows and columns count from 1. The rows after the last value are kept as they are, and never parsed."""

    def __init__(self, package: Package, title: str, part: str) -> None:
        self.package, self.title, self.part = package, title, part
        content, self._empty_end = split_empty_end(package.read(part))
        self.root = parse(content)
        self._data = only_child(self.root, "sheetData")
        self.index_cells()
        self._before = hash(serialise(self.root))

    def index_cells(self) -> None:
        """Numbers any rows and cells that go by their order alone, and notes where each is."""
        self._rows, self._cells, number = dict[int, Element](), dict[int, dict[int, Element]](), 0
        for row in self._data.iterchildren("{*}row"):
            number, column = int(row.get("r") or number + 1), 0
            row.set("r", str(number))
            self._rows[number], self._cells[number] = row, {}
            for cell in row.iterchildren("{*}c"):
                if not cell.get("r"):
                    cell.set("r", address(number, column + 1))
                column = place(cell.get("r"))[1]
                self._cells[number][column] = cell
        self._last_row = number

    def cells(self) -> Iterator[tuple[int, int, Element]]:
        return ((row, column, cell) for row, cells in self._cells.items() for column, cell in cells.items())

    def cell(self, row: int, column: int) -> Element:
        """The cell. One that is new has the style that its row or its column showed there."""
        if row not in self._rows:
            later = self._rows if row < self._last_row else {}
            self._rows[row], self._cells[row] = _insert(self._data, "row", row, later), {}
            self._last_row = max(row, self._last_row)
            self._rows[row].set("r", str(row))
        if column not in (cells := self._cells[row]):
            parent, sized = self._rows[row], self._column(column)
            parent.attrib.pop("spans", None)
            cells[column] = _insert(parent, "c", column, cells)
            cells[column].set("r", address(row, column))
            of_column = None if sized is None else sized.get("style")
            if style := parent.get("s") if is_true(parent.get("customFormat")) else of_column:
                cells[column].set("s", style)
        return cells[column]

    def put(self, row: int, column: int, value: CellValue) -> None:
        """Text stays text, whatever it starts with."""
        cell = self.cell(row, column)
        discard(list(cell))
        cell.attrib.pop("t", None)
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            set_text(child(child(cell, "is"), "t"), value)
        elif isinstance(value, bool):
            cell.set("t", "b")
            child(cell, "v").text = str(int(value))
        elif value is not None:
            child(cell, "v").text = repr(value)

    def size_column(self, column: int, width: float, *, is_hidden: bool = False) -> None:
        """Sizes one column. A range of columns that holds it is cut around it, as ranges may not overlap."""
        columns = only_child(self.root, "cols", ["sheetData"])
        if (own := self._column(column)) is None:
            own = _insert(columns, "col", column, {int(other.get("min")): other for other in columns})
        else:
            for end, edge, add in (("max", column - 1, own.addprevious), ("min", column + 1, own.addnext)):
                (rest := deepcopy(own)).set(end, str(edge))
                if int(rest.get("min")) <= int(rest.get("max")):
                    add(rest)
        sizes = {"min": column, "max": column, "width": width, "customWidth": 1, "hidden": int(is_hidden)}
        own.attrib.update({key: str(value) for key, value in sizes.items()})

    def merged(self) -> list[Area]:
        return [Area.of(merge.get("ref")) for merge in self.root.iterfind("{*}mergeCells/{*}mergeCell")]

    def tables(self) -> list[Element]:
        return [self.package.xml(link.part) for link in self.package.links(self.part) if link.kind == "table"]

    @functools.cached_property
    def is_protected(self) -> bool:
        return any(is_true(lock.get("sheet")) for lock in self.root.iterfind("{*}sheetProtection"))

    def give_up_empty_row(self) -> None:
        """Drops the first of the empty rows, if the last of the others has moved into its place."""
        row = rb"""\s*<(?:\w+:)?row\b[^>]*?\sr=["']%d["'][^>]*?(?:/>|>.*?</(?:\w+:)?row>)""" % self._last_row
        if found := re.compile(row, re.DOTALL).match(self._empty_end):
            self._empty_end = self._empty_end[found.end() :]

    def save(self) -> None:
        """Gives the package the sheet, if it has changed."""
        if hash(serialise(self.root)) == self._before:
            return
        for dimension in self.root.iterfind("{*}dimension"):
            area = Area.of(dimension.get("ref", ""))
            right = max((max(cells) for cells in self._cells.values() if cells), default=1)
            dimension.set("ref", str(Area(1, 1, max([area.bottom, *self._rows]), max(area.right, right))))
        content = serialise(self.root)
        end = content.rfind(b"</", 0, content.rfind(b"sheetData>")) if self._empty_end else 0
        self.package.write(self.part, content[:end], self._empty_end, content[end:])

    def _column(self, column: int) -> Element | None:
        ranges = (one for columns in self._data.itersiblings("{*}cols", preceding=True) for one in columns)
        return next((one for one in ranges if int(one.get("min")) <= column <= int(one.get("max"))), None)


def _insert(parent: Element, tag: str, number: int, siblings: dict[int, Element]) -> Element:
    """A new element, in its place among numbered ones."""
    element = child(parent, tag, ["extLst"] if tag == "c" else ())
    if later := [other for other in siblings if other > number]:
        siblings[min(later)].addprevious(element)
    return element


def has_content(cell: Element) -> bool:
    return cell.find("{*}f") is not None or any(cell.itertext())


def set_text(element: Element, text: str) -> None:
    """Excel reads _x0041_ as an A, unless its underscore is written so too."""
    element.text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
    element.set(_KEEP_SPACE, "preserve")


def serial(moment: datetime.date | datetime.time | datetime.timedelta, *, is_1904: bool) -> float | None:
    """The number that stands for a date or a time, or None for a date before the workbook's first."""
    if isinstance(moment, datetime.time):
        moment = datetime.datetime.combine(datetime.date.min, moment, None) - datetime.datetime.min
    elif isinstance(moment, datetime.date):
        clock = moment.time() if isinstance(moment, datetime.datetime) else datetime.time()
        moment = datetime.datetime.combine(moment, clock)
        if moment < datetime.datetime(1904 if is_1904 else 1900, 3, 1):  # Excel has a 29 February 1900.
            return None
        moment -= datetime.datetime(1904, 1, 1) if is_1904 else datetime.datetime(1899, 12, 30)
    days = moment / datetime.timedelta(days=1)
    return int(days) if days.is_integer() else days
