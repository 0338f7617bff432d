"""One amount: its sign, currency, number, scale and unit, and any smaller units after it."""

import math
import re
from typing import NamedTuple

from profinder.text.english.values.numerals import SCALE, read_numeral
from profinder.text.english.values.passage import Passage, any_of, is_plural
from profinder.text.english.values.unit_senses import UNKNOWN, read_short_scale, read_unit
from profinder.text.english.values.units import DOLLARS, PREFIXES, SUBUNITS, kind_of

_OPENING = re.compile(
    rf"(?P<sign>[-+]|minus |negative )?(?:(?P<currency>{any_of(PREFIXES)}) ?(?P<inner_sign>-)?)?"
)
_ONE_UNIT = r"an?(?= (?:minute|hour|day|week|fortnight|month|year|decade|century|inch|foot|mile|acre|kilo))"
_BEFORE_ONE_UNIT = (
    "(?:for|about|than|nearly|almost|around|approximately|roughly|over|under|within|after|least|up to|just"
    "|only|lasted|took|spent|waited|fell|rose) "
)
_AFTER_ONE_UNIT = " (?:ago|from (?:today|tomorrow|now)|tomorrow|later|earlier|away|long|deep|wide|high|thick)"


class Amount(NamedTuple):
    """`number` includes the `scale`. It is NaN where the amount can't be wholly read."""

    number: float
    end: int
    unit: str | None
    scale: float


def read_amount(passage: Passage, start: int, *, is_money: bool = False) -> Amount | None:
    """The amount that starts here. `is_money` says that it ends a range that opened with a currency."""
    opening = _OPENING.match(passage.text, start)
    if not opening or not (amount := _read_unsigned(passage, opening.end(), opening["currency"], is_money)):
        return None
    if opening["sign"] and not _is_sign(passage, start, opening["sign"], amount):
        return None
    amount = _with_subunits(passage, amount)
    if amount.unit in (None, "deg", "°C", "°F") and (
        below := passage.after(amount.end, r" below(?: zero| 0(?![.,]?\d)|(?=[.,;]|$))")
    ):
        return amount._replace(number=-amount.number, end=below.end())
    is_negative = opening["inner_sign"] or opening["sign"] not in (None, "+")
    return amount._replace(number=-amount.number) if is_negative else amount


def _is_sign(passage: Passage, start: int, sign: str, amount: Amount) -> bool:
    if sign in "-+":
        is_counted = not amount.unit and is_plural(passage.next_word(amount.end))
        is_joined = re.search(r"[^\s(\[=:~,<>]$|[\d%] $", passage.text[max(start - 2, 0) : start])
        return not (is_counted or is_joined or passage.text[start + 1].isalpha())
    is_verdict = sign == "negative " and passage.before(start, r"test\w* ")
    return not (is_verdict or passage.before(start, r"(?:plus or|\d+) "))


def _read_unsigned(passage: Passage, start: int, currency: str | None, is_money: bool) -> Amount | None:
    if not (numeral := read_numeral(passage.text, start)):
        return None if currency else _read_one_unit(passage, start)
    number, end, scale = numeral
    digits = passage.text[start:end]
    if currency and digits[:1].isalpha():
        return None
    if (repeated := passage.after(end, r" \(([\d,]+)\)")) and repeated[1].replace(",", "") == f"{number:.0f}":
        end = repeated.end()  # "Five (5) feet".
    is_money = is_money or bool(currency)
    if digits[-1].isdigit() and (short := read_short_scale(passage, start, end, is_money)):
        scale, end = short
        number *= scale
    # "Half a mile", "three quarters of an inch", "hundreds of dollars", "five more days".
    link = passage.after(
        end,
        "(?: of)?[ -]an?| of (?:1|one)(?= ?%| per)"
        if number < 1
        else " of"
        if digits[-1] == "s"
        else " more|\\+",
    )
    unit = (link and read_unit(passage, start, link.end())) or read_unit(passage, start, end)
    if currency:
        is_named = unit and kind_of(unit[0]) == "money" and passage.text[end + 1 : end + 2].isalpha()
        named = unit if unit and is_named and unit[0] != "cent" else (PREFIXES[currency], end)
        unit = (named[0] if currency == "$" else PREFIXES[currency], named[1])
        if currency == "$" and (land := passage.after(unit[1], rf" ({any_of(DOLLARS)})(?=[.,;)]|$)")):
            unit = DOLLARS[land[1]], land.end()  # "$5 million Canadian".
    if _is_in_doubt(passage, start, numeral.end, unit) or (unit and unit[0] == UNKNOWN):
        return Amount(math.nan, unit[1] if unit else end, None, scale)
    return Amount(number, unit[1], unit[0], scale) if unit else Amount(number, end, None, scale)


