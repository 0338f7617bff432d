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
_LONE_WORD = 0.01  # The paper's weight for a stem that only one definition has.


def all_pairs(
    senses: Sequence[Sense], wordnet: WordNet, mapped: Senses, settings: InductionSettings
) -> dict[str, set[Pair]]:
    """By source. In each pair the lower position comes first."""

    def through_mapping(pairs: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        return (pair for a, b in pairs for pair in product(mapped.get(a, ()), mapped.get(b, ())))

    verbs, similarity = wordnet.verbs, settings.definition_similarity
    sources = {
        "definition_cluster": clustered(senses, similarity),
        "gloss_cluster": through_mapping(
            (verbs[a].key, verbs[b].key) for a, b in clustered(verbs, similarity)
        ),
        "defining_verb": same_defining_verb(senses, settings.defining_group),
        "stem": same_stem(senses),
        "cross_reference": cross_references(senses),
        "subject_field": _sharing(sense.fields for sense in senses),
        "wordnet_direct": through_mapping(directly_related(wordnet)),
        "wordnet_extended": through_mapping(distantly_related(wordnet)),
        "same_synset": (pair for own in mapped.values() for pair in combinations(own, 2)),
    }
    return {
        name: {(min(pair), max(pair)) for pair in own if pair[0] != pair[1]} for name, own in sources.items()
    }


def clustered(entries: Sequence[Sense | Synset], threshold: float) -> Iterator[Pair]:
    """The paper's Figure 2: a stem weighs one over the number of entries that have it."""
    terms = incidence([gloss(entry) for entry in entries])
    frequency = terms.sum(0)
    vectors = terms @ scipy.sparse.diags_array(np.where(frequency > 1, 1 / frequency, _LONE_WORD))
    vectors = scipy.sparse.diags_array(1 / np.sqrt((vectors * vectors).sum(1) + 1e-12)) @ vectors
    for cluster in average_link(vectors.tocsr(), threshold, floor=threshold / 5):
        yield from combinations(cluster, 2)


def same_defining_verb(senses: Sequence[Sense], most: int) -> Iterator[Pair]:
    """Each part of a definition such as "To deck or dress with ornaments; to embellish" has its own."""
    verbs = by_verb(senses)
    found = (_DEFINING.findall(sense.definition.lower().strip()) for sense in senses)
    return _sharing(([word for both in own for word in both if word in verbs] for own in found), most)


def same_stem(senses: Sequence[Sense]) -> Iterator[Pair]:
    """ "Unload" and "overload" have the stem of "load", as do that verb's own senses."""
    verbs = by_verb(senses)
    bases = (_PREFIX.sub("", sense.verb) for sense in senses)
    return _sharing(
        [stem(base if base in verbs and len(base) > 2 else sense.verb)]
        for sense, base in zip(senses, bases, strict=True)
    )


def cross_references(senses: Sequence[Sense]) -> Iterator[Pair]:
    """To the verbs that an entry points to, or that define it standing alone, as in "; to slay". Of such a
    verb's several senses, the one whose gloss overlaps most is meant."""
    verbs = by_verb(senses)
    for at, sense in enumerate(senses):
        for word in {*sense.references, *_STANDALONE.findall(sense.definition.lower())} - {sense.verb}:
            others, own = verbs.get(word, []), gloss(sense) - {stem(word)}
            scores = [overlap(own, gloss(senses[other])) for other in others]
            if len(others) == 1 or any(scores):
                yield at, others[scores.index(max(scores))]


def directly_related(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    for synset in wordnet.verbs:
        for other in synset.linked("hypernym", "antonym", "entailment", "cause"):
            yield synset.key, other


def distantly_related(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    """Two or more levels apart in a hyponymy tree."""
    for synset in wordnet.verbs:
        for other in wordnet.ancestors(synset.key) - {*synset.linked("hypernym")}:
            yield synset.key, other


def _sharing(labels: Iterable[Iterable[str]], most: float = float("inf")) -> Iterator[Pair]:
    groups = defaultdict(list)
    for at, own in enumerate(labels):
        for label in set(own):
            groups[label].append(at)
    return (pair for group in groups.values() if len(group) <= most for pair in combinations(group, 2))
