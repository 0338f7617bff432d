"""The unit of a number in a page, and the same amount in another."""

import functools
import re
from typing import Any

from profinder.filling.page import Page, overlapping
from profinder.text.english import numbers

_AFTER = re.compile(r"[ -]?(%|per ?cent\b|\u00b0[CF]\b|[^\W\d]+(?:/[^\W\d]+)*\b)")
_BEFORE = re.compile(rf"({numbers.CURRENCY}) ?$")


def unit_of(page: Page, at: int) -> tuple[str, range]:
    """Its symbol or nothing, and the tokens of the number with it."""
    start, end = page.tokens[at][:2]
    if sign := _BEFORE.search(page.text, max(start - 4, 0), start):
        return numbers.money(sign[1], "1", "")[1], overlapping(page.tokens, sign.start(), end)
    word = _AFTER.match(page.text, end)
    if word and (symbol := numbers.currency(word[1]) or (numbers.unit(word[1]) or ("",))[0]):
        return symbol, overlapping(page.tokens, start, word.end())
    return "", range(at, at + 1)


@functools.cache
def _registry() -> Any:
    import pint  # It takes half a second.

    return pint.UnitRegistry()


def converted(amount: float, unit: str, wanted: str) -> float | None:
    """None where the two don't measure the same thing, or are currencies."""
    from pint import PintError

    try:
        return amount if unit == wanted else float(_registry().Quantity(amount, unit).to(wanted).magnitude)
    except PintError:
        return None
