"""Fills a sheet: which columns, which cells are examples, and what is guessed for the others."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from profinder.errors import ProFinderError
from profinder.filling.cells import CellConverter, as_text
from profinder.filling.filler import MIN_EXAMPLES, Filler
from profinder.filling.learner import ColumnLearner
from profinder.filling.result import Estimate, Evidence, FillResult, LabelScore, Suggestion
from profinder.filling.statuses import Statuses
from profinder.filling.suggestions import Suggester
from profinder.progress import progress
from profinder.readers.codebook import Codebook, ColumnSpec
from profinder.readers.sheet import Sheet
from profinder.readers.table import fold
from profinder.text.english.questions import unit_named
from profinder.text.parsed import Parsed

_N_SUGGESTIONS, _SAMPLE = 50, 300


class Plan(NamedTuple):
    """What is known before any text is read, so that a mistake is reported at once.

    Attributes:
        codebook: An entry for each column to fill, under the sheet's spelling of its title.
        reused: The model's columns that have had more examples than the sheet gives.
    """

    codebook: dict[str, ColumnSpec]
    statuses: Statuses
    reused: dict[str, ColumnLearner]

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        wanted: Sequence[str],
        codebook: Codebook,
        saved: Mapping[str, ColumnLearner],
        *,
        has_reader: bool,
    ) -> "Plan":
        known = {fold(name): column for name, column in saved.items()}
        entries = {fold(name): entry for name, entry in codebook.items()}
        if not (wanted := wanted or list(codebook) or list(saved)):
            raise ProFinderError(
                f"Name the columns to fill, or a codebook. The sheet has: {', '.join(sheet.names)}."
            )
        others = [name for name in (*sheet.names, *codebook, *saved) if fold(name) not in map(fold, wanted)]
        for name in wanted:
            if not (sheet.named(name) or fold(name) in known or fold(name) in entries):
                _check_new(name, others, has_reader)
        specs = {sheet.named(name) or name: entries.get(fold(name)) or ColumnSpec() for name in wanted}
        if unknown := [(name, s.unit) for name, s in specs.items() if s.unit and not unit_named(s.unit)]:
            raise ProFinderError("The codebook: {}.unit: {!r} is no unit that is known.".format(*unknown[0]))
        statuses = Statuses.of(sheet, list(specs), {name: list(spec.labels) for name, spec in specs.items()})
        reused = {
            name: column
            for name, rows in statuses.known.items()
            if (column := known.get(fold(name)))
            and (column.quality.rows > len(rows) or not rows)
            and (column.quality.rows or fold(name) not in entries)
        }
        new = {name: len(rows) for name, rows in statuses.known.items() if name not in reused}
        if new and max(new.values()) < MIN_EXAMPLES and not has_reader:
            raise ProFinderError(
                f"Too few examples: {max(new.values())} of the rows have {' or '.join(new)} typed."
                f" With no reader, type at least {MIN_EXAMPLES}; a few dozen do far better."
            )
        return cls(specs, statuses, reused)


def _check_new(name: str, others: Sequence[str], has_reader: bool) -> None:
    """A title that the sheet lacks starts a column, unless it looks like a slip."""
    close = get_close_matches(name.lower(), [other.lower() for other in others], n=1, cutoff=0.75)
    if close or not has_reader:
        hint = "".join(f" Did you mean {other}?" for other in others if other.lower() in close)
        advice = "To add it, put it in the header or in a codebook."
        raise ProFinderError(f"There is no column {name!r}.{hint} There are: {', '.join(others)}. {advice}")


def fill(filler: Filler, sheet: Sheet, plan: Plan, parsed: Parsed) -> FillResult:
    """Learns each of the plan's columns from its examples, and guesses its other cells."""
    known, n_rows = plan.statuses.known, len(sheet.rows)
    given = {
        name: {at: None if status == "not stated" else sheet.rows[at][name] for at, status in rows.items()}
        for name, rows in known.items()
    }
    typed = {n: {at: as_text(cell) for at, cell in given[n].items()} for n in given if n not in plan.reused}
    sample = range(0, n_rows if typed else 0, -(-n_rows // _SAMPLE))
    seen = {
        d.number: d for d in filler.featurise(parsed.partitions, sorted(set(sample).union(*typed.values())))
    }
    learned = filler.learn(list(seen.values()), typed, plan.codebook, sample)
    columns = {name: c for name in known if (c := plan.reused.get(name) or learned.columns.get(name))}
    if not columns:
        raise ProFinderError(" ".join(f"Can't learn {name}: {why}." for name, why in learned.refused.items()))

    converters = {name: CellConverter(given[name].values(), c.format) for name, c in columns.items()}
    cells: dict[str, dict[int, object]] = {name: {} for name in known}
    evidence, suggester = list[Evidence](), Suggester(list(columns))
    open_rows = [at for at in range(n_rows) if any(at not in known[name] for name in columns)]
    unseen = filler.featurise(parsed.partitions, [at for at in open_rows if at not in seen])
    with progress("Filling", len(open_rows)) as advance:
        for document, guesses in filler.predict((seen.get(at) or next(unseen) for at in open_rows), columns):
            guesses = {name: found for name, found in guesses.items() if document.number not in known[name]}
            suggester.add(document, guesses)
            for name, found in guesses.items():
                chosen = [
                    guess for guess in found if guess.probability >= columns[name].calibration.threshold
                ]
                cells[name][document.number] = converters[name].convert([guess.value for guess in chosen])
                evidence += [Evidence.of(document, name, g, sheet.numbers[document.number]) for g in chosen]
            advance(1)

    estimates = [
        Estimate.of(name, columns[name], cells[name], is_reused=name in plan.reused)
        if name in columns
        else Estimate(name, None, len(known[name]), note=f"left empty: {learned.refused[name]}")
        for name in known
    ]
    labels = [score for name, column in columns.items() for score in LabelScore.of(name, column, evidence)]
    suggestions = [
        Suggestion(sheet.documents[at].id, sheet.numbers[at], name, sheet.documents[at].text)
        for at, name in suggester.best(_N_SUGGESTIONS)
    ]
    trained = filler.with_columns(learned.columns)
    separators = {name: column.format.separator for name, column in columns.items()}
    return FillResult(
        cells, separators, plan.statuses, evidence, estimates, labels, learned.missing, suggestions, trained
    )
