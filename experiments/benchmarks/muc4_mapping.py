"""Maps induced slots to MUC-4's roles. Only the training set's keys come in here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from experiments.benchmarks.datasets.muc4 import ROLES, TEMPLATE_TYPES, Entity
from experiments.benchmarks.mapping import greedy
from experiments.benchmarks.muc4_scorer import Guess, Key

N_THRESHOLDS = 10


class Choice(NamedTuple):
    """A slot, taken in documents whose relevance to its frame is at least `threshold`."""

    slot: str
    threshold: float


@dataclass(frozen=True)
class Candidates:
    """What a system found in one split: for each slot, its guesses, each with the relevance of the
    guess's document to the slot's frame. Documents that the filter rules out are absent."""

    by_slot: Mapping[str, Mapping[Guess, float]]

    def guesses(self, choices: Sequence[Choice]) -> set[Guess]:
        return {
            guess
            for slot, threshold in choices
            for guess, relevance in self.by_slot.get(slot, {}).items()
            if relevance >= threshold
        }

    def options(self) -> dict[Choice, set[Guess]]:
        """Each slot at each threshold: the deciles of relevance over the documents where it occurs."""
        options = {}
        for slot, found in self.by_slot.items():
            by_document = list({doc_id: relevance for (doc_id, _), relevance in found.items()}.values())
            deciles = np.quantile(by_document, np.arange(1, N_THRESHOLDS) / N_THRESHOLDS, method="lower")
            for threshold in [0.0, *np.unique(deciles[deciles > min(by_document)]).tolist()]:
                options[Choice(slot, threshold)] = self.guesses([Choice(slot, threshold)])
        return options


Options = Mapping[Choice, set[Guess]]
Rule = Callable[[Options, list[Entity]], list[Choice]]
"""Picks a role's slots, given that role's entities."""


def per_template(options: Options, entities: list[Entity]) -> list[Choice]:
    """The best slot for each type of template, then the subset of those that is best when pooled."""
    best = []
    for template_type in TEMPLATE_TYPES:
        best += _best(options, [e for e in entities if template_type in e.template_types], limit=1)
    best, key = list(dict.fromkeys(best)), Key(entities)
    subsets = [subset for size in range(len(best) + 1) for subset in combinations(best, size)]
    return list(max(subsets, key=lambda subset: key.f1(set().union(*(options[c] for c in subset)))))


def _best(options: Options, entities: list[Entity], *, limit: int) -> list[Choice]:
    key = Key(entities)
    return greedy(options, key.good, key.f1, limit=limit, slot=lambda choice: choice.slot)


RULES: dict[str, Rule] = {
    "per_template": per_template,
    "four_to_one": lambda options, entities: _best(options, entities, limit=4),
    "one_to_one": lambda options, entities: _best(options, entities, limit=1),
}


def fit_mapping(rule: Rule, options: Options, entities: list[Entity]) -> dict[str, list[Choice]]:
    return {role: rule(options, [entity for entity in entities if entity.role == role]) for role in ROLES}
