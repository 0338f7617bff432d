import copy

import pandas as pd
import pytest

from profinder import ProFinder, ProFinderError, ProFinderWarning, sample_texts
from profinder.teaching.guidance import Guidance

YAML = """
frames:
  trial:
    events: Convict, sentence, acquit
    slots:
      court: [jury, sentence > nsubj]
      defendant: [convict>dobj, sentence>dobj, zebra]
"""


def test_seeds_name_a_frame_and_the_others_are_still_found(tmp_path):
    (tmp_path / "guide.yaml").write_text(YAML)
    with pytest.warns(ProFinderWarning, match="1 of the seeds .* zebra"):
        ProFinder(n_frames=5, guidance=tmp_path / "guide.yaml").fit(sample_texts()).save(tmp_path / "model")
    model = ProFinder.load(tmp_path / "model")
    rows = model.transform(["The judge acquitted a mechanic.", "Voters elected the challenger."])
    assert rows[["frame_name", "slot_name"]].to_numpy().tolist()[:2] == [
        ["trial", "court"],
        ["trial", "defendant"],
    ]
    assert rows.frame_name.iloc[-1] != "trial"
    assert {"firefighter", "storm", "offer"} <= {word for words in model.frames().words for word in words}
    assert model.templates(["A jury convicted the driver."], frame="trial")["F1: defendant"].tolist() == [
        "the driver"
    ]


def test_examples_teach_a_role_that_the_model_would_not_have_drawn():
    """Unguided, firefighters and investigators are alike: people who act at a fire."""
    texts = sample_texts()
    fires = [i for i, text in enumerate(texts) if "firefighters" in text.lower()]
    labelled, others = fires[:10], [texts[i] for i in fires[10:]]
    guidance = {"examples": [(i, "crew", "FIREFIGHTERS") for i in labelled], "complete": labelled}
    guidance["examples"].append((fires[0], "crew", "zebra"))
    with pytest.warns(ProFinderWarning, match=r"zebra in \d+ \(not in its document\)"):
        model = ProFinder(n_frames=5, guidance=guidance).fit(texts)
    crews = model.incidents(others).query("incident == 1").crew
    assert (crews.str.lower() == "firefighters").mean() > 0.9
    assert model.fill(pd.DataFrame({"text": others})).crew.tolist() == crews.tolist()


@pytest.mark.parametrize(
    ("guidance", "message"),
    [
        ({"frame": {}}, "Did you mean guidance.frames"),
        ({"frames": ["fire"]}, "guidance.frames must be"),
        ({"frames": {"fire": {"slot": {}}}}, "Did you mean guidance.frames.fire.slots"),
        ({"frames": {"fire": {"events": ["zebra"]}}}, "no seed that"),
        ({"wrong": [(0, "crew", "x")]}, "no longer has `wrong`"),
        ({"examples": [("nowhere", "crew", "x")]}, "no such id"),
        ({"examples": [{"document": 0, "role": "crew"}]}, "needs a document, a role and a text"),
        ({}, "no frames and no examples"),
        ({"frames": {"fire": {"slots": {"crew": {"type": "animal"}}}}}, "no type animal"),
        ({"frames": {"fire": {"slots": {"crew": {"allways": "x"}}}}}, "Did you mean .*crew.always"),
    ],
)
@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_bad_guidance(guidance, message):
    with pytest.raises(ProFinderError, match=message):
        ProFinder(guidance=guidance).fit(sample_texts())


def test_yaml_values_stay_strings(tmp_path):
    (tmp_path / "guide.yaml").write_text("examples:\n  - {document: 007, role: answer, text: no}\n")
    assert Guidance.of(tmp_path / "guide.yaml").examples == (("007", "answer", "no"),)


RULES = {
    "frames": {
        "fire": {
            "needs": ["evacuate", "destroy"],
            "events": ["rescue"],
            "slots": {
                "lost": {"always": ["destroy>dobj"]},
                "people": {"seeds": ["evacuate>dobj", "rescue>prep_zebra"], "type": "Person"},
            },
        }
    }
}


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    with pytest.warns(ProFinderWarning, match="rescue>prep_zebra"):
        model = ProFinder(n_frames=5, guidance=RULES).fit(sample_texts())
    model.save(folder := tmp_path_factory.mktemp("ruled"))
    return ProFinder.load(folder), model.guidance_


def test_a_rule_holds_even_where_everything_else_speaks_against_it(ruled, engine):
    if engine.backend in ("torch_struct", "triton"):
        pytest.skip("They are too slow here for a model of this size")
    model = copy.copy(ruled[0])
    model.settings = model.settings | {"model.backend": engine.backend}
    text = "Voters elected the senator. The ballot destroyed his rival. The candidate conceded the election."
    rows = model.transform([text])
    assert rows[rows.frame_name == "fire"].query("argument_lemma == 'rival'").slot_name.tolist() == ["lost"]


