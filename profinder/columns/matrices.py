"""Linear scores of sparse features and dense vectors, and the optimiser that fits them."""

import warnings
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Float, Int
from scipy import sparse
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

_MAX_STEPS = 60


class FeatureRows(NamedTuple):
    """Things to score. Each has a run of `sizes` features, known by their CRC-32, and a vector."""

    features: Int[np.ndarray, " feature"]
    sizes: Int[np.ndarray, " row"]
    vectors: Float[Tensor, "row hidden"]

    @classmethod
    def of(cls, names: Sequence[Iterable[str]], vectors: Float[Tensor, "row hidden"]) -> "FeatureRows":
        hashed = [set(map(zlib.crc32, map(str.encode, row))) for row in names]
        features = np.fromiter((feature for row in hashed for feature in row), np.uint32)
        return cls(features, np.fromiter(map(len, hashed), np.int64), vectors)

    @classmethod
    def concatenate(cls, parts: Sequence["FeatureRows"]) -> "FeatureRows":
        features, sizes, vectors = zip(*parts, strict=True)
        return cls(np.concatenate(features), np.concatenate(sizes), torch.cat(vectors))


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """The features that have weights, in order, and the centre that vectors are measured from."""

    features: Int[Tensor, " feature"]
    centre: Float[Tensor, " hidden"]

    @classmethod
    def of(cls, rows: FeatureRows) -> "FeatureIndex":
        centre = rows.vectors.sum(0, dtype=torch.float32) / max(len(rows.vectors), 1)
        return cls(torch.from_numpy(np.unique(rows.features).astype(np.int64)), centre)


class FeatureMatrix:
    """Rows as a matrix that multiplies weights: the index's features, and then the vectors' dimensions.

    Each vector is scaled to `vector_norm`, and each row's features to `feature_norm` if that is given.
    """

    def __init__(
        self,
        rows: FeatureRows,
        index: FeatureIndex,
        device: torch.device,
        vector_norm: float,
        feature_norm: float | None = None,
    ) -> None:
        known = index.features.numpy()
        at = np.searchsorted(known, rows.features).clip(max=len(known) - 1)
        values = (known[at] == rows.features).astype(np.float32)
        if feature_norm:
            values *= np.repeat(feature_norm / np.sqrt(rows.sizes.clip(min=1)), rows.sizes)
        starts = np.concatenate([[0], rows.sizes.cumsum()]).astype(np.int32)
        matrix = sparse.csr_array((values, at.astype(np.int32), starts), (len(rows.sizes), len(known)))
        matrix.eliminate_zeros()
        self._sparse, self.width = SparseMatrix(matrix, device), len(known) + len(index.centre)
        centred = rows.vectors.to(device, torch.float32) - index.centre.to(device)
        self._dense = centred.mul_(vector_norm / centred.norm(dim=1, keepdim=True).clamp(min=1e-6))

    def __matmul__(self, weights: Float[Tensor, "width output"]) -> Float[Tensor, "row output"]:
        n_features = self.width - self._dense.shape[1]
        of_features, of_vectors = weights.to(self._dense.device).tensor_split([n_features])
        return self._sparse @ of_features + self._dense @ of_vectors


class SparseMatrix:
    """A constant matrix. It keeps its transpose, which autograd would make anew at every step."""

    def __init__(self, matrix: Any, device: torch.device) -> None:
        self._matrix = matrix = sparse.csr_array(matrix).sorted_indices()
        with warnings.catch_warnings(action="ignore"):  # That sparse tensors are in beta.
            self.tensor = torch.sparse_csr_tensor(matrix.indptr, matrix.indices, matrix.data, matrix.shape)
            self.tensor = self.tensor.to(device)

    @cached_property
    def transposed(self) -> "SparseMatrix":
        return SparseMatrix(self._matrix.T, self.tensor.device)

    def __matmul__(self, dense: Float[Tensor, "column output"]) -> Float[Tensor, "row output"]:
        product: Tensor = _SparseProduct.apply(self, dense)
        return product


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: SparseMatrix, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix.tensor @ dense.contiguous()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.transposed.tensor @ gradient.contiguous()


@torch.enable_grad()
def minimise(
    loss: Callable[..., Tensor], starts: Sequence[Tensor], penalty: float, steps: int = _MAX_STEPS
) -> list[Tensor]:
    """The weights with the least loss, plus `penalty` times half their squared distance from their starts."""
    moves = [torch.zeros_like(start, requires_grad=True) for start in starts]
    optimiser = torch.optim.LBFGS(
        moves, max_iter=steps, history_size=8, tolerance_change=1e-3, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        optimiser.zero_grad()
        total = loss(*map(torch.add, starts, moves)) + penalty / 2 * sum(m.square().sum() for m in moves)
        total.backward()
        return total.detach()

    optimiser.step(objective)
    return [start + move.detach() for start, move in zip(starts, moves, strict=True)]


def fit_logistic(
    inputs: FeatureMatrix | Tensor,
    targets: Tensor,
    start: Tensor,
    penalty: float,
    offsets: Tensor | float = 0,
) -> Tensor:
    """The weights of a logistic regression, drawn towards `start` by `penalty`."""
    return minimise(
        lambda weights: binary_cross_entropy_with_logits(
            inputs @ weights + offsets, targets, reduction="sum"
        ),
        [start],
        penalty,
    )[0]
