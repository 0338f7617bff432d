"""How well a column's guesses agree with the user, on the audit's rows."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Float, Int

from profinder.audit.audit import AuditedColumn
from profinder.columns.quality import agree
from profinder.scores import Score

_N_DRAWS = 2000
_MOST_STRATA, _STRATUM = 3, 10  # Of the filled cells, and of the empty ones. The second is the least rows.


class Sample(NamedTuple):
    """The audit's rows, to be weighted like the guesses that are left in the sheet.

    The user corrects doubtful rows first, so those left are better than a random row is.

    Attributes:
        pairs: Each row's guessed values and its true ones. A guess that agrees is spelled like the true one.
        strata: Each row's group, by whether it has a guess and how sure that is.
        sizes: How many of the guesses that are left are in each group.
    """

    pairs: list[tuple[Sequence[str], Sequence[str]]]
    strata: Int[np.ndarray, " row"]
    sizes: Int[np.ndarray, " stratum"]

    @classmethod
    def of(cls, column: AuditedColumn) -> Self:
        pairs, reader = list[tuple[Sequence[str], Sequence[str]]](), column.reader
        for at in column.audited:
            guessed, true = (reader.values(cell.value) for cell in (column.held_out[at], column.cells[at]))
            if not (reader.is_category or reader.is_amount):
                guessed = [next((value for value in true if agree(guess, value)), guess) for guess in guessed]
            pairs.append((guessed, true))
        tried = [column.held_out[at] for at in column.audited]
        left = [cell for at, cell in enumerate(column.cells) if at not in column.checked]
        ranks, others = (
            np.array([2 * bool(reader.values(cell.value)) + cell.probability for cell in cells])
            for cells in (tried, left if len(left) >= len(tried) else tried)
        )
        # Each stratum starts at one of the audit's rows, so none is without any.
        starts = set[float]()
        for part in filter(len, (np.sort(ranks[ranks < 2]), np.sort(ranks[ranks >= 2]))):
            n_strata = np.clip(len(part) // _STRATUM, 1, _MOST_STRATA)
            starts |= {part[0] // 2 * 2, *set(part[len(part) * np.arange(n_strata) // n_strata]) - {part[0]}}
        strata, of_others = (np.searchsorted(sorted(starts)[1:], part, "right") for part in (ranks, others))
        return cls(pairs, strata, np.bincount(of_others, minlength=len(starts)))


class Agreement(NamedTuple):
    """Scores in percent, but for Krippendorff's `alpha`. `baseline` always types the commonest value."""

    precision: float
    recall: float
    f1: float
    baseline: float
    f1_low: float
    f1_high: float
    alpha: float | None


def agreement(sample: Sample, label: str | None = None) -> Agreement | None:
    """The scores of all values, or of one label. There are none if neither side has any."""
    sets = [[{v for v in side if label in (None, v)} for side in pair] for pair in sample.pairs]
    counts = np.array([[len(guessed & true), len(guessed), len(true)] for guessed, true in sets])
    if not counts.any():
        return None
    members, shares = np.eye(len(sample.sizes))[sample.strata], sample.sizes / sample.sizes.sum()

    def weighted(weights: Float[np.ndarray, "... row"]) -> Float[np.ndarray, "... 3"]:
        """The counts, where each stratum's rows weigh as much as it does in the sheet."""
        return np.asarray(len(counts) * weights * (shares / (weights @ members) @ members.T) @ counts)

    right, guessed, wanted = weighted(np.ones(len(counts))).tolist()
    score = Score.of(right=right, guessed=guessed, found=right, wanted=wanted)
    uses = Counter(value for _, true in sets for value in true)
    commonest = max(uses.values(), default=0)
    baseline = Score.of(right=commonest, guessed=len(sets), found=commonest, wanted=uses.total()).f1
    # The Bayesian bootstrap. One more right row and one more wrong one keep few rows from looking certain.
    weights = np.random.default_rng(0).exponential(size=(_N_DRAWS, len(counts) + 2))
    sums = weighted(weights[:, 2:]) + weights[:, :2] @ np.array([[1, 1, 1], [0, 1, 1]])
    draws = 200 * sums[:, 0] / sums[:, 1:].sum(1)
    # The guesses that are left are a sample too, and the audit's own spread understates that of its strata.
    widening = np.sqrt(
        (1 + len(counts) / sample.sizes.sum()) * len(counts) / max(len(counts) - len(shares), 1)
    )
    ends = np.median(draws) + widening * (np.quantile(draws, [0.025, 0.975]) - np.median(draws))
    low, high = ends.clip(0, 100).tolist()
    scores = (round(x, 1) for x in (*score, baseline, min(low, score.f1), max(high, score.f1)))
    alpha = krippendorff_alpha([(frozenset(guessed), frozenset(true)) for guessed, true in sets])
    return Agreement._make([*scores, alpha and round(alpha, 3)])


def krippendorff_alpha(units: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Nominal, for two coders. It is undefined if both always give one value."""
    n, uses = 2 * len(units), Counter(value for unit in units for value in unit)
    expected = n**2 - sum(count**2 for count in uses.values())
    return 1 - (n - 1) * 2 * sum(one != other for one, other in units) / expected if expected else None
