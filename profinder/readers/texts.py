"""A file of running text as one document, or cut into many."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers import decoding, markup, news, pdf
from profinder.readers.document import Document
from profinder.readers.limits import MAX_CHARACTERS, check_characters
from profinder.readers.table import fold
from profinder.settings.jobs import DataSettings

PLAIN = ("", ".txt", ".text")
FORMATTED: dict[str, Callable[[Path], str]] = {
    ".docx": markup.read_word, ".pdf": pdf.read_pdf, ".html": markup.read_html, ".htm": markup.read_html,
    ".md": markup.read_markdown, ".markdown": markup.read_markdown,
}  # fmt: skip
_BOUNDARIES = {"paragraphs": r"(?:(?>\r\n|\r|\n)[^\S\r\n]*){2,}", "lines": r"[\r\n]+"}


def read_texts(path: Path, options: DataSettings) -> tuple[Iterable[Document], tuple[str, ...]]:
    """The documents, and how they were found."""
    if options.text_column:
        raise ProFinderError(
            f"{path} is read as plain text, which has no columns. Name a table .csv or .tsv."
        )
    reader = FORMATTED.get(path.suffix.lower())
    if options.split in _BOUNDARIES and not reader:
        parts = _streamed(path, _BOUNDARIES[options.split])
    else:
        text = reader(path) if reader else decoding.read_text(path, MAX_CHARACTERS + 1)
        is_export = options.split == "none" and news.BOUNDARY.search(text)
        if not reader and len(text) > MAX_CHARACTERS and (is_export or options.split != "none"):
            text = decoding.read_text(path)
        if is_export:
            return (_with_title(article, options) for article in news.articles(text)), (
                "a news database's export",
            )
        if options.split == "none":
            check_characters(path, len(text))
            return [Document("", text)], ()
        parts = _cut(text, _BOUNDARIES.get(options.split, options.split))
    return (Document("", part.removeprefix(decoding.BOM)) for part in parts if part.strip()), ()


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
