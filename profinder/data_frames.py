"""pandas on one side, and ProFinder's own tables on the other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from profinder.audit.sheet_totals import SheetTotals
from profinder.audit.total import Interval
from profinder.errors import ProFinderError
from profinder.filling.result import FillResult
from profinder.linking.distinct import distinct_rows, header
from profinder.linking.links import Links
from profinder.readers.sheet import Sheet
from profinder.readers.table import GUESSES, INCIDENT_ID, Table, fold, is_added
from profinder.settings.jobs import DataSettings
from profinder.store.cache import digest
from profinder.table import table as tables

_LABEL = "(index)"


def joined(parts: Iterable[pl.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    found = [part for part in parts if len(part)]
    if not found:
        return pd.DataFrame(columns=list(columns))
    whole = pl.concat(found)
    return pd.DataFrame({name: whole[name].to_numpy(writable=True) for name in columns}, copy=False)


def distinct(table: tables.Table, links: Links) -> pd.DataFrame:
    specs = {title: column.spec for title, column in table.columns.items()}
    return pd.DataFrame(distinct_rows(links, specs), columns=header(specs))


def linked(found: FillResult) -> dict[str, pd.DataFrame]:
    """A filled sheet's incidents, and its distinct ones."""
    rows = [
        [*row.values, found.links.ids.get(row.incident[:2])] for row in found.rows if row.incident.is_relevant
    ]
    incidents = pd.DataFrame(rows, columns=[*found.table.header, INCIDENT_ID])
    return {"incidents": incidents, "distinct_incidents": distinct(found.table, found.links)}


def totals(found: SheetTotals, by: str | None, *, distinct: bool) -> pd.DataFrame:
    groups, intervals, leaves_out = found.breakdown(by, distinct=distinct)
    rows = [
        (line.column, line.label, group, *interval, line.audited, line.unit, line.note, leaves_out)
        for line, of_groups in zip(found.lines, intervals, strict=True)
        for group, interval in zip(groups, of_groups, strict=True)
    ]
    header = ["column", "label", "group", *Interval._fields, "audited", "unit", "note", "leaves_out"]
    return pd.DataFrame(rows, columns=header).drop(columns=[] if by else "group")


def sheet(table: pd.DataFrame, wanted: Sequence[str], text_column: str | None) -> Sheet:
    """A data frame as a sheet, in which a row's `doc_id` is its label in the index."""
    if not isinstance(table, pd.DataFrame):
        raise ProFinderError(f"fill takes a pandas DataFrame; got a {type(table).__name__}.")
    names = [str(label) for label in table.columns]
    if twins := [name for name in names if names.count(name) > 1]:
        raise ProFinderError(f"The data frame has two columns named {twins[0]}.")
    rows = [
        {_LABEL: str(label), **dict(zip(names, map(_plain, cells), strict=True))}
        for label, *cells in table.itertuples(name=None)
    ]
    # The attrs have the record too, for a selection of columns that leaves it out.
    is_left_out = GUESSES in table.attrs and not any(fold(name).startswith(fold(GUESSES)) for name in names)
    if is_left_out and any(recorded := list(map(table.attrs[GUESSES].get, _keys(table)))):
        rows = [row | {GUESSES: record} for row, record in zip(rows, recorded, strict=True)]
        names.append(GUESSES)
    options = DataSettings(text_column=None if text_column is None else str(text_column), id_column=_LABEL)
    found = Sheet.of(Table(lambda: rows), "The data frame", options, [*wanted, _LABEL])
    return replace(found, names=names)


def _plain(cell: Any) -> object:
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    return None if pd.api.types.is_scalar(cell) and pd.isna(cell) else cell


def _keys(table: pd.DataFrame) -> list[str]:
    """What a row's guesses are recorded under: its longest text, which no sorting or new index changes."""
    own = table.loc[:, [not is_added(label) for label in table.columns]]
    return [digest(max(map(str, cells), key=len, default=""))[:16] for cells in own.itertuples(index=False)]


def filled(table: pd.DataFrame, sheet: Sheet, found: FillResult) -> pd.DataFrame:
    """A copy with the guesses and their record. Columns keep their types if they can."""
    result, labels = table.copy(), {str(label): label for label in table.columns}
    marks = found.marks
    result.attrs[GUESSES] = dict(
        zip(_keys(table), marks[sheet.named(GUESSES) or GUESSES].values(), strict=True)
    )
    for name, new in found.new_cells.items():
        old = table[labels[name]] if name in labels else pd.Series(None, table.index, dtype=object)
        cells = [
            new.get(at, sheet.rows[at][name] if isinstance(cell, str) else cell)
            for at, cell in enumerate(old)
        ]
        result[labels.get(name, name)] = (
            _like(pd.Series(cells, table.index, dtype=object), old) if new else old
        )
    for name, new in marks.items():  # With no missing values, which would make `dropna` drop every row.
        result[labels.get(name, name)] = [str(cell or "") for cell in new.values()]
    return result


def _like(values: pd.Series, old: pd.Series) -> pd.Series:
    try:
        same = values.astype(old.dtype if old.notna().any() else values.infer_objects().dtype)
    except (TypeError, ValueError):
        return values
    return same if (same.astype(object)[values.notna()] == values[values.notna()]).all() else values
