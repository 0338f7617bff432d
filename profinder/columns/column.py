"""What every column is, and the incidents that it is asked about."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Protocol, Self

import polars as pl

from profinder.columns.cell import Cell
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.features import featurise_partition
from profinder.columns.quality import Quality
from profinder.incidents.incident import Incidents
from profinder.incidents.segmentation import BACKGROUND
from profinder.readers.column_spec import ColumnSpec
from profinder.trained.assignments import assign
from profinder.trained.rules import Rules


class IncidentBatch(Incidents):
    """Incidents with the features of their texts' words, which are made only if a column asks for them."""

    @cached_property
    def documents(self) -> list[DocumentFeatures]:
        trained, partition = self.trained, self.partition
        if trained.edits or any(
            trained.rules
        ):  # So that no correction of the frames upsets a learned column.
            partition = assign(replace(trained, edits=(), rules=Rules()), partition.unassigned())
        facts = pl.concat([self.facts, self.stated.facts.filter(incident=BACKGROUND)], how="diagonal_relaxed")
        encoder, passages = trained.featuriser.encoder, self.stated.passages
        return list(featurise_partition(partition, facts, passages, encoder, trained.model.device))

    @cached_property
    def words(self) -> DocumentBatch:
        """A document for each incident, which sees only that incident's passages."""
        texts = {document.number: document for document in self.documents}
        views = [texts[at] if n == 1 else replace(texts[at], incident=n) for at, n, *_ in self]
        return DocumentBatch(views, self.trained.model.device)

    def only(self, documents: Collection[int]) -> Self:
        """The incidents of these documents, which share all that has been read so far."""
        part = copy.copy(self)
        vars(part).pop("words", None)
        part._incidents = [incident for incident in self if incident.document in documents]
        return part


class Column(Protocol):
    """`quality` is its scores on the typed cells."""

    quality: Quality

    @property
    def spec(self) -> ColumnSpec:
        """What it holds, with a type."""

    def cells(self, incidents: IncidentBatch) -> Mapping[tuple[int, int], Cell]:
        """Each incident's cell, by its document's number and its own."""
