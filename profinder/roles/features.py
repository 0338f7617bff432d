"""What a role's filler emits: its caseframes, the chain's events and slots, and how it comes in."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from profinder.roles.participants import IS_ENTITY, Participants
from profinder.store.tables import join

ANCHOR, FIRST = "anchor", "first"
"""The groups that roles start from, which EM doesn't weigh: "buy>dobj actor", and being first of a sort."""
CALLED = "called"
"""The relation of a value to the noun before it."""
_SENTENCE = 100  # In characters.
_MOST_STEPS, _MOST_MENTIONS = 7, 4


class Group(NamedTuple):
    """Features of a participant's mentions, or of its first. Groups overlap, so each weighs under 1."""

    weight: float
    of_mentions: pl.Expr | None = None
    of_first: pl.Expr | None = None


_RELATION, _TYPE, _OF_SORT = pl.col("relation"), pl.col("type"), " " + pl.col("sort")
_DATE_SHAPE = pl.col("value").str.replace_all(r"\d", "0")
GROUPS = {
    ANCHOR: Group(
        0, pl.col("verb") + ">" + pl.col("core") + _OF_SORT, pl.col("called") + f">{CALLED}" + _OF_SORT
    ),
    FIRST: Group(0, of_first=pl.when("is_first").then("sort")),
    "caseframe": Group(0.6, pl.col("caseframe")),
    "relation": Group(0.4, _RELATION.str.replace(r"^.*\.", ".")),
    "event": Group(0.3, pl.col("decoded_event") + ">" + _RELATION),
    "slot": Group(0.3, pl.col("decoded_slot")),
    "head": Group(
        0.4,
        pl.when(~IS_ENTITY, ~_TYPE.is_in(["number", "time"])).then("referent"),
        pl.when("is_name").then(pl.lit("<name>")).otherwise("referent"),
    ),
    "type": Group(0.7, of_first=pl.coalesce(_TYPE + " " + pl.col("is_name").cast(str), _DATE_SHAPE)),
    "sort": Group(0.6, of_first=pl.when(IS_ENTITY).then("sort")),
    "determiner": Group(0.5, of_first=pl.col("determiner")),
    "rank": Group(0.7, of_first=(pl.col("rank") + 1).log(1.6).floor().clip(0, _MOST_STEPS)),
    "position": Group(0.3, of_first=(pl.col("position") / _SENTENCE + 1).log(2).floor().clip(0, _MOST_STEPS)),
    "mentions": Group(0.3, of_first=pl.col("n_mentions").clip(1, _MOST_MENTIONS)),
    "before": Group(0.3, of_first=pl.col("before")),
    "two_before": Group(0.3, of_first=pl.col("two_before")),
    "after": Group(0.2, of_first=pl.col("after")),
}


def features_of(participants: Participants) -> pl.DataFrame:
    """Each `item` with each of its features, and the `group` that the `feature` is in."""
    mentions = join(participants.mentions, participants.table["item", "sort"], "item")
    parts = (
        table.select("item", group=pl.lit(name), feature=f"{name}:" + feature.cast(str))
        for name, group in GROUPS.items()
        for table, feature in ((mentions, group.of_mentions), (participants.table, group.of_first))
        if feature is not None
    )
    return pl.concat(parts).drop_nulls().unique(maintain_order=True)


def feature_matrix(features: pl.DataFrame, ids: Mapping[str, int], n_items: int) -> csr_array:
    """Items by features. Several of one group each count for less, or many mentions would drown the rest."""
    known = features.with_columns(
        id=pl.col("feature").replace_strict(ids, default=None, return_dtype=pl.Int64)
    )
    size = pl.when(pl.col("group") == ANCHOR).then(1).otherwise(pl.len().over("item", "group"))
    entries = known.drop_nulls("id").select(value=size.pow(-0.5), row="item", column="id")
    values, rows, columns = (column.to_numpy() for column in entries)
    return csr_array((values.astype(np.float32), (rows, columns)), (n_items, len(ids)))
