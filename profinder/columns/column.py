"""What every column is, and the incidents that it is asked about."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Protocol

from profinder.columns.cell import Cell
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.features import featurise_partition
from profinder.columns.quality import Quality
from profinder.incidents.incident import Incidents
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
        return list(
            featurise_partition(partition, self.facts, trained.featuriser.encoder, trained.model.device)
        )

    @cached_property
    def words(self) -> DocumentBatch:
        return DocumentBatch(self.documents, self.trained.model.device)


class Column(Protocol):
    """`quality` is its scores on the typed cells."""

    quality: Quality

    @property
    def spec(self) -> ColumnSpec:
        """What it holds, with a type."""

    def cells(self, incidents: IncidentBatch) -> Mapping[tuple[int, int], Cell]:
        """Each incident's cell, by its document's number and its own."""
