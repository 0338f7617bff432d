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
    rows = ProFinder(n_frames=6, guidance=guidance).fit(texts).transform(others)
    is_crew, is_firefighter = rows.slot_name == "crew", rows.argument_lemma == "firefighter"
    assert is_crew[is_firefighter].mean() > 0.6
    assert is_firefighter[is_crew].mean() > 0.6


@pytest.mark.parametrize(
    ("guidance", "message"),
    [
        ({"frame": {}}, "Did you mean guidance.frames"),
        ({"frames": ["fire"]}, "guidance.frames must be"),
        ({"frames": {"fire": {"slot": {}}}}, "Did you mean guidance.frames.fire.slots"),
        ({"frames": {"fire": {"events": ["zebra"]}}}, "no seed or example"),
        ({"frames": {"fire": {"slots": {"crew": []}}}, "examples": [(0, "cook", "x")]}, "role cook"),
        ({"examples": [("nowhere", "crew", "x")]}, "no such id"),
        ({"examples": [{"document": 0, "role": "crew"}]}, "needs a document, a role and a text"),
        ({}, "no frames and no examples"),
    ],
)
@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_bad_guidance(guidance, message):
    with pytest.raises(ProFinderError, match=message):
        ProFinder(guidance=guidance).fit(sample_texts())


def test_yaml_values_stay_strings(tmp_path):
    (tmp_path / "guide.yaml").write_text("examples:\n  - {document: 007, role: answer, text: no}\n")
    assert Guidance.of(tmp_path / "guide.yaml").examples == (("007", "answer", "no"),)
