"""The FrameNet and SemFrame jobs on tiny lexicons, and what they give to the main job."""

import copy
import json

import pandas as pd
import pytest
import torch

from profinder import ProFinder, ProFinderError, VerbClasses, sample_texts
from profinder.cli import main
from profinder.features.verb_classes import Member, VerbClass
from profinder.framenet.examples import load_examples
from profinder.framenet.tagger import Tagger
from profinder.text.tabulation import clauses_of
from profinder.trained.description import Vote, describe
from profinder.trained.naming import Ballots, elect

import lexicons
from samples import ROOT, job, json_lines, parse, report_data, train, wandb_records


@pytest.fixture(scope="module")
def runs(tmp_path_factory, own_cache):
    folder = tmp_path_factory.mktemp("companions")
    lexicons.write_framenet(folder / "framenet_v17")
    lexicons.write_wordnet(folder / "wordnet")
    lexicons.write_verb_lists(folder)
    lexicons.write_dictionary(folder / "my verbs.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROFINDER_DATA", str(folder))
        job("framenet", folder / "framenet", "+experiment=framenet", "device=cpu", "wandb.mode=offline")
        dictionary = f"dictionary='{folder / 'my verbs.jsonl'}'"
        job("semframe", folder / "semframe", "+experiment=semframe", dictionary)
    return folder


def metrics_of(run):
    return json.loads((run / "metrics.json").read_text())


def test_the_papers_table(runs):
    metrics = metrics_of(runs / "framenet")
    assert metrics["test"]["annotated"] == metrics["test"]["parsed"] == 100
    given, alone = (metrics["test"][name]["annotated"] for name in ("frame_given", "target_only"))
    assert (
        given["most_frequent"]
        < 50
        < alone["maxent"]
        <= given["maxent"]
        == given["tagger"]
        == given["reranker"]
    )
    assert metrics["pruning"]["target_only"]["8"]["kept"] == 100
    assert (
        "| features | most frequent role | MaxEnt | tagger | re-ranker |"
        in (runs / "framenet" / "tables.md").read_text()
    )
    logged = {
        item.key or item.nested_key[0]
        for record in wandb_records(runs / "framenet")
        for item in record.history.item
    }
    assert {"accuracy/roles", "accuracy/frame_given/parsed/tagger", "test/parsed"} <= logged


def test_raw_text_is_scored_against_every_element(runs):
    scores = metrics_of(runs / "framenet")["test"]["raw_text"]
    assert (scores["clauses"], scores["frame_accuracy"], scores["verb_targets"]) == (2, 100, 100)
    # Of six elements, "abroad" is no noun phrase, and the parser hangs "of fraud" on the driver.
    assert (scores["roles"]["precision"], scores["roles"]["recall"], scores["reachable"]) == pytest.approx(
        (100, 400 / 6, 400 / 6)
    )


def test_shards_give_the_tables_that_the_whole_gives(runs, tmp_path, monkeypatch):
    whole = load_examples(runs / "framenet_v17", "en_core_web_md")
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path))
    monkeypatch.setattr("profinder.framenet.examples._SHARD", 100)
    sharded = load_examples(runs / "framenet_v17", "en_core_web_md", n_jobs=1)
    assert len(whole.clauses) > 200
    for table, expected in zip(sharded, whole, strict=True):
        pd.testing.assert_frame_equal(table, expected)


def tagged(folder, text, device="cpu"):
    return Tagger.load(folder, torch.device(device)).tag(list(clauses_of(parse(text))))


@pytest.mark.parametrize("released", [False, True], ids=["new", "format 1"])
def test_the_tagger_chooses_frames_by_context_and_knows_a_non_argument(runs, released, device):
    folder = ROOT / "tests" / "released" / "tagger_format_1" if released else runs / "framenet" / "tagger"
    text = "The nurse saved a child. The clerk saved the money. The court convicted him despite the mud. Dogs chased cats."
    assert tagged(folder, text, device) == [
        ("Rescuing", ("Agent", "Patient")), ("Storing", ("Agent", "Theme")), ("Verdict", ("Judge", "Defendant", None)), (None, (None, None)),
    ]  # fmt: skip
    assert tagged(folder, "Blue.", device) == []
    assert sorted(file.suffix for file in folder.iterdir()) == [".json", ".safetensors"]


def test_semframes_tables(runs):
    metrics = metrics_of(runs / "semframe")
    assert list(metrics["overlap"]) == ["0.5", "1.0", "1.5", "2.0"]
    assert list(metrics["baselines"]) == ["levin", "verbnet", "wordnet", "shuffled"]
    assert (metrics["dev"]["f1"], metrics["test"]["frames"], metrics["test"]["recall"]) == (100, 2, 50)
    assert "| shuffled control | 2 |" in (runs / "semframe" / "tables.md").read_text()


def test_a_verb_is_looked_up(runs, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["profinder", "verb", str(runs / "semframe"), "hoard"])
    main()
    assert capsys.readouterr().out == "V2  storage: hoard, save, store\n"
    monkeypatch.setattr("sys.argv", ["profinder", "verb", str(runs / "semframe"), "hoarded"])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert "is in no class" in f"{stopped.value} {capsys.readouterr().err}"


def test_classes_of_format_1_still_open():
    [found] = VerbClasses.load(ROOT / "tests" / "released" / "classes_format_1.json").of("hoard")
    assert (found.name, found.verbs, found.senses[0].synsets) == (
        "storage",
        ["hoard", "save", "store"],
        ["store%2:30:01::"],
    )
    assert "same_synset" in found.evidence[0].sources


