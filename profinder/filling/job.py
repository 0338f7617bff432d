"""Fills a sheet: learns the plan's columns, and guesses their open cells."""

from profinder.errors import ProFinderError
from profinder.filling.cells import CellConverter
from profinder.filling.filler import Filler
from profinder.filling.plan import Plan
from profinder.filling.result import Estimate, Evidence, FillResult, LabelScore, Suggestion
from profinder.filling.suggestions import Suggester
from profinder.progress import progress
from profinder.readers.sheet import Sheet
from profinder.readers.table import as_text
from profinder.text.parsed import Parsed

_N_SUGGESTIONS, _SAMPLE = 50, 300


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
    open_rows = [at for at in range(n_rows) if any(plan.statuses.is_open(name, at) for name in columns)]
    unseen = filler.featurise(parsed.partitions, [at for at in open_rows if at not in seen])
    with progress("Filling", len(open_rows)) as advance:
        for document, guesses in filler.predict((seen.get(at) or next(unseen) for at in open_rows), columns):
            guesses = {
                name: found for name, found in guesses.items() if plan.statuses.is_open(name, document.number)
            }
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
