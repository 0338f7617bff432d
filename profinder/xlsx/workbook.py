"""A workbook that is open for changes."""

import datetime
import io
import zipfile

from openpyxl.styles.numbers import is_date_format, is_datetime

from profinder.xlsx.formulas import Place, drop_stale_results
from profinder.xlsx.header_row import insert_first_row
from profinder.xlsx.package import Element, Package, is_true
from profinder.xlsx.styles import Styles
from profinder.xlsx.worksheet import CellValue, Worksheet, serial

Moment = datetime.date | datetime.time | datetime.timedelta
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


class OpenWorkbook:
    """`losses` names what an .xlsx file can't keep of it, or no changed file can."""

    def __init__(self, content: bytes) -> None:
        self._package = package = Package(zipfile.ZipFile(io.BytesIO(content)))
        self._parts, self.styles = package.sheets(), Styles(package)
        self._is_1904 = any(
            is_true(e.get("date1904")) for e in package.xml(package.workbook).iter("{*}workbookPr")
        )
        removed = {
            "macros": package.remove(package.workbook, "vbaProject"),
            "its digital signature": package.remove("", "origin"),
        }
        self.losses = [what for what in removed if removed[what]]
        package.retype(package.workbook, _CONTENT_TYPE)
        self.sheets = [Worksheet(package, title, part) for title, part in self._parts.items()]

    def sheet(self, title: str) -> Worksheet:
        return self.sheets[list(self._parts).index(title)]

    def insert_first_row(self, sheet: Worksheet) -> None:
        insert_first_row(sheet, self.sheets)

    def put(self, sheet: Worksheet, row: int, column: int, value: CellValue | Moment) -> None:
        """Writes a value, in a format that gives it back: a date must look like one, and a number not."""
        cell, code = sheet.cell(row, column), None
        shown = self.styles.number_format(style_of(cell))
        if isinstance(value, Moment):
            wanted = _format_of(value)
            fits = is_date_format(shown) and (is_datetime(shown) == "time") == (is_datetime(wanted) == "time")
            code, days = None if fits else wanted, serial(value, is_1904=self._is_1904)
            value = str(value).removesuffix(" 00:00:00") if days is None else days
        elif isinstance(value, int | float) and is_date_format(shown):
            code = "General"
        if code:
            cell.set("s", str(self.styles.with_number_format(style_of(cell), code)))
        sheet.put(row, column, value)

    def drop_stale_results(self, changed: list[Place]) -> dict[Place, str]:
        return drop_stale_results(self.sheets, changed)

    def save(self) -> bytes:
        for sheet in self.sheets:
            sheet.save()
        return self._package.save()


def style_of(cell: Element) -> int:
    return int(cell.get("s") or 0)


def _format_of(moment: Moment) -> str:
    if not isinstance(moment, datetime.date):
        return "h:mm:ss" if isinstance(moment, datetime.time) else "[h]:mm:ss"
    has_time = isinstance(moment, datetime.datetime) and moment.time() != datetime.time()
    return "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd"
