"""The text that a person sees in a Word file, with its tracked changes accepted."""

import re
from collections import deque
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from profinder.errors import ProFinderError
from profinder.readers.errors import ZIP_ERRORS, damaged, refusing_damage
from profinder.readers.limits import MAX_MARKUP, check_bytes, open_zip
from profinder.readers.paragraphs import LOWERED, RAISED, join_paragraphs

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# The Symbol font's codes for the signs that change a quantity's meaning.
_SYMBOLS = {
    "2D": "-",
    "6D": "\u00b5",
    "A3": "\u2264",
    "B0": "\u00b0",
    "B1": "\u00b1",
    "B3": "\u2265",
    "B4": "\u00d7",
}
# The parts of an equation, whose digits would otherwise run together.
_DELIMITERS = {"num": (" ", "/"), "sup": RAISED, "sub": LOWERED, "superscript": RAISED, "subscript": LOWERED}
# Properties, deletions, a text box's copy for old programs, and pronunciation guides.
_SKIPPED = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}
_HIDDEN_IF = {"tr": "trPr/del", "sdt": "sdtPr/showingPlcHdr"}


def read_word(path: Path) -> str:
    """The body with its tables and text boxes, then its notes. Page headers and comments are left out."""
    with refusing_damage(path, ElementTree.ParseError, LookupError, ValueError, *ZIP_ERRORS):
        if "document" not in (parts := _read_parts(path)):
            raise damaged(path, "it has no word/document.xml")
        if parts["document"].find(".//altChunk") is not None:
            raise ProFinderError(
                f"{path} has another file pasted into it. Open it in Word, and save it again."
            )
        reader = _BodyReader(parts)
        text = reader.text(parts["document"])
        while reader.notes:
            text += reader.text(reader.notes.popleft())
    # A line break ends a sentence only before a capital, or where there are two.
    return re.sub(r"(?<!\n)\n(?![\nA-Z])", " ", join_paragraphs(text))


def _read_parts(path: Path) -> dict[str, Element]:
    """The document, its styles and its notes, without the namespaces, which differ between dialects."""
    parts, size = {}, 0
    with open_zip(path) as archive:
        for member in archive.infolist():
            if part := re.fullmatch(
                r"word[/\\](document|styles|footnotes|endnotes)\d*\.xml", member.filename
            ):
                check_bytes(path, size := size + member.file_size, MAX_MARKUP)
                parts[part[1]] = ElementTree.fromstring(archive.read(member))
    for element in (element for root in parts.values() for element in root.iter()):
        element.tag = element.tag.rpartition("}")[2]
    return parts


def _attribute(element: Element | None, name: str = "val") -> str:
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith(f"}}{name}")), "")


def _formatting(properties: Element | None) -> dict[str, str]:
    return {} if properties is None else {child.tag: _attribute(child) for child in properties}


class _BodyReader:
    """Gives the text of elements, and queues in `notes` the footnotes and endnotes that they refer to."""

    def __init__(self, parts: dict[str, Element]) -> None:
        styles = parts["styles"].findall("style") if "styles" in parts else []
        self._styles = {_attribute(style, "styleId"): _formatting(style.find("rPr")) for style in styles}
        self._unread_notes = {
            (f"{note.tag}Reference", _attribute(note, "id")): note
            for kind in ("footnotes", "endnotes")
            for note in parts.get(kind, ())
        }
        self._text_boxes: list[Element] = []
        self.notes = deque[Element]()

    def text(self, element: Element, style: str = "") -> str:
        """`style` is that of the paragraph that the element is in."""
        tag = element.tag
        if tag in _SKIPPED or (tag in _HIDDEN_IF and element.find(_HIDDEN_IF[tag]) is not None):
            return ""
        match tag:
            case "t":
                return (element.text or "").replace("\n", " ")
            case "p":
                return self._paragraph(element)
            case "r":
                direct = _formatting(element.find("rPr"))
                look = self._styles.get(style, {}) | self._styles.get(direct.get("rStyle", ""), {}) | direct
                if any(
                    look.get(key, "0") not in ("0", "false", "off") for key in ("vanish", "strike", "dstrike")
                ):
                    return ""
                tag = look.get("vertAlign", tag)
            case "sym":
                is_symbol = _attribute(element, "font") == "Symbol"
                return _SYMBOLS.get(_attribute(element, "char")[-2:].upper(), " ") if is_symbol else " "
            case "txbxContent":
                self._text_boxes.append(element)
                return ""
            case "footnoteReference" | "endnoteReference":
                if (note := self._unread_notes.pop((tag, _attribute(element, "id")), None)) is not None:
                    self.notes.append(note)
        opening, closing = _DELIMITERS.get(tag, ("", ""))
        return (
            _CHARACTERS.get(tag)
            or opening + "".join([self.text(child, style) for child in element]) + closing
        )

    def _paragraph(self, paragraph: Element) -> str:
        """Its text, and then that of its text boxes, which would otherwise cut a sentence in two."""
        style = _attribute(paragraph.find("pPr/pStyle"))
        text = "".join([self.text(child, style) for child in paragraph])
        boxes, self._text_boxes = self._text_boxes, []
        is_joined_to_next = paragraph.find("pPr/rPr/del") is not None and not boxes
        return (
            text
            + ("" if is_joined_to_next else "\n\n")
            + "".join(self.text(child) for box in boxes for child in box)
        )
