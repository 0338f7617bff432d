"""The models that EM starts from: random, as in the paper, or informed by the corpus."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import one_hot, pad

from profinder.learning.guide import SEEDED_EVENT, SEEDED_SLOT, Guide
from profinder.learning.training_set import TrainingSet
from profinder.model.batch import ARGUMENT_TYPES, FIRST_SLOT, ClauseBatch
from profinder.model.emissions import Emission
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.layout import Layout
from profinder.model.scores import emission_scores
from profinder.model.tables import Tables
from profinder.settings.engine import ModelSettings

FrameGuess = Callable[[ClauseBatch], Float[Tensor, "clause free_frame"]]
"""Gives each clause's probability of each frame that the guidance doesn't name."""

_STRUCTURE_SMOOTHING = 0.5


class _Block(NamedTuple):
    """Some arguments, the only slots that they may fill, and each one's share of each. No slot is in two."""

    arguments: Int[Tensor, " argument"] | slice
    slots: Int[Tensor, " slot"] | slice
    weights: Float[Tensor, "argument slot"]


def blank_model(
    n_frames: int,
    n_slots: int,
    emissions: tuple[Emission, ...],
    settings: ModelSettings,
    device: torch.device,
) -> FrameModel:
    """A model with one event and `n_slots` slots a frame, whose tables are yet to be set."""
    frames = range(n_frames + settings.background)
    layout = Layout(n_frames, tuple(product(frames, [0])), tuple(product(frames, range(n_slots))), device)
    tables = zero_counts(layout, emissions)
    return FrameModel(layout, emissions, tables, settings.stickiness, _STRUCTURE_SMOOTHING)


def random_start(blank: FrameModel, data: TrainingSet, generator: torch.Generator) -> FrameModel:
    """The corpus's frequencies in every state, each multiplied by its own random factor."""
    layout = blank.layout

    def uniform_counts(batch: ClauseBatch) -> Tables:
        events = torch.full((batch.n_clauses, layout.n_events), 1 / layout.n_events, device=batch.device)
        slots = torch.full((batch.n_arguments, layout.n_slots), 1 / layout.n_slots, device=batch.device)
        return _counts(blank, batch, events, [_Block(slice(None), slice(None), slots)])

    def perturb(table: Tensor) -> Tensor:
        return table * (0.5 + torch.rand(table.shape, generator=generator, device="cpu").to(table))

    return blank.maximise(data.sum_counts(blank, uniform_counts).map(perturb))


def informed_start(
    blank: FrameModel, data: TrainingSet, guess: FrameGuess, guide: Guide | None, *, background_share: float
) -> FrameModel:
    """A model whose frames follow the guess, and whose slots are broad roles. Seeds overrule both."""
    layout = blank.layout
    roots = torch.tensor([root for _, root in layout.slots], device=layout.device)

    def guessed_counts(batch: ClauseBatch) -> Tables:
        events, root = guess(batch), batch.argument_features[FIRST_SLOT]
        if layout.has_background:
            events = pad(events * (1 - background_share), (0, 1), value=background_share)
        if guide:
            events, root = _apply_seeds(batch, guide, events, root)
        blocks = []
        for role in root.unique():
            arguments, slots = (root == role).nonzero()[:, 0], (roots == role).nonzero()[:, 0]
            weights = events[batch.argument_clause[arguments]] @ layout.event_has_slot[:, slots].to(events)
            if len(slots):
                blocks.append(_Block(arguments, slots, weights))
        return _counts(blank, batch, events, blocks)

    return blank.maximise(data.sum_counts(blank, guessed_counts))


def _apply_seeds(
    batch: ClauseBatch, guide: Guide, free: Float[Tensor, "clause free_frame"], root: Int[Tensor, " argument"]
) -> tuple[Float[Tensor, "clause event"], Int[Tensor, " argument"]]:
    named = one_hot(batch.clause_features[SEEDED_EVENT] + 1, len(guide.events) + 1)[:, 1:].to(free)
    slot = batch.argument_features[SEEDED_SLOT]
    named_roots = torch.tensor([*(number for _, number in guide.slots), 0], device=batch.device)
    events = torch.cat([named, free * (1 - named.sum(1, keepdim=True))], 1)
    return events, torch.where(slot < 0, root, named_roots[slot])


def _counts(
    blank: FrameModel, batch: ClauseBatch, events: Float[Tensor, "clause event"], blocks: Iterable[_Block]
) -> Tables:
    """The counts that a soft assignment gives. Transitions get none, and so start uniform."""
    counts, layout = zero_counts(blank.layout, blank.emissions), blank.layout
    emissions = {**counts.emissions, **_emission_counts(blank, batch, "event", events)}
    by_type = events.new_zeros(len(ARGUMENT_TYPES), layout.n_slots)
    for arguments, slots, weights in blocks:
        part = replace(
            batch,
            argument_clause=batch.argument_clause[arguments],
            argument_type=batch.argument_type[arguments],
            argument_features={name: values[arguments] for name, values in batch.argument_features.items()},
        )
        for name, found in _emission_counts(blank, part, "slot", weights).items():
            emissions[name][:, slots] = found
        by_type[:, slots] = one_hot(part.argument_type, len(ARGUMENT_TYPES)).to(weights).T @ weights
    content = events[:, : layout.n_content_events].sum()
    return replace(
        counts,
        switch=torch.stack([content, (batch.n_clauses - content).clamp(min=0)]),
        slot=by_type[:, None, :] * layout.event_has_slot,
        emissions=emissions,
    )


@torch.enable_grad()
def _emission_counts(
    blank: FrameModel, batch: ClauseBatch, owner: str, weights: Float[Tensor, "item state"]
) -> dict[str, Float[Tensor, "_size state"]]:
    """The gradient of the weighted scores, which are linear in the tables, so any value of those will do."""
    emissions = [emission for emission in blank.emissions if emission.owner == owner]
    tables = {e.name: weights.new_zeros(e.size, weights.shape[1]).requires_grad_() for e in emissions}
    scores = emission_scores(replace(blank, tables=replace(blank.tables, emissions=tables)), batch, owner)
    gradients = torch.autograd.grad((scores * weights).sum(), list(tables.values()))
    return dict(zip(tables, gradients, strict=True))
