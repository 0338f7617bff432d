"""Groups of reports as sparse vectors, the pairs of them that are worth comparing, and how those compare."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from jaxtyping import Bool, Float, Int
from scipy import sparse
from sklearn.preprocessing import normalize

from profinder.linking.terms import FIELDS, HASH_BITS

# Rarity is counted as if there were so many more groups, in which a term of each field had this share.
_PRIOR_GROUPS, _PRIOR_SHARES = 100, np.array([0.02, 0.002, 0.002, 0.002, 0.01, 0.005])
_KEYS, _POSTINGS, _NEIGHBOURS = 24, 40, 8
_GROUPS_AT_ONCE, _PAIRS_AT_ONCE = 5000, 20_000
_CROWD = 3  # A group's neighbours from this rank on show how alike unrelated reports are.
_CLOSE_DAYS, _SAME = 3, 0.999
_COPIED = 120  # About what twenty shared pairs of words come to.

Pairs = Int[np.ndarray, "2 pair"]


class Reports(NamedTuple):
    """Rows of the table. `days` are those on which their texts were written, or NaN."""

    weights: Float[sparse.csr_array, "report term"]
    fields: Int[np.ndarray, " term"]
    days: Float[np.ndarray, " report"]

    @classmethod
    def of(cls, records: pl.DataFrame) -> Self:
        """`records` have `terms`, `weights` and a `written` date."""
        starts = np.append(0, records["terms"].list.len().cum_sum().to_numpy()).astype(np.int64)
        hashes, weights = (records[name].explode().drop_nulls().to_numpy() for name in ("terms", "weights"))
        terms, columns = np.unique(hashes, return_inverse=True)
        matrix = sparse.csr_array((weights, columns, starts), (len(records), len(terms)))
        return cls(matrix, terms >> HASH_BITS, records["written"].cast(pl.Float64).to_numpy())


class Groups:
    """The reports under labels that count from 0. A name is rare if few groups have it, however large."""

    def __init__(self, reports: Reports, labels: Int[np.ndarray, " report"]) -> None:
        self.sizes = np.bincount(labels)
        members = sparse.csr_array(
            (1 / self.sizes[labels].astype(np.float32), (labels, np.arange(len(labels))))
        )
        means = members @ reports.weights
        uses = np.bincount(means.indices, minlength=means.shape[1])
        rarity = np.log(
            (len(self.sizes) + _PRIOR_GROUPS) / (uses + _PRIOR_GROUPS * _PRIOR_SHARES[reports.fields])
        )
        means.data *= rarity[means.indices].astype(np.float32)
        self._fields = [sparse.csr_array(means[:, reports.fields == field]) for field in range(len(FIELDS))]
        self._vectors = normalize(sparse.hstack(self._fields[:3], "csr")) if means.shape[1] else means
        self._first, self._last = np.full((2, len(self.sizes)), np.nan)
        np.fmin.at(self._first, labels, reports.days)
        np.fmax.at(self._last, labels, reports.days)

    @cached_property
    def pairs(self) -> Pairs:
        """Each group with its nearest others, by an index of their weightiest terms.

        A group looks up `_KEYS` terms, and a term lists `_POSTINGS` groups, so the work is linear. A pair
        must share a name, or much of its wording: "a man fell from a roof" is true of too many incidents.
        """
        is_shared = np.bincount(self._vectors.indices, minlength=self._vectors.shape[1]) > 1
        shared = sparse.csr_array(self._vectors[:, is_shared])
        keys, index, found = _largest(shared, _KEYS), _largest(sparse.csr_array(shared.T), _POSTINGS), []
        for first in range(0, len(self.sizes), _GROUPS_AT_ONCE):
            ours, theirs = _largest(keys[first : first + _GROUPS_AT_ONCE] @ index, _NEIGHBOURS + 1).nonzero()
            found.append(np.sort([ours + first, theirs], axis=0)[:, ours + first != theirs])
        pairs = np.unique(np.hstack(found), axis=1)
        names, phrases = (_products(self._fields[FIELDS.index(name)], pairs) for name in ("name", "phrase"))
        return pairs[:, (names > 0) | (phrases >= _COPIED)]

    def features(self) -> Float[np.ndarray, "pair feature"]:
        """How the `pairs` compare: in each field, in their dates, and against their other neighbours."""
        ours, theirs = self.pairs
        columns = []
        for matrix in self._fields:
            lengths, products = np.sqrt((matrix * matrix).sum(1)), _products(matrix, self.pairs)
            cosine = products / (lengths[ours] * lengths[theirs]).clip(1e-6)
            unshared = np.minimum(lengths[ours], lengths[theirs]) ** 2 * (1 - cosine)
            columns += [np.sqrt(cosine), np.log1p(products / 10), np.log1p(unshared.clip(0) / 10)]
        cosine = _products(self._vectors, self.pairs)
        crowd = self._crowds(cosine)
        gap = np.maximum(self._first[ours] - self._last[theirs], self._first[theirs] - self._last[ours])
        sizes = np.log(np.sort([self.sizes[ours], self.sizes[theirs]], axis=0))
        columns += [cosine, np.sqrt(cosine), *np.sqrt(np.sort([crowd[ours], crowd[theirs]], axis=0)), *sizes]
        columns += [
            (gap <= _CLOSE_DAYS) * self._rarity_of_days()[self.pairs].min(0),
            np.log1p(np.nan_to_num(gap).clip(0) / _CLOSE_DAYS),
        ]
        return np.stack([*columns, np.full(len(ours), min(len(self.sizes), _PRIOR_GROUPS) ** -0.5)], 1)

    def are_copies(self) -> Bool[np.ndarray, " pair"]:
        """Whether the `pairs` have the very same terms, and no different days."""
        ours, theirs = self.pairs
        is_alike = _products(self._vectors, self.pairs) > _SAME
        is_alike &= ~(abs(self._first[ours] - self._first[theirs]) > 0)
        for matrix in self._fields:
            is_alike[is_alike] = abs(matrix[ours[is_alike]] - matrix[theirs[is_alike]]).sum(1) < 1 - _SAME
        return is_alike

    def _rarity_of_days(self) -> Float[np.ndarray, " group"]:
        """From 0 to 1, how few of the groups are of about a group's day. In one day's news, all are."""
        days = np.sort(self._first)
        close = days.searchsorted(self._first + _CLOSE_DAYS, "right") - days.searchsorted(
            self._first - _CLOSE_DAYS
        )
        return np.asarray((1 - (close - 2).clip(0) / len(days)) ** 2)

    def _crowds(self, cosines: Float[np.ndarray, " pair"]) -> Float[np.ndarray, " group"]:
        """Each group's cosine with its neighbour of the rank `_CROWD`, which is high in a stock wording."""
        groups, both = self.pairs.ravel(), np.tile(cosines, 2)
        order = np.lexsort((-both, groups))
        is_at_rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) == _CROWD
        return np.bincount(groups[order[is_at_rank]], both[order[is_at_rank]], len(self.sizes))


def _largest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """The matrix with only the largest entries of each row."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((-matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < count]
    return sparse.csr_array((matrix.data[kept], (rows[kept], matrix.indices[kept])), matrix.shape)


def _products(matrix: sparse.csr_array, pairs: Pairs) -> Float[np.ndarray, " pair"]:
    parts = np.array_split(pairs, 1 + pairs.shape[1] // _PAIRS_AT_ONCE, axis=1)
    return np.concatenate([np.ravel(matrix[ours].multiply(matrix[theirs]).sum(1)) for ours, theirs in parts])
