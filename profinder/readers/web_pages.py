"""The text that a person sees in a web page or a Markdown file."""

import codecs
import encodings
import re
from pathlib import Path

import cmarkgfm
from cmarkgfm import Options
from lxml import etree
from lxml.etree import _Element as Element

from profinder.errors import ProFinderError
from profinder.readers.decoding import read_text
from profinder.readers.errors import damaged
from profinder.readers.limits import MAX_MARKUP, check_bytes
from profinder.readers.paragraphs import LOWERED, RAISED, join_paragraphs

_BLOCKS = (
    "address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption figure"
    " footer form h1 h2 h3 h4 h5 h6 header hr label legend li main ol p pre section select summary table td"
    " textarea th tr ul"
)
_DELIMITERS = dict.fromkeys(_BLOCKS.split(), ("\n\n", "\n\n")) | {
    "br": ("\n", ""), "img": (" ", ""), "q": ('"', '"'), "sup": RAISED, "sub": LOWERED, "label": (" ", " "),
}  # fmt: skip
_UNSEEN_TAGS = re.compile(
    "title|script|style|template|noscript|noframes|iframe|object|svg|canvas|audio|video|datalist|button"
    "|rt|rp|annotation|del|s|strike"
)
_UNSEEN_CLASSES = {".hidden", ".d-none", ".sr-only", ".visually-hidden", ".screen-reader-text"}
_UNSEEN_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_BLOCK_STYLE = re.compile(r"(?i)display\s*:\s*(block|flex|grid|table|list-item)")
_CSS_RULE = re.compile(r"([^{}]*)(?:\{([^{}]*)\}|(\{|\}|$))")
_SEAM = "\0"  # Stands where an element ends, and no text follows it.
_TEXT_INPUTS = ("text", "number", "date", "time", "datetime-local", "email", "tel")

# These are matched against an element's tag, role, id and classes.
_PREFIX = r"(?<!\S)(?:(?:site|page|main|top|left|right|global|post|article|entry|user|reader|c|js)[-_]?)?"
_SURROUNDINGS = re.compile(
    rf"{_PREFIX}(?:nav|navbar|navigation|sidebar|widget-area|disqus|cookies?|gdpr|onetrust|cybot\w*|newsletter"
    r"|advert|advertisement|ads?|breadcrumbs?|colophon)(?![a-z])"
)
_COMMENTS = re.compile(
    rf"{_PREFIX}comments?(?:(?!\S)|[-_]*(?:list|area|section|wrap|container|thread|body|text|item|form|respond|\d))"
)
_OUTSIDE_ARTICLE = re.compile(rf"{_PREFIX}(?:aside|complementary|footer|contentinfo|dialog)(?![a-z])")
_HEADER = re.compile(rf"{_PREFIX}(?:header|banner|masthead)(?![a-z])")
_IF_LINKED = re.compile(
    rf"{_PREFIX}(?:aside|footer|menu|share|sharing|social|related|recent|popular|promo|subscribe|tags)(?![a-z])"
)
_CONTAINERS = ("div", "section", "nav", "aside", "header", "footer", "ul", "ol", "form", "dialog", "table")
# What follows the page's article, and holds others whose headlines are links to other pages.
_TEASERS = (
    "(//article[.//h1])[1]/following::*[descendant-or-self::article"
    "//*[self::h2 or self::h3 or self::h4][a[not(contains(@href, '#'))] or ancestor::a]]"
)
_FRONT_MATTER = re.compile(r"(?s)\A(---|\+\+\+)\r?\n\w[\w -]*[:=].*?\n\1\s*\n")
_MARKDOWN_OPTIONS = (
    Options.CMARK_OPT_HARDBREAKS | Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE
)


