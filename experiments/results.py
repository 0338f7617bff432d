"""Regenerates the table in docs/results.md, as the mean and standard deviation over seeds 0 to 4.

    python -m experiments.results [PATTERN ...]     runs the rows whose overrides match, or all

Each row is what `profinder train` gives with the row's overrides, without writing a run's files.
Finished rows are kept in outputs/results.json, so that the table can be made in several sittings.
"""

import gc
import json
import re
import statistics
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from profinder.cli.benchmarks import guidance_for, open_benchmark, score_baseline
from profinder.cli.config import TrainConfig
from profinder.cli.launch import CONF
from profinder.features.featuriser import Encoded
from profinder.text.parsing import Chunk, ParsedCorpus
from profinder.benchmarks.benchmark import Benchmark
from profinder.benchmarks.relevance import findings, make_filter
from profinder.pipeline import Induction
from profinder.model.device import resolve_device
from profinder.extraction.assignments import read_encoded
from profinder.extraction.trained import Trained
from profinder.store.files import write_json
from profinder.report.markdown import markdown_table

DOCS, SAVED = Path(__file__).parents[1] / "docs" / "results.md", Path("outputs/results.json")
SEEDS = range(5)
ROWS = {
    "**ProFinder**": "muc4",
    "**with an encoder**": "muc4_neural",
    "with an encoder and five seeds a role": "muc4_guided",
    **{f"with the keys of {n} documents": f"muc4 evaluation.labelled_documents={n}" for n in (10, 50, 200)},
    "the paper read literally": "muc4_paper",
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
    "baseline: clustering ": "casie baseline=clustering",
    "baseline: a slot a caseframe ": "casie baseline=caseframes",
}
COLUMNS = {
    "muc4": {
        "slots": "slots", "dev F1": "dev.f1", "P": "test.precision", "R": "test.recall",
        "test F1": "test.f1", "4-to-1": "test.four_to_one.f1", "1-to-1": "test.one_to_one.f1",
        "gold documents (oracle)": "test.gold_documents_oracle.f1",
    },
    "casie": {
        "slots": "slots", "fitted F1": "dev.f1", "P": "test.precision", "R": "test.recall",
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


def run(row: str) -> list[dict[str, Any]]:
    config, results = configured(row), []
    if config.baseline.name:  # Baselines have no randomness.
        evaluation, slots = score_baseline(config, open_benchmark(config))
        return [evaluation.metrics | {"slots": slots}]
    device = resolve_device(config.device)
    with ExitStack() as stack:
        for seed in SEEDS:
            if not results or config.evaluation.labelled_documents:  # The seed picks the labelled documents.
                benchmark = open_benchmark(replace(config, seed=seed))
                guidance = guidance_for(config, benchmark)
                induction = Induction(benchmark.training, config.settings, device=device, guidance=guidance)
                stack.enter_context(closing(induction))
            if not results:
                corpus = ParsedCorpus(benchmark.scored, config.settings.clauses.pipeline)
                chunks = [(chunk, induction.featuriser.encode(chunk, device)) for chunk in corpus]
            results.append(evaluated(induction.learn(seed).trained, chunks, benchmark, config))
    return results


def evaluated(
    trained: Trained, chunks: list[tuple[Chunk, Encoded]], benchmark: Benchmark, config: TrainConfig
) -> dict[str, Any]:
    relevance = make_filter(config.evaluation.filter, trained)
    readings = (reading for chunk in chunks for reading in read_encoded(trained, *chunk))
    evaluation = benchmark.evaluate([f for reading in readings for f in findings(reading, relevance)])
    return evaluation.metrics | {"slots": trained.model.layout.n_slots}


def cell(runs: list[dict[str, Any]], key: str) -> str:
    values: list[Any] = runs
    for part in key.split("."):
        values = [value[part] for value in values]
    spread = f" ± {statistics.stdev(values):.1f}" if key == "test.f1" and len(values) > 1 else ""
    return f"{statistics.mean(values):.{int(key != 'slots')}f}{spread}"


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
    saved = json.loads(SAVED.read_text()) if SAVED.exists() else {}
    for row in ROWS.values():
        if not patterns or any(re.search(pattern, row) for pattern in patterns):
            saved[row] = run(row)
            write_json(SAVED, saved)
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
