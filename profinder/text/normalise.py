"""Cleans a text for the parser, and remembers where each character came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

# The parser needs about 1 GB for 100,000 characters, and spaCy refuses ten times that.
MAX_PIECE = 10_000

_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
_WORD = re.compile(r"[^\s\0]+")  # Fixed-width exports pad with NULs.
_LETTER_WITH_ACCENTS = re.compile(r".[\u0300-\u036f]*")
# Typography that changes a parse and not the meaning.
_TYPOGRAPHY = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2010\u2011[]", "''\"\"--()", "\u00ad\u200b\u2060\ufeff"
)


class Edit(NamedTuple):
    """New text for a stretch of a piece. With `joins`, the character before it also maps to the stretch."""

    start: int
    end: int
    text: str
    joins: bool = False


class Style(NamedTuple):
    """A language's rules for where else to cut a text, and for what to rewrite in each piece.

    With `recases`, a paragraph in capitals is to get ordinary case, and is not left in lower case.
    """

    breaks: Callable[[str], Iterable[int]] = lambda text: ()
    edits: Callable[[str], Iterable[Edit]] = lambda piece: ()
    recases: bool = False


PLAIN = Style()


@dataclass(frozen=True)
class CleanText:
    """A text as the parser is given it, with each character's place in the original.

    `pieces` are parsed one by one. Joined by single spaces they make the clean text, whose character i stands
    for `original[starts[i]:ends[i]]`. `to_recase` has the numbers of the pieces that await their capitals.
    """

    pieces: list[str]
    starts: list[int]
    ends: list[int]
    to_recase: list[int]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def recased(self, original: str, parsed: str) -> str:
        """The original with the case that its letters have in the `parsed` form of the clean text."""
        letters = list(original)
        for letter, start in zip(parsed, self.starts, strict=False):
            if letter.isalpha() and letters[start].lower() == letter.lower():
                letters[start] = letter
        return "".join(letters)


def normalise(text: str, style: Style = PLAIN) -> CleanText:
    """Unwrap lines, lower-case paragraphs in capitals, and cut at paragraphs and `MAX_PIECE`."""
    clean = CleanText([], [], [], [])
    for start, end in _pieces(text, style.breaks(text)):
        lower = _in_capitals(text[start:end])
        words = []
        for match in _WORD.finditer(text, start, end):
            if word := _clean_word(match, lower, clean):
                words.append(word)
                clean.starts.append(match.end())  # The space after the word.
                clean.ends.append(match.end())
        if (piece := " ".join(words)) and (edits := sorted(style.edits(piece))):
            piece = _apply_edits(piece, edits, clean)
        if piece:
            clean.to_recase.extend([len(clean.pieces)] * (lower and style.recases))
            clean.pieces.append(piece)
    return clean


def _apply_edits(piece: str, edits: Iterable[Edit], clean: CleanText) -> str:
    """The piece after the edits, with no double spaces. Its offsets, the last in `clean`, are updated."""
    first = len(clean.starts) - len(piece) - 1
    old = list(zip(piece + " ", clean.starts[first:], clean.ends[first:], strict=True))
    new, at = [], 0
    for start, end, text, joins in edits:
        if start >= at:
            new += old[at:start]
            at = end
            origin = (old[start][1], old[end - 1][2]) if start < end else (old[start][1],) * 2
            if joins and new:
                new[-1] = (*new[-1][:2], origin[1])
            new += [(character, *origin) for character in text]
    new += old[at:]
    kept = [
        character for before, character in pairwise([(" ", 0, 0), *new]) if (before[0] + character[0]).strip()
    ]
    clean.starts[first:], clean.ends[first:] = (
        [character[1] for character in kept],
        [character[2] for character in kept],
    )
    return "".join(character[0] for character in kept)[:-1]


def _pieces(text: str, breaks: Iterable[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for end in sorted([*(match.start() for match in _PARAGRAPH_BREAK.finditer(text)), *breaks, len(text)]):
        while end - start > MAX_PIECE:
            window = text[start : start + MAX_PIECE]
            cut = re.match(r"(?s).+[.!?]\s", window) or re.match(r"(?s).+\s", window)
            length = cut.end() if cut else MAX_PIECE
            yield start, start + length
            start += length
        yield start, end
        start = end


def _in_capitals(text: str) -> bool:
    """Whether it is written in capitals. A few small letters are allowed, as in "McDONALD" or "3rd"."""
    return sum(map(str.isupper, text)) > 9 * sum(map(str.islower, text))


def _clean_word(match: re.Match[str], lower: bool, clean: CleanText) -> str:
    """The cleaned word, with its characters' origins appended to `clean`."""
    word, start = match[0], match.start()
    if word.isascii():
        clean.starts.extend(range(start, match.end()))
        clean.ends.extend(range(start + 1, match.end() + 1))
        return (word.lower() if lower else word).translate(_TYPOGRAPHY)
    # Outside ASCII, lower-casing and composing accents can both change a word's length.
    letters = []
    for letter in _LETTER_WITH_ACCENTS.finditer(word):
        plain = unicodedata.normalize("NFKC", letter[0].lower() if lower else letter[0])
        plain = plain.translate(_TYPOGRAPHY).replace(" ", "")
        clean.starts.extend([start + letter.start()] * len(plain))
        clean.ends.extend([start + letter.end()] * len(plain))
        letters.append(plain)
    return "".join(letters)
