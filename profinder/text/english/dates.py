"""Dates in a text, and what they are in ISO 8601."""

import datetime
import functools
import re
from typing import Any

_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)(?!\w)"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = "(?:{})".format("|".join(_WEEKDAYS))
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d|%)"
YEAR = r"(?:1[5-9]|20)\d\d\b"
_NUMERIC = rf"\d{{1,2}}(?P<mark>[/.-])\d{{1,2}}(?P=mark)(?:{YEAR}|\d\d\b)"
CALENDAR = (
    rf"(?:(?:{_WEEKDAY},? )?(?:{_MONTH} (?:the )?{_DAY}(?:,? {YEAR})?"
    rf"|{_DAY}[ -](?:of )?{_MONTH}(?:,?[ -]{YEAR}|[ -]\d\d\b(?! [a-z]|[.,:]\d))?)"
    rf"|{_MONTH},? (?:of )?{YEAR}|{YEAR}-\d\d-\d\d\b|{_NUMERIC})"
)
_PART = "(?:morning|afternoon|evening|night)"
DATE = re.compile(
    rf"(?<![\w.,/$-])(?:{CALENDAR}"
    rf"|(?:(?:last|next|this) )?{_WEEKDAY}(?: {_PART})?\b"
    rf"|(?:last|next|this) (?:week|month|year|{_MONTH})(?!\w)"
    rf"|(?:yesterday|today|tonight|tomorrow)(?: {_PART})?\b|last night\b|this {_PART}\b"
    rf"|(?:\w+|an?) (?:day|week|month|year)s? ago\b|(?P<month>{_MONTH})|(?P<year>{YEAR})(?![.,]\d))",
    re.IGNORECASE,
)
"""A lone `month` or `year` may be something else: the sentence decides."""
CLOCK = re.compile(r"\b\d{1,2}(?:(?:[:.]\d\d)? ?[ap](?:\.m\.?|m\b)|:\d\d\b| o'clock)", re.IGNORECASE)

_LEAP_YEAR = datetime.date(2000, 6, 15)


@functools.lru_cache(maxsize=100_000)
def resolve(phrase: str, today: datetime.date | None, is_ahead: bool, order: str | None) -> str | None:
    """As precise as the phrase. Without `today`, "June 4" is --06-04, and "Monday" is nothing.

    Args:
        is_ahead: Whether it dates something that has yet to happen.
        order: DMY or MDY. Without one, 06/04/2010 is only a year.
    """
    text = re.sub(
        rf" {_PART}$", "", phrase.lower().replace("last night", "yesterday").replace("tonight", "today")
    )
    text = "today" if text == "this" else re.sub(rf"^{_WEEKDAY},? (?=.)", "", text)
    if re.fullmatch(YEAR, text):
        return text
    if re.fullmatch(_NUMERIC, text):
        readings = {
            _parsed(text, _LEAP_YEAR, "past", each_order)
            for each_order in ([order] if order else ["DMY", "MDY"])
        }
        found = sorted(reading[0].isoformat() for reading in readings if reading)
        return (found[0] if len(found) == 1 else found[0][:4]) if found else None
    which, _, name = text.rpartition(" ")
    if which in ("last", "next", "this") and name not in ("week", "month", "year"):
        text, is_ahead = name, is_ahead if which == "this" else which == "next"
    if text in _WEEKDAYS:
        step = 1 if is_ahead else -1
        days = (_WEEKDAYS.index(text) - today.weekday()) * step % 7 if today else 0
        days = days or 7 * (which in ("last", "next"))
        return (today + datetime.timedelta(step * days)).isoformat() if today else None
    has_month, has_year = (bool(re.search(pattern, text)) for pattern in (_MONTH, rf"{YEAR}|\d.*[a-z].*\d"))
    if not (today or has_month or has_year):
        return None
    if not (parsed := _parsed(text, today or _LEAP_YEAR, "current_period", "MDY")):
        return None
    day, period = parsed
    if has_month and not has_year:
        if today is None:
            return f"-{day.isoformat()[4 : 10 if period == 'day' else 7]}"
        gap = (day - today).days if period == "day" else day.month - today.month
        year = (
            day.year
            + (is_ahead and gap < -(60 ** (period == "day")))
            - (not is_ahead and gap > 30 * (period == "day"))
        )
        return f"{year}{day.isoformat()[4 : 10 if period == 'day' else 7]}"
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar())
    return day.isoformat()[: {"year": 4, "month": 7}.get(period, 10)]


def _parsed(text: str, today: datetime.date, prefer: str, order: str) -> tuple[datetime.date, str] | None:
    from dateparser.date import DateDataParser  # It takes a third of a second.

    base = datetime.datetime.combine(today, datetime.time())
    is_iso = re.match(YEAR, text)
    settings: Any = {
        "RELATIVE_BASE": base,
        "PREFER_DATES_FROM": prefer,
        "DATE_ORDER": "YMD" if is_iso else order,
    }
    found = DateDataParser(["en"], settings=settings).get_date_data(text)
    return (found.date_obj.date(), found.period) if found.date_obj else None
