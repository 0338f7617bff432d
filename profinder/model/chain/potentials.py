"""The chain's inputs, and its best path."""

from typing import NamedTuple

import torch
from jaxtyping import Bool, Float, Int
from torch import Tensor

from profinder.model.chain.transition import Transition

# Emissions stay within e^-69 (1e-30) of a clause's best, so that a step keeps some mass even where
# zeros in the transitions bar the way to the best state.
FLOOR = -69.0
# A state with less forward mass than this has none, and takes no gradient. Otherwise the backward
# message of a state that fits well but can't be reached would overflow.
NEGLIGIBLE = 1e-34


class Packing(NamedTuple):
    """The [document, time] grid of clauses, longest document first, with its padding left out.

    Attributes:
        lengths: Clauses in each document, in the batch's own order.
        widths: For each time step, how many documents are still running.
        order: The clauses of step 0, then those of step 1, and so on.
        document: The document of each clause in `order`.
    """

    lengths: Int[Tensor, " document"]
    widths: list[int]
    order: Int[Tensor, " clause"]
    document: Int[Tensor, " clause"]

    @classmethod
    def of(cls, lengths: Int[Tensor, " document"]) -> "Packing":
        document = torch.repeat_interleave(lengths)
        time = torch.arange(len(document), device=lengths.device) - (lengths.cumsum(0) - lengths)[document]
        rank = lengths.argsort(descending=True, stable=True).argsort()
        order = (time * len(lengths) + rank[document]).argsort()
        return cls(lengths, torch.bincount(time).tolist(), order, document[order])


class Potentials(NamedTuple):
    """A chain in which each clause either moves to a state and is emitted by it, or is emitted by
    the background and leaves the state as it was.

    Attributes:
        initial: P(first state).
        transition: P(next state | previous state) for a content clause.
        content: log P(content) + log P(clause | state).
        background: log P(background) + log P(clause | background). May be minus infinity.
    """

    initial: Float[Tensor, " state"]
    transition: Transition
    content: Float[Tensor, "clause state"]
    background: Float[Tensor, " clause"]
    packing: Packing


class Path(NamedTuple):
    """The most probable assignment. A background clause has the state that it kept."""

    state: Int[Tensor, " clause"]
    background: Bool[Tensor, " clause"]
