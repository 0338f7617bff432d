"""Stages 3 to 5: from pairs of senses to overlapping framesets."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import networkx

from profinder.semframe.clustering import average_link, incidence
from profinder.semframe.dictionary import Sense
from profinder.semframe.pairs import Pair
from profinder.settings.companions import InductionSettings

STRENGTH = {
    "same_synset": 1.0,
    "cross_reference": 0.6,
    "wordnet_direct": 0.6,
    "defining_verb": 0.4,
    "definition_cluster": 0.3,
    "gloss_cluster": 0.3,
    "wordnet_extended": 0.3,
    "stem": 0.2,
    "subject_field": 0.2,
}


def supported(pairs: Mapping[str, Collection[Pair]], settings: InductionSettings) -> dict[Pair, list[str]]:
    """The pairs that have enough sources or enough strength, with their sources."""
    sources = defaultdict(list)
    for name, source_pairs in pairs.items():
        for pair in source_pairs:
            sources[pair].append(name)
    return {
        pair: names
        for pair, names in sources.items()
        if len(names) >= settings.min_sources
        or round(sum(STRENGTH[name] for name in names), 6) >= settings.min_strength
    }


def framesets(
    pairs: Collection[Pair], senses: Sequence[Sense], *, overlap: float, min_verbs: int
) -> list[list[int]]:
    """The graph's maximal cliques, clustered by the number of senses that they share."""
    groups = sorted(map(sorted, networkx.find_cliques(networkx.Graph(sorted(pairs)))))
    clusters = average_link(incidence(groups), overlap - 1e-9)
    merged = {tuple(sorted({at for group in cluster for at in groups[group]})) for cluster in clusters}
    return [
        list(members) for members in sorted(merged) if len({senses[at].verb for at in members}) >= min_verbs
    ]
