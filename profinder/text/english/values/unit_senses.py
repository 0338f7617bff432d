"""Which unit or scale follows a number, where the context decides: "5m", "40 pounds", "11 in", "12 NM"."""

import re

from profinder.text.english.lexicon import words
from profinder.text.english.values.passage import Passage, any_of, is_plural, noun_class
from profinder.text.english.values.units import LENGTHS, UNITS, kind_of

UNKNOWN = "?"
"""Stands for a unit that the context leaves in doubt."""

_NAME = (
    rf"(?:(?P<power>square|sq\.?|cubic|cu\.?)[ -]?)?(?P<name>{any_of(UNITS)})"
    r"(?P<exponent>(?<=[mt])[23]\b|[²³])?(?:(?<![a-z])|(?![a-z])|(?=x ?\d))"
)
_UNIT = re.compile(rf"(?P<gap>[ -]?){_NAME}")
_DENOMINATOR = re.compile(rf"(?:/|[ -](?:per|an?)[ -]){_NAME}(?! (?:ago|later|earlier|before|after)\b)")
_SHORT_SCALE = re.compile(r"( ?)(k|mm?|mil|mill|b|bil|t)\b(?![&/'-]|\.[a-z])")
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_DIRECTION = r"(?:north|south|east|west)\w*|[nsew]{1,3}|off|offshore|from|away|out"
_EXTENT = "deep|long|wide|thick|tall|high|apart"
_MONEY_CUES = words("""
    pay pays paid paying payment cost costs costing fine fined fines worth price priced prices spend spent
    earn earns earned salary wage wages profit profits loss losses revenue revenues sales turnover debt loan
    fee fees damages damage compensation awarded budget owed owes charged valued raised invested investment
    donated deal contract funding grant tax bill cash money bought sold stole bail rent refund""")
_COUNT_CUES = words("population number total audience unemployment")
_WEIGHT_CUES = words("""
    weigh weighs weighed weighing weight heavy heavier lighter lift lifted lifting load loaded carry carried
    carrying hauling capacity pressure force payload cargo""")
_LENGTH_CUES = words("""
    deep long wide thick tall high height depth length width distance diameter radius altitude away above
    below apart fell fall dropped climbed ran swam jumped measured measuring waves""")


def read_short_scale(passage: Passage, start: int, end: int, is_money: bool) -> tuple[float, int] | None:
    """The scale that a letter or two after a number stand for, as in "5k" and "$12MM", and their end."""
    if not (found := _SHORT_SCALE.match(passage.text, end)):
        return None
    gap, letters = found.groups()
    if not is_money:
        noun = passage.next_word(found.end())
        has_unit = len(noun) > 2 and noun in UNITS
        is_count = is_plural(noun) and (
            noun_class(noun) in ("person", "group", "possession", "communication", "animal", "act")
            or noun in words("homes houses units cars vehicles copies doses devices")
        )
        if letters == "k":
            is_scale = not passage.after(found.end(), " (?:run|race|walk|video|tv|plan|gold|resolution)")
        elif letters == "m" and not gap:
            cue = passage.nearest(start, found.end(), _MONEY_CUES | _COUNT_CUES | _LENGTH_CUES)
            is_scale = has_unit or is_count or (cue in _MONEY_CUES | _COUNT_CUES and not is_plural(noun))
        else:
            is_scale = letters != "t" and (has_unit or (is_count and not gap))
        if not is_scale:
            return None
    return _SHORT_SCALES[letters[0]], found.end()


def read_unit(passage: Passage, start: int, end: int) -> tuple[str, int] | None:
    """The symbol of the unit after the number at this span, with any denominators, and its end."""
    found = _UNIT.match(passage.text, end)
    if not found or not (unit := _sense(passage, start, found)):
        return None
    unit, end = _with_power(unit, found), found.end()
    while kind_of(unit) == "measure" and unit != UNKNOWN:
        if (below := _DENOMINATOR.match(passage.text, end)) and below["name"] not in ("in", "'", '"'):
            unit, end = f"{unit}/{_with_power(UNITS[below['name']], below)}", below.end()
        elif other := passage.after(end, "/[a-z]+"):
            unit, end = unit + {"/s": "/second", "/d": "/day"}.get(other[0], other[0]), other.end()
        else:
            break
    return "mph" if unit == "mi/hour" else unit, end


