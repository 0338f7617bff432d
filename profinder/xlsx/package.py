"""The parts of a workbook's archive, and the links between them."""

import io
import posixpath
import zipfile
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

Element = Any  # lxml has no annotations.
_TYPES = "[Content_Types].xml"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_TRANSITIONAL = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)


class Link(NamedTuple):
    """A relationship. `kind` is the last word of its type, and `part` the name of its target."""

    id: str
    kind: str
    part: str


class Package:
    """An archive whose XML parts are changed by changing the trees that `xml` gives."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._names = archive, {name.lower(): name for name in archive.namelist()}
        self._written, self._trees = (
            dict[str, Sequence[bytes | memoryview]](),
            dict[str, tuple[Element, int]](),
        )
        self.workbook = self.part("", "officeDocument") or "xl/workbook.xml"

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def read(self, name: str) -> bytes:
        name = self._names[name.lower()]
        return b"".join(self._written[name]) if name in self._written else self._archive.read(name)

    def write(self, name: str, *pieces: bytes | memoryview) -> None:
        self._written[self._names.setdefault(name.lower(), name)] = pieces

    def xml(self, name: str) -> Element:
        if (name := self._names[name.lower()]) not in self._trees:
            self._trees[name] = (root := parse(self.read(name))), hash(serialise(root))
        return self._trees[name][0]

    def links(self, source: str) -> list[Link]:
        """The links from a part to others that the archive has. The archive's own start from ""."""
        links = self.xml(_links_of(source)) if _links_of(source) in self else ()
        found = (Link(e.get("Id"), e.get("Type", "").rpartition("/")[2], _target(source, e)) for e in links)
        return [link for link in found if link.part in self]

    def part(self, source: str, kind: str) -> str | None:
        return next((link.part for link in self.links(source) if link.kind == kind), None)

    def sheets(self) -> dict[str, str]:
        """Each worksheet's part, by its title."""
        parts = {link.id: link.part for link in self.links(self.workbook) if link.kind == "worksheet"}
        listed = self.xml(self.workbook).findall("{*}sheets/{*}sheet") if self.workbook in self else ()
        return {sheet.get("name"): parts[link] for sheet in listed if (link := link_id(sheet)) in parts}

    def add(self, source: str, kind: str, name: str, content_type: str, content: bytes) -> Link:
        """Adds a part, with a link to it. A number that makes its name new goes in place of {}."""
        name = next(name.format(n) for n in count(1) if name.format(n) not in self)
        self.write(name, content)
        child(self.xml(_TYPES), "Override", PartName=f"/{name}", ContentType=content_type)
        if _links_of(source) not in self:
            self.write(_links_of(source), f'<Relationships xmlns="{_LINKS}"/>'.encode())
        links = self.xml(_links_of(source))
        taken = {link.get("Id") for link in links}
        new_id = next(f"rId{n}" for n in count(1) if f"rId{n}" not in taken)
        family = _TRANSITIONAL if kind == "vmlDrawing" else self.link_namespace  # Strict files have no VML.
        target = posixpath.relpath(name, posixpath.dirname(source))
        child(links, "Relationship", Id=new_id, Type=f"{family}/{kind}", Target=target)
        return Link(new_id, kind, name)

    def remove(self, source: str, kind: str) -> bool:
        """Removes the parts that a part links to in this way, and all that they link to, if there are any."""
        links = [link for link in self.links(source) if kind in ("*", link.kind)]
        for link in links:
            self.remove(link.part, "*")
            for name in (link.part, _links_of(link.part)):
                self._names.pop(name.lower(), None)
            discard([e for e in self.xml(_links_of(source)) if e.get("Id") == link.id])
            discard(self._overrides(link.part))
        return bool(links)

    def retype(self, name: str, content_type: str) -> None:
        for override in self._overrides(name) or [child(self.xml(_TYPES), "Override", PartName=f"/{name}")]:
            override.set("ContentType", content_type)

    @property
    def link_namespace(self) -> str:
        """It differs in Strict Open XML."""
        sheet = self.xml(self.workbook).find("{*}sheets/{*}sheet")
        return str(next(etree.QName(key).namespace for key in sheet.attrib if key.endswith("}id")))

    def save(self) -> bytes:
        for name, (root, before) in self._trees.items():
            if name in self and hash(content := serialise(root)) != before:
                self.write(name, content)
        with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:
            for name in self._names.values():
                pieces = self._written.get(name) or [self._archive.read(name)]
                with archive.open(name, "w", force_zip64=sum(map(len, pieces)) > zipfile.ZIP64_LIMIT) as part:
                    part.writelines(pieces)
        return saved.getvalue()

    def _overrides(self, name: str) -> list[Element]:
        return [e for e in self.xml(_TYPES) if unquote(e.get("PartName", "")).lower() == f"/{name.lower()}"]


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _target(source: str, link: Element) -> str:
    target = unquote(link.get("Target", "")).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")


def link_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def parse(content: bytes) -> Element:
    return etree.fromstring(content, _PARSER)


def serialise(root: Element) -> bytes:
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True))


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def child(parent: Element, tag: str, /, before: Collection[str] = (), **attributes: object) -> Element:
    """A new element in its parent's namespace: the last, or else the one `before` any of those tags."""
    namespace = str(parent.tag).removesuffix(local_name(parent))
    element = etree.SubElement(
        parent, namespace + tag, {key: str(value) for key, value in attributes.items()}
    )
    if before and (later := [other for other in parent if local_name(other) in before]):
        later[0].addprevious(element)
    return element


def only_child(parent: Element, tag: str, before: Collection[str] = ()) -> Element:
    return child(parent, tag, before) if (found := parent.find(f"{{*}}{tag}")) is None else found


def discard(elements: Sequence[Element]) -> None:
    for element in elements:
        element.getparent().remove(element)


def is_true(attribute: str | None) -> bool:
    return attribute in ("1", "true")


def split_empty_end(sheet: bytes) -> tuple[bytes, memoryview]:
    """A worksheet's XML without the rows after its last value, and those rows. Formats can make a million."""
    end = sheet.rfind(b"</", 0, max(sheet.rfind(b"sheetData>"), 0))
    last = max(sheet.rfind(mark, 0, end) for mark in (b"v>", b"is>", b"f>", b" si="))
    if last < 0 or end < 0 or (start := sheet.find(b"row>", last, end)) < 0:
        return sheet, memoryview(b"")
    start += len(b"row>")
    return sheet[:start] + sheet[end:], memoryview(sheet)[start:end]
