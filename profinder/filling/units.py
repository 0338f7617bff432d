"""The unit of a number in a document, and the same amount in another."""

import functools
import re
from typing import Any

from profinder.filling.documents import DocumentFeatures
from profinder.text.english import numbers
from profinder.text.english.tokens import overlapping

_AFTER = re.compile(r"[ -]?(%|per ?cent\b|\u00b0[CF]\b|[^\W\d]+(?:/[^\W\d]+)*\b)")
_BEFORE = re.compile(rf"({numbers.CURRENCY}) ?$")


def unit_of(document: DocumentFeatures, at: int) -> tuple[str, range]:
    """Its symbol or nothing, and the tokens of the number with it."""
    start, end = document.tokens[at][:2]
    if sign := _BEFORE.search(document.text, max(start - 4, 0), start):
        return numbers.money(sign[1], "1", "")[1], overlapping(document.tokens, sign.start(), end)
    word = _AFTER.match(document.text, end)
    if word and (symbol := numbers.currency(word[1]) or (numbers.unit(word[1]) or ("",))[0]):
        return symbol, overlapping(document.tokens, start, word.end())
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
