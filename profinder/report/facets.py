"""The ways in which the report can divide the documents: by kind, by date, and by the user's own columns."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import polars as pl

from profinder.readers.tabulation import writable
from profinder.store.corpus import Corpus

WRITTEN = "Date written"
_SAMPLE, _MOST_FACETS = 10_000, 60
_MOST_VALUES, _MOST_PERIODS, _RANGES, _LONGEST_VALUE = 200, 24, 8, 120
_TYPED_SHARE = 0.9  # A column is of dates, or of numbers, if this share of its cells is.
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y")
_PERIODS = {"1d": "%Y-%m-%d", "1w": "week of %Y-%m-%d", "1mo": "%Y-%m", "1q": "%Y Q%q", "1y": "%Y"}


@dataclass(frozen=True)
class Facet:
    """A document's code is the place of its value among the `labels`. The last is for those that have none.

    Attributes:
        column: Of the metadata. None is the document's own date.
        edges: Where each range but the first starts, in days for dates. Categories have none.
        form: How the column spells its dates.
    """

    column: str | None
    type: Literal["category", "number", "date"]
    labels: Sequence[str]
    edges: Sequence[float] = ()
    form: str = ""

    @property
    def name(self) -> str:
        return WRITTEN if self.column is None else writable(self.column)

    def codes(self, cells: pl.Series) -> pl.Series:
        last = len(self.labels) - 1
        if not self.edges:
            known = {label: at for at, label in enumerate(self.labels[:-2])}
            spelled = _numbers(cells).map_elements(_spelled, pl.String) if self.type == "number" else cells
            found = spelled.replace_strict(known, default=last - 1, return_dtype=pl.Int32)
            return found.set(cells.is_null(), last)
        values = _numbers(cells) if self.type == "number" else _dates(cells, self.form).cast(pl.Int32)
        found = pl.Series(np.searchsorted(self.edges, values.to_numpy(), "right"), dtype=pl.Int32)
        return found.set(values.is_null(), last)


def choose(corpus: Corpus) -> list[Facet]:
    """The facets of an even sample of the corpus. A column of ids or of prose gives none."""
    tables = [table["metadata", "date"] for table in corpus.every(1 + len(corpus.index) // _SAMPLE)]
    if not tables:
        return []
    columns: list[str | None] = [None, *corpus.columns]
    cells = dict(zip(columns, _cells(pl.concat(tables), columns), strict=True))
    found = [facet for column, values in cells.items() if (facet := _facet(column, values))]
    if found and found[0].column is None:  # The column that the dates came from is the better name for them.
        dates = found[0].codes(cells[None])
        same = [
            facet
            for facet in found[1:]
            if facet.type == "date" and facet.codes(cells[facet.column]).equals(dates)
        ]
        found = [*same[:1], *(facet for facet in found[1:] if facet not in same[:1])] if same else found
    return found[:_MOST_FACETS]


def codes(facets: Sequence[Facet], documents: pl.DataFrame) -> list[pl.Series]:
    cells = _cells(documents, [facet.column for facet in facets])
    return [facet.codes(values) for facet, values in zip(facets, cells, strict=True)]


def shown(value: object) -> str:
    """One of the user's cells as text."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if value is None:
        return ""
    return writable(json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)).strip()


def _cells(documents: pl.DataFrame, columns: Sequence[str | None]) -> Iterator[pl.Series]:
    rows = [json.loads(encoded) for encoded in documents["metadata"]] if any(columns) else []
    for column in columns:
        if column is None:
            yield documents["date"].cast(pl.String)
        else:
            yield pl.Series([shown(row.get(column)) or None for row in rows], dtype=pl.String)


def _facet(column: str | None, cells: pl.Series) -> Facet | None:
    filled = cells.drop_nulls()
    if cells.n_unique() < 2:
        return None
    forms = [form for form in _DATES if _dates(filled, form).count() >= _TYPED_SHARE * len(filled)]
    if forms:
        read = sorted((_dates(filled, form).count(), form) for form in forms)
        if len(read) == 1 or read[-1][0] > read[-2][0]:  # Or else days can't be told from months.
            return _periods(column, _dates(filled, read[-1][1]).drop_nulls(), read[-1][1])
    numbers = _numbers(filled).drop_nulls()
    if len(numbers) >= _TYPED_SHARE * len(filled) and not filled.str.contains(r"^0\d").any():
        return _ranges(column, numbers)
    counts = filled.alias("value").value_counts().sort("count", "value", descending=[True, False])
    common = counts.filter(pl.col("value").str.len_chars() <= _LONGEST_VALUE).head(_MOST_VALUES)
    if common.is_empty() or common["count"][0] == 1:
        return None
    return Facet(column, "category", [*common["value"], "(others)", "(empty)"])


def _numbers(cells: pl.Series) -> pl.Series:
    numbers = cells.str.replace_all(r",(\d{3})\b", "$1").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def _dates(cells: pl.Series, form: str) -> pl.Series:
    days = cells.str.replace(r"[T ]\d\d?:\d\d.*", "").str.to_date(form, strict=False)
    return days.set(days.dt.year().fill_null(0) < 1000, None)


def _ranges(column: str | None, numbers: pl.Series) -> Facet:
    distinct = numbers.unique().sort().to_list()
    if len(distinct) <= _MOST_PERIODS:
        return Facet(column, "number", [*map(_spelled, distinct), "(others)", "(empty)"])
    cuts = np.quantile(numbers.to_numpy(), np.arange(1, _RANGES) / _RANGES, method="higher")
    digits = 1 - int(np.floor(np.log10(np.ptp(cuts) or np.ptp(distinct))))
    edges = sorted({round(float(cut), digits) for cut in cuts})
    between = [f"{_spelled(low)} to under {_spelled(high)}" for low, high in pairwise(edges)]
    labels = [f"under {_spelled(edges[0])}", *between, f"{_spelled(edges[-1])} or more", "(empty)"]
    return Facet(column, "number", labels, edges)


def _spelled(number: float) -> str:
    return f"{number + 0:.15g}"


def _periods(column: str | None, days: pl.Series, form: str) -> Facet:
    """The shortest periods of which there are few. A stray date, such as a typing error's, stretches none."""
    days = days.sort()
    ends = days.gather([stray := len(days) // 200, -1 - stray])
    for step in (*_PERIODS, "2y", "5y", "10y", "50y", "500y"):
        first, last = ends.dt.truncate(step)
        starts = pl.date_range(first, last, step, eager=True)
        if len(starts) <= _MOST_PERIODS:
            break
    labels = starts.dt.to_string(_PERIODS.get(step, "from %Y"))
    edges = [*starts.cast(pl.Int32), starts.tail(1).dt.offset_by(step).cast(pl.Int32)[0]]
    return Facet(column, "date", ["earlier", *labels, "later", "(empty)"], edges, form)
