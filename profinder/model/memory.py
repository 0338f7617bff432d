"""Halves work until it fits in a GPU's memory."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import torch

from profinder.errors import ProFinderError
from profinder.model.batch import ClauseBatch

T = TypeVar("T")


def in_halves(work: Callable[[range], T], items: range) -> Iterator[T]:
    """Yield `work`'s result for all the items, or for runs of them, in order, halved until they fit."""
    try:
        result = work(items)
    except torch.OutOfMemoryError:
        pass  # The error holds the failed work's tensors, so it must be let go before the next try.
    else:
        yield result
        return
    if len(items) < 2:
        raise ProFinderError(
            "The GPU has no room for one of the texts. Free some of its memory, or set device=cpu."
        )
    yield from in_halves(work, items[: len(items) // 2])
    yield from in_halves(work, items[len(items) // 2 :])


def by_documents(work: Callable[[ClauseBatch], T], batch: ClauseBatch) -> Iterator[T]:
    """Yield `work`'s result for the batch, or for runs of its documents if it doesn't fit."""

    def of_run(run: range) -> T:
        if len(run) == batch.n_documents:
            return work(batch)
        return work(batch.select(torch.arange(run.start, run.stop, device=batch.device)))

    return in_halves(of_run, range(batch.n_documents))
