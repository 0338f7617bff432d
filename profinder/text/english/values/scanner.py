"""Walks through a text once, and tries each reader wherever a value could start."""

import re
from dataclasses import replace

from profinder.text.english.lexicon import words
from profinder.text.english.values.ages import read_shorthand_age
from profinder.text.english.values.dates import FROM_A_DAY, MONTHS, WEEKDAYS, read_date
from profinder.text.english.values.identifiers import read_code, read_identifier
from profinder.text.english.values.numerals import CARDINALS, ORDINALS
from profinder.text.english.values.passage import Passage
from profinder.text.english.values.quantities import read_ordinal, read_quantity
from profinder.text.english.values.times import read_time
from profinder.text.english.values.units import PREFIXES
from profinder.text.english.values.value import Value

_START = re.compile(
    r"(?:(?P<word>[^\W\d¼-¾⅐-⅞]+)(?P<code>-?\d|\$|\.s\.\$)?)|\d+|[$£€¥₹₩₽₦¼-¾⅐-⅞]"
    r"|[-+](?=[$£€]?\.?\d)|[#(](?= ?\d)|(?<![\w.])[.'](?=\d)"
)
_READERS = (read_date, read_time, read_shorthand_age, read_identifier, read_ordinal, read_quantity, read_code)
"""In the order in which they are tried."""
_FIRST_WORDS = {
    *MONTHS, *WEEKDAYS, *(name[:3] for name in MONTHS + WEEKDAYS), *CARDINALS, *ORDINALS, *PREFIXES,
    *words("""sept tues thurs last next this day morning afternoon evening night week month year yesterday
    today tonight tomorrow a an half quarter hundred thousand dozen few couple several many tens dozens
    hundreds thousands millions billions minus negative us noon midday midnight"""),
}  # fmt: skip
"""The only words that a value starts with, unless they have digits joined on."""


def find_values(text: str) -> list[Value]:
    """Every value in a text, in order and not overlapping."""
    passage, values, at = Passage(text), [], 0
    while found := _START.search(passage.text, at):
        at = found.end("word") if found["word"] else found.end()
        if found["word"] and not found["code"] and found["word"] not in _FIRST_WORDS:
            continue
        if value := next(filter(None, (read(passage, found.start()) for read in _READERS)), None):
            value = _with_ago(passage, value)
            start, end = passage.original_offset(value.start), passage.original_offset(value.end)
            values.append(replace(value, start=start, end=end, text=" ".join(text[start:end].split())))
            at = value.end
    return values


def _with_ago(passage: Passage, value: Value) -> Value:
    """Makes a date of a duration of days or more that is counted from a day, as in "3 weeks ago"."""
    if value.kind != "duration" or value.unit in ("second", "minute", "hour"):
        return value
    ago = passage.after(value.end, FROM_A_DAY)
    return Value(value.start, ago.end(), "date") if ago else value


def value_at(text: str, start: int, end: int) -> Value | None:
    """The first value that overlaps a span of a text. It may reach beyond the span."""
    return next((value for value in find_values(text) if value.start < end and start < value.end), None)


def read_value(cell: str) -> Value | None:
    """The value that is the whole of a typed cell. A bare "2019" is a number; `resolve_date` reads it too."""
    cell = cell.strip()
    values = find_values(cell)
    return values[0] if values and values[0].start == 0 and cell[values[0].end :] in ("", ".") else None
