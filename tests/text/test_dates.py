import datetime

import pytest

from profinder.text.english.dates import resolve

WEDNESDAY = datetime.date(2021, 1, 6)


@pytest.mark.parametrize(
    ("phrase", "today", "is_ahead", "order", "expected"),
    [
        ("Monday", WEDNESDAY, False, None, "2021-01-04"),
        ("Monday", WEDNESDAY, True, None, "2021-01-11"),
        ("Monday", None, False, None, None),
        ("last night", WEDNESDAY, False, None, "2021-01-05"),
        ("Dec. 28", WEDNESDAY, False, None, "2020-12-28"),
        ("June 4", None, False, None, "--06-04"),
        ("March 1998", None, False, None, "1998-03"),
        ("last year", WEDNESDAY, False, None, "2020"),
        ("06/04/2010", None, False, "DMY", "2010-04-06"),
        ("06/04/2010", None, False, None, "2010"),
        ("25/04/2010", None, False, None, "2010-04-25"),
    ],
)
def test_a_date_is_as_precise_as_its_words(phrase, today, is_ahead, order, expected):
    assert resolve(phrase, today, is_ahead, order) == expected
