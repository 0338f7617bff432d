"""The forms that dates take, and whether something of such a form is a date where it stands."""

import re

from profinder.text.english.values.numerals import BELOW_100, ORDINAL, SCALE
from profinder.text.english.values.passage import FUNCTION_WORDS, Passage, any_of, is_plural, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MONTH = rf"(?:{any_of(MONTHS)}|(?:jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec)(?:\.(?=,? ?\d))?)(?![a-z])"
_WEEKDAY = rf"{any_of(WEEKDAYS)}\b"
_PART = "(?:morning|afternoon|evening|night)"
NEAR_DAY = f"yesterday|today|tonight|tomorrow|last night|this {_PART}"
_ON_WEEKDAY = (
    rf"(?:(?P<weekday>{_WEEKDAY}|(?:mon|tues?|wed|thur?s?|fri|sat|sun)\b\.?)(?: {_PART})?,? (?:the )?)?"
)
_DAY = rf"(?:(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?!\d|[.:]\d|,\d{{3}}\b|%| ?[ap]\.?m\b)|{ORDINAL})"
_YEAR = r"(?:1[5-9]|20)\d\d(?!\d|[.,]\d|%| ?(?:hours|hrs)\b)"
_NO_NOUN = rf"(?! (?!{any_of(FUNCTION_WORDS)}\b)\w)"
_WHICH = "(?:last|next|this)"
# A full stop may be a slip for a comma, as in "May 4. 1989", unless the year opens a sentence.
_SLIP = r"(?<=\d)\. (?=\d{4}(?! (?:[a-z]+(?:s|ed)|had|saw|will|would|were|are|people|men|women|children)\b))"
_OF_YEAR = (
    rf"(?:(?:,? (?:of )?|[,/-]|{_SLIP})?(?P<year>{_YEAR}|'\d\d\b)|,? (?:of )?"
    rf"(?:(?:the year )?(?P<which_year>{_WHICH}(?= year\b)|(?<=year )(?:before last|after next))(?: year)?"
    r"|(?P<years_ago>\w+(?:-\w+)? years? ago)"
    r"|(?P<other_year>(?:that|each|every|the \w+) year|the year \w+|\w+ years? (?:earlier|later)"
    r"|(?<=\d, )\d\d(?=[.;)](?!\d)|$))))"
)
_YEAR_FIRST = (
    rf"(?:(?:(?P<which_year_first>{_WHICH}) year|(?P<year_first>{_YEAR}))"
    r"(?:,? (?:on|in) (?:the )?|(?<=\d) (?=[a-z]+ \d)))?"
)
_TO = r"(?: ?[-&] ?|,? (?:to|through|thru|until|and|or) (?:the )?)"
_THEN_YEAR = rf"(?=,? (?:of )?(?:{_YEAR}|{_WHICH} year))"
_DIGITS = r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)"
_FORMS = {
    "iso": rf"(?P<year>{_YEAR}|\d{{4}})(?P<mark>[-/.])(?P<month>\d\d?|{_MONTH})(?P=mark)(?P<day>\d\d?)"
    r"(?:t\d\d:?\d\d[\d:.]*(?:z|[-+]\d\d:?\d\d)?)?",
    "compact": r"(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)",
    "numeric": rf"{_ON_WEEKDAY}{_DIGITS}(?P=mark)(?P<year>{_YEAR}|\d\d(?![-/.]\d))",
    "packed": rf"(?P<day>\d\d?)(?P<mark>[-/]?)(?P<month>{_MONTH})(?P=mark)(?P<year>{_YEAR}|\d\d)",
    "month first": rf"{_YEAR_FIRST}{_ON_WEEKDAY}(?:(?P<which>{_WHICH}) )?(?P<month>{_MONTH})[ -]?(?:the )?"
    rf"(?P<day>{_DAY}|{BELOW_100})(?:{_TO}(?P<last_month>{_MONTH}) {_DAY}{_THEN_YEAR}"
    rf"|(?:, {_DAY}){{0,5}}{_TO}{_DAY}(?! (?:[a-z]+s|people|{_MONTH})\b))?{_OF_YEAR}?",
    "day first": rf"{_YEAR_FIRST}{_ON_WEEKDAY}(?P<day>{_DAY})(?:(?:, {_DAY}){{0,5}}{_TO}{_DAY})?"
    rf"(?: day)?[ -]?(?:of )?(?P<month>{_MONTH})"
    rf"(?:{_TO}{_DAY} (?P<last_month>{_MONTH}){_THEN_YEAR})?"
    rf"(?:{_OF_YEAR}| (?P<short_year>\d\d)(?=[,.;)](?!\d)|$| at\b))?",
    "month": rf"{_YEAR_FIRST}(?:(?P<which>{_WHICH}) )?(?P<month>{_MONTH})"
    rf"(?:(?:{_TO}(?P<last_month>{_MONTH}))?{_OF_YEAR})?",
    "month in digits": rf"(?P<month>0?[1-9]|1[0-2])/(?P<year>{_YEAR})",
    "year and month": rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])(?!-\d)",
    "no year": r"(?P<first>\d\d?)/(?P<second>\d\d?)(?![-/]\d)",
    "near day": rf"(?:(?:the )?(?:day|{_PART}) (?P<beyond>before|after) )?"
    rf"(?P<name>{NEAR_DAY}|(?<=night before )last{_NO_NOUN})(?: {_PART})?",
    "weekday": rf"(?:(?P<which_week_first>{_WHICH}) week,? on |(?P<which>{_WHICH}|this past|this coming) )?"
    rf"(?P<weekday>{_WEEKDAY})(?: {_PART})?(?: (?:of )?(?P<which_week>{_WHICH}) week)?",
    "day of a month": rf"(?P<day>{_DAY})(?<!\d) (?:day )?of (?P<which>{_WHICH}) (?P<period>month)",
    "period": rf"(?P<which>{_WHICH}) (?P<period>week|month|year)(?!-)",
    "second period": rf"(?P<period>week|month|year) (?P<which>before last|after next){_NO_NOUN}",
    "years": rf"(?:1[5-9]|20)\d0'?s|'\d0s|{_YEAR}(?:/|-(?=\d\d\b))(?:\d\d){{1,2}}",
    "year": rf"(?P<year>{_YEAR}|'\d\d)(?:-{_YEAR})?",
}
FORMS = {name: re.compile(rf"(?:{pattern})(?!\w)") for name, pattern in _FORMS.items()}
"""A pattern for each form, in the order in which they are tried."""
FROM_A_DAY = (
    rf"(?: (?P<back>ago|before)| after| from|(?<=week)(?= to))(?:(?: (?P<day>{NEAR_DAY}|now)"
    rf"| (?:last |on )?(?P<weekday>{_WEEKDAY}))(?!')|(?<=ago))"
)
"""What makes a date of the duration before it: "ago", "before yesterday", "from now"."""

