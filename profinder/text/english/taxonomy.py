"""WordNet's hierarchy of nouns, and each word's senses in it. `experiments/taxonomy.py` derives the table.

A synset is known by its number. A verb's senses are those of the nouns for what it does, so "strain" is
below "injury" as a verb too.
"""

import functools
import gzip
import math
from collections import Counter
from importlib.resources import files
from typing import NamedTuple

# In synsets. Larger classes, such as "artifact", "change" and "group", say too little.
_LARGEST_CLASS, _BROAD = 2000, 150
_SETTINGS = {"measure", "relation", "location", "shape"}  # Units, times and directions are no categories.
_VAGUE = {
    "thing", "part", "way", "process", "phenomenon", "physical phenomenon", "change", "unit", "covering",
    "agent", "matter", "consequence", "discovery",
}  # fmt: skip


class _Table(NamedTuple):
    """Each synset's name and hypernym, and each word's noun and verb senses, outcomes and opposites."""

    names: list[str]
    parents: list[int]
    words: dict[str, str]


@functools.cache
def _table() -> _Table:
    content = files("profinder.text.english").joinpath("data/taxonomy.tsv.gz").read_bytes()
    synsets, words = (
        [line.split("\t", 1) for line in part.splitlines()]
        for part in gzip.decompress(content).decode().split("\n\n")
    )
    return _Table([name for name, _ in synsets], [int(parent) for _, parent in synsets], dict(words))


def _field(word: str, at: int) -> list[str]:
    return _table().words.get(word, "\t\t\t").split("\t")[at].split()


def senses(word: str, *, is_verb: bool) -> dict[int, float]:
    """The word's synsets, each with its share of the word's uses in general English."""
    weights = {int(s): int(n) for s, n in (sense.split(":") for sense in _field(word, int(is_verb)))}
    return {synset: weight / sum(weights.values()) for synset, weight in weights.items()}


def is_event(noun: str) -> bool:
    """Whether the noun mostly means something that happens, as "attack" does and "health" doesn't."""
    shares = senses(noun, is_verb=False)
    happenings = (s for s in shares if {"event", "process", "phenomenon"} & set(map(name, path(s))))
    return sum(shares[synset] for synset in happenings) >= 0.5 or not shares


def outcomes(word: str) -> list[str]:
    """A key for what befalls the word's patient, and one for what that is a way of.

    "Kill", "die" and "fatality" have the same first key, which is the second of "murder".
    """
    return _field(word, 2)


def share_outcome(word: str, other: str) -> bool:
    """Whether the two have one outcome, or one is a way to the other's."""
    ours, theirs = outcomes(word), outcomes(other)
    return bool(ours and theirs and (ours[0] in theirs or theirs[0] in ours))


def opposites(verb: str) -> list[str]:
    """The first keys of its antonyms' outcomes: that of "sell" for "buy"."""
    return _field(verb, 3)


def name(synset: int) -> str:
    return _table().names[synset]


def aptness(synset: int) -> float:
    """From 0 to 1, how well a class would name a column. Narrow ones of things or conditions do best."""
    size, above = sizes()[synset], {name(other) for other in path(synset) if sizes()[other] > _BROAD}
    is_abstract = "abstraction" in above and "condition" not in above
    if size > (_BROAD if is_abstract else _LARGEST_CLASS) or above & _SETTINGS or name(synset) in _VAGUE:
        return 0.0
    return (0.5 if is_abstract or "person" in above else 1) * (1 - 0.05 * math.log(size))


@functools.cache
def path(synset: int) -> tuple[int, ...]:
    """The synset, and all that are above it."""
    return (synset, *path(_table().parents[synset])) if synset >= 0 else ()


@functools.cache
def sizes() -> Counter[int]:
    """How many synsets each one has below it, itself included."""
    counts, parents = Counter(range(len(_table().parents))), _table().parents
    for synset in reversed(range(len(parents))):  # A hypernym is numbered before its hyponyms.
        counts[parents[synset]] += counts[synset]
    return counts
