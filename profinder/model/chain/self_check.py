"""Tries the Triton kernels on a device, before `auto` trusts them with a corpus."""

import functools
import warnings
from collections.abc import Callable

import torch
from jaxtyping import Int
from torch import Tensor

from profinder.errors import ProFinderWarning
from profinder.model.chain import autograd
from profinder.model.chain.potentials import Packing, Potentials
from profinder.model.chain.transition import Transition

_SIZES = (41, 1, 33, 8, 17, 9, 30, 12, 3, 25, 16, 7, 23)  # As many states as a default model has.
_LENGTHS = (5, 1, 0, 14, 3)
_TOLERANCE = 1e-4


@functools.cache
def triton_agrees(device: torch.device) -> bool:
    """Whether the kernels run on the device, and agree with plain torch. If not, it warns once."""
    try:
        from profinder.model.chain import triton_scan

        potentials = random_potentials(torch.tensor(_LENGTHS, device=device), _SIZES)
        found, wanted = (
            [
                *_with_gradients(chain.log_partition, potentials),
                *chain.best_path(potentials),
                chain.predicted(potentials),
            ]
            for chain in (triton_scan, autograd)
        )
        close = functools.partial(torch.allclose, rtol=_TOLERANCE, atol=_TOLERANCE)
        if all(map(close, found, wanted)):
            return True
        cause = "their results differ from plain torch's"
    except Exception as error:  # Triton has errors of its tensor for a missing compiler or an old card.
        cause = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    warnings.warn(
        f"The Triton kernels are not used on {device} ({cause}). Plain torch runs in their place,"
        " and is slow on long documents; device=cpu may be quicker.",
        ProFinderWarning,
        stacklevel=2,
    )
    return False


@torch.enable_grad()
def _with_gradients(log_partition: Callable[[Potentials], Tensor], potentials: Potentials) -> list[Tensor]:
    """log Z and the expected counts, which are the gradients with respect to the log-probabilities."""
    initial, content, background = (
        tensor.detach().requires_grad_() for tensor in (potentials.initial, *potentials[2:4])
    )
    moves = potentials.transition.map(lambda tensor: tensor.detach().requires_grad_())
    log_z = log_partition(Potentials(initial, moves, content, background, potentials.packing))
    leaves = initial, moves.within, moves.between, moves.entry, content, background
    *of_probabilities, of_content, of_background = torch.autograd.grad(log_z.sum(), leaves)
    return [log_z.detach(), *map(torch.mul, of_probabilities, leaves), of_content, of_background]


def random_potentials(lengths: Int[Tensor, " document"], sizes: tuple[int, ...]) -> Potentials:
    """Random potentials for frames with these numbers of events. They are the same on every device."""
    k, n = sum(sizes), int(lengths.sum())
    with torch.device("cpu"):
        frame = torch.repeat_interleave(torch.tensor(sizes))
        generator, same = torch.Generator().manual_seed(k), frame[:, None] == frame
        initial, steps, within, entry = (
            torch.rand(shape, generator=generator) for shape in ((k,), (len(sizes),) * 2, (k, k), (k,))
        )
        content, background = (2 * torch.randn(shape, generator=generator) - 20 for shape in ((n, k), (n,)))
    steps, within = steps / steps.sum(1, keepdim=True), within * same / (within * same).sum(1, keepdim=True)
    transition = Transition(
        steps.diagonal()[frame, None] * within, steps.fill_diagonal_(0), entry / (entry * same).sum(1), sizes
    )
    initial, content, background = (tensor.to(lengths.device) for tensor in (initial, content, background))
    moved = transition.map(lambda tensor: tensor.to(lengths.device))
    return Potentials(initial / initial.sum(), moved, content, background, Packing.of(lengths))
