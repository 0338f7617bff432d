"""The running text of a PDF and its form's answers, without its pages' headers and footers."""

import logging
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdf
from pypdf.generic import ArrayObject, DictionaryObject, StreamObject

from profinder.errors import ProFinderError, warn_about
from profinder.readers.errors import refusing_damage
from profinder.readers.limits import MAX_MARKUP, check_bytes, check_characters
from profinder.readers.paragraphs import LOWERED, RAISED, join_paragraphs, resolve_scripts
from profinder.text.english.lexicon import stem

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
_HIDDEN = 2 | 32  # An annotation's flags Hidden and NoView.
_EDGE_LINES = 3  # A header or footer is within this many lines of the top or the bottom.
_PAGE_NUMBER = re.compile(r"(?i)\W*(page\s*)?(\d{1,4})(\s*(of|/)\s*\d+)?[^\w.]*")
_FULL_LINE = 0.7  # A line that is shorter than this share of the usual length ends its paragraph.


class _Piece(NamedTuple):
    """Text in one font, with the font's size and the place on the page where its baseline starts."""

    text: str
    size: float
    left: float
    height: float


def read_pdf(path: Path) -> str:
    texts, answers = _read_pages(path)
    pages = [[line.strip() for line in text.splitlines() if line.strip()] for text in texts]
    if not any(re.search(r"[^\W\d]{2}", text) for text in (*texts, *answers)):
        raise ProFinderError(f"{path} has no text layer, so it is probably a scan. Run it through OCR first.")
    empty = [f"page {number}" for number, lines in enumerate(pages, 1) if not lines]
    warn_about(empty, f"pages of {path.name} have no text, and may be scans")
    body = _join_lines([line for lines in _without_headers(pages) for line in lines])
    return join_paragraphs("\n\n".join([body, *answers]))


def _read_pages(path: Path) -> tuple[list[str], list[str]]:
    """Each page's text, and what was filled in on all the pages."""
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It lists each flaw that it has got around.
    kinds = ("zlib", "lzw", "run_length", "array_based_stream")
    limits: dict[str, Any] = {f"{kind}_maximum_output_length": _LARGEST_STREAM for kind in kinds}
    texts, drawn, characters = [], 0, 0
    with (
        refusing_damage(path, pypdf.errors.PyPdfError, zlib.error, *_MALFORMED),
        pypdf.apply_configuration(**limits),
    ):
        try:
            pages = pypdf.PdfReader(path).pages
            for page in pages:
                if (drawing := page.get_contents()) is not None:
                    check_bytes(path, drawn := drawn + len(drawing.get_data()), MAX_MARKUP)
                    _check_streams(page["/Contents"])
            for page in pages:
                texts.append(_page_text(page))
                check_characters(path, characters := characters + len(texts[-1]))
            return texts, [answer for page in pages for answer in _answers(page)]
        except pypdf.errors.LimitReachedError as error:
            raise ProFinderError(
                f"A part of {path} is too large: the limit is {_LARGEST_STREAM // 2**20} MB."
            ) from error


def _check_streams(contents: Any) -> None:
    """Raises `zlib.error` for a damaged stream, of which pypdf would give a part or an altered text."""
    for listed in contents if isinstance(contents, ArrayObject) else [contents]:
        if (stream := listed.get_object()).get("/Filter") in ("/FlateDecode", ["/FlateDecode"]):
            zlib.decompressobj().decompress(StreamObject.get_data(stream), _LARGEST_STREAM)


def _page_text(page: pypdf.PageObject) -> str:
    """The page's text, with numbers kept apart from their superscripts and from those in the next cell."""
    pieces: list[_Piece] = []
    rise = shown_rise = 0.0

    def track_rise(operator: bytes, operands: list[Any], *_: object) -> None:
        nonlocal rise, shown_rise
        if operator == b"Ts":
            rise = float(operands[0])
        elif operator in (b"Tj", b"TJ"):
            shown_rise = rise

    def keep(text: str, page_matrix: Any, text_matrix: Any, _font: Any, size: float) -> None:
        if text:
            _, _, *vertical, left, height = pypdf.mult(text_matrix, page_matrix)
            pieces.append(_Piece(text, size * math.hypot(*vertical), left, height + shown_rise))

    text = page.extract_text(visitor_operand_after=track_rise, visitor_text=keep)
    for before, piece in pairwise(pieces):
        digits = piece.text.rstrip()
        is_script = piece.size < 0.85 * before.size and re.fullmatch(r"-?\d[\d,-]*", digits)
        is_far = piece.left - before.left > before.size * (0.6 * len(before.text) + 1)
        if is_script and before.text[-1:].strip():
            opening, closing = LOWERED if piece.height < before.height else RAISED
            text = text.replace(before.text + digits, before.text + opening + digits + closing, 1)
        elif is_far and re.search(r"\d ?\0 ?\d", f"{before.text[-2:]}\0{digits[:2]}"):
            text = text.replace(before.text + digits, f"{before.text} | {digits}", 1)
    return resolve_scripts(text).replace("\x7f", "\u2022")  # The standard fonts show this code as a bullet.


