"""Excel workbooks in which text stays text, and numbers and dates are such."""

import datetime
import functools
import io
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter

from profinder.readers.table import plain, storable
from profinder.readers.tabulation import writable
from profinder.store.files import write_bytes

MOST_ROWS = 1_048_575
MOST_CHARACTERS, _LONGEST_TITLE = 32_767, 31


def pack_row(cells: Sequence[object]) -> bytes:
    """A row as a line of JSON that keeps dates apart from text, to wait on disk."""

    def tagged(cell: object) -> object:
        if isinstance(cell, datetime.date):
            return {"date": cell.isoformat()}
        return {"value": cell} if isinstance(cell, dict) else cell

    return json.dumps(list(map(tagged, cells))).encode() + b"\n"


def unpack_row(line: bytes) -> list[object]:
    def untagged(cell: Any) -> object:
        if isinstance(cell, dict):
            if "date" not in cell:
                return cell["value"]
            return (datetime.datetime if "T" in cell["date"] else datetime.date).fromisoformat(cell["date"])
        return cell

    return list(map(untagged, json.loads(line)))


def sheet_title(wanted: str, taken: set[str]) -> str:
    """A title that Excel allows, which joins those `taken`. Two may not differ only in case."""
    title = " ".join(re.sub(r"[\[\]:*?/\\']", " ", storable(wanted)).split())[:_LONGEST_TITLE]
    if not title or title.lower() in taken:
        title = f"{len(taken) + 1} {title}"[:_LONGEST_TITLE]
    taken.add(title.lower())
    return title


class Workbook(AbstractContextManager["Workbook"]):
    """Rows go to disk as they come, and the file appears once it is whole."""

    def __init__(self, path: Path) -> None:
        self._path, self._content, self._titles = path, io.BytesIO(), set[str]()
        self._book = xlsxwriter.Workbook(
            self._content, {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        )
        created = datetime.datetime(2000, 1, 1)  # A fixed date, so that the same rows give the same bytes.
        self._book.set_properties({"created": created})
        self._format = functools.cache(lambda **properties: self._book.add_format(properties))

    def __exit__(self, failure: object, *_: object) -> None:
        self._book.close()
        if failure is None:
            write_bytes(self._path, self._content.getvalue())

    def add(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Add a sheet, or several if the rows need it."""
        left = iter(rows)
        self._add_sheet(title, header, islice(left, MOST_ROWS))
        for first in left:
            self._add_sheet(title, header, chain([first], islice(left, MOST_ROWS - 1)))

    def _add_sheet(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        tab, widths, count = (
            self._book.add_worksheet(sheet_title(title, self._titles)),
            [len(name) for name in header],
            0,
        )
        tab.freeze_panes(1, 0)
        for column, name in enumerate(header):
            self._write(tab, 0, column, name, bold=True, text_wrap=True, valign="top")
        for count, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell is not None and cell != "":
                    self._write(tab, count, column, cell)
                    widths[column] = max(widths[column], len(str(cell)) if count < 50 else 0)
        for column, width in enumerate(widths):
            tab.set_column(column, column, min(width + 3, 60 if width > 150 else 28))
        tab.autofilter(0, 0, count, len(header) - 1)

    def _write(self, tab: Any, row: int, column: int, cell: object, **look: object) -> None:
        write, value = tab.write_number, cell
        match cell:
            case datetime.date() if cell.year >= 1900:
                has_time = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                write, look["num_format"] = (
                    tab.write_datetime,
                    "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd",
                )
            case bool():
                write = tab.write_boolean
            case int() | float() if abs(cell) < 1e15:  # Excel would round a longer id.
                pass
            case _:
                if (value := plain(cell)) is None:
                    return
                text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
                write, value = tab.write_string, writable(text)[:MOST_CHARACTERS]
        write(row, column, value, self._format(**look) if look else None)