def _is_in_doubt(passage: Passage, start: int, end: int, unit: tuple[str, int] | None) -> bool:
    """Whether the number at this span could as well be read another way."""
    digits = passage.text[start:end]
    if not unit:  # "Rows 1,2 and 3", or a mark of "8/10". A typed cell can only be one number.
        is_odd = re.fullmatch(r"\d+,\d\d?|\d+/(?:5|6|10|100)", digits) and not passage.after(end, " of")
        return bool(is_odd) and digits != passage.text
    if unit[0] == "EUR":  # "€1.500".
        return bool(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits))
    # "2 500-gallon tanks" and "twenty five-gallon drums" may be a count and a size.
    is_split = re.fullmatch(r"\d\d? [1-9]\d\d|[a-z]+ty [a-z]+", digits) and not re.search(SCALE, digits)
    is_modifier = passage.text[unit[1] - 1] != "s" and is_plural(passage.next_word(unit[1]))
    return bool(is_split and is_modifier)


def _read_one_unit(passage: Passage, start: int) -> Amount | None:
    """Reads "an hour" where it is an amount, which it isn't in "twice an hour" or "a foot injury"."""
    article = passage.after(start, _ONE_UNIT)
    if not article or not (unit := read_unit(passage, start, article.end())):
        return None
    amount = Amount(1, unit[1], unit[0], 1)
    is_amount = (
        passage.after(amount.end, _AFTER_ONE_UNIT)
        or _with_subunits(passage, amount) != amount
        or (passage.before(start, _BEFORE_ONE_UNIT) and (unit[0] != "ft" or passage.after(amount.end, " of")))
    )
    return amount if is_amount else None


def _with_subunits(passage: Passage, amount: Amount) -> Amount:
    """Adds the smaller units that follow. A duration is then in its smallest, anything else in its first."""
    number, end, unit, scale = amount
    if not unit or scale > 1 or number % 1:
        return amount
    half = passage.after(end, " and a (?:(half)|quarter(?! of))")
    if half and not read_unit(passage, end, half.end()):
        return Amount(number + (0.5 if half[1] else 0.25), half.end(), unit, scale)
    gap = passage.after(end, r"(?:,? and |\.? |, |-|)(?=\w)") or passage.after(end, "")
    if not gap or not (part := read_numeral(passage.text, gap.end())):
        return amount
    found = read_unit(passage, gap.end(), part.end)
    if unit == "hour" and (
        minutes := passage.after(part.end, r"m|(?<=h\d\d)|(?<= \d\d)(?=\.(?!\d)|$)")
    ):  # "2h 30m".
        found = "minute", minutes.end()
    if not found and unit in ("ft", "stone") and gap[0] in ("", " ", "-"):  # "6 feet 2", "7 feet 11 in".
        bare = passage.after(part.end, r'"| in\b|(?= tall|[.,;)](?!\d)|$| and\b)')
        found = bare and ("in" if unit == "ft" else "lb", bare.end())
    if not found or not part.number < (ratio := SUBUNITS.get((unit, found[0]), 0)):
        return amount
    if kind_of(unit) == "duration":
        return _with_subunits(passage, Amount(number * ratio + part.number, found[1], found[0], scale))
    return Amount(number + part.number / ratio, found[1], unit, scale)
