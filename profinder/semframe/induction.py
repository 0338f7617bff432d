"""From a dictionary and WordNet to named classes. Nothing here sees FrameNet."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from profinder.features.verb_classes import Link, Member, VerbClass, VerbClasses
from profinder.semframe.density import Namer
from profinder.semframe.dictionary import Sense
from profinder.semframe.grouping import framesets, supported
from profinder.semframe.mapping import by_verb, map_synsets
from profinder.semframe.pairs import all_pairs
from profinder.semframe.wordnet import WordNet
from profinder.settings.companions import InductionSettings


class SemFrame:
    """The graph of supported pairs of senses, from which classes are formed at any overlap.

    Attributes:
        sizes: How many senses, mapped synsets and pairs there were.
    """

    def __init__(self, senses: Sequence[Sense], wordnet: WordNet, settings: InductionSettings) -> None:
        self.senses, self.wordnet, self._settings = senses, wordnet, settings
        mapped = map_synsets(senses, wordnet, settings.mapping_similarity)
        pairs = all_pairs(senses, wordnet, mapped, settings)
        self._sources = supported(pairs, settings)
        self._synsets: dict[int, list[str]] = defaultdict(list)
        for key, positions in mapped.items():
            for at in positions:
                self._synsets[at].append(key)
        self._rank = {
            at: rank for positions in by_verb(senses).values() for rank, at in enumerate(positions, start=1)
        }
        self._namer = Namer(wordnet)
        self.sizes = {
            "dictionary_senses": len(senses),
            "mapped_synsets": len(mapped),
            "pairs": {name: len(found) for name, found in pairs.items()},
            "kept_pairs": len(self._sources),
        }

    def classes(self, overlap: float) -> VerbClasses:
        found = framesets(self._sources, self.senses, overlap=overlap, min_verbs=self._settings.min_verbs)
        return VerbClasses(
            self._named(f"V{number}", members) for number, members in enumerate(found, start=1)
        )

    def _named(self, class_id: str, members: Sequence[int]) -> VerbClass:
        """The class of these senses, named by a noun or, if none is found, by its first verb."""
        senses = {at: self.senses[at] for at in members}
        keys = sorted({key for at in members for key in self._synsets[at]})
        noun = self._namer.name(list(senses.values()), [self.wordnet.synsets[key] for key in keys])
        return VerbClass(
            class_id,
            noun.words[0] if noun else senses[members[0]].verb,
            noun.key if noun else None,
            [
                Member(s.id, s.verb, self._rank[at], s.definition, self._synsets[at])
                for at, s in senses.items()
            ],
            [
                Link([senses[at].id for at in pair], self._sources[pair])
                for pair in combinations(members, 2)
                if pair in self._sources
            ],
        )


def class_sizes(classes: VerbClasses) -> dict[str, int]:
    members = [sense for verb_class in classes for sense in verb_class.senses]
    senses, verbs = {sense.id for sense in members}, {sense.verb for sense in members}
    return {"senses": len(senses), "verbs": len(verbs), "classes": len(classes)}
