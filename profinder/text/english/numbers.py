"""The numbers, units and currencies that become one word of a tree. Stored models depend on them."""

import functools
import re
from fractions import Fraction
from typing import Any

from text_to_num import text2num

from profinder.text.english.lexicon import entry, words

_SMALL = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12,
    "mln": 1e6, "bln": 1e9, "bn": 1e9,
}  # fmt: skip
_SCALE = "|".join(_SCALES)
_DIGITS = r"\d+[ -]\d/\d{1,2}\b|\d/\d{1,2}\b|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d+"
_WORD = rf"(?:{_SMALL}|{_SCALE})\b"
NUMBER = (
    rf"(?:(?:{_DIGITS})(?:[ -]?(?:{_SCALE})\b)*"
    rf"|\b(?:half )?(?:a (?=(?:{_SCALE})\b))?{_WORD}"
    rf"(?:(?:[ -]|(?<=dred) and |(?<=sand) and ){_WORD})*(?: and a half)?)"
)
"""A pattern, to be matched in any case."""

_CURRENCIES = {
    "$": "USD", "us$": "USD", "dollar": "USD", "\u00a3": "GBP", "\u20ac": "EUR", "euro": "EUR",
    "\u00a5": "JPY", "yen": "JPY", "\u20b9": "INR", "rupee": "INR", "yuan": "CNY", "c$": "CAD", "a$": "AUD",
    "dlr": "USD", "stg": "GBP", "cent": "cent", "ct": "cent", "pence": "pence", "peso": "peso",
    "franc": "franc", "mark": "mark",
}  # fmt: skip
CURRENCY = r"(?:\b(?:US|C|A))?[$\u00a3\u20ac\u00a5\u20b9]|\b(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR)"
_SPELLINGS = {
    "%": "percent", "pct": "percent", "per cent": "percent", "lbs": "lb", "hrs": "hr", "kph": "km/h",
    "bpd": "bbl/day", "\u00b0f": "degF", "\u00b0c": "degC", "mcg": "ug",
}  # fmt: skip
_PREFIXES = words("giga mega kilo deci centi milli micro nano")
_METRIC = words("meter gram liter watt volt ampere watt_hour byte hertz mole")
_ALSO_UNITS = words("foot feet barrel yard acre knot ton tonne pound inch mile degree gallon")
_NEVER_UNITS = words("a in at am pm as are us count point shot round time turn")


def number(text: str) -> float | None:
    """Of a match of `NUMBER`. A vague plural, such as "hundreds", gives its unit."""
    text = text.lower().removeprefix("a ")
    if text.startswith("half "):
        return (whole := number(text.removeprefix("half "))) and whole / 2
    if text.endswith(" and a half"):
        return (whole := number(text.removesuffix(" and a half"))) and whole + 0.5
    if text.removesuffix("s") in _SCALES:
        return float(_SCALES[text.removesuffix("s")])
    if scaled := re.fullmatch(rf"({_DIGITS}|.*(?= dozen))[ -]?({_SCALE})(.*)", text):
        return (first := number(scaled[1])) and round(
            first * _SCALES[scaled[2]] * (number(scaled[3].strip()) or 1), 6
        )
    try:
        if re.fullmatch(_DIGITS, text):
            return float(sum(map(Fraction, re.split("[ -]", text.replace(",", "")))))
        return float(text2num(text, "en"))
    except (ValueError, ZeroDivisionError, OverflowError):
        return None


def currency(word: str) -> str | None:
    is_code = word.isupper() and re.fullmatch(CURRENCY, word)
    return word if is_code else _CURRENCIES.get(word.lower().removesuffix("s"))


@functools.cache
def _registry() -> Any:
    import pint  # It takes half a second, and many corpora have no measures.

    return pint.UnitRegistry()


@functools.lru_cache(maxsize=50_000)
def unit(word: str) -> tuple[str, bool] | None:
    """Its symbol, and whether it is one of time. Those are spelled out, as a year's symbol is "a".

    Pint also knows the hand, the chain and the centi-atmosphere ("cat"), so ordinary nouns are ruled out.
    """
    spelled = _SPELLINGS.get(
        word.lower(), word if word[1:].lower() != word[1:] and not word.isupper() else word.lower()
    )
    if "/" in spelled:
        parts = spelled.split("/")
        symbols = [(unit(part) or (part,))[0] for part in parts]
        return ("/".join(symbols), False) if unit(parts[0]) else None
    singular = spelled.lower().removesuffix("es" if spelled.endswith("ches") else "s")
    if singular in _NEVER_UNITS or spelled in _NEVER_UNITS:
        return None
    if (
        singular not in _ALSO_UNITS
        and len(singular) > 2
        and entry(singular)[1] not in ("", "quantity", "time", "relation")
    ):
        return None
    for prefix, name, _ in _registry().parse_unit_name(
        {"v": "V", "kv": "kV", "mw": "MW", "kw": "kW"}.get(spelled, spelled)
    ):
        if not prefix or (prefix in _PREFIXES and name in _METRIC):
            found = _registry().Unit(prefix + name)
            is_time = found.dimensionality == {"[time]": 1}
            return (prefix + name if is_time else f"{found:~}"), is_time
    return None
