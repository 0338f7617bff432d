"""Measures of triggers: their reach, their clusters, their modality, and their order."""

from collections.abc import Mapping, Sequence

import polars as pl

from profinder.evaluation.gold import inside
from profinder.scores import Score
from profinder.trained.assignments import IS_CONTENT

_LEAST_DOCUMENTS, _LEAST_SHARE = 10, 0.7


def matched(clauses: pl.DataFrame, triggers: pl.DataFrame) -> pl.DataFrame:
    """Each gold trigger, with the first clause whose head starts in it, or nulls."""
    numbered = triggers.with_row_index()
    found = clauses.select("document", "frame", "event", "lemma", "negated", "modality", at="start")
    hits = inside(found, numbered.select("index", "document", "start", "end")).unique("index", keep="first")
    return numbered.join(hits.drop("document", "start", "end"), on="index", how="left")


def b_cubed(triggers: pl.DataFrame, column: str, *, background: bool = False) -> Score:
    """A trigger that was missed, or went to the background, stands alone."""
    cluster = pl.when(pl.col(column).is_not_null() & (IS_CONTENT | background)).then(column)
    clustered = triggers.with_columns(cluster=pl.coalesce(cluster, "#" + pl.col("index").cast(str)))
    both = pl.len().over("cluster", "type")
    shares = clustered.select(right=both / pl.len().over("cluster"), found=both / pl.len().over("type"))
    return Score.of(**shares.mean().row(0, named=True))


def doubt(triggers: pl.DataFrame, guess: pl.Expr) -> Score:
    """Of "negated, or not asserted", on the triggers that are reached."""
    reached = triggers.drop_nulls(["at", "is_doubtful"]).select(wanted="is_doubtful", guessed=guess)
    right = pl.col("wanted") & pl.col("guessed")
    return Score.of(**reached.with_columns(right=right, found=right).sum().row(0, named=True))


def order(clauses: pl.DataFrame, scripts: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Of the pairs of a frame's events that have a clear order in the text, the share that its script
    has so."""
    firsts = clauses.filter(IS_CONTENT).group_by("document", "frame", "event").agg(pl.min("clause"))
    pairs = firsts.join(firsts, on=["document", "frame"]).filter(pl.col("event") != pl.col("event_right"))
    counts = pairs.group_by("frame", "event", "event_right").agg(
        pl.len(), share=(pl.col("clause") < pl.col("clause_right")).mean()
    )
    clear = counts.filter(pl.col("len") >= _LEAST_DOCUMENTS, pl.col("share") >= _LEAST_SHARE)
    place = {event: at for script in scripts.values() for at, event in enumerate(script)}
    right = sum(place[first] < place[second] for first, second in clear["event", "event_right"].iter_rows())
    return {"pairs": len(clear)} | ({"share": 100 * right / len(clear)} if len(clear) else {})
