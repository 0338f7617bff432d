"""The chain's transition matrix, which is block diagonal plus a matrix of rank F, for F frames.

A step through it costs about the sum of the frames' squared sizes, and not the square of their sum.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor

_NARROWEST = 16


class Transition(NamedTuple):
    """A[i, j] = within[i, j] + between[f(i), f(j)] * entry[j], where f(i) is the frame of state i.

    Attributes:
        within: Zero wherever the two states' frames differ.
        sizes: Each frame's number of states, which lie end to end.
    """

    within: Float[Tensor, "state state"]
    between: Float[Tensor, "frame frame"]
    entry: Float[Tensor, " state"]
    sizes: tuple[int, ...]

    @property
    def frame(self) -> Int[Tensor, " state"]:
        return _frames(self.sizes, self.entry.device)

    def dense(self) -> Float[Tensor, "state state"]:
        return self.within + self.between[self.frame][:, self.frame] * self.entry

    def map(self, function: Callable[[Tensor], Tensor]) -> "Transition":
        return Transition(function(self.within), function(self.between), function(self.entry), self.sizes)


class Blocks(NamedTuple):
    """A transition whose frames are packed into blocks of one width, for batched products.

    A cell is a place in a block. One that holds no state can't be entered.

    Attributes:
        cell: Where each state is.
        member: 1 where a cell is of a frame.
        across: `between[f, f(j)] * entry[j]`.
    """

    cell: Int[Tensor, " state"]
    within: Float[Tensor, "block width width"]
    member: Float[Tensor, "cell frame"]
    across: Float[Tensor, "frame cell"]

    @classmethod
    def of(cls, transition: Transition) -> "Blocks":
        within, between, entry, sizes = transition
        width = min(max(*sizes, _NARROWEST), sum(sizes))
        cell, blocks = _cells(sizes, width, entry.device)
        rows = within.new_zeros(blocks * width, len(entry)).index_copy(0, cell, within)
        square = spread(rows, cell, blocks * width).view(blocks, width, blocks, width)
        member = torch.eye(len(sizes), dtype=entry.dtype, device=entry.device)[:, transition.frame]
        return cls(
            cell,
            square.diagonal(dim1=0, dim2=2).permute(2, 0, 1).contiguous(),
            spread(member, cell, blocks * width).T,
            spread(between[:, transition.frame] * entry, cell, blocks * width),
        )

    def spread(self, values: Float[Tensor, "*rows state"], fill: float = 0.0) -> Float[Tensor, "*rows cell"]:
        return spread(values, self.cell, len(self.member), fill)

    def step(self, alpha: Float[Tensor, "row cell"]) -> Float[Tensor, "row cell"]:
        """alpha @ A."""
        stayed = alpha.unflatten(1, self.within.shape[:2]).transpose(0, 1) @ self.within
        return torch.addmm(stayed.transpose(0, 1).flatten(1), alpha @ self.member, self.across)


def spread(
    values: Float[Tensor, "*rows state"], cell: Int[Tensor, " state"], cells: int, fill: float = 0.0
) -> Float[Tensor, "*rows cell"]:
    if cells == len(cell):
        return values
    return values.new_full((*values.shape[:-1], cells), fill).index_copy(-1, cell, values)


@functools.lru_cache(maxsize=8)
def _frames(sizes: tuple[int, ...], device: torch.device) -> Int[Tensor, " state"]:
    return torch.tensor([frame for frame, size in enumerate(sizes) for _ in range(size)], device=device)


@functools.lru_cache(maxsize=8)
def _cells(sizes: tuple[int, ...], width: int, device: torch.device) -> tuple[Int[Tensor, " state"], int]:
    """Each state's cell, and the number of blocks. A frame that its block has no room for opens the next."""
    cells, at = list[int](), 0
    for size in sizes:
        at += -at % width if at % width + size > width else 0
        cells += range(at, at := at + size)
    return torch.tensor(cells, device=device), -(-at // width)
