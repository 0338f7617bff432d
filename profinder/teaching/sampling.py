"""Keeps a large corpus's sample from missing what the guidance names."""

from collections import Counter

import polars as pl

from profinder.store.tables import Partition, row_numbers
from profinder.teaching.guidance import Guidance

_DOCUMENTS_PER_SEED = 50


class Sampler:
    """Picks from each partition in turn the first few documents with each seed."""

    def __init__(self, guidance: Guidance) -> None:
        seeds = [
            seed
            for frame in guidance.frames
            for part in (frame.events, *frame.slots.values())
            for seed in part
        ]
        self._seeds, self._seen = seeds, Counter[str]()

    def __call__(self, partition: Partition) -> list[int]:
        clauses, arguments = partition.clauses, partition.arguments
        verbs = clauses["lemma"].gather(row_numbers(clauses, arguments, "clause"))
        uses = pl.concat([
            clauses.select("document", seed="lemma"),
            arguments.select("document", seed="referent"),
            arguments.select("document", seed=verbs + ">" + arguments["relation"]),
        ])  # fmt: skip
        picked = []
        for number, seed in (
            uses.filter(pl.col("seed").is_in(self._seeds)).unique(maintain_order=True).iter_rows()
        ):
            self._seen[seed] += 1
            if self._seen[seed] <= _DOCUMENTS_PER_SEED:
                picked.append(number)
        return picked