def read_html(path: Path) -> str:
    """The page's article, without the menus, sidebars and comments around it."""
    check_bytes(path, path.stat().st_size, MAX_MARKUP)
    page = _parse(read_text(path, encoding=_declared_encoding(path)), path)
    prose = _length(page) - sum(_link_lengths(page))
    surroundings = filter(_is_surrounding, page.iter(*_CONTAINERS))
    _remove([element for element in surroundings if not _holds_article(element, prose)])
    _remove(page.xpath(_TEASERS))
    content = "self::main or @role='main'"
    if not any(map(_length, page.xpath(f"//*[{content}]"))):
        in_articles = sum(map(_length, page.xpath("//article[not(ancestor::article)]")))
        content = "self::article" if 3 * in_articles > 2 * _length(page) else "self::html"
    content += " or self::h1 or self::time"
    parts = page.xpath(f"//*[{content}][not(ancestor::*[{content}])]")
    if not (text := join_paragraphs("\n\n".join(map(_text, parts)))):
        raise ProFinderError(
            f"{path} has no article in it. If a script writes its text, save the page as text."
        )
    return text


def read_markdown(path: Path) -> str:
    """The text as it is rendered, without its fenced code, pictures and front matter."""
    check_bytes(path, path.stat().st_size, MAX_MARKUP)
    text = _FRONT_MATTER.sub("", read_text(path)).replace("\0", "")
    text = re.sub(r"\*(?<=\d\*)(?=\d)", "\u00d7", text)  # Two of "2*4" would be taken for emphasis.
    text = re.sub(r"\[\^(\w+)\]:?", r" \\[\1\\]", text)  # CommonMark has no footnotes.
    text = re.sub(r"(?m)^[ \t]+", "", text)  # People indent paragraphs more often than code.
    text = re.sub(r"(?m)^(\d{3,})(?=[.)])", r"\1\\", text)  # A year or a count doesn't number a list.
    html = cmarkgfm.markdown_to_html_with_extensions(text, _MARKDOWN_OPTIONS, ["table", "strikethrough"])
    html = re.sub(r"(?s)<pre><code.*?</code></pre>", "<p>", html)
    for tag in set(re.findall(rf"<({_UNSEEN_TAGS.pattern})>", html)):
        if f"</{tag}>" not in html:  # It is only mentioned, and would hide the rest of the file.
            html = html.replace(f"<{tag}>", f"&lt;{tag}>")
    return join_paragraphs(_text(_parse(html, path)))


def _declared_encoding(path: Path) -> str | None:
    """The page's charset. None for Unicode and Latin-1, which are detected, and often misdeclared."""
    with path.open("rb") as file:
        start = file.read(2**16)
    declared = re.search(rb"(?i)<(?:meta|\?xml)\s[^<>]*(?:charset|encoding)\s*=\W*([\w-]+)", start)
    codec = encodings.search_function(declared[1].decode().lower()) if declared else None
    if not codec or start.startswith(codecs.BOM_UTF8) or re.match("utf|ascii|cp1252|iso8859-1$", codec.name):
        return None
    return codec.name


def _parse(html: str, path: Path) -> Element:
    """The page's tree, without the elements that are hidden or struck out."""
    html = re.sub(r"(?i)</(?:html|body)\s*>|\0", "", html)  # Browsers read on after these.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(f"{html}<p></p>".encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise damaged(path, fatal[0].message.strip())
    if page is None:
        return etree.Element("html")
    hidden, shown = _style_rules(page)
    _remove([element for element in page.iterfind("*//*") if _is_unseen(element, hidden, shown)])
    return page


def _style_rules(page: Element) -> tuple[set[str], set[str]]:
    """The selectors that the page's own style sheets always hide, and the ids and classes that they show."""
    css = " ".join(style.text or "" for style in page.iter("style") if style.get("media") != "print")
    hidden, shown, depth = set[str](), set[str](), 0
    for selectors, body, brace in _CSS_RULE.findall(re.sub(r"(?s)/\*.*?\*/", "", css)):
        depth += {"{": 1, "}": -1}.get(brace, 0)  # Within braces are rules for some screen sizes only.
        if not depth and _UNSEEN_STYLE.search(body):
            hidden.update(map(str.strip, selectors.split(",")))
        elif _BLOCK_STYLE.search(body):
            shown.update(re.findall(r"[.#][\w-]+(?=\S*\s*(?:,|$))", selectors))
    return hidden, shown


