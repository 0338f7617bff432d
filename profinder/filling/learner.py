"""What a column's learner is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

from profinder.filling.cell_format import CellFormat, TypedValue
from profinder.filling.documents import DocumentBatch, DocumentFeatures
from profinder.filling.hints import Question
from profinder.filling.quality import N_FOLDS, Calibration, Quality
from profinder.readers.column_spec import ColumnSpec
from profinder.settings.model import EncoderSettings


class Unlearnable(Exception):
    """A column can't be learned from its examples. The message says why."""


class Examples(NamedTuple):
    """All that a column is learned from.

    Attributes:
        batch: The typed rows' documents. With no typed row, it has one of the others.
        values: Each typed row's values. None at all means "not stated".
        others: A sample of the rows that aren't typed.
    """

    spec: ColumnSpec
    question: Question
    format: CellFormat
    batch: DocumentBatch
    values: list[list[TypedValue]]
    others: Sequence[DocumentFeatures]
    encoder: EncoderSettings

    @property
    def documents(self) -> Sequence[DocumentFeatures]:
        return self.batch.documents[: len(self.values)]

    @property
    def texts(self) -> list[list[str]]:
        return [[value.text for value in values] for values in self.values]

    def missing(self) -> list[tuple[str, TypedValue]]:
        """Each typed value that is neither in its text nor a stock value, after its document's id."""
        return [
            (document.doc_id, value)
            for document, values in zip(self.documents, self.values, strict=True)
            for value in values
            if not (self.format.options_of(document, value) or value.text == self.format.zero)
        ]

    def folds(self) -> list[int]:
        """Each document's fold. Equal cells are dealt out evenly, and copies of a text stay together."""
        order = sorted(range(len(self.values)), key=self.texts.__getitem__)
        texts = dict.fromkeys(self.batch.documents[at].text for at in order)
        fold_of = {text: number % N_FOLDS for number, text in enumerate(texts)}
        return [fold_of.get(document.text, 0) for document in self.batch.documents]


class Guess(NamedTuple):
    """A value for a cell, and the tokens that it rests on."""

    value: str
    probability: float
    tokens: range


class ColumnLearner(Protocol):
    """Learns one column. The columns of format 2 have no `question`."""

    question: Question | None
    format: CellFormat
    calibration: Calibration
    quality: Quality

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        """The learned column. It raises `Unlearnable` if the examples don't teach it."""

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        """Each document's guesses, likeliest first, including those under the threshold."""
