"""A filled value is the whole quantity, written the column's way, or the cell is empty."""

import copy
import datetime
import string

import openpyxl
import pandas as pd
import pytest

from profinder import ProFinder

from samples import job

NUMBERS = [12, 47, 8, 23, 35, 6, 19, 52, 28, 41, 15, 9]
DAYS = [datetime.date(2005 + n % 17, n % 12 + 1, n % 27 + 1) for n in NUMBERS]
CLOCKS = [datetime.time(n % 24, n) for n in NUMBERS]


def rows(sentence, cell, values=NUMBERS):
    """Model-written typed rows. `cell` is a function of the value, or a format."""
    return [
        (sentence.format(value), cell(value) if callable(cell) else cell.format(value)) for value in values
    ]


def fill(model, typed, texts):
    table = pd.DataFrame([*typed, *((text, None) for text in texts)], columns=["text", "it"], dtype=object)
    filled = model.fill(table, "it", "text").it[len(typed) :]
    return {text: None if pd.isna(cell) else cell for text, cell in zip(texts, filled, strict=True)}


PAID, DEEP, RANG = "The firm paid {} for it.", "The trench was {} deep.", "The alarm rang at {} that day."
FAILED, ORDERED = "The pump failed {}.", "The clerk ordered part {}."
FINED, FIRMS = "The regulator fined {} for the leak.", ("Norvane", "Telmark", "Quillon", "Brio", "Halvern")
BODIES = (
    "city council",
    "health ministry",
    "school board",
    "water authority",
    "tax office",
    "judge's office",
)
COLUMNS = {
    "money": (
        rows(PAID.format("${},000"), lambda n: n * 1000),
        {
            PAID.format("$5m"): 5_000_000,
            PAID.format("$12MM"): 12_000_000,
            PAID.format("5k"): 5000,
            PAID.format("two and a half million dollars"): 2_500_000,
            PAID.format("$3-4 million"): None,
            PAID.format("40,000 pounds"): None,
            PAID.format("€7,000"): None,
            "The firm paid $3-4 million for it, and has 80.": None,
        },
    ),
    "the upper end of a range": (
        [
            *rows(DEEP.format("2 to {} feet"), int, NUMBERS[:4]),
            *rows(DEEP.format("{} feet"), int, NUMBERS[4:]),
        ],
        {DEEP.format("30 to 45 feet"): 45, DEEP.format("11 feet"): 11},
    ),
    "places with their regions": (
        [
            *rows("A barge sank at {} in a gale.", str, ["Sitka, AK", "Tampa, FL", "Dover, DE", "Erie, PA"]),
            ("A barge from AK sank at Kodiak in a gale.", "Kodiak, AK"),
        ],
        {"A barge sank at Salem, MA in a gale, on its way to Boston.": "Salem, MA"},
    ),
    "title case": (
        rows("Nurses marched against the {} on Monday.", string.capwords, BODIES),
        {
            "Nurses marched against the U.N. on Monday.": "U.N.",
            "Nurses marched against the NHS board on Monday.": "NHS Board",
            "Nurses marched against the mayor's office on Monday.": "Mayor's Office",
        },
    ),
    "firms, with one line break and some commas": (
        [
            *rows(
                FINED,
                str,
                [f"{name} {trade}" for name in FIRMS for trade in ("Foods", "Labs", "Media", "Rail")],
            ),
            (FINED.format("Arlo Print"), "Arlo Print\nKemp GbR"),
            *(
                (f"The regulator fined {name}, an S.L., for the leak.", f"{name}, S.L.")
                for name in ("Zaro", "Ibex")
            ),
        ],
        {"The regulator fined Vexa Labs for the leak. It fined Vexa Rail for the leak too.": "Vexa Labs"},
    ),
    "millions as typed": (
        rows(PAID.format("${} million"), "${}m"),
        {PAID.format("$2,500,000"): "$2.5m", PAID.format("$1.2bn"): "$1200m", PAID.format("£3m"): None},
    ),
    "millions implied": (
        rows(PAID.format("${}m"), int),
        {PAID.format("$5m"): 5, PAID.format("$750,000"): 0.75},
    ),
    "feet": (
        rows(DEEP.format("{} feet"), int),
        {
            DEEP.format("7 feet 11 in"): 7.92,
            DEEP.format("2½ feet"): 2.5,
            DEEP.format("3 metres"): 9.84,
            DEEP.format("18 inches"): 1.5,
            DEEP.format("3 storeys"): None,
            DEEP.format("8 to 10 feet"): None,
            DEEP.format("20 miles an hour"): None,
        },
    ),
    "grouped": (
        rows("The mine produced {},500 tonnes of ore.", "{} 500 t"),
        {"The mine produced 640 000 tonnes of ore.": "640 000 t"},
    ),
    "decimal comma": (
        rows(DEEP.format("{}.5 metres"), "{},5 m"),
        {DEEP.format("2.25 metres"): "2,25 m", DEEP.format("10 feet"): "3,0 m"},
    ),
    "percent": (
        rows("Sales rose {}% in the year.", "{}%"),
        {"Sales rose 2.5 per cent in the year.": "2.5%", "Sales rose 3 million in the year.": None},
    ),
    "gallons": (
        rows("The tank lost {} gallons of oil.", "{} gal"),
        {"The tank lost 2 barrels of oil.": "84 gal"},
    ),
    "minutes": (
        rows("The outage lasted {} minutes.", int),
        {"The outage lasted one hour and 20 minutes.": 80, "The outage lasted for an hour.": 60},
    ),
    "degrees": (
        rows("The freezer reached {}°C.", int),
        {
            "The freezer reached -18°C.": -18,
            "The freezer reached 40C.": 40,
            "The freezer reached 5 degrees.": 5,
            "The freezer reached 50°F.": 10,
        },
    ),
    "age": (
        rows("{} YEAR OLD M FELL FROM A CHAIR.", int),
        {"14 MONTH OLD F FELL FROM A CHAIR.": 1.17, "67YOF FELL FROM A CHAIR.": 67},
    ),
    "count": (
        rows("The storm displaced {} people.", int),
        {
            "The storm displaced 2m people.": 2_000_000,
            "The storm displaced 7 200 people.": 7200,
            "The storm displaced Employee #3.": None,
            "The storm displaced several hundred people.": None,
            "The storm displaced the 4th family.": None,
            "The storm displaced 20 tons of sand.": None,
        },
    ),
    "rank": (rows("The runner finished {}th.", int, range(5, 17)), {"The runner finished 4th.": 4}),
    "identifier": (rows(ORDERED.format("{:05}"), "{:05}"), {ORDERED.format("00731"): "00731"}),
    "identifier typed as a number": (
        rows(ORDERED.format("{}317"), lambda n: n * 1000 + 317),
        {ORDERED.format("00731"): "00731", ORDERED.format("8214"): 8214, ORDERED.format("8214-77"): None},
    ),
    "24-hour clock": (
        rows(RANG.format("{:%H:%M}"), "{:%H:%M}", CLOCKS),
        {RANG.format("7:40 pm"): "19:40", RANG.format("noon"): "12:00", RANG.format("3-4 pm"): None},
    ),
    "12-hour clock": (
        rows(RANG.format("{:%I:%M %p}"), lambda time: f"{time:%I:%M %p}".lstrip("0"), CLOCKS),
        {RANG.format("19:40"): "7:40 PM", RANG.format("6 a.m."): "6:00 AM", RANG.format("7:40"): None},
    ),
    "time cells": (
        rows(RANG.format("{:%H%M} hours"), lambda time: time, CLOCKS),
        {RANG.format("7:40 pm"): datetime.time(19, 40)},
    ),
    "date": (
        rows(FAILED.format("on {:%B %d, %Y}"), "{:%Y-%m-%d}", DAYS),
        {
            FAILED.format("March 9-13, 2019"): "2019-03-09",
            FAILED.format("on 2021/03/14"): "2021-03-14",
            FAILED.format("on 3/14/55"): "1955-03-14",
            FAILED.format("on 29 February"): None,
            FAILED.format("in March 2019"): None,
            "The valve may have stuck.": None,
            "He drove a 2009 pickup.": None,
        },
    ),
    "the texts' order of day and month": (
        rows(
            FAILED.format("on {:%d/%m/%Y}"),
            "{:%Y-%m-%d}",
            [day.replace(day=12 - day.month // 2) for day in DAYS],
        ),
        {FAILED.format("on 04/06/2010"): "2010-06-04"},
    ),
    "year": (
        rows("The mill closed in {:%Y}.", lambda day: day.year, DAYS),
        {
            "The mill closed on 3 March 2019.": 2019,
            "He drove a 2009 pickup.": None,
        },
    ),
    "text": (
        rows(
            "The log says {} at the top.",
            str,
            ["dawn", "7", "4 or so", "lunch", "9", "2 in all", "3", "dusk"],
        ),
        {"The log says 7:40 pm at the top.": "7:40 pm", "The log says -18°C at the top.": "-18°C"},
    ),
}


@pytest.mark.parametrize("column", COLUMNS)
def test_a_value_is_whole_and_in_the_columns_unit_or_the_cell_is_empty(fitted, column):
    typed, wanted = COLUMNS[column]
    assert fill(copy.copy(fitted), typed, list(wanted)) == wanted


@pytest.mark.parametrize(
    "column",
    ["identifier", "identifier typed as a number", "12-hour clock", "feet", "the upper end of a range"],
)
def test_a_saved_column_fills_the_same_values(fitted, column, tmp_path):
    (typed, wanted), model = COLUMNS[column], copy.copy(fitted)
    fill(model, typed, list(wanted))
    model.save(tmp_path)
    assert fill(ProFinder.load(tmp_path, device="cpu"), [], list(wanted)) == wanted


def test_the_workbook_has_dates_from_the_documents_date_and_identifiers_as_text(saved, tmp_path):
    sentence = "The pump failed {}, and the clerk ordered part {}."
    typed = [
        (sentence.format(f"on {day:%B %d, %Y}", f"{n:05}"), str(day), day.year, f"{n:05}")
        for day, n in zip(DAYS, NUMBERS, strict=True)
    ]
    wanted = {
        "on 3 March last year": ("2022-03-03", "2022"),
        "the day before yesterday": ("2023-05-15", "2023"),
        "on 3/14": ("2023-03-14", "2023"),
        "on 29 February": (None, None),
        "twenty five years ago": (None, "1998"),
    }
    untyped = [(sentence.format(phrase, "00731"), None, None, None) for phrase in wanted]
    table = pd.DataFrame(typed + untyped, columns=["text", "day", "year", "part"], dtype=object)
    table.assign(filed="2023-05-17").to_csv(tmp_path / "in.csv", index=False)
    settings = [f"data.path={tmp_path / 'in.csv'}", "data.date_column=filed", f"model={saved}"]
    job("fill", tmp_path / "out", *settings, "columns=[day,year,part]")
    filled = list(openpyxl.load_workbook(tmp_path / "out" / "filled.xlsx").active.values)[len(typed) + 1 :]
    assert [row[1:4] for row in filled] == [(*cells, "00731") for cells in wanted.values()]
