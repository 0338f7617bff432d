"""What earlier releases stored still opens whole. The files in `released/` must never be regenerated.

`format_2_results.json` and `format_3_results.json` are what the releases that wrote those formats made of them.
The sheets in `sheets_format_3` are half reviewed: in rows 32 to 35 a guess was changed, one deleted, and some checked.
"""

import json
import shutil

import pandas as pd
import pytest

from profinder import ProFinder, ProFinderError, sample_texts
from profinder.model.file import read_folder
from profinder.readers.table import AUDIT, CHECKED, GUESSES
from profinder.trained.migration import migrate

from samples import ROOT, TEXTS, job, train

RELEASED = ROOT / "tests" / "released"
EXPECTED = json.loads((RELEASED / "format_2_results.json").read_text())
FORMAT_3 = json.loads((RELEASED / "format_3_results.json").read_text())
SHEETS = RELEASED / "sheets_format_3"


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
    """Texts are now read a little otherwise, so nine rows in ten must agree, and all that an undo changes."""
    stages = [EXPECTED[name] for name in ("edited", "undone_once", "undone_twice")]
    for before, expected in zip([stages[0], *stages], stages, strict=False):
        found = assignments(taught if expected is stages[0] else taught.edit("undo"))
        assert sum(row in found for row in expected) >= 0.9 * max(len(expected), len(found))
        undone = [row for row in expected if row not in before and "conveyor" not in row[-1]]
        assert all(row in found for row in undone) and (undone or expected is stages[0])
    with pytest.raises(ProFinderError, match="no edit to undo"):
        taught.edit("undo")


def test_format_2_fills_its_columns_as_it_did(taught):
    filled = taught.fill(pd.DataFrame({"Report": EXPECTED["texts"]}))
    assert filled.drop(columns=["Report", CHECKED, GUESSES, AUDIT]).to_dict("list") == EXPECTED["filled"]


def test_format_2_keeps_its_rules_and_corrections(taught):
    rows = taught.transform([*EXPECTED["texts"][:2], "A cat fell from a cloud."]).set_index("argument_text")
    assert rows.slot_name["a cloud"] == "from_what"
    assert rows.slot_name["The chef"] == "victim" != rows.slot_name["one other worker"]


def test_a_checkpoint_of_format_2_goes_on_to_as_likely_a_model(tmp_path):
    shutil.copytree(RELEASED / "checkpoint_format_2", tmp_path / "checkpoint")
    train(tmp_path, f"resume={tmp_path}")
    history = json.loads((tmp_path / "model" / "model.json").read_text())["history"]
    before = json.loads((RELEASED / "checkpoint_format_2" / "checkpoint.json").read_text())["history"]
    assert history[: len(before)] == before != history
    assert [step[:3] for step in history] == [step[:3] for step in EXPECTED["resumed"]]
    assert history[-1][3] > 1.02 * EXPECTED["resumed"][-1][3]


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
    assert len(table.columns.drop("incident_id")) == 19
    assert table.loc[0, ["kind", "Town", "killed (count)"]].tolist() == ["fire", "Leeds", 2]
    assert model.fill(pd.DataFrame({"text": texts})).loc[0, ["Cause", "Hurt"]].tolist() == ["fire", 3]


def test_a_checkpoint_of_format_1_still_resumes(tmp_path):
    shutil.copytree(RELEASED / "checkpoint_format_1", tmp_path / "checkpoint")
    assert train(tmp_path, f"resume={tmp_path}")["sizes"]["frames"] == 2
    history = json.loads((tmp_path / "model" / "model.json").read_text())["history"]
    before = json.loads((RELEASED / "checkpoint_format_1" / "checkpoint.json").read_text())["history"]
    assert history[: len(before)] == before != history


def agreement(table, expected):
    pairs = [
        ("" if pd.isna(cell) else str(cell), right)
        for name, cells in expected.items()
        for cell, right in zip(table[name], cells, strict=True)
    ]
    return sum(cell == right for cell, right in pairs) / len(pairs)


def test_format_3_keeps_renamed_kinds_and_columns_and_filled_columns_of_each_type():
    model = load("taught_format_3")
    table = model.incidents(FORMAT_3["texts"]).drop(columns=["evidence", "incident_id"])
    assert list(model.kinds().name) == FORMAT_3["kinds"] and "First kind" in FORMAT_3["kinds"]
    assert list(table) == list(FORMAT_3["table"]) and "Where" in table
    assert agreement(table, FORMAT_3["table"]) >= 0.9
    assert agreement(model.fill(pd.DataFrame({"Report": FORMAT_3["texts"]})), FORMAT_3["filled"]) >= 0.9


@pytest.mark.parametrize("name", ["filled.xlsx", "filled.csv"])
def test_a_half_reviewed_sheet_of_format_3_goes_on(name, saved, tmp_path):
    job(
        "fill",
        tmp_path,
        f"data.path={SHEETS / name}",
        f"model={saved}",
        "columns=[Age,Town,Day,Tools]",
        "reader.name=null",
    )
    quality, filled = (
        pd.read_csv(tmp_path / "quality.csv"),
        pd.read_excel(tmp_path / "filled.xlsx", engine="calamine"),
    )
    assert quality.examples.tolist() == [FORMAT_3["examples"][name] for name in quality.column]
    assert filled.Age[30] == 47 and pd.isna(filled.Town[31]) and pd.isna(filled.Age[7])


def test_a_data_frame_of_format_3_keeps_its_guesses_apart():
    model = load("model_format_2")
    model.fill(pd.read_parquet(SHEETS / "filled.parquet"), "Age", reader=None)
    assert model.filling_["quality"].examples[0] == 30


def test_a_lemma_that_an_earlier_model_misspelled_is_mended_as_it_loads():
    header, tensors = read_folder(RELEASED / "model_format_3")
    header["spellings"] = {"instal": "install", "injurie": "injury", "datum": "data"}
    header["vocabularies"] = {"heads": ["instal", "injurie", "datum"], "caseframes": ["instal>dobj"]}
    migrate(header, tensors)
    assert header["vocabularies"] == {"heads": ["install", "injury", "datum"], "caseframes": ["install>dobj"]}
