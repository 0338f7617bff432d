"""The making of the published tables, on the sample corpus and on stand-in rows."""

import re

import torch

from experiments import results, trials
from profinder import pipeline, sample_texts
from profinder.readers.document import Document
from profinder.text.parsing import Parser


def test_only_rows_with_the_same_features_share_them():
    groups = results.group_rows(results.ROWS)
    assert ["muc4", f"muc4 {results.START}", "muc4 learning.grow=false"] in groups
    assert ["muc4 encoder=none"] in groups
    assert ["protests encoder=none"] in groups
    for row in ("inscript", *results.MUC4.values()):
        assert trials.configured(row).model.n_kinds is None


def test_a_table_is_written_as_soon_as_its_rows_are_there(tmp_path, monkeypatch):
    def run(rows):
        scores = ({"precision": precision, "recall": 40} for precision in (60, 70))
        return [[{"pronouns": score | {"baseline": {"precision": 1, "recall": 2}}} for score in scores]]

    monkeypatch.setattr(trials, "run", run)
    page, other = tmp_path / "page.md", "<!-- muc4 -->\nold\n<!-- end -->\n"
    page.write_text(f"{other}<!-- pronouns -->\nold\n<!-- end -->\n")
    assert "pronouns" in results.write_tables(tmp_path, [page])
    results.run_group(["gum"], tmp_path)
    incomplete = results.write_tables(tmp_path, [page])
    assert "muc4" in incomplete
    assert "pronouns" not in incomplete
    assert page.read_text().startswith(other)
    assert "| ProFinder | 65.0 | 40.0 |" in page.read_text()


def test_every_marked_table_has_a_maker_that_needs_only_listed_rows(tmp_path, monkeypatch):
    needed = set()
    monkeypatch.setattr(results.Tables, "cell", lambda self, row, key: needed.add(row.strip()) or "0")
    of_training = {
        "cells": {},
        "rediscovery": {"columns": {}},
        "dead": {"distinct": 0, "rows": 0, "coded": 0},
    }
    runs = of_training, {"no rows": {"mean": 0, "sure": 0, "sure_right": 0}}
    monkeypatch.setattr(
        results.Tables, "runs", lambda self, row: needed.add(row) or [runs[row.startswith("filling")]]
    )
    makers = results.Tables(tmp_path).makers()
    for make in makers.values():
        make()
    assert needed == set(results.ROWS)
    marks = {
        name for page in results.PAGES for name in re.findall(r"<!-- (\w+) -->", page.read_text("utf-8"))
    }
    assert marks - {"end"} == set(makers)


def test_shared_features_give_the_model_that_the_pipeline_gives(fitted):
    rows = (f"phee {results.START}", "phee")
    configs = [trials.configured(f"{row} model.n_frames=5 device=cpu") for row in rows]
    documents = [Document(str(at), text) for at, text in enumerate(sample_texts())]
    _, second = trials.train(pipeline.parse(documents, Parser(configs[0].clauses)), configs, seed=0)
    torch.testing.assert_close(second.counts.emissions, fitted._trained.counts.emissions, rtol=0, atol=0)
