"""What a date is in ISO 8601."""

import datetime
import functools
import re
from collections.abc import Mapping

from profinder.text.english.values.amounts import read_amount
from profinder.text.english.values.dates import FORMS, FROM_A_DAY, MONTHS, WEEKDAYS
from profinder.text.english.values.numerals import read_words
from profinder.text.english.values.passage import Passage

_TIME_OF_DAY = re.compile(r"(?<=\d),? \d\d?:\d\d.{0,20}$")
_STEPS = {
    "before last": -2, "last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1, "after next": 2,
}  # fmt: skip
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "last": -1, "tomorrow": 1}
_LONGER = {"decade": (10, "year"), "century": (100, "year"), "fortnight": (2, "week")}
_DAYS_AHEAD = {False: 0, None: 30, True: 305}
"""How far after the document's date a day with no year may fall, by whether it is still to come."""


@functools.lru_cache(maxsize=100_000)
def resolve_date(
    phrase: str, today: datetime.date | None = None, *, is_ahead: bool | None = None, order: str | None = None
) -> str | None:
    """A date as precisely as the phrase gives it: 2010-06-04, 2010-W22, 2010-06, 2010, --06-04 or --06.

    A range gives its start. The result is None for a day that doesn't exist, and for what is not a date.

    Args:
        today: The document's date. Without it, "June 4" is --06-04, and "Monday" is None.
        is_ahead: True if the event is still to come, False if it surely has happened, and None if that is
            not known. Then "Monday" is the one before, and a day in the next 30 gets no year.
        order: "DMY" or "MDY". Without one, 06/04/2010 is only a year.
    """
    passage = Passage(_TIME_OF_DAY.sub("", phrase.strip()))
    try:
        for form, pattern in FORMS.items():
            if found := pattern.fullmatch(passage.text.removesuffix(".")):
                parts = {
                    name.removesuffix("_first"): part for name, part in found.groupdict().items() if part
                }
                if form in ("near day", "weekday") or "period" in parts:
                    return _relative(parts, today, is_ahead) if today else None
                return (
                    _in_digits(parts, today, is_ahead, order)
                    if "first" in parts
                    else _calendar(parts, today, is_ahead)
                )
        return _counted(passage, today) if today else None
    except (ValueError, OverflowError):  # No such day.
        return None


def _in_digits(
    parts: Mapping[str, str], today: datetime.date | None, is_ahead: bool | None, order: str | None
) -> str | None:
    first, second = int(parts["first"]), int(parts["second"])
    if max(first, second) <= 12 and first != second and not order:
        return str(_year(parts["year"], today, is_ahead)) if "year" in parts else None
    is_day_first = first > 12 or (second <= 12 and order == "DMY")
    month, day = (second, first) if is_day_first else (first, second)
    return _calendar({**parts, "month": str(month), "day": str(day)}, today, is_ahead)


def _month(name: str) -> int:
    return int(name) if name.isdigit() else [month[:3] for month in MONTHS].index(name[:3]) + 1


def _day(name: str) -> int:
    return int(re.sub(r"\D", "", name) or read_words(name))


def _year(digits: str, today: datetime.date | None, is_ahead: bool | None) -> int:
    """A two-digit year is in the past, or at most 10 years ahead; 50 if the event is still to come."""
    if len(digits) == 4:
        return int(digits)
    latest = (today or datetime.date.today()).year + {False: 0, None: 10, True: 50}[is_ahead]
    return latest - (latest - int(digits[-2:])) % 100


