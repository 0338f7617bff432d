"""Ages, in years."""

import re

from profinder.text.english.values.amounts import Amount
from profinder.text.english.values.passage import Passage, noun_class
from profinder.text.english.values.value import Value

_IN_A_YEAR = {
    "century": 0.01, "decade": 0.1, "year": 1, "month": 12, "week": 52.18, "day": 365.25, "hour": 8766,
}  # fmt: skip
_SEX = r"(?=[ -]?[wbh]?[mf]\b| (?:fe)?male)"
_SHORTHAND = re.compile(
    rf"(?P<number>1?\d?\d(?:\.\d)?)[ -]?(?:(?P<month>m/o|m(?= old| [mf]\b)|m\.o\b\.?"
    rf"|(?:mos?|mn?ths?|months?){_SEX})|(?P<week>(?:wks?|weeks?|wo){_SEX})|(?P<day>(?:days?|d/?o){_SEX})"
    rf"|y/o|y\.o\b\.?|yo|y(?:rs?|ears?)?{_SEX}|y(?=[ -]old)"
    r"|(?P<bare>(?=[mf] (?:with|w/|who|presents|fell|\w+ed|c/o|s/p|p/w)\b)))(?:[ -]old)?(?:[wbh]?[mf])?(?!\w)"
)


def in_years(number: float, unit: str) -> float:
    return number / _IN_A_YEAR[unit]


def read_shorthand_age(passage: Passage, start: int) -> Value | None:
    """Reads a clinician's "45 YOM", "72 y/o", "14MO F" or "55M with chest pain"."""
    found = _SHORTHAND.match(passage.text, start)
    if not found:
        return None
    is_opening = passage.before(start, r"^|(?:an?|pt|patient|\w*\.) ")
    if found["bare"] is not None and not (is_opening and passage.cased[found.end() - 1].isupper()):
        return None
    unit = next((name for name in ("month", "week", "day") if found[name]), "year")
    return Value(start, found.end(), "age", in_years(float(found["number"]), unit), "year")


def read_age_ending(passage: Passage, start: int, amount: Amount) -> int | None:
    """If the amount is an age, its end, after any "old" or "of age"."""
    if amount.unit and amount.unit not in _IN_A_YEAR:
        return None
    if amount.unit and (old := passage.after(amount.end, r"\.?[ -]?olds?| of age")):
        return old.end()
    is_stated = passage.before(
        start, r"age[ds]?(?: of| between| from| over| under)?:? (?:\d\d?(?:, | and |, and ))*"
    )
    if is_stated and not passage.counts_something(amount.end, within=1):
        return amount.end
    return amount.end if 0 < amount.number < 120 and _is_after_a_name(passage, start, amount.end) else None


def _is_after_a_name(passage: Passage, start: int, end: int) -> bool:
    """Whether the span is the number in "Smith, 45, said" or "the driver (45)"."""
    owner = passage.before(start, r"([^\W\d]{2,})\.?(, | \()")
    closing = r", (?!\d|and \d|or \d)|\.(?!\d)| and (?!\d)" if owner and owner[2] == ", " else r"\)"
    if not owner or not passage.text[start:end].isdigit() or not passage.after(end, closing):
        return False
    name, word_class = passage.cased[slice(*owner.span(1))], noun_class(owner[1])
    is_name = name.istitle() or (name.isupper() and owner[2] == ", " and not word_class)
    return (is_name or word_class == "person") and word_class not in ("time", "quantity")
