"""Which cells are examples, however unevenly they were typed."""

import json

import pandas as pd
import pytest

from profinder import ProFinderError, ProFinderWarning
from profinder.readers.document import Document
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, GUESSES
from profinder.review.statuses import Statuses

from reviewing import examples, fill_file, fill_frame, report, value


def known(size=200, **columns):
    """`columns` have their cells by row."""
    rows = [{name: cells.get(at) for name, cells in columns.items()} for at in range(size)]
    documents = [Document(str(at), report(at)) for at in range(size)]
    return Statuses.of(Sheet.plain(rows, documents), [name for name in columns if " " not in name], {}).known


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


def recorded(guesses, cells):
    marks = {GUESSES: {at: json.dumps({"a": guess}) for at, guess in enumerate(guesses)}}
    return known(len(cells), a=dict(enumerate(cells)), **marks)["a"]


@pytest.mark.parametrize(
    ("guesses", "edit"),
    [
        (["06/04/2019", "07/05/2019", "25/05/2019"], "04/06/2019"),
        (["2019-04-06", "2019-05-07", "2019-05-25"], "4/6/2019"),
        (["Bolton", "Hull", "York"], "BOLTON"),
        (["46", "47", "48"], "46 months"),
        (["5", "6", "7"], "$5"),
        (["2019123456", "2019123466", "2019123476"], "2019123457"),
        (["1.5", "2.5", "4"], "2"),
        (["731", "845", "12345"], "00731"),
    ],
)
def test_any_edit_of_a_guess_is_a_correction(guesses, edit):
    assert recorded(guesses, [edit, *guesses[1:]]) == {0: "typed"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("guesses", "shown"),
    [
        ("2021-06-04|2021-07-25|2020-01-01", "04/06/2021|25/07/2021|01/01/2020"),
        ("2021-06-04|2021-07-25|2020-01-01", "4-Jun|25-Jul|1-Jan"),
        (
            "2021-06-04|2021-07-25|2020-01-01",
            "Friday, June 4, 2021|Sunday, July 25, 2021|Wednesday, January 1, 2020",
        ),
        ("06/04/2021|07/05/2021|01/02/2020|25/05/2021", "6/4/21|7/5/21|1/2/20|25/05/2021"),
        ("1.5|2.25|0.67|4", "2|2|1|4"),
        ("1.5|2.25|0.67|4", "1,5|2,25|0,67|4"),
        ("5|1200|-3", "$5.00|$1,200.00|($3.00)"),
        ("0.125|0.5|1", "12.5%|50.0%|100.0%"),
        ("02:30|14:05|00:00", "2:30:00 AM|2:05:00 PM|12:00:00 AM"),
        ("00731|00845|01234|12345", "731|845|1234|12345"),
        ("1234567890123|2234567890123|3234567890123|77", "1.23457E+12|2.23457E+12|3.23457E+12|77"),
        ("None|None|None|Cut", "|||Cut"),
    ],
)
def test_a_format_of_the_whole_column_is_no_correction(guesses, shown):
    guesses, shown = guesses.split("|"), shown.split("|")
    assert recorded([*guesses, guesses[0]], [*shown, "9"]) == {len(guesses): "typed"}


def table(size=30, n_typed=10, names=("Age", "Town")):
    typed = {name: [value(name, n) if n < n_typed else None for n in range(size)] for name in names}
    return pd.DataFrame({"Report": map(report, range(size)), **typed})


@pytest.fixture
def filled():
    """Without its attrs, as after a merge."""
    return pd.DataFrame(fill_frame(table())[1].to_dict("list"))


def test_what_may_be_an_edit_or_a_format_stays_and_teaches_nothing():
    _, filled = fill_frame(table(3, 0), ["Depth"])
    filled["Depth"] = ["0", "1", "2"]
    for _ in range(2):
        with pytest.warns(ProFinderWarning, match="2 of the guesses .* Depth in row 3"):
            result, filled = fill_frame(filled, ["Depth"])
        assert examples(result) == {"Depth": 0} and filled.Depth[1:].tolist() == ["1", "2"]
    assert examples(fill_frame(filled.assign(**{CHECKED: "x"}), ["Depth"])[0]) == {"Depth": 3}


