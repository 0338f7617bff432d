"""Fills a row as a whole: its columns compete for each entity, and a currency is that of the row's sum."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations

from profinder.columns.cell import Cell
from profinder.columns.column import Column, IncidentBatch
from profinder.columns.documents import DocumentFeatures
from profinder.columns.learner import ColumnLearner, Guess
from profinder.columns.question import Question
from profinder.text.english.asked import ANYONE, is_a, sort_of
from profinder.text.english.questions import source_of, unit_named

_EXCLUSIVE, _UNLIKELY = 0.02, 0.4  # What the odds of two cells are multiplied by, if they have one entity.

Cells = Mapping[tuple[int, int], Cell]


def cells_of(columns: Mapping[str, Column], incidents: IncidentBatch) -> dict[str, Cells]:
    """Each column's cells, by the document's number and the incident's."""
    learned = {title: column for title, column in columns.items() if isinstance(column, ColumnLearner)}
    guesses = {title: column.guesses(incidents) for title, column in learned.items()}
    asked = {title: c.question for title, c in learned.items() if c.question and not c.format.is_closed}
    pairs = {(a, b): odds for a, b in permutations(asked, 2) if (odds := _sharing(asked[a], asked[b])) < 1}
    currencies = [
        t
        for t, c in learned.items()
        if re.search(r"(?i)\bcurrency\b", c.spec.question or "") and not c.format.style
    ]
    for at, document in enumerate(incidents.words.documents if pairs or currencies else ()):
        row = _settled({title: found[at] for title, found in guesses.items()}, learned, pairs, document)
        sums = [
            guess
            for title in asked
            if learned[title].format.style
            for guess in learned[title].chosen(row[title])
        ]
        for title, found in row.items():
            is_open = title in currencies and document.number not in learned[title].given
            guesses[title][at] = (is_open and _currency(learned[title], sums, document)) or found
    return {
        title: learned[title].cells_of(incidents, guesses[title])
        if title in learned
        else column.cells(incidents)
        for title, column in columns.items()
    }


def _sharing(one: Question, other: Question) -> float:
    """How much less likely than chance it is that one entity answers both questions."""
    ours, theirs, types = one.asked, other.asked, {one.spec.type, other.spec.type}
    if other.text in (one.text, *one.shares_with) or one.text in other.shares_with:
        return 1.0
    if ours.whose and theirs.whose:
        return _EXCLUSIVE
    if types <= {"name", "text"}:
        are_places = (
            source_of(q.text) == "place" or sort_of(q.asked.noun or "") == "place" for q in (one, other)
        )
        if all(are_places):
            return 1.0
        # One person may both attack and be arrested, but doesn't both sue and get sued.
        is_two_events = (
            ours.verb and theirs.verb and (ours.verb != theirs.verb or ours.is_agent == theirs.is_agent)
        )
        return _UNLIKELY if is_two_events else _EXCLUSIVE
    if types == {"count"} and ours.noun and theirs.noun:
        is_part = (
            is_a(ours.noun, theirs.noun) or is_a(theirs.noun, ours.noun) or ANYONE & {ours.noun, theirs.noun}
        )
        return _UNLIKELY if not is_part or (ours.verb and theirs.verb and ours.verb != theirs.verb) else 1.0
    return _UNLIKELY if types == {"money"} else 1.0


def _settled(
    row: Mapping[str, Sequence[Guess]],
    columns: Mapping[str, ColumnLearner],
    pairs: Mapping[tuple[str, str], float],
    document: DocumentFeatures,
) -> dict[str, list[Guess]]:
    """The guesses, each weighed by the chance that no rival column has its entity.

    Of two cells that exclude each other and would still be the same, the less likely is given up.
    """

    def clash(title: str, guess: Guess, rival: str, other: Guess) -> float:
        odds = pairs.get((title, rival), 1.0)
        if (
            odds == 1
            or columns[title].format.zero in (guess.value, other.value)
            or not _is_same(document, guess, other)
        ):
            return 1.0
        return odds if columns[title].format.style or guess.tokens[-1] in document.names else _UNLIKELY

    settled = {}
    for title, guesses in row.items():
        kept = [guess.probability for guess in guesses]
        for rival in (rival for rival in row if (title, rival) in pairs):
            for at, guess in enumerate(guesses):
                taken = sum(one.probability * (1 - clash(title, guess, rival, one)) for one in row[rival])
                kept[at] *= 1 - min(taken, 1 - _EXCLUSIVE)
        lost = [guess.probability - chance for guess, chance in zip(guesses, kept, strict=True)]
        totals = [1 - (own if columns[title].format.separator else sum(lost)) for own in lost]
        weighed = (
            g._replace(probability=p / max(total, p, 1e-9))
            for g, p, total in zip(guesses, kept, totals, strict=True)
        )
        settled[title] = sorted(weighed, key=lambda guess: -guess.probability)
    taken_cells = list[tuple[str, Guess]]()
    for title in sorted(settled, key=lambda title: -max((g.probability for g in settled[title]), default=0)):
        settled[title] = [
            guess
            for guess in settled[title]
            if all(clash(title, guess, *cell) > _EXCLUSIVE for cell in taken_cells)
        ]
        taken_cells += [(title, guess) for guess in columns[title].chosen(settled[title])]
    return settled


def _is_same(document: DocumentFeatures, one: Guess, other: Guess) -> bool:
    if set(one.tokens) & set(other.tokens):
        return True
    ours, theirs = (set(document.aliases(guess.tokens[-1])) for guess in (one, other))
    is_number = one.value[:1].isdigit() and other.value[:1].isdigit()
    return (
        one.value == other.value and bool(ours & theirs)
        if is_number
        else one.value.lower() == other.value.lower() or bool(ours & theirs)
    )


def _currency(column: ColumnLearner, sums: Sequence[Guess], document: DocumentFeatures) -> list[Guess]:
    """The currency of the first sum, as the column's label for it, or else by its code."""
    for guess in sums:
        for value, run in document.values:
            if value.kind == "money" and value.unit and guess.tokens[0] in run:
                labels = (
                    column.format.stock
                    if column.format.is_closed
                    else [*column.format.spellings.values(), value.unit]
                )
                named = (
                    label
                    for label in labels
                    if value.unit in (label, unit_named(label), unit_named(label.lower()))
                )
                return [guess._replace(value=label) for label in named][:1] or [guess._replace(probability=0)]
    return []