_SURELY_BEFORE = (
    r"(?:in|since|until|till|during|throughout|early|late|mid|circa|fiscal|calendar|year|quarter|fy|q[1-4]"
    r"|spring|summer|autumn|winter)[ -]"
)
_OFTEN_BEFORE = r"(?:on|by|from|of|to|for|before|after|through|between|and|or|than|end\w*|pre|post|due)[ -]"
_NOT_FROM_TODAY = (
    r"(?:every|each|following|previous|preceding|that|good|black|easter|usa|the next|the last|first|second"
    r"|third|ago|weeks?(?: on)?|(?:day|week|month|year)s? (?:before|after|from)) "
)
_DATED_CLASSES = ("event", "act", "time", "phenomenon", "possession", "process", "state")


def read_date(passage: Passage, start: int) -> Value | None:
    for form, pattern in FORMS.items():
        if (found := pattern.match(passage.text, start)) and _is_date(passage, form, found):
            return Value(start, found.end(), "date")
    return None


def _has_unit(passage: Passage, start: int, end: int) -> bool:
    return bool(read_unit(passage, start, end) or passage.after(end, f" ?{SCALE}"))


def is_count_not_year(passage: Passage, start: int, end: int) -> bool:
    """Whether four digits that could be a year more likely count something."""
    noun = passage.next_word(end)
    is_estimate = passage.before(start, "(?:about|some|nearly|approximately|over|than|least|all) ")
    is_round = passage.text[end - 2 : end] == "00"
    return passage.counts_something(end) and bool(is_round or is_estimate or noun_class(noun) == "person")


