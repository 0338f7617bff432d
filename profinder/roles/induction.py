"""Learns roles by EM. A role's filler emits its features, and all other participants emit the corpus's.

Roles start one at a time, each from the caseframe that has the most early participants with no role yet.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from jaxtyping import Float
from scipy.sparse import csr_array
from scipy.stats import binom

from profinder.roles.anchors import Anchors, Mask
from profinder.roles.model import Role, RoleModel, Scores, feature_matrix, incident_numbers, posterior
from profinder.roles.participants import ACTOR, ANCHOR, ENTITY_SORTS, PLACE, SORT, THING, Participants
from profinder.text.english.grammar import IS_WHERE

# The groups of features overlap, so each counts for less than one observation.
_WEIGHTS = {
    "caseframe": 0.6, "event": 0.3, "relation": 0.4, "slot": 0.3, "head": 0.4, "type": 0.7, "determiner": 0.5,
    "rank": 0.7, "mentions": 0.3, "before": 0.3, "two_before": 0.3, "after": 0.2, "position": 0.3, ANCHOR: 0.0, SORT: 0.0,
}  # fmt: skip
_VECTOR_WEIGHT = 0.15
_SMOOTHING, _VECTOR_SMOOTHING = 10, 3  # A role starts with this many fillers that are like the corpus's.
_TOWARDS, _AWAY, _NEVER = 3.0, -6.0, -50.0  # The log-odds that an anchor adds.
_ABSENT = -6.0  # The same, in a kind of document that doesn't have the role.
_RARELY, _SURELY = 0.25, 0.02  # It has under this share of the top kind's anchors, at this significance.
_HALF_WEIGHT_RANK = 6
_LEAST_ANCHORS, _LEAST_SHARE = 4, 0.02
_MOST_ROLES, _MOST_VALUE_ROLES = 28, 4


class _Parameters(NamedTuple):
    weights: Float[np.ndarray, "feature role"]
    directions: Float[np.ndarray, "size role"]
    biases: Float[np.ndarray, "kind role"]


class _Start(NamedTuple):
    """A role, the participants that it starts with, and the log-odds that its anchors add for good."""

    role: Role
    members: Float[np.ndarray, " item"]
    weights: Float[np.ndarray, " feature"]
    biases: Float[np.ndarray, " kind"]


def induce_roles(participants: Participants, n_kinds: int, iterations: int) -> RoleModel:
    """The roles of a sample of the corpus, after that many passes of EM for each alone, and for all together."""
    table = participants.table
    common = participants.features.filter(pl.len().over("feature") > 1).unique("feature").sort("feature")
    features = common["feature"].to_list()
    matrix = feature_matrix(participants, {feature: at for at, feature in enumerate(features)})
    groups = common["group"].replace_strict({group: at for at, group in enumerate(_WEIGHTS)}).to_numpy()
    anchors, least = Anchors(features, matrix.sum(0)), max(_LEAST_SHARE * table["document"].n_unique(), _LEAST_ANCHORS)
    roles, found = list[Role](), list[_Parameters]()

    def add(pool: _Pool, starts: list[_Start]) -> None:
        if starts:
            roles.extend(start.role for start in starts)
            found.append(pool.learn(starts, iterations)[1])

    for sorts in (ENTITY_SORTS, *([sort] for sort in sorted(set(table["sort"]) - set(ENTITY_SORTS)))):
        items = np.flatnonzero(table["sort"].is_in(sorts))
        if table[items]["document"].n_unique() < least:
            continue
        pool = _Pool(table[items], matrix[items], participants.vectors[items], groups, n_kinds)
        if sorts == ENTITY_SORTS:
            is_where = table["item"].is_in(participants.mentions.filter(IS_WHERE)["item"].implode())
            place = pool.first(PLACE, is_where[items], np.isin(features, [f"{SORT}:{sort}" for sort in (ACTOR, THING)]))
            add(pool, pool.starts([place], anchors, iterations, _MOST_ROLES + 2 * n_kinds, least))
        else:
            add(pool, [pool.first(sorts[0])])
            add(pool, pool.starts([], anchors, iterations, _MOST_VALUE_ROLES, least))
    none = _Parameters(*(np.zeros((size, 0)) for size in (len(features), participants.vectors.shape[1], n_kinds)))
    return RoleModel(roles, features, *(np.hstack(parts).astype(np.float32) for parts in zip(none, *found, strict=True)))


class _Pool:
    """The participants for which some roles compete. `groups` has each feature's place in `_WEIGHTS`."""

    def __init__(
        self,
        table: pl.DataFrame,
        matrix: csr_array,
        vectors: Float[np.ndarray, "item size"],
        groups: np.ndarray,
        n_kinds: int,
    ) -> None:
        self._table, self._n_features = table, matrix.shape[1]
        self._used = np.unique(matrix.indices)
        self._matrix, self._groups = matrix[:, self._used], _indicator(groups[self._used], len(_WEIGHTS))
        self._incident, self._kind = incident_numbers(table), table["kind"].to_numpy()
        self._by_incident = _indicator(self._incident, self._incident.max() + 1)
        self._by_kind = _indicator(self._kind, n_kinds)
        self._sizes = self._by_kind @ (1 / np.bincount(self._incident)[self._incident])
        self._log_rivals = np.log(table["rivals"].to_numpy())[:, None]
        self._mean, self._spread = vectors.mean(0), vectors.std(0).clip(0.05)
        self._vectors = (vectors - self._mean) / self._spread
        counts = self._matrix.sum(0)[:, None]
        self._overall = counts / self._group_totals(counts)
        self._weights = self._groups.T @ np.array(list(_WEIGHTS.values()))

    def first(self, sort: str, is_apt: pl.Series | bool = True, barred: Mask | None = None) -> _Start:
        """The role that starts with each incident's first apt participant of a sort, and has no `barred` feature."""
        table, members = self._table.with_row_index().filter(is_apt, sort=sort), np.zeros(len(self._table))
        members[table.sort("position", "item").unique(["document", "incident"], keep="first")["index"]] = 1
        weights = np.zeros(len(self._used)) if barred is None else _NEVER * barred[self._used]
        return _Start(Role(sort), members, weights, np.zeros(len(self._sizes)))

    def starts(self, given: list[_Start], anchors: Anchors, iterations: int, most: int, least: float) -> list[_Start]:
        """The `given` roles, and those of the caseframes that have the most participants left over."""
        early = 1 / (1 + (self._table["rank"].to_numpy() / _HALF_WEIGHT_RANK) ** 2)
        uses = self._matrix.sum(0)
        per_use = ((self._by_incident @ self._matrix) > 0).sum(0) / uses  # Lists repeat a caseframe in one text.
        is_left, starts = anchors.can_start[self._used].copy(), list(given)
        free = np.ones(len(early)) - sum(start.members for start in given)
        while len(starts) < most:
            n_free = self._matrix.T @ free
            worth = (self._matrix.T @ (early * free)) * n_free / uses * per_use
            if not (is_left := is_left & (n_free * per_use >= least / 2) & (uses >= _LEAST_ANCHORS)).any():
                break
            role = anchors.role(int(self._used[(worth * is_left).argmax()]))
            towards, away = (mask[self._used] for mask in anchors.of(role))
            is_left &= ~towards
            anchored = (self._matrix @ towards > 0) * 1.0
            start = _Start(role, anchored * free, _TOWARDS * towards + _AWAY * away, self._absence(anchored))
            filled = self.learn([start], iterations, 2 * np.log(free + 1e-3)[:, None])[0][:, 0]
            starts.append(start._replace(members=filled))
            free = (free - filled).clip(0)
        return starts

    def learn(
        self, starts: list[_Start], iterations: int, offsets: Scores | float = 0.0
    ) -> tuple[Scores, _Parameters]:
        """Each participant's probability of each role after EM, and the parameters of the last M-step."""
        filled, fixed_weights, fixed_biases = (np.stack(part, 1) for part in list(zip(*starts, strict=True))[1:])
        filled = filled / (self._by_incident @ filled).clip(1)[self._incident]
        for step in range(iterations + 1):
            weights, directions, biases = self._maximise(filled)
            weights, biases = weights + fixed_weights, biases + fixed_biases
            if step < iterations:
                scores = self._matrix @ weights + self._vectors @ directions + biases[self._kind]
                filled = posterior(scores - self._log_rivals + offsets, self._incident)
        every_weight = np.zeros((self._n_features, len(starts)))
        every_weight[self._used], directions = weights, directions / self._spread[:, None]
        return filled, _Parameters(every_weight, directions, biases - self._mean @ directions)

    def _maximise(self, filled: Scores) -> _Parameters:
        """The M-step, as each role's log-likelihood ratio to the corpus. Vectors are Gaussian."""
        counts = self._matrix.T @ filled
        shares = (counts + _SMOOTHING * self._overall) / (self._group_totals(counts) + _SMOOTHING)
        means = self._vectors.T @ filled / (filled.sum(0) + _VECTOR_SMOOTHING)
        usual = filled.sum(0) / self._sizes.sum()
        present = ((self._by_kind @ filled + _SMOOTHING * usual) / (self._sizes[:, None] + _SMOOTHING)).clip(0.01, 0.9)
        return _Parameters(
            self._weights[:, None] * np.log(shares / self._overall),
            _VECTOR_WEIGHT * means,
            np.log(present / (1 - present)) - _VECTOR_WEIGHT * (means**2).sum(0) / 2,
        )

    def _absence(self, anchored: Float[np.ndarray, " item"]) -> Float[np.ndarray, " kind"]:
        """The bias that keeps a role out of the kinds whose texts hardly ever have its anchors."""
        counts = self._by_kind @ (anchored / (self._by_incident @ anchored).clip(1)[self._incident])
        top = (counts / (self._sizes + _SMOOTHING)).max()
        return np.asarray(_ABSENT * (binom.cdf(counts.round(), self._sizes.round(), _RARELY * top) < _SURELY))

    def _group_totals(self, counts: Float[np.ndarray, "feature role"]) -> Float[np.ndarray, "feature role"]:
        return np.asarray(self._groups.T @ (self._groups @ counts))


def _indicator(labels: np.ndarray, size: int) -> csr_array:
    """A row for each label, which sums over its items."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), (size, len(labels)))
