"""Whole quantities: single amounts, ranges, dimensions and ordinals."""

import math
import re

from profinder.text.english.values.ages import in_years, read_age_ending
from profinder.text.english.values.amounts import Amount, read_amount
from profinder.text.english.values.identifiers import has_label
from profinder.text.english.values.numerals import CARDINALS, ORDINAL, SCALE, read_words
from profinder.text.english.values.passage import FUNCTION_WORDS, Passage
from profinder.text.english.values.units import LENGTHS, kind_of
from profinder.text.english.values.value import Value

_BY = r"(?:rose|fell|up|down|by|gain|los[et]|add|drop|climb|jump|slip|grew|(?:in|de)creas|declin)\w* "
_FROM = r"from (?:\S+ ){0,3}"
_ATTACHED = re.compile(r"(?:(?<=\w)[\w#\ufffd]|[-+/:.,^]\d|(?<=/\d) \d+/\d)(?:\w|[-+/:.,^]\d)*")


def read_ordinal(passage: Passage, start: int) -> Value | None:
    if digits := passage.after(start, r"(\d{1,3}(?:,\d{3})?|\d{4})(?:st|nd|rd|th)"):
        if passage.after(digits.end(), " (?:street|st|avenue|ave)"):
            return Value(start, digits.end(), "identifier")
        return Value(start, digits.end(), "ordinal", float(digits[1].replace(",", "")))
    spelled = passage.after(start, rf"(?:(?:one )?hundred (?:and )?)?{ORDINAL}")
    if not spelled or passage.after(spelled.end(), r"[ -](?:aid|respon\w+|hand|part(?:y|ies))"):
        return None
    if passage.after(spelled.end(), " of") and not passage.before(start, r"(?:the|finished|came) "):
        return None  # "The northern third of the county".
    is_rank = passage.before(start, r"(?:the|his|her|its|their|our|my|\w+'s|finished|came|placed|ranked|in) ")
    if is_rank or spelled[0] not in ("first", "second") or spelled[0] == passage.text:
        return Value(start, spelled.end(), "ordinal", float(read_words(spelled[0])))
    return None


def read_quantity(passage: Passage, start: int) -> Value | None:
    if loss := passage.after(start, rf"[$£€] ?\([\d.,]+(?: {SCALE})?\)(?: {SCALE})?"):  # Or is it an aside?
        return Value(start, loss.end(), "money")
    if not (first := read_amount(passage, start)) or _is_ordinary_word(passage, start, first):
        return None
    if end := _end_of_dimensions(passage, first):
        return Value(start, rest.end() if (rest := _ATTACHED.match(passage.text, end)) else end, "measure")
    numbers, last = _read_range(passage, start, first) or ([first.number], first)
    kind, unit, end = kind_of(last.unit), last.unit, last.end
    if (age_end := read_age_ending(passage, start, last)) is not None:
        numbers = [in_years(number, unit or "year") for number in numbers]
        kind, unit, end = "age", "year", age_end
    if decade := passage.after(end, "(?<=0)'?s"):  # "In his 40s".
        is_age = passage.before(start, "(?:his|her|their) (?:early |mid.|late )?")
        return Value(start, decade.end(), "age" if is_age else "number")
    if rest := _ATTACHED.match(passage.text, end):
        return Value(start, rest.end(), "identifier" if kind == "number" else kind)
    has_loose_sign = unit in ("°C", "°F") and passage.before(start, "(?:to|of|at|was|is|[a-z]+ed) - ")
    if any(map(math.isnan, numbers)) or has_loose_sign or _lacks_its_unit(passage, start, last):
        return Value(start, end, kind)
    low, *high = sorted(float(f"{number:.15g}") for number in numbers)
    return Value(start, end, kind, None, unit, (low, high[0])) if high else Value(start, end, kind, low, unit)


def _is_ordinary_word(passage: Passage, start: int, amount: Amount) -> bool:
    """Whether "one", "half", "a third" or "three quarters" is no number here."""
    phrase, end = passage.text[start : amount.end], amount.end
    if phrase == passage.text:
        return False
    is_alone = phrase in CARDINALS and not passage.after(end, "-| (?:to|or|and)")
    if is_alone and (passage.before(start, r"(?:number|no\.) ") or has_label(passage, start, end)):
        return True
    if phrase == "one":
        is_pronoun = passage.before(start, "(?:no|the|this|that|any|every|each|which|some|another|new)[ -]")
        return bool(is_pronoun or passage.after(end, " another|'s|-(?:time|off|way|sided|on-one)"))
    if phrase == "one day":
        return bool(passage.after(end, ",| (?:s?he|they|we|i|the)"))
    if amount.unit or not amount.number < 1 or not phrase[0].isalpha():
        return False
    if passage.before(start, r"(?:first|second|last|next|past|previous|1st|2nd) "):
        return True
    if phrase == "half" and passage.before(start, r"the (?:\w+ )?"):
        return True
    if not re.fullmatch(r"half|an? \w+", phrase):
        return False
    noun = passage.next_word(end)
    is_change = passage.before(start, "(?:by|than|about|nearly|almost|over) ")
    return not (noun in ("of", "the") or (is_change and (not noun or noun in FUNCTION_WORDS)))


