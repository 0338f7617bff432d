"""The chain on a GPU: one program scans each whole document, so a pass is two kernel launches.

The transition matrix stays in registers. Nothing here reads a value back to the host.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.errors import ProFinderError
from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE, Potentials

MAX_STATES = 256


@triton.jit
def forward_kernel(  # type: ignore[no-untyped-def]
    offsets, initial, transition, emitted, stay,  # in
    before, predictions, scale,  # out: the message into each clause, its step ahead, and the new mass
    k, WIDTH: tl.constexpr, NEGLIGIBLE: tl.constexpr,
):  # fmt: skip
    first = tl.load(offsets + tl.program_id(0))
    stop = tl.load(offsets + tl.program_id(0) + 1)
    state = tl.arange(0, WIDTH)
    real = state < k
    matrix = tl.load(transition + state[:, None] * k + state[None, :], real[:, None] & real[None, :], 0.0)
    alpha = tl.load(initial + state, real, 0.0)
    predicted = alpha
    clause = first
    while clause < stop:
        row = clause * k + state
        content = predicted * tl.load(emitted + row, real, 0.0)
        after = content + alpha * tl.load(stay + clause)
        kept = after > NEGLIGIBLE
        after = tl.where(kept, after, 0.0)
        mass = tl.sum(after, 0)
        tl.store(before + row, alpha, real)
        # A state that was dropped is marked, so that the backward pass gives it no gradient.
        tl.store(predictions + row, tl.where(kept, predicted, -1.0), real)
        tl.store(scale + clause, mass)
        alpha = after / mass
        predicted = tl.sum(alpha[:, None] * matrix, 0)
        clause += 1


@triton.jit
def backward_kernel(  # type: ignore[no-untyped-def]
    offsets, weights, transition, emitted, stay, before, predictions, scale,  # in
    d_initial, d_predicted, d_emitted, d_stay,  # out
    k, WIDTH: tl.constexpr,
):  # fmt: skip
    document = tl.program_id(0)
    first = tl.load(offsets + document)
    clause = tl.load(offsets + document + 1) - 1
    state = tl.arange(0, WIDTH)
    real = state < k
    matrix = tl.load(transition + state[:, None] * k + state[None, :], real[:, None] & real[None, :], 0.0)
    beta = tl.where(real & (clause >= first), tl.load(weights + document), 0.0)
    while clause >= first:
        row = clause * k + state
        predicted = tl.load(predictions + row, real, -1.0)
        scaled = tl.where(predicted >= 0, beta / tl.load(scale + clause), 0.0)
        arrival = scaled * tl.load(emitted + row, real, 0.0)
        tl.store(d_emitted + row, scaled * predicted, real)
        tl.store(d_stay + clause, tl.sum(scaled * tl.load(before + row, real, 0.0), 0))
        tl.store(d_predicted + row, tl.where(clause > first, arrival, 0.0), real)
        through = tl.where(clause > first, tl.sum(matrix * arrival[None, :], 1), arrival)
        beta = through + scaled * tl.load(stay + clause)
        clause -= 1
    tl.store(d_initial + document * k + state, beta, real)


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    initial, transition, content, background, packing = potentials
    if len(initial) > MAX_STATES:
        raise ProFinderError(f"The triton back end holds up to {MAX_STATES} events. Use the autograd one.")
    peak = torch.maximum(content.amax(1), background).detach()
    emitted, stay = (content - peak[:, None]).clamp(min=FLOOR).exp(), (background - peak).exp()
    offsets = torch.nn.functional.pad(packing.lengths.cumsum(0), (1, 0))
    inputs = (tensor.float().contiguous() for tensor in (initial, transition, emitted, stay))
    log_z: Tensor = _Scan.apply(offsets, *inputs)
    return log_z + _by_document(peak, offsets)


def _by_document(values: Float[Tensor, " clause"], offsets: Int[Tensor, " document_plus_one"]) -> Tensor:
    return torch.nn.functional.pad(values.double().cumsum(0), (1, 0))[offsets].diff()


def launch_options(k: int) -> dict[str, int]:
    """Enough warps to hold the matrix in about 64 registers a thread."""
    width = max(16, triton.next_power_of_2(k))
    return {"WIDTH": width, "num_warps": min(max(width * width // 2048, 1), 16)}


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, offsets: Tensor, initial: Tensor, transition: Tensor, emitted: Tensor, stay: Tensor
    ) -> Tensor:
        k = len(initial)
        messages = torch.empty_like(emitted), torch.empty_like(emitted), torch.empty_like(stay)
        with torch.cuda.device_of(emitted):
            forward_kernel[(len(offsets) - 1,)](
                offsets,
                initial,
                transition,
                emitted,
                stay,
                *messages,
                k,
                NEGLIGIBLE=NEGLIGIBLE,
                **launch_options(k),
            )
        ctx.save_for_backward(offsets, transition, emitted, stay, *messages)
        return _by_document(messages[2].log(), offsets)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, weights: Float[Tensor, " document"]) -> tuple[Tensor | None, ...]:
        offsets, *saved = ctx.saved_tensors
        transition, emitted, stay, before, _, _ = saved
        k = len(transition)
        d_initial, d_stay = emitted.new_empty(len(weights), k), torch.empty_like(stay)
        d_predicted, d_emitted = torch.empty_like(emitted), torch.empty_like(emitted)
        with torch.cuda.device_of(emitted):
            backward_kernel[(len(weights),)](
                offsets, weights.float().contiguous(), *saved, d_initial, d_predicted, d_emitted, d_stay, k,
                **launch_options(k),
            )  # fmt: skip
        return None, d_initial.sum(0), before.T @ d_predicted, d_emitted, d_stay
