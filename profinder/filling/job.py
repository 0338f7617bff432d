"""Fills a sheet: learns the plan's columns, makes their table, and puts the user's cells in it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence

from profinder.columns.cell import Cell
from profinder.columns.column import Column
from profinder.columns.conversion import CellConverter
from profinder.columns.induced import InducedColumn
from profinder.columns.learner import ColumnLearner
from profinder.errors import ProFinderError
from profinder.filling.filler import Filler, Learned
from profinder.filling.plan import MIN_EXAMPLES, Plan
from profinder.filling.result import FillResult
from profinder.progress import progress
from profinder.readers.sheet import Sheet
from profinder.readers.table import as_text
from profinder.review.statuses import Statuses
from profinder.store.tables import Partition
from profinder.table.codebook import has_sources
from profinder.table.table import Row, Table

_SAMPLE = 300


def fill(filler: Filler, sheet: Sheet, plan: Plan, assigned: Sequence[Partition]) -> FillResult:
    """Learns each of the plan's columns from its examples, and guesses its other cells."""
    given = {
        name: {at: None if status == "not stated" else sheet.rows[at][name] for at, status in rows.items()}
        for name, rows in plan.statuses.known.items()
    }
    learned = _learn(filler, plan, given, assigned, len(sheet.rows))
    columns = {name: c for name in given if (c := plan.reused.get(name) or learned.columns.get(name))}
    if not columns:
        raise ProFinderError(" ".join(f"Can't learn {name}: {why}." for name, why in learned.refused.items()))
    table, rows = Table(filler.with_columns(learned.columns), columns), list[Row]()
    converters = {
        n: CellConverter(given[n].values(), c.format)
        for n, c in columns.items()
        if isinstance(c, ColumnLearner)
    }
    with progress("Filling", len(sheet.rows)) as advance:
        for partition in assigned:
            for row in table.rows(partition):
                rows.append(row._replace(cells=dict(_in_sheet(row, sheet, plan.statuses, converters))))
            advance(len(partition.documents))
    return FillResult(sheet, plan, table, rows, learned.refused, learned.missing)


def _learn(
    filler: Filler,
    plan: Plan,
    given: Mapping[str, Mapping[int, object]],
    assigned: Sequence[Partition],
    n_rows: int,
) -> Learned:
    """An induced column stays as `train` made it until it has enough typed cells to learn from."""
    codebook, untaught, typed = dict(plan.codebook), dict[str, Column](), {}
    for name in (name for name in given if name not in plan.reused):
        if (spec := codebook[name]).induced and not has_sources(filler.trained, spec):
            codebook[name] = spec = spec.model_copy(update={"induced": None})
        if spec.induced and spec.induced.sources and len(given[name]) < MIN_EXAMPLES:
            untaught[name] = InducedColumn(spec)
        else:
            typed[name] = {at: as_text(cell) for at, cell in given[name].items()}
    sample = range(0, n_rows if typed else 0, -(-n_rows // _SAMPLE))
    documents = list(filler.featurise(assigned, sorted(set(sample).union(*typed.values()))))
    learned = filler.learn(documents, typed, codebook, sample)
    return learned._replace(columns=learned.columns | untaught)


def _in_sheet(
    row: Row, sheet: Sheet, statuses: Statuses, converters: Mapping[str, CellConverter]
) -> Iterator[tuple[str, Cell]]:
    """The row's cells as the sheet has them: its own where it has any, and guesses of the same types."""
    at = row.incident.document
    for name, cell in row.cells.items():
        if row.incident.number == 1 and not statuses.is_open(name, at):
            status = statuses.known[name].get(at, "typed")
            cell = Cell(None if status == "not stated" else sheet.rows[at].get(name), 1.0, (), status)
        elif name in converters:
            cell = cell._replace(value=converters[name].convert([str(one.value) for one in cell.evidence]))
        elif type(cell.value) is datetime.date:
            cell = cell._replace(value=datetime.datetime.combine(cell.value, datetime.time()))
        yield name, cell