def test_new_rows_under_the_header_are_filled(filled):
    result, again = fill_frame(pd.concat([table(43, 0)[40:], filled], ignore_index=True))
    assert examples(result) == {"Age": 10, "Town": 10} and again.Age[:3].tolist() == [60, 61, 62]


@pytest.mark.parametrize("rows", [slice(None), slice(10, None), slice(15, 15)])
def test_cleared_records_are_refused(filled, rows):
    filled.loc[rows, GUESSES] = ""
    with pytest.raises(ProFinderError, match="would pass for examples"):
        fill_frame(filled)


def test_a_copy_of_a_row_holds_guesses_still(filled):
    copies = filled.loc[[20, 21]].assign(Report=[report(20), report(50)], Town=None)
    copies.loc[20, GUESSES] = None
    result, again = fill_frame(pd.concat([filled, copies], ignore_index=True))
    assert examples(result) == {"Age": 10, "Town": 10} and again.Age[30:].tolist() == [40, 70]


def test_a_column_that_is_renamed_after_most_was_corrected_keeps_its_guesses():
    _, filled = fill_frame(table(n_typed=0))
    filled.loc[:24, "Age"] += 100
    renamed = filled.rename(columns={"Age": "Age then"})
    assert examples(fill_frame(renamed, ["Age then"])[0]) == {"Age then": 25}
    with pytest.raises(ProFinderError, match="'Age' is gone, and the new column 'Age then' has 5"):
        fill_frame(renamed, ["Town"])


@pytest.mark.parametrize("wipe", [lambda t: t.drop(columns="Age"), lambda t: t.assign(Age=None)])
def test_a_deleted_column_is_filled_anew_and_none_of_it_is_checked(wipe):
    _, filled = fill_frame(table().assign(Mine=range(20, 50)))
    filled.loc[12, CHECKED] = "x"
    result, again = fill_frame(wipe(filled))
    assert examples(result) == examples(fill_frame(again)[0]) == {"Age": 0, "Town": 11}
    assert again.Age.tolist() == list(range(20, 50))


def test_frames_that_were_filled_apart_can_be_merged():
    ages, towns = (fill_frame(table(names=[name]), [name])[1] for name in ("Age", "Town"))
    ages.loc[20, CHECKED] = "x"
    result, again = fill_frame(ages.merge(towns, on="Report"))
    assert examples(result) == examples(fill_frame(again)[0]) == {"Age": 11, "Town": 10}


def test_a_selection_of_a_frames_columns_keeps_its_guesses_apart():
    assert examples(fill_frame(fill_frame(table())[1][["Report", "Age"]], ["Age"])[0]) == {"Age": 10}


def test_the_apostrophe_that_guards_a_label_is_no_part_of_it(tmp_path):
    table(names=["Sign"]).to_csv(source := tmp_path / "in.csv", index=False)
    for folder in (tmp_path / "1", tmp_path / "2"):
        assert examples(fill_file(source, folder, ["Sign"])[0]) == {"Sign": 10}
        assert set(pd.read_csv(source := folder / "filled.csv").Sign) == {"'+ve", "'-ve"}
        assert set(pd.read_excel(folder / "filled.xlsx", engine="calamine").Sign) == {"+ve", "-ve"}


def test_a_sheet_of_format_3_that_was_sorted_without_its_record_is_refused():
    marks = {GUESSES: {at: json.dumps({"a": str(at)}) for at in range(15, 30)}}
    with pytest.raises(ProFinderError, match="no longer fits its rows"):
        known(30, a={at: 29 - at for at in range(30)}, **marks)


def test_placeholders_among_typed_cells_stay():
    assert set(known(30, a=typed(range(30)) | dict.fromkeys(range(3, 30, 4), "N/A"))["a"]) == set(range(30))
