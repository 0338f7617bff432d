"""Expectation-maximisation: in one batch, incrementally, or stepwise. Each yields passes without end."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import torch

from profinder.learning.training_set import TrainingSet
from profinder.model.frame_model import FrameModel
from profinder.model.inference import Expectation
from profinder.model.tables import Tables

_STEP_DECAY = 0.7  # Stepwise EM converges for any value above 0.5, up to 1.


class Pass(NamedTuple):
    """The model after a pass over the corpus, and the log-likelihood that the pass's E-steps added up to."""

    model: FrameModel
    log_likelihood: torch.Tensor


def batch_em(model: FrameModel, data: TrainingSet, backend: str) -> Iterator[Pass]:
    """Take one M-step a pass. The penalised likelihood never falls."""
    while True:
        log_likelihood, counts = data.expect(model, backend)
        model = model.maximise(counts)
        del counts  # They are as large as the model.
        yield Pass(model, log_likelihood)


def incremental_em(model: FrameModel, data: TrainingSet, backend: str) -> Iterator[Pass]:
    """Neal and Hinton's (1998) EM: each batch's new counts replace its old ones, and an M-step
    follows at once. The first pass only gathers counts, so that no M-step sees part of the corpus.

    It keeps a set of counts for every batch.
    """
    latest = [data.turn(turn).expect(model, backend) for turn in range(data.n_turns)]
    while True:
        log_likelihood, counts = reduce(_add, latest)  # Summed afresh, so that rounding doesn't build up.
        model = model.maximise(counts)
        yield Pass(model, log_likelihood)
        for turn, stale in enumerate(latest):
            if turn:
                model = model.maximise(counts)
            latest[turn] = fresh = data.turn(turn).expect(model, backend)
            counts = counts.map(lambda total, new, old: total + (new - old), fresh.counts, stale.counts)


def stepwise_em(
    model: FrameModel, data: TrainingSet, backend: str, generator: torch.Generator
) -> Iterator[Pass]:
    """Liang and Klein's (2009) EM: one running set of counts moves towards each batch's in turn.
    The first pass is a batch step, which gives the running counts their scale."""
    log_likelihood, counts = data.expect(model, backend)
    model, steps = model.maximise(counts), data.n_turns
    while True:
        yield Pass(model, log_likelihood)
        log_likelihood = torch.zeros_like(log_likelihood)
        for turn in torch.randperm(data.n_turns, generator=generator, device="cpu").tolist():
            fresh = data.turn(turn).expect(model, backend)
            counts = step_towards(counts, fresh.counts, rate=step_size(steps))
            model = model.maximise(counts)
            log_likelihood = log_likelihood + fresh.log_likelihood
            steps += 1


def step_size(steps_so_far: float) -> float:
    return float((steps_so_far + 2) ** -_STEP_DECAY)


def step_towards(running: Tables, new: Tables, *, rate: float) -> Tables:
    """Interpolate, with `new` scaled to as many clauses as `running` stands for."""
    clauses = new.switch.sum()
    scale, weight = running.switch.sum() / clauses.clamp(min=1), rate * (clauses > 0).to(clauses)
    return running.map(lambda old, fresh: old.lerp(scale * fresh, weight), new)


def _add(first: Expectation, second: Expectation) -> Expectation:
    return Expectation(
        first.log_likelihood + second.log_likelihood, first.counts.map(torch.add, second.counts)
    )
