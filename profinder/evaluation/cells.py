"""How well columns of a table match gold roles, and how many cells any argument reaches."""

import polars as pl

from profinder.evaluation.gold import PRONOUNS, join_spans
from profinder.scores import Score

SLOT_COLUMNS = [pl.col("slot"), pl.col("event") + " " + pl.col("slot"), pl.col("induced_role")]
BASELINE_COLUMNS = [pl.col("lemma"), pl.col("verb") + ">" + pl.col("relation")]
_GUESS = ["document", "column", "word"]


def heads(arguments: pl.DataFrame) -> pl.DataFrame:
    """The arguments that are not pronouns, with each head's offset as `at`, and its `word`."""
    found = arguments.drop("start", "end").with_columns(
        at="head_start", word=pl.col("head").str.to_lowercase()
    )
    return found.filter(~pl.col("word").is_in(list(PRONOUNS)))


def reach(arguments: pl.DataFrame, roles: pl.DataFrame) -> float:
    """The percentage of gold cells in which some argument's head starts."""
    hit = join_spans(arguments.select("document", "at"), roles)
    return 100 * hit.n_unique(["document", "role"]) / roles.n_unique(["document", "role"])


def cell_score(arguments: pl.DataFrame, columns: list[pl.Expr], roles: pl.DataFrame) -> Score:
    """Cell F1: each role picks a column on the even documents and is scored on the odd, and the reverse."""
    fold = (pl.col("document") % 2).alias("fold")
    found = pl.concat(
        arguments.select("document", "at", "word", column=column) for column in columns
    ).drop_nulls("column")
    guessed = found.unique(_GUESS).group_by(fold, "column").len("guessed")
    wanted = roles.unique(["document", "role"]).group_by(fold, "role").len("wanted")
    hits = join_spans(found, roles).unique([*_GUESS, "role"]).group_by(fold, "role", "column")
    counts = hits.agg(right=pl.len(), found=pl.n_unique("document"))
    precision, recall = pl.col("right") / pl.col("guessed"), pl.col("found") / pl.col("wanted")
    fitted = counts.join(guessed, on=["fold", "column"]).join(wanted, on=["fold", "role"])
    best = fitted.sort(precision * recall / (precision + recall), "column").unique(
        ["fold", "role"], keep="last"
    )
    scored = best.select("role", "column", fold=1 - pl.col("fold"))
    scored = scored.join(guessed, on=["fold", "column"], how="left").join(
        counts, on=["fold", "role", "column"], how="left"
    )
    totals = {name: int(scored[name].sum()) for name in ("right", "guessed", "found")}
    return Score.of(**totals, wanted=int(wanted["wanted"].sum()))
