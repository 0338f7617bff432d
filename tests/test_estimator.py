import copy
import re
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest
import spacy
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import normalized_mutual_info_score

from profinder import ProFinder, ProFinderError, ProFinderWarning, pipeline, sample_texts, training
from profinder.learning import shards
from profinder.training import warn_of_background_verbs

from samples import ROOT, TEXTS


def test_the_readmes_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    names = {}
    exec(code, names)
    assert "two residents" in set(names["rows"].argument_text)


def test_the_samples_scenarios_get_frames_of_their_own(fitted):
    frames = fitted.frames()
    homes = [
        next(row.frame for row in frames.itertuples() if word in row.words)
        for word in ("firefighter", "vote", "offer", "judge", "storm")
    ]
    assert len(set(homes)) == 5
    assert frames.share.is_monotonic_decreasing
    assert set(fitted.slots().frame) == set(frames.frame)


def test_offsets_give_back_the_users_text(fitted):
    texts = {
        "a": "\U0001f525 " + TEXTS[0].replace(" ", "\r\n"),
        "b": TEXTS[1].upper(),
        "c": "\u0130 " + TEXTS[2],
    }
    rows = fitted.transform(texts, background=True)
    assert set(rows.doc_id) == set(texts)
    for row in rows.to_dict("records"):
        for part in ("trigger", "argument", "sentence"):
            assert texts[row["doc_id"]][row[f"{part}_start"] : row[f"{part}_end"]] == row[f"{part}_text"]
    assert rows.probability.between(0, 1).all()


def test_rows_have_negation_time_and_place(fitted):
    rows = fitted.transform(["Firefighters did not rescue the old dog in Paris on Monday."], background=True)
    row = rows[rows.argument_head == "dog"].iloc[0]
    assert (row.argument_text[:11], row.negated, row.time, row.place) == (
        "the old dog",
        True,
        "Monday",
        "Paris",
    )


def test_empty_documents_keep_the_ids_aligned(fitted):
    with pytest.warns(ProFinderWarning, match="documents (are empty|have no clause)") as caught:
        rows = fitted.transform(pd.Series(["", TEXTS[0], None, "Blue.", TEXTS[1]], index=list("vwxyz")))
    assert [str(warning.message)[:22] for warning in caught] == [
        "2 of the documents are",
        "1 of the documents hav",
    ]
    assert list(rows.doc_id.unique()) == ["w", "z"]
    assert (
        list(fitted.transform([]).columns) == list(fitted.transform(["Blue."]).columns) == list(rows.columns)
    )


def test_parsed_docs_give_the_rows_of_their_text(fitted):
    texts = sample_texts()[:5]
    pd.testing.assert_frame_equal(
        fitted.transform(spacy.load("en_core_web_md").pipe(texts)), fitted.transform(texts)
    )


def test_a_saved_model_gives_the_same_extractions_and_keeps_its_names(fitted, tmp_path):
    row = fitted.transform(TEXTS).iloc[0]
    model = copy.copy(fitted).rename({row.frame.lower(): "Fire", row.slot: "Rescuer"})
    model.save(tmp_path / "model")
    loaded = ProFinder.load(tmp_path / "model", device="cpu")
    pd.testing.assert_frame_equal(loaded.transform(sample_texts()), model.transform(sample_texts()))
    assert loaded.transform(TEXTS).iloc[0][["frame_name", "slot_name"]].tolist() == ["Fire", "Rescuer"]
    assert loaded.templates(TEXTS, frame="Fire").iloc[0][f"{row.frame}: Rescuer"] == "Firefighters"
    assert loaded.rename({row.frame: None}).frames().equals(model.rename({row.frame: ""}).frames())
    with pytest.raises(ProFinderError, match="no frame, event or slot F99"):
        loaded.rename({"F99": "Nothing"})
    with pytest.raises(ProFinderError, match="Did you mean"):
        ProFinder.load(tmp_path)


