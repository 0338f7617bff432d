"""What filling needs of a trained model: documents' features, and the columns that it learns and keeps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from profinder.features.hub import Pretrained
from profinder.filling import column_types, hints
from profinder.filling.cell_format import Cell, read_cells
from profinder.filling.classifier import Classifier
from profinder.filling.documents import DocumentBatch, DocumentFeatures
from profinder.filling.features import featurise_partition
from profinder.filling.hints import Question
from profinder.filling.labels import read_labels
from profinder.filling.learner import ColumnLearner, Examples, Guess, Unlearnable
from profinder.filling.log_linear import LogLinearColumn
from profinder.filling.plan import MIN_EXAMPLES
from profinder.filling.storage import load_columns, store_columns
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.readers.table import fold
from profinder.settings.model import ReaderSettings
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.trained.assignments import assign
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rules

NO_READER = ReaderSettings(name=None)
_CHARACTERS_AT_ONCE, _DOCUMENTS_AT_ONCE = 300_000, 500

TypedCells = Mapping[str, Mapping[int, Cell]]
"""For each column, its examples, by the document's place in the corpus. An empty one is "not stated"."""


class MissingValue(NamedTuple):
    """A typed value that its text doesn't have."""

    doc_id: str
    column: str
    value: str


class Learned(NamedTuple):
    """The columns that were learned, and why each of the others was `refused`."""

    columns: dict[str, ColumnLearner]
    refused: dict[str, str]
    missing: list[MissingValue]


@dataclass(frozen=True)
class Filler:
    """Learns and fills columns."""

    trained: TrainedModel
    reader: ReaderSettings = NO_READER

    @property
    def saved_columns(self) -> dict[str, ColumnLearner]:
        return load_columns(self.trained.columns) if self.trained.columns else {}

    def with_columns(self, columns: Mapping[str, ColumnLearner]) -> TrainedModel:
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
                yield from featurise_partition(part, encoder, unedited.model.device)

    def learn(
        self,
        documents: Sequence[DocumentFeatures],
        typed: TypedCells,
        codebook: Codebook,
        sample: Sequence[int] = (),
    ) -> Learned:
        """Learns each column from its own typed cells, and the `sample`'s texts. `documents` has both."""
        learned, batches = Learned({}, {}, []), dict[tuple[int, ...], DocumentBatch]()
        documents, in_sample = [document for document in documents if not document.is_blank], set(sample)
        for name, cells in typed.items():
            examples = [document for document in documents if document.number in cells]
            others = [d for d in documents if d.number in in_sample and d.number not in cells]
            try:
                if not (examples or others) or (len(examples) < MIN_EXAMPLES and not self.reader.name):
                    raise Unlearnable(f"it needs at least {MIN_EXAMPLES} examples, with their texts")
                if (key := tuple(d.number for d in examples or others[:1])) not in batches:
                    batches[key] = DocumentBatch(examples or others[:1], self.trained.model.device)
                given = [cells[document.number] for document in examples]
                taught = self._examples(name, codebook.get(name, ColumnSpec()), batches[key], given, others)
                learned.missing.extend(MissingValue(doc_id, name, v.text) for doc_id, v in taught.missing())
                learned.columns[name] = (Classifier if taught.format.is_closed else LogLinearColumn).fit(
                    taught
                )
            except Unlearnable as reason:
                learned.refused[name] = str(reason)
        return learned

    def _examples(
        self,
        title: str,
        entry: ColumnSpec,
        batch: DocumentBatch,
        cells: Sequence[Cell],
        others: Sequence[DocumentFeatures],
    ) -> Examples:
        documents = batch.documents[: len(cells)]
        spec = column_types.completed(entry, title, documents, cells, others)
        assert spec.question and spec.type
        model = self.reader.name and (self.reader.yes_no if spec.type == "yes_no" else self.reader.name)
        question = Question(
            spec.question, spec.type, Pretrained.pinned(model, None, "reader") if model else None, spec.unit
        )
        if spec.type in ("category", "yes_no"):
            format, values = read_labels(list(map(str, cells)), spec)
            if not format.stock:
                raise Unlearnable("it is a category, and has no labels in the codebook or in typed cells")
        else:
            documents = [hinted.document for hinted in hints.with_table(question, documents)]
            format, values = read_cells(documents, cells, spec)
        return Examples(entry, question, format, batch, values, others, self.trained.featuriser.encoder)

    def predict(
        self, documents: Iterable[DocumentFeatures], columns: Mapping[str, ColumnLearner]
    ) -> Iterator[tuple[DocumentFeatures, dict[str, list[Guess]]]]:
        """Each document with each column's guesses, including those under its threshold."""
        least = _CHARACTERS_AT_ONCE // _DOCUMENTS_AT_ONCE
        for run in runs(documents, lambda document: max(len(document.text), least), _CHARACTERS_AT_ONCE):
            batch = DocumentBatch(run, self.trained.model.device)
            guesses = {name: column.predict(batch) for name, column in columns.items()}
            for at, document in enumerate(run):
                yield document, {name: [] if document.is_blank else guesses[name][at] for name in columns}
