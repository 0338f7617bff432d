import copy

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from profinder import ProFinder, ProFinderError, sample_texts

TEXTS = sample_texts()[::4]
KEY = ["doc_id", "trigger_start", "argument_start", "argument_end", "argument_relation"]


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


@pytest.fixture(scope="module")
def before(fitted):
    return fitted.transform(TEXTS, background=True)


def busiest(rows, frame):
    return rows[rows.frame == frame].slot.value_counts().index.tolist()


def assert_others_stay(before, after, named):
    kept = before[~named].reset_index(drop=True)
    pd.testing.assert_frame_equal(
        kept[KEY].drop_duplicates().merge(after), kept[[*KEY, *kept.columns.drop(KEY)]]
    )


def test_merged_frames_are_one_and_their_slots_keep_their_names(model, before):
    slot = busiest(before, "F3")[0]
    model.rename({slot: "Mine"}).edit([{"merge": ["f1", "F3"]}])
    after = model.transform(TEXTS, background=True)
    assert_others_stay(before, after, before.frame == "F3")
    moved = after[before.frame == "F3"]
    assert set(moved.frame) == {"F1"}
    assert moved.slot.str.startswith("F1.S").all()
    assert not set(moved.slot) & set(before.slot)
    assert (after.slot_name == "Mine").tolist() == (before.slot == slot).tolist()
    assert sorted(model.frames().frame) == ["F1", "F2", "F4", "F5"]
    assert model.n_frames_ == 4


def test_slots_of_merged_frames_can_be_merged_by_their_old_ids(model, before):
    first, second = busiest(before, "F1")[0], busiest(before, "F2")[0]
    after = model.edit([{"merge": "F1, F2"}, {"merge": [first, second]}]).transform(TEXTS, background=True)
    assert (after.slot == first).tolist() == before.slot.isin([first, second]).tolist()


def test_what_is_dropped_is_gone_and_what_is_sent_to_the_background_is_there(model, before):
    slot = busiest(before, "F1")[0]
    after = model.edit({"drop": [slot, "F2"], "background": "F4"}).transform(TEXTS, background=True)
    is_dropped = (before.slot == slot) | (before.frame == "F2")
    assert len(after) == (~is_dropped).sum()
    assert_others_stay(before, after, is_dropped | (before.frame == "F4"))
    assert (after.frame == "BKG").sum() == before.frame.isin(["BKG", "F4"]).sum()
    assert slot not in set(model.slots().slot)


def test_a_verb_comes_out_of_the_background_and_into_the_incidents(model, before):
    is_named = (before.frame == "BKG") & before.trigger_text.isin(["said", "say", "says", "saying"])
    after = model.edit([{"foreground": {"Say": "F2"}}]).transform(TEXTS, background=True)
    assert is_named.any()
    assert set(after[is_named].frame + " " + after[is_named].event_name) == {"F2 say"}
    assert set(after[is_named & (after.argument_relation == "nsubj")].slot_name) == {"say>nsubj"}
    assert_others_stay(before, after, is_named)
    [speaker] = set(after[is_named & (after.argument_relation == "nsubj")].slot)
    assert model.rename({speaker: "Speaker"}).incidents(TEXTS, "F2").Speaker.notna().any()


def test_edits_are_saved_and_undone_a_list_at_a_time(model, before, tmp_path):
    (tmp_path / "edits.yaml").write_text("- merge: [F1, F2]\n- rename: {F1: Both}\n- foreground: say\n")
    first = model.edit(tmp_path / "edits.yaml").transform(TEXTS, background=True)
    model.edit([{"drop": "both"}]).save(tmp_path / "model")
    loaded = ProFinder.load(tmp_path / "model", device="cpu")
    loaded.report(TEXTS, tmp_path / "report.html")
    pd.testing.assert_frame_equal(loaded.edit("undo").transform(TEXTS, background=True), first)
    pd.testing.assert_frame_equal(loaded.edit("undo").transform(TEXTS, background=True), before)


@settings(max_examples=5, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.data())
def test_after_any_edits_the_rows_the_description_and_the_report_agree(fitted, tmp_path_factory, data):
    model = copy.copy(fitted).edit({"foreground": "say"})
    for _ in range(3):
        frames = sorted(model.frames().frame)
        one, other = data.draw(st.permutations(frames))[:2]
        slots = model.slots().query("frame == @one").slot.tolist()[-2:]
        edits = [
            {"merge": [one, other]},
            {"merge": slots},
            {"drop": one},
            {"drop": slots},
            {"background": one},
        ]
        model.edit(data.draw(st.sampled_from(edits)))
    rows, frames = model.transform(TEXTS[:12]), model.frames()
    assert set(rows.slot) <= set(model.slots().slot)
    assert set(rows.event) <= {event for events in frames.events for event in events}
    assert all(sorted(row.script) == sorted(row.events) for row in frames.itertuples())
    assert (rows.slot.str.split(".").str[0] == rows.frame).all()
    assert model.templates(TEXTS[:12]).groupby("doc_id").share.sum().le(1.001).all()
    model.report(TEXTS[:12], tmp_path_factory.mktemp("edited") / "report.html")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([], "no edits"),
        ("undo", "no edit to undo"),
        ([{"marge": ["F1", "F2"]}], "no edit 'marge'"),
        ([{"merge": ["F1"]}], "two or more"),
        ([{"merge": ["F1", "F1.S1"]}], "two or more"),
        ([{"merge": ["F1.S1", "F2.S1"]}], "Merge the frames first"),
        ([{"drop": "F1"}, {"drop": "F99"}], "has no F99"),
        ([{"drop": "F1"}, {"drop": "F1"}], "in the background"),
        ([{"background": "F1.S1"}], "a frame is wanted"),
        ([{"drop": "F1, F2, F3, F4, F5"}], "last frame"),
        ([{"foreground": "sayy"}], "Did you mean say"),
        ([{"rename": "Fire"}], "ids with their names"),
        ([{"drop": None}], "names nothing"),
    ],
)
def test_a_bad_list_changes_nothing(model, edits, message):
    with pytest.raises(ProFinderError, match=message):
        model.edit(edits)
    assert model.n_frames_ == 5
