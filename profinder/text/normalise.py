"""Cleans a text for the parser, and remembers where each character came from."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

# The parser needs about 1 GB for 100,000 characters, and spaCy refuses ten times that.
MAX_PIECE = 10_000

_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
_WORD = re.compile(r"[^\s\0]+")  # Fixed-width exports pad with NULs.
_LETTER_WITH_ACCENTS = re.compile(r".[\u0300-\u036f]*")
# Typography that changes a parse and not the meaning.
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011[]", "''\"\"--()", "\u00ad\u200b\u2060\ufeff")


@dataclass(frozen=True)
class CleanText:
    """`pieces` are parsed one by one. Joined by single spaces they make the clean text, whose
    character i stands for `original[starts[i]:ends[i]]`."""

    pieces: list[str]
    starts: list[int]
    ends: list[int]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def normalise(text: str) -> CleanText:
    """Unwrap lines, lower-case paragraphs in capitals, and cut at paragraphs and `MAX_PIECE`."""
    clean = CleanText([], [], [])
    for start, end in _pieces(text):
        lower = _in_capitals(text[start:end])
        words = []
        for match in _WORD.finditer(text, start, end):
            if word := _clean_word(match, lower, clean):
                words.append(word)
                clean.starts.append(match.end())  # The space after the word.
                clean.ends.append(match.end())
        if words:
            clean.pieces.append(" ".join(words))
    return clean


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in [*(match.start() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        while end - start > MAX_PIECE:
            window = text[start : start + MAX_PIECE]
            cut = re.match(r"(?s).+[.!?]\s", window) or re.match(r"(?s).+\s", window)
            length = cut.end() if cut else MAX_PIECE
            yield start, start + length
            start += length
        yield start, end
        start = end


def _in_capitals(text: str) -> bool:
    """A few small letters are allowed, as in "McDONALD" or "3rd"."""
    return sum(map(str.isupper, text)) > 9 * sum(map(str.islower, text))


def _clean_word(match: re.Match[str], lower: bool, clean: CleanText) -> str:
    """The cleaned word, with its characters' origins appended to `clean`."""
    word, start = match[0], match.start()
    if word.isascii():
        clean.starts.extend(range(start, match.end()))
        clean.ends.extend(range(start + 1, match.end() + 1))
        return (word.lower() if lower else word).translate(_PLAIN)
    # Outside ASCII, lower-casing and composing accents can both change a word's length.
    letters = []
    for letter in _LETTER_WITH_ACCENTS.finditer(word):
        plain = unicodedata.normalize("NFKC", letter[0].lower() if lower else letter[0])
        plain = plain.translate(_PLAIN).replace(" ", "")
        clean.starts.extend([start + letter.start()] * len(plain))
        clean.ends.extend([start + letter.end()] * len(plain))
        letters.append(plain)
    return "".join(letters)
