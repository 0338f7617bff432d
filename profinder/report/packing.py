"""A digest as the columns of numbers that the page reads. `page/corpus.js` is the other side."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from profinder.report.digest import Digest
from profinder.report.rows import MONTH, summed
from profinder.report.table import Heading, packed_columns, shown
from profinder.review.record import text_digest
from profinder.store.tables import join, row_numbers
from profinder.trained.description import Frame

_LEVELS = ((2, 4), (3, 3), (10, 3), (30, 2), (300, 2), (10**9, 1))
"""Ever coarser: the uses that a filler needs to be listed, and the digits that a number keeps."""
_ALWAYS_LISTED = 10
_FILLER = ("slot", "filler")


def packed(
    digest: Digest, headings: Sequence[Heading], frames: Sequence[Frame], most_counts: int
) -> dict[str, Any]:
    """Words and ids are places in lists, and -1 is none. Offsets are from a nearby one, which packs well."""
    (documents, clauses, arguments), rest, lines = digest.held, digest.rest, digest.lines
    arguments, other_arguments, digits = _coarsened(arguments, rest.arguments, most_counts)
    lists = {
        "frame": [frame.id for frame in frames],
        "event": [event.id for frame in frames for event in frame.events],
        "slot": [slot.id for frame in frames for slot in frame.slots],
        **{name: _vocabulary(name, arguments, other_arguments) for name in ("filler", "unit")},
        **{name: _vocabulary(name, arguments) for name in ("entity", "relation")},
        "verb": _vocabulary("verb", clauses, rest.clauses),
        "modality": _vocabulary("modality", clauses),
    }
    alike = {"after": "frame", "first": "event", "then": "event"}

    def columns(table: pl.DataFrame) -> dict[str, list[Any]]:
        def coded(column: pl.Series) -> pl.Series:
            if (listed := lists.get(alike.get(column.name, column.name))) is None:
                return column.cast(pl.Int8) if column.dtype == pl.Boolean else column
            return column.cast(pl.Enum(listed)).to_physical().cast(int).fill_null(-1)

        return {column.name: coded(column).to_list() for column in table}

    def place(table: pl.DataFrame) -> pl.Expr:
        return _step(pl.lit(documents["document"].search_sorted(table["document"])))

    start, end, head, sentence = map(pl.col, ("start", "end", "head_start", "sentence_start"))
    clause = row_numbers(clauses, arguments, "clause")
    counts, is_held = (
        rest._replace(arguments=other_arguments),
        pl.col("document").is_in(documents["document"].implode()),
    )
    held = lines.select(pl.when(is_held).then(name) for name in ("spans", "offers"))
    return {
        "words": {name: words for name, words in lists.items() if name not in ("frame", "event", "slot")},
        "digits": digits,
        "documents": {
            "id": documents["doc_id"].to_list(),
            "text": documents["text"].to_list(),
            "digest": list(map(text_digest, documents["text"])),
            **_metadata(documents["metadata"]),
        },
        "clauses": columns(clauses.select(
            "event", "verb", "negated", "modality", isNoun="is_noun", byThing="by_thing",
            document=place(clauses), sentence=_step(sentence),
            sentenceEnd=_step(pl.col("sentence_end")), start=start - sentence, length=end - start,
        )),
        "arguments": columns(arguments.select(
            "slot", "filler", "unit", "relation", "entity", "happened", isSetting="is_setting",
            clause=_step(pl.lit(clause)),
            head=head - pl.lit(clauses["start"].gather(clause)), length=pl.col("head_end") - head,
            before=head - start, beyond=end - pl.col("head_end"),
        )) | {"number": arguments["number"].drop_nulls().to_list()},
        "table": {
            "id": lines["doc_id"].to_list(),
            "columns": packed_columns(lines, headings),
            "spans": held["spans"].to_list(),
            "offers": [json.loads(row or "[]") for row in held["offers"]],
            "incident": lines["incident"].to_list(),
            "typed": lines["typed"].to_list(),
        },
        "rest": {name: columns(counted.sort(pl.all())) for name, counted in counts._asdict().items()},
    }  # fmt: skip


def _step(values: pl.Expr) -> pl.Expr:
    return values.cast(int).diff().fill_null(values.cast(int))


def _vocabulary(name: str, *tables: pl.DataFrame) -> list[str]:
    counts = pl.concat([table[name] for table in tables]).drop_nulls().value_counts()
    return counts.sort("count", name, descending=[True, False])[name].to_list()


def _metadata(encoded: pl.Series) -> dict[str, Any]:
    rows = [json.loads(metadata) for metadata in encoded]
    names = list(dict.fromkeys(name for row in rows for name in row))
    places = {name: at for at, name in enumerate(names)}
    cells = [[[places[key], text] for key, value in row.items() if (text := shown(value))] for row in rows]
    return {"columns": list(map(shown, names)), "cells": cells}


def _coarsened(
    held: pl.DataFrame, rest: pl.DataFrame, most: int
) -> tuple[pl.DataFrame, pl.DataFrame, int | None]:
    """Keeps the counts of the left-out arguments to `most` rows, by pooling rare fillers and rounding numbers
    down. The held rows get the same, so that every count on the page is still that of the whole corpus."""
    if len(rest) <= most:
        return held, rest, None
    uses = summed(
        pl.concat([held.select(*_FILLER, count=pl.lit(1, pl.Int64)), rest.select(*_FILLER, "count")])
    )
    uses = uses.sort("count", "filler", descending=[True, False])
    is_first = pl.int_range(pl.len()).over("slot") < _ALWAYS_LISTED
    for least, digits in _LEVELS:
        listed = uses.filter((pl.col("count") >= least) | is_first).select(*_FILLER, listed=True)
        if len(counts := summed(_pooled(rest, listed, digits))) <= most:
            break
    return _pooled(held, listed, digits), counts, digits


def _pooled(table: pl.DataFrame, listed: pl.DataFrame, digits: int) -> pl.DataFrame:
    number = pl.col("number")
    step = pl.lit(10.0).pow(number.abs().log10().floor() + 1 - digits)
    rounded = ((number / step + 1e-9).floor() * step).round_sig_figs(digits)
    return join(table, listed, _FILLER).select(
        pl.exclude("filler", "number", "listed"),
        filler=pl.when("listed").then("filler"),
        number=pl.when((number == 0) | (pl.col("unit") == MONTH)).then(number).otherwise(rounded),
    )