def _with_power(unit: str, found: re.Match[str]) -> str:
    power = found["power"] or found["exponent"]
    return unit if not power else unit + ("²" if power[0] in "s2²" else "³") if unit in LENGTHS else UNKNOWN


def _sense(passage: Passage, start: int, found: re.Match[str]) -> str | None:
    """The unit that a spelling stands for here, or None if it is an ordinary word or mark."""
    name, gap, end = found["name"], found["gap"], found.end()
    cased = passage.cased[slice(*found.span("name"))]
    if found["power"] or found["exponent"]:
        return UNITS[name]
    if name in ("pound", "pounds"):
        return _pounds(passage, start, found)
    if name == "nm":
        return (
            "nmi"
            if cased == "NM" or passage.after(end, f" (?:{_DIRECTION})")
            else ("N*m" if cased == "Nm" else "nm")
        )
    if name == "mb" and (cased == "mb" or passage.nearest(start, end, words("pressure"))):
        return "mbar"
    if name == "m" and not gap:
        is_length = passage.nearest(start, end, _LENGTH_CUES) or passage.after(end, f" (?:{_DIRECTION}|of)")
        is_modifier = cased == "m" and passage.before(start, "(?:an?|the) ")
        return "m" if is_length or is_modifier else UNKNOWN
    if name in ("'", '"', "''"):
        quote = name[0]
        is_closing = re.search(rf"(?<!\w){quote}\w[^{quote}]*$", passage.text[max(start - 80, 0) : end - 1])
        is_unit = not gap and not is_closing and not passage.after(end, "s")
    elif name == "in":
        follows = rf"\.? (?:of|in|x)|\.? (?:{_EXTENT})(?! [a-z]+[.,])|\.? (?:diameter|pipe)|[.,;)]|$"
        is_unit = gap != " " or bool(passage.after(end, follows))
    elif name == "won":
        is_unit = bool(passage.before(found.start(), r"\w+illion|[mb]l?n|\d*,000"))
    elif name in ("second", "bar", "stone", "ms", "mo"):
        is_unit = gap != " " or passage.before(found.start(), "1|one|half a") or name != "second"
        is_unit = is_unit and cased != "Ms" and not is_plural(passage.next_word(end))
    elif len(name) == 1 and name.isalpha():
        is_cased = cased == UNITS[name][-1] or name == "l" or passage.is_caseless(start)
        is_unit = (is_cased or name in "hp") and gap != "-" and not passage.after(end, r"[&'-][a-z]+|\.[a-z]")
        is_unit = is_unit and not (name in "whpt" and gap and passage.is_caseless(start)) and cased != "G"
        is_unit = is_unit and not passage.after(end, "/o?(?![a-z])")
    else:
        is_unit = True
    return UNITS[name] if is_unit else None


def _pounds(passage: Passage, start: int, found: re.Match[str]) -> str:
    """Money or weight."""
    end = found.end()
    if thing := passage.after(end, " of ([a-z]+)"):
        is_money = thing[1] in _MONEY_CUES or noun_class(thing[1]) == "possession"
        return "GBP" if is_money else "lb"
    if found["name"] == "pound" and passage.next_word(end):
        return "GBP" if passage.next_word(end) in _MONEY_CUES | {"note", "coin"} else "lb"
    if cue := passage.nearest(start, end, _MONEY_CUES | _WEIGHT_CUES):
        return "GBP" if cue in _MONEY_CUES else "lb"
    return UNKNOWN if passage.before(found.start(), r"\w+illion|\d*[mb]l?n?") else "lb"
