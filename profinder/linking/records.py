"""What linking needs of each row of the table. A run stores these records, for later runs to link to."""

import json
import re
from collections.abc import Sequence

import polars as pl

from profinder.columns.cell import Cell
from profinder.columns.quality import is_zero
from profinder.incidents.segmentation import ROW
from profinder.incidents.stated import Stated
from profinder.linking.terms import terms_of
from profinder.readers.table import INCIDENT_ID, as_text, fold, plain
from profinder.store.cache import digest
from profinder.store.tables import Partition, join
from profinder.table.table import Row, Table
from profinder.text.english.questions import PLACEHOLDER

RECORDS = pl.Schema({
    "document": pl.Int64(),  # Its place in this run's corpus. It is null for an earlier run's report.
    "incident": pl.Int64(), "doc_id": pl.String(), "written": pl.Date(),
    "digest": pl.String(),  # Of its text and its date, by which a later run knows it.
    "incident_id": pl.String(), "is_given": pl.Boolean(),  # Whether the user chose that id.
    "cells": pl.String(),  # As JSON, by title: the value, its probability, and whether the text states it.
    "terms": pl.List(pl.UInt32), "weights": pl.List(pl.Float32),
})  # fmt: skip


def records_of(table: Table, assigned: Partition, rows: Sequence[Row]) -> pl.DataFrame:
    """The `RECORDS` of a partition's rows. A text that is irrelevant, or has no words, gets none.

    A main incident's id is the one in the input's own column of ids, if there is one.
    """
    stated = Stated.of(assigned, table.unasserted)
    documents = stated.partition.documents["document", "text", "date", "metadata"]
    texts, found = {number: rest for number, *rest in documents.iter_rows()}, []
    for incident, cells in rows:
        text, written, metadata = texts[incident.document]
        if incident.is_relevant and re.search(r"\w", text):
            own = (cell for name, cell in json.loads(metadata).items() if fold(name) == fold(INCIDENT_ID))
            given = typed_id(next(own, None)) if incident.number == 1 else None
            values = json.dumps(
                {title: _stored(cell) for title, cell in cells.items() if cell.value is not None}
            )
            key = digest(re.sub("[^A-Za-z0-9]", "", text), written)[:20]
            found.append((*incident[:3], written, key, given, given is not None, values))
    own_columns = pl.DataFrame(found, dict(list(RECORDS.items())[:-2]), orient="row")
    return join(own_columns, terms_of(stated), ROW).with_columns(pl.col("terms", "weights").fill_null([]))


def typed_id(cell: object) -> str | None:
    """An id as a user may have typed it. A dash or "n/a" is none."""
    text = as_text(cell)
    return None if not text or PLACEHOLDER.fullmatch(text) else text


def _stored(cell: Cell) -> tuple[object, float, bool]:
    """A guessed 0 or "no" mostly stands for the text's silence."""
    is_typed = cell.status != "guessed"
    is_stated = (
        bool(cell.evidence) and not is_zero(as_text(cell.value)) and as_text(cell.value).lower() != "no"
    )
    return plain(cell.value), 1.0 if is_typed else min(cell.probability, 0.999), is_typed or is_stated
