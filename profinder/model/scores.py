"""From a model's tables to the chain's potentials: the paper's joint distribution, in one place."""

from collections.abc import Iterable

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.model.batch import ClauseBatch
from profinder.model.chain.potentials import Potentials
from profinder.model.chain.transition import Transition
from profinder.model.emissions import Emission, sum_rows
from profinder.model.frame_model import FrameModel
from profinder.model.tables import BACKGROUND, CONTENT


def lookups(model: FrameModel, batch: ClauseBatch, owner: str) -> tuple[dict[str, Tensor], list[Emission]]:
    """One table for each feature that is looked up, and the other emissions."""
    tables: dict[str, Tensor] = {}
    others = []
    for emission in (emission for emission in model.emissions if emission.owner == owner):
        if (lookup := emission.lookup(model.tables.emissions[emission.name], batch)) is None:
            others.append(emission)
        else:
            feature, rows = lookup
            tables[feature] = tables[feature] + rows if feature in tables else rows
    return tables, others


def add_scores(
    scores: Float[Tensor, "#item state"], model: FrameModel, batch: ClauseBatch, emissions: Iterable[Emission]
) -> Float[Tensor, "#item state"]:
    return sum((e.score(model.tables.emissions[e.name], batch) for e in emissions), start=scores)


def emission_scores(model: FrameModel, batch: ClauseBatch, owner: str) -> Float[Tensor, "item state"]:
    """The log-likelihood of each clause's own features under each event, or argument's under each slot."""
    tables, others = lookups(model, batch, owner)
    if owner == "event":
        first, *rest = (sum_rows(batch.clause_features[feature], table) for feature, table in tables.items())
        scores = sum(rest, start=first)
    else:  # An argument has many look-ups of wide rows, which are quicker in one pass.
        scores = sum_rows(batch.stacked_ids(tables), *tables.values())
    return add_scores(scores, model, batch, others)


def event_scores(
    model: FrameModel, batch: ClauseBatch, slot_scores: Float[Tensor, "argument slot"] | None = None
) -> Float[Tensor, "clause event"]:
    """log P(clause | event): its head, and each of its arguments with the slot summed out."""
    if slot_scores is None:
        slot_scores = emission_scores(model, batch, "slot")
    order, sizes = batch.arguments_by_type
    peak = slot_scores.detach().amax(1, keepdim=True)
    likelihoods = (slot_scores.index_select(0, order) - peak[order]).exp_().split(sizes)
    mixture = torch.cat(
        [part @ choice.exp().T for part, choice in zip(likelihoods, model.tables.slot, strict=True)]
    )
    arguments = mixture.clamp(min=torch.finfo(mixture.dtype).tiny).log() + peak[order]
    return emission_scores(model, batch, "event").index_add(0, batch.argument_clause[order], arguments)


def transition(model: FrameModel) -> Transition:
    """P(next event | previous event) for a content clause: equations 1 and 2."""
    layout, tables, k = model.layout, model.tables, model.layout.n_content_events
    learned = (1 - model.stickiness) * tables.frame_tran.exp()
    staying = (model.stickiness + learned.diagonal())[layout.event_frame[:k], None]
    return Transition(
        within=staying * tables.event_tran.exp(),
        between=learned - learned.diagonal().diag(),
        entry=tables.event_init[:k].exp(),
        sizes=layout.frame_sizes,
    )


def chain_potentials(
    model: FrameModel, batch: ClauseBatch, scores: Float[Tensor, "clause event"]
) -> Potentials:
    """The chain's inputs. A background clause keeps the state, so the background's events are summed out."""
    layout, tables, k = model.layout, model.tables, model.layout.n_content_events
    content, background = scores.split([k, layout.n_events - k], dim=1)
    return Potentials(
        initial=(tables.frame_init[layout.event_frame[:k]] + tables.event_init[:k]).exp(),
        transition=transition(model),
        content=content + tables.switch[CONTENT],
        background=(background + tables.event_init[k:]).logsumexp(1) + tables.switch[BACKGROUND],
        packing=batch.packing,
    )
