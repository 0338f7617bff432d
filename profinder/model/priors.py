"""Pseudo-counts that a user's guidance adds to the emissions."""

import functools
from collections import defaultdict
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor

from profinder.model.emissions import Emission
from profinder.model.layout import Layout


class Prior(NamedTuple):
    """`size` extra sightings of `value` in an emission, shared evenly by the events or slots that
    descend from a frame's first one of number `root`."""

    emission: str
    value: int
    frame: int
    root: int
    size: float


class PseudoCounts(NamedTuple):
    """Entries of one emission's table, and what is added to each."""

    entries: tuple[Int[Tensor, " entry"], Int[Tensor, " entry"]]
    counts: Float[Tensor, " entry"]


@functools.lru_cache(maxsize=4)
def pseudo_counts(
    priors: tuple[Prior, ...], emissions: tuple[Emission, ...], layout: Layout
) -> dict[str, PseudoCounts]:
    """The pseudo-counts of each emission that has priors, by its name."""
    owners = {emission.name: emission.owner for emission in emissions}
    entries: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    for prior in priors:
        states = layout.events if owners[prior.emission] == "event" else layout.slots
        descendants = [
            state for state, lineage in enumerate(states) if lineage[:2] == (prior.frame, prior.root)
        ]
        entries[prior.emission] += [
            (prior.value, state, prior.size / len(descendants)) for state in descendants
        ]
    found = {}
    for name, triples in entries.items():
        rows, columns, counts = torch.tensor(triples, dtype=torch.float64, device=layout.device).T
        found[name] = PseudoCounts((rows.long(), columns.long()), counts)
    return found
