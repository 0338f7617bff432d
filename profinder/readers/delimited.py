"""Reads CSV and TSV files, with any separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers import grid
from profinder.readers.decoding import BOM, open_text
from profinder.readers.grid import Row
from profinder.readers.limits import MAX_CHARACTERS, check_characters
from profinder.readers.table import Table, is_blank, is_prose
from profinder.settings.jobs import DataSettings

_SEPARATORS = ("\t", ";", ",", "|")
_NO_SEPARATOR = "\x1f"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LONGEST_LINE = 2 * MAX_CHARACTERS


def read_delimited(path: Path, options: DataSettings) -> Table:
    with path.open("rb") as raw:
        if raw.read(4) in _WORKBOOKS:
            raise ProFinderError(
                f"{path} is a workbook, and not a CSV file. Rename it to end in .xlsx or .xls."
            )
    with open_text(path) as file:
        start, encoding = file.read(1_000_000), file.encoding
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
    separator = _separator(start)
    # Spaces after the separators are layout only if even the header has them. Otherwise they belong
    # to the text, and offsets count them.
    is_spaced = not re.search(rf'{re.escape(separator)}(?:[^\W\d]|"[^"])', start)
    line = 1

    def quoted() -> Iterator[tuple[int, Row]]:
        nonlocal line
        lines, line = _lines(path, encoding), 1
        for row in (
            reader := csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        ):
            yield line, row
            line = reader.line_num + 1

    def unquoted() -> Iterator[tuple[int, Row]]:
        return enumerate((row.rstrip("\r\n").split(separator) for row in _lines(path, encoding)), 1)

    try:
        # In a file of one column any lines look like rows, so most cells of several lines must be suspect.
        suspect = [_swallows_rows(row, separator) for _, row in quoted() if _has_line_break(row)]
        is_quoted = sum(suspect) <= len(suspect) / 2 * (separator == _NO_SEPARATOR)
    except csv.Error as error:
        # Plain TSV has no quoting, so a text may begin with a quotation mark, and a later one end in inches.
        is_quoted = False
        if separator not in ("\t", _NO_SEPARATOR):
            cause = "a quotation mark is unpaired"
            if "expected after" in str(error):
                cause = "a space or more text follows a closing quotation mark, or an inner one is single"
            raise ProFinderError(f"{path}, line {line}: {cause}.") from error
    return grid.table(quoted if is_quoted else unquoted, path, options, ragged_is_error=True)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    """Yields the file's lines, without the byte-order marks that joining files leaves within it."""
    a_line = f"A line of {path}"
    with open_text(path, encoding) as file:
        for line in iter(partial(file.readline, _LONGEST_LINE), ""):
            check_characters(a_line, len(line) // 2 + 1)
            yield line.removeprefix(BOM)


def _has_line_break(row: Row) -> bool:
    return any("\n" in str(cell) or "\r" in str(cell) for cell in row)


def _swallows_rows(row: Row, separator: str) -> bool:
    """Whether a quoted cell is really some whole rows, from a stray opening mark to a later one."""
    if separator == _NO_SEPARATOR and re.search(r"\n\s*\n", str(row[0])):  # It has paragraphs.
        return False
    lines = [line for line in re.split(r"[\r\n]+", separator.join(map(str, row))) if line]
    is_inches = any(re.search(r"(?s)[\r\n].*\d$", str(cell)) for cell in row)
    are_rows = len(lines) > 1 and all(line.count(separator) == len(row) - 1 for line in lines)
    return are_rows and (separator == "\t" or (is_inches and (len(row) > 1 or len(lines) > 2)))


def _separator(text: str) -> str:
    """The separator that cuts a row of short names, and most rows under it, into equally many cells."""

    def fit(separator: str) -> tuple[float, int]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, grid.FIRST_ROWS) if not all(map(is_blank, row))]
        widths = Counter(len(row) for row in rows)
        names = [len(row) for row in rows[: grid.TITLE_ROWS] if not any(map(is_prose, row))]
        share = 0.5 if separator == "\t" else 1  # Prose has no tabs.
        usual = [w for w in widths if widths[w] == len(rows) or widths[w] > share * len(rows)]
        likely = [w for w in widths if w > 1 and (w in names or w in usual or _has_keys(rows, w))]
        return max(((widths[w] / len(rows), w) for w in likely), default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[1] else _NO_SEPARATOR


def _has_keys(rows: list[list[str]], width: int) -> bool:
    """Whether most rows have this width, and one column of single words, as ids are."""
    fitting = [row for row in rows if len(row) == width]
    return 2 * len(fitting) > len(rows) and any(
        all(len(cell.split()) < 2 for cell in cells) for cells in zip(*fitting[1:], strict=True)
    )
