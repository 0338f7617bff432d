"""The chain through the fused kernels."""

import functools
from typing import Any

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.chain.potentials import Path, Potentials
from profinder.model.fused import chain_kernels
from profinder.model.fused.simd import LANES
from profinder.model.fused.threads import as_arrays, offsets_of, pad, run, scratch, share_out

Sizes = tuple[int, ...]


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    initial, (*moves, sizes), content, background, packing = potentials
    log_z: Tensor = _LogPartition.apply(
        offsets_of(packing.lengths), sizes, initial, *moves, content, background
    )
    return log_z


class _LogPartition(torch.autograd.Function):
    """log Z of each document. The backward recursion runs along with the forward one, while a document is
    in the cache, on the guess that the loss is the sum of log Z. Any other loss costs a second pass."""

    @staticmethod
    def forward(
        ctx: Any, offsets: Int[Tensor, " document_plus_one"], sizes: Sizes, *scores: Tensor
    ) -> Tensor:
        ctx.sizes = sizes
        weights = torch.ones(len(offsets) - 1 if any(ctx.needs_input_grad) else 0)
        log_z, ctx.gradients = _forward_backward(offsets, weights, sizes, *scores)
        ctx.save_for_backward(offsets, *scores)
        return log_z

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, weights: Float[Tensor, " document"]) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None
        if gradients is None or not bool((weights == 1).all()):
            offsets, *scores = ctx.saved_tensors
            gradients = _forward_backward(offsets, weights.float().contiguous(), ctx.sizes, *scores)[1]
        return None, None, *gradients


@functools.lru_cache(maxsize=8)
def _shape(sizes: Sizes) -> tuple[Int[Tensor, "vector 2"], Int[Tensor, " frame_plus_one"], Tensor]:
    """The frames in each vector of states, each frame's first state, and 1 where a frame has a state."""
    frame = torch.repeat_interleave(torch.tensor(sizes))
    spans = torch.tensor([(int(lanes[0]), int(lanes[-1]) + 1) for lanes in frame.split(LANES)])
    return spans, offsets_of(torch.tensor(sizes)), pad(frame == torch.arange(len(sizes))[:, None])


def _forward_backward(
    offsets: Int[Tensor, " document_plus_one"],
    weights: Float[Tensor, " document"],
    sizes: Sizes,
    *scores: Tensor,
) -> tuple[Float[Tensor, " document"], tuple[Tensor, ...]]:
    initial, within, between, entry, content, background = scores
    (spans, firsts, member), runs = _shape(sizes), share_out(offsets)
    moves = pad(within), pad(within.T), pad(between), pad(between.T), member * pad(entry)
    inputs = [spans, firsts, member, pad(initial), *moves, pad(content, -torch.inf), _flat(background)]
    width, frames, clauses = member.shape[1], moves[2].shape[1], len(content) if len(weights) else 0
    log_z = torch.empty(len(offsets) - 1, dtype=torch.float64)
    sums = [
        torch.zeros(len(runs), *shape) for shape in ((width,), (width, width), (frames, frames), (width,))
    ]
    d_content, d_background = scratch(clauses, width), torch.empty(clauses)

    def work(thread: int, start: int, stop: int) -> None:
        outputs = [log_z[start:stop], *(total[thread] for total in sums), d_content, d_background]
        tensors = offsets[start : stop + 1], *inputs, weights[start:stop], *outputs
        chain_kernels.forward_backward(*as_arrays(*tensors))

    run(work, runs)
    totals = (total.sum(0)[tuple(map(slice, like.shape))] for total, like in zip(sums, scores, strict=False))
    return log_z, (*totals, d_content[:, : len(initial)], d_background)


def best_path(potentials: Potentials) -> Path:
    initial, transition, content, background, packing = potentials
    offsets, (spans, firsts, _) = offsets_of(packing.lengths), _shape(transition.sizes)
    path = Path(torch.empty(len(content), dtype=torch.int64), torch.empty(len(content), dtype=torch.bool))
    dense = transition.dense()
    across = transition.between[:, transition.frame] * transition.entry
    logs = (pad(table).log() for table in (initial, dense, dense.T, across))
    inputs = spans, firsts, *logs, pad(content, -torch.inf), _flat(background), *path

    def work(thread: int, start: int, stop: int) -> None:
        chain_kernels.viterbi(*as_arrays(offsets[start : stop + 1], *inputs))

    run(work, share_out(offsets))
    return path


def _flat(values: Float[Tensor, " clause"]) -> Float[Tensor, " clause"]:
    return values.detach().float().contiguous()
