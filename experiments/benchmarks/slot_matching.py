"""The protocol of the paper's section 5: N-to-1 mapping of slots, by two-fold cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from experiments.benchmarks.datasets.annotated import Annotated
from experiments.benchmarks.mapping import greedy
from profinder.scores import Score

Fill = tuple[str, str]
"""A document's id, and a head lemma."""
GoldSlot = tuple[str, str]
"""A category, and one of its roles."""

MAX_N = 5


class CrossValidation(NamedTuple):
    """Micro-averages. `fitted` scores each fold by its own mapping, and is what settings are chosen by."""

    held_out: Score
    fitted: Score


def cross_validate(
    found: Mapping[str, Set[Fill]], gold: Mapping[GoldSlot, Set[Fill]], documents: Sequence[Annotated]
) -> dict[int, CrossValidation]:
    """Scores for N from 1 to 5. `found` holds each induced slot's fills.

    A document's categories are given: a gold slot takes guesses only from its category's documents.
    """
    members = defaultdict(set)
    for annotated in documents:
        for category in annotated.categories:
            members[category, annotated.fold].add(annotated.document.id)
    guesses = {
        (category, fold): {slot: _within(fills, members[category, fold]) for slot, fills in found.items()}
        for category in {category for category, _ in gold}
        for fold in (0, 1)
    }
    totals: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
    for (category, _), fills in gold.items():
        wanted = [_within(fills, members[category, fold]) for fold in (0, 1)]
        for fitted_on in (0, 1):
            ranked = _best_slots(guesses[category, fitted_on], wanted[fitted_on])
            for n in range(1, MAX_N + 1):
                for fold in (0, 1):
                    pooled: set[Fill] = set().union(*(guesses[category, fold][slot] for slot in ranked[:n]))
                    right = len(pooled & wanted[fold])
                    totals[n, fold == fitted_on].update(
                        right=right, guessed=len(pooled), found=right, wanted=len(wanted[fold])
                    )
    return {
        n: CrossValidation(Score.of(**totals[n, False]), Score.of(**totals[n, True]))
        for n in range(1, MAX_N + 1)
    }


def _within(fills: Set[Fill], doc_ids: Set[str]) -> set[Fill]:
    return {fill for fill in fills if fill[0] in doc_ids}


def _best_slots(guesses: Mapping[str, set[Fill]], wanted: set[Fill]) -> list[str]:
    def f1(fills: Set[Fill]) -> float:
        right = len(fills & wanted)
        return Score.of(right=right, guessed=len(fills), found=right, wanted=len(wanted)).f1

    return greedy(guesses, wanted, f1, limit=MAX_N)
