"""A column of dates gives each document the day that is written in it."""

import datetime
import time

import pandas as pd
import pytest

from profinder import ProFinderError, ProFinderWarning

from samples import TEXTS
from saving import delimited, read

DAYS = [datetime.date(2021, 3, 4), datetime.date(2021, 3, 25)]


@pytest.fixture(autouse=True)
def far_time_zone():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "HST10")
        time.tzset()
        yield
    time.tzset()


def dates_of(tmp_path, spellings, **settings):
    content = delimited([["Text", "Published"], *([TEXTS[0], text] for text in spellings)])
    return [d.date for d in read(tmp_path, "a.csv", content, **{"date_column": "published"} | settings)]


@pytest.mark.parametrize(
    "spellings",
    [
        ("2021-03-04", "2021-03-25T10:00"),
        ("4/3/2021", "25/3/2021"),
        ("3/4/21", "3/25/21"),
        ("04-Mar-21", "25 March '21"),
        ("March 4, 2021", "44280"),
        ("20210304", "20210325.0"),
        ("202103042330", "20210325003000"),
        ("1614816000", "1616716799"),
        ("1614816000000.0", "1.6166304e12"),
        ("2021-03-04T23:30:00-08:00", "2021-03-25 00:30:00+09:00"),
        ("2021-03-04T00:10:00Z", "2021-03-25 00:30:00 UTC"),
        ("Thu, 04 Mar 2021 23:30:00 -0800", "Thu Mar 25 00:30:00 +0000 2021"),
        ("March 4, 2021 11:30 PM EST", "3/25/2021 12:30 AM JST"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_a_date_column_is_read_in_any_spelling(tmp_path, spellings):
    assert dates_of(tmp_path, spellings) == DAYS


@pytest.mark.parametrize(
    "spellings",
    [
        ("3/25/55", "3/4/15", "3/4/98"),
        ("25-Mar-55", "04-Mar-15", "04-Mar-98"),
        ("55-03-25", "15-03-04", "98-03-04"),
    ],
)
def test_a_year_of_two_digits_is_in_the_past(tmp_path, spellings):
    assert list(map(str, dates_of(tmp_path, spellings))) == ["1955-03-25", "2015-03-04", "1998-03-04"]


def test_a_mistyped_day_does_not_put_the_years_first(tmp_path):
    with pytest.warns(ProFinderWarning, match="45/3/2021"):
        assert dates_of(tmp_path, ["4/3/21", "25/3/2021", "45/3/2021"]) == [*DAYS, None]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_pandas_times_in_json_give_their_days(tmp_path, unit):
    days = [datetime.date(1965, 7, 1), datetime.date(1972, 2, 29), datetime.date(2021, 3, 4)]
    times = pd.to_datetime(days).as_unit(unit).astype("int64")
    content = pd.DataFrame({"text": TEXTS, "when": times}).to_json(orient="records", lines=True)
    assert [d.date for d in read(tmp_path, "a.jsonl", content, date_column="when")] == days


def test_an_ambiguous_or_missing_date_column_is_named(tmp_path):
    with pytest.raises(ProFinderError, match=r"data\.date_order"):
        dates_of(tmp_path, ["4/3/2021"])
    assert dates_of(tmp_path, ["4/3/2021"], date_order="DMY") == DAYS[:1]
    with pytest.raises(ProFinderError, match="other columns are: Published"):
        dates_of(tmp_path, ["4/3/2021"], date_column="when")
    with pytest.raises(ProFinderError, match="has no date"):
        dates_of(tmp_path, ["2021", "7"])
