"""What calamine doesn't report of an .xlsx file: cells that are shown otherwise, and uncomputed formulas."""

import re
import zipfile
from functools import reduce
from pathlib import PurePosixPath
from typing import IO, NamedTuple
from xml.etree import ElementTree


class Details(NamedTuple):
    """A sheet's special cells, by their row and column from 0.

    Attributes:
        shown: Error values, numbers that are padded with zeros, and integers too long for a float.
        uncomputed: Formulas that have no saved value.
    """

    shown: dict[tuple[int, int], object]
    uncomputed: list[tuple[int, int]]


def read_details(archive: zipfile.ZipFile) -> dict[str, Details]:
    """Each sheet's details by its name. A workbook of another format has none."""
    parts = {PurePosixPath(name).name.lower(): name for name in archive.namelist()}
    if "workbook.xml" not in parts:
        return {}

    def find(part: str, pattern: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(archive.read(parts[part])).findall(pattern) if part in parts else []

    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in find("styles.xml", "{*}numFmts/*")}
    formats = [codes.get(style.get("numFmtId"), "") for style in find("styles.xml", "{*}cellXfs/*")]
    widths = {str(style): len(code) for style, code in enumerate(formats) if re.fullmatch("00+", code)}
    targets = {link.get("Id"): link.attrib["Target"] for link in find("workbook.xml.rels", "*")}
    details = {}
    for sheet in find("workbook.xml", "{*}sheets/*"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if part := parts.get(PurePosixPath(targets.get(link, "")).name.lower()):
            with archive.open(part) as file:
                details[sheet.attrib["name"]] = _sheet_details(file, widths)
    return details


def _sheet_details(file: IO[bytes], widths: dict[str, int]) -> Details:
    """`widths` has the number of digits of each style that pads with zeros."""
    details = Details({}, [])
    for _, row in ElementTree.iterparse(file):
        if not row.tag.endswith("}row"):
            continue
        namespace = row.tag.removesuffix("row")
        for cell in row:
            kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
            if kind in ("s", "str", "inlineStr") or not (reference := cell.get("r")):
                continue
            if not value:
                if cell.find(f"{namespace}f") is not None:
                    details.uncomputed.append(_place(reference))
            elif kind == "e":
                details.shown[_place(reference)] = value
            elif value.isdigit() and cell.get("s") in widths:
                details.shown[_place(reference)] = value.zfill(widths[cell.attrib["s"]])
            elif value.isdigit() and len(value) > 15 and not value.endswith("000"):
                details.shown[_place(reference)] = int(value)  # Excel saves digits past the 15th as zeros.
        row.clear()
    return details


def _place(reference: str) -> tuple[int, int]:
    """The row and the column, from 0, of a reference such as B7."""
    letters = reference.rstrip("0123456789")
    column = reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)
    return int(reference[len(letters) :]) - 1, column - 1
