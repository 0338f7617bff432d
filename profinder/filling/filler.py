"""Learns columns from typed cells, and keeps them in a trained model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import polars as pl

from profinder.columns import column_types, hints
from profinder.columns.cell_format import TypedCell, TypedValue, read_cells
from profinder.columns.classifier import Classifier
from profinder.columns.column import Column, IncidentBatch
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.induced import InducedColumn
from profinder.columns.label_signals import is_polar
from profinder.columns.labels import read_labels
from profinder.columns.learner import ColumnLearner, Examples, Guess, Unlearnable
from profinder.columns.log_linear import LogLinearColumn
from profinder.columns.quality import agree, is_zero
from profinder.columns.question import Question
from profinder.columns.storage import load_columns, store_columns
from profinder.columns.taught import taught
from profinder.features.hub import Pretrained
from profinder.filling.plan import MIN_EXAMPLES
from profinder.incidents.background import asks_for_background
from profinder.language_model.prompt import Reply
from profinder.language_model.teacher import Teacher
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.readers.table import fold
from profinder.settings.model import NO_READER, SPAN_READER, ReaderSettings
from profinder.store.tables import Partition
from profinder.table.table import in_parts
from profinder.trained.model import TrainedModel

_IN_BACKGROUND, _SHARED = 0.2, 0.1
TypedCells = Mapping[str, Mapping[int, TypedCell]]
"""For each column, its examples, by the document's place in the corpus. An empty one is "not stated"."""
Replies = Mapping[str, Mapping[int, Reply]]
"""What a language model says of each column's cells, by the same places."""


class MissingValue(NamedTuple):
    """A typed value that its text doesn't have."""

    doc_id: str
    column: str
    value: str


class Learned(NamedTuple):
    """The columns that were learned, and why each of the others was `refused`."""

    columns: dict[str, Column]
    refused: dict[str, str]
    missing: list[MissingValue]