def _lacks_its_unit(passage: Passage, start: int, amount: Amount) -> bool:
    """Whether a bare number may share another's scale or unit: "5 and 7 million", "5.2 million, from 5.1"."""
    if amount.unit or amount.scale > 1:
        return False
    earlier = amount.number % 1 and passage.before(start, rf"(?<![\d,.])(\d+\.\d+) {SCALE}[a-z, ]+")
    if earlier and amount.number / 2 < float(earlier[1]) < amount.number * 2:
        return True
    joint = passage.after(amount.end, r"(?:, [\d.]+){0,3},? and ")
    if not joint or not (other := read_amount(passage, joint.end())):
        return False
    is_alike = amount.number / 20 < other.number / other.scale < amount.number * 20
    return is_alike and (other.scale > 1 or kind_of(other.unit) in ("measure", "money", "percentage"))


def _end_of_dimensions(passage: Passage, amount: Amount) -> int | None:
    """The end of "2x4", "10 feet by 12 feet" or "5 ± 2 mm", which have no single value."""
    end = None
    while by := passage.after(amount.end, r"\.? ?x ?(?=[\d.])|[ -](by)[ -]| ?(±|\ufffd+|\+/-|\+(?= ?\d)) ?"):
        side = read_amount(passage, by.end())
        if not side or (not by[2] and {amount.unit, side.unit} - {None, *LENGTHS}):
            break
        if by[1] and (amount.unit and not side.unit):  # "Fell 10 feet by 1990".
            break
        amount, end = side, side.end
    return end


def _read_range(passage: Passage, start: int, first: Amount) -> tuple[list[float], Amount] | None:
    """Both numbers of a range that opens with this amount, and its last amount with the unit of both."""
    joint = passage.after(
        first.end,
        r"-? to (?:(?:over|about|around|near|nearly|almost|more than) )?|-to-|-| - | or | through | and ",
    )
    is_between = joint and passage.before(start, r"between (?:about |approximately |(?:the )?ages (?:of )?)?")
    if not joint or (joint[0] == " and " and not is_between):
        return None
    if not (last := read_amount(passage, joint.end(), is_money=kind_of(first.unit) == "money")):
        return None
    is_dash = joint[0].strip() in ("-", "-to-")
    if first.unit and last.unit not in (None, first.unit):
        return None
    if is_dash and passage.text[start].isalpha() != passage.text[joint.end()].isalpha() and not first.unit:
        return None
    if first.number < 10 and not first.unit and passage.after(joint.end(), r"\w+ hundred"):
        first = first._replace(number=first.number * 100)  # "Five or six hundred".
    low, high = _with_scale_of(first, last), last.number
    is_complete = low == first.number and (first.unit or not last.unit)
    is_wide = not (0 <= low < high <= max(4 * low, 20) or low < 0)
    is_falling = not (low < high or low < 0)
    if is_falling and joint[0] == " - ":  # Two values with a dash between them.
        return None
    if is_dash and (is_falling or (is_wide and not last.unit and not passage.counts_something(last.end))):
        low = math.nan  # A score or a code.
    elif not is_dash and not is_between:
        # "Rose $3 to $40", "from $3 to $40" and "gave $5 to 10 people" have two values each.
        is_moved = passage.before(start, _FROM) and not passage.before(start, rf"(?:rang|var)\w+ {_FROM}")
        is_unlike = not low < high or (first.unit and not last.unit and last.scale == 1)
        if (is_wide and passage.before(start, _BY)) or (is_complete and (is_moved or is_unlike)):
            return None
        if is_complete and first.unit and passage.before(start, _BY) and kind_of(first.unit) != "measure":
            return None
    return [low, high], last._replace(unit=last.unit or first.unit)


def _with_scale_of(first: Amount, last: Amount) -> float:
    """The first number of a range, which may leave its scale to the last, as in "3-4 million"."""
    if first.scale > 1 or first.number >= 1000:
        return first.number
    if last.scale > 1:  # "500 to 2 million" has a scale each, but "from 7 to 5 million" falls.
        is_shared = first.number * last.scale <= last.number * 4
        return first.number * last.scale if is_shared else first.number
    is_in_doubt = last.number % 1000 == 0 and last.number / 5 <= first.number * 1000 < last.number
    return math.nan if is_in_doubt else first.number  # "100-150,000 tons".
