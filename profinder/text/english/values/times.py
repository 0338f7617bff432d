"""Clock times."""

import re

from profinder.text.english.values.numerals import BELOW_100, read_words
from profinder.text.english.values.passage import Passage
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

_HALF = r"[ap](?:\. ?m\b\.?|m\b)"
_ZONE = r"(?:[ecmp][sd]?t|ak[sd]t|hst|gmt|utc|bst|ces?t|ist|jst|aest|z|zulu|local time|(?:eastern|central|pacific)(?: \w+)? time)\b"
_CLOCK = re.compile(
    rf"(?:(?P<offset>half|(?:a )?quarter|{BELOW_100}|\d\d?)(?: minutes)? (?P<way>past|after|to|before) )??"
    rf"(?:(?:12(?::00)? )?(?P<name>noon|midday|midnight)\b|(?P<hour>\d\d?|{BELOW_100})"
    rf"(?:(?P<mark>[:.h]?)(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?|[ -](?P<words>{BELOW_100}))?(?![\d/]|[.,:]\d)"
    rf"(?P<oclock> o' ?clock)?(?: ?(?P<half>{_HALF})| ?(?P<hours>hours|hrs?|h)\b)?)(?P<zone> ?{_ZONE}| \({_ZONE}\))?"
)
_PART_OF_DAY = (
    r" (?:in the|at|this|that|last|yesterday|(?:on )?\w+day) (morning|afternoon|evening|night)| (tonight)"
)
_AT = r"(?:at|by|until|till|from|before|after|since|between|and|to|\d+,?) (?:about |around |approx\w*\.? |roughly )?|around |@ ?"


def read_time(passage: Passage, start: int) -> Value | None:
    # "3-4 pm", "between 3 and 4 pm": the first time has no half of the day of its own.
    if (
        span := passage.after(
            start, rf"\d\d?(?:[:.]\d\d)?(?: ?- ?| to | and | or )\d\d?(?:[:.]\d\d)? ?{_HALF}"
        )
    ) and not passage.after(start, r"1[3-9]|[2-9]\d"):
        return Value(start, span.end(), "time")
    if spoken := passage.after(
        start, rf"(half|(?:a )?quarter|five|ten|twenty(?:.five)?) (past|to) (?=\d\d?\b|{BELOW_100})"
    ):
        clock = _CLOCK.match(passage.text, spoken.end())
        if clock and (spoken[2] == "past" or ("quarter" in spoken[1] and passage.before(start, _AT))):
            minutes = 30 if spoken[1] == "half" else read_words(spoken[1]) or 15
            return _time(passage, start, clock, minutes if spoken[2] == "past" else -minutes)
    clock = _CLOCK.match(passage.text, start)
    return (
        _time(passage, start, clock, 0)
        if clock and not clock["offset"] and _is_time(passage, clock)
        else None
    )


def _is_time(passage: Passage, clock: re.Match[str]) -> bool:
    start, end = clock.span()
    if clock["name"] or clock["half"] or clock["oclock"]:
        return True
    is_at = passage.before(start, _AT)
    if clock["mark"] in (":", "h"):
        return bool(clock["hours"] or not read_unit(passage, start, end)) and int(clock["hour"]) < 25
    if passage.after(end, _PART_OF_DAY) and not clock["hours"]:
        return passage.before(start, r"(?:at|until|around|before|after) (?:about |around )?")
    if not clock["minute"] or not clock["hour"].isdigit() or int(clock["hour"]) > 24:
        return False
    if clock["zone"] and clock["zone"].strip() not in ("mt", "ct", "pt"):
        return True
    if clock["mark"] or len(clock["hour"]) < 2:
        return False
    if clock["hours"]:
        return clock["hour"][0] == "0" or (is_at and not passage.after(end, " of"))
    is_bare = not read_unit(passage, start, end) and passage.after(end, r"[,.]| (?:on|the|an?|he|she|when)|$")
    return is_at and (
        clock["hour"][0] == "0"
        or bool(is_bare and passage.before(start, r"at (?:approx\w*\.? |about |around )?"))
    )


def _time(passage: Passage, start: int, clock: re.Match[str], offset: int) -> Value:
    """The time of a match of `_CLOCK`, moved by `offset` minutes. "5 o'clock" alone could be either five."""
    end = clock.end()
    if clock["name"]:
        return Value(start, end, "time", time="00:00" if clock["name"] == "midnight" else "12:00")
    hour = int(clock["hour"]) if clock["hour"].isdigit() else read_words(clock["hour"])
    minute = int(clock["minute"] or read_words(clock["words"] or ""))
    half, part = (clock["half"] or "")[:1], passage.after(end, _PART_OF_DAY)
    if not half and part and hour <= 12:
        is_small_hours = "night" in part[0] and hour % 12 < 5
        half = "a" if "morning" in part[0] or is_small_hours else "p"
    if hour > 24 or minute > 59 or (hour > 12 and half == "a") or (not half and not clock["minute"]):
        return Value(start, end, "time")
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    hour, minute = divmod((hour * 60 + minute + offset) % 1440, 60)
    seconds = f":{clock['second']}" if clock["second"] else ""
    return Value(start, end, "time", time=f"{hour:02}:{minute:02}{seconds}")
