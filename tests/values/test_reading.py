"""The parser on model-written, model-labelled sentences, and on typed cells."""

import datetime
import re
from pathlib import Path

import pytest

from profinder.text.english.values import convert, find_values, read_value, resolve_date, value_at

TODAY = datetime.date(2023, 5, 17)
LINES = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()


def marked(text):
    """The text with each value as [its span|its kind, what it holds, and its unit]."""
    for value in reversed(find_values(text)):
        numbers = value.bounds or ([] if value.number is None else [value.number])
        date = resolve_date(value.text, TODAY) if value.kind == "date" else None
        held = date or value.time or "..".join(f"{round(number, 4):.15g}" for number in numbers)
        reading = " ".join(filter(None, (value.kind, held, value.unit)))
        text = f"{text[: value.start]}[{text[value.start : value.end]}|{reading}]{text[value.end :]}"
    return text


@pytest.mark.parametrize(
    "line", [line for line in LINES if line and not line.startswith("# ")], ids=lambda line: line[:40]
)
def test_sentences(line):
    assert marked(re.sub(r"\[(.*?)\|.*?\]", r"\1", line)) == line


def test_a_value_crosses_a_line_break_but_no_paragraph_or_column():
    assert marked("It cost  $5\r\n   million.") == "It cost  [$5\r\n   million|money 5000000 USD]."
    assert marked("It cost $5\n\nMillion Man March") == "It cost [$5|money 5 USD]\n\nMillion Man March"
    assert marked("12   345\t678") == "[12|number 12]   [345|number 345]\t[678|number 678]"


def test_a_span_is_read_in_its_context():
    text = "He fell 7 feet 6 in and paid 40 pounds."
    assert value_at(text, 15, 16).number == 7.5
    assert value_at(text, 29, 31).unit == "GBP"
    assert value_at(text, 0, 7) is None


@pytest.mark.parametrize(
    ("cell", "kind", "number", "unit"),
    [
        (" 2019 ", "number", 2019, None),
        ("3,5", "number", 3.5, None),
        ("12345", "number", 12345, None),
        ("one", "number", 1, None),
        ("12 ft.", "measure", 12, "ft"),
        ("$5m", "money", 5e6, "USD"),
        ("00731", "identifier", None, None),
    ],
)
def test_a_typed_cell(cell, kind, number, unit):
    value = read_value(cell)
    assert (value.kind, value.number, value.unit) == (kind, number, unit)


@pytest.mark.parametrize("cell", ["", "unknown", "3 or so", "room 12", "5 ft and 2 kg"])
def test_a_cell_that_is_not_one_value(cell):
    assert read_value(cell) is None


@pytest.mark.parametrize(
    ("phrase", "options", "iso"),
    [
        ("June 4", {}, "--06-04"),
        ("June", {}, "--06"),
        ("Monday", {}, None),
        ("29 February", {}, "--02-29"),
        ("29 February", {"today": TODAY}, None),
        ("29 February", {"today": TODAY, "is_ahead": True}, "2024-02-29"),
        ("1 June", {"today": TODAY, "is_ahead": False}, "2022-06-01"),
        ("Monday", {"today": TODAY, "is_ahead": True}, "2023-05-22"),
        ("January", {"today": TODAY, "is_ahead": True}, "2024-01"),
        ("Saturday, November 7", {"today": TODAY}, "--11-07"),
        ("06/04/2010", {}, "2010"),
        ("06/04/2010", {"order": "DMY"}, "2010-04-06"),
        ("06/04/2010", {"order": "MDY"}, "2010-06-04"),
        ("3/14/15", {"today": TODAY}, "2015-03-14"),
        ("3/14/55", {"today": TODAY}, "1955-03-14"),
        ("3/14/55", {"today": TODAY, "is_ahead": True}, "2055-03-14"),
        ("3/14/15", {"today": datetime.date(1916, 1, 1)}, "1915-03-14"),
        ("2021-03-14T23:30:00-05:00", {}, "2021-03-14"),
        ("2021-03-14 00:00:00", {}, "2021-03-14"),
        ("20210314", {}, "2021-03-14"),
        ("9000 years ago", {"today": TODAY}, None),
        ("unknown", {"today": TODAY}, None),
    ],
)
def test_resolving_a_date(phrase, options, iso):
    assert resolve_date(phrase, **options) == iso


@pytest.mark.parametrize(
    ("text", "wanted", "number"),
    [
        ("1 barrel", "gal", 42),
        ("24 bpd", "gal/hour", 42),
        ("7 feet 11 in", "in", 95),
        ("40C", "°F", 104),
        ("12 NM", "km", 22.224),
        ("14 MONTH OLD", "month", 14),
        ("one hour and 30 minutes", "hour", 1.5),
        ("43,560 square feet", "acre", 1),
        ("Two decades", "year", 20),
        ("1 century", "decade", 10),
        ("45 cts", "USD", 0.45),
        ("$5", "EUR", None),
        ("5 kg", "m", None),
        ("5%", "m", None),
    ],
)
def test_conversion(text, wanted, number):
    value = read_value(text)
    assert convert(value.number, value.unit, wanted) == (number and pytest.approx(number, rel=1e-5))