def _is_date(passage: Passage, form: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    match form:
        case "compact":
            return bool(passage.before(start, "(?:on|dated?):? "))
        case "numeric" | "no year":
            return _is_date_in_digits(passage, form, found)
        case "month first" | "day first" | "month":
            return _is_named_date(passage, form, found)
        case "near day" | "weekday":
            is_moved = passage.after(end, r" (?:before|after) (?:last|next)|,? the \d+\w\w")
            return not is_moved and not passage.before(start, _NOT_FROM_TODAY)
        case "period":
            if passage.before(start, "(?:week|month|year)s? (?:before|after) "):
                return False
            return found["which"] == "this" or not passage.before(start, r"(?:the|his|her|its|their|\w+'s) ")
        case "year and month":  # "2011-12" is more likely two years.
            return int(found["month"]) != int(found["year"]) % 100 + 1
        case "year":
            return not _has_unit(passage, start, end) and _is_year(passage, found)
    return True


def _is_date_in_digits(passage: Passage, form: str, found: re.Match[str]) -> bool:
    start, end = found.span()
    low, high = sorted((int(found["first"]), int(found["second"])))
    if not (0 < low <= 12 and high <= 31):
        return False
    if form == "numeric":
        is_version = found["mark"] == "." and len(found[0]) < 8 and not passage.before(start, "on ")
        return not is_version and not passage.before(start, r"(?:version|section|no\.) ")
    if _has_unit(passage, start, end) or passage.after(end, " of") or found[0] == "24/7":
        return False
    if passage.before(start, r"(?:on|dated|since|until|thru|through|as of|\w+day,?) ") or found[0][0] == "0":
        return True
    is_placed = passage.before(start, _OFTEN_BEFORE) or passage.after(end, " (?:at|@)")
    return int(found["second"]) not in (2, 3, 4, 8, 10, 16, 20) and bool(is_placed)


def _is_named_date(passage: Passage, form: str, found: re.Match[str]) -> bool:
    (start, end), month = found.span(), found["month"]
    if found["year_first"] and not passage.before(start, "[io]n |^"):  # "Founded 1990 on 3 May".
        return False
    if passage.before(start, "ago "):  # "Ten years ago last March".
        return False
    if found["year"] or "year" in found[0] or found["year_first"] or found[0] == passage.text:
        return True
    is_governed = bool(passage.before(start, "(?:on|in|since) "))
    if month in ("may", "march", "mar", "august") and not is_governed:
        is_verb = passage.after(found.end("month"), " (?:have|be|not|also|need|well|still|never|one)")
        if (is_verb and month == "may") or passage.cased[found.start("month")].islower():
            return False
    if form == "month":
        return _is_month(passage, found)
    if passage.before(start, "on "):
        return True
    if form == "day first":  # Not "lost 3 June 5".
        has_own_day = passage.after(end, r"\.? \d\d?(?![\d:.]| ?[ap]\.?m)")
        return not has_own_day and (found["day"][0].isdigit() or " of " in found[0])
    # Not "in March 20 people died", "march 5 miles" or "the May first quarter".
    has_unit = _has_unit(passage, start, end) and passage.next_word(end) not in ("week", "year")
    is_count = passage.counts_something(end) and (is_governed or found["day"][0].isalpha())
    return not (has_unit or is_count or passage.after(end, "[ -](?:quarter|half)"))


def _is_month(passage: Passage, found: re.Match[str]) -> bool:
    """Whether a month's name with no day or year is a month, and not someone's name or a verb."""
    (start, end), month = found.span(), found["month"]
    is_plain = month in MONTHS and month not in ("may", "march", "april", "june", "august")
    if is_plain or passage.before(start, _SURELY_BEFORE):
        return True
    if month in ("may", "march") and passage.is_caseless(start):
        return found["which"] == "last" or bool(passage.before(start, "(?:of|from|by) "))
    has_surname = re.match(" [A-Z][a-z]", passage.cased[end : end + 3])
    return bool(
        found["which"] or (month in MONTHS and passage.before(start, _OFTEN_BEFORE) and not has_surname)
    )


def _is_year(passage: Passage, found: re.Match[str]) -> bool:
    (start, end), year = found.span(), found["year"]
    noun = passage.next_word(end)
    if passage.before(start, _SURELY_BEFORE):
        return not (is_plural(noun) and year.endswith("00"))
    if year[0] == "'":
        return bool(passage.before(start, "of "))
    if is_count_not_year(passage, start, end) or not "1800" < year < "2061" or noun_class(noun) == "artifact":
        return False
    if year.endswith("00"):
        return bool(passage.before(start, "(?:by|before|after|from|between) "))
    if (
        len(found[0]) > 4
        or passage.before(start, _OFTEN_BEFORE)
        or noun_class(passage.last_word(start)) == "time"
    ):
        return not passage.before(start, r"(?:total|crowd|rose|fell|up|down) (?:of|to|by) ")
    # "The 2008 crisis" and "1986 sales" say when, but "a 2009 pickup" and "the 2010 Escape" don't.
    is_thing = passage.before(start, "(?:an?|his|her) ") or not passage.cased[end + 1 : end + 2].islower()
    return not is_thing and not noun.endswith("ed") and noun_class(noun) in _DATED_CLASSES
