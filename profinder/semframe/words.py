"""Definitions as sets of stems."""

import functools
import re
from collections.abc import Iterable

import snowballstemmer
from spacy.lang.en.stop_words import STOP_WORDS

from profinder.semframe.dictionary import Sense
from profinder.semframe.wordnet import Synset

# What dictionaries say of any word.
_STOP = STOP_WORDS | {"esp", "especially", "etc", "fig", "followed", "generally", "usually", "thing"}
_STEMMER = snowballstemmer.stemmer("english")


@functools.cache
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def content_words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in re.findall(r"[^\W\d_]{2,}", text.lower()) if word not in _STOP]


def stems(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, content_words(texts)))


@functools.lru_cache(maxsize=200_000)
def gloss(entry: Sense | Synset) -> frozenset[str]:
    """The stems of its definition and examples, and of the words that it defines."""
    defined = (entry.verb,) if isinstance(entry, Sense) else entry.words
    return stems([entry.definition, *entry.examples, *defined])


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The mean of each side's share that the other matches."""
    shared = len(first & second)
    return (shared / len(first) + shared / len(second)) / 2 if shared else 0.0
