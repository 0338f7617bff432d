"""A cell of the table."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Status = Literal["typed", "guessed", "checked", "not stated"]
_LONGEST_QUOTE = 1500


class Evidence(NamedTuple):
    """One value of a cell, with the span of the text that states it."""

    value: object
    probability: float
    start: int
    end: int
    sentence: str


class Cell(NamedTuple):
    """A number, a date, a text or None, and the probability that it is right.

    `offers` are other values that might be right, likeliest first, for the user to look at.
    """

    value: object
    probability: float
    evidence: Sequence[Evidence] = ()
    status: Status = "guessed"
    offers: Sequence[Evidence] = ()


def quoted(text: str) -> str:
    """The text on one line, cut short if it is very long."""
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "\u2026"