def _is_unseen(element: Element, hidden: set[str], shown: set[str]) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag == "option":  # A list shows the chosen one.
        return "selected" not in attributes
    if tag == "a" and re.fullmatch("[\u00b6#]|(Skip|Jump) to .*", element.text or ""):
        return True  # These links show only when they are pointed at.
    if _UNSEEN_TAGS.fullmatch(tag) or (tag == "dialog" and "open" not in attributes):
        return True
    if not attributes:
        return False
    classes = attributes.get("class", "").split()
    selectors = [f"#{attributes.get('id')}", *(f".{name}" for name in classes)]
    # A class such as md:block or d-lg-flex shows it again on a wide screen.
    is_shown = any(":" in name or re.match(r"d-\w\w-", name) for name in classes)
    style = attributes.get("style", "")
    if "hidden" in attributes or _UNSEEN_STYLE.search(style):
        return True
    if is_shown or _BLOCK_STYLE.search(style) or shown.intersection(selectors):
        return False
    return any(name in hidden or tag + name in hidden or name in _UNSEEN_CLASSES for name in selectors)


def _is_surrounding(element: Element) -> bool:
    """Whether it is a menu, a sidebar or the like: by its names, or as a list of short links."""
    names = _names(element)
    in_article = next(element.iterancestors("article"), None) is not None
    if _SURROUNDINGS.search(names) or _COMMENTS.search(names):
        return True
    if not in_article and _OUTSIDE_ARTICLE.search(names):
        return True
    if not (links := _link_lengths(element)):
        return False
    share = sum(links) / max(_length(element), 1)
    if _HEADER.search(names):  # The site's has a menu, and the article's may have its date.
        has_menu = element.xpath(".//nav[not(ancestor::article | ancestor::main)]")
        return bool(has_menu) or (share > 0.3 and not element.xpath(".//time"))
    if _IF_LINKED.search(names):
        return share > 0.3 and not element.xpath("(self::footer | self::aside)//time")
    return not in_article and share > 0.8 and len(links) > 1 and sum(links) < 20 * len(links)


def _holds_article(element: Element, page_prose: int) -> bool:
    """Whether it has the headline or most of the prose, as a wrapper with a class like sidebar-left has."""
    if element.xpath(".//main | .//h1[not(a)]"):  # A site's name is a link.
        return True
    is_plain = element.tag == "div" and not _COMMENTS.search(_names(element))
    return is_plain and 2 * (_length(element) - sum(_link_lengths(element))) > page_prose


def _names(element: Element) -> str:
    return " ".join([element.tag, *(element.get(key, "") for key in ("role", "id", "class"))]).lower()


def _link_lengths(element: Element) -> list[int]:
    return [_length(link) for link in element.iterfind(".//a[@href]")]


def _length(element: Element) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _remove(elements: list[Element]) -> None:
    """Empties the elements. The text after each stays, and a block still parts it from the text before."""
    for element in elements:
        element.clear(keep_tail=True)
        if element.tag in ("q", "sup", "sub"):
            element.tag = "span"


def _text(root: Element) -> str:
    """The element's text, with an empty line around each block."""
    parts, preformatted = [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = "div" if _BLOCK_STYLE.search(element.get("style", "")) else element.tag
        opening, closing = _DELIMITERS.get(tag, ("", ""))
        if element.tag in ("pre", "textarea"):
            preformatted += 1 if event == "start" else -1
        if event == "start":
            delimiter, text = opening, element.text
            if element.tag == "input" and element.get("type", "text").lower() in _TEXT_INPUTS:
                text = f" {element.get('value', '')} "
        else:
            delimiter, text = closing, None if element is root else element.tail or _SEAM
        parts += [delimiter, (text or "") if preformatted else (text or "").replace("\n", " ")]
    # Style sheets set apart a name and the date in the next element. They don't cut a word or a number.
    return re.sub(f"{_SEAM}(?<=[a-z]{_SEAM}){_SEAM}*(?=[A-Z0-9])", " ", "".join(parts)).replace(_SEAM, "")
