"""The paper's Table 3: SemFrame beside other verb classes, against the two halves of FrameNet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from experiments.semframe.scoring import THRESHOLDS, Matcher, b_cubed
from experiments.semframe.verb_lists import VerbList
from profinder.features.verb_classes import VerbClass
from profinder.framenet.release import FrameEntry
from profinder.semframe.wordnet import WordNet

SYSTEMS = {
    "semframe": "SemFrame", "levin": "Levin", "verbnet": "VerbNet", "wordnet": "WordNet's trees",
    "shuffled": "shuffled control",
}  # fmt: skip


def as_lists(classes: Iterable[VerbClass]) -> list[VerbList]:
    """The classes as lists of verbs, since FrameNet lists words and not senses."""
    return [VerbList(verb_class.name, frozenset(verb_class.verbs)) for verb_class in classes]


def trees(wordnet: WordNet) -> list[VerbList]:
    """A class for each root verb synset, named by its words."""
    verbs: dict[str, set[str]] = defaultdict(set)
    for synset in wordnet.verbs:
        for key in (synset.key, *wordnet.ancestors(synset.key)):
            if not wordnet.ancestors(key):
                verbs[key].update(synset.words)
    return [VerbList(" ".join(wordnet.synsets[key].words), frozenset(verbs[key])) for key in sorted(verbs)]


def halves(frames: Sequence[FrameEntry], known: Collection[str]) -> dict[str, list[VerbList]]:
    """The frames that list a verb of the dictionary's. Even ids are for development, odd ones for test."""
    found: dict[str, list[VerbList]] = {"dev": [], "test": []}
    for frame in frames:
        verbs = frozenset(unit.removesuffix(".v") for unit in frame.units if unit.endswith(".v"))
        if any(verb in known for verb in verbs):
            found["test" if frame.id % 2 else "dev"].append(VerbList(frame.name, verbs))
    return found


def compare(
    systems: Mapping[str, Sequence[VerbList]], gold: Mapping[str, Sequence[VerbList]], matcher: Matcher
) -> dict[str, dict[str, Any]]:
    """Scores by system and half. Each system gets the precision threshold that suits it on development.

    B-cubed is over the verbs that every system and that half have.
    """
    vocabularies = [
        {verb for verb_class in classes for verb in verb_class.verbs} for classes in systems.values()
    ]
    shared = {
        half: {v for f in frames for v in f.verbs}.intersection(*vocabularies)
        for half, frames in gold.items()
    }
    results: dict[str, dict[str, Any]] = {}
    for name, classes in systems.items():
        matches = {half: matcher.match(classes, frames) for half, frames in gold.items()}
        threshold = max(THRESHOLDS, key=lambda level: matches["dev"].at(level)["f1"])
        results[name] = {
            half: matches[half].at(threshold)
            | {
                "classes": len(classes),
                "frames": len(frames),
                "b_cubed": b_cubed(classes, frames, shared[half]) | {"verbs": len(shared[half])},
                "curve": [matches[half].at(level) for level in THRESHOLDS],
            }
            for half, frames in gold.items()
        }
    return results
