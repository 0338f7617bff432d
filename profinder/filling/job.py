"""Fills a sheet: learns the plan's columns, makes their table, and puts the user's cells in it."""

import datetime
import functools
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from profinder.audit.audit import AuditedColumn, representative
from profinder.columns.cell import Cell
from profinder.columns.column import Column
from profinder.columns.conversion import CellConverter
from profinder.columns.documents import DocumentFeatures
from profinder.columns.induced import InducedColumn
from profinder.columns.learner import ColumnLearner
from profinder.errors import ProFinderError
from profinder.filling.filler import Filler, Learned, Replies
from profinder.filling.lessons import Lessons
from profinder.filling.plan import MIN_EXAMPLES, Plan
from profinder.filling.result import FillResult
from profinder.linking.earlier import Earlier
from profinder.linking.links import Links
from profinder.linking.records import records_of
from profinder.progress import progress
from profinder.readers.sheet import Sheet
from profinder.readers.table import as_text
from profinder.review.statuses import Statuses
from profinder.store.tables import Partition
from profinder.table.codebook import has_sources
from profinder.table.table import Row, Screened, Table, in_parts, is_yes

_SAMPLE = 300


def fill(
    filler: Filler, sheet: Sheet, plan: Plan, assigned: Sequence[Partition], earlier: Earlier | None = None
) -> FillResult:
    """Learns each of the plan's columns from its examples, and guesses its other cells.

    `assigned` has the texts of the plan's rows.
    """
    n_rows = min(len(sheet.rows), plan.first_rows or len(sheet.rows))
    given = {
        name: {
            at: None if status == "not stated" else plan.statuses.cell(sheet, name, at)
            for at, status in rows.items()
            if at < n_rows
        }
        for name, rows in plan.statuses.known.items()
    }
    screened = _screened(plan, given)
    learn = functools.partial(_learn, filler, plan, given, screened, assigned, n_rows)
    learned = learn({})
    if filler.teacher:
        done = {at for at in range(n_rows) if not any(plan.statuses.is_open(name, at) for name in given)}
        learned = Lessons(filler.teacher, filler, sheet.documents[:n_rows], assigned).taught(
            learned, done, learn
        )
    columns = {name: c for name in given if (c := plan.reused.get(name) or learned.columns.get(name))}
    if not columns:
        raise ProFinderError(" ".join(f"Can't learn {name}: {why}." for name, why in learned.refused.items()))
    table, rows = Table(filler.with_columns(learned.columns), columns), list[Row]()
    converters = {
        n: CellConverter(given[n].values(), c.format)
        for n, c in columns.items()
        if isinstance(c, ColumnLearner)
    }
    records = list[pl.DataFrame]()
    with progress("Filling", n_rows) as advance:
        for partition in assigned:
            for part in in_parts([partition]) if converters else [partition]:
                found = table.rows(part, screened)
                found = [
                    row._replace(cells=dict(_in_sheet(row, sheet, plan.statuses, converters)))
                    for row in found
                ]
                rows += found
                records.append(records_of(table, part, found))
                advance(len(part.documents))
    audited = _audited(table, rows, sheet, plan, screened, assigned)
    links = Links(records, earlier)
    return FillResult(sheet, plan, table, rows, links, learned.refused, learned.missing, audited)


def _audited(
    table: Table,
    rows: Sequence[Row],
    sheet: Sheet,
    plan: Plan,
    screened: Screened,
    assigned: Sequence[Partition],
) -> dict[str, AuditedColumn]:
    """Each column with its guesses for the audit's checked rows, made as if nobody had typed those."""
    known, main = plan.statuses.known, [row for row in rows if row.incident.number == 1]
    settled = {at for answers in screened.values() for at, is_relevant in answers.items() if not is_relevant}
    settled |= {at for at, document in enumerate(sheet.documents) if not document.text.strip()}
    checked = {name: {at for at in settled.union(known[name]) if at < len(main)} for name in table.columns}
    audited = {at for done in checked.values() for at in representative(plan.audit, done, len(main))}
    seen = pl.Series(sorted(audited), dtype=pl.Int64)
    unseen = {n: c.cross_fitted() if isinstance(c, ColumnLearner) else c for n, c in table.columns.items()}
    held_out = {
        row.incident.document: row.cells
        for partition in (assigned if len(seen) else ())
        for row in table._replace(columns=unseen).rows(partition.within(seen))
        if row.incident.number == 1
    }
    return {
        name: AuditedColumn(
            name,
            column,
            [row.cells[name] for row in main],
            checked[name],
            plan.audit,
            {at: cells[name] for at, cells in held_out.items()},
        )
        for name, column in table.columns.items()
    }


def _screened(plan: Plan, given: Mapping[str, Mapping[int, object]]) -> Screened:
    """Each screen's typed answers. Where it has none, a text with any other typed value is relevant."""
    screens = [
        name
        for name in given
        if (plan.reused[name].spec if name in plan.reused else plan.codebook[name]).screen
    ]
    coded = {
        at: True
        for name in given
        if name not in screens
        for at, cell in given[name].items()
        if as_text(cell) not in ("", "0")
    }
    return {
        name: coded
        | {at: is_yes(cell) for at, cell in given[name].items() if as_text(cell) or at not in coded}
        for name in screens
    }


def _learn(
    filler: Filler,
    plan: Plan,
    given: Mapping[str, Mapping[int, object]],
    screened: Screened,
    assigned: Sequence[Partition],
    n_rows: int,
    replies: Replies,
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
    documents = list(
        filler.featurise(assigned, sorted(set(sample).union(*typed.values(), *replies.values())))
    )
    screens = filler.learn(
        documents, {n: typed[n] for n in typed if n in screened}, codebook, sample, replies
    )
    if others := {name: cells for name, cells in typed.items() if name not in screened}:
        known = {**plan.reused, **untaught, **screens.columns}
        table = Table(filler.trained, {name: known[name] for name in screened if name in known})
        documents = _relevant(documents, table, screened, assigned) if table.columns else documents
    rest = filler.learn(documents, others, codebook, sample, replies)
    return Learned(screens.columns | rest.columns | untaught, screens.refused | rest.refused, rest.missing)


def _relevant(
    documents: Sequence[DocumentFeatures], screens: Table, screened: Screened, assigned: Sequence[Partition]
) -> list[DocumentFeatures]:
    """The documents that pass the screens, from which alone the other columns learn."""
    numbers = pl.Series([document.number for document in documents], dtype=pl.Int64)
    rows = (row for partition in assigned for row in screens.rows(partition.within(numbers), screened))
    passed = {row.incident.document for row in rows if row.incident.is_relevant}
    # With none, the columns are still made, for any text that a later run finds relevant.
    return [document for document in documents if document.number in passed] or list(documents[:1])


def _in_sheet(
    row: Row, sheet: Sheet, statuses: Statuses, converters: Mapping[str, CellConverter]
) -> Iterator[tuple[str, Cell]]:
    """The row's cells as the sheet has them: its own where it has any, and guesses of the same types."""
    at = row.incident.document
    for name, cell in row.cells.items():
        if row.incident.number == 1 and not statuses.is_open(name, at):
            status = statuses.known[name].get(at, "typed")
            cell = Cell(None if status == "not stated" else statuses.cell(sheet, name, at), 1.0, (), status)
        elif name in converters:
            cell = cell._replace(value=converters[name].convert([str(one.value) for one in cell.evidence]))
        elif type(cell.value) is datetime.date:
            cell = cell._replace(value=datetime.datetime.combine(cell.value, datetime.time()))
        yield name, cell
