"""How many third-person pronouns get the right entity."""

import polars as pl

from profinder.evaluation.gold import PRONOUNS, THIRD_PERSON, join_spans
from profinder.scores import Score
from profinder.store.tables import ENTITY, Partition, join


def with_antecedent(mentions: pl.DataFrame) -> pl.DataFrame:
    """The third-person pronouns whose gold chain has an earlier mention that is not a pronoun."""
    first_noun = pl.col("start").filter(~pl.col("word").is_in(list(PRONOUNS))).min().over("document", "chain")
    return mentions.drop_nulls("chain").filter(
        pl.col("word").is_in(list(THIRD_PERSON)), pl.col("start") > first_noun
    )


def pronoun_scores(
    partition: Partition, pronouns: pl.DataFrame, mentions: pl.DataFrame
) -> tuple[Score, Score]:
    """ProFinder's score, and that of guessing the last subject that is not a pronoun.

    Only an argument gets a guess. It is right if the smallest gold mention around its head is in the chain.
    """
    arguments, pronouns = partition.arguments, pronouns.select("document", "chain", head_start="start")
    is_noun = ~pl.col("head").str.to_lowercase().is_in(list(PRONOUNS))
    names = partition.entities.filter(~pl.col("name").str.to_lowercase().is_in(list(PRONOUNS)))
    resolved = join(arguments.filter("modelled"), names.select(*ENTITY, at="head_start"), ENTITY, "inner")
    subject = pl.when(is_noun & (pl.col("relation") == "nsubj")).then("head_start")
    last_subjects = arguments.sort("document", "head_start").with_columns(
        at=subject.forward_fill().over("document")
    )

    def score(guesses: pl.DataFrame) -> Score:
        keys = ["document", "head_start"]
        made = join(pronouns, guesses.select(*keys, "at").drop_nulls().unique(keys), keys, "inner")
        around = join_spans(made, mentions.select("document", "start", "end", other="chain"))
        smallest = around.sort(pl.col("end") - pl.col("start"), pl.col("other") != pl.col("chain")).unique(
            keys, keep="first"
        )
        right = len(smallest.filter(pl.col("chain") == pl.col("other")))
        return Score.of(right=right, guessed=len(made), found=right, wanted=len(pronouns))

    return score(resolved), score(last_subjects)
