"""The forms that dates take, and whether something of such a form is a date where it stands."""

import re

from profinder.text.english.values.numerals import ORDINAL, SCALE
from profinder.text.english.values.passage import Passage, any_of, is_plural, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MONTH = rf"(?:{any_of(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:\.(?=,? ?\d))?)(?![a-z])"
_WEEKDAY = rf"{any_of(WEEKDAYS)}\b"
_ON_WEEKDAY = rf"(?:(?:{_WEEKDAY}|(?:mon|tues?|wed|thur?s?|fri|sat|sun)\b\.?),? (?:the )?)?"
_DAY = rf"(?:(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?!\d|[.:]\d|,\d{{3}}\b|%| ?[ap]\.?m\b)|{ORDINAL})"
_YEAR = r"(?:1[5-9]|20)\d\d(?!\d|[.,]\d|%| ?(?:hours|hrs)\b)"
_WHICH = "(?:last|next|this)"
_OF_YEAR = rf"(?:(?:,? (?:of )?|[,/-])?(?P<year>{_YEAR}|'\d\d\b)|,? (?:of )?(?P<which_year>{_WHICH}) year\b)"
_TO = r"(?: ?[-&] ?| (?:to|through|thru|until|and|or) (?:the )?)"
_PART = "(?:morning|afternoon|evening|night)"
_TIME = r"(?:t\d\d:?\d\d[\d:.]*(?:z|[-+]\d\d:?\d\d)?)?"
FORMS = {
    name: re.compile(rf"(?:{pattern})(?!\w)")
    for name, pattern in {
        "iso": rf"(?P<year>{_YEAR}|\d{{4}})(?P<mark>[-/.])(?P<month>\d\d?|{_MONTH})(?P=mark)(?P<day>\d\d?){_TIME}",
        "numeric": rf"{_ON_WEEKDAY}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>{_YEAR}|\d\d(?![-/.]\d))",
        "packed": rf"(?P<day>\d\d?)(?P<mark>[-/]?)(?P<month>{_MONTH})(?P=mark)(?P<year>{_YEAR}|\d\d)",
        "month first": rf"{_ON_WEEKDAY}(?:(?P<which>{_WHICH}) )?(?P<month>{_MONTH})[ -]?(?:the )?(?P<day>{_DAY})"
        rf"(?P<until>{_TO}(?:(?P<last_month>{_MONTH}) )?{_DAY}(?(last_month)|(?! [a-z]+s\b| people)))?{_OF_YEAR}?",
        "day first": rf"{_ON_WEEKDAY}(?P<day>{_DAY})(?:{_TO}{_DAY})?(?: day)?[ -]?(?:of )?(?P<month>{_MONTH})"
        rf"(?:{_TO}{_DAY} (?P<last_month>{_MONTH}))?(?:{_OF_YEAR}| (?P<short_year>\d\d)(?=[,.;)](?!\d)|$| at\b))?",
        "month": rf"(?:(?P<which>{_WHICH}) )?(?P<month>{_MONTH})(?:(?:{_TO}(?P<last_month>{_MONTH}))?{_OF_YEAR})?",
        "month in digits": rf"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_YEAR})",
        "year and month": rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])(?!-\d)",
        "no year": r"(?P<first>\d\d?)/(?P<second>\d\d?)(?![-/]\d)",
        "near day": rf"(?:(?:the )?day (?P<beyond>before|after) )?(?P<name>yesterday|today|tonight|tomorrow|last night|this {_PART})(?: {_PART})?",
        "weekday": rf"(?:(?P<which>{_WHICH}|this past|this coming) )?(?P<weekday>{_WEEKDAY})(?: {_PART})?(?:,? (?:of )?(?P<which_week>{_WHICH}) week)?",
        "period": rf"(?P<which>{_WHICH}) (?P<period>week|month|year)",
        "years": rf"(?:1[5-9]|20)\d0'?s|'\d0s|{_YEAR}(?:/|-(?=\d\d\b))(?:\d\d){{1,2}}",
        "year": rf"(?P<year>{_YEAR}|'\d\d)(?:-{_YEAR})?",
    }.items()
}  # fmt: skip
"""A pattern for each form, in the order in which they are tried."""

_SURELY_BEFORE = (
    r"(?:in|since|until|till|during|early|late|mid|circa|fiscal|year|fy|spring|summer|autumn|winter)[ -]"
)
_OFTEN_BEFORE = (
    r"(?:on|by|from|of|to|for|before|after|through|between|and|or|than|end|pre|post|ended|ending|due)[ -]"
)
_NOT_FROM_TODAY = (
    r"(?:every|each|following|previous|preceding|that|good|black|easter|usa|the next|the last|(?:first|second|third)"
    r"|ago|weeks?(?: from| on)?) "
)


