"""Which cells are examples, however unevenly they were typed."""

import json

import pytest

from profinder import ProFinderError
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, GUESSES
from profinder.review.statuses import Statuses


def known(size=200, **columns):
    """`columns` have their cells by row."""
    rows = [{name: cells.get(at) for name, cells in columns.items()} for at in range(size)]
    return Statuses.of(Sheet.plain(rows, []), [name for name in columns if " " not in name], {}).known


def typed(rows):
    return dict.fromkeys(rows, "x1")


def test_each_column_has_the_examples_that_it_has_alone():
    few, many, whole = typed(set(range(20)) - {3, 9}), typed(range(80)), typed(range(200))
    together = known(a=few, b=many, c=whole)
    assert together == known(a=few) | known(b=many) | known(c=whole)
    assert together["a"] == dict.fromkeys(range(20), "typed") | {3: "not stated", 9: "not stated"}


def test_a_corrected_cell_makes_no_example_of_its_neighbours():
    found = known(a=typed([*range(30), 100]), b=typed([*range(30), 150]))
    assert (list(found["a"]), list(found["b"])) == ([*range(30), 100], [*range(30), 150])


def test_a_blank_in_a_finished_row_is_not_stated_wherever_the_row_is():
    rows = range(5, 200, 13)
    found = known(a=typed(rows), b=typed(rows), c=typed(rows[::2]))
    assert found["c"] == {at: "not stated" if n % 2 else "typed" for n, at in enumerate(rows)}


@pytest.mark.parametrize("mark", ["-", "\u2014", "?", "N/A", "tbd"])
def test_a_placeholder_is_a_blank_if_untyped_cells_have_it_and_otherwise_not_stated(mark):
    assert list(known(a=dict.fromkeys(range(200), mark) | typed(range(20)))["a"]) == list(range(20))
    assert known(a=typed(range(20)) | {90: mark})["a"][90] == "not stated"


@pytest.mark.parametrize(
    ("guess", "cell", "checked", "status"),
    [
        ("34", "34.0", None, None),
        ("2021-06-04", "04/06/2021", None, None),
        ("0.125", "12.5%", None, None),
        ("02:30", "2:30:00 AM", None, None),
        ("True", "TRUE", None, None),
        ("", None, None, None),
        ("34", 35, None, "typed"),
        ("2021-06-04", "2021-04-06", None, "typed"),
        ("", "Hull", None, "typed"),
        ("34", None, None, "not stated"),
        ("34", 34, "x", "checked"),
        ("34", 34, "A", "checked"),
        ("34", 34, "b", None),
        ("34", 34, "no", None),
        ("", None, "OK", "not stated"),
    ],
)
def test_a_guess_is_an_example_only_once_it_is_changed_or_checked(guess, cell, checked, status):
    marks = {GUESSES: {0: json.dumps({"a": guess, "b": ""})}, CHECKED: {0: checked}}
    assert known(3, a={0: cell}, b={}, **marks)["a"].get(0) == status


def test_guesses_are_known_under_a_new_title():
    assert known(2, new={0: 5, 1: 6}, **{GUESSES: {0: '{"old": "5"}', 1: '{"old": "6"}'}}) == {"new": {}}


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({CHECKED: {}}, "lost its column"),
        ({GUESSES: {1: "oops"}}, "in row 3 was changed"),
        ({GUESSES: {0: '{"a": "1"}'}, CHECKED: {0: "ask Sam"}}, "Type x for the whole row"),
    ],
)
def test_damaged_marks_are_refused(marks, message):
    with pytest.raises(ProFinderError, match=message):
        known(3, a={}, **marks)
