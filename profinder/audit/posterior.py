"""The distribution of a total over rows that nobody has checked, given their guesses and the audit.

A row has its guessed amount with some probability. That is a logistic function of the guess's own
probability, and the audit gives the posterior of its weights. A row that lacks its guessed amount may have
another, which is like the column's other amounts. For a label, every amount is 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logit, softmax

N_DRAWS = 1000
_LARGEST = 40  # So many amounts are drawn one by one. The sum of the others is near enough to normal.
_MOST_MISSES = 200  # The same for the amounts that were missed.
_LEAST_CHANCE, _STEP = 0.003, 0.25  # Rows are pooled by their features, rounded to this step.
_POOL_SIZE, _POOL_NOISE = 400, 0.4  # The noise is in logs. It lets a miss be larger than any amount seen.
_DOUBT = 1.3  # Less its probability, it is how much a guess is doubted for being wild.
_SKEW = 1.5  # In logs: how far one miss may mislead about the mean of all.
_TILTS = np.linspace(-1.2, 0.8, 41)


class Prior(NamedTuple):
    mean: Sequence[float]
    deviation: Sequence[float]


# The weights are of 1, the guess's log-odds, the log of its size, and how wild it is. That is how far the log
# lies above any checked one, times the guess's own doubt: an unlikely 40,000 among the dead is a crowd.
_LABEL = Prior(mean=(0, 1, 0, 0), deviation=(0.7, 0.25, 1, 1))
_RIGHT = Prior(mean=(0, 1, 0, -3), deviation=(1, 0.4, 0.3, 1))
_MISSED = Prior(mean=(0, 0.5, 0, 0), deviation=(1.5, 0.4, 0.25, 0.1))
_TILT = Prior(mean=(-0.1,), deviation=(0.3,))


class Guesses(NamedTuple):
    """Each row's likeliest amount but 0, if it has one; its probability; and that of any amount at all."""

    amount: Float[np.ndarray, " row"]
    probability: Float[np.ndarray, " row"]
    any_probability: Float[np.ndarray, " row"]


