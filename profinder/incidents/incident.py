"""A partition's incidents, with their facts."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from profinder.incidents.segmentation import BACKGROUND, ROW, with_sentences
from profinder.incidents.stated import Stated
from profinder.store.tables import Partition
from profinder.trained.model import TrainedModel

_KIND_FACT = {"document": int, "start": int, "end": int, "value": str, "support": float}


class Incident(NamedTuple):
    """One occurrence that a text reports. The first is the text's main one.

    Attributes:
        document: The text's place in the corpus.
        kind: The name of the text's kind, or None if the text has no clause.
        frames: That of its kind. Of the frames that are no kinds, it has each of which it fills a slot.
        is_relevant: False stands for a text that a screen has turned down, and that reports no incident.
    """

    document: int
    number: int
    doc_id: str
    kind: str | None
    frames: frozenset[str]
    is_relevant: bool = True


class Incidents:
    """The incidents of an assigned partition. Its facts are read once, for all the columns.

    What was negated or didn't happen is no fact. With `unasserted`, its words are kept and marked.
    If the model has roles, `participants` are those who could fill them, and `fillers` those who do.
    """

    def __init__(self, partition: Partition, trained: TrainedModel, *, unasserted: bool = False) -> None:
        self.stated, self.trained = Stated.of(partition, unasserted), trained
        self.partition = partition = self.stated.partition
        self.texts: dict[int, str] = dict(partition.documents["document", "text"].iter_rows())
        first = partition.documents.select("document", incident=pl.lit(1, pl.Int64))
        others = self.stated.passages.filter(pl.col("incident") != BACKGROUND)[ROW]
        self._rows = pl.concat([first, others]).unique().sort(ROW)
        kinds = with_sentences(pl.DataFrame(list(self._kinds()), _KIND_FACT, orient="row"), partition)
        kinds = kinds.join(self._rows, "document", maintain_order="left_right").with_columns(
            source=pl.lit("kind")
        )
        parts = [self.stated.facts.filter(pl.col("incident") != BACKGROUND), kinds]
        if trained.roles:
            self.participants = self.stated.participants
            self.fillers, of_roles = self.stated.of_roles(trained.roles)
            parts.append(of_roles)
        self.facts = pl.concat(parts, how="diagonal_relaxed", rechunk=True)

    def __iter__(self) -> Iterator[Incident]:
        return iter(self._incidents)

    @cached_property
    def _incidents(self) -> list[Incident]:
        doc_ids = dict(self.partition.documents["document", "doc_id"].iter_rows())
        kinds = dict(self.facts.filter(source="kind")["document", "value"].iter_rows())
        of_kinds = {
            kind: frame.id
            for frame in self.trained.content_frames
            for kind in self.trained.kinds_of(frame.id)
        }
        own = dict(self.partition.documents.select("document", "kind").iter_rows())
        slots = self.facts.select(*ROW, frame=pl.col("source").str.extract(r"^slot:(F\d+)"))
        others = (
            slots.drop_nulls()
            .filter(~pl.col("frame").is_in(list(of_kinds.values())))
            .unique()
            .rows_by_key(ROW)
        )
        found = []
        for at, n in self._rows.iter_rows():
            frames = [
                of_kinds.get(own[at]) if at in kinds else None,
                *(frame for (frame,) in others.get((at, n), ())),
            ]
            found.append(Incident(at, n, doc_ids[at], kinds.get(at), frozenset(filter(None, frames))))
        return found

    def _kinds(self) -> Iterator[tuple[int, int, int, str, float]]:
        """Each text's kind as a fact, which rests on the first of the kind's telling words in the text."""
        documents = self.partition.documents.filter(self.partition.count(self.partition.clauses) > 0)
        kinds = {kind.id: kind for kind in self.trained.kinds or self.trained.content_frames}
        telling = {
            id: re.compile(rf"(?i)\b({'|'.join(map(re.escape, k.words))})\w*") for id, k in kinds.items()
        }
        for number, text, kind, support, shares in documents[
            "document", "text", "kind", "kind_support", "frames"
        ].iter_rows():
            if kind is None:  # A model of format 1 has no kinds, so the main frame stands in.
                kind = max(kinds, key=lambda frame: shares.get(frame, 0))
                support = shares.get(kind, 0)
            word = telling[kind].search(text) or re.search(r"\S+", text)
            yield number, *(word.span() if word else (0, 0)), kinds[kind].name, support
