"""Finds where a document turns to a second incident, which few do."""

import polars as pl

from profinder.store.tables import Partition
from profinder.text.english.grammar import TURNS_TO_ANOTHER

_MARGIN = 100  # The characters that stand for the sentence of a value that is in no clause's.


def with_incidents(facts: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    """The facts with the span of their sentence, and with the number of their `incident` in the document.

    A sentence starts an incident if something befalls people in it that has befallen others already, and it
    either says that it turns to another case, or gives both another date and another place. A date alone may
    be that of the arrest, and a place alone the hospital.
    """
    facts = _with_sentences(facts, partition)
    source, value = pl.col("source"), pl.col("value")
    sentences = facts.group_by("document", "sentence_start", maintain_order=True).agg(
        pl.col("turns").first(),
        dates=value.filter(source == "date"),
        places=value.filter(source == "place"),
        harms=source.filter(source.str.starts_with("people:") & (pl.col("number") > 0)),
        people=pl.col("entity").filter(source.str.starts_with("people:")).drop_nulls(),
    )
    numbers, last = [], None
    for document, _, turns, *said in sentences.iter_rows():
        if document != last:
            number, known, last = 1, [set[object]() for _ in said], document
        is_repeated = [not before.isdisjoint(now) for before, now in zip(known, said, strict=True)]
        is_elsewhere = all(known[at] and said[at] and not is_repeated[at] for at in (0, 1))
        if (turns or is_elsewhere) and is_repeated[2] and not is_repeated[3]:
            number, known = number + 1, [set() for _ in said]
        known = [before.union(now) for before, now in zip(known, said, strict=True)]
        numbers.append(number)
    sentences = sentences.select("document", "sentence_start", incident=pl.Series(numbers, dtype=pl.Int64))
    return facts.join(sentences, on=["document", "sentence_start"], maintain_order="left")


def _with_sentences(facts: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    sentences = partition.clauses.select(
        "document", "sentence_start", "sentence_end", turns=TURNS_TO_ANOTHER
    ).unique(["document", "sentence_start"])
    facts = facts.join_asof(
        sentences.sort("document", "sentence_start"),
        left_on="start",
        right_on="sentence_start",
        by="document",
        check_sortedness=False,
    )
    is_inside = pl.col("start") < pl.col("sentence_end")
    return facts.with_columns(
        sentence_start=pl.when(is_inside)
        .then("sentence_start")
        .otherwise((pl.col("start") - _MARGIN).clip(0)),
        sentence_end=pl.when(is_inside).then("sentence_end").otherwise(pl.col("end") + _MARGIN),
        turns=pl.when(is_inside).then("turns").otherwise(False),
    )
