"""Decides which roles a corpus has, and learns them.

Roles start one at a time, each from the caseframe that has the most early participants with no role yet, and
each takes in its other wordings by EM. Those that turn out to be one are joined, and then all compete.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from jaxtyping import Bool, Float
from scipy.stats import binom
from sklearn.preprocessing import normalize

from profinder.features.kinds import Kinds
from profinder.roles.anchors import Anchors
from profinder.roles.em import SMOOTHING, Parameters, Pool, Start
from profinder.roles.features import FIRST, GROUPS, feature_matrix, features_of
from profinder.roles.model import Role, RoleModel
from profinder.roles.participants import ACTOR, PLACE, THING, Participants

_TOWARDS, _AWAY, _NEVER = 3.0, -6.0, -50.0  # Log-odds.
_HALF_WEIGHT_RANK = 6
_LEAST_ANCHORS, _LEAST_SHARE = 4, 0.02  # Of documents, for a sort to have roles. A role needs half as many.
_MOST_ROLES, _MORE_BY_KIND, _MOST_VALUE_ROLES = 24, 2, 4
# A frame lacks a role if it has under this share of the anchors of the frame with most, at this significance.
_RARELY, _SURELY = 0.4, 0.1
_OF_FILLER = ("head", "type", "determiner", "rank", "position")
_ALIKE = 0.85  # Two roles' overlap in those groups.
_ALIKE_IN_CONTEXT = (
    0.5,
    0.65,
)  # The cosine of their vectors, if their anchors never share a text, and if some do.
_SAME_WORDS = 0.7  # Things whose nouns overlap so far are one role, though a text may have several.
_SELDOM = 0.5  # How often their anchors share a text, as a share of chance.


def induce_roles(participants: Participants, kinds: Kinds | None, passes: int) -> RoleModel:
    """The roles of a sample of the corpus, after that many passes of EM for each alone, and for all."""
    table, found, n_kinds = participants.table, features_of(participants), len(kinds or [0])
    common = found.filter(pl.len().over("feature") > 1).unique("feature").sort("feature")
    features = common["feature"].to_list()
    matrix = feature_matrix(found, {feature: at for at, feature in enumerate(features)}, len(table))
    groups = np.array([list(GROUPS).index(group) for group in common["group"]], int)
    least = max(_LEAST_SHARE * table["document"].n_unique(), _LEAST_ANCHORS)
    starter = _Starter(Anchors(features, matrix.sum(0)), passes, least, bool(kinds and kinds.are_scenarios))

    roles, sizes = list[Role](), (len(features), participants.vectors.shape[1], n_kinds)
    parameters = [Parameters(*(np.zeros((size, 0)) for size in sizes))]
    for sorts in ([ACTOR, THING], *([sort] for sort in sorted(set(table["sort"]) - {ACTOR, THING}))):
        items = np.flatnonzero(table["sort"].is_in(sorts))
        if table[items]["document"].n_unique() < least:
            continue
        pool = Pool(table[items], matrix[items], participants.vectors[items], groups, n_kinds)
        for starts in filter(None, starter.rivals(pool, sorts, features)):
            roles += (start.role for start in starts)
            parameters.append(pool.learn(starts, passes))
    joined = (np.hstack(parts).astype(np.float32) for parts in zip(*parameters, strict=True))
    return RoleModel(roles, features, *joined)


@dataclass(frozen=True)
class _Starter:
    """`has_scenarios` says that kinds have different events, so that each may lack some roles."""

    anchors: Anchors
    passes: int
    least: float
    has_scenarios: bool

    def rivals(self, pool: Pool, sorts: Sequence[str], features: Sequence[str]) -> Iterator[list[Start]]:
        """Each set of roles that compete for the pool, whose participants are of these sorts."""
        if ACTOR in sorts:
            yield self._joined(pool, self._anchored(pool, _MOST_ROLES + _MORE_BY_KIND * len(pool.sizes)))
            return
        if sorts != ["number"]:
            towards = np.array([features[at] == f"{FIRST}:{sorts[0]}" for at in pool.used])
            yield [Start(Role(sorts[0]), pool.matrix @ towards, _TOWARDS * towards, 0 * pool.sizes)]
        if sorts != [PLACE]:
            yield self._anchored(pool, _MOST_VALUE_ROLES)

    def _anchored(self, pool: Pool, most: int) -> list[Start]:
        """The roles of the caseframes that have the most participants left over."""
        early, uses = 1 / (1 + (pool.table["rank"].to_numpy() / _HALF_WEIGHT_RANK) ** 2), pool.matrix.sum(0)
        texts_per_use = ((pool.by_incident @ pool.matrix) > 0).sum(0) / uses  # A list repeats its caseframe.
        is_left = self.anchors.can_start[pool.used] & (uses >= _LEAST_ANCHORS)
        starts, free = list[Start](), np.ones(len(early))
        while len(starts) < most:
            n_free = (pool.matrix.T @ free) * texts_per_use
            if not (is_left := is_left & (n_free >= self.least / 2)).any():
                break
            worth = (pool.matrix.T @ (early * free)) * n_free / uses
            role = self.anchors.role(int(pool.used[(worth * is_left).argmax()]))
            towards, away = (mask[pool.used] for mask in self.anchors.of(role))
            anchored, weights = (pool.matrix @ towards > 0) * 1.0, _TOWARDS * towards + _AWAY * away
            start = Start(role, anchored * free, weights, _NEVER * self._is_absent(pool, anchored))
            filled = pool.fillers([start], self.passes, 2 * np.log(free + 1e-3)[:, None])[:, 0]
            starts.append(start._replace(members=filled))
            free, is_left = (free - filled).clip(0), is_left & ~towards
        return starts

    def _is_absent(self, pool: Pool, anchored: Float[np.ndarray, " item"]) -> Bool[np.ndarray, " kind"]:
        """Whether each kind's texts hardly ever have a role's anchors."""
        counts = pool.by_kind @ pool.one_each(anchored)
        chance = binom.cdf(
            counts.round(), pool.sizes.round(), _RARELY * max(counts / (pool.sizes + SMOOTHING))
        )
        return np.asarray(self.has_scenarios & (chance < _SURELY))

    def _joined(self, pool: Pool, starts: Sequence[Start]) -> list[Start]:
        """The roles, with those joined that have like fillers and seldom share a text, as two wordings do."""
        if not starts:
            return []
        filled = pool.fillers(starts, self.passes)
        counts, of_filler = pool.matrix.T @ filled, pool.by_group.T @ np.isin(list(GROUPS), _OF_FILLER)
        profiles = np.sqrt(counts / pool.group_totals(counts).clip(1e-9)) * of_filler[:, None]
        are_one = profiles.T @ profiles >= _ALIKE * len(_OF_FILLER)
        anchors = np.stack([start.weights > 0 for start in starts], 1)
        present = (pool.by_incident @ (pool.matrix @ anchors)).clip(max=1)
        together = present.T @ present / np.outer(present.mean(0), present.sum(0))
        are_one &= together <= _SELDOM
        if pool.vectors.size:
            means = normalize(pool.vectors.T @ filled, axis=0)
            are_one &= means.T @ means >= np.interp(together, (0, _SELDOM / 2), _ALIKE_IN_CONTEXT)
        of_heads = profiles[pool.by_group[[list(GROUPS).index("head")]].indices]
        are_things = np.array([start.role.sort == THING for start in starts])
        are_one |= (of_heads.T @ of_heads >= _SAME_WORDS) & are_things
        kept = dict[int, Start]()
        for at, start in enumerate(starts):
            first = next((n for n in kept if are_one[n, at] and _can_join(kept[n], start)), at)
            kept[first] = _union(kept[first], start) if first in kept else start
        return list(kept.values())


def _can_join(first: Start, second: Start) -> bool:
    """Whether they are of one sort and of much the same frames, and neither rules the other's anchors out."""
    agree = (first.weights * second.weights).min() >= 0 and (first.biases == second.biases).mean() > 0.5
    return first.role.sort == second.role.sort and bool(agree)


def _union(first: Start, second: Start) -> Start:
    biases = np.maximum(first.biases, second.biases)
    return Start(first.role, first.members + second.members, first.weights + second.weights, biases)
