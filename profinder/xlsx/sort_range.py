"""The table or the filter that a spreadsheet sorts: it must take in new columns, or they stay behind."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from profinder.xlsx.package import Element, child, local_name, only_child
from profinder.xlsx.references import Area, column_letters
from profinder.xlsx.worksheet import Worksheet


class SortRange(NamedTuple):
    """`element` is a table, or the sheet's own filter."""

    sheet: Worksheet
    element: Element

    @classmethod
    def around(cls, sheet: Worksheet, cell: Area) -> Self | None:
        elements = [*sheet.tables(), *sheet.root.iterfind("{*}autoFilter")]
        return next((cls(sheet, e) for e in elements if Area.of(e.get("ref", "")).overlaps(cell)), None)

    @property
    def area(self) -> Area:
        return Area.of(self.element.get("ref", ""))

    def widen(self, right: int, titles: Mapping[int, str]) -> bool:
        """Takes in the columns up to `right`, if it can. A table needs a title of its own for each."""
        area, is_table = self.area, local_name(self.element) == "table"
        if not (added := range(area.right + 1, right + 1)):
            return True
        beside = area._replace(left=added[0], right=right)
        if any(Area.of(table.get("ref")).overlaps(beside) for table in self.sheet.tables()):
            return False
        if is_table:
            is_free = not any(merged.overlaps(beside) for merged in self.sheet.merged())
            if not (is_free and self._add_columns([titles.get(column, "") for column in added])):
                return False
        else:
            self._widen_name(right)
        beside_filter = [] if is_table else self.sheet.root.findall("{*}sortState")
        for element in (*self.element.iter("{*}table", "{*}autoFilter", "{*}sortState"), *beside_filter):
            element.set("ref", str(Area.of(element.get("ref", ""))._replace(right=right)))
        return True

    def _add_columns(self, titles: list[str]) -> bool:
        columns = only_child(self.element, "tableColumns")
        names = [name.lower() for name in (*(column.get("name") for column in columns), *titles)]
        is_own = self.element.get("tableType", "worksheet") == "worksheet"  # A query has a list of its own.
        if not (is_own and all(names) and len(set(names)) == len(names)):
            return False
        for number, title in enumerate(titles, max(int(column.get("id")) for column in columns) + 1):
            child(columns, "tableColumn", id=number, name=title.replace("\n", "_x000a_"))
        columns.set("count", str(len(columns)))
        return True

    def _widen_name(self, right: int) -> None:
        """Excel keeps a filter's range under a hidden name too."""
        workbook = self.sheet.package.xml(self.sheet.package.workbook)
        number = [sheet.get("name") for sheet in workbook.iterfind("{*}sheets/*")].index(self.sheet.title)
        for name in workbook.iterfind(f"{{*}}definedNames/*[@localSheetId='{number}']"):
            if name.get("name") == "_xlnm._FilterDatabase":
                name.text = re.sub(
                    r"(?<=:)\$?[A-Z]+(?=\$?\d*$)", f"${column_letters(right)}", name.text or ""
                )
