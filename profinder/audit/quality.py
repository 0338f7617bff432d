"""How well a column's guesses agree with the user, on the audit's rows."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from profinder.audit.audit import AuditedColumn
from profinder.columns.quality import agree
from profinder.scores import Score

_N_DRAWS = 2000
Pair = tuple[Sequence[str], Sequence[str]]
"""A row's guessed values and its true ones. A guess that agrees with a true value is spelled like it."""


class Agreement(NamedTuple):
    """Scores in percent, but for Krippendorff's `alpha`. `baseline` always types the commonest value."""

    precision: float
    recall: float
    f1: float
    baseline: float
    f1_low: float
    f1_high: float
    alpha: float | None


def pairs_of(column: AuditedColumn) -> list[Pair]:
    pairs, reader = list[Pair](), column.reader
    for at in column.audited:
        guessed, true = (reader.values(cell.value) for cell in (column.held_out[at], column.cells[at]))
        if not (reader.is_category or reader.is_amount):
            guessed = [next((value for value in true if agree(guess, value)), guess) for guess in guessed]
        pairs.append((guessed, true))
    return pairs


def agreement(pairs: Sequence[Pair], label: str | None = None) -> Agreement | None:
    """The scores of all values, or of one label. There are none if neither side has any."""
    sets = [[{v for v in side if label in (None, v)} for side in pair] for pair in pairs]
    counts = np.array([[len(guessed & true), len(guessed), len(true)] for guessed, true in sets])
    if not counts.any():
        return None
    right, guessed, wanted = map(int, counts.sum(0))
    score = Score.of(right=right, guessed=guessed, found=right, wanted=wanted)
    commonest = max(Counter(value for _, true in sets for value in true).values(), default=0)
    baseline = Score.of(right=commonest, guessed=len(sets), found=commonest, wanted=wanted).f1
    # The Bayesian bootstrap. Half a right row and half a wrong one keep a perfect score from looking certain.
    rows = np.vstack([counts, [1, 1, 1], [0, 1, 1]])
    sums = np.random.default_rng(0).dirichlet([1] * len(counts) + [0.5, 0.5], _N_DRAWS) @ rows
    low, high = np.quantile(200 * sums[:, 0] / sums[:, 1:].sum(1), [0.025, 0.975]).tolist()
    scores = (round(x, 1) for x in (*score, baseline, min(low, score.f1), max(high, score.f1)))
    alpha = krippendorff_alpha([(frozenset(guessed), frozenset(true)) for guessed, true in sets])
    return Agreement._make([*scores, alpha and round(alpha, 3)])


def krippendorff_alpha(units: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Nominal, for two coders. It is undefined if both always give one value."""
    n, uses = 2 * len(units), Counter(value for unit in units for value in unit)
    expected = n**2 - sum(count**2 for count in uses.values())
    return 1 - (n - 1) * 2 * sum(one != other for one, other in units) / expected if expected else None
