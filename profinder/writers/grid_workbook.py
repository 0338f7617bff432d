"""A new workbook with the cells of a file that is none, such as a CSV file."""

import io
import json

import xlsxwriter

from profinder.readers.sheet import Sheet
from profinder.readers.table import GUESSES, as_text, is_blank, plain, storable
from profinder.writers.workbook import MOST_CHARACTERS, sheet_title
from profinder.xlsx.workbook import Moment, OpenWorkbook
from profinder.xlsx.worksheet import CellValue


def grid_workbook(sheet: Sheet) -> tuple[OpenWorkbook, list[str]]:
    """The workbook, and the texts that are too long for it."""
    layouts, titles, cut = {layout.title: layout for layout, _ in sheet.places}, set[str](), list[str]()
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as empty:
        for title in sheet.tabs:
            tab = empty.add_worksheet(sheet_title(title, titles))
            if not (layout := layouts.get(title)):
                continue
            tab.freeze_panes(layout.header or 1, 0)
            for name, column in layout.columns.items():
                longest = max(len(name), *(len(as_text(row.get(name))) for row in sheet.rows[:50]))
                width = min(longest + 3, 60 if longest > 100 else 28)
                tab.set_column(column, column, width, options={"hidden": name == GUESSES})
                if layout.header:
                    tab.write_string(layout.header - 1, column, name, empty.add_format({"bold": True}))
    book = OpenWorkbook(content.getvalue())
    for tab, rows in zip(book.sheets, sheet.tabs.values(), strict=True):
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                if not is_blank(cell):
                    book.put(tab, number, column, cell_value(cell))
                if isinstance(cell, str) and len(cell) > MOST_CHARACTERS:
                    cut.append(
                        f"the text in row {number} past {MOST_CHARACTERS:,} characters (filled.csv has it)"
                    )
    return book, cut


def cell_value(cell: object) -> CellValue | Moment:
    """What a workbook can hold of a value."""
    if isinstance(cell, Moment):
        return cell
    value = plain(cell)
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e15):
        return value  # Excel would round a longer number.
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    return storable(text)[:MOST_CHARACTERS]
