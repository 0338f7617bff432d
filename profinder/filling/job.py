"""Fills a sheet: which columns, which rows are examples, and all that the user is told of the result."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from profinder.errors import ProFinderError
from profinder.filling.cells import Like, as_text
from profinder.filling.column import Column, Guess
from profinder.filling.filler import LEAST_EXAMPLES, Filler, Learned, Typed
from profinder.filling.page import Page
from profinder.filling.suggestions import Suggester
from profinder.progress import progress
from profinder.readers.sheet import Sheet
from profinder.readers.table import fold
from profinder.text.parsed import Parsed
from profinder.trained.model import TrainedModel

SUGGESTED = 50
_LONGEST_SENTENCE = 1000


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
    """Percentages, by cross-validation on the `examples`. `note` says why a column was left empty."""

    column: str
    kind: str | None
    examples: int
    filled: int
    precision: float | None
    recall: float | None
    f1: float | None
    baseline: float | None
    note: str


class Absent(NamedTuple):
    doc_id: str
    column: str
    value: str


class Suggestion(NamedTuple):
    doc_id: str
    row: int
    column: str
    text: str


class Filling(NamedTuple):
    """`cells` has each column's new cells, by the row's place. `trained` has the columns."""

    cells: dict[str, dict[int, object]]
    evidence: list[Evidence]
    estimates: list[Estimate]
    absent: list[Absent]
    suggestions: list[Suggestion]
    trained: TrainedModel

    @property
    def tables(self) -> dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]]:
        """Each with its header."""
        return {
            "evidence": (Evidence._fields, self.evidence),
            "quality": (Estimate._fields, self.estimates),
            "not_found": (Absent._fields, self.absent),
            "type_next": (Suggestion._fields, self.suggestions),
        }


class Plan(NamedTuple):
    """What is known before any text is read, so that a mistake is reported at once.

    Attributes:
        names: The columns, as the sheet spells them.
        kept: The model's columns that have had more examples than the sheet gives.
    """

    names: list[str]
    examples: list[int]
    kept: dict[str, Column]

    @classmethod
    def of(cls, sheet: Sheet, wanted: Sequence[str], saved: Mapping[str, Column]) -> "Plan":
        known = {fold(name): column for name, column in saved.items()}
        if not (wanted := wanted or list(saved)):
            raise ProFinderError(f"Name the columns to fill. The sheet has: {', '.join(sheet.names)}.")
        for name in wanted:
            if not sheet.named(name) and fold(name) not in known:
                others = list(dict.fromkeys([*sheet.names, *saved]))
                hint = "".join(f" Did you mean {own}?" for own in get_close_matches(name, others, n=1))
                raise ProFinderError(f"There is no column {name!r}.{hint} There are: {', '.join(others)}.")
        names = list(dict.fromkeys(sheet.named(name) or name for name in wanted))
        examples = [at for at, row in enumerate(sheet.rows) if any(as_text(row.get(n)) for n in names)]
        kept = {
            name: column
            for name in names
            if (column := known.get(fold(name)))
            and (column.quality.rows > len(examples) or not any(as_text(r.get(name)) for r in sheet.rows))
        }
        if len(examples) < LEAST_EXAMPLES and (new := [name for name in names if name not in kept]):
            raise ProFinderError(
                f"Too few examples: {len(examples)} of the rows have {' or '.join(new)} typed."
                f" Type at least {LEAST_EXAMPLES}; a few dozen do far better."
            )
        return cls(names, examples, kept)

    def typed(self, sheet: Sheet) -> Typed:
        return {
            name: {at: as_text(sheet.rows[at].get(name)) for at in self.examples}
            for name in self.names
            if name not in self.kept
        }


def fill(filler: Filler, sheet: Sheet, plan: Plan, parsed: Parsed) -> Filling:
    learned = filler.learn(parsed.partitions, plan.typed(sheet))
    available = plan.kept | learned.columns
    if not (columns := {name: available[name] for name in plan.names if name in available}):
        raise ProFinderError(
            " ".join(f"Can't learn {name}: {reason}." for name, reason in learned.refused.items())
        )
    likes = {n: Like([sheet.rows[at].get(n) for at in plan.examples], c.form) for n, c in columns.items()}
    cells: dict[str, dict[int, object]] = {name: {} for name in plan.names}
    evidence: list[Evidence] = []
    others, suggester = set(range(len(sheet.rows))) - set(plan.examples), Suggester(list(columns))
    with progress("Filling", len(others)) as advance:
        for pages in filler.pages(parsed.partitions, others):
            for page, guesses in zip(pages, filler.guesses(pages, columns), strict=True):
                suggester.see(page, guesses)
                for name, column in columns.items():
                    if chosen := [own for own in guesses[name] if own.probability >= column.bar]:
                        cells[name][page.number] = likes[name].cell([own.value for own in chosen])
                        evidence += [_evidence(page, name, own) for own in chosen]
            advance(len(pages))
    ids = parsed.corpus.index["doc_id"]
    return Filling(
        cells,
        evidence,
        [_estimate(name, columns.get(name), len(cells[name]), plan, learned) for name in plan.names],
        [Absent(doc_id, name, value) for name, doc_id, value in learned.absent],
        [
            Suggestion(ids[at], at + 1, name, sheet.documents[at].text)
            for at, name in suggester.best(SUGGESTED)
        ],
        filler.keeping(learned.columns),
    )


def _evidence(page: Page, name: str, guess: Guess) -> Evidence:
    (start, end), (first, last) = page.span(guess.tokens), page.span(page.sentences[guess.tokens.start])
    first = max(first, start - _LONGEST_SENTENCE // 2)
    sentence = " ".join(page.text[first : max(end, min(last, first + _LONGEST_SENTENCE))].split())
    probability = min(round(guess.probability, 3), 0.999)
    return Evidence(page.doc_id, name, guess.value, probability, start, end, sentence, page.number + 1)


def _estimate(name: str, column: Column | None, filled: int, plan: Plan, learned: Learned) -> Estimate:
    if column is None:
        note = f"left empty: {learned.refused[name]}"
        return Estimate(name, None, len(plan.examples), 0, None, None, None, None, note)
    own, note = column.quality, "from the saved model" * (name in plan.kept)
    precision, recall, f1, baseline = (round(x, 1) for x in (own.precision, own.recall, own.f1, own.baseline))
    return Estimate(name, column.form.kind, own.rows, filled, precision, recall, f1, baseline, note)
