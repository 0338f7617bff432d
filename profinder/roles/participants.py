"""The entities and values of an incident, each with the features by which it is given a role."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl
import torch
from jaxtyping import Float

from profinder.features import contextual
from profinder.features.featuriser import Featuriser
from profinder.store.tables import ENTITY, Partition, join, row_numbers
from profinder.text.clause import ANIMATE
from profinder.text.english import grammar

ACTOR, PLACE, THING = ENTITY_SORTS = ("actor", "place", "thing")
"""What an entity is. A value's sort is `date`, `time`, `age`, or its unit."""
ANCHOR = "anchor"
"""The group of features such as "acquire>dobj actor", from which roles start."""
SORT = "sort"
_SENTENCE = 100  # In characters.
_NEARBY = 40  # The characters in which a phrase's neighbouring words are looked for.
_MOST_RANKS, _MOST_MENTIONS = 7, 4


class Participants(NamedTuple):
    """An assigned partition's entities, and then its values.

    Attributes:
        table: A row for each, with its number as `item`, its `document`, `incident`, `kind`, `sort`, and the span of its
            first mention. `rank` is the number of its sort's that come earlier; all entities count as one sort.
        mentions: The arguments that are, or hold, each `item`, with their `verb` and `caseframe`.
        features: Each `item` with each of its features, and the `group` that the feature is in.
        vectors: Those of the first mentions' heads in context. A value's is that of the phrase that holds it.
    """

    table: pl.DataFrame
    mentions: pl.DataFrame
    features: pl.DataFrame
    vectors: Float[np.ndarray, "item size"]

    @classmethod
    def of(
        cls, partition: Partition, featuriser: Featuriser, device: torch.device, starts: pl.DataFrame | None = None
    ) -> Self:
        """`starts` has the `start` of each `document`'s `incident`. Without it, a document is one incident."""
        arguments = _arguments(partition)
        entities, of_entities = _entities(arguments)
        values, of_values = _values(partition, arguments, len(entities))
        table = _ranked(pl.concat([entities, values], how="diagonal_relaxed"), starts)
        kinds = partition.documents["kind"].str.slice(1).cast(pl.Int64).fill_null(1) - 1
        table = _with_neighbours(table, partition).with_columns(kind=kinds[partition.place(table)])
        mentions = pl.concat([of_entities, of_values], how="diagonal_relaxed")
        vectors = contextual.argument_vectors(partition, featuriser.encoder, featuriser.projections, device)
        vectors = torch.nn.functional.pad(vectors, (0, 0, 0, 1))[table["row"].fill_null(-1).to_numpy().copy()]
        return cls(table, mentions, _features(table, mentions), vectors.numpy())


def _arguments(partition: Partition) -> pl.DataFrame:
    clauses = partition.clauses[row_numbers(partition.clauses, partition.arguments, "clause")]
    arguments = partition.arguments.with_columns(
        *clauses["event", "negated", "modality", "form"], verb=clauses["lemma"], verb_start=clauses["start"], verb_end=clauses["end"], label=clauses["text"].str.to_lowercase()
    )
    arguments = arguments.with_columns(entity=_merged_names(partition))
    arguments = arguments.filter("modelled").with_columns(row=pl.int_range(pl.len()))
    return arguments.with_columns(caseframe=pl.col("verb") + ">" + pl.col("relation"), core=grammar.CORE_RELATION)


def _merged_names(partition: Partition) -> pl.Series:
    """Each argument's entity, where a name that only shortens an earlier one is that one's."""
    named = join(partition.entities, partition.arguments.filter("is_name"), ENTITY, "semi").sort("document", "start")
    merged, full = {}, dict[tuple[int, ...], int]()
    for document, entity, name in named[*ENTITY, "name"].iter_rows():
        words = name.lower().removeprefix("the ").split()
        merged[document, entity] = full.get((document, *words), entity)
        for size in range(1, len(words) + 1):
            full.setdefault((document, *words[:size]), merged[document, entity])
    return pl.Series([merged.get(key, key[1]) for key in partition.arguments[ENTITY].iter_rows()], dtype=pl.Int64)


