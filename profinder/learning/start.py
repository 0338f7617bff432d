"""First models: at random, as in the paper, or informed by the corpus.

`blank` is a model with one event a frame, unless the frame is named. Its tables are ignored.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import one_hot, pad

from profinder.learning.em import sum_over_ranks
from profinder.learning.guide import SEEDED_EVENT, SEEDED_SLOT, Guide
from profinder.model.batch import ARGUMENT_TYPES, FIRST_SLOT, ClauseBatch
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.scores import emission_scores
from profinder.model.tables import Tables


class _Block(NamedTuple):
    """Some arguments, the only slots that they may fill, and each one's share of each. No slot is in two."""

    arguments: Int[Tensor, " argument"] | slice
    slots: Int[Tensor, " slot"] | slice
    weights: Float[Tensor, "argument slot"]


def random_start(blank: FrameModel, batches: Sequence[ClauseBatch], generator: torch.Generator) -> FrameModel:
    """The corpus's frequencies in every state, each multiplied by its own random factor."""
    layout = blank.layout

    def even(batch: ClauseBatch) -> Tables:
        events = torch.full((batch.n_clauses, layout.n_events), 1 / layout.n_events, device=batch.device)
        slots = torch.full((batch.n_arguments, layout.n_slots), 1 / layout.n_slots, device=batch.device)
        return _counts(blank, batch, events, [_Block(slice(None), slice(None), slots)])

    def shaken(table: Tensor) -> Tensor:
        return table * (0.5 + torch.rand(table.shape, generator=generator, device="cpu").to(table))

    return blank.maximise(sum_over_ranks(blank, map(even, batches)).map(shaken))


def informed_start(
    blank: FrameModel,
    batches: Sequence[ClauseBatch],
    frames: Callable[[ClauseBatch], Float[Tensor, "clause free_frame"]],
    guide: Guide | None,
    *,
    background_share: float,
) -> FrameModel:
    """Frames from a guess at each clause's, and slots from broad roles. Seeds overrule both."""
    layout = blank.layout
    roots = torch.tensor([root for _, root in layout.slots], device=layout.device)

    def guessed(batch: ClauseBatch) -> Tables:
        events, root = frames(batch), batch.argument_features[FIRST_SLOT]
        if layout.has_background:
            events = pad(events * (1 - background_share), (0, 1), value=background_share)
        if guide:
            events, root = _seeded(batch, guide, events, root)
        blocks = []
        for kind in root.unique():
            arguments, slots = (root == kind).nonzero()[:, 0], (roots == kind).nonzero()[:, 0]
            weights = events[batch.argument_clause[arguments]] @ layout.event_has_slot[:, slots].to(events)
            blocks += [_Block(arguments, slots, weights)] if len(slots) else []
        return _counts(blank, batch, events, blocks)

    return blank.maximise(sum_over_ranks(blank, map(guessed, batches)))


def _seeded(
    batch: ClauseBatch, guide: Guide, free: Float[Tensor, "clause free_frame"], root: Int[Tensor, " argument"]
) -> tuple[Float[Tensor, "clause event"], Int[Tensor, " argument"]]:
    named = one_hot(batch.clause_features[SEEDED_EVENT] + 1, len(guide.events) + 1)[:, 1:].to(free)
    slot = batch.argument_features[SEEDED_SLOT]
    named_roots = torch.tensor([*(own for _, own in guide.slots), 0], device=batch.device)
    return torch.cat([named, free * (1 - named.sum(1, keepdim=True))], 1), torch.where(
        slot < 0, root, named_roots[slot]
    )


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
    """Scores are linear in the tables, so their gradient is the same at any value of them."""
    own = [emission for emission in blank.emissions if emission.owner == owner]
    tables = {e.name: weights.new_zeros(e.size, weights.shape[1]).requires_grad_() for e in own}
    scores = emission_scores(replace(blank, tables=replace(blank.tables, emissions=tables)), batch, owner)
    return dict(
        zip(tables, torch.autograd.grad((scores * weights).sum(), list(tables.values())), strict=True)
    )