def _answers(page: pypdf.PageObject) -> Iterator[str]:
    """Yields the page's filled fields, each after its label if it has one, and the text typed onto it."""
    seen = set()  # The buttons of a group share one field.
    for listed in page.annotations or ():
        if (
            not isinstance(box := listed.get_object(), DictionaryObject)
            or box.get_inherited("/F", 0) & _HIDDEN
        ):
            continue
        name, value = box.get_inherited("/T", ""), box.get_inherited("/V")
        if box.get("/Subtype") == "/FreeText":
            name, value = "", box.get_inherited("/Contents")
        value = value.get_data().decode("latin-1") if isinstance(value, StreamObject) else value
        shown = {pair[0]: pair[1] for pair in box.get_inherited("/Opt", ()) if isinstance(pair, list)}
        values = [
            shown.get(item, item)
            for item in (value if isinstance(value, list) else [value])
            if isinstance(item, str)
        ]
        answer = ", ".join(item.removeprefix("/") for item in values if item != "/Off").strip()
        if answer and (name, answer) not in seen:
            seen.add((name, answer))
            label = str(box.get_inherited("/TU", name if re.fullmatch(r"[A-Za-z ]+", str(name)) else ""))
            answer = "\n".join(answer.splitlines())
            yield f"{label.rstrip(': ')}: {answer}" if label else answer


def _without_headers(pages: Sequence[list[str]]) -> list[list[str]]:
    """The pages without page numbers, and without lines that many repeat at their top or bottom."""
    counts = Counter(
        form
        for page, lines in enumerate(pages, 1)
        for form in {f for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:] for f in _forms(line, page)}
    )

    def is_header(line: str, page: int) -> bool:
        if (number := _PAGE_NUMBER.fullmatch(line)) and (number[1] or int(number[2]) == page):
            return True
        least = max(2, 0.4 * len(pages))  # Left and right pages may differ.
        same, *numbered = (counts[form] for form in _forms(line, page))
        # Reports on one pattern share sentences and labelled values, so those must be on nearly every page.
        is_statement = re.search(r"[a-z]\.$|: \S", line)
        return (
            same >= (max(3, 0.9 * len(pages)) if is_statement else least) or max(numbered, default=0) >= least
        )

    kept = [list(lines) for lines in pages]
    for page, lines in enumerate(kept, 1):
        for edge in (0, -1) * _EDGE_LINES:
            if lines and is_header(lines[edge], page):
                del lines[edge]
    return kept if any(kept) else list(pages[:1])


def _forms(line: str, page: int) -> Iterator[tuple[str, int, str]]:
    """Yields what a running header has in common with its repeats: all but a number that counts the pages."""
    yield line, 0, ""
    if not re.search(r"[a-z]\.$|: \d+$", line):
        for number in re.finditer(r"\b\d{1,4}\b", line):
            yield line[: number.start()], int(number[0]) - page, line[number.end() :]


def _join_lines(lines: Sequence[str]) -> str:
    """The lines as paragraphs. A hyphen at a line's end stays only in a compound word."""
    usual = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    text = " ".join(lines).lower()
    written = {*re.findall(r"\w+", text), *re.findall(r"(?=\b(\w+-\w+))", text)}
    parts = []
    for line, after in pairwise([*lines, ""]):
        cut = line[-1] in "-\u00ad\u2010" and re.search(r"(\S*?(\w+))( ?).$", line[-80:])
        if cut and (rest := re.match(r"\w+", after)):
            # After a space it is a dash, unless the spacing of the line put that within a word.
            is_dash = cut[3] and not _is_word((cut[2] + rest[0]).lower())
            is_cut = not is_dash and "-" not in cut[1] and _is_one_word(cut[2], rest[0], written)
            if is_cut or line[-1] == "\u00ad":
                parts.append(line[:-1].rstrip())
            else:
                parts.append(f"{line[:-1]}-{cut[3]}")
        else:
            is_last = len(line) < _FULL_LINE * usual and not after[:1].islower() and not line.endswith(",")
            parts.append(line + ("\n\n" if is_last else "\n"))
    return "".join(parts)


def _is_one_word(start: str, end: str, written: Set[str]) -> bool:
    """Whether these are the halves of a word, and not of a compound. `written` has the document's words."""
    if not (start + end).isalpha() or (end[0].isupper() and not (start + end).isupper()):
        return False
    start, end = start.lower(), end.lower()
    if f"{start}-{end}" in written:
        return False
    is_pronoun = start in ("some", "any", "every", "there", "where")  # The lexicon lacks these compounds.
    return (
        is_pronoun
        or start + end in written
        or _is_word(start + end)
        or not (_is_word(start) and _is_word(end))
    )


def _is_word(word: str) -> bool:
    return len(word) > 2 and any(stem(word, kind) for kind in ("noun", "verb", "adjective"))
