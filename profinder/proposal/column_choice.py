"""Chooses the table's columns together, each for what it adds to the others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import polars as pl

from profinder.incidents.facts import facts_of
from profinder.proposal.candidates import Candidate, Proposed, Proposer, Sort
from profinder.proposal.word_classes import WordVectors
from profinder.readers.column_spec import ColumnSpec
from profinder.store.tables import Partition
from profinder.trained.assignments import IS_CONTENT
from profinder.trained.model import MOST_COLUMNS, TrainedModel

_LEAST_GAIN = 0.11
# What a full and varied column of each sort is worth, and the share of that which each further one keeps.
_WORTH: dict[Sort, tuple[float, float]] = {
    "value": (1.2, 1), "name": (0.8, 0.6), "people": (2, 0.7), "count": (1, 0.6),
    "amount": (1, 0.7), "class": (1.2, 0.95), "role": (0.6, 0.8), "events": (1, 1), "mention": (0.8, 0.6),
}  # fmt: skip
_ORDER = ("time", "category", "text", "count", "measure", "yes_no")


def choose_columns(trained: TrainedModel, sample: Partition) -> dict[str, ColumnSpec]:
    """The codebook for an assigned sample of the corpus: the date, the place, and the best of the others."""
    facts = facts_of(sample)
    facts = facts.with_columns(document=pl.Series(sample.place(facts)), incident=1)
    words = WordVectors.of(sample, facts, trained.featuriser.encoder, trained.model.device)
    proposer = Proposer(facts, len(sample.documents), words, _heads_of_events(sample))
    first = proposer.date_and_place()
    chosen = _best(proposer.candidates(), len(sample.documents), MOST_COLUMNS - 1 - len(first))
    chosen.sort(key=lambda column: _ORDER.index("measure" if column.many else column.type) + column.many / 2)
    return {column.title: column.spec for column in (*first, *chosen)}


def _heads_of_events(sample: Partition) -> list[list[str]]:
    """The recurring heads of each induced event, the commonest first."""
    uses = sample.clauses.filter(IS_CONTENT).group_by("event", "lemma").len().filter(pl.col("len") > 1)
    uses = uses.sort("event", "len", "lemma", descending=[False, True, False])
    return list(uses.group_by("event", maintain_order=True).agg("lemma")["lemma"].to_list())


def _best(
    candidates: Iterable[tuple[Candidate, pl.DataFrame]], n_documents: int, most: int
) -> list[Proposed]:
    """The best of the candidates, each of which comes with its evidence, by greedy choice.

    A column gains by being often filled and varied, and by resting on words that no chosen column has used.
    """
    pool = [
        (c, c.quality * _fullness(c, evidence, n_documents), set(evidence["document", "end"].iter_rows()))
        for c, evidence in candidates
    ]
    chosen, taken = dict[str, Proposed](), Counter[Sort]()
    used = defaultdict[str, set[tuple[int, int]]](set)

    def gain(at: int) -> float:
        candidate, alone, spans = pool[at]
        worth, decay = _WORTH[candidate.sort]
        novelty = len(spans - used[_family(candidate)]) / len(spans)
        return float(alone * worth * decay ** taken[candidate.sort] * novelty**2)

    while pool and len(chosen) < most and gain(best := max(range(len(pool)), key=gain)) >= _LEAST_GAIN:
        candidate, _, spans = pool.pop(best)
        if candidate.column.title not in chosen:
            chosen[candidate.column.title] = candidate.column
            used[_family(candidate)] |= spans
            taken[candidate.sort] += 1
    return list(chosen.values())


def _family(candidate: Candidate) -> str:
    """Columns of one family are not to repeat each other's words."""
    if candidate.column.type in ("count", "measure"):
        return "numbers"
    return "nouns" if candidate.sort in ("class", "role") else candidate.sort


def _fullness(candidate: Candidate, evidence: pl.DataFrame, n_documents: int) -> float:
    """From 0 to 1, by the rows filled and the entropy of the values. Three numbers or ten words suffice."""
    if candidate.sort == "mention":
        return 1.0
    filled = math.sqrt(evidence["document"].n_unique() / n_documents)
    shares = evidence.group_by("value", "number").len()["len"].sort().to_numpy() / len(evidence)
    enough = 2 if candidate.column.sources == ["sex"] else 3 if _family(candidate) == "numbers" else 10
    return filled * min(float(-shares @ np.log(shares)) / math.log(enough), 1)
