"""Which unit or scale follows a number, where the context decides: "5m", "40 pounds", "11 in", "12 NM"."""

import re

from profinder.text.english.lexicon import words
from profinder.text.english.values.passage import (
    FUNCTION_WORDS,
    Passage,
    any_of,
    is_among,
    is_plural,
    noun_class,
)
from profinder.text.english.values.units import LENGTHS, PREFIXES, UNITS, kind_of

UNKNOWN = "?"
"""Stands for a unit that the context leaves in doubt."""

_NAME = (
    rf"(?:(?P<power>square|sq\.?|cubic|cu\.?)[ -]?)?(?P<name>{any_of(UNITS)})"
    r"(?P<exponent>(?<=[mt])[23]\b|[²³])?(?:(?<![a-z])|(?![a-z])|(?=x ?\d))"
)
_UNIT = re.compile(rf"(?P<gap>[ -]?){_NAME}")
_DENOMINATOR = re.compile(
    rf"(?:/|(?: of [a-z]+(?= \w+ (?:minute|hour|day|week|month|year)\b))?[ -](?:per|an?|each|every)[ -])"
    rf"{_NAME}(?! (?:ago|later|earlier|before|after)\b)"
)
_INSTRUMENT = re.compile(r"(?:\b(?:the|an?|each|no)|'s) meters?\b(?! (?:of|long|high|deep|wide))")
_IN_THE_US = re.compile(r"\$|\b(?:dollars|dlrs|lbs?|feet|foot|ft|inch(?:es)?|tons)\b")
"""Signs of a text in which pounds are a weight."""
_SHORT_SCALE = re.compile(r"( ?)(k|mm?|mil|mill|b|bil|t)\b(?![&']|\.[a-z])")
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_DIRECTION = r"(?:north|south|east|west)\w*|[nsew]{1,3}|off|offshore|from|away|out"
_PARTS_OF_A_LENGTH = (
    r"(?:top|bottom|upper|lower|outer|inner|final|last|(?:north|south|east|west)ern)(?:most)? "
)
_AFTER_INCHES = (
    r"[.,;)]|$| (?:of|in|into|x|diameter|above|below|apart)"
    rf"| (?:deep|long|wide|thick|tall|high)(?:[.,;)]|$| x| {any_of(FUNCTION_WORDS)})"
)
_MONEY_CUES = words("""
    pay paid payment cost fine fined worth price priced spend spent earn salary wage profit loss losses
    revenue sales turnover debt loan fee damage compensation award budget owe charge valued raised invest
    investment donate won prize dollar deal contract funding grant tax bill cash money buy bought sell
    sold stole bail rent refund repay repaid ticket fare sum penalty settlement pension bonus income
    savings saved lent borrow offer bid fund claim fetch stake fraud received cheque grossed repair bank
    bet inherit thief thieves cheat robber raid withdrew donation""")
_THING_CLASSES = ("artifact", "animal", "object", "substance", "food")
_COUNTED_CLASSES = ("person", "group", "possession", "communication", "animal", "act")
_COUNTED = words("homes houses units cars vehicles copies doses devices views")
_COUNT_CUES = words("population number total audience unemployment recalled produced shipped")
_HEAT_CUES = words("temperature cooled heated")
_WEIGHT_CUES = words("""
    weigh weight heavy heavier lighter lift load carry haul capacity pressure force payload cargo output
    production produced shipped held""")
_LENGTH_CUES = words("""
    deep long wide thick tall high height depth length width distance diameter radius altitude away above
    below apart across fell fall fallen drop climb ran swam jump measure wave stands stood flew skid slid
    roll stretch move travel sank plunge walk drift sail descend dive dug threw""")


def read_short_scale(passage: Passage, start: int, end: int, is_money: bool) -> tuple[float, int] | None:
    """The scale that a letter or two after a number stand for, as in "5k" and "$12MM", and their end."""
    found = _SHORT_SCALE.match(passage.text, end)
    if not found or ((found[1] or not is_money) and passage.after(found.end(), "[-/][a-z]+")):  # "5m/s".
        return None
    return (_SHORT_SCALES[found[2][0]], found.end()) if is_money or _is_scale(passage, start, found) else None


