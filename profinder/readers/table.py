"""What every reader of rows gives, and the plain values in it."""

import datetime
import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from profinder.errors import ProFinderError

Record = Mapping[str, object]
CHECKED, GUESSES = "ProFinder checked", "ProFinder guesses"
"""The columns that `fill` adds to a sheet. See `review/statuses.py`."""
INCIDENT_ID, MORE_INCIDENTS = "incident_id", "ProFinder more incidents"
"""Two more: what a row's main incident is known by, and the ids of its text's other incidents."""
AUDIT = "ProFinder audit"
"""The column that numbers the rows of the audit."""
RUNS_AS_FORMULA = r"(\s*[=+\-@]|[\t\r])"
"""How a cell opens that a spreadsheet would run. In a CSV file of ours, an apostrophe guards it."""
_PROSE_WORDS, _MAX_DEPTH = 5, 50
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Formula(str):
    """A formula's own text, which stands for it where the file has no result."""


class Layout(NamedTuple):
    """Where records stand in a tab. Rows count from 1, where 0 is no header, and columns from 0.

    Attributes:
        formulas, merged: The row and the column of each such cell.
    """

    title: str
    header: int
    columns: Mapping[str, int]
    numbers: Callable[[], Iterable[int]]
    formulas: Container[tuple[int, int]] = ()
    merged: Container[tuple[int, int]] = ()

    def column(self, name: str) -> int | None:
        """The column with this title, however the tab spells it."""
        if name in self.columns:
            return self.columns[name]
        return next((column for title, column in self.columns.items() if fold(title) == fold(name)), None)


class Table(NamedTuple):
    """The rows of a file, as records.

    Attributes:
        records: Reads the rows afresh at each call, so that they need not fit in memory.
        choices: What was chosen in the file, such as its sheet, to tell the user.
        is_grid: Whether it is laid out by hand, where an empty id goes on from the row above.
        left_out: The rows of further labels, of units or of totals, to tell the user.
        layouts, tabs: Of a grid, each tab that has records, and every tab's title and rows.
        workbook: The file, if it is an .xlsx or .xlsm one.
    """

    records: Callable[[], Iterable[Record]]
    choices: tuple[str, ...] = ()
    is_grid: bool = False
    left_out: tuple[str, ...] = ()
    layouts: tuple[Layout, ...] = ()
    tabs: tuple[tuple[str, Callable[[], Iterable[Sequence[object]]]], ...] = ()
    workbook: Path | None = None


def fold(name: object) -> str:
    """The form in which column names are compared: without case, spaces or underscores."""
    return "".join(str(name).replace("_", " ").casefold().split())


def is_added(name: object) -> bool:
    """Whether it is a column that `fill` adds, perhaps with a suffix from a merge."""
    return fold(name).startswith((fold(CHECKED), fold(GUESSES)))


def storable(text: str) -> str:
    """The text with a space for each character that a workbook can't hold."""
    return _UNPRINTABLE.sub(" ", text)


def unguarded(cell: object) -> object:
    is_guarded = isinstance(cell, str) and cell[:1] == "'" and re.match(RUNS_AS_FORMULA, cell[1:])
    return str(cell)[1:] if is_guarded else cell


def computed(cell: object, column: str) -> object:
    """A cell that the run can't do without."""
    if isinstance(cell, Formula):
        raise ProFinderError(
            f"The formulas under {column!r}, such as {cell:.40}, were never computed."
            " Open the workbook in a spreadsheet, and save it again."
        )
    return cell


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_empty(record: Record) -> bool:
    return all(is_blank(plain(value)) for value in record.values())


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=_PROSE_WORDS)) >= _PROSE_WORDS


def plain(value: object, depth: int = 0) -> object:
    """The value in JSON's types."""
    if depth > _MAX_DEPTH:
        raise ProFinderError(
            f"A record is nested over {_MAX_DEPTH} levels deep, too deeply to be a document."
        )
    match value:
        case float() if not math.isfinite(value):
            return None
        case None | str() | int() | float():
            return value
        case bytes():
            return value.decode(errors="replace")
        case datetime.date() | datetime.time():
            return value.isoformat().removesuffix("T00:00:00")
        case Mapping():
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [plain(item, depth + 1) for item in value]
    return str(value)


def as_text(cell: object) -> str:
    match value := plain(cell):
        case list():
            return "; ".join(filter(None, map(as_text, value)))
        case float():
            return f"{value:.15g}"
    return "" if is_blank(value) else str(value).strip()


def nested(record: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Every field, and the fields within those, by dotted path."""
    for name, value in record.items():
        yield prefix + name, value
        if isinstance(value, dict):
            yield from nested(value, f"{prefix}{name}.")
