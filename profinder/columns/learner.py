"""What a column's learner is given, and what it gives back."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Self

from profinder.columns.cell import Cell, Evidence, quoted
from profinder.columns.cell_format import CellFormat, TypedValue
from profinder.columns.column import IncidentBatch
from profinder.columns.conversion import CellConverter
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.quality import N_FOLDS, Calibration, Quality
from profinder.columns.question import Question
from profinder.readers.column_spec import ColumnSpec
from profinder.settings.model import EncoderSettings

_LONGEST_SENTENCE = 1000
LEAST_OFFERED = 0.1


class Unlearnable(Exception):
    """A column can't be learned from its examples. The message says why."""


class Examples(NamedTuple):
    """All that a column is learned from.

    Attributes:
        batch: The typed rows' documents. With no typed row, it has one of the others.
        values: Each typed row's values. None at all means "not stated".
        others: A sample of the rows that aren't typed.
        n_taught: The last so many rows have a language model's values. They teach, and measure nothing.
    """

    spec: ColumnSpec
    question: Question
    format: CellFormat
    batch: DocumentBatch
    values: list[list[TypedValue]]
    others: Sequence[DocumentFeatures]
    encoder: EncoderSettings
    n_taught: int = 0

    @property
    def n_typed(self) -> int:
        return len(self.values) - self.n_taught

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
            for document, values in zip(self.documents, self.values[: self.n_typed], strict=False)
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


class ColumnLearner(ABC):
    """A column learned from its question or its typed cells. Those of format 2 have no `question`.

    `given` takes the place of its guesses for some texts of the sheet that it learned from. `held_out` has
    each example's guesses from a model that didn't learn from it. Neither is saved.
    """

    question: Question | None
    format: CellFormat
    calibration: Calibration
    quality: Quality
    given: Mapping[int, Sequence[Guess]] = MappingProxyType({})
    held_out: Mapping[int, Sequence[Guess]] = MappingProxyType({})

    @classmethod
    @abstractmethod
    def fit(cls, examples: Examples) -> Self:
        """The learned column. It raises `Unlearnable` if the examples don't teach it."""

    @abstractmethod
    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        """Each document's guesses, likeliest first, including those under the threshold."""

    @property
    def spec(self) -> ColumnSpec:
        asked = self.question.spec if self.question else ColumnSpec(type=self.format.type)
        return asked.changed(many=bool(self.format.separator))

    def cross_fitted(self) -> Self:
        """The column as it would guess its examples if they had not been typed."""
        column = copy.copy(self)
        column.given = {**self.given, **self.held_out}
        return column

    def chosen(self, guesses: Sequence[Guess]) -> list[Guess]:
        """The guesses that are written in the cell."""
        return [
            g
            for g in guesses[: None if self.format.separator else 1]
            if g.probability >= self.calibration.threshold
        ]

    def guesses(self, incidents: IncidentBatch) -> list[list[Guess]]:
        pairs = zip(incidents.words.documents, self.predict(incidents.words), strict=True)
        return [list(self.given.get(d.number, own) if d.incident == 1 else own) for d, own in pairs]

    def cells(self, incidents: IncidentBatch) -> dict[tuple[int, int], Cell]:
        return self.cells_of(incidents, self.guesses(incidents))

    def cells_of(
        self, incidents: IncidentBatch, found: Sequence[Sequence[Guess]]
    ) -> dict[tuple[int, int], Cell]:
        cells, converter = {one[:2]: Cell(None, 1.0) for one in incidents}, CellConverter((), self.format)
        for incident, document, guesses in zip(incidents, incidents.words.documents, found, strict=True):
            if not document.is_blank:
                chosen = self.chosen(guesses)
                chosen.sort(key=lambda guess: 0 if self.format.is_closed else guess.tokens.start)
                evidence = [_evidence(document, guess) for guess in chosen]
                offers = [
                    _evidence(document, g)
                    for g in guesses
                    if g not in chosen and g.probability >= LEAST_OFFERED
                ]
                if_empty = 1 - max((guess.probability for guess in guesses), default=0)
                probability = min((one.probability for one in evidence), default=if_empty)
                value = converter.convert([guess.value for guess in chosen])
                cells[incident[:2]] = Cell(value, probability, evidence, offers=offers)
        return cells


def _evidence(document: DocumentFeatures, guess: Guess) -> Evidence:
    start, end = document.span(guess.tokens)
    first, last = document.span(document.sentences[guess.tokens.start])
    first = max(first, start - _LONGEST_SENTENCE // 2)
    sentence = quoted(document.text[first : max(end, min(last, first + _LONGEST_SENTENCE))])
    return Evidence(guess.value, min(round(guess.probability, 3), 0.999), start, end, sentence)
