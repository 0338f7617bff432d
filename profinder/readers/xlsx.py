"""The cells of an Excel workbook, as they are shown."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from profinder.readers.guarding import guarded
from profinder.readers.limits import check_cells
from profinder.readers.table import is_prose

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/(relationships|main|extendedProperties)")
_LOOKS = re.compile(
    rb"(?s)<((?:\w+:)?(?:fonts|fills|borders|dxfs|colors|cellStyles|cellStyleXfs))\b[^>]*(?<!/)>.*?</\1>"
)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_ROW = re.compile(rb'row [^>]*?\br="(\d+)"')
_ROW_CELLS = 40  # What an empty row costs. Excel's last one is within the limit.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Tab(NamedTuple):
    """`uncomputed` are the row and the column, from 0, of each formula that has no saved value."""

    title: str
    is_visible: bool
    rows: list[list[object]]
    uncomputed: Sequence[tuple[int, int]] = ()


def read_xlsx(path: Path) -> list[Tab]:
    import openpyxl
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    tabs, cells = [], 0
    with guarded(path):
        for sheet in openpyxl.load_workbook(_plain_copy(path), read_only=True, data_only=True).worksheets:
            with sheet._get_source() as file:  # A row at a time shows no merged cells, and no formulas.
                source = file.read()
            check_cells(path, _ROW_CELLS * max(map(int, _ROW.findall(source)), default=0))
            sheet.reset_dimensions()  # Some programs record them wrongly.
            rows = []
            for row in sheet.rows:
                rows.append(list(map(_shown, row)))
                while rows[-1] and rows[-1][-1] is None:
                    rows[-1].pop()
                check_cells(path, cells := cells + len(row))
            ranges = (range_boundaries(own.decode()) for own in _MERGED.findall(source))
            merged = [(top - 1, left - 1, bottom - 1, right - 1) for left, top, right, bottom in ranges]
            places = (coordinate_to_tuple(own.decode()) for own in _UNCOMPUTED.findall(source))
            uncomputed = [(row - 1, column - 1) for row, column in places]
            tabs.append(Tab(sheet.title, sheet.sheet_state == "visible", unmerged(rows, merged), uncomputed))
    return tabs


def unmerged(rows: list[list[object]], ranges: Iterable[tuple[int, int, int, int]]) -> list[list[object]]:
    """A value that is merged down a column is each of its rows'. A text stays one document."""
    for top, left, bottom, _ in ranges:
        if top < len(rows) and left < len(rows[top]) and not is_prose(value := rows[top][left]):
            for row in rows[top + 1 : bottom + 1]:
                if any(cell is not None for cell in row):
                    row += [None] * (left + 1 - len(row))
                    row[left] = value
    return rows


def _plain_copy(path: Path) -> io.BytesIO:
    """Without its fonts and colours, on which openpyxl is strict, and in the usual dialect of the format."""

    def usual(name: re.Match[bytes]) -> bytes:
        return b"http://schemas.openxmlformats.org/%s/2006/%s" % (name[1], name[2])

    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in source.namelist():
            if name.lower().endswith((".xml", ".rels")):
                content = _STRICT.sub(usual, source.read(name))
                target.writestr(name, _LOOKS.sub(b"", content) if name.endswith("styles.xml") else content)
    return copy


def _shown(cell: Any) -> object:
    if isinstance(value := cell.value, str):
        return _ESCAPE.sub(lambda own: chr(int(own[1], 16)), value) if "_x" in value else value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    # Digits beyond the fifteenth are only ever saved as zeros.
    return float(value) if type(value) is int and abs(value) >= 1e15 and value % 1000 == 0 else value
