"""The audit's rows, and the file of corrections, over rounds of `fill` with a stand-in for its learners."""

import openpyxl
import pandas as pd
import pytest

from profinder import ProFinderError, ProFinderWarning
from profinder.readers.table import AUDIT, CHECKED
from profinder.review.record import text_digest

from reviewing import examples, fill_file, report


@pytest.fixture
def run(tmp_path):
    """Fills a table, and gives it back filled. `lines` are corrections, as dicts."""

    def run(table, lines=(), separator=",", **options):
        table.to_csv(tmp_path / "in.csv", index=False)
        pd.DataFrame(lines).to_csv(tmp_path / "corrections.csv", index=False, sep=separator)
        corrections = tmp_path / "corrections.csv" if lines else None
        run.result, _ = fill_file(tmp_path / "in.csv", tmp_path, corrections=corrections, **options)
        return pd.read_csv(tmp_path / "filled.csv", dtype=str, keep_default_na=False)

    return run


def texts(size=200):
    return pd.DataFrame({"text": map(report, range(size))})


def audit(filled):
    return filled[filled[AUDIT] != ""].set_index(AUDIT).text.to_dict()


def line(number, value, column="Age", **more):
    given = {"doc_id": number + 1, "row": number + 2, "column": column, "value": value, "replaces": ""}
    return given | {"text_digest": f"[{text_digest(report(number))}]"} | more


def test_the_audit_stays_through_sorting_edits_and_another_seed_and_can_grow(run, tmp_path):
    first = run(texts())
    listed = pd.read_csv(tmp_path / "audit.csv")
    assert (
        list(listed.text) == [audit(first)[str(n)] for n in range(1, 61)] == list(first.text[listed.row - 2])
    )
    assert 15 < (listed.row > 101).sum() < 45
    assert audit(run(texts()[::-1])) == audit(first) != audit(run(texts(), seed=1))
    edited = run(first.assign(text=first.text + " Twice.")[::-1], seed=1)
    assert audit(run(edited)) == {n: f"{text} Twice." for n, text in audit(first).items()}
    larger = run(first, audit_rows=90)
    assert audit(first).items() < audit(larger).items() == audit(run(larger)).items()
    assert not audit(run(larger, audit_rows=0))


def test_copies_of_a_text_are_drawn_apart(run):
    table = pd.DataFrame({"text": [report(1)] * 100 + list(map(report, range(2, 102)))})
    first = run(table)
    assert 15 < (first[AUDIT][:100] != "").sum() < 45
    assert list(run(first[::-1])[AUDIT]) == list(first[AUDIT][::-1])


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_corrections_find_their_texts_in_a_sorted_sheet_and_stay_typed(run, tmp_path, separator):
    lines = [line(3, 77), line(4, ""), line(5, 25), line(6, "'=Bath", "town"), line(3, 78)]
    filled = run(run(texts(20))[::-1], lines, separator).set_index("text")
    assert list(filled.Age[list(map(report, (3, 4, 5, 6)))]) == ["78", "", "25", "26"]
    assert examples(run.result) == {"Age": 3, "Town": 1}
    tab = openpyxl.load_workbook(tmp_path / "filled.xlsx").active
    assert (tab["B18"].value, tab["B18"].font.i, tab["B18"].comment) == (78, False, None)
    assert (tab["C15"].value, tab["C15"].data_type) == ("=Bath", "s")
    assert run(filled.reset_index()).Age[16] == "78" and examples(run.result) == {"Age": 3, "Town": 1}


def test_a_later_edit_of_the_sheet_outlives_an_old_file_and_a_clash_is_refused(run):
    filled = run(run(texts(20)), [line(3, 77)])
    filled.loc[3, "Age"] = "23"  # The first guess was right after all.
    again = run(filled, [line(3, 77)])
    assert again.Age[3] == "23"
    with pytest.raises(ProFinderError, match="Age in row 5 is '23' in the sheet, and '77' in"):
        run(again, [line(3, 77)])
    assert run(again, [line(3, 50, replaces="23")]).Age[3] == "50"
    again.loc[8, CHECKED] = "x"
    with pytest.raises(ProFinderError, match="row 10"):
        run(again, [line(8, 1)])


def test_selected_words_become_the_columns_kind_of_value(run):
    lines = [
        line(1, "two brothers", selected="count"),
        line(2, "about 50 mln dlrs", selected="money"),
        line(3, "on 3 March 2019", selected="date"),
        line(4, "Two Bridges", "Town", selected="text"),
    ]
    filled = run(texts(20), lines)
    assert [*filled.Age[1:4], filled.Town[4]] == ["2", "50000000 USD", "2019-03-03", "Two Bridges"]


def test_a_file_needs_only_an_id_or_a_row_and_what_fits_nothing_is_named(run):
    assert run(texts(20), [{"Row": 4, "Column": "age", "Value": 9}]).Age[2] == "9"
    with pytest.warns(ProFinderWarning, match="2 of the corrections were not used.*Height of 2"):
        run(texts(20), [line(1, 5), line(1, 5, "Height"), line(99, 5, doc_id=3, row=4)])
    assert examples(run.result)["Age"] == 1
    with pytest.raises(ProFinderError, match="another report"):
        run(texts(20), [line(99, 5)])
    with pytest.raises(ProFinderError, match="needs the columns"):
        run(texts(20), [{"doc_id": 1, "Age": 5}])
