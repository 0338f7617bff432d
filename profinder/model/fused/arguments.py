"""Clause likelihoods through the fused kernels."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import reduce
from typing import Any

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import Direction
from profinder.model.frame_model import FrameModel
from profinder.model.fused import argument_kernels
from profinder.model.fused.simd import LANES, padded
from profinder.model.fused.threads import as_arrays, pad, run, scratch, share_out
from profinder.model.layout import Layout, Lineage
from profinder.model.scores import add_scores, lookups


def event_scores(
    model: FrameModel, batch: ClauseBatch, slot_scores: Float[Tensor, "argument slot"] | None = None
) -> Float[Tensor, "clause event"]:
    """log P(clause | event). The kernels take look-ups and one direction of arguments; torch the rest."""
    of_events, other_events = lookups(model, batch, "event")
    of_slots, others = lookups(model, batch, "slot") if slot_scores is None else ({}, [])
    directions = [e for e in others if type(e) is Direction][:1]
    if others := [e for e in others if e not in directions]:
        slot_scores = add_scores(torch.zeros(1, model.layout.n_slots), model, batch, others)
    scores: Tensor = _ClauseScores.apply(
        model.layout,
        batch,
        (batch.stacked_ids(of_events, "event"), batch.stacked_ids(of_slots)),
        directions[0].observed(batch).float() if directions else torch.empty(batch.n_arguments, 0),
        len(of_events),
        model.tables.slot,
        torch.empty(0, model.layout.n_slots) if slot_scores is None else slot_scores,
        *of_events.values(),
        *of_slots.values(),
        *(model.tables.emissions[e.name] for e in directions),
    )
    return add_scores(scores, model, batch, other_events)


class _ClauseScores(torch.autograd.Function):
    """Scores by `tables`: `n_event_tables` of the events', then the slots', then that of `vectors`."""

    @staticmethod
    def forward(
        ctx: Any,
        layout: Layout,
        batch: ClauseBatch,
        ids: tuple[Int[Tensor, "clause lookup"], Int[Tensor, "argument lookup"]],
        vectors: Float[Tensor, "argument size"],
        n_event_tables: int,
        log_choice: Float[Tensor, "argument_type event slot"],
        dense: Float[Tensor, "argument_or_0 slot"],
        *tables: Float[Tensor, "_size _state"],
    ) -> Float[Tensor, "clause event"]:
        groups = tables[:n_event_tables], tables[n_event_tables:]
        of_events, of_slots = _stacked(groups[0], layout.n_events), _stacked(groups[1], layout.n_slots)
        padding = pad(torch.zeros(layout.n_slots), -torch.inf)
        shared = [batch.argument_clause, batch.argument_type, ids[1], vectors, of_slots, pad(dense), padding]
        choice, width = pad(pad(log_choice.exp()).mT), padded(layout.n_events)
        peaks, mixture = torch.empty(batch.n_arguments), scratch(batch.n_arguments, width)
        scores, offsets = torch.empty(batch.n_clauses, width), batch.argument_offsets
        arrays = as_arrays(*shared, choice, _bands(layout.events, layout.slots), peaks, mixture, scores)

        def work(thread: int, start: int, stop: int) -> None:
            argument_kernels.look_up(*as_arrays(ids[0][start:stop], of_events, scores[start:stop]))
            argument_kernels.sum_out_slots(int(offsets[start]), int(offsets[stop]), *arrays)

        ctx.runs = share_out(offsets)  # Threads add to `scores`, so each takes whole clauses.
        run(work, ctx.runs)
        ctx.layout, ctx.sizes = layout, [[len(table) for table in group] for group in groups]
        ctx.save_for_backward(*shared, choice, peaks, mixture, ids[0], offsets)
        return scores[:, : layout.n_events]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_scores: Float[Tensor, "clause event"]) -> tuple[Tensor | None, ...]:
        layout, (*shared, choice, peaks, mixture, event_ids, offsets) = ctx.layout, ctx.saved_tensors
        choice, d_scores, threads = choice.mT.contiguous(), pad(d_scores), len(ctx.runs)
        widths = layout.n_events, layout.n_slots
        d_tables = [
            [scratch(sum(sizes), padded(width)) for _ in range(threads)]
            for sizes, width in zip(ctx.sizes, widths, strict=True)
        ]
        d_choice, d_dense = torch.zeros(threads, *choice.shape), torch.zeros_like(shared[5])
        arrays = as_arrays(*shared, choice, _bands(layout.slots, layout.events), peaks, mixture, d_scores)

        def work(thread: int, start: int, stop: int) -> None:
            d_events, d_slots, *rest = as_arrays(
                d_tables[0][thread], d_tables[1][thread], d_choice[thread], d_dense
            )
            d_events[:], d_slots[:] = 0, 0
            argument_kernels.count_rows(*as_arrays(event_ids[start:stop], d_scores[start:stop]), d_events)
            argument_kernels.count_slots(int(offsets[start]), int(offsets[stop]), *arrays, d_slots, *rest)

        run(work, ctx.runs)
        by_table: list[Tensor] = []
        for by_thread, sizes, width in zip(d_tables, ctx.sizes, widths, strict=True):
            by_table += reduce(Tensor.add_, by_thread)[:, :width].split(sizes)
        d_log_choice = d_choice.sum(0)[:, : layout.n_events, : layout.n_slots]
        return None, None, None, None, None, d_log_choice, d_dense[:, : layout.n_slots], *by_table


def _stacked(tables: Sequence[Tensor], width: int) -> Float[Tensor, "row padded_width"]:
    sizes = [len(table) for table in tables]
    stacked = scratch(sum(sizes), padded(width))
    stacked[:, width:] = 0
    for place, table in zip(stacked.split(sizes), tables, strict=True):
        place[:, :width] = table
    return stacked


def _bands(lanes: tuple[Lineage, ...], others: tuple[Lineage, ...]) -> Int[Tensor, "vector 2"]:
    """For each vector of `lanes`, the range of `others` that share a frame with one of them."""
    frames = [lineage[0] for lineage in others]
    vectors = [lanes[start : start + LANES] for start in range(0, len(lanes), LANES)]
    return torch.tensor([(bisect_left(frames, v[0][0]), bisect_right(frames, v[-1][0])) for v in vectors])
