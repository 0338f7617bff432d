"""TAC 2010 and CASIE: section 5 of the paper."""

from collections.abc import Sequence

import polars as pl

from experiments.benchmarks.benchmark import Evaluation
from experiments.benchmarks.datasets.annotated import Annotated
from experiments.benchmarks.gold_heads import HeadRule, gold_fills
from experiments.benchmarks.slot_matching import cross_validate
from profinder.readers.document import Document


class SpanBenchmark:
    def __init__(
        self, training: Sequence[Document], annotated: Sequence[Annotated], rule: HeadRule, n_jobs: int
    ) -> None:
        self.training = training
        self.scored: Sequence[Document] = [item.document for item in annotated]
        self._annotated, self._rule, self._n_jobs = annotated, rule, n_jobs

    def evaluate(self, findings: pl.DataFrame) -> Evaluation:
        """`dev` scores the fitted fold and `test` the other. The headline is the 1-to-1 mapping."""
        by_slot = findings.select("slot", "doc_id", "lemma").rows_by_key("slot")
        found = {slot: set(by_slot[slot]) for slot in findings["slot"].unique(maintain_order=True)}
        scores = cross_validate(found, gold_fills(self._annotated, self._rule, self._n_jobs), self._annotated)
        metrics = {}
        for split, field in (("dev", "fitted"), ("test", "held_out")):
            by_n = {f"{n}_to_1": getattr(result, field)._asdict() for n, result in scores.items()}
            metrics[split] = by_n["1_to_1"] | by_n
        return Evaluation(metrics)
