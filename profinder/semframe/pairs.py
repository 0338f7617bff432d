"""Stage 1: pairs of dictionary senses that may evoke one frame, from each of the paper's sources."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

import numpy as np
import scipy.sparse

from profinder.semframe.clustering import average_link, incidence
from profinder.semframe.dictionary import Sense
from profinder.semframe.mapping import Senses, by_verb
from profinder.semframe.wordnet import Synset, WordNet
from profinder.semframe.words import gloss, overlap, stem
from profinder.settings.companions import InductionSettings

Pair = tuple[int, int]

_DEFINING = re.compile(r"(?:^(?:to )?|[;:,] (?:or |and )?to )([a-z]+)(?:,? or (?!to )([a-z]+))?")
_STANDALONE = re.compile(r"(?:^|[;:] )to ([a-z]+)(?=[;:.]|$)")
_PREFIX = re.compile(r"^(?:un|re|dis|mis|over|under|out|pre|de|en|em|be)-?")
_MAX_DEFINED = 40  # A verb that defines more senses than this is too general to pair them.
_LONE_WORD = 0.01  # The paper's weight for a stem that only one definition has.


def all_pairs(
    senses: Sequence[Sense], wordnet: WordNet, mapped: Senses, settings: InductionSettings
) -> dict[str, set[Pair]]:
    """The pairs of positions in `senses` that each source gives, the lower position first."""

    def through_mapping(pairs: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        return (pair for a, b in pairs for pair in product(mapped.get(a, ()), mapped.get(b, ())))

    verbs, similarity = wordnet.verbs, settings.definition_similarity
    sources = {
        "definition_cluster": clustered(senses, similarity),
        "gloss_cluster": through_mapping(
            (verbs[a].key, verbs[b].key) for a, b in clustered(verbs, similarity)
        ),
        "defining_verb": same_defining_verb(senses, _MAX_DEFINED),
        "stem": same_stem(senses),
        "cross_reference": cross_references(senses),
        "subject_field": _sharing(sense.fields for sense in senses),
        "wordnet_direct": through_mapping(directly_related(wordnet)),
        "wordnet_extended": through_mapping(distantly_related(wordnet)),
        "same_synset": (pair for positions in mapped.values() for pair in combinations(positions, 2)),
    }
    return {
        name: {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
        for name, pairs in sources.items()
    }


def clustered(entries: Sequence[Sense | Synset], threshold: float) -> Iterator[Pair]:
    """Pairs of entries whose glosses fall in one cluster (the paper's Figure 2).

    A stem weighs one over the number of entries that have it.
    """
    terms = incidence([gloss(entry) for entry in entries])
    frequency = terms.sum(0)
    vectors = terms @ scipy.sparse.diags_array(np.where(frequency > 1, 1 / frequency, _LONE_WORD))
    vectors = scipy.sparse.diags_array(1 / np.sqrt((vectors * vectors).sum(1) + 1e-12)) @ vectors
    for cluster in average_link(vectors.tocsr(), threshold, floor=threshold / 5):
        yield from combinations(cluster, 2)


def same_defining_verb(senses: Sequence[Sense], max_senses: int) -> Iterator[Pair]:
    """Pairs of senses that one verb defines. "To deck or dress; to embellish" has three defining verbs."""
    verbs = by_verb(senses)
    found = (_DEFINING.findall(sense.definition.lower().strip()) for sense in senses)
    return _sharing(
        ([word for both in matches for word in both if word in verbs] for matches in found), max_senses
    )


def same_stem(senses: Sequence[Sense]) -> Iterator[Pair]:
    """Pairs of senses whose verbs have one stem, prefixes aside, as "unload", "overload" and "load" do."""
    verbs = by_verb(senses)
    bases = (_PREFIX.sub("", sense.verb) for sense in senses)
    return _sharing(
        [stem(base if base in verbs and len(base) > 2 else sense.verb)]
        for sense, base in zip(senses, bases, strict=True)
    )


def cross_references(senses: Sequence[Sense]) -> Iterator[Pair]:
    """Pairs of a sense and a verb that it refers to, or that defines it alone, as in "; to slay".

    Of that verb's senses, the one whose gloss overlaps most is taken.
    """
    verbs = by_verb(senses)
    for at, sense in enumerate(senses):
        for word in {*sense.references, *_STANDALONE.findall(sense.definition.lower())} - {sense.verb}:
            others, words = verbs.get(word, []), gloss(sense) - {stem(word)}
            scores = [overlap(words, gloss(senses[other])) for other in others]
            if len(others) == 1 or any(scores):
                yield at, others[scores.index(max(scores))]


def directly_related(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    for synset in wordnet.verbs:
        for other in synset.linked("hypernym", "antonym", "entailment", "cause"):
            yield synset.key, other


def distantly_related(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    """Pairs of synsets that are two or more levels apart in a hyponymy tree."""
    for synset in wordnet.verbs:
        for other in wordnet.ancestors(synset.key) - {*synset.linked("hypernym")}:
            yield synset.key, other


def _sharing(labels: Iterable[Iterable[str]], max_size: float = float("inf")) -> Iterator[Pair]:
    groups = defaultdict(list)
    for at, sense_labels in enumerate(labels):
        for label in set(sense_labels):
            groups[label].append(at)
    return (pair for group in groups.values() if len(group) <= max_size for pair in combinations(group, 2))
