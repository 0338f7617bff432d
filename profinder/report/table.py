"""The table that the report opens on, as `train` or `fill` made it, with the user's own columns after it."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import polars as pl

from profinder.columns.cell import Cell
from profinder.columns.column import Column
from profinder.columns.learner import ColumnLearner
from profinder.readers.table import plain
from profinder.readers.tabulation import writable
from profinder.table.table import Row, Table, is_yes
from profinder.text.english.values import convert, read_value, resolve_date
from profinder.text.tabulation import date_order

Scale = Literal["category", "count", "number", "date", "time"]
WRITTEN = "date written"
MOST_OWN, LONGEST_OWN = 60, 200
"""The most of the user's columns that the table has, and the length of the longest value in one."""
_TYPED_SHARE, _TRIED = 0.8, 200  # A user's column is of dates or numbers if this share of so many cells is.
_MOST_OFFERS = 3
_SCALES: dict[str | None, Scale] = {
    "count": "count", "measure": "number", "money": "number", "date": "date", "time": "time",
}  # fmt: skip
LINES = pl.Schema({
    "document": pl.Int64(), "incident": pl.Int64(), "doc_id": pl.String(), "cells": pl.List(pl.String),
    "spans": pl.List(pl.List(pl.Int64)), "typed": pl.List(pl.Int64), "offers": pl.String(),
})  # fmt: skip


class Heading(NamedTuple):
    """A column. With no `scale`, its cells decide.

    Attributes:
        id: What an edit calls it, if it can be renamed.
        separator: What stands between the values of a cell that may have several.
        quality: For a column of `fill`, its line of `quality.csv`.
        asks: For a column of the codebook: its question, its type, its labels, and whether it is a screen.
        is_main: False for a column that only some frames' tables have.
    """

    title: str
    scale: Scale | None = None
    id: str | None = None
    separator: str | None = None
    quality: Mapping[str, Any] | None = None
    asks: Mapping[str, Any] | None = None
    is_main: bool = True
    is_own: bool = False


def headings_of(table: Table, quality: Mapping[str, Mapping[str, Any]]) -> list[Heading]:
    """The first is always the kind. `quality` has each column's line of `quality.csv`, after `fill`."""
    ids = {title: id for id, title in table.trained.labels.items() if id[0] == "C" and not quality}
    main = table.shown().columns
    headings = [
        Heading(
            title,
            _SCALES.get(column.spec.type, "category"),
            ids.get(title),
            _separator(column),
            quality.get(title),
            _asks(column),
            title in main,
        )
        for title, column in table.columns.items()
    ]
    if (first := next(iter(table.columns.values())).spec.induced) and first.sources == ["kind"]:
        return headings
    return [Heading("kind of document" if "kind" in table.columns else "kind", "category"), *headings]


def _asks(column: Column) -> dict[str, Any]:
    spec = column.spec
    labels = list(spec.labels) or (["yes", "no"] if spec.type == "yes_no" else [])
    if isinstance(column, ColumnLearner) and column.format.is_closed:
        labels = column.format.stock
    yes = [label for label in labels if is_yes(label)] if spec.screen else None
    return {"question": spec.question, "type": spec.type, "labels": labels, "passes": yes}


def _separator(column: Column) -> str | None:
    return (
        column.format.separator if isinstance(column, ColumnLearner) else "; " if column.spec.many else None
    )


def own_headings(names: Iterable[str], taken: Sequence[Heading]) -> list[Heading]:
    titles = {"doc_id", *(heading.title for heading in taken)}
    return [Heading(writable(f"metadata.{name}" if name in titles else name), is_own=True) for name in names]


