"""Likelihood, expected counts, posteriors and decoding, as pure functions of a model and a batch."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch
from jaxtyping import Bool, Float, Int
from torch import Tensor

from profinder.model.backends import get_backend
from profinder.model.batch import DENSE_CLAUSES, ClauseBatch
from profinder.model.device import reproducible
from profinder.model.frame_model import FrameModel
from profinder.model.memory import by_documents
from profinder.model.scores import chain_potentials, emission_scores
from profinder.model.tables import Tables


class Expectation(NamedTuple):
    """The E-step's result: log P(documents), and the expected count of every parameter's use."""

    log_likelihood: Float[Tensor, ""]
    counts: Tables


class Posterior(NamedTuple):
    """P(event | document) and P(slot | document), and the log-likelihoods that they came from."""

    event: Float[Tensor, "clause event"]
    slot: Float[Tensor, "argument slot"]
    event_scores: Float[Tensor, "clause event"]
    slot_scores: Float[Tensor, "argument slot"]


class Decoding(NamedTuple):
    """The Viterbi assignment, in which a background clause has the background's own frame and event.

    Attributes:
        probability: P(the chosen slot | document).
        frame_mass: The expected number of each document's clauses in each frame, background last.
    """

    frame: Int[Tensor, " clause"]
    event: Int[Tensor, " clause"]
    background: Bool[Tensor, " clause"]
    slot: Int[Tensor, " argument"]
    probability: Float[Tensor, " argument"]
    frame_mass: Float[Tensor, "document frame"]


def log_likelihood(
    model: FrameModel, batch: ClauseBatch, backend: str = "auto"
) -> Float[Tensor, " document"]:
    """log P(document). An empty document has probability one."""
    if batch.n_clauses == 0:
        return torch.zeros(batch.n_documents, dtype=torch.float64, device=batch.device)
    engine = get_backend(backend, model.device)
    scores = engine.event_scores(model, batch, None)
    return engine.log_partition(chain_potentials(model, batch, scores))


@torch.enable_grad()
def expect(model: FrameModel, batch: ClauseBatch, backend: str = "auto") -> Expectation:
    """The E-step. The gradient of log Z with respect to a log-probability is that parameter's count."""
    tables = model.tables.map(lambda table: table.detach().requires_grad_())
    total = log_likelihood(replace(model, tables=tables), batch, backend).sum()
    if total.requires_grad:
        total.backward()
    counts = tables.map(lambda table: torch.zeros_like(table) if table.grad is None else table.grad)
    return Expectation(total.detach(), counts)


@torch.enable_grad()
def posterior(model: FrameModel, batch: ClauseBatch, backend: str = "auto") -> Posterior:
    slot_scores = emission_scores(model, batch, "slot").requires_grad_()
    engine = get_backend(backend, model.device)
    scores = engine.event_scores(model, batch, slot_scores)
    if batch.n_clauses == 0:
        return Posterior(*(tensor.detach() for tensor in (scores, slot_scores, scores, slot_scores)))
    total = engine.log_partition(chain_potentials(model, batch, scores)).sum()
    event, slot = torch.autograd.grad(total, [scores, slot_scores])
    return Posterior(event, slot, scores.detach(), slot_scores.detach())


@reproducible()
def decode(model: FrameModel, batch: ClauseBatch, backend: str = "auto") -> Decoding:
    """Viterbi over events and background flags with slots summed out, then each slot given its event."""
    work = partial(_decode, model, backend=backend)
    parts = [found for part in batch.split(DENSE_CLAUSES) for found in by_documents(work, part)]
    return Decoding(*(torch.cat(field) for field in zip(*parts, strict=True)))


@torch.no_grad()
def best_events(model: FrameModel, batch: ClauseBatch, backend: str = "auto") -> Int[Tensor, " clause"]:
    """Each clause's event as `decode` gives it, for far less work."""

    def events(part: ClauseBatch) -> Tensor:
        scores = get_backend(backend, model.device).event_scores(model, part, None)
        return _best_path(model, part, scores, backend)[0]

    return torch.cat(list(by_documents(events, batch)))


def _best_path(
    model: FrameModel, batch: ClauseBatch, scores: Float[Tensor, "clause event"], backend: str
) -> tuple[Int[Tensor, " clause"], Bool[Tensor, " clause"]]:
    if not batch.n_clauses:
        return batch.clause_document, batch.clause_document.bool()
    event, background = get_backend(backend, model.device).best_path(chain_potentials(model, batch, scores))
    if model.layout.has_background:
        k = model.layout.n_content_events
        event = torch.where(background, k + (scores[:, k:] + model.tables.event_init[k:]).argmax(1), event)
    return event, background


def _decode(model: FrameModel, batch: ClauseBatch, backend: str) -> Decoding:
    layout, tables, marginals = model.layout, model.tables, posterior(model, batch, backend)
    event, background = _best_path(model, batch, marginals.event_scores, backend)
    slot_prior = tables.slot[batch.argument_type, event[batch.argument_clause]]
    slot = (slot_prior + marginals.slot_scores).argmax(1)
    event_mass = marginals.event.new_zeros(batch.n_documents, layout.n_events)
    event_mass.index_add_(0, batch.clause_document, marginals.event)
    frame_mass = event_mass.new_zeros(batch.n_documents, layout.n_frames + 1)
    return Decoding(
        frame=layout.event_frame[event],
        event=event,
        background=background,
        slot=slot,
        probability=marginals.slot.gather(1, slot[:, None])[:, 0].clamp(0, 1),
        frame_mass=frame_mass.index_add_(1, layout.event_frame, event_mass),
    )