@dataclass(frozen=True)
class Filler:
    trained: TrainedModel
    reader: ReaderSettings = NO_READER

    @cached_property
    def teacher(self) -> Teacher | None:
        return Teacher.of(self.reader, self.trained.model.device)

    @property
    def span_reader(self) -> str | None:
        """Beside a teacher it is the default one, unless the model has no encoder either."""
        return (self.trained.featuriser.encoder.name and SPAN_READER) if self.teacher else self.reader.name

    def with_columns(self, columns: Mapping[str, Column]) -> TrainedModel:
        """The model with these columns, in place of any of the same names."""
        saved = load_columns(self.trained.columns)
        others = {name: column for name, column in saved.items() if fold(name) not in map(fold, columns)}
        return self.trained.with_parts(columns=store_columns(others | dict(columns)))

    def featurise(self, assigned: Iterable[Partition], rows: Iterable[int]) -> Iterator[DocumentFeatures]:
        """The features of the documents at these places in the corpus, made a few at a time."""
        wanted = pl.Series(list(rows), dtype=pl.Int64)
        for part in in_parts(partition.within(wanted) for partition in assigned):
            yield from IncidentBatch(part, self.trained).documents

    def learn(
        self,
        documents: Sequence[DocumentFeatures],
        typed: TypedCells,
        codebook: Codebook,
        sample: Sequence[int] = (),
        replies: Replies | None = None,
    ) -> Learned:
        """Learns each column from its typed cells, its `replies` and the `sample`. `documents` has all."""
        learned, batches = Learned({}, {}, []), dict[tuple[int, ...], DocumentBatch]()
        documents, in_sample = [document for document in documents if not document.is_blank], set(sample)
        for name, cells in typed.items():
            examples = [document for document in documents if document.number in cells]
            others = [d for d in documents if d.number in in_sample and d.number not in cells]
            spec, given = codebook.get(name, ColumnSpec()), [cells[d.number] for d in examples]
            try:
                if not (examples or others) or (len(examples) < MIN_EXAMPLES and not self.reader.name):
                    raise Unlearnable(f"it needs at least {MIN_EXAMPLES} examples, with their texts")
                if (key := tuple(d.number for d in examples or others[:1])) not in batches:
                    batches[key] = DocumentBatch(examples or others[:1], self.trained.model.device)
                lesson = self.examples(name, spec, batches[key], given, others)
                learned.missing.extend(MissingValue(doc_id, name, v.text) for doc_id, v in lesson.missing())
                column: ColumnLearner = (Classifier if lesson.format.is_closed else LogLinearColumn).fit(
                    lesson
                )
                if said := (replies or {}).get(name):
                    column = taught(
                        column, lesson, {d: said[d.number] for d in documents if d.number in said}
                    )
                if not self.span_reader and len(examples) + len(column.given) < MIN_EXAMPLES:
                    column.calibration = column.calibration._replace(ceiling=0.0)  # It knows nothing itself.
                column.given = {**column.given, **_typed_guesses(lesson)}
                learned.columns[name] = column
            except Unlearnable as reason:
                learned.refused[name] = str(reason)
            if spec.induced and spec.induced.sources:  # What is learned must beat the facts alone.
                untaught = InducedColumn(
                    spec if spec.type else spec.changed(type="text", many=True)
                ).tried_on(examples, list(map(str, given)))
                if name not in learned.columns or learned.columns[name].quality.f1 <= untaught.quality.f1:
                    learned.columns[name] = untaught
        _note_sharing(learned.columns, typed)
        return learned

    def examples(
        self,
        title: str,
        entry: ColumnSpec,
        batch: DocumentBatch,
        cells: Sequence[TypedCell],
        others: Sequence[DocumentFeatures],
    ) -> Examples:
        documents = batch.documents[: len(cells)]
        spec = column_types.completed(entry, title, documents, cells, others)
        model = self.span_reader and (
            self.reader.yes_no if is_polar(Question(spec, None)) else self.span_reader
        )
        question = Question(
            spec,
            Pretrained.pinned(model, None, "reader") if model else None,
            asks_for_background(spec.question or ""),
        )
        if spec.type in ("category", "yes_no"):
            format, values = read_labels(list(map(str, cells)), spec)
            if not format.stock:
                raise Unlearnable("it is a category, and has no labels in the codebook or in typed cells")
        else:
            documents = [hinted.document for hinted in hints.with_table(question, documents)]
            format, values = read_cells(documents, cells, spec)
            if _are_in_background(batch.documents, values):
                question = question._replace(is_about_background=True)
        return Examples(entry, question, format, batch, values, others, self.trained.featuriser.encoder)


def _typed_guesses(examples: Examples) -> dict[int, list[Guess]]:
    """The typed values that stand in their texts, which the row's other columns then can't take."""
    return {
        document.number: [Guess(value.text, 1.0, value.places[0]) for value in values if value.places]
        for document, values in zip(examples.documents, examples.values, strict=True)
        if not examples.format.is_closed
    }


def _note_sharing(columns: Mapping[str, Column], typed: TypedCells) -> None:
    """Tells each column which others' typed cells often agree with its own. Those don't compete with it."""
    for (name, column), (other, rival) in permutations(columns.items(), 2):
        pairs = [
            (str(cell), str(typed[other][at]))
            for at, cell in typed[name].items()
            if cell and typed[other].get(at)
        ]
        n_same = sum(agree(*pair) and not is_zero(pair[0]) for pair in pairs)
        if (
            n_same > _SHARED * len(pairs)
            and isinstance(column, LogLinearColumn)
            and (asked := column.question)
        ):
            column.question = asked._replace(shares_with=[*asked.shares_with, str(rival.spec.question)])


def _are_in_background(documents: Sequence[DocumentFeatures], values: Sequence[Sequence[TypedValue]]) -> bool:
    """Whether several typed values, and a fair share of them, are stated only outside their incidents."""
    hidden = [
        all(place.start in document.hidden for place in value.places)
        for document, of_row in zip(documents, values, strict=False)
        for value in of_row
        if value.places
    ]
    return sum(hidden) >= max(2, _IN_BACKGROUND * len(hidden))
