"""What earlier releases stored still opens whole. The files in `released/` must never be regenerated.

`format_2_results.json` is what the release that wrote `taught_format_2` and `checkpoint_format_2` made of them.
"""

import json
import shutil

import pandas as pd
import pytest

from profinder import ProFinder, ProFinderError, sample_texts

from samples import ROOT, TEXTS, train

RELEASED = ROOT / "tests" / "released"
EXPECTED = json.loads((RELEASED / "format_2_results.json").read_text())


def load(name):
    return ProFinder.load(RELEASED / name, device="cpu")


def assignments(model):
    rows = model.transform(EXPECTED["texts"], background=True)
    return rows[["doc_id", "event", "slot", "slot_name", "argument_text"]].to_numpy().tolist()


@pytest.fixture(params=["as stored", "saved again"])
def taught(request, tmp_path):
    """It has rules, corrections, two lists of edits, filled columns and boilerplate."""
    if request.param == "as stored":
        return load("taught_format_2")
    load("taught_format_2").save(tmp_path)
    return ProFinder.load(tmp_path, device="cpu")


def test_format_2_assigns_as_it_did_before_and_after_each_undo(taught):
    assert assignments(taught) == EXPECTED["edited"]
    assert assignments(taught.edit("undo")) == EXPECTED["undone_once"] != EXPECTED["edited"]
    assert assignments(taught.edit("undo")) == EXPECTED["undone_twice"] != EXPECTED["undone_once"]
    with pytest.raises(ProFinderError, match="no edit to undo"):
        taught.edit("undo")


def test_format_2_fills_its_columns_as_it_did(taught):
    filled = taught.fill(pd.DataFrame({"Report": EXPECTED["texts"]}))
    assert filled.drop(columns="Report").to_dict("list") == EXPECTED["filled"]


def test_format_2_keeps_its_rules_and_corrections(taught):
    rows = taught.transform([*EXPECTED["texts"][:2], "A cat fell from a cloud."]).set_index("argument_text")
    assert rows.slot_name["a cloud"] == "from_what"
    assert rows.slot_name["The chef"] == "victim" != rows.slot_name["one other worker"]


def test_a_checkpoint_of_format_2_resumes_to_the_same_model(tmp_path):
    shutil.copytree(RELEASED / "checkpoint_format_2", tmp_path / "checkpoint")
    train(tmp_path, f"resume={tmp_path}")
    history = json.loads((tmp_path / "model" / "model.json").read_text())["history"]
    for step, (*counters, log_likelihood, n_events, n_slots) in zip(
        history, EXPECTED["resumed"], strict=True
    ):
        assert step == [*counters, pytest.approx(log_likelihood, rel=1e-4), n_events, n_slots]


def test_a_model_of_format_1_still_opens():
    model = load("model_format_1")
    rows = model.transform(["Firefighters rescued two residents from the blaze."])
    assert list(rows.frame_name) == ["fire"] * 3
    assert list(rows.slot_name[::2]) == ["rescuer", "blaze, flame"]
    assert model.partial_fit(sample_texts()[:20]).n_frames_ == 2


def test_a_model_of_format_1_has_scripts_and_no_kinds_and_can_be_saved_again(tmp_path):
    model = load("model_format_1")
    assert all(sorted(row.script) == sorted(row.events) for row in model.frames().itertuples())
    assert model.kinds().empty
    assert model.predict(TEXTS) == [None] * 3
    model.save(tmp_path)
    pd.testing.assert_frame_equal(ProFinder.load(tmp_path).transform(TEXTS), model.transform(TEXTS))


def test_a_model_of_format_2_still_opens():
    model = load("model_format_2")
    rows = model.transform(["Firefighters rescued two residents from the blaze."])
    assert list(rows.frame_name) == ["fire"] * 3
    assert "firefighters" in model.kinds().set_index("kind").words[model.predict(TEXTS)[0]]


def test_a_model_of_format_3_keeps_its_table_its_names_and_its_filled_columns():
    model, texts = (
        load("model_format_3"),
        ["A fire killed two tenants in Leeds, and three firefighters were injured."],
    )
    table = model.incidents(texts)
    assert len(table.columns) == 19
    assert table.loc[0, ["kind", "Town", "killed (count)"]].tolist() == ["fire", "Leeds", 2]
    assert model.fill(pd.DataFrame({"text": texts})).loc[0, ["Cause", "Hurt"]].tolist() == ["fire", 3]


def test_a_checkpoint_of_format_1_still_resumes(tmp_path):
    shutil.copytree(RELEASED / "checkpoint_format_1", tmp_path / "checkpoint")
    assert train(tmp_path, f"resume={tmp_path}")["sizes"]["frames"] == 2
    history = json.loads((tmp_path / "model" / "model.json").read_text())["history"]
    before = json.loads((RELEASED / "checkpoint_format_1" / "checkpoint.json").read_text())["history"]
    assert history[: len(before)] == before != history
