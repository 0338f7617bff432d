"""Fills a sheet: which columns, which rows are examples, and all that the user is told of the result."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from profinder.errors import ProFinderError
from profinder.filling.cells import CellConverter, as_text
from profinder.filling.documents import DocumentFeatures
from profinder.filling.filler import MIN_EXAMPLES, Filler, MissingValue
from profinder.filling.learner import ColumnLearner, Guess
from profinder.filling.suggestions import Suggester
from profinder.progress import progress
from profinder.readers.sheet import Sheet
from profinder.readers.table import fold
from profinder.text.parsed import Parsed
from profinder.trained.model import TrainedModel

_N_SUGGESTIONS, _MAX_SENTENCE = 50, 1000


class Plan(NamedTuple):
    """What is known before any text is read, so that a mistake is reported at once.

    Attributes:
        names: The columns, as the sheet spells them.
        examples: The rows that have any of them typed.
        reused: The model's columns that have had more examples than the sheet gives.
    """

    names: list[str]
    examples: list[int]
    reused: dict[str, ColumnLearner]

    @classmethod
    def of(cls, sheet: Sheet, wanted: Sequence[str], saved: Mapping[str, ColumnLearner]) -> "Plan":
        known = {fold(name): column for name, column in saved.items()}
        if not (wanted := wanted or list(saved)):
            raise ProFinderError(f"Name the columns to fill. The sheet has: {', '.join(sheet.names)}.")
        for name in wanted:
            if not sheet.named(name) and fold(name) not in known:
                others = list(dict.fromkeys([*sheet.names, *saved]))
                hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, others, n=1))
                raise ProFinderError(f"There is no column {name!r}.{hint} There are: {', '.join(others)}.")
        names = list(dict.fromkeys(sheet.named(name) or name for name in wanted))
        examples = [at for at, row in enumerate(sheet.rows) if any(as_text(row.get(n)) for n in names)]
        reused = {
            name: column
            for name in names
            if (column := known.get(fold(name)))
            and (column.quality.rows > len(examples) or not any(as_text(r.get(name)) for r in sheet.rows))
        }
        if len(examples) < MIN_EXAMPLES and (new := [name for name in names if name not in reused]):
            raise ProFinderError(
                f"Too few examples: {len(examples)} of the rows have {' or '.join(new)} typed."
                f" Type at least {MIN_EXAMPLES}; a few dozen do far better."
            )
        return cls(names, examples, reused)


class Evidence(NamedTuple):
    """One value of a filled cell. `row` counts the sheet's rows from 1, and the offsets are in its text."""

    doc_id: str
    column: str
    value: str
    probability: float
    start: int
    end: int
    sentence: str
    row: int


class Estimate(NamedTuple):
    """A column's scores in percent, by cross-validation. `note` says why it was left empty."""

    column: str
    kind: str | None
    examples: int
    filled: int = 0
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    baseline: float | None = None
    note: str = ""


class Suggestion(NamedTuple):
    """A row that is worth typing next, and the column that is unsure of it."""

    doc_id: str
    row: int
    column: str
    text: str


class FillResult(NamedTuple):
    """`cells` has each column's new cells, by the row's place. `trained` keeps the learned columns."""

    cells: dict[str, dict[int, object]]
    evidence: list[Evidence]
    estimates: list[Estimate]
    missing: list[MissingValue]
    suggestions: list[Suggestion]
    trained: TrainedModel

    @property
    def tables(self) -> dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]]:
        """Each table's header and rows, by its name."""
        return {
            "evidence": (Evidence._fields, self.evidence),
            "quality": (Estimate._fields, self.estimates),
            "not_found": (MissingValue._fields, self.missing),
            "type_next": (Suggestion._fields, self.suggestions),
        }


def fill(filler: Filler, sheet: Sheet, plan: Plan, parsed: Parsed) -> FillResult:
    """Learns the plan's columns from the typed rows, and fills them in the others."""
    given = {name: {at: sheet.rows[at].get(name) for at in plan.examples} for name in plan.names}
    typed = {n: {at: as_text(cell) for at, cell in given[n].items()} for n in given if n not in plan.reused}
    learned = filler.learn(list(filler.featurise(parsed.partitions, plan.examples if typed else ())), typed)
    columns = {name: c for name in plan.names if (c := plan.reused.get(name) or learned.columns.get(name))}
    if not columns:
        raise ProFinderError(" ".join(f"Can't learn {name}: {why}." for name, why in learned.refused.items()))

    converters = {name: CellConverter(given[name].values(), c.format) for name, c in columns.items()}
    cells: dict[str, dict[int, object]] = {name: {} for name in plan.names}
    evidence, suggester = list[Evidence](), Suggester(list(columns))
    untyped = set(range(len(sheet.rows))) - set(plan.examples)
    with progress("Filling", len(untyped)) as advance:
        for document, guesses in filler.predict(filler.featurise(parsed.partitions, untyped), columns):
            suggester.add(document, guesses)
            for name, column in columns.items():
                if chosen := [guess for guess in guesses[name] if guess.probability >= column.threshold]:
                    cells[name][document.number] = converters[name].convert([g.value for g in chosen])
                    evidence += [_evidence(document, name, guess) for guess in chosen]
            advance(1)

    estimates = [
        _estimate(name, columns[name], len(cells[name]), is_reused=name in plan.reused)
        if name in columns
        else Estimate(name, None, len(plan.examples), note=f"left empty: {learned.refused[name]}")
        for name in plan.names
    ]
    ids, best = parsed.corpus.index["doc_id"], suggester.best(_N_SUGGESTIONS)
    suggestions = [Suggestion(ids[at], at + 1, name, sheet.documents[at].text) for at, name in best]
    trained = filler.with_columns(learned.columns)
    return FillResult(cells, evidence, estimates, learned.missing, suggestions, trained)


def _evidence(document: DocumentFeatures, name: str, guess: Guess) -> Evidence:
    start, end = document.span(guess.tokens)
    first, last = document.span(document.sentences[guess.tokens.start])
    first = max(first, start - _MAX_SENTENCE // 2)
    sentence = " ".join(document.text[first : max(end, min(last, first + _MAX_SENTENCE))].split())
    probability, row = min(round(guess.probability, 3), 0.999), document.number + 1
    return Evidence(document.doc_id, name, guess.value, probability, start, end, sentence, row)


def _estimate(name: str, column: ColumnLearner, filled: int, *, is_reused: bool) -> Estimate:
    rows, _, *scores = column.quality
    precision, recall, f1, baseline = (round(score, 1) for score in scores)
    note = "from the saved model" if is_reused else ""
    return Estimate(name, column.format.kind, rows, filled, precision, recall, f1, baseline, note)
