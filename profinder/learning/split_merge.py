"""Grows a model by splitting every event and slot, then undoing the splits that gain least.

The method is that of Petrov, Barrett, Thibaux and Klein (2006). After `split`, states 2i and
2i + 1 are the halves of state i.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import torch
from jaxtyping import Bool, Float, Int
from torch import Tensor

from profinder.learning.training_set import TrainingSet
from profinder.model.backends import get_backend
from profinder.model.batch import DENSE_CLAUSES, ClauseBatch
from profinder.model.emissions import EVENT_HEAD
from profinder.model.frame_model import FrameModel, normalise
from profinder.model.inference import posterior
from profinder.model.layout import Lineage
from profinder.model.scores import chain_potentials
from profinder.model.tables import Tables


class MergeLosses(NamedTuple):
    """The estimated fall in log-likelihood from merging each pair of halves, and that pair alone."""

    events: Float[Tensor, " event_pair"]
    slots: Float[Tensor, " slot_pair"]


def split(model: FrameModel, *, noise: float, generator: torch.Generator) -> FrameModel:
    """Halve each event and slot. Each of their parameters then moves by up to the fraction `noise`."""
    layout = replace(model.layout, events=_halves(model.layout.events), slots=_halves(model.layout.slots))

    def doubled(table: Tensor, *axes: int) -> Tensor:
        for axis in axes:
            table = table.repeat_interleave(2, dim=axis)
        return table

    def factors(table: Tensor) -> Tensor:
        # Drawn on the CPU, so that a seed means the same on every device.
        uniform = torch.rand(table.shape, generator=generator, device="cpu")
        return 1 + noise * (2 * uniform.to(table) - 1)

    def weights(table: Tensor, *axes: int) -> Tensor:
        table = doubled(table, *axes).exp()
        return table * factors(table)

    tables, emissions = model.tables, {}
    for emission in model.emissions:
        table = doubled(tables.emissions[emission.name], 1)
        emissions[emission.name] = emission.perturb(table, factors(table[: emission.free_rows]))
    grown = Tables(
        switch=tables.switch.exp(),
        frame_init=tables.frame_init.exp(),
        frame_tran=tables.frame_tran.exp(),
        event_init=weights(tables.event_init, 0),
        event_tran=weights(tables.event_tran, 0, 1),
        slot=weights(tables.slot, 1, 2),
        emissions=emissions,
    )
    return replace(model, layout=layout, tables=normalise(grown, layout))


def merge_losses(model: FrameModel, data: TrainingSet, counts: Tables, backend: str) -> MergeLosses:
    """Sum, over every place where a pair can occur, the loss from merging it at that place alone."""
    k = model.layout.n_content_events
    event_counts = counts.emissions[EVENT_HEAD].sum(0)
    slot_counts = counts.slot.sum((0, 1))

    def losses(batch: ClauseBatch) -> MergeLosses:
        marginals = posterior(model, batch, backend)
        # An event's outside score is its probability given the clauses before; the rest is inside.
        ahead = get_backend(backend, model.device).predicted(
            chain_potentials(model, batch, marginals.event_scores)
        )
        outside = model.tables.event_init.repeat(batch.n_clauses, 1)
        outside[:, :k] = _safe_log(ahead)
        return MergeLosses(
            _pair_losses(marginals.event, _safe_log(marginals.event) - outside, event_counts),
            _pair_losses(marginals.slot, marginals.slot_scores, slot_counts),
        )

    def in_parts(batch: ClauseBatch) -> Iterator[MergeLosses]:
        return (losses(part) for part in batch.split(DENSE_CLAUSES) if part.n_clauses)

    return MergeLosses(*data.sum(in_parts, zeros=(0 * event_counts[::2], 0 * slot_counts[::2])))


def merge(
    model: FrameModel,
    counts: Tables,
    *,
    events: Bool[Tensor, " event_pair"],
    slots: Bool[Tensor, " slot_pair"],
) -> FrameModel:
    """Rejoin the chosen pairs, by adding their expected counts and taking an M-step."""
    event_lineages, event_target = _rejoin(model.layout.events, events)
    slot_lineages, slot_target = _rejoin(model.layout.slots, slots)
    layout = replace(model.layout, events=event_lineages, slots=slot_lineages)
    to_event, to_slot = (
        torch.nn.functional.one_hot(target).to(counts.slot) for target in (event_target, slot_target)
    )
    to_content = to_event[: model.layout.n_content_events, : layout.n_content_events]
    pooled = replace(
        counts,
        event_init=counts.event_init @ to_event,
        event_tran=to_content.T @ counts.event_tran @ to_content,
        slot=to_event.T @ counts.slot @ to_slot,
        emissions={
            e.name: counts.emissions[e.name] @ (to_event if e.owner == "event" else to_slot)
            for e in model.emissions
        },
    )
    return replace(model, layout=layout).maximise(pooled)


def cheapest(losses: Float[Tensor, " pair"], count: int) -> Bool[Tensor, " pair"]:
    return losses.argsort(stable=True).argsort() < count


def _pair_losses(
    posteriors: Float[Tensor, "place state"],
    log_inside: Float[Tensor, "place state"],
    frequency: Float[Tensor, " state"],
) -> Float[Tensor, " pair"]:
    """The log-likelihood lost by merging each pair, summed over the places.

    Merging makes the pair's inside score the mean of the two, weighted by frequency, and its outside score
    their sum. A posterior is inside * outside / Z, so only the ratio of the inside scores is needed.
    """
    share = (frequency[::2] + 1e-9) / (frequency[::2] + frequency[1::2] + 2e-9)
    ratio = (log_inside[:, 1::2] - log_inside[:, ::2]).clamp(-30, 30).exp()
    change = posteriors[:, ::2] * (1 - share) * (ratio - 1) + posteriors[:, 1::2] * share * (1 / ratio - 1)
    return -change.clamp(min=-1 + 1e-6).log1p().sum(0)


def _halves(lineages: tuple[Lineage, ...]) -> tuple[Lineage, ...]:
    return tuple((*lineage, half) for lineage in lineages for half in (1, 2))


def _rejoin(
    lineages: tuple[Lineage, ...], chosen: Bool[Tensor, " pair"]
) -> tuple[tuple[Lineage, ...], Int[Tensor, " state"]]:
    """The states that remain, and the one that each present state becomes."""
    joined = chosen.repeat_interleave(2).tolist()
    after = [(*old[:-1], 0) if join else old for old, join in zip(lineages, joined, strict=True)]
    position = {lineage: index for index, lineage in enumerate(dict.fromkeys(after))}
    return tuple(position), torch.tensor([position[lineage] for lineage in after], device=chosen.device)


def _safe_log(probabilities: Tensor) -> Tensor:
    return probabilities.clamp(min=torch.finfo(probabilities.dtype).tiny).log()
