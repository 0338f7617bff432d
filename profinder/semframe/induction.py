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
    """The stages up to the graph of supported pairs, from which classes are formed at any overlap.

    Attributes:
        sizes: How many senses, mapped synsets and pairs there were.
    """

    def __init__(self, senses: Sequence[Sense], wordnet: WordNet, settings: InductionSettings) -> None:
        self._senses, self._wordnet, self._settings = senses, wordnet, settings
        mapped = map_synsets(senses, wordnet, settings.mapping_similarity)
        pairs = all_pairs(senses, wordnet, mapped, settings)
        self._sources = supported(pairs, settings)
        self._synsets: dict[int, list[str]] = defaultdict(list)
        for key, own in mapped.items():
            for at in own:
                self._synsets[at].append(key)
        self._rank = {at: rank for own in by_verb(senses).values() for rank, at in enumerate(own, start=1)}
        self._namer = Namer(wordnet)
        self.sizes = {
            "dictionary_senses": len(senses),
            "mapped_synsets": len(mapped),
            "pairs": {name: len(own) for name, own in pairs.items()},
            "kept_pairs": len(self._sources),
        }

    def classes(self, overlap: float) -> VerbClasses:
        found = framesets(self._sources, self._senses, overlap=overlap, min_verbs=self._settings.min_verbs)
        return VerbClasses(self._named(f"V{number}", own) for number, own in enumerate(found, start=1))

    def _named(self, class_id: str, members: Sequence[int]) -> VerbClass:
        """A class with no noun to its name takes its first verb."""
        senses = {at: self._senses[at] for at in members}
        keys = sorted({key for at in members for key in self._synsets[at]})
        noun = self._namer.name(list(senses.values()), [self._wordnet.synsets[key] for key in keys])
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
