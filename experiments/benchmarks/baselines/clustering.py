"""Chambers and Jurafsky's (2011) template learner without its external corpus, as the paper compares with it.

Event words are clustered into templates, and then each template's caseframes into slots.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from profinder.features.symbols import Items
from profinder.settings.jobs import BaselineSettings
from profinder.store.tables import look_up
from profinder.text.clause import ANIMATE

_REACH = 4  # Words this many sentences apart, counting both, no longer count as co-occurring.
_DECISIVE = 0.7  # One cosine this high is the similarity. Otherwise the two are averaged.
_APART = 1e9  # A distance that no average brings under the threshold.


class Position(NamedTuple):
    """A caseframe, with the broad type of what fills it."""

    event: str
    relation: str
    kind: str


def _positions(items: Items) -> Iterator[Position]:
    kind = pl.col("type")
    animate = kind.is_in(ANIMATE) | ((kind == "unknown") & pl.col("is_name"))
    inanimate = (
        pl.when(kind.is_in(["object", "place", "time", "number"])).then(kind).otherwise(pl.lit("other"))
    )
    broad = pl.when(animate).then(pl.lit("animate")).otherwise(inanimate)
    return map(Position._make, items.arguments.select("verb", "relation", kind=broad).iter_rows())


class ClusteredTemplates:
    def __init__(self, items: Items, settings: BaselineSettings, max_slots: int) -> None:
        self.template_of = cluster_events(items.clauses, settings)
        heads, partners = _evidence(items)
        by_template = defaultdict(list)
        for position, fillers in heads.items():
            if position.event in self.template_of and fillers.total() >= settings.min_count:
                by_template[self.template_of[position.event], position.kind].append(position)
        slots = [
            slot
            for positions in by_template.values()
            for slot in cluster_positions(positions, heads, partners, settings.slot_similarity)
        ]
        slots.sort(key=lambda slot: -sum(heads[position].total() for position in slot))
        self.slots = slots[:max_slots]
        self._slot_of = {
            position: f"T{self.template_of[position.event]}.S{number}"
            for number, slot in enumerate(self.slots)
            for position in slot
        }

    def assign(self, items: Items) -> tuple[pl.Series, pl.Series]:
        """Each clause's template and each argument's slot, or null."""
        templates = look_up(items.clauses["lemma"], {word: str(n) for word, n in self.template_of.items()})
        slots = (self._slot_of.get(position) for position in _positions(items))
        return templates, pl.Series(list(slots), dtype=pl.String)


def cluster_events(clauses: pl.DataFrame, settings: BaselineSettings) -> dict[str, int]:
    """Average-link clustering on PMI, cut into the largest subtrees of at most `cluster_size` words."""
    counts = Counter(clauses["lemma"].to_list())
    words = {word: i for i, word in enumerate(w for w, n in counts.items() if n >= settings.min_count)}
    if len(words) < 2:
        return dict.fromkeys(words, 0)
    together = np.zeros((len(words), len(words)))
    numbered = clauses.select("document", pl.col("whole_start").rle_id().over("document"), "lemma")
    for in_document in numbered.rows_by_key("document").values():
        events = [(sentence, words[word]) for sentence, word in in_document if word in words]
        for at, (sentence, word) in enumerate(events):
            for later, other in events[at + 1 :]:
                if later - sentence + 1 >= _REACH:
                    break
                together[word, other] += 1 - math.log(later - sentence + 1, _REACH)
    together += together.T
    frequency = np.array([counts[word] for word in words]) / counts.total()
    pmi = np.log(np.maximum(together / max(together.sum(), 1) / np.outer(frequency, frequency), 1))
    pending = [hierarchy.to_tree(hierarchy.average(_condensed(pmi.max() - pmi)))]
    names, template_of = list(words), dict[str, int]()
    while pending:
        node = pending.pop()
        if node.count > settings.cluster_size:
            pending += [node.left, node.right]
        else:
            template_of |= {names[leaf]: node.id for leaf in node.pre_order()}
    return template_of


def cluster_positions(
    positions: Sequence[Position],
    heads: dict[Position, Counter[str]],
    partners: dict[Position, Counter[str]],
    threshold: float,
) -> list[list[Position]]:
    """Average-link clustering, in which one verb's subject and object never meet."""
    if len(positions) == 1:
        return [list(positions)]
    by_heads, by_partners = (
        cosine_similarity(DictVectorizer().fit_transform([table[position] for position in positions]))
        for table in (heads, partners)
    )
    higher = np.maximum(by_heads, by_partners)
    distance = np.maximum(1 - np.where(higher > _DECISIVE, higher, (by_heads + by_partners) / 2), 0)
    index = {position: i for i, position in enumerate(positions)}
    for position, i in index.items():
        if position.relation == "nsubj" and (j := index.get(position._replace(relation="dobj"))) is not None:
            distance[i, j] = distance[j, i] = _APART
    labels = hierarchy.fcluster(hierarchy.average(_condensed(distance)), 1 - threshold, criterion="distance")
    return [
        [p for p, cluster in zip(positions, labels, strict=True) if cluster == label]
        for label in np.unique(labels)
    ]


def _evidence(items: Items) -> tuple[dict[Position, Counter[str]], dict[Position, Counter[str]]]:
    """Each position's argument heads, and the caseframes that it shares an entity with, itself included."""
    heads: dict[Position, Counter[str]] = defaultdict(Counter)
    partners: dict[Position, Counter[str]] = defaultdict(Counter)
    entities = defaultdict(set)
    rows = items.arguments.select("document", "lemma", "symbol").iter_rows()
    for position, (document, lemma, symbol) in zip(_positions(items), rows, strict=True):
        heads[position][symbol] += 1
        entities[document, lemma].add(position)
    for positions in entities.values():
        for position, other in [*permutations(positions, 2), *zip(positions, positions, strict=True)]:
            partners[position][f"{other.event}>{other.relation}"] += position != other or len(positions) > 1
    return heads, partners


def _condensed(square: NDArray[np.float64]) -> NDArray[np.float64]:
    return square[np.triu_indices(len(square), 1)]
