"""How good a column is, and how sure it may be of a value, by the typed rows that were held out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from scipy.special import bdtrc, betaincinv
from torch import Tensor

from profinder.columns.matrices import fit_logistic
from profinder.scores import Score
from profinder.text.english.titles import ARTICLES_AND_LINKS

N_FOLDS = 5
_PENALTY = 4.0  # It favours the scores as they are over what a few held-out rows say of them.
_SURE, _UNTESTED, _UNTESTED_WEIGHT = 0.8, 0.85, 8  # The last is in cells.
LEAST_THRESHOLD, _MOST_THRESHOLD, _UNTESTED_F1 = 0.15, 0.5, 50
NEVER_WRITTEN = 0.14
"""A probability that is under every threshold."""
_ROWS_TO_TELL_CHANCE, _MOSTLY_RIGHT, _SIGNIFICANCE = 20, 0.65, 0.05


class Quality(NamedTuple):
    """Cross-validated scores on the typed rows, where a 0 counts as an empty cell.

    Attributes:
        values: How many there are in those rows. With none, nothing is measured.
        baseline: The F1 of always typing the commonest value.
        labels: For each label of a category, its examples, precision, recall and F1.
    """

    rows: int
    values: int
    precision: float
    recall: float
    f1: float
    baseline: float
    labels: Sequence[Sequence[str | float]] = ()

    @property
    def is_measured(self) -> bool:
        return self.rows >= N_FOLDS and self.values > 0

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of F1, from Jeffreys' for the share of hits among hits and errors."""
        hits = self.values * self.recall / 100
        errors = self.values - hits + (hits * (100 / self.precision - 1) if self.precision else 0)
        low, high = betaincinv(hits + 0.5, errors + 0.5, [0.025, 0.975])
        return min(200 * low / (1 + low), self.f1), max(200 * high / (1 + high), self.f1)


UNMEASURED = Quality(0, 0, 0.0, 0.0, 0.0, 0.0)


class Calibration(NamedTuple):
    """Turns a value's signals into the probability that it is right.

    Attributes:
        weights: Of its log-odds against all else, its log-odds against an empty cell, being second, and 1.
        threshold: The probability from which it is filled in.
        ceiling: The share of the sure values that were right. No probability is higher.
    """

    weights: Float[Tensor, "4"]
    threshold: float
    ceiling: float = 1.0

    def probabilities(self, signals: Sequence[Sequence[float]]) -> list[float]:
        return torch.sigmoid(_clamped(signals) @ self.weights).clamp(max=self.ceiling).tolist()


class Trial(NamedTuple):
    """A value that was proposed for a held-out row, and the typed value that it agrees with, if any."""

    row: int
    value: str
    signals: Sequence[float]
    match: str | None


def cross_validate(
    trials: Sequence[Trial],
    typed: Sequence[Sequence[str]],
    start: Sequence[float],
    least: float = LEAST_THRESHOLD,
    *,
    by_label: bool = False,
) -> tuple[Calibration, Quality]:
    """What the trials show, given each row's `typed` values. With few, the weights stay near `start`.

    The trials of any further rows count for the calibration alone. `least` is the lowest threshold.
    """
    signals, is_right = [t.signals for t in trials], np.array([t.match is not None for t in trials], bool)
    weights = fit_logistic(_clamped(signals), torch.tensor(is_right).float(), torch.tensor(start), _PENALTY)
    chances = np.array(Calibration(weights, 0).probabilities(signals))
    sure = is_right[chances >= _SURE]
    ceiling = (sure.sum() + _UNTESTED * _UNTESTED_WEIGHT) / (len(sure) + _UNTESTED_WEIGHT)

    def quality(threshold: float) -> Quality:
        kept = [
            trial
            for trial, chance in zip(trials, chances, strict=True)
            if chance >= threshold and trial.row < len(typed)
        ]
        return _quality(kept, typed, by_label=by_label)

    # With calibrated probabilities, F1 is highest at a threshold of half its own value.
    rough = quality(0.3)
    f1 = (rough.f1 * rough.values + _UNTESTED_F1 * N_FOLDS) / (rough.values + N_FOLDS)
    threshold = float(np.clip(f1 / 200, least, _MOST_THRESHOLD))
    return Calibration(weights, threshold, float(ceiling)), quality(threshold)


def _quality(trials: Sequence[Trial], typed: Sequence[Sequence[str]], *, by_label: bool) -> Quality:
    uses = Counter(value for values in typed for value in values if by_label or not is_zero(value))

    def score(values: Sequence[str] = ()) -> Score:
        kept = [t for t in trials if (t.value in values if values else by_label or not is_zero(t.value))]
        right = [(t.row, t.match) for t in kept if t.match is not None]
        wanted = sum(uses[value] for value in values or uses)
        return Score.of(right=len(right), guessed=len(kept), found=len(set(right)), wanted=wanted)

    commonest = max(uses.values(), default=0)
    baseline = Score.of(right=commonest, guessed=len(typed), found=commonest, wanted=uses.total()).f1
    labels = [(label, n, *score([label])) for label, n in uses.most_common() if by_label]
    return Quality(len(typed), uses.total(), *score(), baseline, labels)


def quality_of(guessed: Sequence[Sequence[str]], typed: Sequence[Sequence[str]]) -> Quality:
    """The scores of guesses that learned nothing from the typed values."""
    trials = [
        Trial(row, guess, (0, 0, 0, 1), next((value for value in values if agree(guess, value)), None))
        for row, (guesses, values) in enumerate(zip(guessed, typed, strict=True))
        for guess in guesses
    ]
    return _quality(trials, typed, by_label=False)


def agree(guess: str, typed: str) -> bool:
    """Numbers and dates must be equal, and texts must share half of their words."""
    is_text = re.search(r"[^\W\d]", guess) and not re.match(r"\w{4}-\d\d", guess)
    return guess.lower() == typed.lower() or bool(is_text and overlap(words_of(guess), words_of(typed)))


def is_chance(trials: Sequence[Trial], typed: Sequence[Sequence[str]]) -> bool:
    """Whether enough held-out rows show labels that are often wrong, and agree no more than dice would."""
    best = {trial.row: trial for trial in reversed(trials) if typed[trial.row]}.values()
    uses, n_right = Counter(label for labels in typed for label in labels), sum(bool(t.match) for t in best)
    if len(best) < _ROWS_TO_TELL_CHANCE or n_right >= _MOSTLY_RIGHT * len(best):
        return False
    expected = sum(uses[trial.value] for trial in best) / len(best) ** 2
    return bool(n_right == 0 or bdtrc(n_right - 1, len(best), min(expected, 1)) > _SIGNIFICANCE)


def is_zero(value: str) -> bool:
    return bool(re.fullmatch(r"(?i)0+([.,]0+)?|zero", value))


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower())) - ARTICLES_AND_LINKS


def overlap(some: frozenset[str], others: frozenset[str]) -> bool:
    """Whether the F1 of two sets of words is at least a half."""
    return 4 * len(some & others) >= len(some) + len(others)


def _clamped(signals: Sequence[Sequence[float]]) -> Float[Tensor, "value 4"]:
    return torch.tensor(signals).reshape(-1, 4).clamp(-8, 8)
