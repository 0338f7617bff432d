"""The tokens that `fill` chooses among. Saved columns have weights for their stems, so keep those stable."""

import functools
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import snowballstemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from profinder.text.english.lexicon import words
from profinder.text.english.values.numerals import CARDINALS, read_numeral

ZERO_WORDS = words("no nobody none")
NUMBER_NAMES: dict[float, str] = {number: name for name, number in CARDINALS.items() if number <= 20}
HALF_OF_DAY = re.compile(r"( ?)([ap])(?=\.? ?m)", re.IGNORECASE)
LOOSE_SEPARATORS = r",\s+(?:and\s+)?|\s+(?:and|&|\+)\s+|(?<!\d),"
"""A pattern for what may stand between the items of a list, but also inside one item."""

_SCALE = r"(?:dozen|hundred|thousand|million|billion|trillion|mln|bln|bn)\b"
_NUMBER_WORD = rf"(?:(?:{'|'.join(CARDINALS)})\b|{_SCALE})"
_NUMBER = (
    rf"(?:\d+[ -]\d/\d\d?\b|\d/\d\d?\b|\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d*\.\d+|\d+)(?:[ -]?{_SCALE})*"
    rf"|\b(?:half )?(?:a (?={_SCALE}))?{_NUMBER_WORD}"
    rf"(?:(?:[ -]|(?<=dred) and |(?<=sand) and ){_NUMBER_WORD})*(?: and a half)?"
)
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|['\u2019]s\b|[^\W\d_](?:[^\W_]|['\u2019](?!s\b)(?=\w))*|\S", re.IGNORECASE
)
# scikit-learn's list has some words that could fill a cell.
_NOT_STOP_WORDS = words("back bill bottom empty fire front interest may mill side system top us")
_STOP_WORDS = (ENGLISH_STOP_WORDS - _NOT_STOP_WORDS) | {"'s", "\u2019s"}
_STEMMER = snowballstemmer.stemmer("english")


class Token(NamedTuple):
    """A word, a number or a mark. A number's `stem` is its value, so that "five" is the same word as "5".

    A token may be only a part of a quantity, so its `number` is for features. Values come from `find_values`.
    """

    start: int
    end: int
    text: str
    stem: str
    number: float | None
    is_word: bool = False
    is_content: bool = False


def tokenise(text: str) -> list[Token]:
    return [
        Token(m.start(), m.end(), m[0], *_analyse(m[0], bool(m["number"]))) for m in _TOKEN.finditer(text)
    ]


@functools.lru_cache(maxsize=200_000)
def _analyse(text: str, is_number: bool) -> tuple[str, float | None, bool, bool]:
    """The last four fields of a token."""
    word, is_word = text.lower(), text[0].isalpha()
    numeral = read_numeral(word, 0) if is_number else None
    if numeral and numeral.end == len(word) and math.isfinite(numeral.number):
        return f"{numeral.number:.12g}", numeral.number, True, True
    if is_number and not is_word:  # Such as the "5/24" of a date. It still has a number's features.
        return word, 0.0, True, True
    return _STEMMER.stemWord(word), None, is_word, is_word and word not in _STOP_WORDS


def with_half_of_day(suffix: str, *, is_pm: bool) -> str:
    """What follows a clock time, such as " a.m." or "PM", changed to that half of the day if it names one."""
    letter = "p" if is_pm else "a"
    return HALF_OF_DAY.sub(
        lambda half: half[1] + (letter.upper() if half[2].isupper() else letter), suffix, 1
    )


def overlapping(tokens: Sequence[Token], start: int, end: int) -> range:
    """The indices of the tokens that overlap a span of characters."""
    first = bisect_right(tokens, start, key=attrgetter("end"))
    return range(first, bisect_left(tokens, end, key=attrgetter("start")))


@functools.lru_cache(maxsize=200_000)
def shape(text: str) -> str:
    """The classes of a word's characters, with runs cut to two: "Xxx" for "Leeds", "99.9" for "120.5"."""
    classes = ("9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in text)
    return re.sub(r"(.)\1+", r"\1\1", "".join(classes))
