"""Scores guesses against MUC-4's keys, by head word."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import Any

from experiments.benchmarks.datasets.muc4 import ROLES, Entity
from profinder.scores import Score

Guess = tuple[str, str]
"""A document's id, and a head word."""

_POSSESSIVE = re.compile(r"['\u2019]s\b")
_WORD = re.compile(r"[^\W_]+")
_MODIFIER = re.compile(r", |\s(?:of|in|for|from|who|that|with|at)\s")


def last_word(text: str) -> str:
    words = _WORD.findall(_POSSESSIVE.sub("", text.lower()))
    return words[-1] if words else ""


@functools.cache
def mention_heads(mention: str) -> set[str]:
    """The heads that hit a mention: its last word, and its last before a comma, preposition or clause."""
    return {last_word(mention), last_word(_MODIFIER.split(mention.lower())[0])} - {""}


class Key:
    """The entities of one role, indexed by the guesses that hit them."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        hit_by = defaultdict(set)
        self._required = set()
        for number, entity in enumerate(entities):
            for mention in entity.mentions:
                for head in mention_heads(mention):
                    hit_by[entity.doc_id, head].add(number)
            if not entity.optional:
                self._required.add(number)
        self._hit_by, self.good = dict(hit_by), set(hit_by)

    def count(self, guesses: Set[Guess]) -> dict[str, int]:
        good = self.good.intersection(guesses)
        hit = {number for guess in good for number in self._hit_by[guess]}
        return {
            "right": len(hit),
            "guessed": len(hit) + len(guesses) - len(good),
            "found": len(hit & self._required),
            "wanted": len(self._required),
        }

    def f1(self, guesses: Set[Guess]) -> float:
        return Score.of(**self.count(guesses)).f1


def score_guesses(
    guesses: Mapping[str, Set[Guess]], entities: list[Entity]
) -> tuple[Score, dict[str, Score]]:
    """The micro-average over the roles, and each role's own score."""
    counts = {role: Key(e for e in entities if e.role == role).count(guesses[role]) for role in ROLES}
    pooled = {name: sum(count[name] for count in counts.values()) for name in counts[ROLES[0]]}
    return Score.of(**pooled), {role: Score.of(**count) for role, count in counts.items()}


def described(guesses: Mapping[str, Set[Guess]], entities: list[Entity]) -> dict[str, Any]:
    """The scores, as `metrics.json` has them."""
    overall, by_role = score_guesses(guesses, entities)
    return overall._asdict() | {"roles": {role: score._asdict() for role, score in by_role.items()}}
