"""The running text of Word files, web pages and Markdown, with an empty line between paragraphs."""

import re
import warnings
from pathlib import Path
from xml.parsers.expat import ExpatError

from profinder.errors import ProFinderError
from profinder.readers.decoding import read_text
from profinder.readers.errors import ZIP_ERRORS, refusing_damage
from profinder.readers.limits import MAX_MARKUP, check_bytes, open_zip

_FRONT_MATTER = re.compile(r"(?s)\A---\r?\n\w[\w -]*:.*?\n---\s*\n")
_AROUND = ["//nav", "//aside", "//footer", "//*[@role='navigation']", "//figcaption"]


def read_word(path: Path) -> str:
    """Tables and text boxes too, with tracked changes accepted. Page headers and footers are left out."""
    import mammoth

    with refusing_damage(path, *ZIP_ERRORS, ExpatError, KeyError, ValueError), path.open("rb") as file:
        with open_zip(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
            check_bytes(path, sum(part.file_size for part in parts), MAX_MARKUP)
        return re.sub(r"\n{3,}", "\n\n", str(mammoth.extract_raw_text(file).value)).strip()


def read_html(path: Path) -> str:
    """The article, without the page's menus and comments."""
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    check_bytes(path, path.stat().st_size, MAX_MARKUP)
    page = read_text(path)
    page = page if re.search(r"(?i)<html\b", page[:10_000]) else f"<html><body>{page}</body></html>"
    for is_strict in (True, False):
        if text := trafilatura.extract(
            page, favor_precision=is_strict, include_comments=False, prune_xpath=_AROUND
        ):
            return "\n\n".join(
                line.removeprefix("- ").strip("| ") for line in text.splitlines() if line.strip("|- ")
            )
    raise ProFinderError(f"{path} has no article in it. If a script writes its text, save the page as text.")


def read_markdown(path: Path) -> str:
    """Without its code, pictures and front matter."""
    from markdown_it import MarkdownIt

    check_bytes(path, path.stat().st_size, MAX_MARKUP)
    text = _FRONT_MATTER.sub("", read_text(path)).replace("\0", "")
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    paragraphs = (
        "".join(
            token.content or "\n"
            for token in block.children or ()
            if token.type.endswith("break") or (token.type in ("text", "code_inline") and token.content)
        )
        if block.type != "html_block"
        else re.sub(r"(?s)<(script|style)\b.*?</\1>|<!--.*?-->|<[^<>]*>", "", block.content)
        for block in blocks
    )
    return "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph.strip())
