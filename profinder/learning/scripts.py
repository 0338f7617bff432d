"""The order in which texts mention a frame's events, and pass from frame to frame."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import one_hot

from profinder.learning.word_groups import totals
from profinder.model.batch import ClauseBatch, with_prefix
from profinder.model.emissions import KIND
from profinder.model.frame_model import FrameModel
from profinder.model.inference import best_events
from profinder.model.tables import Tables

_CELLS_AT_ONCE = 2**24


class Precedence(NamedTuple):
    """Counts of documents, by the first mentions of the states of one group: a frame's events, or all frames.

    Attributes:
        before: In which one state comes before another.
        documents: That have the state at all.
        opens, closes: In which it is the first of its group, or the last.
    """

    before: Float[Tensor, "state state"]
    documents: Float[Tensor, " state"]
    opens: Float[Tensor, " state"]
    closes: Float[Tensor, " state"]

    def script(self, states: Sequence[int]) -> list[int]:
        """The order that goes against the fewest documents, where clear majorities count most.

        Each state in turn moves to its best place, until none gains by it.
        """
        before = self.before.double().numpy()[np.ix_(states, states)]
        lead = (before - before.T) * np.abs(before - before.T) / np.maximum(before + before.T, 1)
        order = list(np.argsort(-lead.sum(1) / np.maximum((before + before.T).sum(1), 1), kind="stable"))
        while True:
            earlier = list(order)
            for state in earlier:
                now = order.index(state)
                order.remove(state)
                costs = np.concatenate([[0], lead[state, order].cumsum()])
                order.insert(int(costs.argmin()) if costs.min() < costs[now] - 1e-9 else now, state)
            if order == earlier:
                return [states[at] for at in order]


class Scripts(NamedTuple):
    """The order of events and of frames in a corpus.

    `by_kind` counts each kind's documents that have each frame, and last, all its documents.
    """

    events: Precedence
    frames: Precedence
    by_kind: Float[Tensor, "kind frame_plus_one"]

    @classmethod
    def of(cls, model: FrameModel, sample: ClauseBatch, backend: str) -> "Scripts":
        layout, event = model.layout, best_events(model, sample, backend)
        frame, kind = layout.event_frame[event], sample.clause_features.get(KIND, 0 * event)
        has = totals(one_hot(frame, layout.n_frames + 1), sample.clause_document, sample.n_documents) > 0
        has[:, -1] = sample.lengths > 0
        of_document = torch.zeros_like(sample.lengths).scatter_reduce_(
            0, sample.clause_document, kind, "amax"
        )
        by_kind = totals(has.float(), of_document, int(kind.max()) + 1).cpu()
        return cls(
            _precedence(sample, event, layout.frame_sizes),
            _precedence(sample, frame, [layout.n_frames]),
            by_kind,
        )

    @classmethod
    def from_transitions(cls, counts: Tables) -> "Scripts":
        """The order that transition counts suggest, for a model of format 1, which stored no other."""

        def precedence(steps: Tensor, entries: Tensor) -> Precedence:
            return Precedence(steps, steps.sum(0) + entries, entries, 0 * entries)

        events = precedence(counts.event_tran, counts.event_init[: len(counts.event_tran)])
        return cls(events, precedence(counts.frame_tran, counts.frame_init), counts.frame_tran[:0])

    def tensors(self) -> dict[str, Tensor]:
        groups = {"events": self.events._asdict(), "frames": self.frames._asdict()}
        named = {f"{group}.{name}": t for group, counts in groups.items() for name, t in counts.items()}
        return named | {"by_kind": self.by_kind}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "Scripts":
        events, frames = (Precedence(**with_prefix(tensors, group)) for group in ("events.", "frames."))
        return cls(events, frames, tensors["by_kind"])


def _precedence(batch: ClauseBatch, state: Int[Tensor, " clause"], groups: Sequence[int]) -> Precedence:
    """Count first mentions. `groups` are the sizes of runs of states; the background's come after them."""
    count, never = sum(groups), batch.n_clauses
    cell = batch.clause_document * (count + 1) + state.clamp(max=count)
    firsts = state.new_full((batch.n_documents * (count + 1),), never).scatter_reduce_(
        0, cell, batch.clause_time, "amin"
    )
    found = []
    for first in firsts.view(-1, count + 1)[:, :count].split(list(groups), 1):
        first = first[first.amin(1) < never]
        is_there = first < never
        last = first.where(is_there, -1)
        rows = 1 + _CELLS_AT_ONCE // first.shape[1] ** 2
        parts = zip(first.split(rows), last.split(rows), strict=True)
        before = torch.stack([(early[:, :, None] < late[:, None, :]).sum(0) for early, late in parts]).sum(0)
        opens, closes = first == first.amin(1, True), last == last.amax(1, True)
        found.append([before, is_there.sum(0), opens.sum(0), closes.sum(0)])
    before, *rest = zip(*found, strict=True)
    return Precedence(
        *(counts.float().cpu() for counts in (torch.block_diag(*before), *map(torch.cat, rest)))
    )
