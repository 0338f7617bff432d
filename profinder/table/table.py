"""The table: a row for each incident, and a cell for each column."""

from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple, Self

import polars as pl

from profinder.columns.cell import Cell, quoted
from profinder.columns.column import Column, IncidentBatch
from profinder.columns.induced import InducedColumn
from profinder.columns.rivals import cells_of
from profinder.incidents.incident import Incident
from profinder.readers.table import as_text
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.table.codebook import columns_of
from profinder.text.english.questions import YES
from profinder.trained.model import MOST_COLUMNS, TrainedModel

_CHARACTERS_AT_ONCE, _LEAST_CHARACTERS = 300_000, 600  # Words' features take far more memory than facts.


Screened = Mapping[str, Mapping[int, bool]]
"""For each screen, whether some texts are relevant, by their places in the corpus."""


class Row(NamedTuple):
    """An incident with its cells, by their columns' titles."""

    incident: Incident
    cells: Mapping[str, Cell]

    def only(self, titles: Iterable[str]) -> "Row":
        return self._replace(cells={title: self.cells[title] for title in titles})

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

    def rows(self, assigned: Partition, screened: Screened | None = None) -> list[Row]:
        """`screened` are the answers that the user has given, which take the place of the screens' own."""
        are_induced = all(isinstance(column, InducedColumn) for column in self.columns.values())
        return [
            row
            for part in ([assigned] if are_induced else in_parts([assigned]))
            if len(part.documents)
            for row in self._rows(
                IncidentBatch(part, self.trained, unasserted=self.unasserted), screened or {}
            )
        ]

    def _rows(self, incidents: IncidentBatch, screened: Screened) -> Iterator[Row]:
        """The screens read first, and the other columns then read only the texts that have passed."""
        cells, left, passed = dict[str, Mapping[tuple[int, int], Cell]](), incidents, set(incidents.texts)
        doubts = dict[int, float]()
        screens = [title for title, column in self.columns.items() if column.spec.screen]
        for title in screens:
            cells[title], given = self.columns[title].cells(left) if passed else {}, screened.get(title, {})
            failed = {at for at in passed if not given.get(at, is_yes(cells[title][at, 1].value))}
            doubts |= {at: 1.0 if at in given else cells[title][at, 1].probability for at in failed}
            left = left.only(passed := passed - failed)
        others = {title: column for title, column in self.columns.items() if title not in screens}
        cells |= cells_of(others, left) if passed else {title: {} for title in others}
        for one in incidents:
            if one.document in passed or one.number == 1:
                empty = Cell(None, doubts.get(one.document, 1.0))
                own = {title: cells[title].get(one[:2], empty) for title in self.columns}
                yield Row(one._replace(is_relevant=one.document in passed), own)


def is_yes(cell: object) -> bool:
    return as_text(cell).lower() in YES


def in_parts(partitions: Iterable[Partition]) -> Iterator[Partition]:
    """Runs of documents that are few enough for their words' features."""
    for partition in partitions:
        sizes = partition.documents.select("document", pl.col("text").str.len_chars().clip(_LEAST_CHARACTERS))
        for run in runs(sizes.iter_rows(), itemgetter(1), _CHARACTERS_AT_ONCE):
            yield partition if len(run) == len(sizes) else partition.within(pl.Series([at for at, _ in run]))
