"""Floors on the sample's scores, so that a change that ruins the model fails with no data set at hand.

The labels are model-labelled and the texts model-written, so these scores say nothing of real corpora.
"""

import json
import re

import pytest
import yaml

from profinder import ProFinder, sample_texts

from samples import ROOT, job

# When these were set, seeds 0 to 2 scored 56 and 100, and the plain baseline's cell F1 was 38.
MIN_CELL_F1, MIN_KINDS_NMI = 50, 90


@pytest.fixture(scope="module")
def gold_file(tmp_path_factory):
    texts, lines = sample_texts(), []
    for scenario, items in yaml.safe_load((ROOT / "tests" / "sample_labels.yaml").read_bytes()).items():
        for number, roles in items.items():
            text, mentions = texts[number - 1], []
            for role, words in roles.items():
                for word in words.split():
                    spans = [match.span() for match in re.finditer(rf"\b{word}\b", text)]
                    assert spans, f"Item {number} has no {word!r}."
                    mentions += [{"role": f"{scenario}:{role}", "start": a, "end": b} for a, b in spans]
            lines.append(json.dumps({"text": text, "scenario": scenario, "mentions": mentions}))
    file = tmp_path_factory.mktemp("gold") / "gold.jsonl"
    file.write_text("\n".join(lines))
    return file


def evaluate(model_folder, gold_file, folder):
    job("evaluate", folder, f"data.path={gold_file}", f"model={model_folder}", "device=cpu")
    return json.loads((folder / "metrics.json").read_text())


def test_the_sample_model_is_above_the_floors(saved, gold_file, tmp_path):
    scores = evaluate(saved, gold_file, tmp_path)
    assert scores["cells"]["f1"] > MIN_CELL_F1
    assert scores["kinds"]["nmi"] > MIN_KINDS_NMI


def test_a_random_start_without_em_is_under_the_floor(gold_file, tmp_path):
    settings = {"learning.start": "random", "learning.first_iterations": 0, "learning.grow_iterations": 0}
    ProFinder(n_frames=5, device="cpu", settings=settings).fit(sample_texts()).save(tmp_path / "model")
    assert evaluate(tmp_path / "model", gold_file, tmp_path / "run")["cells"]["f1"] < MIN_CELL_F1
