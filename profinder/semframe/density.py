"""Names a class by the densest noun that its senses point to (Green and Dorr 2005)."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from profinder.semframe.dictionary import Sense
from profinder.semframe.wordnet import Synset, WordNet
from profinder.semframe.words import content_words, gloss

_LINKED, _IN_GLOSS, _IN_DICTIONARY = 4.0, 2.0, 0.5  # The weight of a noun, by where it was found.
# A name must lie under one of these, as a frame is not a physical thing.
_ROOTS = {"abstraction", "act", "event", "phenomenon", "psychological feature", "state"}


class Namer:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        nouns = [synset for synset in wordnet.synsets.values() if synset.category == "n"]
        self._size = Counter(above for noun in nouns for above in (noun.key, *wordnet.ancestors(noun.key)))
        roots = {noun.key for noun in nouns if noun.words[0] in _ROOTS and "%1:03:" in noun.key}
        self._eligible = {noun.key for noun in nouns if roots & wordnet.ancestors(noun.key)}
        self._noun_senses = functools.cache(self._senses_as_noun)

    def name(self, senses: Sequence[Sense], synsets: Sequence[Synset]) -> Synset | None:
        """The densest noun, or None if the senses point to none.

        Density is the sum of evidence times subtree size, over a noun and those below it, over its size.
        """
        density: dict[str, float] = defaultdict(float)
        for key, weight in self._evidence(senses, synsets):
            for above in self._eligible.intersection((key, *self._wordnet.ancestors(key))):
                density[above] += weight * self._size[key] / self._size[above]
        best = max(sorted(density), key=lambda key: (round(density[key], 9), self._size[key]), default=None)
        return self._wordnet.synsets[best] if best else None

    def _evidence(self, senses: Sequence[Sense], synsets: Sequence[Synset]) -> Iterable[tuple[str, float]]:
        context = frozenset[str]().union(*map(gloss, (*senses, *synsets)))

        def fit(key: str) -> float:
            noun_gloss = gloss(self._wordnet.synsets[key])
            return len(noun_gloss & context) / max(len(noun_gloss), 1)

        for synset in synsets:
            for key in synset.linked("derivation", "domain"):
                yield key, _LINKED
            for word in content_words([synset.definition]):
                if keys := self._noun_senses(word):
                    yield max(keys, key=fit), _IN_GLOSS  # A tie goes to the commoner sense.
        for word in content_words(sense.definition for sense in senses):
            keys = self._noun_senses(word)
            total = sum(1 / rank for rank in range(1, len(keys) + 1))
            for rank, key in enumerate(keys, start=1):
                yield key, _IN_DICTIONARY / rank / total

    def _senses_as_noun(self, word: str) -> Sequence[str]:
        """The word's noun senses, or none if it is more often another part of speech."""
        senses, counts = self._wordnet.senses, self._wordnet.counts
        for base in (word, word.removesuffix("s"), word.removesuffix("es")):
            if (base, "n") in senses:
                rival = max(counts.get((base, category), 0) for category in "var")
                return senses[base, "n"] if counts.get((base, "n"), 0) >= rival else ()
        return ()
