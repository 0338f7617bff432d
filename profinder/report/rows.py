"""The report's own tables: the rows of the documents that it holds, and counts of the others'."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import polars as pl

from profinder.report.facets import Facet, codes
from profinder.store.tables import CLAUSE, Partition, join, row_numbers
from profinder.table.frame_incidents import FrameIncident
from profinder.table.rows import SETTING
from profinder.text.clause import CIRCUMSTANCE
from profinder.text.english.titles import SPEAKERS
from profinder.trained.description import SPELLINGS, Frame
from profinder.trained.ids import BACKGROUND

MONTH, AGE = "(month)", "(age)"
"""The units of a date, which is a count of months, and of a person's age."""

_INCIDENTS = pl.Schema({
    "document": pl.Int64(), "frame": pl.String(), "cells": pl.List(pl.String), "sentences": pl.List(pl.Int64),
})  # fmt: skip


class Rows(NamedTuple):
    """Tables in the order of their `document`. A document's `facets` are its kind's number and its codes."""

    documents: pl.DataFrame
    clauses: pl.DataFrame
    arguments: pl.DataFrame
    incidents: pl.DataFrame

    @classmethod
    def of(cls, partition: Partition, incidents: Sequence[FrameIncident], facets: Sequence[Facet]) -> Self:
        documents, clauses = partition.documents, partition.clauses
        kind = pl.col("kind").str.slice(1).cast(pl.Int32).fill_null(1) - 1
        of_content = pl.when(pl.col("frame") != BACKGROUND).then("frame")
        found = [
            (
                incident.document,
                incident.frame,
                ["" if cell is None else str(cell) for cell in incident.cells[1:-1]],
                incident.sentences,
            )
            for incident in incidents
        ]
        return cls(
            documents.select(
                "document", "doc_id", "text", "metadata",
                facets=pl.concat_list(kind, *map(pl.lit, codes(facets, documents))),
            ),
            clauses.select(
                *CLAUSE, "start", "end", "sentence_start", "sentence_end", "event", "negated", "modality",
                verb=pl.col("lemma").str.replace_all("_", " ", literal=True),
                after=of_content.forward_fill().shift().over("document"),
            ),
            _arguments(partition),
            pl.DataFrame(found, _INCIDENTS, orient="row"),
        )  # fmt: skip

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> Self:
        return cls(*map(pl.concat, zip(*parts, strict=True)))

    def split(self, numbers: pl.Series) -> tuple["Rows", "Rows"]:
        """The rows of the documents with these numbers, and the rows of the others."""
        is_chosen = pl.col("document").is_in(numbers.implode())
        return Rows(*(table.filter(is_chosen) for table in self)), Rows(
            *(table.remove(is_chosen) for table in self)
        )


def _arguments(partition: Partition) -> pl.DataFrame:
    """The arguments to show. One that is in no slot is still shown in its document."""
    arguments = partition.arguments.filter(pl.col("modelled") | pl.col("link").is_in(["", CIRCUMSTANCE]))
    entities = partition.entities[row_numbers(partition.entities, arguments, "entity")]
    name = pl.lit(entities["name"].str.replace_all(r"\s+", " "))
    is_elsewhere = pl.col("head_start") != pl.lit(entities["head_start"])
    year, month = (pl.col("value_date").str.extract(r"^(\d{4})-(\d\d)", group).cast(int) for group in (1, 2))
    values = {MONTH: 12 * year + month - 1, AGE: pl.lit(entities["age"])}
    word = pl.col("referent").replace(SPELLINGS | SPEAKERS).str.replace_all("_", " ", literal=True)
    return arguments.select(
        *CLAUSE, "start", "end", "head_start", "head_end", "relation", "slot",
        event=partition.clauses["event"].gather(row_numbers(partition.clauses, arguments, "clause")),
        is_setting=SETTING,
        entity=pl.when(is_elsewhere).then(name),
        filler=pl.when("is_name").then(name).otherwise(word),
        number=pl.coalesce("value_number", *values.values()),
        unit=pl.coalesce(
            pl.when(pl.col("value_number").is_not_null()).then(pl.col("value_unit").fill_null("")),
            *(pl.when(value.is_not_null()).then(pl.lit(unit)) for unit, value in values.items()),
        ),
    )  # fmt: skip


class Counts(NamedTuple):
    """Tables with a `count` of the rows that agree in its other columns.

    Attributes:
        documents: By `facet`, `value` and `frame`, where null is any. A document has a frame if one of its
            arguments fills a slot of it.
        kinds: Documents, by `facet`, `value` and `kind`.
        orders: Documents that mention the event `first` before `then`, for neighbours in a script.
    """

    documents: pl.DataFrame
    kinds: pl.DataFrame
    clauses: pl.DataFrame
    arguments: pl.DataFrame
    incidents: pl.DataFrame
    orders: pl.DataFrame

    @classmethod
    def of(cls, rows: Rows, frames: Sequence[Frame]) -> Self:
        filled = rows.arguments.filter(pl.col("slot").is_not_null())
        has = filled.select("document", frame=pl.col("slot").str.extract(r"^(\w+)")).unique()
        values = rows.documents.select("document", value="facets", kind=pl.col("facets").list.first())
        values = values.explode("value").drop_nulls()
        values = values.with_columns(facet=pl.int_range(pl.len()).over("document"))
        crossed = [join(values, has, "document", "inner"), values.with_columns(frame=pl.lit(None, pl.String))]
        return cls(
            _counted(pl.concat(crossed)["facet", "value", "frame"]),
            _counted(values["facet", "value", "kind"]),
            _counted(rows.clauses["event", "verb", "after"]),
            _counted(filled["event", "slot", "filler", "unit", "number"]),
            _counted(rows.incidents.select("frame")),
            _counted(_orders(rows.clauses, frames)),
        )

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> Self:
        return cls(*(summed(pl.concat(tables)) for tables in zip(*parts, strict=True)))


def summed(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.exclude("count")).sum()


def _counted(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.all()).agg(count=pl.len().cast(int))


def _orders(clauses: pl.DataFrame, frames: Sequence[Frame]) -> pl.DataFrame:
    steps = {pair for frame in frames for order in (frame.script, frame.outline) for pair in pairwise(order)}
    both = sorted(steps | {(then, first) for first, then in steps})
    pairs = pl.DataFrame(both, {"first": pl.String, "then": pl.String}, orient="row")
    mentions = clauses.group_by("document", "event").agg(pl.col("clause").min())
    found = pairs.join(mentions, left_on="first", right_on="event")
    found = found.join(mentions, left_on=["document", "then"], right_on=["document", "event"])
    return found.filter(pl.col("clause") < pl.col("clause_right"))["first", "then"]
