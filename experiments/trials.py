"""One row of the results: a corpus and some overrides, trained and scored for each seed."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from experiments.benchmarks.datasets import casie
from experiments.benchmarks.running import Trial
from profinder import pipeline
from profinder.cli.launch import CONF
from profinder.evaluation import events, kinds, summary
from profinder.evaluation.gold import Gold
from profinder.features.kinds import Kinds
from profinder.model.device import resolve_device
from profinder.readers.document import Document
from profinder.settings.jobs import TrainConfig
from profinder.store.datasets import Source, locate
from profinder.store.tables import Partition
from profinder.teaching.guidance import Guidance
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.training import TrainOptions

SEEDS = range(5)
ANNOTATED = ("inscript", "crudeoil", "phee")
PHEE_TRAINING = 2898
Metrics = dict[str, Any]


def configured(row: str) -> TrainConfig:
    corpus, *overrides = row.split()
    overrides = overrides if corpus in ANNOTATED else [f"+experiment={corpus}", *overrides]
    with initialize_config_dir(str(CONF), version_base="1.3"):
        tree: Any = OmegaConf.to_container(compose("train", overrides), resolve=True)
    return TrainConfig.from_tree(tree)


def run(row: str) -> list[Metrics]:
    corpus = row.split()[0]
    if corpus == "kinds":
        return list(kinds_alone(row.split()[1]))
    if corpus in ANNOTATED:
        return list(annotated(corpus, configured(row)))
    if (config := configured(row)).baseline.name:  # Baselines have no randomness.
        runs = [Trial(config).score_baseline()]
    else:
        runs = [metrics for _, metrics in seeded(config)]
    return [{key: own[key] for key in ("sizes", "dev", "test", "order") if key in own} for own in runs]


def seeded(config: TrainConfig, size: int | None = None) -> Iterator[tuple[TrainedModel, Metrics]]:
    """Each seed's model, of the first `size` training documents of a benchmark, and its scores."""
    device, parser = resolve_device(config.device), Parser(config.clauses)
    trial = Trial(config)
    parsed = pipeline.parse(trial.benchmark.training[:size], parser)
    for seed in SEEDS:
        trained = pipeline.train(
            parsed, TrainOptions(config, seed, device, Guidance.of(config.guidance))
        ).trained
        assigned = list(pipeline.assign(trained, trial.scored.partitions))
        scripts = {frame.id: frame.script for frame in trained.frames}
        order = events.order(pl.concat(own.clauses for own in assigned), scripts)
        yield trained, trial.score(trained, assigned) | {"sizes": _sizes(trained), "order": order}


def annotated_file(corpus: str) -> Path:
    return locate(Source("events", "`python -m experiments.convert`", None)) / f"{corpus}.jsonl"


def annotated(corpus: str, config: TrainConfig) -> Iterator[Metrics]:
    """The measures of the whole corpus, of the part that settings were chosen on, and of the rest."""
    gold, device = Gold.read(annotated_file(corpus)), resolve_device(config.device)
    config = replace(config, model=replace(config.model, n_kinds=gold.n_kinds))
    parsed, chosen = pipeline.parse(gold.documents, Parser(config.clauses)), _development(corpus, gold)
    parts = {"dev": chosen, "rest": sorted(set(range(len(gold.documents))) - set(chosen))}
    for seed in SEEDS:
        trained, _, batches, *_ = pipeline.train(parsed, TrainOptions(config, seed, device))
        assigned = Partition.joined(list(pipeline.assign(trained, parsed.partitions, batches=batches)))
        yield {"sizes": _sizes(trained), **summary.measure(gold, trained, assigned, seed)} | {
            name: summary.measure(gold.within(own), trained, assigned.within(pl.Series(own)), seed)
            for name, own in parts.items()
        }


def _development(corpus: str, gold: Gold) -> list[int]:
    if corpus == "inscript":
        first = list(dict.fromkeys(gold.scenarios))[:3]
        return [at for at, own in enumerate(gold.scenarios) if own in first]
    return [
        at for at in range(len(gold.documents)) if (at < PHEE_TRAINING if corpus == "phee" else at % 4 < 2)
    ]


def _sizes(trained: TrainedModel) -> dict[str, int]:
    layout = trained.model.layout
    return {"frames": layout.n_frames, "events": layout.n_events, "slots": layout.n_slots}


def kinds_alone(corpus: str) -> Iterator[Metrics]:
    """A document's kind is settled before any frame is learned, so no more is run."""
    texts, labels = zip(*(_casie_subtypes() if corpus == "casie" else _reuters_topics()), strict=True)
    documents = [Document(str(at), text) for at, text in enumerate(texts)]
    parsed = pipeline.parse(documents, Parser(TrainConfig().clauses))
    sample, count = Partition.joined(parsed.partitions), len(set(labels) - {None})
    for seed in SEEDS:
        found, plain = Kinds.fit(sample, count, seed).of(pl.Series(texts)), kinds.by_nmf(texts, count, seed)
        nmi, baseline = (kinds.agreement(labels, own) for own in (found, plain))
        yield {"kinds": {"gold": count, "nmi": nmi, "baseline": {"nmi": baseline}}}


def _casie_subtypes() -> list[tuple[str, str | None]]:
    articles = casie.read_casie(locate(casie.SOURCE))
    return [
        (own.document.text, min(own.categories) if len(own.categories) == 1 else None) for own in articles
    ]


def _reuters_topics() -> list[tuple[str, str | None]]:
    single = [(text, topics[0]) for text, topics in reuters_stories() if len(topics) == 1]
    commonest = set(pl.Series([topic for _, topic in single]).value_counts(sort=True)[:10, 0])
    return [(text, topic) for text, topic in single if topic in commonest]


def reuters_stories() -> list[tuple[str, Sequence[str]]]:
    """Each story that has a body, with its topics."""
    folder: Path = locate(Source("reuters21578", "https://kdd.ics.uci.edu/databases/reuters21578/", None))
    sgml = "".join(file.read_text(encoding="latin-1") for file in sorted(folder.rglob("reut2-*.sgm")))
    found = (
        re.search(r"<TOPICS>(.*?)</TOPICS>.*<BODY>(.*?)</BODY>", own, re.S)
        for own in sgml.split("</REUTERS>")
    )
    return [(html.unescape(own[2]), re.findall(r"<D>(.*?)</D>", own[1])) for own in found if own]
