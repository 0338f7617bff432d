"""What the parser returns."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "number", "ordinal", "money", "percentage", "measure", "duration", "age", "time", "date", "identifier"
]


@dataclass(frozen=True)
class Value:
    """A span of a text that states one value.

    Attributes:
        number: The amount, or an ordinal's rank. An age is in years. It is None for a range, a time, a date,
            an identifier, and a quantity that can't be wholly read.
        unit: Pint's symbol ("ft", "°C", "bbl/day"), a unit of time in full ("minute"), "%", or a currency:
            its ISO code, or its name where several countries share that ("cent", "peso").
        bounds: The lower and upper ends of a range.
        time: A clock time on the 24-hour clock, as "19:40" or "19:40:05", in the text's own time zone.
        text: The span, with single spaces. `resolve_date` takes a date's.
    """

    start: int
    end: int
    kind: Kind
    number: float | None = None
    unit: str | None = None
    bounds: tuple[float, float] | None = None
    time: str | None = None
    text: str = ""
