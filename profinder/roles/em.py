"""EM for roles. A role's filler emits its features, and every other participant emits the corpus's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from jaxtyping import Float, Int
from scipy.sparse import csr_array

from profinder.roles.features import GROUPS
from profinder.roles.matching import Scores, incident_numbers, indicator, posterior
from profinder.roles.model import Role

_VECTOR_WEIGHT = 0.15
SMOOTHING, _VECTOR_SMOOTHING = 10, 3
"""A role starts with this many fillers that are like the corpus's."""
_LEAST_SPREAD, _NEGLIGIBLE = 0.05, 1e-20


class Parameters(NamedTuple):
    """As in `RoleModel`."""

    weights: Float[np.ndarray, "feature role"]
    directions: Float[np.ndarray, "size role"]
    biases: Float[np.ndarray, "kind role"]


class Start(NamedTuple):
    """A role, the participants that it starts with, and log-odds that are added to whatever EM learns."""

    role: Role
    members: Float[np.ndarray, " item"]
    weights: Float[np.ndarray, " feature"]
    biases: Float[np.ndarray, " kind"]


class Pool:
    """The participants for which some roles compete.

    Attributes:
        used: The features that any of them has. Only these are in the `matrix`.
        by_group, by_incident, by_kind: Matrices that sum over features, or over items.
        sizes: Each kind's number of incidents.
    """

    def __init__(
        self,
        table: pl.DataFrame,
        matrix: csr_array,
        vectors: Float[np.ndarray, "item size"],
        groups: Int[np.ndarray, " feature"],
        n_kinds: int,
    ) -> None:
        self.table, self.used, self._n_features = table, np.unique(matrix.indices), matrix.shape[1]
        self.matrix, self.by_group = matrix[:, self.used], indicator(groups[self.used], len(GROUPS))
        self._incident, self._kind = incident_numbers(table), table["kind"].to_numpy()
        self.by_incident = indicator(self._incident, self._incident.max() + 1)
        self.by_kind = indicator(self._kind, n_kinds)
        self.sizes = self.by_kind @ self.one_each(np.ones(len(table)))
        self._mean, self._spread = vectors.mean(0), vectors.std(0).clip(_LEAST_SPREAD)
        self.vectors = (vectors - self._mean) / self._spread
        counts = self.matrix.sum(0)[:, None]
        self._overall = counts / self.group_totals(counts)
        self._weights = self.by_group.T @ np.array([group.weight for group in GROUPS.values()])

    def fillers(self, starts: Sequence[Start], passes: int, offsets: Scores | float = 0.0) -> Scores:
        """Each participant's probability of each role, after that many E-steps."""
        filled = self.one_each(np.stack([start.members for start in starts], 1))
        for _ in range(passes):
            weights, directions, biases = (part.astype(np.float32) for part in self._maximise(starts, filled))
            scores = self.matrix @ weights + self.vectors @ directions + biases[self._kind]
            filled = posterior(scores + offsets, self._incident)
        return filled

    def learn(self, starts: Sequence[Start], passes: int) -> Parameters:
        """The parameters after EM, for all the features, and for vectors that are not standardised."""
        weights, directions, biases = self._maximise(starts, self.fillers(starts, passes))
        every_weight, directions = (
            np.zeros((self._n_features, len(starts))),
            directions / self._spread[:, None],
        )
        every_weight[self.used] = weights
        return Parameters(every_weight, directions, biases - self._mean @ directions)

    def _maximise(self, starts: Sequence[Start], filled: Scores) -> Parameters:
        """The M-step, as each role's log-likelihood ratio to the corpus. Vectors are Gaussian."""
        # In float64 each product would copy its matrix, and without the floor it would meet denormals.
        totals, filled = filled.sum(0), filled.clip(_NEGLIGIBLE).astype(np.float32)
        counts = self.matrix.T @ filled
        shares = (counts + SMOOTHING * self._overall) / (self.group_totals(counts) + SMOOTHING)
        means = self.vectors.T @ filled / (totals + _VECTOR_SMOOTHING)
        by_kind = self.by_kind @ filled + SMOOTHING * totals / self.sizes.sum()
        present = (by_kind / (self.sizes[:, None] + SMOOTHING)).clip(0.01, 0.9)
        weights = self._weights[:, None] * np.log(shares / self._overall)
        biases = np.log(present / (1 - present)) - _VECTOR_WEIGHT * (means**2).sum(0) / 2
        return Parameters(
            weights + np.stack([start.weights for start in starts], 1),
            _VECTOR_WEIGHT * means,
            biases + np.stack([start.biases for start in starts], 1),
        )

    def one_each(self, members: Float[np.ndarray, "item ..."]) -> Float[np.ndarray, "item ..."]:
        """The members, scaled down so that no incident has more than one."""
        return np.asarray(members / (self.by_incident @ members).clip(1)[self._incident])

    def group_totals(self, counts: Float[np.ndarray, "feature role"]) -> Float[np.ndarray, "feature role"]:
        """For each feature, the sum of the counts in its group."""
        return np.asarray(self.by_group.T @ (self.by_group @ counts))
