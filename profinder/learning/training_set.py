"""The training corpus as the steps of learning see it: batches to sum over, wherever they are held."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import torch
from torch import Tensor

from profinder.learning import ranks
from profinder.model.batch import ClauseBatch
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.inference import Expectation, expect
from profinder.model.memory import by_documents
from profinder.model.tables import Tables

T = TypeVar("T")
SAMPLE_CLAUSES = 100_000


@dataclass(frozen=True)
class TrainingSet:
    """`local` holds this process's batches. Every method covers those of all the processes, in the corpus's
    order, so all of them must call it together."""

    local: Sequence[ClauseBatch]

    def collect(self, function: Callable[[ClauseBatch], T]) -> list[T]:
        """The function's value for each batch."""
        return _from_all([function(batch) for batch in self.local])

    def collect_with_offsets(
        self, function: Callable[[ClauseBatch, int], T], size: Callable[[ClauseBatch], int]
    ) -> list[T]:
        """The function's value for each batch and its offset, which is the total size of those before it."""
        return _from_all([function(batch, offset) for batch, offset in self._with_offsets(size)])

    @cached_property
    def n_clauses(self) -> int:
        return sum(self.collect(lambda batch: batch.n_clauses))

    @cached_property
    def n_turns(self) -> int:
        """The number of steps in a pass of online EM, at each of which every process takes one batch."""
        return max(ranks.gather(len(self.local)))

    def turn(self, number: int) -> "TrainingSet":
        return TrainingSet([self.local[number]] if number < len(self.local) else [])

    def sum(
        self, function: Callable[[ClauseBatch], Iterable[Sequence[Tensor]]], zeros: Sequence[Tensor]
    ) -> list[Tensor]:
        """The sums of the tensors that the function yields for each batch, which are shaped like `zeros`."""
        return ranks.add_up((part for batch in self.local for part in function(batch)), lambda: zeros)

    def sum_counts(self, model: FrameModel, count: Callable[[ClauseBatch], Tables]) -> Tables:
        return sum_counts(model, map(count, self.local))

    def expect(self, model: FrameModel, backend: str) -> Expectation:
        """The E-step."""
        likelihoods = [torch.zeros((), dtype=torch.float64, device=model.device)]

        def counts() -> Iterator[Tables]:
            for batch in self.local:
                for part in by_documents(partial(expect, model, backend=backend), batch):
                    likelihoods.append(part.log_likelihood)
                    yield part.counts
                    del part

        total = sum_counts(model, counts())
        return Expectation(ranks.add_up([[torch.stack(likelihoods).sum()]], list)[0], total)

    def sample(self, device: torch.device) -> ClauseBatch:
        """One batch of evenly spaced documents, of bounded size. It is the same however the corpus is cut."""
        rate, parts = min(SAMPLE_CLAUSES / max(self.n_clauses, 1), 1.0), []
        for batch, first in self._with_offsets(lambda batch: batch.n_documents):
            taken = (torch.arange(first, first + batch.n_documents + 1, device=device).double() * rate).ceil()
            parts.append(batch if rate == 1 else batch.select(taken.diff().nonzero()[:, 0]))
        if ranks.world_size() > 1:
            parts[1:] = [replace(part, lexicon={}) for part in parts[1:]]  # They all have the same one.
            parts = [part.to(device) for part in _from_all([part.to("cpu") for part in parts])]
        return ClauseBatch.joined(parts)

    def _with_offsets(self, size: Callable[[ClauseBatch], int]) -> Iterator[tuple[ClauseBatch, int]]:
        offset = sum(ranks.gather(sum(map(size, self.local)))[: ranks.rank()])
        for batch in self.local:
            yield batch, offset
            offset += size(batch)


def sum_counts(model: FrameModel, counts: Iterable[Tables]) -> Tables:
    """The sum of the counts that every process gives."""
    names = list(model.tables.tensors())

    def as_list(tables: Tables) -> list[Tensor]:
        by_name = tables.tensors()
        return [by_name[name] for name in names]

    totals = ranks.add_up(map(as_list, counts), lambda: as_list(zero_counts(model.layout, model.emissions)))
    return Tables.from_tensors(dict(zip(names, totals, strict=True)))


def _from_all(values: list[T]) -> list[T]:
    return [value for of_process in ranks.gather(values) for value in of_process]