def test_names_reach_every_output_and_a_weak_vote_leaves_the_label(runs, fitted, tmp_path):
    tagger = runs / "framenet" / "tagger"
    train(tmp_path, "model.n_frames=5", "device=cpu", f"names.framenet={tagger}", "names.min_share=0.03")
    frames = json.loads((tmp_path / "frames.json").read_text())["frames"]
    labels = {member.id: member.name for frame in describe(fitted._trained) for member in frame.members}
    members = [member for frame in frames for member in (*frame["events"], *frame["slots"])]
    named = {member["name"] for member in members if member["vote"]}
    assert {"Verdict", "Judge"} <= named
    for member in members:
        assert member["name"] == (member["vote"]["name"] if member["vote"] else labels[member["id"]])
        assert not member["vote"] or 0.03 <= member["vote"]["share"] <= 1
    assert "Judge" in {row["slot_name"] for row in json_lines(tmp_path / "extractions.jsonl")}
    assert any(column.endswith(": Judge") for column in pd.read_csv(tmp_path / "templates.csv"))
    assert "Judge" in [
        slot["name"] for frame in report_data(tmp_path / "report.html")["frames"] for slot in frame["slots"]
    ]

    model = ProFinder.load(tmp_path / "model")
    slot = model.slots().query("name == 'Judge'").slot.iloc[0]
    assert model.rename({slot: "Court"}).slots().set_index("slot").name[slot] == "Court"
    assert model.rename({slot: None}).slots().set_index("slot").name[slot] == "Judge"
    assert "Judge" not in set(model.suggest_names(sample_texts(), framenet=tagger, min_share=1).slots().name)


def test_a_wrong_path_stops_a_job_before_its_work(tmp_path, runs):
    for override, message in [
        (f"names.framenet={runs / 'framenet'}", "Did you mean"),
        ("names.semframe=none.json", "profinder semframe"),
        ("verb_classes.path=none.json", "profinder semframe"),
    ]:
        with pytest.raises(ProFinderError, match=message):
            train(tmp_path, override)
    assert not (tmp_path / "checkpoint" / "checkpoint.json").exists()


def classes_with(judging, saving, folder):
    lists = {
        "judgment": f"convict sentence acquit {judging} hear plead",
        "salvation": f"rescue extinguish evacuate {saving}",
    }
    VerbClasses(
        VerbClass(f"V{n}", name, None, [Member(f"{verb}.1", verb, 1, "", []) for verb in verbs.split()], [])
        for n, (name, verbs) in enumerate(lists.items())
    ).save(folder / "classes.json")
    return folder / "classes.json"


@pytest.fixture
def classes(tmp_path):
    return classes_with("arraign", "succour", tmp_path)


def test_an_event_takes_the_name_of_its_class(fitted, saved, classes, tmp_path):
    model = copy.copy(fitted).suggest_names([], semframe=classes, min_share=0.1)
    events = [event for frame in describe(model._trained) for event in frame.events if event.vote]
    assert {(event.name, event.vote.source) for event in events} >= {("salvation", "semframe")}
    assert all(
        {"rescue", "extinguish", "evacuate"} & event.words.keys()
        for event in events
        if event.name == "salvation"
    )
    (tmp_path / "new.txt").write_text("The jury convicted the driver.")
    names = [f"names.semframe={classes}", "names.min_share=0.1"]
    job("extract", tmp_path, f"model={saved}", f"data.path={tmp_path / 'new.txt'}", *names)
    assert '"name": "salvation"' in (tmp_path / "frames.json").read_text()


def test_an_unseen_verb_backs_off_to_its_class_with_the_file_gone(tmp_path):
    """A verb's own vector counts too, so each is compared with itself in the other class."""
    scores = []
    for verbs in (("arraign", "succour"), ("succour", "arraign")):
        classes = classes_with(*verbs, tmp_path)
        model = ProFinder(5, device="cpu", settings={"verb_classes.path": classes})
        model.fit(sample_texts()).save(tmp_path / verbs[0])
        classes.unlink()
        model = ProFinder.load(tmp_path / verbs[0])
        assert not set(verbs) & set(model._trained.featuriser.vocabularies["event_head"])
        assert "<class>" not in str(describe(model._trained))
        scores.append(
            [
                model.score([f"The jury heard the case. The judge will {verb} the defendant."])
                for verb in verbs
            ]
        )
    (arraign_in_court, succour_at_fires), (succour_in_court, arraign_at_fires) = scores
    assert arraign_in_court > arraign_at_fires
    assert succour_in_court > succour_at_fires


def test_the_distinctive_name_wins_among_those_with_enough_votes():
    ballots = {
        "bombs": Ballots(100, {"Theme": 30, "Explosive": 24, "Impactor": 10}),
        "goods": Ballots(900, {"Theme": 400}),
        "mixed": Ballots(100, {"Time": 19, "Place": 19}),
        "rare": Ballots(2, {"Victim": 2}),
        "unused": Ballots(0, {"Victim": 0}),
    }
    assert elect(ballots, "framenet", 0.2) == {
        "bombs": Vote("framenet", "Explosive", 0.24),
        "goods": Vote("framenet", "Theme", 0.4444),
    }


def test_classes_that_tell_nothing_change_nothing(fitted, tmp_path):
    """The prior's effect can then be measured seed by seed."""
    lone = [Member(f"{verb}.1", verb, 1, "", []) for verb in ("convict", "arraign")]
    VerbClasses([VerbClass("V1", "judgment", None, lone, [])]).save(tmp_path / "classes.json")
    model = ProFinder(5, device="cpu", settings={"verb_classes.path": tmp_path}).fit(sample_texts())
    assert model.score(sample_texts()) == pytest.approx(fitted.score(sample_texts()), abs=1e-3)