def _calendar(parts: Mapping[str, str], today: datetime.date | None, is_ahead: bool | None) -> str | None:
    digits = parts.get("year") or parts.get("short_year")
    year = _year(digits, today, is_ahead) if digits else None
    if "month" not in parts:
        return str(year) if year else None
    month, day = _month(parts["month"]), _day(parts["day"]) if "day" in parts else None
    if today and "years_ago" in parts:
        year = int((resolve_date(parts["years_ago"], today) or "0")[:4])
    if today and "which_year" in parts:
        year = today.year + _STEPS[parts["which_year"]]
    if year and "last_month" in parts and _month(parts["last_month"]) < month:
        year -= 1  # The stated year is that of the range's end.
    if today and not year and not parts.keys() & {"other_year", "years_ago"}:
        year = _nearest_year(month, day, today, is_ahead, parts.get("which"))
        is_soon = day and is_ahead is None and (year, month, day) > today.timetuple()[:3]
        if is_soon and not parts.keys() & {"which", "weekday"}:
            year = None  # It is as likely last year's.
        elif day and parts.get("weekday", "")[:3] not in WEEKDAYS[datetime.date(year, month, day).weekday()]:
            year = None  # The weekday shows that it is another year's.
    iso = datetime.date(year or 2000, month, 1 if day is None else day).isoformat()[: 10 if day else 7]
    return iso if year else f"-{iso[4:]}"


def _nearest_year(
    month: int, day: int | None, today: datetime.date, is_ahead: bool | None, which: str | None
) -> int:
    place, now = (month, day or 0), (today.month, today.day if day else 0)
    if which == "last":
        return today.year - (place >= now)
    if which == "next":
        return today.year + (place <= now)
    if which == "this" and is_ahead is None:
        return today.year
    latest = today + datetime.timedelta(_DAYS_AHEAD[is_ahead] if day or is_ahead else 0)
    if is_ahead and not day:
        return today.year + (place < now)
    return latest.year - (place > (latest.month, latest.day))


def _relative(parts: Mapping[str, str], today: datetime.date, is_ahead: bool | None) -> str:
    if "period" in parts:
        period = _shifted(today, _STEPS[parts["which"]], parts["period"])
        return (
            datetime.date.fromisoformat(f"{period}-{_day(parts['day']):02}").isoformat()
            if "day" in parts
            else period
        )
    if "name" in parts:
        beyond = {"before": -1, "after": 1}.get(parts.get("beyond", ""), 0)
        return _shifted(today, _NEAR_DAYS.get(parts["name"], 0) + beyond, "day")
    days = WEEKDAYS.index(parts["weekday"]) - today.weekday()
    if "which_week" in parts:
        return _shifted(today, days + 7 * _STEPS[parts["which_week"]], "day")
    if parts.get("which") == "this" and is_ahead is None:
        return _shifted(today, days, "day")
    stated = _STEPS[parts.get("which", "this")]
    step = stated or (1 if is_ahead else -1)
    return _shifted(today, step * (days * step % 7 or 7 * abs(stated)), "day")


def _counted(passage: Passage, today: datetime.date) -> str | None:
    """The date of "3 years ago", "two days before yesterday" or "a week from today"."""
    amount = read_amount(passage, 0)
    found = amount and passage.after(amount.end, f"{FROM_A_DAY}$")
    if not amount or not amount.unit or not found:
        return None
    factor, unit = _LONGER.get(amount.unit, (1, amount.unit))
    count = amount.number * factor * (-1 if found["back"] else 1)
    if unit == "year" and count % 1:
        count, unit = count * 12, "month"
    if found["day"]:
        today += datetime.timedelta(_NEAR_DAYS.get(found["day"], 0))
        count, unit = (count * 7, "day") if unit == "week" else (count, unit)
    is_whole = count % 1 == 0 and unit in ("day", "week", "month", "year")
    return _shifted(today, int(count), unit) if is_whole and not found["weekday"] else None


def _shifted(today: datetime.date, count: int, unit: str) -> str:
    """The day, week, month or year that is so many from today's."""
    if unit == "day":
        return (today + datetime.timedelta(count)).isoformat()
    if unit == "week":
        return "{}-W{:02}".format(*(today + datetime.timedelta(weeks=count)).isocalendar())
    year, month = divmod(today.year * 12 + today.month - 1 + count * (12 if unit == "year" else 1), 12)
    return datetime.date(year, month + 1, 1).isoformat()[: 4 if unit == "year" else 7]
