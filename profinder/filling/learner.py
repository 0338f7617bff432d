"""What a column's learner is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

from profinder.filling.cell_format import Cell, CellFormat, TypedValue, read_cells
from profinder.filling.documents import DocumentBatch


class Unlearnable(Exception):
    """A column can't be learned from its examples. The message says why."""


class Examples:
    """A column's typed cells, for the documents of a batch. A cell of None is no example.

    Attributes:
        rows, documents, values: For each example, its place in the batch, its document and its cell's values.
    """

    def __init__(self, batch: DocumentBatch, cells: Sequence[Cell | None]) -> None:
        self.batch, self.rows = batch, [row for row, cell in enumerate(cells) if cell is not None]
        self.documents = [batch.documents[row] for row in self.rows]
        self.format, self.values = read_cells(self.documents, [cell for cell in cells if cell is not None])

    def missing(self) -> list[tuple[str, TypedValue]]:
        """Each typed value that is neither in its text nor a stock value, after its document's id."""
        return [
            (document.doc_id, value)
            for document, values in zip(self.documents, self.values, strict=True)
            for value in values
            if not self.format.options_of(document, value)
        ]


class Guess(NamedTuple):
    """A value for a cell, and the tokens that it rests on."""

    value: str
    probability: float
    tokens: range


class Quality(NamedTuple):
    """Cross-validated scores on the typed rows. `baseline` is the F1 of always typing the commonest value."""

    rows: int
    values: int
    precision: float
    recall: float
    f1: float
    baseline: float


class ColumnLearner(Protocol):
    """Learns one column. A guess is filled in if its probability is at least `threshold`."""

    format: CellFormat
    threshold: float
    quality: Quality

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        """The learned column. It raises `Unlearnable` if the examples don't teach it."""

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        """Each document's guesses, likeliest first, including those under the threshold."""
