"""Tells an incident's own date and place from those of a statement, a hospital or the aftermath."""

import re

import polars as pl

from profinder.incidents.segmentation import BACKGROUND, with_incidents, with_sentences
from profinder.store.tables import Partition, join, row_numbers
from profinder.text.english import discourse, grammar, taxonomy
from profinder.text.english.lexicon import stem

_PLACES_OF_CARE = {"medical building", "medical institution"}


def asides(partition: Partition, passages: pl.DataFrame) -> pl.DataFrame:
    """The `document`, `start` and `end` of each date, time and place that is not its incident's.

    An incident that has no other keeps one, except for the day on which somebody said something.
    """
    clauses = partition.clauses.select(verb="lemma", is_relative=grammar.IS_RELATIVE)
    arguments = partition.arguments.hstack(
        clauses[row_numbers(partition.clauses, partition.arguments, "clause")]
    )
    arguments = arguments.filter(link="")
    places = arguments.filter(grammar.IS_NAME, (pl.col("type") == "place") | grammar.IS_WHERE)
    adjuncts = arguments.filter(~pl.col("relation").str.contains("obj|subj")).sort("document", "start", "end")
    times = partition.values.filter(pl.col("kind").is_in(["date", "time"])).join_asof(
        adjuncts.select("document", "verb", "is_relative", first="start", last="end"),
        left_on="end", right_on="first", by="document", check_sortedness=False,
    )  # fmt: skip
    of_clause = pl.when(pl.col("end") <= pl.col("last")).then(pl.col("verb", "is_relative"))
    parts = [
        places.select("document", "start", "end", sort=pl.lit("place")),
        times.select("document", "start", "end", of_clause, sort="kind"),
    ]
    found = pl.concat(parts, how="diagonal").sort("document", "start", "sort", "end")
    found = with_sentences(with_incidents(found, passages), partition).filter(
        pl.col("incident") != BACKGROUND
    )
    texts = partition.cased_texts()
    sides = [
        (texts[at][first:start], texts[at][start:end])
        for at, first, start, end in found["document", "sentence_start", "start", "end"].iter_rows()
    ]
    found = found.hstack(pl.DataFrame(sides, {"before": str, "words": str}, orient="row"))
    before, is_place = pl.col("before"), pl.col("sort") == "place"
    holders = [before.str.extract(r"(\w+),? (?:in|at|near) $"), pl.col("words").str.extract(r"(\w+)$")]
    found = found.with_columns(holders=pl.concat_list(holder.str.to_lowercase() for holder in holders))
    of_care = [noun for noun in found["holders"].explode().drop_nulls().unique() if _is_place_of_care(noun)]
    is_cause = before.str.contains(discourse.AFTER_AN_EVENT)
    is_aside = pl.any_horizontal(
        pl.col("verb").is_in(list(discourse.SAYING)),
        pl.col("is_relative"),
        is_place
        & (pl.col("holders").list.set_intersection(pl.lit(of_care, pl.List(pl.String))).list.len() > 0),
        ~is_cause & is_cause.any().over("document", "sentence_start", "sort"),
    )
    found = found.with_columns(is_aside=is_aside.fill_null(False))
    has_own = (~pl.col("is_aside")).any().over("document", "incident", "sort")
    return found.filter("is_aside", has_own | pl.col("verb").is_in(["say", "tell"]))[
        "document", "start", "end"
    ]


def asks_for_an_aside(question: str) -> bool:
    """Whether it asks when something was announced, or where the hospital was."""
    asked = re.findall("[a-z]+", question.lower())
    return any(_is_place_of_care(word) or stem(word, "verb") in discourse.SAYING for word in asked)


def is_inside(table: pl.DataFrame, spans: pl.DataFrame) -> pl.Series:
    """Whether each of a table's rows starts where one of the spans does."""
    marked = spans.select("document", "start", is_inside=True).unique()
    return join(table["document", "start"], marked, ["document", "start"])["is_inside"].fill_null(False)


def _is_place_of_care(noun: str) -> bool:
    classes = (synset for sense in taxonomy.senses(noun, is_verb=False) for synset in taxonomy.path(sense))
    return not _PLACES_OF_CARE.isdisjoint(map(taxonomy.name, classes))
