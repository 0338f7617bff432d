"""A file of running text as one document, or cut into many."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers import decoding, news
from profinder.readers.document import Document
from profinder.readers.limits import MAX_CHARACTERS, check_characters
from profinder.readers.table import fold
from profinder.settings.jobs import DataSettings

PLAIN = ("", ".txt", ".text")
FORMATTED = (".docx", ".pdf", ".html", ".htm", ".md", ".markdown")
_BOUNDARIES = {"paragraphs": r"(?:(?>\r\n|\r|\n)[^\S\r\n]*){2,}", "lines": r"[\r\n]+"}


def read_texts(path: Path, options: DataSettings) -> tuple[Iterable[Document], tuple[str, ...]]:
    """The documents, and how they were found."""
    if options.text_column:
        raise ProFinderError(
            f"{path} is read as plain text, which has no columns. Name a table .csv or .tsv."
        )
    is_plain = path.suffix.lower() in PLAIN
    if options.split in _BOUNDARIES and is_plain:
        parts = _streamed(path, _BOUNDARIES[options.split])
    else:
        text = decoding.read_text(path, MAX_CHARACTERS + 1) if is_plain else _read_formatted(path)
        is_export = options.split == "none" and news.is_export(text)
        if is_plain and len(text) > MAX_CHARACTERS and (is_export or options.split != "none"):
            text = decoding.read_text(path)
        if is_export:
            articles = (_with_title(article, options) for article in news.articles(text))
            return articles, ("a news database's export",)
        if options.split == "none":
            check_characters(path, len(text))
            return [Document("", text)], ()
        parts = _cut(text, _BOUNDARIES.get(options.split, options.split))
    return (Document("", part.removeprefix(decoding.BOM)) for part in parts if part.strip()), ()


def _read_formatted(path: Path) -> str:
    """The readers are imported only here, since their libraries are slow to load."""
    match path.suffix.lower():
        case ".docx":
            from profinder.readers.word import read_word as read
        case ".pdf":
            from profinder.readers.pdf import read_pdf as read
        case ".html" | ".htm":
            from profinder.readers.web_pages import read_html as read
        case _:
            from profinder.readers.web_pages import read_markdown as read
    return read(path)


def _with_title(article: Document, options: DataSettings) -> Document:
    title = {fold(key): value for key, value in article.metadata.items()}.get(fold(options.title_column))
    return replace(article, text=f"{title}\n\n{article.text}") if title else article


def _cut(text: str, pattern: str) -> Iterator[str]:
    start = 0
    for boundary in re.finditer(pattern, text := re.sub(r"\r\n?", "\n", text), re.MULTILINE):
        yield text[start : boundary.start()].strip()
        start = boundary.end()
    yield text[start:].strip()


def _streamed(path: Path, boundary: str) -> Iterator[str]:
    """Yields the file's parts. White space at a block's end is held back, as a boundary may go on."""
    rest = ""
    with decoding.open_text(path) as file:
        while block := file.read(max(decoding.BLOCK, len(rest))):
            text = rest + block
            *whole, last = re.split(boundary, body := text.rstrip())
            yield from whole
            check_characters(f"A part of {path}", len(rest := last + text[len(body) :]))
    yield from re.split(boundary, rest)
