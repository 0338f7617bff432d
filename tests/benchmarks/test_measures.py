"""The measures of `profinder evaluate`, against counts made by hand."""

import json
import tarfile
from types import SimpleNamespace

import polars as pl
import pytest

from experiments import convert
from profinder import ProFinderError
from profinder.evaluation import cells, events
from profinder.evaluation.gold import Gold
from profinder.settings.model import Settings

from samples import TEXTS, job


def test_a_role_is_scored_on_the_fold_that_did_not_choose_its_column():
    # On even documents column a is right, and on odd ones b. Document 1's a is right as well.
    roles = pl.DataFrame({"document": [0, 1, 2, 3], "start": 0, "end": 5, "role": "victim"})
    found = pl.DataFrame(
        [(0, 0, "a"), (2, 0, "a"), (1, 0, "b"), (3, 0, "b"), (1, 1, "a"), (3, 9, "a"), (0, 9, "b")],
        schema=["document", "at", "slot"], orient="row",
    ).with_columns(word=pl.lit("man"))  # fmt: skip
    score = cells.cell_score(found, [pl.col("slot")], roles)
    assert (score.precision, score.recall) == pytest.approx((100 / 3, 25))
    assert cells.reach(found.filter(slot="a"), roles) == 75


def test_a_missed_or_background_trigger_stands_alone():
    triggers = pl.DataFrame(
        {"type": ["x"] * 3 + ["y"], "frame": ["F1", "BKG", None, "F1"], "event": ["E", "B", None, "E"]}
    ).with_row_index()
    score = events.b_cubed(triggers, "event")
    assert (score.precision, score.recall) == pytest.approx((75, 50))


@pytest.mark.parametrize(("script", "share"), [("ab", 100), ("ba", 0)])
def test_order_counts_only_pairs_that_are_frequent_and_clear(script, share):
    stories = ["ab"] * 8 + ["ba"] * 2 + ["ac"] * 9 + ["bd", "db"] * 6
    rows = [(n, at, "F1", event) for n, story in enumerate(stories) for at, event in enumerate(story)]
    clauses = pl.DataFrame(rows, schema=["document", "clause", "frame", "event"], orient="row")
    assert events.order(clauses, {"F1": [*script, "c", "d"]}) == {"pairs": 1, "share": share}


def test_evaluate_scores_a_saved_model_on_a_users_file(saved, tmp_path):
    text = "A gunman planned to rob the bank."
    event = {"type": "theft", "start": 20, "end": 23, "modality": "other"}
    roles = [{"role": "thief", "start": 0, "end": 8}, {"role": "nowhere", "start": 32, "end": 33}]
    record = {"text": text, "events": [event | {"arguments": roles}]}
    (tmp_path / "gold.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    job("evaluate", tmp_path / "run", f"data.path={tmp_path / 'gold.jsonl'}", f"model={saved}")
    found = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert (found["cells"]["reach"], found["events"]["reach"]) == (50, 100)
    assert (found["modality"]["f1"], found["modality"]["baseline"]["f1"]) == (100, 0)


def test_evaluate_keeps_the_number_of_scenarios_from_training(fitted, tmp_path, monkeypatch):
    given = []

    def train(parsed, options):
        given.append(options.settings)
        return SimpleNamespace(trained=fitted._trained)

    monkeypatch.setattr("profinder.pipeline.train", train)
    lines = (json.dumps({"text": text, "scenario": at}) for at, text in enumerate(TEXTS))
    (tmp_path / "gold.jsonl").write_text("\n".join(lines))
    job("evaluate", tmp_path / "run", f"data.path={tmp_path / 'gold.jsonl'}", "device=cpu")
    assert given == [Settings()]
    kinds = json.loads((tmp_path / "run" / "metrics.json").read_text())["kinds"]
    assert kinds.keys() == {"gold", "nmi", "nmi_given_number", "baseline"}
    assert (kinds["gold"], kinds["nmi"]) == (3, pytest.approx(100))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Hi", "events": [{"type": "x", "start": 0, "end": 9}]}', "0 to 9 is not within"),
        ('{"events": []}', "it has no 'text'"),
        ('{"text": 7, "scenario": "a"}', "its text is not a string"),
        ('{"text": "Hi"}', "no events, mentions or scenarios"),
    ],
)
def test_a_bad_annotation_is_named(tmp_path, line, cause):
    (tmp_path / "gold.jsonl").write_text(line)
    with pytest.raises(ProFinderError, match=cause):
        Gold.read(tmp_path / "gold.jsonl")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("inscript", (464, 6679, 104, 94, 4336)),
        ("crudeoil", (176, 3520, 18, 142, 3278)),
        ("phee", (4827, 5019, 2, 18, 15654)),
    ],
)
def test_the_converters_give_the_published_counts(real_data, tmp_path, name, counts):
    with tarfile.open(real_data / f"{name}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    records = convert.CONVERTERS[name](tmp_path / name)
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, records)))
    documents, _, triggers, roles, _ = Gold.read(tmp_path / "gold.jsonl")
    sizes = triggers["type"].n_unique(), roles["role"].n_unique(), roles.n_unique(["document", "role"])
    assert (len(documents), len(triggers), *sizes) == counts
