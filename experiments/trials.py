"""Runs rows of the results. A row is a corpus and some overrides, as in "muc4 encoder=none"."""

import html
import json
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from experiments import convert
from experiments.benchmarks.baselines.caseframe_roles import as_caseframes
from experiments.benchmarks.datasets import casie
from experiments.benchmarks.running import Trial
from profinder import pipeline, training
from profinder.cli.launch import CONF
from profinder.evaluation import events, kinds, summary
from profinder.evaluation.coded_sheet import CodedSheet
from profinder.evaluation.gold import Gold
from profinder.evaluation.plain_table import plain_table
from profinder.model.device import resolve_device
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.document import Document
from profinder.settings.jobs import DataSettings, TrainConfig
from profinder.settings.model import Settings
from profinder.store.datasets import Source, locate
from profinder.store.tables import Partition
from profinder.table.table import Table
from profinder.teaching.guidance import Guidance
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.training import TrainOptions

SEEDS = range(5)
ANNOTATED = ("inscript", "crudeoil", "phee", "gum")
SHEETS = (
    "gas_pipelines",
    "health_breaches",
    "mine_accidents",
    "storm_events",
    "gdpr_fines",
    "oil_spills",
    "protests",
)
PHEE_TRAINING = 2898
GUM = Source("gum-news", "https://github.com/UniversalDependencies/UD_English-GUM", None)
REUTERS = Source("reuters21578", "https://kdd.ics.uci.edu/databases/reuters21578/", None)
_AFTER_FEATURES = (
    "learning.first_iterations=",
    "learning.grow_iterations=",
    "learning.grow=",
    "learning.cycles=",
    "model.stickiness=",
)

Metrics = dict[str, Any]
Scorer = Callable[[TrainedModel, int], Metrics]
"""Takes a model and its seed."""


def configured(row: str) -> TrainConfig:
    """The config that `profinder train` would have for this row."""
    corpus, *overrides = row.split()
    overrides = overrides if corpus in (*ANNOTATED, *SHEETS) else [f"+experiment={corpus}", *overrides]
    with initialize_config_dir(str(CONF), version_base="1.3"):
        tree: Any = OmegaConf.to_container(compose("train", overrides), resolve=True)
    return TrainConfig.from_tree(tree)


def feature_key(row: str) -> str:
    """The row without the overrides that act only once the features are made."""
    return " ".join(word for word in row.split() if not word.startswith(_AFTER_FEATURES))


def run(rows: Sequence[str]) -> list[list[Metrics]]:
    """The metrics of each row and seed, on the CPU and in one process. The rows have one `feature_key`."""
    corpus, *rest = rows[0].split()
    if corpus == "filling":
        from experiments import filling

        return [filling.on_phee() if rest == ["phee"] else [filling.on_sheet(rest[0])]]
    if corpus == "incidents":
        from experiments import incidents

        return [[incidents.run(rest[0])]]
    if corpus in ("totals", "reviewed"):
        from experiments import totals

        return [[(totals.run if corpus == "totals" else totals.run_reviewed)(rest[0])]]
    if corpus == "hard":
        from experiments import hard_cells

        return [[hard_cells.run(rest[0])]]
    if corpus == "kinds":
        return [list(_kinds_alone())]
    configs = [configured(f"{row} device=cpu n_jobs=1") for row in rows]
    if configs[0].baseline.name:  # Baselines have no randomness.
        return [[Trial(config).score_baseline()] for config in configs]
    if corpus in SHEETS:
        parsed, score = _coded(corpus, configs[0])
    else:
        parsed, score = _annotated(corpus, configs[0]) if corpus in ANNOTATED else benchmark(configs[0])
    by_seed = [[score(trained, seed) for trained in train(parsed, configs, seed)] for seed in SEEDS]
    return [list(runs) for runs in zip(*by_seed, strict=True)]


def train(parsed: Parsed, configs: Sequence[TrainConfig], seed: int) -> Iterator[TrainedModel]:
    """A model for each config. They share the features of the first, unless there is guidance to apply."""
    features = None
    for config in configs:
        options = TrainOptions(config, seed, resolve_device(config.device), Guidance.of(config.guidance))
        if options.guidance:
            yield pipeline.train(parsed, options).trained
        else:
            features = features or pipeline.featurise(parsed, options)
            yield training.learn(features, options)[0]


def benchmark(config: TrainConfig, size: int | None = None) -> tuple[Parsed, Scorer]:
    """The first `size` training documents of MUC-4 or CASIE, and the scorer of a model."""
    trial = Trial(config)

    def score(trained: TrainedModel, seed: int) -> Metrics:
        assigned = list(pipeline.assign(trained, trial.scored.partitions))
        scripts = {frame.id: frame.script for frame in trained.frames}
        order = events.order(pl.concat(partition.clauses for partition in assigned), scripts)
        scores = trial.score(trained, assigned)
        return {"sizes": _sizes(trained), "order": order, "dev": scores["dev"], "test": scores["test"]}

    return pipeline.parse(trial.benchmark.training[:size], Parser(config.clauses, config.n_jobs)), score


def annotated_file(corpus: str) -> Path:
    return locate(Source("events", "`python -m experiments.convert`", None)) / f"{corpus}.jsonl"


