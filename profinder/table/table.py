"""The table: a row for each incident, and a cell for each column."""

from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple, Self

import polars as pl

from profinder.columns.cell import Cell, quoted
from profinder.columns.column import Column, IncidentBatch
from profinder.columns.induced import InducedColumn
from profinder.incidents.incident import Incident
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.table.codebook import columns_of
from profinder.trained.model import MOST_COLUMNS, TrainedModel

_CHARACTERS_AT_ONCE, _LEAST_CHARACTERS = 300_000, 600  # Words' features take far more memory than facts.


class Row(NamedTuple):
    """An incident with its cells, by their columns' titles."""

    incident: Incident
    cells: Mapping[str, Cell]

    def only(self, titles: Iterable[str]) -> "Row":
        return Row(self.incident, {title: self.cells[title] for title in titles})

    @property
    def values(self) -> list[object]:
        """What stands under the table's `header`."""
        found = sorted((one.start, one.sentence) for cell in self.cells.values() for one in cell.evidence)
        sentences = quoted(" ".join(dict.fromkeys(sentence for _, sentence in found)))
        cells = (cell.value for cell in self.cells.values())
        return [self.incident.doc_id, self.incident.number, *cells, sentences or None]


class Table(NamedTuple):
    """Columns, and the model whose frames they rest on. It makes the rows of one partition at a time.

    What was negated or didn't happen is left out. With `unasserted`, its words are kept and marked.
    Only the first `most` columns are shown together. The others are on the sheets of their own frames.
    """

    trained: TrainedModel
    columns: Mapping[str, Column]
    unasserted: bool = False
    most: int | None = None

    @classmethod
    def of(cls, trained: TrainedModel, *, unasserted: bool = False) -> Self:
        """The table of the model's own codebook."""
        return cls(trained, columns_of(trained), unasserted, MOST_COLUMNS)

    def shown(self, frame: str | None = None) -> Self:
        """The table with only the columns that are shown for all rows, or for those of one frame."""
        kinds = self.trained.kinds_of(frame) if frame and self.most else set()
        columns = [
            (title, column)
            for title, column in self.columns.items()
            if not (
                kinds
                and (induced := column.spec.induced)
                and induced.kinds
                and kinds.isdisjoint(induced.kinds)
            )
        ]
        return self._replace(columns=dict(columns[: self.most]))

    @property
    def header(self) -> list[str]:
        return ["doc_id", "incident", *self.columns, "evidence"]

    def rows(self, assigned: Partition) -> list[Row]:
        are_induced, rows = all(isinstance(c, InducedColumn) for c in self.columns.values()), list[Row]()
        for part in [assigned] if are_induced else in_parts([assigned]):
            incidents = IncidentBatch(part, self.trained, unasserted=self.unasserted)
            cells = {title: column.cells(incidents) for title, column in self.columns.items()}
            rows += (Row(one, {title: cells[title][one[:2]] for title in cells}) for one in incidents)
        return rows


def in_parts(partitions: Iterable[Partition]) -> Iterator[Partition]:
    """Runs of documents that are few enough for their words' features."""
    for partition in partitions:
        sizes = partition.documents.select("document", pl.col("text").str.len_chars().clip(_LEAST_CHARACTERS))
        for run in runs(sizes.iter_rows(), itemgetter(1), _CHARACTERS_AT_ONCE):
            yield partition.within(pl.Series([number for number, _ in run]))
