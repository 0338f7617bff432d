"""Features as hashes of combined attributes. Saved taggers depend on every detail of these functions."""

import functools
import hashlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import torch
from jaxtyping import Int
from torch import Tensor

LABEL_BITS = 11
"""Room for FrameNet's 1,285 role names or 1,221 frames. A feature has the other 51 of 62 bits."""

Hashes = Int[Tensor, "..."]


def hash_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def mix(first: Hashes, *others: Hashes | int) -> Hashes:
    """One hash for several, in order. The multiplications wrap around."""
    for other in others:
        first = first * -0x61C8864680B583EB + other
        first = (first ^ (first >> 29)) * 0x2545F4914F6CDD1D
        first = first ^ (first >> 32)
    return first


def as_feature(hashes: Hashes) -> Hashes:
    return hashes & ((1 << 62) - (1 << LABEL_BITS))


class Attributes:
    """A table of strings, from which features are made by templates such as "target pt gf".

    A template that names a numbered column, as in "unit word3", stands for a bag: the number is no
    part of the feature, and a blank value gives none.
    """

    def __init__(self, table: pd.DataFrame, device: torch.device) -> None:
        self._table, self._device = table, device
        self.column = functools.cache(self._hashed)

    def _hashed(self, name: str) -> Int[Tensor, " item"]:
        codes, values = pd.factorize(self._table[name])
        hashes = np.array([hash_of(value) for value in values.tolist()], dtype=np.int64)
        return torch.from_numpy(hashes[codes]).to(self._device)

    def combined(self, template: str) -> Int[Tensor, " item"]:
        names = template.split()
        salt = hash_of(" ".join(name.rstrip("0123456789") for name in names))
        hashes = as_feature(mix(*map(self.column, names), salt))
        return hashes * (self.column(names[-1]) != hash_of("")) if names[-1][-1].isdigit() else hashes

    def features(self, templates: Sequence[str]) -> Int[Tensor, "item feature"]:
        return torch.stack([self.combined(template) for template in templates], 1)


def ids_of(values: Iterable[str], ids: Mapping[str, int], device: torch.device) -> Int[Tensor, " item"]:
    """Each value's id, or -1 if it has none."""
    return torch.tensor([ids.get(value, -1) for value in values], dtype=torch.long, device=device)


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Int[Tensor, "row column"]:
    width = max(map(len, rows), default=1)
    return torch.tensor([[*row, *[-1] * (width - len(row))] for row in rows], device=device).view(-1, width)
