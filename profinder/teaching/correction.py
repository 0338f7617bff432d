"""Corrects an earlier model (`start=`): one step of EM, for the states that new constraints touch."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import torch
from jaxtyping import Bool
from torch import Tensor

from profinder.errors import ProFinderError
from profinder.features.featuriser import Encoded
from profinder.learning.training_set import sum_counts
from profinder.model.batch import DENSE_CLAUSES, ClauseBatch
from profinder.model.device import reproducible
from profinder.model.emissions import Categorical
from profinder.model.frame_model import FrameModel
from profinder.model.inference import expect
from profinder.model.tables import Tables
from profinder.store.tables import Partition
from profinder.teaching.constraints import Roles
from profinder.teaching.guidance import Guidance
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rules

_LEAST_CHANGE = 0.3  # An event or a slot is estimated anew if its expected count moves by this much.


def add_missing_slots(trained: TrainedModel, guidance: Guidance) -> TrainedModel:
    """The model with a slot for each role that it lacks. A new slot is last in its frame, so ids stay."""
    for (frame, role), slots in (roles := Roles(guidance, trained)).slots.items():
        if not slots and roles.frames[frame]:
            trained = _with_slot(trained, trained.ids.frames.index(roles.frames[frame][0]), role)
    if missing := [name for name, ids in roles.frames.items() if not ids]:
        known = ", ".join(f"{frame.id} ({frame.name})" for frame in trained.frames if not frame.is_background)
        raise ProFinderError(
            f"The earlier model has no frame {missing[0]}. Use one of {known}, or train without start."
        )
    return trained


def _with_slot(trained: TrainedModel, frame: int, name: str) -> TrainedModel:
    model, layout = trained.model, trained.model.layout
    at = sum(lineage[0] <= frame for lineage in layout.slots)
    new = (frame, 1 + max(lineage[1] for lineage in layout.slots if lineage[0] == frame))
    layout = replace(layout, slots=(*layout.slots[:at], new, *layout.slots[at:]))
    of_slots = {emission.name for emission in model.emissions if emission.owner == "slot"}

    def widened(tables: Tables) -> Tables:
        def wide(table: Tensor) -> Tensor:
            return torch.cat([table[..., :at], torch.zeros_like(table[..., :1]), table[..., at:]], -1)

        emissions = {
            key: wide(table) if key in of_slots else table for key, table in tables.emissions.items()
        }
        return replace(tables, slot=wide(tables.slot), emissions=emissions)

    counts, model = widened(trained.counts), replace(model, layout=layout, tables=widened(model.tables))
    model.tables.slot[..., at] = -torch.inf
    is_new = torch.arange(layout.n_slots, device=model.device) == at
    model = _updated(model, counts, torch.zeros_like(layout.event_frame).bool(), is_new)
    wider = replace(trained, model=model, counts=counts)
    if trained.edits and wider.ids.slots[at] in trained.edits[-1].to:
        raise ProFinderError(
            f"{name} would be a new slot, in a frame that edits have added to. Give a slot that name."
        )
    return wider.renamed({wider.ids.slots[at]: name})


@reproducible()
def step_towards(
    trained: TrainedModel, rules: Rules, corpus: Iterable[Encoded], backend: str
) -> TrainedModel:
    """One step of incremental EM: the counts under the model's own rules give way to those under `rules`."""
    model = trained.model

    def counts(masks: Rules, partition: Partition, batch: ClauseBatch) -> Iterator[Tables]:
        masked, batch = masks.applied(model, partition, batch.to(model.device))
        for part in batch.split(DENSE_CLAUSES):
            found = expect(masked, part, backend).counts
            yield replace(found, emissions={name: found.emissions[name] for name in model.tables.emissions})

    change = sum_counts(
        model,
        (
            new.map(torch.sub, old)
            for encoded in corpus
            for new, old in zip(counts(rules, *encoded), counts(trained.rules, *encoded), strict=True)
        ),
    )
    total = trained.counts.map(lambda count, more: count + more.cpu(), change)
    for emission in (emission for emission in model.emissions if isinstance(emission, Categorical)):
        total.emissions[emission.name].clamp_(min=0)
    moved = change.slot.abs().sum(0)
    model = _updated(model, total, moved.sum(1) > _LEAST_CHANGE, moved.sum(0) > _LEAST_CHANGE)
    return replace(trained, model=model, counts=replace(total, slot=total.slot.clamp(min=0)))


def _updated(
    model: FrameModel, counts: Tables, events: Bool[Tensor, " event"], slots: Bool[Tensor, " slot"]
) -> FrameModel:
    """An M-step for these events and slots alone, and for any event that can't yet reach a new slot."""
    old, new = model.tables, model.maximise(counts.map(lambda table: table.to(model.device))).tables
    chosen = {"event": events, "slot": slots}
    emissions = {
        emission.name: torch.where(
            chosen[emission.owner], new.emissions[emission.name], old.emissions[emission.name]
        )
        for emission in model.emissions
    }
    is_stale = events | (old.slot.isinf() != new.slot.isinf()).any(2).any(0)
    slot = torch.where(is_stale[:, None], new.slot, old.slot)
    return replace(model, tables=replace(old, slot=slot, emissions=emissions))
