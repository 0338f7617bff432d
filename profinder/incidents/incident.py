"""A partition's incidents, with their facts."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from profinder.incidents.facts import facts_of
from profinder.incidents.segmentation import with_incidents, with_sentences
from profinder.roles.facts import role_facts
from profinder.roles.participants import Participants
from profinder.store.tables import Partition
from profinder.trained.model import TrainedModel

ROW = ["document", "incident"]
"""What the facts of one incident have in common."""
_KIND_FACT = {"document": int, "start": int, "end": int, "value": str, "support": float}


class Incident(NamedTuple):
    """One occurrence that a text reports. The first is the text's main one.

    Attributes:
        document: The text's place in the corpus.
        kind: The name of the text's kind, or None if the text has no clause.
        frames: That of its kind. Of the frames that are no kinds, it has each of which it fills a slot.
    """

    document: int
    number: int
    doc_id: str
    kind: str | None
    frames: frozenset[str]


class Incidents:
    """The incidents of an assigned partition. Its facts are read once, for all the columns.

    What was negated or didn't happen is no fact. With `unasserted`, its words are kept and marked.
    If the model has roles, `participants` are those who could fill them, and `fillers` those who do.
    """

    def __init__(self, partition: Partition, trained: TrainedModel, *, unasserted: bool = False) -> None:
        self.partition, self.trained = partition, trained
        self.texts: dict[int, str] = dict(partition.documents["document", "text"].iter_rows())
        stated = with_incidents(facts_of(partition, unasserted=unasserted), partition)
        first = partition.documents.select("document", incident=pl.lit(1, pl.Int64))
        self._rows = pl.concat([first, stated[ROW]]).unique().sort(ROW)
        kinds = with_sentences(pl.DataFrame(list(self._kinds()), _KIND_FACT, orient="row"), partition)
        kinds = kinds.join(self._rows, "document", maintain_order="left_right").with_columns(
            source=pl.lit("kind")
        )
        self.facts = pl.concat([stated, kinds, *self._of_roles(stated)], how="diagonal_relaxed", rechunk=True)

    def _of_roles(self, stated: pl.DataFrame) -> Iterator[pl.DataFrame]:
        if roles := self.trained.roles:
            starts = stated.group_by(ROW).agg(start=pl.min("sentence_start"))
            self.participants = Participants.of(self.partition, starts)
            self.fillers = roles.fillers(self.participants)
            facts = role_facts(self.fillers, self.participants, self.partition)
            yield with_sentences(facts.with_columns(rank=0, adds=False), self.partition)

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