def read_date(passage: Passage, start: int) -> Value | None:
    for form, pattern in FORMS.items():
        if (found := pattern.match(passage.text, start)) and _is_date(passage, form, found):
            return Value(start, found.end(), "date")
    return None


def read_year_like(passage: Passage, start: int) -> Value | None:
    """Reads what looks like a year and is neither a date nor surely a count, as in "a 2009 pickup"."""
    found = passage.after(start, r"(?:19|20)\d\d(?!\w|[.,/-]\d)")
    if not found or found[0] == passage.text or _has_unit(passage, start, found.end()):
        return None
    noun = passage.next_word(found.end())
    is_count = is_plural(noun) and (found[0].endswith("00") or noun_class(noun) == "person")
    is_range = passage.after(found.end(), r" to \d+00")
    return None if is_count or is_range else Value(start, found.end(), "identifier")


def _has_unit(passage: Passage, start: int, end: int) -> bool:
    return bool(read_unit(passage, start, end) or passage.after(end, f" ?{SCALE}"))


def _is_date(passage: Passage, form: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    parts = found.groupdict()
    if form in ("numeric", "no year"):
        low, high = sorted((int(found["first"]), int(found["second"])))
        if not (0 < low <= 12 and high <= 31):
            return False
    match form:
        case "numeric":
            is_version = passage.before(start, r"(?:version|v|release|section|no)\.? ?")
            return not is_version and (
                found["mark"] != "." or len(found[0]) > 7 or passage.before(start, "on ")
            )
        case "no year":
            is_share = _has_unit(passage, start, end) or passage.after(end, " of")
            is_fraction = int(found["second"]) in (2, 3, 4, 8, 16, 32) and found["first"][0] != "0"
            cue = "(?:on|dated|since|until|thru|through|as of|\\w+day,?" + (
                ") " if is_fraction else "|by|from|to) "
            )
            return not is_share and passage.before(start, cue)
        case "month first" | "day first" | "month":
            return _is_named_date(passage, form, found)
        case "near day" | "weekday":
            return not passage.before(start, _NOT_FROM_TODAY) and not passage.after(
                end, " (?:before|after) (?:last|next)"
            )
        case "period":
            return found["which"] == "this" or not passage.before(start, r"(?:the|his|her|its|their|\w+'s) ")
        case "year and month":
            return int(parts["month"]) != int(parts["year"]) % 100 + 1
        case "year":
            return _is_year(passage, found)
    return True


def _is_named_date(passage: Passage, form: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    month = found["month"]
    is_word = month in ("may", "march", "mar", "august", "sep", "dec")
    if found["year"] or found["which_year"] or found[0] == passage.text:
        return True
    if (
        is_word
        and passage.cased[found.start("month")].islower()
        and not passage.before(start, "(?:on|in|since) ")
    ):
        return False
    if month == "may" and passage.after(found.end("month"), " (?:have|be|not|also|need|well|still|never)"):
        return passage.before(start, "(?:on|in|since) ")
    if form == "month first":  # Not "in March 20 people died", "march 5 miles" or "the May first quarter".
        is_count = is_plural(passage.next_word(end)) and passage.before(start, "in ")
        is_rank = found["day"].isalpha() and not passage.before(start, "on ")
        return not (
            is_count or is_rank or (_has_unit(passage, start, end) and not passage.before(start, "on "))
        )
    if form == "day first":
        has_own_day = passage.after(end, r"\.? \d\d?(?![\d:.]| ?[ap]\.?m)") and not passage.before(
            start, "on "
        )
        return not has_own_day and (not found["day"].isalpha() or " of " in found[0])
    if month not in MONTHS and not passage.before(start, _SURELY_BEFORE):
        return False
    if found["which"] or month not in ("may", "march", "april", "june", "august"):
        return not (month == "may" and found["which"] == "this" and passage.is_caseless(start))
    has_surname = re.match(r" [A-Z][a-z]", passage.cased[end : end + 3])
    return passage.before(start, _SURELY_BEFORE) or (
        passage.before(start, _OFTEN_BEFORE)
        and not has_surname
        and not (is_word and passage.is_caseless(start) and passage.before(start, "(?:and|or|to) "))
    )


def _is_year(passage: Passage, found: re.Match[str]) -> bool:
    start, end = found.span()
    if _has_unit(passage, start, end):
        return False
    year, is_counted = found["year"], is_plural(passage.next_word(end))
    is_round = year.endswith("00")
    if passage.before(start, _SURELY_BEFORE):
        return not (is_counted and is_round)
    if year[0] == "'":
        return passage.before(start, "of ")
    if is_round or year < "1800" or (is_counted and noun_class(passage.next_word(end)) == "person"):
        return year == "2000" and not is_counted and passage.before(start, "(?:by|before|after|from) ")
    is_modifier = noun_class(passage.next_word(end)) == "artifact" or is_counted
    return len(found[0]) > 4 or (passage.before(start, _OFTEN_BEFORE) and not is_modifier)
