"""What filling needs of a trained model: documents' features, and the columns that it learns and keeps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from profinder.filling.cell_format import Cell
from profinder.filling.documents import DocumentBatch, DocumentFeatures
from profinder.filling.features import featurise_partition
from profinder.filling.learner import ColumnLearner, Examples, Guess, Unlearnable
from profinder.filling.log_linear import LogLinearColumn
from profinder.filling.options import N_FOLDS
from profinder.filling.storage import load_columns, store_columns
from profinder.readers.table import fold
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.trained.assignments import assign
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rules

MIN_EXAMPLES = N_FOLDS
_CHARACTERS_AT_ONCE = 300_000

TypedCells = Mapping[str, Mapping[int, Cell]]
"""For each column, its examples, by the document's place in the corpus. An empty one is "not stated"."""


class MissingValue(NamedTuple):
    """A typed value that its text doesn't have."""

    doc_id: str
    column: str
    value: str


class Learned(NamedTuple):
    """The columns that were learned, and why each of the others was `refused`."""

    columns: dict[str, LogLinearColumn]
    refused: dict[str, str]
    missing: list[MissingValue]


@dataclass(frozen=True)
class Filler:
    """Learns and fills columns. Without `induced`, frames, events and slots are not among the features."""

    trained: TrainedModel
    induced: bool = True

    @property
    def saved_columns(self) -> dict[str, LogLinearColumn]:
        return load_columns(self.trained.columns) if self.trained.columns else {}

    def with_columns(self, columns: Mapping[str, LogLinearColumn]) -> TrainedModel:
        """The model with these columns, in place of any of the same names."""
        others = {name: c for name, c in self.saved_columns.items() if fold(name) not in map(fold, columns)}
        return replace(self.trained, columns=store_columns(others | dict(columns)))

    def featurise(self, partitions: Iterable[Partition], rows: Iterable[int]) -> Iterator[DocumentFeatures]:
        """The features of the documents at these places in the corpus, made a few at a time."""
        wanted, encoder = pl.Series(list(rows), dtype=pl.Int64), self.trained.featuriser.encoder
        unedited = replace(self.trained, edits=(), rules=Rules())  # So that no correction upsets a column.
        for partition in (whole.within(wanted) for whole in partitions):
            sizes = partition.documents.select("document", pl.col("text").str.len_chars()).iter_rows()
            for run in runs(sizes, itemgetter(1), _CHARACTERS_AT_ONCE):
                part = assign(unedited, partition.within(pl.Series([number for number, _ in run])))
                yield from featurise_partition(part, encoder, unedited.model.device, induced=self.induced)

    def learn(self, documents: Sequence[DocumentFeatures], typed: TypedCells) -> Learned:
        learned, has_words = Learned({}, {}, []), any(document.candidates for document in documents)
        batch = DocumentBatch(documents, self.trained.model.device) if has_words else None
        for name, cells in typed.items():
            if batch is None or len(cells) < MIN_EXAMPLES:
                learned.refused[name] = f"it needs at least {MIN_EXAMPLES} examples, with their texts"
                continue
            examples = Examples(batch, [cells.get(document.number) for document in documents])
            learned.missing.extend(MissingValue(doc_id, name, v.text) for doc_id, v in examples.missing())
            try:
                learned.columns[name] = LogLinearColumn.fit(examples)
            except Unlearnable as reason:
                learned.refused[name] = str(reason)
        return learned

    def predict(
        self, documents: Iterable[DocumentFeatures], columns: Mapping[str, ColumnLearner]
    ) -> Iterator[tuple[DocumentFeatures, dict[str, list[Guess]]]]:
        """Each document with each column's guesses, including those under its threshold."""
        for run in runs(documents, lambda document: len(document.text), _CHARACTERS_AT_ONCE):
            batch = DocumentBatch(run, self.trained.model.device)
            guesses = {name: column.predict(batch) for name, column in columns.items()}
            for at, document in enumerate(run):
                yield document, {name: guesses[name][at] for name in columns}
