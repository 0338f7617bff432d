"""Classes of a corpus's words, such as "body part", from WordNet's hypernyms and the words' vectors.

A word's commonest sense misleads ("valve", "strain"). So a word is in a class if it has any sense there, and
the corpus uses it as it does the class's other words. The rarer that sense, the closer it must be.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import torch
from jaxtyping import Float

from profinder.features.contextual import mean_head_vectors
from profinder.settings.model import EncoderSettings
from profinder.store.tables import Partition, look_up_ids
from profinder.text.english import taxonomy
from profinder.text.english.grammar import IS_NOUN

_ALIKE, _USUAL = 0.25, 0.5  # A class is wholly good from this mean cosine, and this mean share of its senses.
SYNONYMS = 0.5
"""The cosine above which the corpus uses two words alike."""
_LEAST_WORDS, _PASSES = 3, 2
_SURE_SENSE, _RARE_SENSE = 0.12, 0.32  # The cosine that a word needs, if all or none of its uses are there.


@dataclass(frozen=True)
class WordVectors:
    """A unit vector for each source of facts that is a common noun or verb, and its number of documents."""

    sources: list[str]
    vectors: Float[np.ndarray, "word size"]
    documents: Float[np.ndarray, " word"]

    @classmethod
    def of(
        cls, sample: Partition, facts: pl.DataFrame, encoder: EncoderSettings, device: torch.device
    ) -> Self:
        """Each word's mean vector in the sample's sentences. With no encoder, they have no dimensions."""
        category = pl.when(IS_NOUN).then(pl.lit("noun:")).otherwise(pl.lit("verb:"))
        heads = pl.concat([
            sample.clauses.select(source=category + pl.col("lemma")),
            sample.arguments.filter("modelled").select(source="noun:" + pl.col("lemma")),
        ])["source"]  # fmt: skip
        sizes = (
            facts.filter(pl.col("source").is_in(heads.implode()))
            .group_by("source")
            .agg(pl.n_unique("document"))
        )
        sources, documents = sizes.filter(pl.col("document") > 1).sort("source")
        rows = torch.from_numpy(look_up_ids(heads, {source: at for at, source in enumerate(sources)}, -1))
        means = mean_head_vectors(sample, rows, len(sources), encoder, device).numpy()
        is_verb = sources.str.starts_with("verb:").to_numpy()
        for of_category in filter(np.any, (is_verb, ~is_verb)):  # Or verbs would all be alike, and nouns too.
            means[of_category] -= means[of_category].mean(0)
        lengths = np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9)
        return cls(sources.to_list(), means / lengths, documents.to_numpy().astype(float))

    def cosine(self, word: str, other: str) -> float:
        """How alike the corpus uses two words, each as a verb if it is one. It is 0 for a rare word."""
        first, second = (self._rows.get(f"verb:{w}", self._rows.get(f"noun:{w}")) for w in (word, other))
        return 0.0 if first is None or second is None else float(self.vectors[first] @ self.vectors[second])

    def coherence(self, nouns: Mapping[str, int]) -> float:
        """The mean cosine of two different ones of these counted nouns. With no vectors it is middling."""
        known = {self._rows[f"noun:{noun}"]: n for noun, n in nouns.items() if f"noun:{noun}" in self._rows}
        if not self.vectors.shape[1] or len(known) < 2:
            return _ALIKE / 2 * (len(known) > 1)
        return _mean_cosine(self.vectors[list(known)], np.array(list(known.values()), float))

    def has_verb(self, word: str) -> bool:
        return f"verb:{word}" in self._rows

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {source: at for at, source in enumerate(self.sources)}


class WordClass(NamedTuple):
    """`quality` is from 0 to 1: how alike its words are used, and how usual their sense in the class is."""

    name: str
    sources: list[str]
    quality: float


def word_classes(words: WordVectors) -> Iterator[WordClass]:
    """Each set of words once, under the most specific hypernym that gives it."""
    shares: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for at, source in enumerate(words.sources):
        category, _, word = source.partition(":")
        for synset, share in taxonomy.senses(word, is_verb=category == "verb").items():
            for above in taxonomy.path(synset):
                shares[above][at] += share
    seen, sizes = set[tuple[int, ...]](), taxonomy.sizes()
    for synset in sorted(shares, key=lambda synset: (sizes[synset], synset)):
        if len(shares[synset]) >= _LEAST_WORDS and taxonomy.aptness(synset):
            members = _members(words, shares[synset])
            if len(members) >= _LEAST_WORDS and tuple(members) not in seen:
                seen.add(tuple(members))
                sources = [words.sources[at] for at in members]
                yield WordClass(
                    taxonomy.name(synset),
                    sources,
                    _quality(words, members, shares[synset]) * taxonomy.aptness(synset),
                )


def _members(words: WordVectors, shares: Mapping[int, float]) -> list[int]:
    rows, share = np.array(list(shares)), np.array(list(shares.values()))
    if not words.vectors.shape[1]:
        return list(rows[share >= _USUAL].tolist())
    vectors, bar = words.vectors[rows], _RARE_SENSE + (_SURE_SENSE - _RARE_SENSE) * share
    weights = share * np.sqrt(words.documents[rows])
    for _ in range(_PASSES):
        others = weights @ vectors - weights[:, None] * vectors
        is_member = (others * vectors).sum(1) > bar * np.linalg.norm(others, axis=1) + 1e-9
        weights = is_member * np.sqrt(share * words.documents[rows])
    return list(rows[is_member].tolist())


def _quality(words: WordVectors, members: list[int], shares: Mapping[int, float]) -> float:
    cosine = _mean_cosine(words.vectors[members], np.sqrt(words.documents[members]))
    usual = float(np.average([shares[at] for at in members], weights=words.documents[members]))
    return (min(cosine / _ALIKE, 1) if words.vectors.shape[1] else 1) * min(usual / _USUAL, 1)


def _mean_cosine(vectors: Float[np.ndarray, "word size"], weights: Float[np.ndarray, " word"]) -> float:
    squares, total = float(weights @ weights), weights @ vectors
    return float(total @ total - squares) / (math.pow(weights.sum(), 2) - squares)
