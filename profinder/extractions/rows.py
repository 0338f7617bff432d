"""A row for each event and for each argument, as joins over an assigned partition."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from profinder.store.tables import CLAUSE, Partition, join, look_up, row_numbers
from profinder.text.clause import CIRCUMSTANCE, CORE_RELATIONS
from profinder.trained.assignments import IS_CONTENT

EXTRACTION_COLUMNS = (
    "doc_id", "frame", "frame_name", "event", "event_name", "slot", "slot_name", "probability", "specificity",
    "negated", "trigger_text", "trigger_start", "trigger_end", "argument_text", "argument_start",
    "argument_end", "argument_head", "argument_lemma", "argument_relation", "argument_type",
    "time", "place", "sentence_text", "sentence_start", "sentence_end",
    "modality", "entity", "entity_name", "entity_age", "value_number", "value_unit", "value_date",
    "time_iso", "value_time",
)  # fmt: skip
CIRCUMSTANCES = ("time", "place")
PHRASE = pl.col("text").str.replace_all(r"\s+", " ").str.strip_chars()
SETTING = (
    pl.col("type").is_in(CIRCUMSTANCES)
    & pl.col("link").is_in(["", CIRCUMSTANCE])
    & ~pl.col("relation").str.contains(rf"(^|\.)({'|'.join(CORE_RELATIONS)})$")
)
"""Whether an argument is its clause's time or place. A country that acts, or is acted on, is no place."""

_NESTED = ("trigger", "argument", "sentence")
_SPAN = ("text", "start", "end")


def events(partition: Partition, labels: Mapping[str, str]) -> pl.DataFrame:
    """A row a clause, with its document's id, its names, and its times, places and date."""
    clauses = partition.clauses
    named = [look_up(clauses[kind], labels).alias(f"{kind}_name") for kind in ("frame", "event")]
    doc_ids = partition.documents["doc_id"].gather(partition.place(clauses))
    return join(clauses.hstack([doc_ids, *named]), circumstances(partition.arguments, CLAUSE), CLAUSE)


def circumstances(arguments: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """The times, the places and the first date (`time_iso`) under each key."""
    settings = arguments.filter(SETTING)
    cells = listed(settings, [*keys, "type"], PHRASE).group_by(keys)
    found = cells.agg(
        pl.col("cell").filter(pl.col("type") == kind).first().alias(kind) for kind in CIRCUMSTANCES
    )
    return join(found, settings.group_by(keys).agg(time_iso=pl.col("value_date").drop_nulls().first()), keys)


def listed(table: pl.DataFrame, keys: Sequence[str], phrase: pl.Expr) -> pl.DataFrame:
    """For each key, a `cell` of its phrases in order, each once whatever its case."""
    phrases = table.select(*keys, cell=phrase)
    distinct = phrases.filter(pl.struct(*keys, pl.col("cell").str.to_lowercase()).is_first_distinct())
    return distinct.group_by(keys, maintain_order=True).agg(pl.col("cell").str.join("; "))


def fillers(partition: Partition, events: pl.DataFrame, labels: Mapping[str, str]) -> pl.DataFrame:
    """A row for each modelled argument, the background's too: `EXTRACTION_COLUMNS`, and the tables' keys."""
    arguments = partition.arguments.filter("modelled")
    of_clause = events[row_numbers(events, arguments, "clause")]
    entities = partition.entities["name", "age"][row_numbers(partition.entities, arguments, "entity")]
    columns = {
        **of_clause.to_dict(),
        **{f"trigger_{name}": of_clause[name] for name in _SPAN},
        **{f"argument_{column.name}": column for column in arguments},
        **{name: arguments[name].round(4) for name in ("probability", "specificity")},
        **arguments.select("entity", "^value_.*$").to_dict(),
        **{f"entity_{column.name}": column for column in entities},
        "slot": arguments["slot"],
        "slot_name": look_up(arguments["slot"], labels),
    }
    keys = (*CLAUSE, "argument_head_start", "argument_head_end")
    return pl.DataFrame({name: columns[name] for name in (*EXTRACTION_COLUMNS, *keys)})


def extractions(partition: Partition, labels: Mapping[str, str], *, background: bool) -> pl.DataFrame:
    rows = fillers(partition, events(partition, labels), labels)
    return rows if background else rows.filter(IS_CONTENT)


def nested() -> list[pl.Expr]:
    """`EXTRACTION_COLUMNS` as the JSON files have them, with each span's fields together."""
    columns: dict[str, Any] = {}
    for name in EXTRACTION_COLUMNS:
        group, _, field = name.partition("_")
        if group in _NESTED:
            columns.setdefault(group, []).append(pl.col(name).alias(field))
        else:
            columns[name] = pl.col(name)
    return [pl.struct(fields).alias(name) if name in _NESTED else fields for name, fields in columns.items()]