def tabulated(
    rows: Sequence[Row], headings: Sequence[Heading], documents: pl.DataFrame, own: Sequence[str]
) -> pl.DataFrame:
    """These documents' rows as `LINES` of text, each with the `own` columns and then the document's date.

    A span is its column's place, its start and end, and its percent. `typed` has the places of the cells
    that are no guesses. An offer is its column's place, its value, its span and its percent.
    """
    after = {
        number: [*map(json.loads(metadata).get, own), date]
        for number, metadata, date in documents["document", "metadata", "date"].iter_rows()
    }
    lines = []
    for incident, by_title in (row for row in rows if row.incident.document in after):
        cells = [Cell(incident.kind, 1.0)] * (len(headings) - len(by_title)) + list(by_title.values())
        spans = [
            [at, one.start, one.end, round(100 * one.probability)]
            for at, cell in enumerate(cells)
            for one in cell.evidence
        ]
        typed = [at for at, cell in enumerate(cells) if cell.status != "guessed"]
        offers = [
            [at, shown(one.value), one.start, one.end, round(100 * one.probability)]
            for at, cell in enumerate(cells)
            for one in cell.offers[:_MOST_OFFERS]
        ]
        values = list(map(shown, (*(cell.value for cell in cells), *after[incident.document])))
        lines.append((*incident[:3], values, spans, typed, json.dumps(offers)))
    return pl.DataFrame(dict(zip(LINES, zip(*lines, strict=True), strict=False)) or None, LINES)


def shown(value: object) -> str:
    """A cell as text."""
    if isinstance(value := plain(value), list):
        return "; ".join(map(shown, value))
    if value is None:
        return ""
    return writable(json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)).strip()


def packed_columns(lines: pl.DataFrame, headings: Sequence[Heading]) -> list[dict[str, Any]]:
    """Each column with its different `values`, each row's place among them, and their `keys` on its scale."""
    columns = []
    for at, heading in enumerate(headings):
        cells = lines["cells"].list.get(at)
        values = cells.unique(maintain_order=True).to_list()
        if heading.is_own and not any(values):
            continue
        scale = heading.scale or _scale(
            [cell for cell in cells.gather_every(1 + len(cells) // _TRIED) if cell]
        )
        parts = [value.split(heading.separator) if heading.separator else [value] for value in values]
        columns.append(
            heading._asdict()
            | {"scale": scale, "values": values, "codes": cells.cast(pl.Enum(values)).to_physical().to_list()}
            | {"place": at, "keys": None if scale == "category" else _keys(parts, scale)}
        )
    return columns


def _scale(cells: Sequence[str]) -> Scale:
    are_codes = any(re.match(r"0\d+$", cell) for cell in cells)
    scales: tuple[Scale, ...] = ("number", "time", "date")
    fits = (s for s in scales if sum(map(bool, _keys([[c] for c in cells], s))) >= _TYPED_SHARE * len(cells))
    return next(fits, "category") if cells and not are_codes else "category"


def _keys(cells: Sequence[Sequence[str]], scale: Scale) -> list[list[float]]:
    """Each cell's values as numbers: in the commonest unit, in hours, or in months since the year 0."""
    texts = {text for cell in cells for text in cell if text}
    if scale == "date":
        order = date_order(texts)
        found = {
            text: _months(resolve_date(re.sub(r"[T ]\d\d?:\d\d.*", "", text), order=order)) for text in texts
        }
    elif scale == "time":
        clocks = {text: value.time for text in texts if (value := read_value(text)) and value.time}
        found = {text: int(clock[:2]) + int(clock[3:5]) / 60 for text, clock in clocks.items()}
    else:
        amounts = {text: amount for text in texts if (amount := _amount(text))}
        [(usual, _)] = Counter(unit for _, unit in sorted(amounts.values()) if unit).most_common(1) or [
            ("", 0)
        ]
        found = {text: convert(n, unit, usual) if unit else n for text, (n, unit) in amounts.items()}
    return [[key for text in cell if (key := found.get(text)) is not None] for cell in cells]


def _amount(text: str) -> tuple[float, str] | None:
    if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text):
        return (float(text), "") if math.isfinite(float(text)) else None
    value = read_value(text)
    return (value.number, value.unit or "") if value and value.number is not None else None


def _months(iso: str | None) -> float | None:
    """A day is a 32nd of its month, which a float holds exactly."""
    parts = re.match(r"(\d{4})-(\d\d)(?:-(\d\d))?", iso or "")
    return 12 * int(parts[1]) + int(parts[2]) - 1 + (int(parts[3] or 1) - 1) / 32 if parts else None
