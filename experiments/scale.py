"""How learning's time and memory grow, on 1, 10 and 100 times MUC-4's clauses, from saved tensors."""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from experiments import tensors
from experiments.bench import apart, peak_mb
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.settings.engine import LearningSettings, ModelSettings

OPEN_CLASSES = (EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME, "modifiers", "other_caseframes", "entity_caseframes")
HEAPS_EXPONENT = 0.6
# A vocabulary comes from a sample of at most `training.SAMPLE_CHARACTERS`, five times MUC-4's.
SAMPLE_TIMES = 5
COMMON = 200


def sampled(times: int) -> dict[str, float]:
    """Resample MUC-4's documents. In each, a word outside the commonest may become a new word."""
    base, emissions = tensors.load()
    growth = min(times, SAMPLE_TIMES) ** HEAPS_EXPONENT
    old = {emission.name: emission.size for emission in emissions if emission.name in OPEN_CLASSES}
    new = {name: round(size * growth) for name, size in old.items()}
    emissions = tuple(replace(e, size=new.get(e.name, e.size)) for e in emissions)
    lexicon = {
        e.name: base.lexicon[e.name][torch.arange(new[e.word]) % old[e.word]]
        for e in emissions
        if e.name in base.lexicon
    }
    generator = torch.Generator().manual_seed(0)

    def varied(name: str, ids: torch.Tensor) -> torch.Tensor:
        if name not in old:
            return ids
        twins = ids + old[name] * torch.randint(int(growth) + 1, ids.shape, generator=generator)
        return torch.where((ids >= COMMON) & (twins < new[name]), twins, ids)

    def batches() -> Iterator[ClauseBatch]:
        for part in torch.randint(base.n_documents, (times * base.n_documents,), generator=generator).split(
            2 * base.n_documents
        ):
            batch = base.select(part)
            features = (
                {name: varied(name, ids) for name, ids in by_name.items()}
                for by_name in (batch.clause_features, batch.argument_features)
            )
            yield ClauseBatch(batch.lengths, batch.argument_clause, batch.argument_type, *features, lexicon)

    trainer = Trainer(emissions, ModelSettings(), LearningSettings(), 0, torch.device("cpu"))
    shards = Shards(batches(), trainer.device, Path("outputs"))
    trainer.fit([shards[0].select(torch.arange(100))])  # Loads the kernels.
    started = time.perf_counter()
    trainer.fit(shards)
    seconds, clauses = time.perf_counter() - started, sum(batch.n_clauses for batch in shards)
    return {
        "times": times,
        "clauses": clauses,
        "symbols": sum(new.values()),
        "seconds": seconds,
        "microseconds_a_clause": 1e6 * seconds / clauses,
        "peak_mb": peak_mb(),
    }


if __name__ == "__main__":
    for multiple in (1, 10, 100):
        print(json.dumps(apart(sampled, multiple)), flush=True)
