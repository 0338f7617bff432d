"""What calamine doesn't report of a workbook: cells that are shown otherwise, and uncomputed formulas."""

import io
import re
import struct
import zipfile
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree

import olefile

from profinder.xlsx.package import Package, is_true, split_empty_end
from profinder.xlsx.references import Area, place

_SHEET_RECORD, _FORMULA_RECORD = 0x85, 0x06


class Details(NamedTuple):
    """A sheet's special cells, by their row and column from 0.

    Attributes:
        shown: Error values, numbers that are padded with zeros, and integers too long for a float.
        uncomputed: Formulas that have no saved value, or the 0 that programs save when they don't compute.
        formulas: Each cell that a formula fills, with its text where the file has that.
    """

    shown: dict[tuple[int, int], object]
    uncomputed: list[tuple[int, int]]
    formulas: dict[tuple[int, int], str]


def xls_details(path: Path) -> dict[int, Details]:
    """Each sheet's details by its index. Formulas count as uncomputed if all of them give 0 or nothing."""
    with olefile.OleFileIO(str(path)) as container:
        stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    starts, details, sheet, at = list[int](), dict[int, Details](), 0, 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        sheet = starts.index(at) if at in starts else sheet
        if kind == _SHEET_RECORD:
            starts.append(struct.unpack_from("<I", stream, at + 4)[0])
        elif kind == _FORMULA_RECORD:
            row, column, _, result = struct.unpack_from("<HHH8s", stream, at + 4)
            is_empty_text = result[0] == 3 and result.endswith(b"\xff\xff")
            if any(result) and not is_empty_text:
                return {}
            details.setdefault(sheet, Details({}, [], {})).uncomputed.append((row, column))
        at += 4 + size
    return details


def xlsx_details(archive: zipfile.ZipFile) -> dict[str, Details]:
    """Each sheet's details by its title. An OpenDocument file has none."""
    if (package := Package(archive)).workbook not in package:
        return {}
    part = package.part(package.workbook, "styles")
    styles = package.xml(part) if part else ElementTree.Element("none")
    codes = {
        format.get("numFmtId"): format.get("formatCode", "") for format in styles.iterfind("{*}numFmts/*")
    }
    shown = [codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*")]
    widths = {str(style): len(code) for style, code in enumerate(shown) if re.fullmatch("00+", code)}
    is_stale = any(is_true(c.get("fullCalcOnLoad")) for c in package.xml(package.workbook).iter("{*}calcPr"))
    return {
        title: _sheet_details(io.BytesIO(split_empty_end(package.read(part))[0]), widths, is_stale)
        for title, part in package.sheets().items()
    }


def _sheet_details(file: IO[bytes], widths: dict[str, int], is_stale: bool) -> Details:
    """The details in a sheet's XML.

    Args:
        widths: The number of digits of each style that pads with zeros.
        is_stale: Whether the workbook asks to be computed when it is opened.
    """
    details, zeros = Details({}, [], {}), []
    for _, row in ElementTree.iterparse(file):
        if not row.tag.endswith("}row"):
            continue
        namespace = row.tag.removesuffix("row")
        for cell in row:
            kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
            if kind in ("s", "inlineStr") or not (reference := cell.get("r")):
                continue
            if (formula := cell.find(f"{namespace}f")) is not None:
                results = Area.of(formula.get("ref", reference) if formula.get("t") == "array" else reference)
                details.formulas.update({(r - 1, c - 1): formula.text or "" for r, c in results.cells()})
                if value == "0":
                    zeros.append(_place(reference))
                elif value or kind == "str":
                    is_stale = False  # This one was computed, so the zeros were too.
                else:
                    details.uncomputed.append(_place(reference))
            if not value or kind == "str":
                continue
            if kind == "e":
                details.shown[_place(reference)] = value
            elif value.isdigit() and cell.get("s") in widths:
                details.shown[_place(reference)] = value.zfill(widths[cell.attrib["s"]])
            elif value.isdigit() and len(value) > 15 and not value.endswith("000"):
                details.shown[_place(reference)] = int(value)  # Excel saves digits past the 15th as zeros.
        row.clear()
    details.uncomputed.extend(zeros if is_stale else ())
    return details


def _place(reference: str) -> tuple[int, int]:
    """The row and the column, from 0, of a reference such as B7."""
    row, column = place(reference)
    return row - 1, column - 1
