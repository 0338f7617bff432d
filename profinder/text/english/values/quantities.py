"""Whole quantities: single amounts, ranges, dimensions, ages and ordinals."""

import math
import re

from profinder.text.english.values.amounts import Amount, read_amount
from profinder.text.english.values.numerals import ORDINAL, read_words
from profinder.text.english.values.passage import Passage, noun_class
from profinder.text.english.values.units import LENGTHS, kind_of
from profinder.text.english.values.value import Value

_IN_A_YEAR = {
    "year": 1,
    "month": 12,
    "week": 52.18,
    "day": 365.25,
    "hour": 8766,
    "decade": 0.1,
    "century": 0.01,
}
_CHANGE = (
    r"(?:rose|fell|up|down|by|gained|lost|added|dropped|climbed|jumped|slipped|grew|(?:in|de)creased|declined)"
    r" (?:about |nearly )?"
)
_CLINICAL_AGE = (
    r"[ -]?(?:(?P<month>m/o|m\.o\b\.?|mo(?= ?[mf]\b| (?:fe)?male))|y/o|y\.o\b\.?|yo|y(?:rs?|ears?)?(?= ?[mf]\b| (?:fe)?male|[ -]old))"
    r"(?:[ -]old)?(?:[wbh]?[mf]\b)?|(?=[ -]?[mf] (?:with|w/|who|present\w+|c/o|s/p|p/w))[ -]?[mf]"
)
_ATTACHED = re.compile(r"(?:\w|[-/:.,^]\d)+")


def read_ordinal(passage: Passage, start: int) -> Value | None:
    if digits := passage.after(start, r"(\d{1,3}(?:,\d{3})?|\d{4})(?:st|nd|rd|th)"):
        return Value(start, digits.end(), "ordinal", float(digits[1].replace(",", "")))
    spelled = passage.after(start, rf"(?:(?:one )?hundred (?:and )?)?{ORDINAL}")
    if not spelled or passage.after(spelled.end(), "[ -](?:aid|respon\\w+|hand|part(?:y|ies))"):
        return None
    is_rank = passage.before(start, r"(?:the|his|her|its|their|our|my|\w+'s|finished|came|placed|ranked|in) ")
    if is_rank or spelled[0] not in ("first", "second") or spelled[0] == passage.text:
        return Value(start, spelled.end(), "ordinal", read_words(spelled[0]))
    return None


def read_quantity(passage: Passage, start: int) -> Value | None:
    if not (first := read_amount(passage, start)) or _is_ordinary_word(passage, start, first):
        return None
    if passage.before(start, "(?:first|last|next|past|previous) ") and first.number < 1 and not first.unit:
        count = passage.after(start, "(two|three) (?=quarters)")  # Of a year.
        return Value(start, count.end(1), "number", read_words(count[1])) if count else None
    if end := _end_of_dimensions(passage, first):
        return Value(start, end, "measure")
    numbers, last = [first.number], first
    if joined := _read_range(passage, start, first):
        numbers, last = joined
    kind, unit, end = kind_of(last.unit), last.unit, last.end
    if age := _read_age(passage, start, last):
        kind, unit, end = "age", "year", age[1]
        numbers = [round(number / _IN_A_YEAR[age[0]], 2) for number in numbers]
    if rest := _ATTACHED.match(passage.text, end):
        if kind == "number" and re.fullmatch("'?s", rest[0]):  # "In his 40s".
            is_age = passage.before(start, "(?:his|her|their) (?:early |mid.|late )?")
            return Value(start, rest.end(), "age" if is_age else "number")
        return Value(start, rest.end(), "identifier" if kind == "number" else kind)
    if any(map(math.isnan, numbers)):
        return Value(start, end, kind)
    low, *high = sorted(float(f"{number:.15g}") for number in numbers)
    return Value(start, end, kind, None, unit, (low, high[0])) if high else Value(start, end, kind, low, unit)


