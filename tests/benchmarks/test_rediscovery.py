"""The scorer of coded sheets, against counts made by hand."""

import pytest

from profinder import ProFinderError
from profinder.evaluation.agreement import column_score, with_type
from profinder.evaluation.rediscovery import rediscover, score
from profinder.readers.codebook import read_codebook
from profinder.readers.column_spec import ColumnSpec


@pytest.mark.parametrize(
    ("kind", "guess", "gold", "f1"),
    [
        ("count", "two people", "2", 100), ("count", "2,117 members", "2117", 100), ("count", "3; 2", "2", 200 / 3),
        ("count", "0", "0", 0), ("measure", "0.75 in", ".75", 100), ("measure", "4", "4.5", 0),
        ("date", "July 4, 2019", "2019-07-04", 100), ("date", "July 2019", "2019-07-04", 0),
        ("time", "19:40", "7:40 pm", 100), ("time", "7:41", "7:40", 0),
        ("text", "the city of Leeds", "LEEDS", 100), ("text", "a road near north east Leeds", "Leeds", 0),
        ("category", "Fall; Cut", "fall; cut", 100), ("category", "Fall", "fall; cut", 0),
    ],
)  # fmt: skip
def test_values_agree_by_their_type(kind, guess, gold, f1):
    assert column_score([guess], [gold], ColumnSpec(type=kind)).f1 == pytest.approx(f1)


def test_a_category_is_scored_from_its_commonest_label_up():
    gold = ["fall", "fall", "fall", "cut", "cut", "fall", "fall", "cut", "cut"]
    cells = ["ladder", "", "roof", "knife", "a knife", "ladder", "", "knife", "saw"]
    # Only "knife" is fitted twice. Three of four are then right, where always "fall" gets two.
    assert score(cells, gold, ColumnSpec(type="category"), range(5), range(5, 9)) == 50


def test_the_column_is_picked_on_the_fitted_rows_alone():
    table = {"early": ["1", "2", "9", "9"], "late": ["9", "9", "3", "4"]}
    assert rediscover(table, ["1", "2", "3", "4"], ColumnSpec(type="count"), [0, 1], [2, 3]) == ("early", 0)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [(["1", "", "12"], "measure"), (["2019-07-04", "4 June 2019"], "date"), (["7:40 pm"], "time"), (["a", "b"] * 5, "category"), (["Leeds", "York"], "text")],
)  # fmt: skip
def test_a_column_with_no_type_takes_that_of_its_cells(cells, kind):
    assert with_type(ColumnSpec(), cells).type == kind


@pytest.mark.parametrize(
    ("text", "message"),
    [("killed: {type: amount}", "killed.type"), ("killed: {kind: count}", "line 1: killed has no key 'kind'"), ("- killed", "a line for each column")],
)  # fmt: skip
def test_a_bad_codebook_is_refused_by_its_key(tmp_path, text, message):
    (tmp_path / "codebook.yaml").write_text(text)
    with pytest.raises(ProFinderError, match=message):
        read_codebook(tmp_path / "codebook.yaml")
