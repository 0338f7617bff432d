"""First models: at random, as in the paper, or informed by the corpus.

`blank` is a model with one event a frame, unless the frame is named. Its tables are ignored.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import one_hot, pad

from profinder.learning.em import sum_over_ranks
from profinder.learning.guide import SEEDED_EVENT, SEEDED_SLOT, Guide
from profinder.learning.topics import Topics
from profinder.model.batch import ARGUMENT_TYPES, FIRST_SLOT, ClauseBatch
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.scores import emission_scores
from profinder.model.tables import Tables


def random_start(blank: FrameModel, batches: Sequence[ClauseBatch], generator: torch.Generator) -> FrameModel:
    """The corpus's frequencies in every state, each multiplied by its own random factor."""
    layout = blank.layout
    counts = zero_counts(layout, blank.emissions)
    for batch in batches:
        events = torch.full((batch.n_clauses, layout.n_events), 1 / layout.n_events, device=batch.device)
        slots = torch.full((batch.n_arguments, layout.n_slots), 1 / layout.n_slots, device=batch.device)
        counts = counts.map(torch.add, _counts(blank, batch, events, slots))

    def shaken(table: Tensor) -> Tensor:
        return table * (0.5 + torch.rand(table.shape, generator=generator, device="cpu").to(table))

    return blank.maximise(sum_over_ranks(counts).map(shaken))


def informed_start(
    blank: FrameModel,
    batches: Sequence[ClauseBatch],
    topics: Topics,
    guide: Guide | None,
    *,
    background_share: float,
    seed: int,
) -> FrameModel:
    """Frames from the documents' topics, and slots from their arguments' kinds. Seeds overrule both."""
    layout, nmf = blank.layout, topics.factorise(seed)
    roots = torch.tensor([root for _, root in layout.slots], device=layout.device)
    counts = zero_counts(layout, blank.emissions)
    for batch in batches:
        events, root = topics.weights(nmf, batch), batch.argument_features[FIRST_SLOT]
        if layout.has_background:
            events = pad(events * (1 - background_share), (0, 1), value=background_share)
        if guide:
            events, root = _seeded(batch, guide, events, root)
        slots = (events @ layout.event_has_slot.to(events))[batch.argument_clause] * (root[:, None] == roots)
        counts = counts.map(torch.add, _counts(blank, batch, events, slots))
    return blank.maximise(sum_over_ranks(counts))


def _seeded(
    batch: ClauseBatch, guide: Guide, free: Float[Tensor, "clause free_frame"], root: Int[Tensor, " argument"]
) -> tuple[Float[Tensor, "clause event"], Int[Tensor, " argument"]]:
    named = one_hot(batch.clause_features[SEEDED_EVENT] + 1, len(guide.events) + 1)[:, 1:].to(free)
    slot = batch.argument_features[SEEDED_SLOT]
    named_roots = torch.tensor([*(own for _, own in guide.slots), 0], device=batch.device)
    return torch.cat([named, free * (1 - named.sum(1, keepdim=True))], 1), torch.where(
        slot < 0, root, named_roots[slot]
    )


@torch.enable_grad()
def _counts(
    blank: FrameModel,
    batch: ClauseBatch,
    events: Float[Tensor, "clause event"],
    slots: Float[Tensor, "argument slot"],
) -> Tables:
    """The counts that a soft assignment gives. Transitions get none, and so start uniform."""
    counts = zero_counts(blank.layout, blank.emissions)
    # Scores are linear in the tables, so this gradient is the same at any value of them.
    tables = {name: table.requires_grad_() for name, table in counts.emissions.items()}
    scores = [emission_scores(replace(blank, tables=counts), batch, owner) for owner in ("event", "slot")]
    emissions = torch.autograd.grad(scores, list(tables.values()), [events, slots])
    by_type = one_hot(batch.argument_type, len(ARGUMENT_TYPES)).to(slots).T @ slots
    content = events[:, : blank.layout.n_content_events].sum()
    return replace(
        counts,
        switch=torch.stack([content, (batch.n_clauses - content).clamp(min=0)]),
        slot=by_type[:, None, :] * blank.layout.event_has_slot,
        emissions=dict(zip(tables, emissions, strict=True)),
    )