@pytest.mark.parametrize(
    "verbs",
    [("ignite", "treat"), ("storm", "strand"), ("takeover", "approve"), ("vote", "concede")],
    ids="-".join,
)
def test_the_samples_scripts_are_in_a_sensible_order(fitted, verbs):
    events = {event.id: event for frame in fitted._trained.frames for event in frame.events}
    first, later = (
        max(events, key=lambda e: events[e].words.get(verb, 0) * events[e].count) for verb in verbs
    )
    [script] = [order for order in fitted.frames().script if first in order]
    assert script.index(first) < script.index(later)


AS_THEY_ARE = {"encoder.name": None, "cleaning.repeated_sentences": False, "cleaning.duplicates": False}


def test_a_narrator_fills_a_slot_and_names_no_frame():
    texts = [f"{text} I saw it, and I ran, and I hid my face." for text in sample_texts()[::3]]
    model = ProFinder(settings=AS_THEY_ARE).fit(texts)
    assert any("i" in words for words in model.slots().words)
    assert not any({"i", "my"} & set(words) for words in model.frames().words)


def test_a_verb_that_every_document_has_is_not_background():
    texts = [f"{text} The crash killed a driver." for text in sample_texts()]
    model = ProFinder(settings=AS_THEY_ARE).fit(texts)
    rows = model.transform(texts, background=True)
    assert (rows[rows.trigger_text == "killed"].frame != "BKG").all()
    assert (rows[rows.trigger_text == "said"].frame == "BKG").mean() > 0.9


def test_the_run_says_when_the_background_holds_a_frequent_verb(fitted):
    trained = fitted._trained
    counts = trained.counts.map(torch.clone)
    counts.emissions["event_head"][trained.featuriser.ids["event_head"]["arrest"], -1] += 1000
    with pytest.warns(ProFinderWarning, match="^1 of the frequent verbs are in the background.*arrest"):
        warn_of_background_verbs(replace(trained, counts=counts))


def test_scikit_learns_conventions(fitted, saved):
    blank = clone(ProFinder.load(saved, device="cpu"))
    with pytest.raises(NotFittedError):
        blank.frames()
    pd.testing.assert_frame_equal(blank.fit_transform(iter(sample_texts())), fitted.transform(sample_texts()))
    assert blank.set_params(seed=3).get_params()["seed"] == 3


def test_score_prefers_real_documents_to_a_mix_of_them(fitted):
    sentences = [text.split(". ") for text in sample_texts()[:40]]
    mixed = [". ".join(sentences[(i + k) % 40][k] for k in range(3)) for i in range(40)]
    assert fitted.score([". ".join(parts[:3]) for parts in sentences]) > fitted.score(mixed)


def test_partial_fit_learns_from_new_texts():
    first, later, held_out = sample_texts()[:100], sample_texts()[100:150], sample_texts()[150:]
    model = ProFinder(n_frames=5).partial_fit(first)
    before = model.score(later), model.score(held_out)
    model.partial_fit(later)
    assert model.score(later) > before[0]
    assert model.score(held_out) > before[1]


def test_a_streamed_corpus_gives_the_frames_of_one_held_in_memory(fitted, monkeypatch):
    monkeypatch.setattr(pipeline, "parse", partial(pipeline.parse, size=10_000))
    monkeypatch.setattr(shards, "RESIDENT_BYTES", 0)
    streamed, whole = (
        model.transform(sample_texts(), background=True)
        for model in (clone(fitted).fit(sample_texts()), fitted)
    )
    assert normalized_mutual_info_score(streamed.slot, whole.slot) > 0.99
    monkeypatch.setattr(training, "SAMPLE_CHARACTERS", 40_000)
    sampled = clone(fitted).fit(sample_texts())
    assert len(sampled._trained.featuriser.types) < len(fitted._trained.featuriser.types)
    assert len(sampled.transform(sample_texts(), background=True)) == len(whole)


@pytest.mark.parametrize(
    "texts", [["Rain fell."], TEXTS, [TEXTS[0]] * 4, [" ".join(sample_texts()[:30])]], ids=len
)
def test_a_tiny_corpus_works_and_is_called_tiny(texts, tmp_path):
    with pytest.warns(ProFinderWarning, match="tiny"):
        model = ProFinder().fit(texts)
    assert len(model.transform(texts, background=True)) > 0
    model.report(texts, tmp_path / "report.html")


