"""Patterns for the dates and clock times that become one word of a tree. Stored models depend on them."""

import re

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
