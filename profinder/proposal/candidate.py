"""A column that may be chosen, and the facts from which such columns are proposed."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import polars as pl

from profinder.proposal.topicality import Topicality
from profinder.readers.column_spec import ColumnSpec, ColumnType, Induced
from profinder.text.english.titles import Wording

Sort = Literal["actor", "thing", "class", "event", "outcome", "people", "number", "value", "age", "yes_no"]
_LEAST_SHARE, _LEAST_DOCUMENTS = 0.03, 3  # A column fills at least this many of the rows.
_OPENING = 400  # In characters.
_HALF_TOPICAL = 0.25  # At this topicality a column has half of its worth.


class Candidate(NamedTuple):
    """A column, the sort that decides what it is worth, and a factor on that worth."""

    title: str
    spec: ColumnSpec
    sort: Sort
    quality: float = 1.0

    @classmethod
    def of(
        cls,
        wording: Wording,
        type: ColumnType,
        facts: Sequence[str] | Induced,
        sort: Sort,
        quality: float = 1.0,
        **keys: Any,
    ) -> "Candidate":
        induced = facts if isinstance(facts, Induced) else Induced(sources=list(facts))
        spec = ColumnSpec(
            question=wording.question,
            type=type,
            induced=induced,
            labels=list(induced.groups) or keys.pop("labels", []),
            **keys,
        )
        return cls(wording.title, spec.changed(), sort, quality)


class FactIndex:
    """A sample's facts by their source. Its documents are numbered from 0.

    Attributes:
        least: The documents that a column must fill.
    """

    def __init__(self, facts: pl.DataFrame, n_documents: int) -> None:
        facts = facts.with_columns(progress=pl.col("start") / pl.col("end").max().over("document")).rechunk()
        self._facts, self.n_documents = facts, n_documents
        by_source = facts.with_row_index().group_by("source").agg("index", pl.n_unique("document")).rows()
        self._rows = {source: rows for source, rows, _ in by_source}
        self._sizes = {source: size for source, _, size in by_source}
        self.least = max(_LEAST_SHARE * n_documents, min(_LEAST_DOCUMENTS, n_documents))
        self.topicality = Topicality(
            facts.filter(pl.col("source").str.contains("^(noun|verb):")), n_documents
        )

    def of(self, *sources: str) -> pl.DataFrame:
        """The facts of these sources, in the order of the text."""
        return self._facts[sorted(row for source in sources for row in self._rows.get(source, ()))]

    def size(self, *sources: str) -> int:
        """The most documents that these sources can be in."""
        return sum(self._sizes.get(source, 0) for source in sources)

    def commonest(self, prefix: str) -> list[str]:
        """The words of the sources that start so, by their number of documents."""
        sources = sorted((s for s in self._sizes if s.startswith(prefix)), key=lambda s: (-self._sizes[s], s))
        return [source.removeprefix(prefix) for source in sources]


def earliness(evidence: pl.DataFrame) -> float:
    """From 1 for what opens its texts to 0 for what closes them, as the aftermath is told last."""
    return float(evidence.select(1 - pl.col("progress").mean()).item())


def prominence(evidence: pl.DataFrame) -> float:
    """From 0 to 1, how surely it belongs to the opening, which in a short text is all of it."""
    lateness = pl.min_horizontal("progress", pl.col("start") / _OPENING)
    return min(2 * float(evidence.select(1 - lateness.mean()).item()) ** 2, 1)


def worth_of(topicality: float) -> float:
    return max(topicality, 0) / (max(topicality, 0) + _HALF_TOPICAL)