def _is_scale(passage: Passage, start: int, found: re.Match[str]) -> bool:
    """Whether the letters are a scale where there is no currency sign to say so."""
    (gap, letters), end = found.groups(), found.end()
    noun, cased = passage.next_word(end), passage.cased[found.start(2) : end]
    if passage.before(found.start(), r"\d{4}"):  # "The 1095B forms".
        return False
    if letters == "t" or (len(noun) > 2 and noun in UNITS):
        return letters != "t"
    if letters == "k":  # Not "a 5K race", "4K screens" or "cooled to 77K".
        is_name = cased == "K" and passage.before(end, r"(?:an?|the|in) \d+k|(?<![\d.])(?:4|8|401)k")
        is_other = noun in ("run", "race", "walk", "gold") or passage.nearest(start, end, _HEAT_CUES)
        is_race = passage.before(start, "an? ") and (not noun or noun in FUNCTION_WORDS)  # "Ran a 10k".
        return is_among(noun, _MONEY_CUES) or not (is_name or is_other or is_race)
    cue = passage.nearest(start, end, _MONEY_CUES | _COUNT_CUES | _LENGTH_CUES)
    is_cued = not is_among(cue, _LENGTH_CUES) and _governs(passage, cue, start, end) and cased != "mm"
    if is_plural(noun):
        is_capital = len(cased) == 1 and cased.isupper() and not passage.is_caseless(start)
        return (
            not gap
            and cased != "mm"
            and (is_cued or is_capital or noun_class(noun) in _COUNTED_CLASSES or noun in _COUNTED)
        )
    is_size = passage.after(end, f" (?:of|{_DIRECTION})") or noun_class(noun) in _THING_CLASSES
    return is_cued and (is_among(noun, _MONEY_CUES) or not is_size) and (letters == "m" or cased == "MM")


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
    if (
        name in PREFIXES and gap and passage.after(end, r" ?\.?\d")
    ):  # In "3 $10 bills" it is the next number's.
        return None
    if name in ("pound", "pounds"):
        return _pounds(passage, start, found)
    if name == "nm":
        if passage.nearest(start, end, words("torque torqued tighten")):
            return "N*m"
        is_travel = passage.after(end, f" (?:{_DIRECTION})") or passage.before(
            start, "(?:flew|sailed|drifted) "
        )
        return "nmi" if cased == "NM" or is_travel else "N*m" if cased == "Nm" else "nm"
    if name == "mb" and (cased == "mb" or passage.nearest(start, end, words("pressure"))):
        return "mbar"
    if name == "meter" and _INSTRUMENT.search(passage.text):  # "A 5-meter manifold" may hold five of them.
        return UNKNOWN
    if name == "m" and cased == "M" and not passage.is_caseless(start):
        return UNKNOWN
    if name == "m" and not gap:
        is_length = passage.nearest(start, end, _LENGTH_CUES) or passage.after(
            end, f" (?:{_DIRECTION}|of)|/[sh]"
        )
        is_modifier = cased == "m" and passage.before(start, "(?:an?|the) ")
        is_size = passage.before(start, "(?:is|was|rose) ") and _is_near(passage, start, end, _THING_CLASSES)
        return "m" if is_length or is_modifier or is_size else UNKNOWN
    if name in ("'", '"', "''"):
        quote = name[0]
        is_closing = re.search(rf"(?<!\w){quote}\w[^{quote}]*$", passage.text[max(start - 80, 0) : end - 1])
        is_unit = not gap and not is_closing and not passage.after(end, "s")
    elif name == "in":
        is_size = passage.before(found.start(), r"an? [\d./ -]+") and not passage.after(
            end, r" (?:\d+|the|an?)"
        )
        is_unit = gap != " " or bool(is_size or passage.after(end, _AFTER_INCHES))
    elif name == "meters":  # Those that measure gas or parking.
        is_extent = passage.before(start, _PARTS_OF_A_LENGTH) or "." in passage.text[start:end]
        is_unit = bool(is_extent) or not passage.after(end, " (?:were|are|have)")
    elif name == "mon":
        is_unit = bool(passage.after(end, "[ -]old"))
    elif name == "won":
        is_unit = bool(passage.before(found.start(), r"\w+illion|[mb]l?n|\d*,000"))
    elif name == "second":  # Not "2 second attempts".
        is_unit = gap != " " or bool(
            passage.before(start, "an? ") or passage.before(end, "(?:1|one|half a) second")
        )
    elif name in ("bar", "stone", "ms", "s"):
        is_unit = cased == name and not is_plural(passage.next_word(end))
        is_unit = is_unit and (name != "s" or bool(passage.before(end, r"\d+(?: |\.\d+)s")))
    elif len(name) == 1 and name.isalpha():
        is_unit = _is_letter_a_unit(passage, start, found)
    elif name in ("ct", "pc", "cc", "ha", "mi"):  # A CT scan, a PC.
        is_unit = cased.islower() or (name in ("cc", "mi") and passage.is_caseless(start))
    elif name in ("year", "month", "week", "day"):  # A heading in a table may follow a figure.
        is_unit = gap != " " or not passage.before(found.start(), r"[mb]ln|\d+,\d+,\d+|(?:19|20)\d[1-9]")
        is_unit = is_unit and not (cased.istitle() and passage.before(found.start(), r"\d+,\d+"))
    else:
        is_unit = True
    return UNITS[name] if is_unit else None


