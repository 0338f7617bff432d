"""Stage 2: which of a verb's dictionary senses each of its WordNet synsets is."""

from collections import defaultdict
from collections.abc import Sequence

from profinder.semframe.dictionary import Sense
from profinder.semframe.wordnet import DIRECT, WordNet
from profinder.semframe.words import gloss, overlap, stem, stems

Senses = dict[str, list[int]]
"""Positions in the dictionary, by verb or by synset key."""


def by_verb(senses: Sequence[Sense]) -> Senses:
    found = defaultdict(list)
    for at, sense in enumerate(senses):
        found[sense.verb].append(at)
    return dict(found)


def map_synsets(senses: Sequence[Sense], wordnet: WordNet, min_similarity: float) -> Senses:
    """The dictionary senses of each synset. A verb's are matched one to one, the most similar first.

    A verb with one sense on each side is mapped whatever the similarity.
    """
    described = {
        synset.key: gloss(synset)
        | stems(word for key in synset.linked(*DIRECT) for word in wordnet.synsets[key].words)
        for synset in wordnet.verbs
    }
    mapped = defaultdict(list)
    for verb, positions in by_verb(senses).items():
        keys, itself = wordnet.senses.get((verb, "v"), ()), {stem(verb)}
        words = {at: (gloss(senses[at]) | stems(senses[at].references)) - itself for at in positions}
        scored = [(overlap(described[key] - itself, words[at]), key, at) for key in keys for at in positions]
        taken: set[str | int] = set()
        for similarity, key, at in sorted(scored, key=lambda triple: -triple[0]):
            if len(scored) == 1 or (similarity >= min_similarity and similarity and not {key, at} & taken):
                mapped[key].append(at)
                taken |= {key, at}
    return dict(mapped)
