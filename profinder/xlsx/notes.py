"""The notes on a worksheet's cells. Their texts are in one part, and their boxes in a VML drawing."""

import re
from collections.abc import Mapping

from lxml import etree

from profinder.xlsx.package import Element, child, discard, link_id, only_child
from profinder.xlsx.references import address, place
from profinder.xlsx.worksheet import Worksheet, set_text

_TYPE = "application/vnd.openxmlformats-officedocument."
_AFTER_DRAWING = (
    "legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "webPublishItems", "tableParts",
    "extLst", "AlternateContent",
)  # fmt: skip
# Excel's VML is often not well formed, so it is edited as text.
_SHAPE = re.compile(rb"(?s)<((?:\w+:)?shape)\s(?:[^>]*/>|.*?</\1>)")
_NOTE_PLACE = re.compile(rb"""(?s)ObjectType=["']Note.*?[<:]Row>\s*(\d+).*?[<:]Column>\s*(\d+)""")
_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:schemas-microsoft-com:{name}"'
    for prefix, name in {"v": "vml", "o": "office:office", "x": "office:excel"}.items()
)
_BOX_TYPE = (
    f'<v:shapetype {_NAMESPACES} id="_x0000_t202" coordsize="21600,21600" o:spt="202"'
    ' path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    '<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_BOX = (
    '<v:shape {namespaces} id="_x0000_s{id}" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto"'
    ' style="position:absolute;width:315pt;height:120pt;visibility:hidden"><v:fill color2="#ffffe1"/>'
    '<v:textbox/><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
    "<x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{column}</x:Column></x:ClientData></v:shape>"
)


def read_notes(sheet: Worksheet) -> dict[tuple[int, int], str]:
    """Each note's text, by its cell's row and column."""
    return {at: "".join(t.text or "" for t in note.iter("{*}t")) for at, note in _notes(sheet).items()}


def change_notes(sheet: Worksheet, texts: Mapping[tuple[int, int], str | None], author: str) -> None:
    """Gives these cells these notes, or with None no note. A note that was there keeps its box."""
    notes = _notes(sheet)
    added, removed = (
        [at for at in texts if texts[at] and at not in notes],
        {at for at in texts if not texts[at]},
    )
    if added:
        comments = _comments(sheet)
        authors = only_child(comments, "authors", ["commentList"])
        if author not in (names := [name.text for name in authors]):
            child(authors, "author").text = author
        listed, number = only_child(comments, "commentList", ["extLst"]), [*names, author].index(author)
        notes |= {at: child(listed, "comment", ref=address(*at), authorId=number) for at in added}
    for at in texts.keys() & notes.keys():
        discard([notes[at]] if at in removed else notes[at].findall("{*}text"))
        if text := texts[at]:
            set_text(child(child(notes[at], "text", ["commentPr", "AlternateContent"]), "t"), text)
    if added or removed & notes.keys():
        _change_boxes(sheet, added, removed)


def drawing_of(sheet: Worksheet) -> str | None:
    """The part with the boxes of notes and of form controls."""
    wanted = list(map(link_id, sheet.root.iterfind("{*}legacyDrawing")))
    return next((link.part for link in sheet.package.links(sheet.part) if link.id in wanted), None)


def _notes(sheet: Worksheet) -> dict[tuple[int, int], Element]:
    part = sheet.package.part(sheet.part, "comments")
    return (
        {place(n.get("ref").partition(":")[0]): n for n in sheet.package.xml(part).iter("{*}comment")}
        if part
        else {}
    )


def _comments(sheet: Worksheet) -> Element:
    if not (part := sheet.package.part(sheet.part, "comments")):
        empty = f'<comments xmlns="{etree.QName(sheet.root).namespace}"/>'.encode()
        kind = f"{_TYPE}spreadsheetml.comments+xml"
        part = sheet.package.add(sheet.part, "comments", "xl/comments{}.xml", kind, empty).part
    return sheet.package.xml(part)


def _change_boxes(sheet: Worksheet, added: list[tuple[int, int]], removed: set[tuple[int, int]]) -> None:
    package = sheet.package
    if not (part := drawing_of(sheet)):
        name, kind = "xl/drawings/vmlDrawing{}.vml", f"{_TYPE}vmlDrawing"
        link = package.add(sheet.part, "vmlDrawing", name, kind, f"<xml {_NAMESPACES}></xml>".encode())
        only_child(sheet.root, "legacyDrawing", _AFTER_DRAWING).set(
            f"{{{package.link_namespace}}}id", link.id
        )
        part = link.part

    def unless_removed(shape: re.Match[bytes]) -> bytes:
        found = _NOTE_PLACE.search(shape[0])
        return b"" if found and (int(found[1]) + 1, int(found[2]) + 1) in removed else shape[0]

    drawing = _SHAPE.sub(unless_removed, package.read(part))
    first = max(map(int, re.findall(rb"_x0000_s(\d+)", drawing)), default=1024) + 1
    boxes = [
        _BOX.format(namespaces=_NAMESPACES, id=number, row=row - 1, column=column - 1)
        for number, (row, column) in enumerate(added, first)
    ]
    new = ("" if re.search(rb"""id=["']_x0000_t202""", drawing) else _BOX_TYPE) + "".join(boxes)
    drawing = re.sub(rb"(<xml\b[^>]*)/>", rb"\1></xml>", drawing)
    end = drawing.rfind(b"</")
    package.write(part, drawing[:end], new.encode(), drawing[end:])