@pytest.mark.parametrize(
    ("parameters", "texts", "message"),
    [
        ({}, ["Blue.", "42"], "No clauses were found"),
        ({}, [], "No clauses were found"),
        ({}, "One string.", "Expected many texts"),
        ({}, [1], "Text 0 is a int"),
        ({"n_frames": 0}, TEXTS, "n_frames"),
        ({"device": "gpu"}, TEXTS, "device must be"),
        ({"settings": {"model.stickyness": 0.5}}, TEXTS, "Did you mean model.stickiness"),
    ],
)
def test_bad_arguments(parameters, texts, message):
    with pytest.raises(ProFinderError, match=message):
        ProFinder(**parameters).fit(texts)


def test_the_spacy_component_survives_saving(fitted, saved, tmp_path):
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("profinder", config={"model": str(saved), "device": "cpu"})
    nlp.to_disk(tmp_path / "pipeline")
    doc = spacy.load(tmp_path / "pipeline", config={"components.profinder.model": None})(TEXTS[0])
    rows = fitted.transform(TEXTS[:1])
    assert [(span.text, span.label_) for span in doc.spans["slots"]] == list(
        zip(rows.argument_text, rows.slot, strict=True)
    )
    assert doc.spans["events"][0].text == doc._.extractions[0]["trigger"]["text"] == "rescued"
    assert sum(doc._.frames.values()) == pytest.approx(1)


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_frames_use_the_corpus_own_spelling_and_so_may_seeds():
    guidance = {"frames": {"theft": {"slots": {"loot": ["data"]}}}}
    model = ProFinder(guidance=guidance, settings=AS_THEY_ARE).fit(
        ["Hackers have stolen the data."] * 30 + sample_texts()[:30]
    )
    assert model._trained.featuriser.spellings["datum"] == "data"
    assert model.slots().set_index("name").words["loot"][0] == "data"


def test_texts_that_give_no_rows_get_a_warning(fitted):
    with pytest.warns(ProFinderWarning, match="only once"):
        assert fitted.transform(iter([])).empty
    with pytest.warns(ProFinderWarning, match="1 of the documents have no clause"):
        assert fitted.transform(["s/e.txt"]).empty


def test_a_sentence_too_long_to_read_whole_gets_a_warning(fitted):
    with pytest.warns(ProFinderWarning, match="1 of the documents have a sentence of over"):
        fitted.transform(
            [
                f"Police arrested {', '.join(f'Anna Berg{at}' for at in range(800))} and Tom.",
                " ".join(TEXTS * 25),
            ]
        )


@pytest.mark.parametrize(
    "mistake",
    [
        lambda _: ProFinder(sample_texts()).fit(sample_texts()),
        lambda _: ProFinder(pd.Series(sample_texts())).fit(sample_texts()),
        lambda _: ProFinder(settings="a=b").fit(TEXTS),
        lambda _: ProFinder(guidance="missing.yaml").fit(TEXTS),
        lambda _: ProFinder(guidance=["fire"]).fit(TEXTS),
        lambda model: model.transform(None),
        lambda model: model.transform(3),
        lambda model: model.rename(["Fire"]),
        lambda model: model.edit("missing.yaml"),
        lambda model: model.fill(TEXTS, "Age"),
    ],
)
def test_a_mistaken_call_gets_a_short_message(fitted, mistake):
    with pytest.raises(ProFinderError) as caught:
        mistake(fitted)
    assert len(str(caught.value)) < 200


def test_the_component_works_in_forked_processes_and_needs_lemmas(fitted, saved):
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("profinder", config={"model": str(saved), "device": "cpu"})
    alone, forked = (
        [doc._.extractions for doc in nlp.pipe(TEXTS, n_process=n, batch_size=2)] for n in (1, 2)
    )
    assert [[row["slot"] for row in rows] for rows in forked] == [
        [row["slot"] for row in rows] for rows in alone
    ]
    assert all(alone)
    with pytest.raises(ProFinderError, match="no lemmas"):
        nlp(TEXTS[0], disable=["lemmatizer"])