def test_a_slot_takes_only_its_type_and_a_frame_needs_its_trigger(ruled):
    rows = ruled[0].transform([*sample_texts(), "Police evacuated the old warehouse."], background=True)
    assert set(rows[rows.slot_name == "people"].argument_type) == {"person"}
    has_trigger = (
        rows.trigger_text.str.lower().str.match("evacuat|destroy").groupby(rows.doc_id).transform("any")
    )
    assert (rows.frame_name == "fire")[has_trigger].any()
    assert rows.trigger_text.str.match("rescu")[~has_trigger].any()
    assert not (rows.frame_name == "fire")[~has_trigger].any()


def test_every_entry_is_reported(ruled):
    report = ruled[1].set_index("entry")
    assert report.used.to_dict() == {
        "rescue": True, "evacuate": True, "destroy": True, "destroy>dobj": True, "evacuate>dobj": True,
        "rescue>prep_zebra": False, "person": True,
    }  # fmt: skip
    assert report.held["destroy>dobj"] == report.matches["destroy>dobj"] > 0
    assert "there are rescue>" in report.note["rescue>prep_zebra"]


def test_one_named_frame_may_be_the_whole_model():
    texts = [text for text in sample_texts() if "jury" in text.lower() or "court" in text.lower()]
    guidance = {"frames": {"trial": {"events": "convict, sentence", "slots": {"defendant": "convict>dobj"}}}}
    with pytest.warns(ProFinderWarning):
        model = ProFinder(n_frames=1, guidance=guidance).fit(texts)
    assert model.frames().name.tolist() == ["trial"]
    assert model.incidents(["A jury convicted the driver."], "trial").defendant.tolist() == ["the driver"]


def test_a_seed_outside_the_sample_is_seen(monkeypatch):
    monkeypatch.setattr("profinder.training.SAMPLE_CHARACTERS", 30_000)
    texts = sample_texts()
    texts[1] = "A keeper groomed a zebra. She groomed a horse, and then groomed a mule."
    guidance = {"frames": {"zoo": {"events": "groom", "slots": {"animal": "groom>dobj"}}}}
    model = ProFinder(n_frames=4, guidance=guidance).fit(texts)
    assert model.guidance_.used.all()
    assert model.transform(["He groomed a zebra."]).slot_name.iloc[-1] == "animal"


def test_corrections_hold_and_leave_the_rest_of_an_earlier_model_alone(fitted, tmp_path):
    texts = sample_texts()
    model = copy.copy(fitted).rename({"F1": "First", "F2.S1": "Kept"})
    before = model.transform(texts, background=True)
    guidance = {"frames": {"first": {"slots": {"new role": {"always": "convict>dobj"}}}}}
    model.set_params(guidance=guidance, warm_start=True).fit(texts).save(tmp_path / "model")
    after = ProFinder.load(tmp_path / "model").transform(texts, background=True)

    convicted = after[after.trigger_text.str.match("convicte") & (after.argument_relation == "dobj")]
    assert set(convicted.frame_name + " " + convicted.slot_name) == {"First new role"}
    assert (after.slot != before.slot).mean() < 0.03
    assert model.slots().set_index("slot").name["F2.S1"] == "Kept"
    assert model.incidents(["A jury convicted the driver."])["new role"][0] == "the driver"


def test_an_earlier_model_must_have_the_frame(fitted):
    model = copy.copy(fitted).set_params(guidance={"frames": {"zoo": {"events": "say"}}}, warm_start=True)
    with pytest.raises(ProFinderError, match="earlier model has no frame zoo"):
        model.fit(sample_texts())


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_a_slot_for_the_killed_leaves_the_living_out():
    people = ["driver", "farmer", "teacher", "nurse", "soldier", "student", "tourist"]
    others = ["Police arrested a {}.", "Crews rescued a {}.", "The blast injured a {}."]
    texts = [
        f"The blast killed a {people[at % 7]} in street {at}. {others[at % 3].format(people[(at + 3) % 7])}"
        for at in range(63)
    ]
    guidance = {"frames": {"attack": {"events": ["kill", "injure"], "slots": {"killed": ["kill>dobj"]}}}}
    model = ProFinder(2, guidance=guidance, settings={"cleaning.repeated_sentences": False})
    rows = model.fit_transform(texts).query("slot_name == 'killed'")
    assert rows.trigger_text.tolist() == ["killed"] * 63
