"""Which arguments the model sees, and with what types."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from profinder.settings.model import ClauseSettings
from profinder.store.tables import Partition, look_up
from profinder.text.tabulation import IS_OWN

STRAY = "-\u2013\u2014/\\<>()*\"'.,:;|_~="  # The tagger sometimes takes a hyphen for a noun.


def selected(partition: Partition, settings: ClauseSettings, types: Mapping[str, str]) -> Partition:
    """The partition with whether each argument is `modelled`, and with its `type`.

    A name, or a word of unknown type, takes its lemma's type in `types`.
    """
    kind, link = pl.col("word_type"), pl.col("link")
    modelled = (IS_OWN if settings.linked_mentions else link == "") & (
        pl.col("lemma").str.strip_chars(STRAY) != ""
    )
    modelled &= ((kind != "pronoun") | settings.pronouns) & ((kind != "time") | settings.times)
    usual = pl.lit(look_up(partition.arguments["referent"], types))
    is_doubtful = kind != "pronoun" if settings.reach == "narrow" else (kind == "unknown") | pl.col("is_name")
    retyped = pl.when(modelled & is_doubtful).then(pl.coalesce(usual, kind)).otherwise(kind)
    arguments = partition.arguments.with_columns(modelled=modelled, type=retyped)
    return replace(partition, arguments=arguments)


def majority_types(arguments: pl.DataFrame) -> dict[str, str]:
    """Each lemma's most frequent type, which evens out the recogniser's slips."""
    is_typed = IS_OWN & ~pl.col("word_type").is_in(["unknown", "pronoun"])
    votes = commonest(arguments.filter(is_typed), "referent", "word_type")
    # A number is a date in one place and a count in the next.
    return {lemma: kind for lemma, kind in votes.items() if not lemma[:1].isdigit()}


def commonest(table: pl.DataFrame, key: str, value: str) -> dict[str, str]:
    """The most frequent value of each key. Of equals, the first wins."""
    counts = table.group_by(key, value, maintain_order=True).len()
    best = counts.group_by(key, maintain_order=True).agg(pl.col(value).get(pl.col("len").arg_max()))
    return dict(best.iter_rows())
