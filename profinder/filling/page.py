"""A document as the learner sees it: its words, any of which may lead to a cell's value."""

import datetime
import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from profinder.filling.linear import Rows
from profinder.text.clause import Span
from profinder.text.english import numbers
from profinder.text.english.lexicon import words

_TOKEN = re.compile(
    rf"(?P<number>{numbers.NUMBER})|['\u2019]s\b|[^\W\d_](?:[^\W_]|['\u2019](?!s\b)(?=\w))*|\S", re.IGNORECASE
)
# scikit-learn's list has some words that could fill a cell.
_TELLING = words("back bill bottom empty fire front interest may mill side system top us")
_STOP_WORDS = (ENGLISH_STOP_WORDS - _TELLING) | {"'s", "\u2019s"}
_stemmer = snowballstemmer.stemmer("english")


class Token(NamedTuple):
    """A number's `stem` is its value, so that "five" is the same word as "5"."""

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


@functools.lru_cache(maxsize=200_000)
def _read(text: str, is_number: bool) -> tuple[str, float | None]:
    number = numbers.number(text) if is_number else None
    return (_stemmer.stemWord(text.lower()) if number is None else f"{number:.12g}"), number


def tokens_of(text: str) -> list[Token]:
    return [Token(*own.span(), own[0], *_read(own[0], bool(own["number"]))) for own in _TOKEN.finditer(text)]


def overlapping(tokens: Sequence[Token], start: int, end: int) -> range:
    return range(bisect_right(tokens, start, key=_end), bisect_left(tokens, end, key=_start))


def _start(token: Token) -> int:
    return token.start


def _end(token: Token) -> int:
    return token.end


def sentences_of(tokens: Sequence[Token], spans: Iterable[Span]) -> list[range]:
    """For each token, the tokens of its sentence. What lies between the given sentences is one too."""
    found = (overlapping(tokens, *span) for span in spans)
    cuts = sorted({0, len(tokens), *(cut for own in found for cut in (own.start, own.stop))})
    return [own for own in (range(*pair) for pair in pairwise(cuts)) for _ in own]


@functools.lru_cache(maxsize=200_000)
def shape(text: str) -> str:
    classes = ("9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in text)
    return re.sub(r"(.)\1+", r"\1\1", "".join(classes))


@dataclass(frozen=True, eq=False)
class Page:
    """Lists have an item for each token, and dictionaries have tokens' places as keys.

    Attributes:
        number: Its place in the corpus.
        candidates: The tokens that are content words, or say that there were none.
        phrases: The smallest argument's phrase that a token is in.
        counts: How many people a token stands for without a number: 1 for "a man", and at a verb the sum of
            "two men and a woman".
        words, topics: For each candidate, all its features, and those that say what the document is about.
    """

    number: int
    doc_id: str
    text: str
    date: datetime.date | None
    date_order: str | None
    tokens: list[Token]
    sentences: list[range]
    candidates: list[int]
    entities: dict[int, int]
    phrases: dict[int, range]
    counts: dict[int, float]
    words: Rows
    topics: Rows

    def span(self, tokens: range) -> Span:
        return self.tokens[tokens.start].start, self.tokens[tokens.stop - 1].end

    def quote(self, tokens: range) -> str:
        return " ".join(self.text[slice(*self.span(tokens))].split())

    @functools.cached_property
    def rows(self) -> dict[int, int]:
        """Each candidate's place among them."""
        return {token: row for row, token in enumerate(self.candidates)}