def _is_ordinary_word(passage: Passage, start: int, amount: Amount) -> bool:
    """Whether "one", "half", "a quarter" or "a third" is no number here."""
    phrase = passage.text[start : amount.end]
    if phrase == "one":
        is_pronoun = passage.before(start, "(?:no|the|this|that|any|every|each|which|some|another|new)[ -]")
        return is_pronoun or bool(passage.after(amount.end, " another|'s|-(?:time|off|sided|on-one)"))
    if phrase == "half" or (re.fullmatch(r"an? \w+", phrase) and amount.number < 1):
        is_share = passage.after(amount.end, " (?:of|the)") or passage.before(
            start, "(?:by|than|about|nearly) "
        )
        return phrase != passage.text and (
            not is_share or passage.before(start, r"(?:the|first|second|\w+st|2nd) ")
        )
    return False


def _end_of_dimensions(passage: Passage, amount: Amount) -> int | None:
    """The end of "2x4" or "10 feet by 12 feet", which have no single value."""
    end = None
    while by := passage.after(amount.end, r"\.? ?x ?(?=[\d.])|[ -](by)[ -]"):
        side = read_amount(passage, by.end())
        if not side or (
            by[1] and (amount.unit not in (None, side.unit) or side.unit not in (None, *LENGTHS))
        ):
            break
        amount, end = side, side.end
    return end


def _read_range(passage: Passage, start: int, first: Amount) -> tuple[list[float], Amount] | None:
    """Both numbers of a range that opens with this amount, and its last amount with the unit of both."""
    is_between = passage.before(start, r"between (?:about |approximately |the ages of )?")
    joint = passage.after(first.end, r" ?- ?|[ -]to[ -]| or | through " + ("| and " if is_between else ""))
    if not joint or not (last := read_amount(passage, joint.end())):
        return None
    is_dash, number = joint[0].strip() == "-", first.number
    if first.unit and last.unit not in (None, first.unit):
        return None
    if first.scale == 1 and number * last.scale <= last.number:  # "3-4 million".
        number *= last.scale
    elif first.scale == 1 and last.scale > 1 and number < 1000 and passage.before(start, "from "):
        number = math.nan
    is_whole = number == first.number and (first.unit or not last.unit)
    if is_whole and not is_dash and not is_between:
        # "Rose $3 to $40" and "from $3 to $40" tell of two values.
        is_change = passage.before(start, _CHANGE) or (
            passage.before(start, "from ") and not passage.before(start, r"(?:rang|var)\w+ from ")
        )
        if is_change or not number < last.number or (first.unit and not last.unit and last.scale == 1):
            return None
    elif not is_dash and last.unit and kind_of(last.unit) == "money" and passage.before(start, _CHANGE):
        return None
    if is_dash and not 0 <= number < last.number and not number < 0:  # A score, or a count and a size.
        if joint[0] != "-":
            return None
        number = math.nan
    return [number, last.number], last._replace(unit=last.unit or first.unit)


def _read_age(passage: Passage, start: int, amount: Amount) -> tuple[str, int] | None:
    """If the amount is an age, its unit of time and its end."""
    unit, end = amount.unit, amount.end
    if unit in _IN_A_YEAR and (old := passage.after(end, r"\.?[ -]?olds?| of age")):
        return str(unit), old.end()
    digits = passage.after(start, r"\d{1,3}(?:\.\d)?")
    if digits and (short := passage.after(digits.end(), _CLINICAL_AGE)) and amount.number < 120:
        if short[0].strip() not in ("m", "f") or passage.before(start, r"^|an? |[.:] |pt |patient "):
            return "month" if short["month"] else "year", short.end()
    if unit and unit not in _IN_A_YEAR:
        return None
    if passage.before(start, r"age[ds]?(?: of| between| from)?:? (?:\d\d?(?:, | and |, and ))*"):
        return unit or "year", end
    if unit or amount.number % 1 or not 0 < amount.number < 120:
        return None
    # "Smith, 45, said".
    owner = re.search(r"([^\W\d]{2,})\.?(?:, | \()$", passage.cased[max(start - 30, 0) : start])
    if (
        owner
        and digits
        and passage.after(end, r", (?!\d|and \d|or \d)|\.(?!\d)| and (?!\d)" if "," in owner[0] else r"\)")
    ):
        word_class = noun_class(owner[1].lower())
        is_name = owner[1].istitle() or (owner[1].isupper() and "," in owner[0] and not word_class)
        if (is_name or word_class == "person") and word_class not in ("time", "quantity"):
            return "year", end
    return None
