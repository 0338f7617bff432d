"""An incident's entities and values, which are what can fill a role."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from jaxtyping import Float

from profinder.store.tables import CLAUSE, ENTITY, Partition, join, row_numbers
from profinder.text.clause import ANIMATE
from profinder.text.english import grammar
from profinder.text.english.lexicon import entry
from profinder.text.english.names import LEGAL_FORMS
from profinder.text.english.titles import quantity_name

ACTOR, THING, PLACE = ENTITY_SORTS = ("actor", "thing", "place")
"""What an entity is. A value's sort is `date`, `time`, `age`, `number`, its unit, or such as `volume`."""
IS_ENTITY = pl.col("sort").is_in(ENTITY_SORTS)
# Gallons and barrels measure the same things, while inches and miles don't.
_CONVERTED = ("volume", "weight", "area", "speed")
_NEARBY = 40  # The characters in which a phrase's neighbouring words are looked for.


class Participants(NamedTuple):
    """An assigned partition's entities, and then its values.

    Attributes:
        table: A row for each: its number as `item`, its `document`, `incident`, `kind` and `sort`, and the
            span of its first mention. `rank` is its place among the incident's entities, or its values of
            that sort. `is_first` is within a sort, where a place with "in" or "near" goes before others. A
            value is `called` "mileage" in "the mileage was 900".
        mentions: The arguments that are, or hold, each `item`, with their `verb` and `caseframe`.
        vectors: Those of the first mentions' heads in context. A value has that of the phrase that holds it.
    """

    table: pl.DataFrame
    mentions: pl.DataFrame
    vectors: Float[np.ndarray, "item size"]

    @classmethod
    def of(
        cls, partition: Partition, passages: pl.DataFrame | None = None, asides: pl.DataFrame | None = None
    ) -> Self:
        """`passages` have the `start` of each stretch of a `document`'s `incident`, where 0 is none.

        Without them, a text is one incident. The dates and the places at the `asides` are left out.
        """
        partition = _without(partition, passages, asides)
        arguments = _arguments(partition)
        entities, of_entities = _entities(mentions := arguments.drop("vector", strict=False))
        values, of_values = _values(partition, mentions, len(entities))
        table = _with_neighbours(pl.concat([entities, values], how="diagonal_relaxed"), partition)
        is_region = pl.col("is_name") & (pl.col("type") == "place") & (pl.col("before") == ",")
        table = table.with_columns(sort=pl.when(is_region).then(pl.lit(PLACE)).otherwise("sort"))
        kinds = partition.documents["kind"].str.slice(1).cast(pl.Int64).fill_null(1) - 1
        table = _ranked(table.with_columns(kind=kinds[partition.place(table)]))
        vectors = arguments["vector"].to_numpy() if "vector" in arguments else np.zeros((len(arguments), 0))
        with_none = np.pad(vectors, ((0, 1), (0, 0)))
        return cls(
            table,
            pl.concat([of_entities, of_values], how="diagonal_relaxed"),
            with_none[table["row"].fill_null(-1).to_numpy()],
        )


def _without(partition: Partition, passages: pl.DataFrame | None, asides: pl.DataFrame | None) -> Partition:
    """The partition with only those arguments and values that are of an `incident`."""

    def placed(table: pl.DataFrame, start: str) -> pl.DataFrame:
        if passages is None or asides is None:
            return table.with_columns(incident=pl.lit(1, pl.Int64))
        table = table.with_row_index().sort("document", start)
        table = table.join_asof(
            passages.rename({"start": "at"}),
            left_on=start,
            right_on="at",
            by="document",
            check_sortedness=False,
        )
        return join(
            table.filter(pl.col("incident") > 0).sort("index").drop("index", "at"),
            asides,
            ["document", "start"],
            "anti",
        )

    return replace(
        partition,
        arguments=placed(partition.arguments, "head_start"),
        values=placed(partition.values, "start"),
    )


def _arguments(partition: Partition) -> pl.DataFrame:
    clauses = partition.clauses[row_numbers(partition.clauses, partition.arguments, "clause")]
    arguments = partition.arguments.with_columns(
        *clauses["decoded_event", "negated", "modality", "form"],
        verb=clauses["lemma"],
        entity=_merged_names(partition),
    )
    # In "carried 500 gallons of diesel", the diesel is what was carried.
    outer = pl.col("relation").str.strip_suffix(".prep_of")
    is_measured = (
        (pl.col("value_unit").is_not_null() & (pl.col("relation") == outer)).any().over(*CLAUSE, outer)
    )
    arguments = arguments.with_columns(relation=pl.when(is_measured).then(outer).otherwise("relation"))
    return arguments.filter("modelled").with_columns(
        row=pl.int_range(pl.len()),
        caseframe=pl.col("verb") + ">" + pl.col("relation"),
        core=grammar.CORE_RELATION,
    )


def _merged_names(partition: Partition) -> pl.Series:
    """Each argument's entity, where a name that only shortens an earlier one is that one's."""
    named = join(partition.entities, partition.arguments.filter("is_name"), ENTITY, "semi")
    merged, full = {}, dict[tuple[object, ...], int]()
    for document, entity, name in named.sort("document", "start", "entity")[*ENTITY, "name"].iter_rows():
        words = name.lower().removeprefix("the ").split()
        merged[document, entity] = full.get((document, *words), entity)
        for size in range(1, len(words) + 1):
            full.setdefault((document, *words[:size]), merged[document, entity])
    keys = partition.arguments[ENTITY].iter_rows()
    return pl.Series([merged.get(key, key[1]) for key in keys], dtype=pl.Int64)


