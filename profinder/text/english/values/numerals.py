"""Numbers in digits, words and fractions, with their scales."""

import math
import re
import unicodedata
from typing import NamedTuple

from profinder.text.english.values.passage import any_of


def _numbered(names: str, first: int, step: int = 1) -> dict[str, int]:
    return {name: first + step * place for place, name in enumerate(names.split())}


_ONES = _numbered("one two three four five six seven eight nine", 1)
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
CARDINALS = {"zero": 0, **_ONES, **_TEENS, **_TENS}
ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **{f"{name}th": number for name, number in _TEENS.items() if number > 12},
    **{f"{name[:-1]}ieth": number for name, number in _TENS.items()},
}
SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "lakhs": 1e5, "million": 1e6, "mln": 1e6,
    "mn": 1e6, "crore": 1e7, "crores": 1e7, "billion": 1e9, "bln": 1e9, "bn": 1e9, "trillion": 1e12,
    "trln": 1e12, "trn": 1e12, "tn": 1e12, "millions": 1e6, "billions": 1e9, "mio": 1e6,
    "grand": 1e3, "quadrillion": 1e15,
}  # fmt: skip
_PARTS = {"half": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000} | {
    name: number for name, number in ORDINALS.items() if 2 < number < 17
}

SCALE = rf"(?!grand[ -](?!(?:of|for|a|in|on|to|and)\b)){any_of(SCALES)}\b"
BELOW_100 = rf"(?:{any_of(_TENS)}[ -]{any_of(_ONES)}|{any_of(CARDINALS)})\b"
ORDINAL = rf"(?:{any_of(_TENS)}[ -](?!second (?!of)))?{any_of(ORDINALS)}\b"
_VULGAR = "[\u00bc-\u00be\u2150-\u215e]"
_PART = rf"(?P<top>an?|{any_of(_ONES)})[ -](?P<part>{any_of(_PARTS)})s?\b"
_WORDS = re.compile(
    rf"(?:(?:{BELOW_100}|a)[ -])?hundred\b(?:(?:[ -]and)?[ -]{BELOW_100}(?![ -]hundred))?|{BELOW_100}"
)
_DECIMAL_WORDS = re.compile(rf" point((?: (?:{any_of(_ONES)}|zero|oh)\b)+)")
_DIGITS = re.compile(
    r"[1-9]\d{0,2}(?: \d{3}){1,5}(?![\d/:]|,\d{3})(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+|'\d{3}(?!\d))*(?:e[-+]?\d\d?\b)?|\.\d+"
)
_FRACTION = re.compile(
    rf"(?P<over>\d{{1,2}})/(?P<under>[1-9]\d?|100)(?![\d/])(?:(?:th|rd)s?\b)?|{_VULGAR}|{_PART}"
)
_BEFORE_FRACTION = re.compile(r"[ -]and[ -]|[ -]?(?![a-z])")
_OF_A_SCALE = re.compile(rf"(?:(?: of)?[ -]a)?[ |-]?({SCALE})")
_AND_A_PART = re.compile(r" and a (half|quarter)\b(?! of)")
_BEFORE_REST = re.compile(r"(?<!ln)(?:(?: and|,)? (?=[a-z])| )")
_UNCOUNTED = re.compile(rf"half\b|a(?=[ -]{SCALE})|(?=(?:dozen|thousand)\b)")
_VAGUE = re.compile(
    rf"(?:(?:a )?(?:few|couple(?: of)?)|several|many)(?:[ -]{SCALE})+"
    rf"|nineteen[ -]{BELOW_100}|twenty {any_of({**_TEENS, **_TENS})}\b(?:[ -]{BELOW_100})?"
    rf"|(?:tens|dozens|hundreds|thousands|millions|billions)\b(?: of (?:thousand|million|billion)s\b)*"
)
"""Amounts such as "several hundred", and spoken years such as "nineteen ninety"."""
_GROUPINGS = (
    (re.compile(r"\d+(\.\d+)?(e[-+]?\d+)?|\.\d+"), "", "."),
    (re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?|[1-9]\d?(,\d\d)+,\d{3}(\.\d+)?"), ",", "."),
    (re.compile(r"\d{1,3}([ ']\d{3})+(\.\d+)?"), " '", "."),
    (re.compile(r"\d{1,3}([ '.]\d{3})+(,\d+)?|\d+,\d\d?|0,\d+"), " '.", ","),
)
"""Each way to write digits: its pattern, the marks between its groups, and its decimal mark."""


class Numeral(NamedTuple):
    """`number` includes the `scale`, which is 1e6 for "3 million". It is NaN where it can't be read."""

    number: float
    end: int
    scale: float = 1


def read_numeral(text: str, start: int, below: float = math.inf) -> Numeral | None:
    """The number that starts here in a `Passage`'s text. Scales of `below` or more are left unread."""
    if vague := _VAGUE.match(text, start):
        return Numeral(math.nan, vague.end())
    if not (unscaled := _read_unscaled(text, start)):
        return None
    number, end, scale = unscaled
    while (word := _OF_A_SCALE.match(text, end)) and scale < SCALES[word[1]] < below:
        if word[0].startswith((" a", " of")) and number >= 1:
            break
        scale, end = SCALES[word[1]], word.end()
        number *= scale
    if scale > 1 and (part := _AND_A_PART.match(text, end)):
        return Numeral(number + scale / _PARTS[part[1]], part.end(), scale)
    if scale >= 1000 and (gap := _BEFORE_REST.match(text, end)):
        rest = read_numeral(text, gap.end(), scale)
        least = 100 if gap[0] == ", " else 1  # Not "a thousand, two of them children".
        is_rest = rest and least <= rest.number < scale and not _OF_A_SCALE.match(text, rest.end)
        if rest and is_rest and (text[start].isalpha() or (rest.scale > 1 and gap[0] == " ")):
            return Numeral(number + rest.number, rest.end, scale)
    return Numeral(number, end, scale)


def read_words(phrase: str) -> int:
    """The number of a cardinal or an ordinal in words with no scale above a hundred."""
    total = 0
    for word in re.split("[ -]", phrase):
        total = (total or 1) * 100 if word == "hundred" else total + (CARDINALS | ORDINALS).get(word, 0)
    return total


def _read_unscaled(text: str, start: int) -> Numeral | None:
    if fraction := _read_fraction(text, start):
        return fraction
    if digits := _DIGITS.match(text, start):
        number, end = _read_digits(digits[0]), digits.end()
    elif spelled := _WORDS.match(text, start):
        number, end = read_words(spelled[0]), spelled.end()
        if decimals := _DECIMAL_WORDS.match(text, end):
            places = "".join(str(CARDINALS.get(word, 0)) for word in decimals[1].split())
            return Numeral(float(f"{number}.{places}"), decimals.end())
    elif word := _UNCOUNTED.match(text, start):
        return Numeral(0.5 if word[0] == "half" else 1, word.end())
    else:
        return None
    gap = _BEFORE_FRACTION.match(text, end)
    if gap and number % 1 == 0 and (fraction := _read_fraction(text, gap.end())) and fraction.number < 1:
        return Numeral(number + fraction.number, fraction.end)
    return Numeral(number, end)


def _read_fraction(text: str, start: int) -> Numeral | None:
    if not (found := _FRACTION.match(text, start)):
        return None
    if found["part"]:
        number = _ONES.get(found["top"], 1) / _PARTS[found["part"]]
    else:
        number = int(found["over"]) / int(found["under"]) if found["over"] else unicodedata.numeric(found[0])
    is_usual = not found["over"] or int(found["under"]) in (2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100)
    if number >= 1 and found["part"]:  # "Four quarters".
        return None
    return Numeral(number if is_usual and number < 1 else math.nan, found.end())


def _read_digits(digits: str) -> float:
    for pattern, separators, point in _GROUPINGS:
        if len(digits) < 25 and pattern.fullmatch(digits):
            return float("".join(mark for mark in digits if mark not in separators).replace(point, "."))
    return math.nan
