"""Clock times."""

import re

from profinder.text.english.values.numerals import BELOW_100, read_words
from profinder.text.english.values.passage import Passage, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

_HALF = r"[ap](?:\. ?m\b\.?|m\b|(?<=:\d\d.)\b)"
_ZONE = (
    r"(?:(?:[ecmpahl]|ak|ae)[sd]t|[ecp]t|gmt|utc|bst|ces?t|ist|jst|z|zulu"
    r"|(?:local|eastern|central|mountain|pacific)(?: standard| daylight)? time)\b"
)
_MINUTES = rf"(?P<mark>[:.h]?| (?=\d\d ?{_HALF}))(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
_CLOCK = re.compile(
    r"(?:(?:12(?::00)? )?(?P<name>noon|midday|midnight)\b"
    rf"|(?P<hour>\d\d?|{BELOW_100})(?:{_MINUTES}|[ -](?P<words>{BELOW_100}))?(?![\d/]|[.,:]\d)"
    rf"(?P<oclock> o' ?clock)?(?: ?(?P<half>{_HALF})| ?(?P<hours>hours|hrs?|h)\b)?)"
    rf"(?P<zone> ?{_ZONE}| \({_ZONE}\))?"
)
_HOUR = rf"(?:1[0-2]|0?\d|{BELOW_100})(?:[:.]\d\d)?"
_RANGE = re.compile(
    rf"{_HOUR}(?: ?- ?| to | and | or ){_HOUR} ?(?:{_HALF}|o'clock)"
    r"|0\d[0-5]\d(?: ?- ?| to )[0-2]\d[0-5]\d\b(?: ?(?:hours|hrs))?"
)
_SPOKEN = re.compile(rf"(half|(?:a )?quarter|{BELOW_100}|\d\d?)( minutes)? (past|to|after|before) ")
_PART_OF_DAY = r" (?:(?:in the|at|this|that|last|(?:on )?\w+day) (?:morning|afternoon|evening|night)|tonight)"
_ABOUT = r"(?:about |around |approx\w*\.? |roughly )?"
_AT = rf"(?:at|by|until|till|from|before|after|since|between|and|to|around|as of|\d+,?) {_ABOUT}|@ ?"
_LEVEL = r"(?:closed|stood|ended|opened|peaked|valued|estimated) at "


def read_time(passage: Passage, start: int) -> Value | None:
    if span := _RANGE.match(passage.text, start):  # In "11-1 pm" the first time is not in the afternoon.
        return Value(start, span.end(), "time")
    if (spoken := _SPOKEN.match(passage.text, start)) and (clock := _CLOCK.match(passage.text, spoken.end())):
        amount, has_minutes, way = spoken.groups()
        is_plain = way == "past" or ("quarter" in amount and passage.before(start, _AT))
        if is_plain or (has_minutes and _is_time(passage, clock)):
            minutes = (
                int(amount) if amount.isdigit() else read_words(amount) or (30 if amount == "half" else 15)
            )
            return _time(passage, start, clock, minutes if way in ("past", "after") else -minutes)
    clock = _CLOCK.match(passage.text, start)
    if clock and _is_time(passage, clock):
        return _time(passage, start, clock, 0)
    # "At 19.40" and "it was found by a guard about 2200" may be times or amounts.
    dotted = passage.after(start, r"[012]?\d\.[0-5]\d(?=[,.](?!\d)| on| to [a-z]|$)")
    if dotted and passage.before(start, f"at {_ABOUT}") and not passage.before(start, _LEVEL):
        return Value(start, dotted.end(), "time")
    doubtful = passage.after(start, r"(?:1\d|2[0-3])[0-5]\d(?=\.(?!\d))")
    near = doubtful and passage.before(start, r"([a-z]+) (?:about|around) ")
    return Value(start, start + 4, "time") if near and noun_class(near[1]) and near[1][-2:] != "ed" else None


def _is_time(passage: Passage, clock: re.Match[str]) -> bool:
    start, end = clock.span()
    if clock["name"] or clock["half"] or clock["oclock"]:
        return True
    if passage.after(end, _PART_OF_DAY) and not clock["hours"] and passage.before(start, f"at {_ABOUT}"):
        return True
    if not clock["minute"] or not clock["hour"].isdigit() or int(clock["hour"]) > 24:
        return False
    if clock["mark"] == ":":
        is_length = passage.before(start, "(?:took|lasted|waited|ran|in|time of) ")
        return not is_length and not passage.after(end, " (?:minutes|mins?|scale|ratio)")
    if clock["zone"] and (clock["mark"] != "." or len(clock["zone"]) > 3):
        return True
    if (clock["mark"] == "." and not clock["hours"]) or (not clock["mark"] and len(clock["hour"]) < 2):
        return False
    is_padded, is_at = clock["hour"][0] == "0", bool(passage.before(start, _AT))
    if clock["hours"] or clock["mark"]:  # Not "1500 hours of flight time".
        return is_padded or (is_at and not passage.after(end, " of") and not passage.before(start, "after "))
    is_bare = not read_unit(passage, start, end) and passage.after(end, r"[,.]| (?:on|the|an?|s?he|when)|$")
    is_level = passage.before(start, _LEVEL)
    return is_at and (is_padded or bool(is_bare and passage.before(start, f"at {_ABOUT}") and not is_level))


def _time(passage: Passage, start: int, clock: re.Match[str], offset: int) -> Value:
    """The time of a match of `_CLOCK`, moved by `offset` minutes. "5 o'clock" alone could be either five."""
    end, half = clock.end(), (clock["half"] or "")[:1]
    if clock["name"]:
        hour, minute, half = 12, 0, "a" if clock["name"] == "midnight" else "p"
    else:
        hour = int(clock["hour"]) if clock["hour"].isdigit() else read_words(clock["hour"])
        minute = int(clock["minute"] or read_words(clock["words"] or ""))
    if not half and hour <= 12 and (part := passage.after(end, _PART_OF_DAY)):
        is_small_hours = "night" in part[0] and hour % 12 < 5
        half = "a" if "morning" in part[0] or is_small_hours else "p"
        end = part.end() if part[0].startswith((" in the", " at")) else end
    if hour > 24 or minute > 59 or (hour > 12 and half == "a") or (not half and not clock["minute"]):
        return Value(start, end, "time")
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    hour, minute = divmod((hour * 60 + minute + offset) % 1440, 60)
    seconds = f":{clock['second']}" if clock["second"] else ""
    return Value(start, end, "time", time=f"{hour:02}:{minute:02}{seconds}")
