"""Cell styles. Each change gives the number of a style that differs in that alone."""

import functools
from collections.abc import Callable
from copy import deepcopy

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS

from profinder.xlsx.package import Element, Package, child, discard, is_true, local_name, only_child

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_LISTS = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_AFTER_LISTS = ("tableStyles", "colors", "extLst")
_FIRST_CUSTOM_FORMAT = 164


class Styles:
    def __init__(self, package: Package) -> None:
        if not (part := package.part(package.workbook, "styles")):
            empty = f'<styleSheet xmlns="{etree.QName(package.xml(package.workbook)).namespace}"/>'.encode()
            part = package.add(package.workbook, "styles", "xl/styles{}.xml", _CONTENT_TYPE, empty).part
        self._root = package.xml(part)
        for name, tag in (("fonts", "font"), ("borders", "border"), ("cellXfs", "xf")):
            if not len(self._list(name)):
                self._add(name, lambda parent, tag=tag: child(parent, tag))  # type: ignore[misc]
        for pattern in ("none", "gray125")[
            len(self._list("fills")) :
        ]:  # Excel keeps the first two for these.
            self._fill(pattern)
        # A sheet has few styles and many cells.
        for change in (
            "number_format",
            "with_number_format",
            "with_ink",
            "without_ink",
            "shaded",
            "unlocked",
        ):
            setattr(self, change, functools.cache(getattr(self, change)))

    def number_format(self, style: int) -> str:
        number = int(self._item("cellXfs", style).get("numFmtId", 0))
        return str((BUILTIN_FORMATS | self._custom_formats()).get(number, "General"))

    def with_number_format(self, style: int, code: str) -> int:
        formats = BUILTIN_FORMATS | self._custom_formats()
        if (number := next((n for n in formats if formats[n] == code), None)) is None:
            number = max(_FIRST_CUSTOM_FORMAT - 1, *formats) + 1
            self._add("numFmts", lambda parent: child(parent, "numFmt", numFmtId=number, formatCode=code))
        return self._changed(style, numFmtId=number, applyNumberFormat=1)

    def with_ink(self, style: int, colour: str) -> int:
        """In italics of this colour."""

        def inked(fonts: Element) -> Element:
            fonts.append(font := _plain(self._font(style)))
            child(font, "i", [name for name in map(local_name, font) if name != "b"])
            child(font, "color", ["name", "family", "charset", "scheme"], rgb=colour)
            return font

        return self._changed(style, fontId=self._add("fonts", inked), applyFont=1)

    def without_ink(self, style: int, colour: str, shade: str) -> int:
        """The style before `with_ink` and `shaded`. Its font is the first that differs only in its ink."""
        if not _has_colour(font := self._font(style), "{*}color", colour):
            return style
        fonts, plain = self._list("fonts"), _plain(font)
        alike = [f for f in fonts if not _is_italic(f) and _content(_plain(f)) == _content(plain)]
        number = (
            fonts.index(alike[0]) if alike else self._add("fonts", lambda _: fonts.append(plain) or plain)
        )
        if _has_colour(self._own_fill(style), "*/{*}fgColor", shade):
            return self._changed(style, fontId=number, fillId=0)
        return self._changed(style, fontId=number)

    def shaded(self, style: int, colour: str) -> int:
        """With this background, unless it has one."""
        if any(
            fill.get("patternType", "none") != "none" or local_name(fill) == "gradientFill"
            for fill in self._own_fill(style)
        ):
            return style
        return self._changed(style, fillId=self._fill("solid", colour), applyFill=1)

    def unlocked(self, style: int) -> int:
        return self._changed(
            style, lambda xf: only_child(xf, "protection", ["extLst"]).set("locked", "0"), applyProtection=1
        )

    def _changed(self, style: int, change: Callable[[Element], None] | None = None, **attributes: int) -> int:
        def changed(styles: Element) -> Element:
            styles.append(xf := deepcopy(self._item("cellXfs", style)))
            xf.attrib.update({key: str(value) for key, value in attributes.items()})
            if change:
                change(xf)
            return xf

        return self._add("cellXfs", changed)

    def _fill(self, pattern: str, colour: str | None = None) -> int:
        def make(fills: Element) -> Element:
            fill = child(child(fills, "fill"), "patternFill", patternType=pattern)
            if colour:
                child(fill, "fgColor", rgb=colour)
            return fill.getparent()

        return self._add("fills", make)

    def _add(self, name: str, append: Callable[[Element], Element]) -> int:
        """The number of the item that `append` puts at the list's end, or of an earlier one like it."""
        content = _content(new := append(items := self._list(name)))
        number = next(at for at, item in enumerate(items) if _content(item) == content)
        discard([new] if number < len(items) - 1 else [])
        items.set("count", str(len(items)))
        return number

    def _list(self, name: str) -> Element:
        return only_child(self._root, name, (*_LISTS[_LISTS.index(name) + 1 :], *_AFTER_LISTS))

    def _item(self, name: str, number: int) -> Element:
        items = self._list(name)
        return items[number if number < len(items) else 0]

    def _font(self, style: int) -> Element:
        return self._item("fonts", int(self._item("cellXfs", style).get("fontId", 0)))

    def _own_fill(self, style: int) -> Element:
        return self._item("fills", int(self._item("cellXfs", style).get("fillId", 0)))

    def _custom_formats(self) -> dict[int, str]:
        return {int(f.get("numFmtId")): f.get("formatCode") for f in self._root.iterfind("{*}numFmts/*")}


def _plain(font: Element) -> Element:
    font = deepcopy(font)
    discard([part for part in font if local_name(part) in ("i", "color")])
    return font


def _is_italic(font: Element) -> bool:
    return any(is_true(mark.get("val", "1")) for mark in font.iterfind("{*}i"))


def _has_colour(element: Element, path: str, colour: str) -> bool:
    """Programs differ in the first two digits, which are for opacity."""
    return any(found.get("rgb", "").upper().endswith(colour[2:]) for found in element.iterfind(path))


def _content(element: Element) -> tuple[object, ...]:
    return local_name(element), sorted(element.items()), sorted(map(_content, element), key=str)
