"""Regenerates the table in docs/results.md, as the mean and standard deviation over seeds 0 to 4.

    python -m experiments.results [PATTERN ...]     runs the rows whose overrides match, or all

Each row is what `profinder train` gives with the row's overrides, without writing a run's files.
Finished rows are kept in outputs/results.json, so that the table can be made in several sittings. They are
dropped as soon as the code, the configs or the libraries' versions change.
"""

import gc
import json
import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

import profinder
from profinder import pipeline
from profinder.benchmarks.running import Trial
from profinder.cli.launch import CONF
from profinder.extraction.trained import Trained
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.settings.jobs import TrainConfig
from profinder.store.cache import digest
from profinder.store.files import write_json
from profinder.text.parsing import Parser
from profinder.training import Training

DOCS, SAVED = Path(__file__).parents[1] / "docs" / "results.md", Path("outputs/results.json")
SEEDS = range(5)
ROWS = {
    "**ProFinder**": "muc4",
    "**with an encoder**": "muc4_neural",
    "with an encoder and five seeds a role": "muc4_guided",
    **{f"with the keys of {n} documents": f"muc4 evaluation.labelled_documents={n}" for n in (10, 50, 200)},
    "the paper read literally": "muc4_paper",
    "the start alone": "muc4 learning.first_iterations=0 learning.cycles=0",
    "without the instrument role": "muc4 learning.instrument_role=false",
    "no background frame": "muc4 model.background=false",
    "no stickiness": "muc4 model.stickiness=0",
    "no caseframes": "muc4 clauses.caseframes=false evaluation.min_specificity=0",
    "no split-merge": "muc4 learning.cycles=0",
    "no types": "muc4 emissions.entity_type=0",
    "no word vectors": "muc4 emissions.event_vector=0 emissions.argument_vector=0",
    "random start": "muc4 learning.start=random",
    "the paper's document filter": "muc4 evaluation.filter=paper",
    "baseline: clustering": "muc4 baseline=clustering baseline.cluster_size=600",
    "baseline: a slot a caseframe": "muc4 baseline=caseframes",
    "**ProFinder** ": "casie",
    "the start alone ": "casie learning.first_iterations=0 learning.cycles=0",
    "baseline: clustering ": "casie baseline=clustering",
    "baseline: a slot a caseframe ": "casie baseline=caseframes",
}
COLUMNS = {
    "muc4": {
        "slots": "sizes.slots", "dev F1": "dev.f1", "P": "test.precision", "R": "test.recall",
        "test F1": "test.f1", "4-to-1": "test.four_to_one.f1", "1-to-1": "test.one_to_one.f1",
        "gold documents (oracle)": "test.gold_documents_oracle.f1",
    },
    "casie": {
        "slots": "sizes.slots", "fitted F1": "dev.f1", "P": "test.precision", "R": "test.recall",
        "test F1": "test.f1", "5-to-1": "test.5_to_1.f1",
    },
}  # fmt: skip
PUBLISHED = {
    "muc4": {
        "published: ProFinder (2013)": {"P": 32, "R": 37, "test F1": 34, "gold documents (oracle)": 43},
        "published: Chambers and Jurafsky (2011)": {"P": 48, "R": 25, "test F1": 33},
        "published: Chambers (2013)": {"test F1": 41},
    },
    "casie": {},
}


def configured(row: str) -> TrainConfig:
    with initialize_config_dir(str(CONF), version_base="1.3"):
        tree: Any = OmegaConf.to_container(compose("train", f"+experiment={row}".split()), resolve=True)
    return TrainConfig.from_tree(tree)


def code_digest() -> str:
    """Of all that decides a row, but for the data."""
    package = Path(profinder.__file__).parent
    files = [*package.rglob("*.py"), *package.rglob("*.gz"), *CONF.rglob("*.yaml")]
    libraries = sorted(f"{own.name} {own.version}" for own in metadata.distributions())
    return digest(Path(__file__), *sorted(files), *libraries)


def kept_rows() -> dict[str, list[dict[str, Any]]]:
    kept = json.loads(SAVED.read_text()) if SAVED.exists() else {}
    return kept["rows"] if kept.get("code") == code_digest() else {}


def run(row: str) -> list[dict[str, Any]]:
    config = configured(row)
    if config.baseline.name:  # Baselines have no randomness.
        runs = [Trial(config).score_baseline()]
    else:
        runs = [metrics for _, metrics in seeded(config)]
    return [{key: metrics[key] for key in ("sizes", "dev", "test")} for metrics in runs]


def seeded(config: TrainConfig, size: int | None = None) -> Iterator[tuple[Trained, dict[str, Any]]]:
    """Each seed's model, of the first `size` training documents, and its scores."""
    device, parser = resolve_device(config.device), Parser(config.clauses)
    for seed in SEEDS:
        if seed == SEEDS[0] or config.evaluation.labelled_documents:  # The seed picks those documents.
            trial = Trial(replace(config, seed=seed))
            training = Training(config, seed, device, trial.guidance)
            features = training.features(pipeline.parse(trial.benchmark.training[:size], parser))
            featuriser, partitions = features.featuriser, trial.scored.partitions
            batches = [featuriser.encode(featuriser.select(own), device) for own in partitions]
        trained, _ = replace(training, seed=seed).learn(features)
        metrics = trial.score(trained, pipeline.assign(trained, partitions, batches=batches))
        yield trained, metrics | {"sizes": {"slots": trained.model.layout.n_slots}}


def cell(runs: list[dict[str, Any]], key: str) -> str:
    values: list[Any] = runs
    for part in key.split("."):
        values = [value[part] for value in values]
    spread = f" ± {statistics.stdev(values):.1f}" if key == "test.f1" and len(values) > 1 else ""
    return f"{statistics.mean(values):.{int(key != 'sizes.slots')}f}{spread}"


def table(corpus: str, saved: dict[str, list[dict[str, Any]]]) -> str:
    columns = COLUMNS[corpus]
    rows = []
    for name, row in ROWS.items():
        if row.startswith(corpus) and row in saved:
            rows.append([name.strip(), f"`{row}`", *(cell(saved[row], key) for key in columns.values())])
    rows += [[name, "", *(str(own.get(c, "")) for c in columns)] for name, own in PUBLISHED[corpus].items()]
    return markdown_table(["system", "`+experiment=`", *columns], rows)


def main(patterns: list[str]) -> None:
    gc.set_threshold(200_000)
    code, saved = code_digest(), kept_rows()
    for row in ROWS.values():
        if not patterns or any(re.search(pattern, row) for pattern in patterns):
            saved[row] = run(row)
            write_json(SAVED, {"code": code, "rows": saved})
            print(f"{row}: dev {cell(saved[row], 'dev.f1')}, test {cell(saved[row], 'test.f1')}", flush=True)
    if missing := [row for row in ROWS.values() if row not in saved]:
        sys.exit(f"The docs are left as they are until these rows have run too: {'; '.join(missing)}")
    text = DOCS.read_text(encoding="utf-8")
    for corpus in COLUMNS:
        before, marker, rest = text.partition(f"<!-- {corpus} -->\n")
        text = before + marker + table(corpus, saved) + rest[rest.index("<!-- end -->") :]
    DOCS.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
