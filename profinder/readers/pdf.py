"""The running text of a PDF, without its pages' headers and footers."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from profinder.errors import ProFinderError, warn_about
from profinder.readers.errors import refusing_damage
from profinder.readers.limits import MAX_MARKUP, check_bytes, check_characters

_LARGEST_STREAM = 10 * 2**20
# Besides its own errors, pypdf raises these where an object is missing or is of the wrong type.
_MALFORMED = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    AssertionError,
    RuntimeError,
    ArithmeticError,
)
_EDGE_LINES = 3  # A header or footer is within this many lines of the top or the bottom.
_PAGE_NUMBER = re.compile(r"(?i)\W*(page\s*)?\d{1,4}(\s*(of|/)\s*\d+)?[^\w.]*")
_FULL_LINE = 0.7  # A line that is shorter than this share of the usual length ends its paragraph.


def read_pdf(path: Path) -> str:
    pages = [[line.strip() for line in text.splitlines() if line.strip()] for text in _pages(path)]
    if not any(re.search(r"[^\W\d]{2}", line) for lines in pages for line in lines):
        raise ProFinderError(f"{path} has no text layer, so it is probably a scan. Run it through OCR first.")
    empty = [f"page {number}" for number, lines in enumerate(pages, 1) if not lines]
    warn_about(empty, f"pages of {path.name} have no text, and may be scans")
    return _joined([line for lines in _without_headers(pages) for line in lines])


def _pages(path: Path) -> list[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It lists each flaw that it has got around.
    kinds = ("zlib", "lzw", "run_length", "array_based_stream")
    limits: dict[str, Any] = {f"{kind}_maximum_output_length": _LARGEST_STREAM for kind in kinds}
    pages, drawn, characters = [], 0, 0
    with refusing_damage(path, pypdf.errors.PyPdfError, *_MALFORMED), pypdf.apply_configuration(**limits):
        try:
            reader = pypdf.PdfReader(path)
            for page in reader.pages:
                if (drawing := page.get_contents()) is not None:
                    check_bytes(path, drawn := drawn + len(drawing.get_data()), MAX_MARKUP)
            for page in reader.pages:
                pages.append(page.extract_text())
                check_characters(path, characters := characters + len(pages[-1]))
        except pypdf.errors.LimitReachedError as error:
            raise ProFinderError(
                f"A part of {path} is too large: the limit is {_LARGEST_STREAM // 2**20} MB."
            ) from error
    return pages


def _without_headers(pages: Sequence[list[str]]) -> list[list[str]]:
    """The pages without page numbers, and without lines at their edges that many repeat, numbers aside."""

    def edges(lines: list[str]) -> dict[int, str]:
        places = [at for at in range(len(lines)) if at < _EDGE_LINES or at >= len(lines) - _EDGE_LINES]
        # Sentences that differ in a number are the text's own.
        return {
            at: lines[at] if re.search(r"[a-z]\.$", lines[at]) else re.sub(r"\d+", "", lines[at])
            for at in places
        }

    counts = Counter(key for lines in pages for key in set(edges(lines).values()))
    repeated = max(2, 0.4 * len(pages))  # Left and right pages may differ.
    kept = []
    for lines in pages:
        gone = {
            at
            for at, key in edges(lines).items()
            if counts[key] >= repeated or _PAGE_NUMBER.fullmatch(lines[at])
        }
        kept.append([line for at, line in enumerate(lines) if at not in gone])
    return kept if any(kept) else list(pages[:1])


def _joined(lines: Sequence[str]) -> str:
    """The lines as paragraphs. A hyphen at a line's end stays only in a compound word."""
    usual = sorted(map(len, lines))[len(lines) * 3 // 4]
    hyphenated = {word.lower() for line in lines for word in re.findall(r"(?=\b(\w+-\w+))", line)}
    parts = []
    for line, after in pairwise([*lines, ""]):
        if (cut := re.search(r"(\S*?(\w+)) ?[-\u00ad\u2010]$", line[-80:])) and (
            rest := re.match(r"\w+", after)
        ):
            is_compound = (
                f"{cut[2]}-{rest[0]}".lower() in hyphenated
                or "-" in cut[1]
                or not (cut[2].isalpha() and after[0].islower())
            )
            parts.append(line[:-1].rstrip() + ("-" if is_compound else ""))
        else:
            is_last = len(line) < _FULL_LINE * usual and not after[:1].islower() and not line.endswith(",")
            parts.append(line + ("\n\n" if is_last else "\n"))
    return "".join(parts).strip()
