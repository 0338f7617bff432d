"""Expectation-maximisation, in one batch or incrementally."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import torch

from profinder.model.batch import ClauseBatch
from profinder.model.frame_model import FrameModel
from profinder.model.inference import Expectation, expect


class Pass(NamedTuple):
    """The model after a pass over the corpus, and the E-steps of that pass, summed."""

    model: FrameModel
    expectation: Expectation


def expect_all(model: FrameModel, batches: Sequence[ClauseBatch], backend: str) -> Expectation:
    return reduce(_add, (expect(model, batch, backend) for batch in batches))


def batch_em(model: FrameModel, batches: Sequence[ClauseBatch], backend: str) -> Iterator[Pass]:
    """One M-step a pass, without end. The penalised likelihood never falls."""
    while True:
        expectation = expect_all(model, batches, backend)
        model = model.maximise(expectation.counts)
        yield Pass(model, expectation)


def incremental_em(model: FrameModel, batches: Sequence[ClauseBatch], backend: str) -> Iterator[Pass]:
    """Neal and Hinton's (1998) EM: each batch's new counts replace its old ones, and an M-step
    follows at once. The first pass only gathers counts, so that no M-step sees part of the corpus."""
    latest = [expect(model, batch, backend) for batch in batches]
    while True:
        total = reduce(_add, latest)  # Summed afresh, so that rounding doesn't build up.
        counts = total.counts
        model = model.maximise(counts)
        yield Pass(model, total)
        for index, batch in enumerate(batches):
            old, latest[index] = latest[index], expect(model, batch, backend)
            counts = counts.map(lambda all_, new, stale: all_ + (new - stale), latest[index].counts, old.counts)
            if index + 1 < len(batches):
                model = model.maximise(counts)


def _add(first: Expectation, second: Expectation) -> Expectation:
    return Expectation(
        first.log_likelihood + second.log_likelihood, first.counts.map(torch.add, second.counts)
    )
