"""The one parser of values: numbers, money, measures, ages, clock times, dates and identifiers.

It reads raw English text, in any case and hard-wrapped or not, and needs no parse. It accounts for the whole
of a quantity or gives no value: "several hundred", "2x4" and "3-4 pm" each have a `Value` that covers their
span and holds nothing, so that nobody reads a part of them.

    >>> [(value.text, value.number, value.unit) for value in find_values("Employee #3 fell 7 feet 6 in.")]
    [('#3', None, None), ('7 feet 6 in', 7.5, 'ft')]
    >>> read_value("$3-4 million").bounds
    (3000000.0, 4000000.0)
    >>> resolve_date("3 March last year", datetime.date(2023, 5, 17))
    '2022-03-03'
    >>> convert(2, "bbl", "gal")
    84.0

| call | gives |
| --- | --- |
| `find_values(text)` | Every `Value` in a text, in order and not overlapping |
| `value_at(text, start, end)` | The one that a span touches, read in its context |
| `read_value(cell)` | The one that is the whole of a typed cell |
| `resolve_date(phrase, today, is_ahead=, order=)` | ISO 8601 for a date's `text`, or for a typed cell |
| `convert(number, unit, wanted)` | The same amount in another unit |
"""

from profinder.text.english.values.iso_dates import resolve_date
from profinder.text.english.values.scanner import find_values, read_value, value_at
from profinder.text.english.values.units import convert
from profinder.text.english.values.value import Kind, Value

__all__ = ["Kind", "Value", "convert", "find_values", "read_value", "resolve_date", "value_at"]
