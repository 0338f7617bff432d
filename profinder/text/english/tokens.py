"""The tokens that `fill` chooses among. Saved columns have weights for their stems, so keep those stable."""

import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from profinder.text.english import numbers
from profinder.text.english.lexicon import words

ZERO_WORDS = words("no nobody none")
NUMBER_NAMES = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
LOOSE_SEPARATORS = r",\s+(?:and\s+)?|\s+(?:and|&|\+)\s+|\s*/\s*|(?<!\d),"
"""A pattern for what may stand between the items of a list, but also inside one item."""

_TOKEN = re.compile(
    rf"(?P<number>{numbers.NUMBER})|['\u2019]s\b|[^\W\d_](?:[^\W_]|['\u2019](?!s\b)(?=\w))*|\S", re.IGNORECASE
)
# scikit-learn's list has some words that could fill a cell.
_NOT_STOP_WORDS = words("back bill bottom empty fire front interest may mill side system top us")
_STOP_WORDS = (ENGLISH_STOP_WORDS - _NOT_STOP_WORDS) | {"'s", "\u2019s"}
_STEMMER = snowballstemmer.stemmer("english")


class Token(NamedTuple):
    """A word, a number or a mark. A number's `stem` is its value, so that "five" is the same word as "5"."""

    start: int
    end: int
    text: str
    stem: str
    number: float | None

    @property
    def is_word(self) -> bool:
        return self.number is not None or self.text[0].isalpha()

    @property
    def is_content(self) -> bool:
        return self.number is not None or (self.is_word and self.text.lower() not in _STOP_WORDS)


def tokenise(text: str) -> list[Token]:
    return [Token(*m.span(), m[0], *_stem_and_number(m[0], bool(m["number"]))) for m in _TOKEN.finditer(text)]


@functools.lru_cache(maxsize=200_000)
def _stem_and_number(text: str, is_number: bool) -> tuple[str, float | None]:
    number = numbers.number(text) if is_number else None
    return (_STEMMER.stemWord(text.lower()) if number is None else f"{number:.12g}"), number


def overlapping(tokens: Sequence[Token], start: int, end: int) -> range:
    """The indices of the tokens that overlap a span of characters."""
    first = bisect_right(tokens, start, key=attrgetter("end"))
    return range(first, bisect_left(tokens, end, key=attrgetter("start")))


@functools.lru_cache(maxsize=200_000)
def shape(text: str) -> str:
    """The classes of a word's characters, with runs cut to two: "Xxx" for "Leeds", "99.9" for "120.5"."""
    classes = ("9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in text)
    return re.sub(r"(.)\1+", r"\1\1", "".join(classes))
