"""The report's own tables: the rows of the documents that it holds, and counts of the others'."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import polars as pl

from profinder.extractions.rows import SETTING
from profinder.store.tables import CLAUSE, Partition, row_numbers
from profinder.text.clause import CIRCUMSTANCE
from profinder.text.english.asked import is_a
from profinder.text.english.titles import SPEAKERS
from profinder.trained.description import SPELLINGS
from profinder.trained.ids import BACKGROUND

MONTH, AGE = "(month)", "(age)"
"""The units of a date, which is a count of months, and of a person's age."""
_THINGS = ["object", "place", "event", "other"]


class Rows(NamedTuple):
    """Tables in the order of their `document`."""

    documents: pl.DataFrame
    clauses: pl.DataFrame
    arguments: pl.DataFrame

    @classmethod
    def of(cls, partition: Partition) -> Self:
        of_content = pl.when(pl.col("frame") != BACKGROUND).then("frame")
        doers = partition.arguments.filter(pl.col("relation") == "nsubj")
        types = partition.entities["type"].gather(row_numbers(partition.entities, doers, "entity"))
        of_things = row_numbers(partition.clauses, doers.filter(types.is_in(_THINGS)), "clause")
        clauses = partition.clauses.select(
            *CLAUSE, "start", "end", "sentence_start", "sentence_end", "event", "negated", "modality",
            verb=pl.col("lemma").str.replace_all("_", " ", literal=True),
            is_noun=pl.col("form").str.starts_with("NN"),
            by_thing=pl.int_range(pl.len()).is_in(pl.Series(of_things, dtype=pl.Int64).implode()),
            after=of_content.forward_fill().shift().over("document"),
        )  # fmt: skip
        return cls(
            partition.documents["document", "doc_id", "text", "metadata"], clauses, _arguments(partition)
        )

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
    of_clause = partition.clauses[row_numbers(partition.clauses, arguments, "clause")]
    name = pl.lit(entities["name"].str.replace_all(r"\s+", " "))
    is_elsewhere = pl.col("head_start") != pl.lit(entities["head_start"])
    year, month = (pl.col("value_date").str.extract(r"^(\d{4})-(\d\d)", group).cast(int) for group in (1, 2))
    values = {MONTH: 12 * year + month - 1, AGE: pl.lit(entities["age"])}
    word = pl.col("referent").replace(SPELLINGS | SPEAKERS).str.replace_all("_", " ", literal=True)
    filler = pl.when("is_name").then(name).otherwise(word)
    # "From the edge of the roof" counts as the roof.
    has_whole = (pl.col("relation").shift(-1) == pl.col("relation") + ".prep_of") & (
        pl.col("relation").str.starts_with("prep_") & (pl.col("end").shift(-1) <= pl.col("end"))
    )
    nouns = arguments.filter(has_whole)["lemma"].unique()
    is_part = has_whole & pl.col("lemma").is_in([n for n in nouns if is_a(n, "location") or is_a(n, "part")])
    return arguments.select(
        *CLAUSE, "start", "end", "head_start", "head_end", "relation", "slot",
        event=of_clause["event"],
        happened=~of_clause["negated"] & (of_clause["modality"] == "asserted"),
        is_setting=SETTING,
        entity=pl.when(is_elsewhere).then(name),
        filler=pl.when(is_part).then(filler.shift(-1)).otherwise(filler),
        number=pl.coalesce("value_number", *values.values()),
        unit=pl.coalesce(
            pl.when(pl.col("value_number").is_not_null()).then(pl.col("value_unit").fill_null("")),
            *(pl.when(value.is_not_null()).then(pl.lit(unit)) for unit, value in values.items()),
        ),
    )  # fmt: skip


class Counts(NamedTuple):
    """Tables with a `count` of the rows that agree in its other columns.

    Attributes:
        documents: By `frame`, where null is any. A document has a frame if it fills one of its slots.
        orders: Documents that mention the event `first` before `then`, of the same frame.
    """

    documents: pl.DataFrame
    clauses: pl.DataFrame
    arguments: pl.DataFrame
    orders: pl.DataFrame

    @classmethod
    def of(cls, rows: Rows) -> Self:
        filled = rows.arguments.filter(pl.col("slot").is_not_null())
        has = filled.select("document", frame=_frame_of("slot")).unique()
        every = rows.documents.select("document", frame=pl.lit(None, pl.String))
        return cls(
            _counted(pl.concat([has, every]).select("frame")),
            _counted(rows.clauses["event", "verb", "after"]),
            _counted(filled["event", "slot", "filler", "unit", "number", "happened"]),
            _counted(_orders(rows.clauses)),
        )

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> Self:
        return cls(*(summed(pl.concat(tables)) for tables in zip(*parts, strict=True)))


def summed(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.exclude("count")).sum()


def _counted(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.all()).agg(count=pl.len().cast(int))


def _frame_of(member: str) -> pl.Expr:
    return pl.col(member).str.extract(r"^(\w+)")


def _orders(clauses: pl.DataFrame) -> pl.DataFrame:
    mentions = (
        clauses.group_by("document", "event")
        .agg(pl.col("clause").min())
        .with_columns(frame=_frame_of("event"))
    )
    mentions = mentions.filter(pl.col("frame") != BACKGROUND)
    pairs = mentions.join(mentions, on=["document", "frame"]).filter(
        pl.col("clause") < pl.col("clause_right")
    )
    return pairs.select(first="event", then="event_right")
