"""Makes room for a header, as a spreadsheet does: whatever refers to a cell moves down with it."""

import re
from collections.abc import Sequence

from profinder.xlsx.notes import drawing_of
from profinder.xlsx.package import Element, local_name
from profinder.xlsx.references import lowered
from profinder.xlsx.worksheet import Worksheet

_AREAS, _FORMULAS = ("r", "ref", "sqref", "r1", "r2"), ("f", "formula", "formula1", "formula2", "definedName")
_IN_TABLES = ("calculatedColumnFormula", "totalsRowFormula")
_OWN_PARTS = ("table", "comments", "threadedComment", "drawing", "pivotTable", "ctrlProp")
_BOX_ROW, _BOX_ANCHOR = re.compile(rb"([<:]Row>\s*)(\d+)"), re.compile(rb"([<:]Anchor>)(\s*\d[^<]*)")


def insert_first_row(sheet: Worksheet, sheets: Sequence[Worksheet]) -> None:
    """`sheets` are all the workbook's."""
    package, title = sheet.package, sheet.title
    package.remove(package.workbook, "calcChain")  # It lists cells by their addresses, and Excel rebuilds it.
    own = [package.xml(link.part) for link in package.links(sheet.part) if link.kind in _OWN_PARTS]
    for root in (sheet.root, *own):
        for element in root.iter("{*}*"):
            _lower(element, title)
    links = [*package.links(package.workbook)]
    drawings = [d.part for link in links for d in package.links(link.part) if d.kind == "drawing"]
    charts = {link.part for part in drawings for link in package.links(part) if link.kind.startswith("chart")}
    caches = [link.part for link in links if link.kind == "pivotCacheDefinition"]
    others = [other.root for other in sheets if other is not sheet]
    for root in (*others, *map(package.xml, (package.workbook, *charts, *caches))):
        for element in root.iter("{*}*"):
            _lower_from_outside(element, title)
    if part := drawing_of(sheet):
        boxes = _BOX_ROW.sub(lambda found: b"%s%d" % (found[1], int(found[2]) + 1), package.read(part))
        package.write(part, _BOX_ANCHOR.sub(_lower_anchor, boxes))
    sheet.index_cells()
    sheet.give_up_empty_row()


def _lower(element: Element, title: str) -> None:
    """Moves what an element of the sheet, or of a part of its own, says of its cells."""
    tag = local_name(element)
    if tag in (*_FORMULAS, *_IN_TABLES, "sqref") and element.text:
        element.text = lowered(element.text, title, is_own=True)
    elif tag == "row" and (element.text or "").strip().isdigit():  # A corner of a picture or a chart.
        element.text = str(int(element.text) + 1)
    elif tag == "row" or (tag == "brk" and local_name(element.getparent()) == "rowBreaks"):
        key = "r" if tag == "row" else "id"
        element.set(key, str(int(element.get(key, 0)) + 1))
    for key in set(element.keys()) & {*_AREAS, "location", "fmlaLink", "fmlaRange"}:
        element.set(key, lowered(element.get(key), title, is_own=True))


def _lower_from_outside(element: Element, title: str) -> None:
    if local_name(element) in _FORMULAS and element.text:
        element.text = lowered(element.text, title, is_own=False)
    elif element.get("location"):
        element.set("location", lowered(element.get("location"), title, is_own=False))
    elif local_name(element) == "worksheetSource" and element.get("sheet") == title and element.get("ref"):
        element.set("ref", lowered(element.get("ref"), title, is_own=True))


def _lower_anchor(found: re.Match[bytes]) -> bytes:
    """An anchor is two corners, each a column, an offset, a row and an offset."""
    numbers = [int(number) + (at % 4 == 2) for at, number in enumerate(re.findall(rb"-?\d+", found[2]))]
    return found[1] + ", ".join(map(str, numbers)).encode()
