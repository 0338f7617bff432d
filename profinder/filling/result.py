"""All that the user is told of a filled sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from profinder.filling.documents import DocumentFeatures
from profinder.filling.filler import MissingValue
from profinder.filling.learner import ColumnLearner, Guess
from profinder.review.statuses import Statuses
from profinder.trained.model import TrainedModel

_MAX_SENTENCE = 1000
_POOR_F1 = 50
_DOUBTFUL_BELOW, _DOUBTFUL_ROWS, _LEAST_DOUBTFUL = 0.8, 0.15, 10
NOT_MEASURED = "not measured"


class Evidence(NamedTuple):
    """One value of a guessed cell. `row` is as the spreadsheet numbers it, and the offsets are in its text.

    `place` counts the sheet's records from 0. It is left out of the files.
    """

    doc_id: str
    column: str
    value: str
    probability: float
    start: int
    end: int
    sentence: str
    row: int
    place: int

    @classmethod
    def of(cls, document: DocumentFeatures, name: str, guess: Guess, row: int) -> Self:
        start, end = document.span(guess.tokens)
        first, last = document.span(document.sentences[guess.tokens.start])
        first = max(first, start - _MAX_SENTENCE // 2)
        sentence = " ".join(document.text[first : max(end, min(last, first + _MAX_SENTENCE))].split())
        probability = min(round(guess.probability, 3), 0.999)
        return cls(
            document.doc_id, name, guess.value, probability, start, end, sentence, row, document.number
        )


class Estimate(NamedTuple):
    """A column's scores in percent, by cross-validation, with the 95% interval of F1."""

    column: str
    kind: str | None
    examples: int
    filled: int = 0
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    baseline: float | None = None
    note: str = ""
    f1_low: float | None = None
    f1_high: float | None = None
    question: str | None = None

    @classmethod
    def of(cls, name: str, column: ColumnLearner, cells: Mapping[int, object], *, is_reused: bool) -> Self:
        quality, filled = column.quality, sum(cell is not None for cell in cells.values())
        start, question = (
            (name, column.format.kind, quality.rows, filled),
            column.question and column.question.text,
        )
        if not quality.is_measured:
            why = "no typed cell has a value but 0" if quality.rows >= 5 else "type at least 5 of its cells"
            return cls(*start, note=f"{NOT_MEASURED}: {why}", question=question)
        notes = {
            "no better than always typing its commonest value": quality.f1 <= quality.baseline,
            "it finds none of the typed values": not quality.recall,
            f"its F1 is under {_POOR_F1}": quality.f1 < _POOR_F1,
            "from the saved model": is_reused,
        }
        note = next((note for note, holds in notes.items() if holds), "")
        precision, recall, f1, baseline, low, high = (
            round(float(x), 1) for x in (*quality[2:6], *quality.interval)
        )
        return cls(*start, precision, recall, f1, baseline, note, low, high, question)

    @property
    def is_trusted(self) -> bool:
        return self.f1 is not None and self.f1 >= _POOR_F1 and self.f1 > (self.baseline or 0)


class LabelScore(NamedTuple):
    """One label of a category. A label that was never typed has no scores."""

    column: str
    label: str
    filled: int
    examples: int = 0
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None

    @classmethod
    def of(cls, name: str, column: ColumnLearner, evidence: Sequence[Evidence]) -> Iterator[Self]:
        filled = Counter(one.value for one in evidence if one.column == name)
        scored = {label: scores for label, *scores in column.quality.labels if column.quality.is_measured}
        for label in column.format.stock if column.format.is_closed else ():
            examples, *scores = scored.get(label, [0])
            yield cls(name, label, filled[label], int(examples), *(round(float(x), 1) for x in scores))


class Suggestion(NamedTuple):
    """A row that is worth typing next, and the column that is unsure of it."""

    doc_id: str
    row: int
    column: str
    text: str


class FillResult(NamedTuple):
    """`cells` has each column's guesses by the row's place, None for an empty one."""

    cells: dict[str, dict[int, object]]
    separators: dict[str, str | None]
    statuses: Statuses
    evidence: list[Evidence]
    estimates: list[Estimate]
    labels: list[LabelScore]
    missing: list[MissingValue]
    suggestions: list[Suggestion]
    trained: TrainedModel

    @property
    def tables(self) -> dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]]:
        """Each table's header and rows, by its name."""
        return {
            "evidence": (Evidence._fields[:-1], [one[:-1] for one in self.evidence]),
            "quality": (Estimate._fields, self.estimates),
            "labels": (LabelScore._fields, self.labels),
            "not_found": (MissingValue._fields, self.missing),
            "type_next": (Suggestion._fields, self.suggestions),
        }

    def doubtful(self) -> set[tuple[str, int]]:
        """The column and the place of the few cells that are most worth a look: each column's least sure."""
        unsure = defaultdict(list)
        for one in sorted(self.evidence, key=lambda one: one.probability):
            if one.probability < _DOUBTFUL_BELOW:
                unsure[one.column].append((one.column, one.place))
        most = max(_DOUBTFUL_ROWS * len({one.place for one in self.evidence}), _LEAST_DOUBTFUL)
        return {cell for cells in unsure.values() for cell in cells[: max(int(most / len(unsure)), 1)]}
