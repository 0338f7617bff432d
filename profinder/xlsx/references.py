"""Areas of cells in A1 notation, and the references in a formula."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple, Self

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CORNER = re.compile(r"(?=[$\w])(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d+))?")
_CELL = r"\$?[A-Za-z]{1,3}\$?\d+"
_TOKEN = re.compile(
    rf""""(?:[^"]|"")*"
    | (?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+(?::[\w.]+)?)!)?
      (?: (?P<area>{_CELL}(?::{_CELL})?|\$?[A-Za-z]{{1,3}}:\$?[A-Za-z]{{1,3}}|\$?\d+:\$?\d+)(?![\w(.\[!])
        | (?P<name>[\w.\\]+)(?P<columns>\[(?:[^\[\]']|'.|\[(?:[^\]']|'.)*\])*\])? )""",
    re.VERBOSE,
)


class Area(NamedTuple):
    """Rows and columns count from 1, and both ends belong to it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, text: str) -> Self:
        """The area of "B7", "$A$1:C9", "A:C" or "2:5"."""
        corners = [corner.groups() for corner in _CORNER.finditer(text) if corner[0]]
        rows = [int(row) for *_, row in corners if row] or [1, LAST_ROW]
        columns = [column_number(letters) for _, letters, *_ in corners if letters] or [1, LAST_COLUMN]
        return cls(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"

    def overlaps(self, other: "Area") -> bool:
        has_rows = self.top <= other.bottom and other.top <= self.bottom
        return has_rows and self.left <= other.right and other.left <= self.right

    def cells(self) -> Iterator[tuple[int, int]]:
        return ((r, c) for r in range(self.top, self.bottom + 1) for c in range(self.left, self.right + 1))


class Reference(NamedTuple):
    """An area, or else a name: of a function, of a range, or of a table with some `columns`."""

    sheet: str | None
    area: str | None
    name: str | None
    columns: str | None


def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters.upper(), 0)


def column_letters(column: int) -> str:
    return column_letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def place(cell: str) -> tuple[int, int]:
    """The row and the column of an address such as B7."""
    letters = cell.rstrip("0123456789")
    return int(cell[len(letters) :]), column_number(letters)


def references(formula: str) -> list[Reference]:
    found = (token for token in _TOKEN.finditer(formula) if token["area"] or token["name"])
    return [Reference(_sheet(token), token["area"], token["name"], token["columns"]) for token in found]


def copied(formula: str, down: int, right: int) -> str:
    """The formula as it is when it is copied that far. What has a $ stays."""

    def move(corner: re.Match[str]) -> str:
        column_lock, letters, row_lock, row = corner.groups()
        column = letters and column_letters(max(column_number(letters) + (0 if column_lock else right), 1))
        number = row and str(max(int(row) + (0 if row_lock else down), 1))
        return "".join(part or "" for part in (column_lock, column, row_lock, number))

    return _TOKEN.sub(lambda token: _with_area(token, _CORNER.sub(move, token["area"] or "")), formula)


def lowered(formula: str, sheet: str, *, is_own: bool) -> str:
    """The formula once that sheet's cells are a row lower. `is_own` says that it stands in that sheet."""

    def lower(token: re.Match[str]) -> str:
        if not token["area"] or not (is_own if (named := _sheet(token)) is None else named == sheet.lower()):
            return token[0]
        area = re.sub(r"\d+", lambda row: str(min(int(row[0]) + 1, LAST_ROW)), token["area"])
        return _with_area(token, area)

    return _TOKEN.sub(lower, formula)


def _with_area(token: re.Match[str], area: str) -> str:
    return token[0].removesuffix(token["area"] or "") + area


def _sheet(token: re.Match[str]) -> str | None:
    """The sheet's title in lower case, as Excel compares them."""
    return token["sheet"] and re.sub(r"^'|'$|'(')", r"\1", token["sheet"]).lower()
