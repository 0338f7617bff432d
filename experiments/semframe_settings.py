"""Choose what the SemFrame paper leaves open, on the development half of FrameNet's frames.

    python -m experiments.semframe_settings

From the defaults, each setting in turn takes its best value, until none changes. The objective is the sum
of the paper's F-score and B-cubed's, as the first alone rewards many small classes.
For speed, classes have no names. `min_verbs` stays at 3: classes of two verbs raise the first score, and
are mere pairs of synonyms.
"""

import functools
import gc
from dataclasses import replace

from experiments.semframe import comparison, verb_lists
from experiments.semframe.scoring import THRESHOLDS, Matcher, b_cubed
from profinder.framenet import release as framenet
from profinder.semframe import grouping, wordnet
from profinder.semframe.dictionary import read_dictionary
from profinder.semframe.mapping import map_synsets
from profinder.semframe.pairs import all_pairs
from profinder.settings.companions import InductionSettings
from profinder.store.datasets import locate

VALUES = {
    "overlap": (0.5, 1.0, 1.5, 2.0),
    "min_strength": (0.6, 0.9, 1.0, 1.3),
    "min_sources": (2, 3, 4),
    "mapping_similarity": (0.0, 0.1, 0.2),
    "definition_similarity": (0.15, 0.3, 0.5),
}
MIN_GAIN = 0.3


def main() -> None:
    gc.disable()
    senses, lexicon = read_dictionary(None), wordnet.read_wordnet(locate(wordnet.SOURCE))
    frames = comparison.halves(framenet.read_frames(locate(framenet.SOURCE)), {s.verb for s in senses})["dev"]
    matcher = Matcher(lexicon, {})
    others = (
        verb_lists.read_levin(locate(verb_lists.LEVIN)),
        verb_lists.read_verbnet(locate(verb_lists.VERBNET)),
    )
    listed = set.intersection(
        *({verb for group in lists for verb in group.verbs} for lists in (*others, frames))
    )

    @functools.cache
    def pairs(mapping: float, definitions: float):
        settings = InductionSettings(definition_similarity=definitions)
        return all_pairs(senses, lexicon, map_synsets(senses, lexicon, mapping), settings)

    @functools.cache
    def objective(settings: InductionSettings) -> float:
        kept = grouping.supported(
            pairs(settings.mapping_similarity, settings.definition_similarity), settings
        )
        found = grouping.framesets(kept, senses, overlap=settings.overlap, min_verbs=settings.min_verbs)
        classes = [verb_lists.VerbList("", frozenset(senses[at].verb for at in members)) for members in found]
        paper = max(map(matcher.match(classes, frames).at, THRESHOLDS), key=lambda scores: scores["f1"])
        left_out = listed.difference(
            *(verb_class.verbs for verb_class in classes)
        )  # Each is a class of its own.
        strict = b_cubed(
            classes + [verb_lists.VerbList("", frozenset([v])) for v in left_out], frames, listed
        )["f1"]
        values = [getattr(settings, name) for name in VALUES]
        print(f"{values}: {len(classes)} classes, F {paper['f1']:.1f}, B3 {strict:.1f}", flush=True)
        return paper["f1"] + strict

    best, before = InductionSettings(), None
    while best != before:
        before = best
        for name, values in VALUES.items():
            rival = max((replace(best, **{name: value}) for value in values), key=objective)
            best = rival if objective(rival) > objective(best) + MIN_GAIN else best
    print(best)


if __name__ == "__main__":
    main()
