"""Measures of triggers: their reach, their clusters, their modality, and their order."""

from collections.abc import Mapping, Sequence

import polars as pl

from profinder.evaluation.gold import join_spans
from profinder.scores import Score
from profinder.trained.assignments import IS_CONTENT

_MIN_DOCUMENTS, _MIN_SHARE = 10, 0.7  # For a pair of events to have a clear order.


def match_triggers(clauses: pl.DataFrame, triggers: pl.DataFrame) -> pl.DataFrame:
    """Each gold trigger, with the first clause whose head starts in it, or nulls."""
    numbered = triggers.with_row_index()
    found = clauses.select("document", "frame", "event", "lemma", "negated", "modality", at="start")
    hits = join_spans(found, numbered.select("index", "document", "start", "end")).unique(
        "index", keep="first"
    )
    return numbered.join(hits.drop("document", "start", "end"), on="index", how="left")


def b_cubed(triggers: pl.DataFrame, column: str, *, background: bool = False) -> Score:
    """B-cubed between `column` and the gold types. A missed or background trigger is a cluster of one."""
    cluster = pl.when(pl.col(column).is_not_null() & (IS_CONTENT | background)).then(column)
    clustered = triggers.with_columns(cluster=pl.coalesce(cluster, "#" + pl.col("index").cast(str)))
    both = pl.len().over("cluster", "type")
    shares = clustered.select(right=both / pl.len().over("cluster"), found=both / pl.len().over("type"))
    return Score.of(**shares.mean().row(0, named=True))


def modality_score(triggers: pl.DataFrame, guess: pl.Expr) -> Score:
    """How well `guess` finds "negated, or not asserted", among the triggers that are reached."""
    reached = triggers.drop_nulls(["at", "is_doubtful"]).select(wanted="is_doubtful", guessed=guess)
    right = pl.col("wanted") & pl.col("guessed")
    return Score.of(**reached.with_columns(right=right, found=right).sum().row(0, named=True))


def order(clauses: pl.DataFrame, scripts: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """The number of `pairs` of events with a clear order in the texts, and the `share` that scripts keep."""
    firsts = clauses.filter(IS_CONTENT).group_by("document", "frame", "event").agg(pl.min("clause"))
    pairs = firsts.join(firsts, on=["document", "frame"]).filter(pl.col("event") != pl.col("event_right"))
    counts = pairs.group_by("frame", "event", "event_right").agg(
        pl.len(), share=(pl.col("clause") < pl.col("clause_right")).mean()
    )
    clear = counts.filter(pl.col("len") >= _MIN_DOCUMENTS, pl.col("share") >= _MIN_SHARE)
    place = {event: at for script in scripts.values() for at, event in enumerate(script)}
    right = sum(place[first] < place[second] for first, second in clear["event", "event_right"].iter_rows())
    return {"pairs": len(clear)} | ({"share": 100 * right / len(clear)} if len(clear) else {})
