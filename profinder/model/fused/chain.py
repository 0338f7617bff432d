"""The chain through the fused kernels."""

from typing import Any

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.chain.potentials import Path, Potentials
from profinder.model.fused import chain_kernels
from profinder.model.fused.threads import offsets_of, pad, run, share_out


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    *scores, packing = potentials
    log_z: Tensor = _LogPartition.apply(offsets_of(packing.lengths), *scores)
    return log_z


class _LogPartition(torch.autograd.Function):
    """The backward recursion runs along with the forward one, while a document is in the cache, on
    the guess that the loss is the sum of log Z. Any other loss costs a second pass."""

    @staticmethod
    def forward(ctx: Any, offsets: Int[Tensor, " document_plus_one"], *scores: Tensor) -> Tensor:
        weights = torch.ones(len(offsets) - 1 if any(ctx.needs_input_grad) else 0)
        log_z, ctx.gradients = _forward_backward(offsets, weights, *scores)
        ctx.save_for_backward(offsets, *scores)
        return log_z

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, weights: Float[Tensor, " document"]) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None
        if gradients is None or not bool((weights == 1).all()):
            offsets, *scores = ctx.saved_tensors
            gradients = _forward_backward(offsets, weights.float().contiguous(), *scores)[1]
        return None, *gradients


def _forward_backward(
    offsets: Int[Tensor, " document_plus_one"], weights: Float[Tensor, " document"], *scores: Tensor
) -> tuple[Float[Tensor, " document"], tuple[Tensor, ...]]:
    initial, transition, content, background = scores
    k, runs = len(initial), share_out(offsets)
    inputs = [pad(initial), pad(transition), pad(transition.T), pad(content, -torch.inf), _flat(background)]
    width, clauses = len(inputs[0]), len(content) if len(weights) else 0
    log_z = torch.empty(len(offsets) - 1, dtype=torch.float64)
    d_initial, d_transition = torch.zeros(len(runs), width), torch.zeros(len(runs), width, width)
    d_content, d_background = torch.empty(clauses, width), torch.empty(clauses)

    def work(thread: int, start: int, stop: int) -> None:
        outputs = [log_z[start:stop], d_initial[thread], d_transition[thread], d_content, d_background]
        arrays = [tensor.numpy() for tensor in (*inputs, weights[start:stop], *outputs)]
        chain_kernels.forward_backward(offsets[start : stop + 1].numpy(), k, *arrays)

    run(work, runs)
    return log_z, (d_initial.sum(0)[:k], d_transition.sum(0)[:k, :k], d_content[:, :k], d_background)


def best_path(potentials: Potentials) -> Path:
    initial, transition, content, background, packing = potentials
    offsets = offsets_of(packing.lengths)
    path = Path(torch.empty(len(content), dtype=torch.int64), torch.empty(len(content), dtype=torch.bool))
    inputs = [pad(initial).log(), pad(transition).log(), pad(content, -torch.inf), _flat(background)]
    arrays = [tensor.numpy() for tensor in (*inputs, *path)]
    run(
        lambda _, start, stop: chain_kernels.viterbi(
            offsets[start : stop + 1].numpy(), len(initial), *arrays
        ),
        share_out(offsets),
    )
    return path


def _flat(values: Float[Tensor, " clause"]) -> Float[Tensor, " clause"]:
    return values.detach().float().contiguous()