def _is_letter_a_unit(passage: Passage, start: int, found: re.Match[str]) -> bool:
    """Whether the letter in "40C" or "5 g" is a unit, which it isn't in "5G", "2 T-shirts" or "3 w/o"."""
    letter, gap, cased = found["name"], found["gap"], passage.cased[found.start("name")]
    is_joined = r"[&'.-][a-z]+|/o?(?![a-z])" + (r"|-?\d+" if gap else "")
    if gap == "-" or cased == "G" or passage.after(found.end(), is_joined):
        return False
    if passage.before(start, r"[\d.]+[ns],? "):  # A longitude.
        return False
    if letter in "cf" and found.end() - start == 2:  # "Part 2C".
        return bool(passage.before(start, "(?:to|of|at|by|was|is|minus|about|around|below|above) |.?-"))
    if passage.is_caseless(start):
        return letter not in "whpt" or (not gap and (letter == "w" or cased == letter))
    return letter == "l" or cased.isupper() == (letter in "cfvw")


def _pounds(passage: Passage, start: int, found: re.Match[str]) -> str:
    """Money or weight."""
    end = found.end()
    if part := passage.after(end, r"(?:,| and)? \w+ (?:(pence)|ounces?|oz)"):
        return "GBP" if part[1] else "lb"
    cues = _MONEY_CUES | _WEIGHT_CUES
    cue = passage.nearest(start, len(passage.text), cues) or passage.nearest(start, end, cues)
    if thing := passage.after(end, " of ([a-z]+)"):
        if is_among(thing[1], _MONEY_CUES) or noun_class(thing[1]) == "possession":
            return "GBP"
        is_priced = is_among(cue, _MONEY_CUES) and noun_class(thing[1]) == "artifact"  # "Of jewellery".
        return UNKNOWN if is_priced else "lb"
    is_large = passage.before(found.start(), r"\d+[, ]?\d{3}|thousand|\w+illion|\d*[mb]l?n?")
    is_weighed = _IN_THE_US.search(passage.text, max(start - 500, 0), end + 500)
    if found["name"] == "pound" and passage.next_word(end):
        if is_among(passage.next_word(end), _MONEY_CUES | {"note", "coin"}):
            return "GBP"
        return "lb" if is_weighed or is_among(cue, _WEIGHT_CUES) or not (is_large or cue) else UNKNOWN
    if cue:
        return (
            "lb" if is_among(cue, _WEIGHT_CUES) else "GBP" if _governs(passage, cue, start, end) else UNKNOWN
        )
    if is_weighed or (start, end) == (0, len(passage.text)):
        return "lb"
    is_owned = _is_near(passage, start, end, ("group",)) and not _is_near(passage, start, end, _THING_CLASSES)
    return "GBP" if is_large and is_owned else UNKNOWN


def _governs(passage: Passage, cue: str, start: int, end: int) -> bool:
    """Whether a cue word is close to a span, or may be the subject of a verb just before it."""
    is_close = cue in passage.words_near(start, end)[:4] + passage.words_near(start, len(passage.text))[:4]
    return bool(cue and (is_close or passage.before(start, r"(?:is|was|of|to|at|and|reached) (?:about )?")))


def _is_near(passage: Passage, start: int, end: int, classes: tuple[str, ...]) -> bool:
    """Whether a noun of one of these classes is near a span in its sentence."""
    return any(noun_class(word) in classes for word in passage.words_near(start, end))
