"""Expectation-maximisation: in one batch, incrementally, or stepwise. Each runs without end."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

import torch

from profinder.learning import ranks
from profinder.model.batch import ClauseBatch
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.inference import Expectation, expect
from profinder.model.memory import by_documents
from profinder.model.tables import Tables


class Pass(NamedTuple):
    """The model after a pass over the corpus, and the log-likelihood that the pass's E-steps added up to."""

    model: FrameModel
    log_likelihood: torch.Tensor


def expect_all(model: FrameModel, batches: Iterable[ClauseBatch], backend: str) -> Expectation:
    """The E-step over these batches, and over those that the other ranks give."""
    likelihoods = [torch.zeros((), dtype=torch.float64, device=model.device)]

    def counts() -> Iterator[Tables]:
        for batch in batches:
            for found in by_documents(partial(expect, model, backend=backend), batch):
                likelihoods.append(found.log_likelihood)
                yield found.counts

    total = sum_over_ranks(model, counts())
    return Expectation(ranks.add_up([[torch.stack(likelihoods).sum()]], list)[0], total)


def sum_over_ranks(model: FrameModel, counts: Iterable[Tables]) -> Tables:
    names = list(model.tables.tensors())

    def listed(tables: Tables) -> list[torch.Tensor]:
        return list(map(tables.tensors().__getitem__, names))

    totals = ranks.add_up(map(listed, counts), lambda: listed(zero_counts(model.layout, model.emissions)))
    return Tables.from_tensors(dict(zip(names, totals, strict=True)))


def batch_em(model: FrameModel, batches: Sequence[ClauseBatch], backend: str) -> Iterator[Pass]:
    """One M-step a pass. The penalised likelihood never falls."""
    while True:
        log_likelihood, counts = expect_all(model, batches, backend)
        model = model.maximise(counts)
        yield Pass(model, log_likelihood)


def incremental_em(model: FrameModel, batches: Sequence[ClauseBatch], backend: str) -> Iterator[Pass]:
    """Neal and Hinton's (1998) EM: each batch's new counts replace its old ones, and an M-step
    follows at once. The first pass only gathers counts, so that no M-step sees part of the corpus.

    It keeps a set of counts for every batch.
    """
    latest = [expect_all(model, _turn(batches, turn), backend) for turn in range(_turns(batches))]
    while True:
        log_likelihood, counts = reduce(_add, latest)  # Summed afresh, so that rounding doesn't build up.
        model = model.maximise(counts)
        yield Pass(model, log_likelihood)
        for turn, stale in enumerate(latest):
            if turn:
                model = model.maximise(counts)
            latest[turn] = expect_all(model, _turn(batches, turn), backend)
            counts = counts.map(
                lambda total, new, old: total + (new - old), latest[turn].counts, stale.counts
            )


def stepwise_em(
    model: FrameModel,
    batches: Sequence[ClauseBatch],
    backend: str,
    *,
    decay: float,
    generator: torch.Generator,
) -> Iterator[Pass]:
    """Liang and Klein's (2009) EM: one running set of counts moves towards each batch's in turn.
    The first pass is a batch step, which gives the running counts their scale."""
    log_likelihood, counts = expect_all(model, batches, backend)
    model, turns, steps = model.maximise(counts), _turns(batches), 0
    while True:
        yield Pass(model, log_likelihood)
        log_likelihood = torch.zeros_like(log_likelihood)
        for turn in torch.randperm(turns, generator=generator, device="cpu").tolist():
            found = expect_all(model, _turn(batches, turn), backend)
            counts = step_towards(counts, found.counts, rate=step_size(turns + steps, decay))
            model, log_likelihood, steps = (
                model.maximise(counts),
                log_likelihood + found.log_likelihood,
                steps + 1,
            )


def step_size(steps_so_far: float, decay: float) -> float:
    return float((steps_so_far + 2) ** -decay)


def step_towards(running: Tables, new: Tables, *, rate: float) -> Tables:
    """Interpolate, with `new` scaled to as many clauses as `running` stands for."""
    clauses = new.switch.sum()
    scale, weight = running.switch.sum() / clauses.clamp(min=1), rate * (clauses > 0).to(clauses)
    return running.map(lambda old, fresh: old.lerp(scale * fresh, weight), new)


def _turns(batches: Sequence[ClauseBatch]) -> int:
    return max(ranks.gather(len(batches)))


def _turn(batches: Sequence[ClauseBatch], turn: int) -> list[ClauseBatch]:
    return [batches[turn]] if turn < len(batches) else []


def _add(first: Expectation, second: Expectation) -> Expectation:
    return Expectation(
        first.log_likelihood + second.log_likelihood, first.counts.map(torch.add, second.counts)
    )
