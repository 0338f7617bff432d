"""Clause likelihoods through the fused kernels."""

from bisect import bisect_left, bisect_right
from typing import Any
from weakref import WeakKeyDictionary

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import sum_rows
from profinder.model.frame_model import FrameModel
from profinder.model.fused import argument_kernels
from profinder.model.fused.simd import LANES, padded
from profinder.model.fused.threads import pad, run, share_out
from profinder.model.layout import Layout, Lineage


def event_scores(
    model: FrameModel, batch: ClauseBatch, slot_scores: Float[Tensor, "argument slot"] | None = None
) -> Float[Tensor, "clause event"]:
    """As `scores.event_scores`. An emission that isn't a look-up of rows is scored by torch."""
    tables, dense = _lookups(model, batch, "slot") if slot_scores is None else ({}, slot_scores)
    rows = _stacked_rows(batch, tuple((feature, len(table)) for feature, table in tables.items()))
    dense = torch.empty(0, model.layout.n_slots) if dense is None else dense
    scores: Tensor = _SumOutSlots.apply(model.layout, batch, rows, model.tables.slot, dense, *tables.values())
    tables, dense = _lookups(model, batch, "event")
    for feature, table in tables.items():
        scores = scores + sum_rows(table, batch.clause_features[feature])
    return scores if dense is None else scores + dense


_ROWS: WeakKeyDictionary[ClauseBatch, dict[object, Tensor]] = WeakKeyDictionary()


def _stacked_rows(batch: ClauseBatch, sizes: tuple[tuple[str, int], ...]) -> Int[Tensor, "argument lookup"]:
    """Each argument's rows in the features' tables laid end to end, and then -1s. Kept with the batch."""
    known = _ROWS.setdefault(batch, {})
    if sizes not in known:
        columns, offset = [torch.full((batch.n_arguments, 1), -1)], 0
        for feature, size in sizes:
            ids = batch.argument_features[feature]
            ids = ids[:, None] if ids.dim() == 1 else ids
            columns.append(torch.where(ids < 0, -1, ids + offset))
            offset += size
        known[sizes] = torch.cat(columns, 1).int()
        argument_kernels.move_gaps_last(known[sizes].numpy())
    return known[sizes]


def _lookups(model: FrameModel, batch: ClauseBatch, owner: str) -> tuple[dict[str, Tensor], Tensor | None]:
    """One table for each feature that is looked up, and the summed scores of the other emissions."""
    tables: dict[str, Tensor] = {}
    dense = None
    for emission in (emission for emission in model.emissions if emission.owner == owner):
        table = model.tables.emissions[emission.name]
        if (lookup := emission.lookup(table, batch)) is None:
            scores = emission.score(table, batch)
            dense = scores if dense is None else dense + scores
        else:
            feature, rows = lookup
            tables[feature] = tables[feature] + rows if feature in tables else rows
    return tables, dense


class _SumOutSlots(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        layout: Layout,
        batch: ClauseBatch,
        rows: Int[Tensor, "argument lookup"],
        log_choice: Float[Tensor, "argument_type event slot"],
        dense: Float[Tensor, "argument_or_0 slot"],
        *tables: Float[Tensor, "_size slot"],
    ) -> Float[Tensor, "clause event"]:
        slots, events = padded(layout.n_slots), padded(layout.n_events)
        sizes = [len(table) for table in tables]
        stacked = torch.zeros(sum(sizes), slots)
        for place, table in zip(stacked.split(sizes), tables, strict=True):
            place[:, : layout.n_slots] = table
        padding = pad(torch.zeros(layout.n_slots), -torch.inf)
        shared = [batch.argument_clause, batch.argument_type, rows, stacked, pad(dense), padding]
        choice = pad(pad(log_choice.exp()).mT)
        mixture, scores = torch.empty(batch.n_arguments, events), torch.zeros(batch.n_clauses, events)
        # Threads add to `scores`, so each takes whole clauses.
        offsets = batch.argument_offsets
        runs = [(int(offsets[start]), int(offsets[stop])) for start, stop in share_out(offsets)]
        arrays = _arrays(*shared, choice, _bands(layout.events, layout.slots), mixture, scores)
        run(lambda _, start, stop: argument_kernels.sum_out_slots(start, stop, *arrays), runs)
        ctx.layout, ctx.runs, ctx.sizes = layout, runs, sizes
        ctx.save_for_backward(*shared, choice, mixture)
        return scores[:, : layout.n_events]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_scores: Float[Tensor, "clause event"]) -> tuple[Tensor | None, ...]:
        layout, (*shared, choice, mixture) = ctx.layout, ctx.saved_tensors
        stacked, dense, choice = shared[3], shared[4], choice.mT.contiguous()
        d_tables = torch.zeros(len(ctx.runs), *stacked.shape)
        d_choice, d_dense = torch.zeros(len(ctx.runs), *choice.shape), torch.empty_like(dense)
        arrays = _arrays(*shared, choice, _bands(layout.slots, layout.events), mixture, pad(d_scores))

        def work(thread: int, start: int, stop: int) -> None:
            outputs = _arrays(d_tables[thread], d_choice[thread], d_dense)
            argument_kernels.count_slots(start, stop, *arrays, *outputs)

        run(work, ctx.runs)
        real = slice(layout.n_slots)
        by_table = (part.sum(0) for part in d_tables[..., real].split(ctx.sizes, dim=1))
        return None, None, None, d_choice.sum(0)[:, : layout.n_events, real], d_dense[:, real], *by_table


def _bands(lanes: tuple[Lineage, ...], others: tuple[Lineage, ...]) -> Int[Tensor, "vector 2"]:
    """For each vector of `lanes`, the range of `others` that share a frame with one of them."""
    frames = [lineage[0] for lineage in others]
    vectors = [lanes[start : start + LANES] for start in range(0, len(lanes), LANES)]
    return torch.tensor([(bisect_left(frames, v[0][0]), bisect_right(frames, v[-1][0])) for v in vectors])


def _arrays(*tensors: Tensor) -> list[Any]:
    return [tensor.contiguous().numpy() for tensor in tensors]
