"""Opens a benchmark by name, and scores ProFinder or a baseline on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import polars as pl

from experiments.benchmarks import muc4_filling
from experiments.benchmarks.baselines.caseframes import CaseframeSlots
from experiments.benchmarks.benchmark import FINDINGS, Benchmark
from experiments.benchmarks.datasets import casie, muc4, tac
from experiments.benchmarks.muc4_benchmark import Muc4
from experiments.benchmarks.relevance import as_guesses, findings
from profinder import pipeline
from profinder.features.selection import majority_types, selected
from profinder.features.symbols import Items
from profinder.filling.filler import Filler
from profinder.learning import ranks
from profinder.readers.document import Document
from profinder.settings.jobs import TrainConfig
from profinder.store.datasets import locate
from profinder.store.tables import Partition
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel

_TITLES = {"muc4": "MUC-4", "casie": "CASIE", "tac": "TAC 2010's summaries"}


class Trial:
    """A config's benchmark. Its scores are the entries of `metrics.json`, with MUC-4's `predictions`."""

    def __init__(self, config: TrainConfig) -> None:
        self._config, self.benchmark = config, _open_benchmark(config)
        self.title = _TITLES[str(config.data.benchmark)]

    @cached_property
    def scored(self) -> Parsed:
        return self._parsed(self.benchmark.scored, shared=True)

    def score(self, trained: TrainedModel, assigned: Iterable[Partition]) -> dict[str, Any]:
        """The model's scores, on rank 0. Each rank passes its `assigned` partitions of `scored`."""
        found = ranks.gather(
            [findings(trained, partition, self._config.evaluation) for partition in assigned]
        )
        if ranks.rank():
            return {}
        scores = self._scores(pl.concat(part for of_rank in found for part in of_rank))
        if isinstance(self.benchmark, Muc4) and self._config.evaluation.labelled_documents:
            is_whole = ranks.world_size() == 1
            parsed = self.scored if is_whole else self._parsed(self.benchmark.scored, shared=False)
            features = muc4_filling.featurise(self.benchmark, filler := Filler(trained), parsed)
            filled = muc4_filling.scores(self.benchmark, filler, features)
            return scores | filled | {split: scores[split] | filled[split] for split in muc4_filling.HELD_OUT}
        return scores

    def score_baseline(self) -> dict[str, Any]:
        """The scores of the config's baseline, which sees the same clauses and types as ProFinder.

        A document's relevance to a template is the share of its clauses that are in that template.
        """
        from experiments.benchmarks.baselines.clustering import ClusteredTemplates

        settings, max_slots = self._config.clauses, self._config.model.max_slots
        training, scored = (
            Partition.joined(self._parsed(documents, shared=False).partitions)
            for documents in (self.benchmark.training, self.benchmark.scored)
        )
        types = majority_types(training.arguments)
        seen, items = (
            Items.of(selected(partition, settings, types), settings) for partition in (training, scored)
        )
        is_clustering = self._config.baseline.name == "clustering"
        system = (
            ClusteredTemplates(seen, self._config.baseline, max_slots)
            if is_clustering
            else CaseframeSlots(seen, max_slots)
        )
        templates, slots = system.assign(items)
        share = pl.len().over("document", "template") / pl.len().over("document")
        relevance = items.clauses.with_columns(template=templates).select(share).to_series()
        found = items.arguments.with_columns(
            lemma=selected(scored, settings, types).arguments.filter("modelled")["lemma"],
            slot=slots,
            relevance=relevance[items.arguments["item"]],
            specificity=1.0,
        )
        return {"sizes": {"slots": len(system.slots)}} | self._scores(
            as_guesses(scored, found.drop_nulls("slot")).select(FINDINGS)
        )

    def _parsed(self, documents: Sequence[Document], *, shared: bool) -> Parsed:
        config = self._config
        return pipeline.parse(
            documents, Parser(config.clauses, config.n_jobs), config.data.partition_size, shared=shared
        )

    def _scores(self, found: pl.DataFrame) -> dict[str, Any]:
        metrics, predictions = self.benchmark.evaluate(found)
        return metrics | {"predictions": predictions}


def _open_benchmark(config: TrainConfig) -> Benchmark:
    if config.data.benchmark == "muc4":
        return Muc4(locate(muc4.SOURCE), config.evaluation, config.seed)
    from experiments.benchmarks import gold_heads  # It imports spaCy, which takes seconds.
    from experiments.benchmarks.span_benchmark import SpanBenchmark

    if config.data.benchmark == "casie":
        articles = casie.read_casie(locate(casie.SOURCE))
        documents = [article.document for article in articles]
        return SpanBenchmark(documents, articles, gold_heads.syntactic_head, config.n_jobs)
    sources, summaries = tac.read_tac(locate(tac.SOURCE))
    return SpanBenchmark(sources, summaries, gold_heads.maximal_noun_phrase_heads, config.n_jobs)
