"""The incident table: a row for each document, and another for each further incident that it reports."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from profinder.store.tables import Partition
from profinder.table.columns import MOST_COLUMNS, ROW, Column
from profinder.table.facts import facts_of
from profinder.table.frame_incidents import FrameIncident, FrameTables, joined_sentences
from profinder.table.segmentation import with_incidents
from profinder.trained.model import TrainedModel

_FIXED = ("doc_id", "incident", "kind", "evidence")


class Evidence(NamedTuple):
    """One value of a cell, with the span of the text that states it."""

    doc_id: str
    incident: int
    column: str
    value: object
    start: int
    end: int
    sentence: str


class Incident(NamedTuple):
    """A row of the document with this number. `cells` follow the table's header."""

    document: int
    kind: str | None
    cells: list[object]
    evidence: list[Evidence]


class Tabulated(NamedTuple):
    """A partition with its rows of the incident table, and of the frames' own tables."""

    partition: Partition
    incidents: list[Incident]
    by_frame: list[FrameIncident]


class IncidentTable:
    """The table of an assigned corpus, which is made a partition at a time as it is iterated over.

    What was negated or didn't happen is left out. With `unasserted`, its words are kept and marked.
    """

    def __init__(
        self, assigned: Iterable[Partition], trained: TrainedModel, *, unasserted: bool = False
    ) -> None:
        self._assigned, self._unasserted = assigned, unasserted
        induced = {f"C{at}": Column(*parts) for at, parts in enumerate(trained.table or (), 1)}
        induced = {id: column._replace(title=trained.labels[id]) for id, column in induced.items()}
        self.columns, of_title = (
            _with_named_slots(list(induced.values()), trained),
            {c.title: id for id, c in induced.items()},
        )
        self.ids = [of_title[column.title] if column in induced.values() else None for column in self.columns]
        self.header = [*_FIXED[:3], *(column.title for column in self.columns), _FIXED[3]]
        self.kinds = {kind.id: kind.name for kind in trained.kinds}
        self._frame_names = {frame.id: frame.name for frame in trained.content_frames}
        self.frames = FrameTables(trained.content_frames, trained.names, unasserted=unasserted)

    def __iter__(self) -> Iterator[Tabulated]:
        for partition in self._assigned:
            yield Tabulated(partition, self.rows(partition), self.frames.rows(partition))

    def rows(self, partition: Partition) -> list[Incident]:
        facts = with_incidents(facts_of(partition, unasserted=self._unasserted), partition)
        found = [column.evidence(facts).rows_by_key(ROW, named=True) for column in self.columns]
        counts = dict(facts.group_by("document").agg(pl.max("incident")).iter_rows())
        documents = partition.documents.with_columns(is_read=partition.count(partition.clauses) > 0)
        incidents = []
        for document in documents.iter_rows(named=True):
            number, doc_id, text = document["document"], document["doc_id"], document["text"]
            kind = self._kind(document["kind"], document["frames"]) if document["is_read"] else None
            for incident in range(1, counts.get(number, 1) + 1):
                cells, evidence, sentences = list[object](), list[Evidence](), set[tuple[int, int]]()
                for column, by_row in zip(self.columns, found, strict=True):
                    stated = by_row.get((number, incident), [])
                    values = [_value(column, fact["value"], fact["number"]) for fact in stated]
                    cells.append(_cell(column, values) if document["is_read"] or values else None)
                    for fact, value in zip(stated, values, strict=True):
                        sentences.add(span := (fact["sentence_start"], fact["sentence_end"]))
                        where = fact["start"], fact["end"], joined_sentences([text[slice(*span)]])
                        evidence.append(Evidence(doc_id, incident, column.title, value, *where))
                quoted = joined_sentences(text[start:end] for start, end in sorted(sentences))
                incidents.append(
                    Incident(number, kind, [doc_id, incident, kind, *cells, quoted or None], evidence)
                )
        return incidents

    def _kind(self, kind: str | None, shares: dict[str, float]) -> str:
        """The name of a document's kind. A model of format 1 has none, so the main frame stands in."""
        if kind in self.kinds:
            return self.kinds[kind]
        return self._frame_names[max(self._frame_names, key=lambda frame: shares.get(frame, 0))]


def _with_named_slots(columns: Sequence[Column], trained: TrainedModel) -> list[Column]:
    """The date and the place, then a column for each name that the user gave to slots, then the rest."""
    slots = defaultdict(list)
    for slot in (
        slot for frame in trained.content_frames for slot in frame.slots if slot.id in trained.names
    ):
        slots[f"{slot.name} (slot)" if slot.name in _FIXED else slot.name].append(f"slot:{slot.id}")
    named = [Column(title, "words", sources) for title, sources in slots.items()]
    settings, others = ([c for c in part if c.title not in slots] for part in (columns[:2], columns[2:]))
    return [*settings, *named, *others][: MOST_COLUMNS - 1]


def _value(column: Column, text: str | None, number: float | None) -> object:
    if number is not None:
        return int(number) if number.is_integer() else round(number, 2) if column.type == "ages" else number
    if column.type == "date" and text:
        return datetime.date.fromisoformat(text) if text[0].isdigit() and len(text) == 10 else text
    return text


def _cell(column: Column, values: Sequence[object]) -> object:
    if column.type == "yes_no":
        return "yes" if values else "no"
    if len(values) < 2:
        return next(iter(values), None)
    return sum(values) if column.type == "count" else "; ".join(map(str, values))  # type: ignore[arg-type]
