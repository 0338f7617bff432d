"""Filled templates: a row for each frame in each document, with its slots as columns."""

from collections.abc import Sequence

import polars as pl

from profinder.extractions.rows import PHRASE, circumstances, listed
from profinder.store.tables import Partition, join, look_up, row_numbers
from profinder.trained.assignments import IS_CONTENT, shares
from profinder.trained.description import Frame

TEMPLATE_COLUMNS = ("doc_id", "frame", "frame_name", "share", "events", "time", "place")
_INSTANCE = ["document", "frame"]
_DOUBT = pl.when(pl.col("modality") != "asserted").then(" (" + pl.col("modality") + ")").otherwise(pl.lit(""))
MARK = pl.when("negated").then(pl.lit(" (negated)")).otherwise(_DOUBT)


def slot_columns(frame: Frame) -> dict[str, str]:
    """Each slot's column in a template, busiest first. Slots that have one name share a column."""
    slots = sorted(frame.slots, key=lambda slot: -slot.count)
    return {slot.id: f"{frame.id}: {slot.name}" for slot in slots}


def columns_of(frames: Sequence[Frame]) -> list[str]:
    return [
        *TEMPLATE_COLUMNS,
        *dict.fromkeys(column for frame in frames for column in slot_columns(frame).values()),
    ]


def templates(partition: Partition, frames: Sequence[Frame]) -> pl.DataFrame:
    """`document` and `columns_of(frames)`, wherever one of them has a filled slot.

    What did not happen is marked, and a pronoun gives way to its entity's name.
    """
    clauses, names = partition.clauses, {frame.id: frame.name for frame in frames}
    column_of = {slot: column for frame in frames for slot, column in slot_columns(frame).items()}
    filled = partition.arguments.filter("modelled", IS_CONTENT, pl.col("frame").is_in(list(names)))
    filled = filled.with_columns(
        column=look_up(filled["slot"], column_of),
        mark=clauses.select(MARK).to_series().gather(row_numbers(clauses, filled, "clause")),
        name=partition.entities["name"].gather(row_numbers(partition.entities, filled, "entity")),
    )
    filled = filled.with_columns(
        text=pl.when(pl.col("lemma") != pl.col("referent"), pl.col("determiner").str.contains("PRP"))
        .then("name")
        .otherwise("text")
    )
    cells = listed(filled, [*_INSTANCE, "column"], PHRASE + pl.col("mark"))
    slots = columns_of(frames)[len(TEMPLATE_COLUMNS) :]
    rows = cells.pivot("column", slots, index=_INSTANCE, values="cell")

    verb = pl.col("lemma").str.replace_all("_", " ", literal=True)
    events = listed(clauses, _INSTANCE, pl.when("negated").then("not " + verb).otherwise(verb + _DOUBT))
    for more in (
        events.rename({"cell": "events"}),
        circumstances(partition.arguments, _INSTANCE),
        shares(partition),
    ):
        rows = join(rows, more, _INSTANCE)
    return rows.with_columns(
        pl.col("share").round(4),
        doc_id=partition.documents["doc_id"].gather(partition.place(rows)),
        frame_name=look_up(rows["frame"], names),
    ).select("document", *columns_of(frames))
