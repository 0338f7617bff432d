"""What calamine doesn't report of a workbook: cells that are shown otherwise, and uncomputed formulas."""

import re
import struct
import zipfile
from functools import reduce
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from xml.etree import ElementTree

import olefile

_SHEET_RECORD, _FORMULA_RECORD = 0x85, 0x06


class Details(NamedTuple):
    """A sheet's special cells, by their row and column from 0.

    Attributes:
        shown: Error values, numbers that are padded with zeros, and integers too long for a float.
        uncomputed: Formulas that have no saved value, or the 0 that programs save when they don't compute.
    """

    shown: dict[tuple[int, int], object]
    uncomputed: list[tuple[int, int]]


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
            details.setdefault(sheet, Details({}, [])).uncomputed.append((row, column))
        at += 4 + size
    return details


def xlsx_details(archive: zipfile.ZipFile) -> dict[int, Details]:
    """Each sheet's details by its index. An OpenDocument file has none."""
    parts = {PurePosixPath(name).name.lower(): name for name in archive.namelist()}
    if "workbook.xml" not in parts:
        return {}

    def find(part: str, pattern: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(archive.read(parts[part])).findall(pattern) if part in parts else []

    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in find("styles.xml", "{*}numFmts/*")}
    formats = [codes.get(style.get("numFmtId"), "") for style in find("styles.xml", "{*}cellXfs/*")]
    widths = {str(style): len(code) for style, code in enumerate(formats) if re.fullmatch("00+", code)}
    targets = {link.get("Id"): link.attrib["Target"] for link in find("workbook.xml.rels", "*")}
    is_stale = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in find("workbook.xml", "{*}calcPr"))
    details = {}
    for index, sheet in enumerate(find("workbook.xml", "{*}sheets/*")):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if part := parts.get(PurePosixPath(targets.get(link, "")).name.lower()):
            with archive.open(part) as file:
                details[index] = _sheet_details(file, widths, is_stale)
    return details


def _sheet_details(file: IO[bytes], widths: dict[str, int], is_stale: bool) -> Details:
    """The details in a sheet's XML.

    Args:
        widths: The number of digits of each style that pads with zeros.
        is_stale: Whether the workbook asks to be computed when it is opened.
    """
    details, zeros = Details({}, []), []
    for _, row in ElementTree.iterparse(file):
        if not row.tag.endswith("}row"):
            continue
        namespace = row.tag.removesuffix("row")
        for cell in row:
            kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
            if kind in ("s", "inlineStr") or not (reference := cell.get("r")):
                continue
            if cell.find(f"{namespace}f") is not None:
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
    letters = reference.rstrip("0123456789")
    column = reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)
    return int(reference[len(letters) :]) - 1, column - 1
