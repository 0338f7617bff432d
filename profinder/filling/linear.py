"""Linear scores of sparse features and dense vectors, and the optimiser that fits them."""

import warnings
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Float, Int
from scipy import sparse
from torch import Tensor

_STEPS = 60


class Rows(NamedTuple):
    """Things to score. Each has a run of `sizes` features, known by their CRC-32, and a vector."""

    features: Int[np.ndarray, " feature"]
    sizes: Int[np.ndarray, " row"]
    vectors: Float[Tensor, "row hidden"]

    @classmethod
    def of(cls, names: Sequence[Iterable[str]], vectors: Float[Tensor, "row hidden"]) -> "Rows":
        hashed = [set(map(zlib.crc32, map(str.encode, own))) for own in names]
        features = np.fromiter((feature for own in hashed for feature in own), np.uint32)
        return cls(features, np.fromiter(map(len, hashed), np.int64), vectors)

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        features, sizes, vectors = zip(*parts, strict=True)
        return cls(np.concatenate(features), np.concatenate(sizes), torch.cat(vectors))


class Sparse:
    """A constant matrix. It keeps its transpose, which autograd would make anew at every step."""

    def __init__(self, matrix: Any, device: torch.device) -> None:
        self._matrix, self._device, self._kept = sparse.csr_array(matrix), device, dict[bool, Tensor]()

    def tensor(self, *, transposed: bool) -> Tensor:
        if transposed not in self._kept:
            own = self._matrix.T.tocsr() if transposed else self._matrix
            own.sort_indices()
            with warnings.catch_warnings(action="ignore"):  # That sparse tensors are in beta.
                made = torch.sparse_csr_tensor(own.indptr, own.indices, own.data, own.shape)
                self._kept[transposed] = made.to(self._device)
        return self._kept[transposed]

    def __matmul__(self, dense: Float[Tensor, "column output"]) -> Float[Tensor, "row output"]:
        product: Tensor = _Product.apply(self, dense)
        return product


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix.tensor(transposed=False) @ dense.contiguous()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.tensor(transposed=True) @ gradient.contiguous()


@dataclass(frozen=True, eq=False)
class Space:
    """The features that have weights, in order, and the centre that vectors are measured from."""

    features: Int[Tensor, " feature"]
    centre: Float[Tensor, " hidden"]

    @classmethod
    def of(cls, rows: Rows) -> "Space":
        centre = rows.vectors.sum(0, dtype=torch.float32) / max(len(rows.vectors), 1)
        return cls(torch.from_numpy(np.unique(rows.features).astype(np.int64)), centre)

    @property
    def size(self) -> int:
        return len(self.features) + len(self.centre)


class Design:
    """Rows in a space, on a device.

    Args:
        length: What each vector's length is made.
        spread: If given, each row's features are scaled to this length too, however many they are.
    """

    def __init__(
        self, rows: Rows, space: Space, device: torch.device, length: float, spread: float | None = None
    ) -> None:
        known = space.features.numpy()
        at = np.searchsorted(known, rows.features).clip(max=len(known) - 1)
        values = (known[at] == rows.features).astype(np.float32)
        if spread:
            values *= np.repeat(spread / np.sqrt(rows.sizes.clip(min=1)), rows.sizes)
        starts = np.concatenate([[0], rows.sizes.cumsum()]).astype(np.int32)
        matrix = sparse.csr_array((values, at.astype(np.int32), starts), (len(rows.sizes), len(known)))
        matrix.eliminate_zeros()
        self._sparse, self.size, self.device = Sparse(matrix, device), space.size, device
        centred = rows.vectors.to(device, torch.float32) - space.centre.to(device)
        self._dense = centred.mul_(length / centred.norm(dim=1, keepdim=True).clamp(min=1e-6))

    def __matmul__(self, weights: Float[Tensor, "size output"]) -> Float[Tensor, "row output"]:
        of_features, of_vectors = weights.to(self.device).tensor_split([self.size - self._dense.shape[1]])
        return self._sparse @ of_features + self._dense @ of_vectors


@torch.enable_grad()
def minimise(loss: Callable[..., Tensor], starts: Sequence[Tensor], penalty: float) -> list[Tensor]:
    """The weights with the least loss, plus `penalty` times half their squared distance from their starts."""
    moves = [torch.zeros_like(own, requires_grad=True) for own in starts]
    optimiser = torch.optim.LBFGS(
        moves, max_iter=_STEPS, history_size=8, tolerance_change=1e-3, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        optimiser.zero_grad()
        total = loss(*map(torch.add, starts, moves)) + penalty / 2 * sum(own.square().sum() for own in moves)
        total.backward()
        return total.detach()

    optimiser.step(objective)
    return [start + move.detach() for start, move in zip(starts, moves, strict=True)]