class Posterior:
    """Draws totals for the unchecked rows.

    Args:
        audited, truths: The held-out guesses for the audit's rows, and those rows' true amounts.
        unchecked: The guesses for the rows whose total is wanted.
        known: The amounts of all checked rows, or None for a label.
    """

    def __init__(
        self,
        audited: Guesses,
        truths: Float[np.ndarray, " audited"],
        unchecked: Guesses,
        known: Float[np.ndarray, " known"] | None,
    ) -> None:
        self._random, self._amounts = np.random.default_rng(0), unchecked.amount
        sizes = np.ones(1) if known is None else np.abs(known[known != 0])
        pool = _pool(unchecked, sizes)
        tried, features = (
            _features(guesses, np.median(pool), sizes.max()) for guesses in (audited, unchecked)
        )
        has_guess, is_right = audited.amount != 0, (audited.amount != 0) & np.isclose(audited.amount, truths)
        rank = np.argsort(-np.abs(self._amounts)).argsort()
        own_bin = np.where((rank < _LARGEST) & (known is not None), rank + 1, 0)
        keys = np.column_stack([*features, self._amounts != 0, own_bin])
        bins, self._bin_of = np.unique(keys, axis=0, return_inverse=True)
        self._is_single = bins[:, -1] > 0

        prior = _LABEL if known is None else _RIGHT
        weights = self._weights(tried[0][has_guess], is_right[has_guess], prior)
        self._right = expit(weights @ bins[:, :4].T) * bins[:, -2]
        self._missed, self._misses = np.zeros_like(self._right), np.zeros((N_DRAWS, 1))
        if known is not None:
            weights = self._weights(tried[1][~is_right], truths[~is_right] != 0, _MISSED)
            self._missed = (1 - self._right) * expit(weights @ bins[:, 4:8].T)
            self._misses = self._draw_misses(pool, truths[~is_right & (truths != 0)])

    def totals(self, members: csr_array) -> Float[np.ndarray, "draw group"]:
        """Draws of each group's total. `members` has a 1 for each of the unchecked rows and its groups."""
        rows, normal = np.arange(len(self._amounts)), self._random.standard_normal
        shape = len(self._is_single), len(rows)
        counts, sums, squares = (
            (csr_array((self._amounts**power, (self._bin_of, rows)), shape) @ members).toarray()
            for power in range(3)
        )
        right = np.where(self._is_single, self._random.random(self._right.shape) < self._right, self._right)
        totals = right @ sums
        totals += np.sqrt(right * (1 - right) @ squares) * normal(totals.shape)
        n_rows = counts.sum(0).astype(int)
        n_missed = self._random.binomial(n_rows, (self._missed @ counts / n_rows.clip(1)).clip(0, 1))
        return np.asarray(totals + self._sums_of_misses(n_missed))

    def variances(self) -> Float[np.ndarray, " row"]:
        """How much each unchecked row's guess adds to the variance of the total."""
        right = self._right.mean(0)[self._bin_of]
        return np.asarray(self._amounts**2 * right * (1 - right))

    def _sums_of_misses(self, counts: Int[np.ndarray, "draw group"]) -> Float[np.ndarray, "draw group"]:
        drawn, most = self._misses, self._misses.shape[1]
        first = np.take_along_axis(np.pad(drawn.cumsum(1), ((0, 0), (1, 0))), counts.clip(max=most), 1)
        rest, noise = (counts - most).clip(0), self._random.standard_normal(counts.shape)
        return np.asarray(first + rest * drawn.mean(1)[:, None] + rest**0.5 * drawn.std(1)[:, None] * noise)

    def _weights(
        self, features: Float[np.ndarray, "row 4"], outcomes: Bool[np.ndarray, " row"], prior: Prior
    ) -> Float[np.ndarray, "draw 4"]:
        """Draws from a logistic regression's posterior: Laplace's approximation, widened and resampled."""
        mean, precision = np.array(prior.mean, float), np.array(prior.deviation) ** -2.0
        signed = features * np.where(outcomes, 1, -1)[:, None]
        mode = mean.copy()
        for _ in range(30):
            errors = expit(-signed @ mode)
            hessian = signed.T * errors * (1 - errors) @ signed + np.diag(precision)
            step = np.linalg.solve(hessian, signed.T @ errors - precision * (mode - mean))
            mode += step / max(np.abs(step).max() / 0.5, 1)
        noise = self._random.standard_normal((3 * N_DRAWS, len(mode)))
        draws = mode + 1.3 * noise @ np.linalg.cholesky(np.linalg.inv(hessian)).T
        density = log_expit(draws @ signed.T).sum(1) - (draws - mean) ** 2 @ precision / 2
        return self._random.choice(draws, N_DRAWS, p=softmax(density + (noise**2).sum(1) / 2))

    def _draw_misses(
        self, pool: Float[np.ndarray, " amount"], seen: Float[np.ndarray, " miss"]
    ) -> Float[np.ndarray, "draw miss"]:
        """Amounts from the pool, weighted by a power of their size that the `seen` misses make likely."""
        logs = np.log(pool)
        normalisers = np.logaddexp.reduce(_TILTS[:, None] * logs, axis=1)
        density = _TILTS * np.log(np.abs(seen)).sum() - len(seen) * normalisers
        density -= ((_TILTS - _TILT.mean[0]) / _TILT.deviation[0]) ** 2 / 2
        misses = np.concatenate([
            self._random.choice(pool, (n, _MOST_MISSES), p=softmax(tilt * logs))
            for tilt, n in zip(_TILTS, self._random.multinomial(N_DRAWS, softmax(density)), strict=True)
        ])  # fmt: skip
        misses *= self._random.lognormal(-(_POOL_NOISE**2) / 2, _POOL_NOISE, misses.shape)
        misses *= self._random.lognormal(0, _SKEW / np.sqrt(len(seen) + 1), (N_DRAWS, 1))
        signs = np.sign(seen) if len(seen) else np.ones(1)
        return np.asarray(self._random.permutation(misses) * self._random.choice(signs, misses.shape))


def _pool(guesses: Guesses, known: Float[np.ndarray, " known"]) -> Float[np.ndarray, " amount"]:
    """The column's sizes, at even quantiles. A guess counts less if it is doubtful, or wild."""
    sizes = np.concatenate([known, np.abs(guesses.amount)])
    shares = np.concatenate([np.ones(len(known)), guesses.probability**2]) * (sizes > 0)
    shares /= np.maximum(sizes / known.max(), 1) ** 2
    order, steps = sizes.argsort(), (np.arange(_POOL_SIZE) + 0.5) / _POOL_SIZE
    return np.asarray(sizes[order][np.searchsorted(shares[order].cumsum(), steps * shares.sum())])


def _features(guesses: Guesses, usual: float, largest: float) -> list[Float[np.ndarray, "row 4"]]:
    """Those for the guess being right, and those for another amount if it isn't."""
    size = np.log(np.where(guesses.amount == 0, usual, np.abs(guesses.amount)))
    wildness = (size - np.log(largest)).clip(0) * (_DOUBT - guesses.probability)
    sizes = (size - np.log(usual)).round(), (wildness / _STEP).round() * _STEP
    return [
        np.column_stack([np.ones(len(size)), (logit(chance) / _STEP).round() * _STEP, *sizes])
        for chance in np.clip(guesses[1:], _LEAST_CHANCE, 1 - _LEAST_CHANCE)
    ]
