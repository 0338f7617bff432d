"""The chain on a GPU: one program scans each whole document, so a pass is two kernel launches.

The transition's blocks stay in registers. Nothing here reads a value back to the host.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.chain import autograd
from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE, Potentials
from profinder.model.chain.transition import Blocks

MAX_ENTRIES = 256 * 256
"""A transition with more than this in its tiles goes through plain torch."""


@triton.jit
def _tiles(within, member, across, blocks, frames, BLOCKS, WIDTH, FRAMES):  # type: ignore[no-untyped-def]
    """Cells are [block, place]. The tiles are [block, previous, next], and two of [frame, block, place]."""
    cell = tl.arange(0, BLOCKS)[:, None] * WIDTH + tl.arange(0, WIDTH)[None, :]
    real = cell < blocks * WIDTH
    matrix = tl.load(
        within + cell[:, :, None] * WIDTH + tl.arange(0, WIDTH)[None, None, :], real[:, :, None], 0.0
    )
    frame = tl.arange(0, FRAMES)[:, None, None]
    at, known = frame * blocks * WIDTH + cell[None, :, :], (frame < frames) & real[None, :, :]
    return cell, real, matrix, tl.load(member + at, known, 0.0), tl.load(across + at, known, 0.0)


@triton.jit
def _through_frames(values, gather, scatter):  # type: ignore[no-untyped-def]
    by_frame = tl.sum(tl.sum(values[None, :, :] * gather, 2), 1)
    return tl.sum(by_frame[:, None, None] * scatter, 0)


@triton.jit
def forward_kernel(  # type: ignore[no-untyped-def]
    offsets, initial, within, member, across, emitted, stay,  # in
    before, predictions, scale,  # out: the message into each clause, its step ahead, and the new mass
    blocks, frames, BLOCKS: tl.constexpr, WIDTH: tl.constexpr, FRAMES: tl.constexpr, NEGLIGIBLE: tl.constexpr,
):  # fmt: skip
    first = tl.load(offsets + tl.program_id(0))
    stop = tl.load(offsets + tl.program_id(0) + 1)
    cell, real, matrix, leaving, entering = _tiles(
        within, member, across, blocks, frames, BLOCKS, WIDTH, FRAMES
    )
    alpha = tl.load(initial + cell, real, 0.0)
    predicted = alpha
    clause = first
    while clause < stop:
        row = clause * blocks * WIDTH + cell
        content = predicted * tl.load(emitted + row, real, 0.0)
        after = content + alpha * tl.load(stay + clause)
        kept = after > NEGLIGIBLE
        after = tl.where(kept, after, 0.0)
        mass = tl.sum(after)
        tl.store(before + row, alpha, real)
        # A state that was dropped is marked, so that the backward pass gives it no gradient.
        tl.store(predictions + row, tl.where(kept, predicted, -1.0), real)
        tl.store(scale + clause, mass)
        alpha = after / mass
        predicted = tl.sum(alpha[:, :, None] * matrix, 1) + _through_frames(alpha, leaving, entering)
        clause += 1


@triton.jit
def backward_kernel(  # type: ignore[no-untyped-def]
    offsets, weights, within, member, across, emitted, stay, before, predictions, scale,  # in
    d_initial, d_predicted, d_emitted, d_stay,  # out
    blocks, frames, BLOCKS: tl.constexpr, WIDTH: tl.constexpr, FRAMES: tl.constexpr,
):  # fmt: skip
    document = tl.program_id(0)
    first = tl.load(offsets + document)
    clause = tl.load(offsets + document + 1) - 1
    cell, real, matrix, leaving, entering = _tiles(
        within, member, across, blocks, frames, BLOCKS, WIDTH, FRAMES
    )
    beta = tl.where(real & (clause >= first), tl.load(weights + document), 0.0)
    while clause >= first:
        row = clause * blocks * WIDTH + cell
        predicted = tl.load(predictions + row, real, -1.0)
        scaled = tl.where(predicted >= 0, beta / tl.load(scale + clause), 0.0)
        arrival = scaled * tl.load(emitted + row, real, 0.0)
        tl.store(d_emitted + row, scaled * predicted, real)
        tl.store(d_stay + clause, tl.sum(scaled * tl.load(before + row, real, 0.0)))
        tl.store(d_predicted + row, tl.where(clause > first, arrival, 0.0), real)
        through = tl.sum(matrix * arrival[:, None, :], 2) + _through_frames(arrival, entering, leaving)
        beta = tl.where(clause > first, through, arrival) + scaled * tl.load(stay + clause)
        clause -= 1
    tl.store(d_initial + document * blocks * WIDTH + cell, beta, real)


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    initial, transition, content, background, packing = potentials
    blocks = Blocks.of(transition, max(16, triton.next_power_of_2(max(transition.sizes))))
    if (
        _entries(launch_options(len(blocks.within), blocks.within.shape[1], len(transition.sizes)))
        > MAX_ENTRIES
    ):
        return autograd.log_partition(potentials)
    peak = torch.maximum(content.amax(1), background).detach()
    emitted, stay = (content - peak[:, None]).clamp(min=FLOOR).exp(), (background - peak).exp()
    offsets = torch.nn.functional.pad(packing.lengths.cumsum(0), (1, 0))
    inputs = (
        blocks.spread(initial),
        blocks.within,
        blocks.member.T,
        blocks.across,
        blocks.spread(emitted),
        stay,
    )
    log_z: Tensor = _Scan.apply(offsets, *(tensor.float().contiguous() for tensor in inputs))
    return log_z + _by_document(peak, offsets)


def _by_document(values: Float[Tensor, " clause"], offsets: Int[Tensor, " document_plus_one"]) -> Tensor:
    return torch.nn.functional.pad(values.double().cumsum(0), (1, 0))[offsets].diff()


def launch_options(blocks: int, width: int, frames: int) -> dict[str, int]:
    """Enough warps to hold the tiles in about 64 registers a thread."""
    tiles = {
        "BLOCKS": triton.next_power_of_2(blocks),
        "WIDTH": width,
        "FRAMES": triton.next_power_of_2(frames),
    }
    return tiles | {"num_warps": min(triton.next_power_of_2(-(-_entries(tiles) // 2048)), 16)}


def _entries(tiles: dict[str, int]) -> int:
    return tiles["BLOCKS"] * tiles["WIDTH"] * (tiles["WIDTH"] + 2 * tiles["FRAMES"])


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, offsets: Tensor, initial: Tensor, *inputs: Tensor) -> Tensor:
        within, member, _, emitted, stay = inputs
        ctx.sizes, ctx.options = (
            (len(within), len(member)),
            launch_options(len(within), within.shape[1], len(member)),
        )
        messages = torch.empty_like(emitted), torch.empty_like(emitted), torch.empty_like(stay)
        with torch.cuda.device_of(emitted):
            forward_kernel[(len(offsets) - 1,)](
                offsets, initial, *inputs, *messages, *ctx.sizes, NEGLIGIBLE=NEGLIGIBLE, **ctx.options
            )
        ctx.save_for_backward(offsets, *inputs, *messages)
        return _by_document(messages[2].log(), offsets)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, weights: Float[Tensor, " document"]) -> tuple[Tensor | None, ...]:
        offsets, *saved = ctx.saved_tensors
        within, member, _, emitted, stay, before, _, _ = saved
        d_initial, d_stay = emitted.new_empty(len(weights), emitted.shape[1]), torch.empty_like(stay)
        d_predicted, d_emitted = torch.empty_like(emitted), torch.empty_like(emitted)
        with torch.cuda.device_of(emitted):
            backward_kernel[(len(weights),)](
                offsets, weights.float().contiguous(), *saved, d_initial, d_predicted, d_emitted, d_stay,
                *ctx.sizes, **ctx.options,
            )  # fmt: skip
        by_block = (own.unflatten(1, within.shape[:2]) for own in (before, d_predicted))
        d_within, d_across = torch.einsum("nbi,nbj->bij", *by_block), (member @ before.T) @ d_predicted
        return None, d_initial.sum(0), d_within, None, d_across, d_emitted, d_stay