def _entities(arguments: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each entity by its first mention, and all their mentions."""
    type, is_name = pl.col("type"), pl.col("is_name")
    is_where = (type == "place") & grammar.IS_LOCATIVE
    mentions = arguments.filter(~type.is_in(["time", "number", "pronoun"])).with_columns(
        is_name=grammar.IS_NAME,
        is_where=is_where,
        is_in=grammar.IS_WHERE,
        item=pl.struct(*ENTITY, "incident").rank("dense").cast(pl.Int64) - 1,
    )
    in_order = mentions.sort("item", "head_start", "row")
    table = in_order.group_by("item", maintain_order=True).agg(
        pl.first(*ENTITY, "incident", "start", "end", "text", "referent", "type", "determiner", "row"),
        pl.any("is_name", "is_where", "is_in"),
        is_town=(pl.col("is_in") & ~pl.col("text").str.contains(r"\s") & (type != "person")).first(),
        acts=(pl.col("relation") == "nsubj").any(),
        n_mentions=pl.n_unique("head_start"),
        position=pl.first("head_start"),
    )
    artifacts = [noun for noun in table["referent"].unique() if "thing" in entry(noun)[0]]
    # The recogniser mistypes small places, takes a country that acts for a place, and "a Ford" for a firm.
    is_product = is_name & (type != "person") & pl.col("text").str.contains("^[Aa]n? ")
    is_artifact = ~is_name & (type == "organisation") & pl.col("referent").is_in(artifacts)  # "The line".
    is_firm = pl.col("referent").str.contains(f"^(?:{LEGAL_FORMS})$")
    is_place = (pl.col("is_where") | (pl.col("is_town") & ~pl.col("acts"))) & ~is_firm
    sort = pl.coalesce(
        pl.when(is_product | is_artifact).then(pl.lit(THING)),
        pl.when(is_name & is_place).then(pl.lit(PLACE)),
        pl.when(is_name | type.is_in(list(ANIMATE))).then(pl.lit(ACTOR)),
        pl.lit(THING),
    )
    return table.with_columns(sort=sort), mentions


def _values(partition: Partition, arguments: pl.DataFrame, first: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The values that could fill a cell, numbered from `first`, and the arguments whose phrases hold them."""
    stated, kind = partition.values.filter(~grammar.are_bounds(partition)), pl.col("kind")
    quantities = {unit: quantity_name(unit) for unit in stated["unit"].drop_nulls().unique()}
    unit = pl.col("unit").replace({unit: name for unit, name in quantities.items() if name in _CONVERTED})
    of_number = pl.when(kind.is_in(["age", "number"])).then(kind).otherwise(unit)
    parts = [
        stated.with_columns(sort=pl.lit("date"), value=grammar.DAY_OR_MONTH).drop_nulls("value"),
        stated.with_columns(sort=pl.lit("time"), value="time").drop_nulls("value"),
        stated.with_columns(sort=of_number, value=None).drop_nulls(["sort", "number"]),
    ]
    values = pl.concat(parts, how="vertical_relaxed").select(
        "document", "incident", "start", "end", "sort", "value", "number", "unit",
        position="start", item=first + pl.int_range(pl.len()),
    )  # fmt: skip
    holders = values.select("item", of="document", first="start", last="end").join_where(
        arguments,
        pl.col("of") == pl.col("document"),
        pl.col("start") < pl.col("last"),
        pl.col("first") < pl.col("end"),
    )
    holders = holders.drop("first", "last", "of").sort("item", "row")
    closest = holders.group_by("item").agg(pl.col("row").get((pl.col("end") - pl.col("start")).arg_min()))
    return join(values, closest, "item"), holders


def _with_neighbours(table: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    """With the words on either side of the first mention, which are right even where the parse is wrong."""
    texts = dict(partition.documents["document", "text"].iter_rows())
    sides = [
        (texts[at][max(start - _NEARBY, 0) : start], texts[at][end : end + _NEARBY])
        for at, start, end in table["document", "start", "end"].iter_rows()
    ]
    before, after = (
        side.str.to_lowercase().str.replace_all(r"\s+", " ").str.replace_all(r"\d+", "0")
        for side in pl.DataFrame(sides, {"before": str, "after": str}, orient="row")
    )
    counts = (pl.col("sort") == "number") & after.str.contains(
        r"^ (\w+ )?(\w+s|people)\b"
    )  # "A total of 4 homes".
    return table.with_columns(
        before=before.str.extract(r"(\w+|\S) ?$").fill_null("^"),
        two_before=before.str.extract(r"(\w+ \w+) ?$"),
        after=after.str.extract(r"^ ?((?:an? )?\w+|\S)").fill_null("$"),
        called=pl.when(~IS_ENTITY, ~counts).then(grammar.noun_before_value(before)),
    )


def _ranked(table: pl.DataFrame) -> pl.DataFrame:
    rivals = "document", "incident", pl.when(~IS_ENTITY).then("sort")
    table = table.sort("item")
    rank = pl.col("position").rank("ordinal").over(rivals).cast(pl.Int64) - 1
    precedence = pl.struct(
        is_aside=(pl.col("sort") == PLACE) & ~pl.col("is_in").fill_null(False), at="position"
    )
    is_first = precedence.rank("ordinal").over("document", "incident", "sort") == 1
    return table.with_columns(rank=rank, is_first=is_first)
