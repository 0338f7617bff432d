"""The chain on a GPU. A pass is two kernel launches and Viterbi is one, however long the documents are.

Nothing here reads a value back to the host.
"""

import functools
from typing import Any

import torch
import triton
from jaxtyping import Float, Int
from torch import Tensor
from torch.autograd.function import once_differentiable

from profinder.model.chain import triton_kernels as kernels
from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE, Path, Potentials
from profinder.model.chain.transition import Transition

LEAST_STATES = 256
"""Every model within the default `model.max_events` shares one build of the kernels."""


def launch_options(states: int) -> dict[str, int]:
    """Tiles of eight entries a thread. Without `maxnreg`, the assembler may spill to save a register."""
    padded = max(triton.next_power_of_2(states), LEAST_STATES)
    warps = min(padded // 32, 16)
    return {"STATES": padded, "ROWS": max(8 * 32 * warps // padded, 1), "num_warps": warps, "maxnreg": 128}


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    return _scan(potentials)[0]


def predicted(potentials: Potentials) -> Float[Tensor, "clause state"]:
    return _scan(potentials)[1].clamp(min=0)


def _scan(potentials: Potentials) -> tuple[Float[Tensor, " document"], Float[Tensor, "clause state"]]:
    initial, transition, content, background, packing = potentials
    peak = torch.maximum(content.amax(1), background).detach()
    emitted, stay = (content - peak[:, None]).clamp(min=FLOOR).exp(), (background - peak).exp()
    inputs = _floats(transition.dense(), initial, emitted, stay, peak)
    log_z, predictions = _Scan.apply(_offsets(packing.lengths), transition.map(Tensor.detach), *inputs)
    return log_z, predictions


@torch.no_grad()
def best_path(potentials: Potentials) -> Path:
    initial, transition, content, background, packing = potentials
    dense, across = transition.dense().log(), _between(transition)[:, transition.frame] * transition.entry
    states, flags = torch.empty(2, len(content), dtype=torch.int32, device=content.device)
    inputs = _floats(dense, across.log(), dense.T, initial.log(), content, background)
    before = torch.empty_like(inputs[-2])
    _launch(kernels.viterbi, _offsets(packing.lengths), transition.sizes, *inputs, before, states, flags)
    return Path(states.long(), flags.bool())


class _Scan(torch.autograd.Function):
    """log Z, differentiable in the `dense` transition. The kernels read its factors, which is less work."""

    @staticmethod
    def forward(
        ctx: Any, offsets: Tensor, transition: Transition, dense: Tensor, *inputs: Tensor
    ) -> tuple[Tensor, Tensor]:
        _, emitted, stay, _ = inputs
        across = _between(transition)[:, transition.frame] * transition.entry
        moves = _floats(dense, across, torch.ones_like(transition.entry))
        messages = torch.empty_like(emitted), torch.empty_like(emitted), torch.empty_like(stay)
        log_z = stay.new_empty(len(offsets) - 1, dtype=torch.float64)
        _launch(kernels.forward, offsets, transition.sizes, *moves, *inputs, *messages, log_z, NEGLIGIBLE)
        ctx.transition = transition
        ctx.save_for_backward(offsets, dense, emitted, stay, *messages)
        ctx.mark_non_differentiable(messages[1])
        ctx.set_materialize_grads(False)
        return log_z, messages[1]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_log_z: Float[Tensor, " document"], _: None) -> tuple[Tensor | None, ...]:
        (offsets, dense, *saved), transition = ctx.saved_tensors, ctx.transition
        emitted, stay, before = saved[:3]
        inputs = _floats(dense.T, _between(transition)[transition.frame].T, transition.entry, d_log_z)
        d_initial, d_stay = emitted.new_empty(len(d_log_z), len(dense)), torch.empty_like(stay)
        d_predicted, d_emitted = torch.empty_like(emitted), torch.empty_like(emitted)
        outputs = d_initial, d_predicted, d_emitted, d_stay
        _launch(kernels.backward, offsets, transition.sizes, *inputs, *saved, *outputs)
        return None, None, before.T @ d_predicted, d_initial.sum(0), d_emitted, d_stay, None


def _launch(
    kernel: Any, offsets: Int[Tensor, " document_plus_one"], sizes: tuple[int, ...], *arguments: Any
) -> None:
    documents, states = len(offsets) - 1, sum(sizes)
    by_frame = offsets.new_empty(documents, len(sizes), dtype=torch.float32)
    with torch.cuda.device_of(offsets):
        kernel[(documents,)](
            offsets, _places(sizes, offsets.device), by_frame, *arguments,
            states, len(sizes), max(sizes), **launch_options(states),
        )  # fmt: skip


@functools.lru_cache(maxsize=8)
def _places(sizes: tuple[int, ...], device: torch.device) -> Int[Tensor, "3 state"]:
    """The first state, the size and the number of each state's frame."""
    rows = [(sum(sizes[:frame]), size, frame) for frame, size in enumerate(sizes) for _ in range(size)]
    return torch.tensor(list(zip(*rows, strict=True)), dtype=torch.int32, device=device)


def _between(transition: Transition) -> Float[Tensor, "frame frame"]:
    """The moves between frames, without those inside a frame, which the dense transition has."""
    return transition.between - transition.between.diagonal().diag()


def _offsets(lengths: Int[Tensor, " document"]) -> Int[Tensor, " document_plus_one"]:
    return torch.nn.functional.pad(lengths.cumsum(0), (1, 0))


def _floats(*tensors: Tensor) -> list[Tensor]:
    return [tensor.float().contiguous() for tensor in tensors]
