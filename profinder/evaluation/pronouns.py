"""How many third-person pronouns get the right entity."""

import polars as pl

from profinder.evaluation.gold import PRONOUNS, THIRD_PERSON, inside
from profinder.scores import Score
from profinder.store.tables import ENTITY, Partition, join


def wanted(mentions: pl.DataFrame) -> pl.DataFrame:
    """Those whose gold chain has an earlier mention that is no pronoun."""
    opens = pl.col("start").filter(~pl.col("word").is_in(list(PRONOUNS))).min().over("document", "chain")
    return mentions.drop_nulls("chain").filter(
        pl.col("word").is_in(list(THIRD_PERSON)), pl.col("start") > opens
    )


def pronoun_scores(partition: Partition, mentions: pl.DataFrame) -> dict[str, Score]:
    """A guess is right if the smallest gold mention around its head is in the pronoun's chain.

    Only a pronoun that is an argument has a guess. The baseline guesses the last subject that is no pronoun.
    """
    arguments, pronouns = (
        partition.arguments,
        wanted(mentions).select("document", "chain", head_start="start"),
    )
    is_noun = ~pl.col("head").str.to_lowercase().is_in(list(PRONOUNS))
    names = partition.entities.filter(~pl.col("name").str.to_lowercase().is_in(list(PRONOUNS)))
    ours = join(arguments.filter("modelled"), names.select(*ENTITY, at="head_start"), ENTITY, "inner")
    subject = pl.when(is_noun & (pl.col("relation") == "nsubj")).then("head_start")
    plain = arguments.sort("document", "head_start").with_columns(at=subject.forward_fill().over("document"))

    def score(guesses: pl.DataFrame) -> Score:
        keys = ["document", "head_start"]
        made = join(pronouns, guesses.select(*keys, "at").drop_nulls().unique(keys), keys, "inner")
        around = inside(made, mentions.select("document", "start", "end", other="chain"))
        smallest = around.sort(pl.col("end") - pl.col("start"), pl.col("other") != pl.col("chain")).unique(
            keys, keep="first"
        )
        right = len(smallest.filter(pl.col("chain") == pl.col("other")))
        return Score.of(right=right, guessed=len(made), found=right, wanted=len(pronouns))

    return {"profinder": score(ours), "baseline": score(plain)}