def _annotated(corpus: str, config: TrainConfig) -> tuple[Parsed, Scorer]:
    """The parsed texts, and a scorer of the whole corpus, of its development part, and of the rest."""
    gold = _read_gum() if corpus == "gum" else Gold.read(annotated_file(corpus))
    parsed = pipeline.parse(gold.documents, Parser(config.clauses, config.n_jobs))
    is_dev = _is_development(corpus, gold)
    parts = {"dev": is_dev.arg_true().cast(pl.Int64), "rest": (~is_dev).arg_true().cast(pl.Int64)}

    def score(trained: TrainedModel, seed: int) -> Metrics:
        assigned = Partition.joined(list(pipeline.assign(trained, parsed.partitions)))
        assigned = summary.with_induced_roles(pipeline.with_roles(trained, parsed, [assigned]), assigned)
        metrics = {"sizes": _sizes(trained), **summary.measure(gold, trained, assigned, seed)}
        for name, numbers in parts.items():
            is_inside, part = pl.col("document").is_in(numbers.implode()), assigned.within(numbers)
            metrics[name] = summary.cell_measures(gold.roles.filter(is_inside), part)
            metrics[name] |= summary.event_measures(gold.triggers.filter(is_inside), part)
        return metrics

    return parsed, score


def coded_sheet(name: str) -> CodedSheet:
    """One of the seven sheets, with a codebook that has each column's question, and all of its labels."""
    folder = locate(Source("sheets", "the agencies in docs/results.md", None))
    kinds = json.loads((folder / "columns.json").read_bytes())[name]
    types = {"labels": "category", "numbers": "count"}
    codebook = {
        title: ColumnSpec(question=question, type=types.get(kind, kind), many=kind in types)
        for title, (kind, question) in kinds.items()
    }
    coded = CodedSheet.read(folder / f"{name}.csv", DataSettings(), codebook)
    for title, spec in codebook.items():
        if spec.type == "category":
            cells = (cell.split(";") if spec.many else [cell] for cell in coded.cells[title])
            labels = sorted({label.strip() for cell in cells for label in cell} - {""})
            codebook[title] = spec.model_copy(update={"labels": labels})
    return coded._replace(specs=codebook)


def _coded(name: str, config: TrainConfig) -> tuple[Parsed, Scorer]:
    """A coded sheet's parsed texts, and a scorer of rediscovery."""
    coded = coded_sheet(name)
    parsed, baseline = pipeline.parse(coded.sheet.documents, Parser(config.clauses, config.n_jobs)), {}

    def score(trained: TrainedModel, seed: int) -> Metrics:
        assigned = Partition.joined(list(pipeline.assign(trained, parsed.partitions)))
        trained = pipeline.with_roles(trained, parsed, [assigned])
        baseline.update(baseline or coded.scores(plain_table(assigned)))  # No model changes it.
        models = {"rediscovery": trained}
        if (
            trained.roles
            and trained.settings.learning == Settings().learning
            and trained.featuriser.encoder.name
        ):
            models["caseframes"] = replace(trained, roles=as_caseframes(trained.roles))
        tables = {
            key: Table.of(pipeline.with_columns(one, parsed, [assigned])) for key, one in models.items()
        }
        return {key: coded.measure(table, assigned, baseline) for key, table in tables.items()}

    return parsed, score


def _read_gum() -> Gold:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "gum.jsonl")
        file.write_text("\n".join(map(json.dumps, convert.gum(locate(GUM)))), encoding="utf-8")
        return Gold.read(file)


def _is_development(corpus: str, gold: Gold) -> pl.Series:
    """For each document, whether settings were chosen on it."""
    if corpus == "inscript":
        return pl.Series(gold.scenarios).is_in(list(dict.fromkeys(gold.scenarios))[:3])
    numbers = pl.int_range(len(gold.documents), eager=True)
    return numbers < PHEE_TRAINING if corpus == "phee" else numbers % 4 < 2


def _sizes(trained: TrainedModel) -> dict[str, int]:
    return trained.sizes | {"kinds": len(trained.featuriser.kinds or ())}


def _kinds_alone() -> Iterator[Metrics]:
    """Each seed's scores for CASIE's kinds. They are settled before any frame, so no model is trained."""
    texts, labels = zip(*_casie_subtypes(), strict=True)
    documents = [Document(str(at), text) for at, text in enumerate(texts)]
    partition = Partition.joined(pipeline.parse(documents, Parser(TrainConfig().clauses, 1)).partitions)
    for seed in SEEDS:
        yield {"kinds": kinds.scores_given_number(labels, partition, seed)}


def _casie_subtypes() -> list[tuple[str, str | None]]:
    """Each article's text, with its subtype if it has just one."""
    return [
        (article.document.text, min(article.categories) if len(article.categories) == 1 else None)
        for article in casie.read_casie(locate(casie.SOURCE))
    ]


def reuters_stories() -> list[tuple[str, Sequence[str]]]:
    """Each story that has a body, with its topics."""
    return [(fields["BODY"], re.findall(r"<D>(.*?)</D>", fields["TOPICS"])) for fields in reuters_fields()]


def reuters_fields() -> list[dict[str, str]]:
    """The content of some tags, for each story that has a body."""
    files = sorted(locate(REUTERS).rglob("reut2-*.sgm"))
    stories = "".join(file.read_text(encoding="latin-1") for file in files).split("</REUTERS>")
    tags = (re.findall(r"<(TOPICS|PLACES|TITLE|BODY)>(.*?)</\1>", story, re.S) for story in stories)
    return [{tag: html.unescape(text) for tag, text in found} for found in tags if "BODY" in dict(found)]
