"""How well verb classes match FrameNet's frames: by the paper's protocol, and by extended B-cubed."""

import random
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse
from jaxtyping import Bool, Float

from experiments.semframe.verb_lists import VerbList
from profinder.scores import Score
from profinder.semframe.clustering import incidence
from profinder.semframe.wordnet import DIRECT, WordNet
from profinder.semframe.words import content_words, stem

THRESHOLDS = tuple(step / 20 for step in range(21))
_SMALL_FRAME = 4
_LATERAL = ("antonym", "entailment", "cause")


class Matches(NamedTuple):
    """For each class and frame: whether they are compared, the paper's three criteria, and the share of
    the class's verbs that are related to the frame's."""

    compared: Bool[np.ndarray, "verb_class frame"]
    named_overlap: Bool[np.ndarray, "verb_class frame"]
    majority_match: Bool[np.ndarray, "verb_class frame"]
    majority_related: Bool[np.ndarray, "verb_class frame"]
    precision: Float[np.ndarray, "verb_class frame"]

    def at(self, threshold: float) -> dict[str, float]:
        """Of the corresponding pairs with at least this precision: the percentage of frames that are in
        one, and their mean precision."""
        corresponding = self.named_overlap | self.majority_match | self.majority_related
        kept = self.compared & corresponding & (self.precision >= threshold - 1e-9)
        precision = float(self.precision[kept].mean()) if kept.any() else 0.0
        return {
            "threshold": threshold,
            **Score.of(right=precision, found=float(kept.any(0).mean()))._asdict(),
        }


class Matcher:
    """Two verbs, or two names, are related if their synsets, or those next to them, include a common one.

    The paper doesn't say which relations count between verbs, nor which classes are compared with a frame.
    Here hyponymy doesn't count, as WordNet's trees would be scored against themselves, and a pair must have
    minimal overlap. With `loose`, every relation and every pair counts, and even random classes score 98.
    """

    def __init__(
        self, wordnet: WordNet, variants: Mapping[str, Collection[str]], *, loose: bool = False
    ) -> None:
        self._wordnet, self._variants, self._loose = wordnet, variants, loose

    def match(self, classes: Sequence[VerbList], frames: Sequence[VerbList]) -> Matches:
        verbs = sorted({verb for group in (*classes, *frames) for verb in group.verbs})
        position = {verb: at for at, verb in enumerate(verbs)}
        # A verb stands for itself too, so that one which WordNet lacks still matches itself.
        relations = DIRECT if self._loose else _LATERAL
        synsets = incidence([{verb, *self._around([verb], "v", relations)} for verb in verbs])
        related = (synsets @ synsets.T).astype(bool)
        members = incidence([[verb] for verb in verbs] + [frame.verbs for frame in frames])[len(verbs) :].T
        in_frame, near_frame = members.toarray() > 0, (related @ members).toarray() > 0

        shared, precision = np.zeros((2, len(classes), len(frames)))
        for at, verb_class in enumerate(classes):
            rows = [position[verb] for verb in verb_class.verbs]
            direct = near_frame[rows]
            shared[at] = in_frame[rows].sum(0)
            precision[at] = (related[rows][:, rows] @ direct).mean(0)  # One step further, within the class.

        class_size, frame_size = (
            np.array([len(group.verbs) for group in side]) for side in (classes, frames)
        )
        names = incidence([self._named(group.name) for group in (*classes, *frames)])
        named = (names[: len(classes)] @ names[len(classes) :].T).toarray() > 0
        minimal = shared >= np.where(frame_size <= _SMALL_FRAME, 1, 2)
        return Matches(
            compared=minimal | self._loose,
            named_overlap=named & minimal,
            majority_match=2 * shared >= np.minimum(class_size[:, None], frame_size),
            majority_related=precision >= 0.5,
            precision=precision,
        )

    def _named(self, name: str) -> set[str]:
        parts = content_words([name]) or re.findall(r"[a-z]+", name.lower())
        # CatVar lacks many gerunds, such as "adorning".
        families = (self._variants.get(part) or self._variants.get(stem(part), [part]) for part in parts)
        return self._around([word for family in families for word in family], "nv", DIRECT)

    def _around(self, words: Iterable[str], categories: str, relations: Sequence[str]) -> set[str]:
        senses = self._wordnet.senses
        keys = {key for word in words for category in categories for key in senses.get((word, category), ())}
        return keys.union(*(self._wordnet.synsets[key].linked(*relations) for key in keys))


def b_cubed(
    classes: Sequence[VerbList], frames: Sequence[VerbList], verbs: Collection[str]
) -> dict[str, float]:
    """Amigó, Gonzalo, Artiles and Verdejo's (2009) score for overlapping clusters, over `verbs`. Two verbs
    should share as many classes as they share frames."""

    def together(lists: Sequence[VerbList]) -> Float[np.ndarray, "verb verb"]:
        sets = [[verb] for verb in sorted(verbs)] + [group.verbs.intersection(verbs) for group in lists]
        members: scipy.sparse.csr_array = incidence(sets)[len(verbs) :]
        return np.asarray((members.T @ members).toarray())

    found, gold = together(classes), together(frames)
    precision, recall = (
        float(((np.minimum(found, gold) / np.maximum(counts, 1)).sum(1) / (counts > 0).sum(1)).mean())
        if verbs
        else 0.0
        for counts in (found, gold)
    )
    return Score.of(right=precision, found=recall)._asdict()


def shuffled(classes: Sequence[VerbList], seed: int) -> list[VerbList]:
    """The control: the same names and sizes, and each verb in as many classes, but at random."""
    generator, members = random.Random(seed), [sorted(verb_class.verbs) for verb_class in classes]
    places = [(verbs, at) for verbs in members for at in range(len(verbs))]
    for _ in range(10):
        for first, i in places:
            second, j = generator.choice(places)
            if first[i] not in second and second[j] not in first:
                first[i], second[j] = second[j], first[i]
    return [
        VerbList(verb_class.name, frozenset(verbs))
        for verb_class, verbs in zip(classes, members, strict=True)
    ]