def _entities(arguments: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each entity by its first mention, and their mentions. "Five were hurt" has an entity, and "5 m" none."""
    kind, is_name = pl.col("type"), pl.col("is_name")
    mentions = arguments.filter(~kind.is_in(["time", "number", "pronoun"])).with_columns(
        is_name=grammar.IS_NAME,
        is_where=grammar.IS_WHERE & pl.col("text").str.contains(r"^\S+$"),  # The recogniser mistypes small places.
    )
    mentions = mentions.with_columns(item=pl.struct(ENTITY).rank("dense").cast(pl.Int64) - 1)
    first = pl.first(*ENTITY, "start", "end", "referent", "type", "determiner", "row", "is_where")
    table = mentions.sort("item", "head_start", "row").group_by("item", maintain_order=True)
    table = table.agg(first, is_name.any(), n_mentions=pl.n_unique("head_start"), position=pl.first("head_start"))
    is_place = is_name & ((kind == "place") | pl.col("is_where"))
    is_actor = kind.is_in(list(ANIMATE)) | is_name
    sort = pl.when(is_place).then(pl.lit(PLACE)).when(is_actor).then(pl.lit(ACTOR)).otherwise(pl.lit(THING))
    return table.with_columns(sort=sort), mentions


def _values(partition: Partition, arguments: pl.DataFrame, first: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The values that could fill a cell, and the arguments whose phrases hold them."""
    kind, date = pl.col("kind"), pl.col("date").str.replace(r"^-", "XXXX")  # As ISO 8601-2 has an unknown year.
    texts = dict(partition.documents["document", "text"].iter_rows())
    stated = partition.values.filter([not grammar.is_bound(texts[at], *rest) for at, *rest in partition.values["document", "start", "kind"].iter_rows()])
    values = pl.concat([
        stated.filter(date.str.contains(r"^(\d{4}-\d\d|\w{4}-\d\d-\d\d)$")).with_columns(sort=pl.lit("date"), value=date),
        stated.drop_nulls("time").with_columns(sort=pl.lit("time"), value="time"),
        stated.drop_nulls("number").with_columns(sort=pl.when(kind == "age").then(kind).otherwise("unit"), value=None).drop_nulls("sort"),
    ], how="vertical_relaxed")  # fmt: skip
    values = values.select("document", "start", "end", "sort", "value", "number", position="start")
    values = values.with_columns(item=first + pl.int_range(pl.len()))
    spans = values.select("document", "item", first="start", last="end")
    overlaps = (pl.col("start") < pl.col("last")) & (pl.col("first") < pl.col("end"))
    holders = spans.join_where(arguments.rename({"document": "of"}), pl.col("document") == pl.col("of"), overlaps)
    holders = holders.drop("first", "last", "of").sort("item", "row")
    closest = holders.group_by("item").agg(pl.col("row").get((pl.col("end") - pl.col("start")).arg_min()))
    return join(values, closest, "item"), holders


def _ranked(table: pl.DataFrame, starts: pl.DataFrame | None) -> pl.DataFrame:
    if starts is not None:
        table = table.sort("document", "start").join_asof(
            starts.sort("document", "start"), on="start", by="document", check_sortedness=False
        )
    table = table.sort("item").with_columns(incident=1 if starts is None else pl.col("incident").fill_null(1))
    family = pl.when(~pl.col("sort").is_in(ENTITY_SORTS)).then("sort")
    return table.with_columns(
        rank=pl.col("position").rank("ordinal").over("document", "incident", family).cast(pl.Int64) - 1,
        rivals=pl.len().over("document", "incident", family),
    )


def _with_neighbours(table: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    """With the words on either side of the first mention, which are right even where the parse is wrong."""
    texts = dict(partition.documents["document", "text"].iter_rows())
    spans = table["document", "start", "end"].rows()
    before = pl.Series([texts[at][max(start - _NEARBY, 0) : start] for at, start, _ in spans], dtype=pl.String)
    after = pl.Series([texts[at][end : end + _NEARBY] for at, _, end in spans], dtype=pl.String)
    before, after = (words.str.to_lowercase().str.replace_all(r"\s+", " ").str.replace_all(r"\d+", "0") for words in (before, after))
    return table.with_columns(
        before=before.str.extract(r"(\w+|\S) ?$").fill_null("^"),
        two_before=before.str.extract(r"(\w+ \w+) ?$"),
        after=after.str.extract(r"^ ?((?:an? )?\w+|\S)").fill_null("$"),
    )


def _features(table: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    relation, is_entity = pl.col("relation"), pl.col("sort").is_in(ENTITY_SORTS)
    mentions = join(mentions, table["item", "sort"], "item")
    of_mentions = {
        "caseframe": pl.col("caseframe"),
        ANCHOR: pl.col("verb") + ">" + pl.col("core") + " " + pl.col("sort"),
        "event": pl.col("event") + ">" + relation,
        "relation": relation.str.replace(r"^.*\.", "."),
        "slot": pl.col("slot"),
        "head": pl.when(~is_entity & (pl.col("type") != "number") & (pl.col("type") != "time")).then("referent"),
    }
    of_first = {
        "head": pl.when("is_name").then(pl.lit("<name>")).otherwise("referent"),
        "type": pl.coalesce(pl.col("type") + " " + pl.col("is_name").cast(str), pl.col("value").str.replace_all(r"\d", "0")),
        "determiner": pl.col("determiner"),
        "rank": (pl.col("rank") + 1).log(1.6).floor().clip(0, _MOST_RANKS),
        SORT: pl.col("sort"),
        "position": (pl.col("position") / _SENTENCE + 1).log(2).floor().clip(0, _MOST_RANKS),
        "mentions": pl.col("n_mentions").clip(1, _MOST_MENTIONS),
        **{name: pl.col(name) for name in ("before", "two_before", "after")},
    }
    parts = (
        source.select("item", group=pl.lit(group), feature=f"{group}:" + feature.cast(str))
        for source, features in ((mentions, of_mentions), (table, of_first))
        for group, feature in features.items()
    )
    return pl.concat(parts).drop_nulls().unique(maintain_order=True)
