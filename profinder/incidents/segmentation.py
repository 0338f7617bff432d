"""Finds where a document turns to a second incident, which few do."""

from operator import or_
from typing import NamedTuple

import polars as pl

from profinder.store.tables import Partition
from profinder.text.english.grammar import TURNS_TO_ANOTHER

_MARGIN = 100  # The characters that stand for the sentence of a value that is in no clause's.


class _Said(NamedTuple):
    """What a sentence, or an incident so far, has told."""

    dates: frozenset[str] = frozenset()
    places: frozenset[str] = frozenset()
    harms: frozenset[str] = frozenset()
    people: frozenset[int] = frozenset()

    def is_elsewhere(self, other: "_Said") -> bool:
        pairs = (self.dates, other.dates), (self.places, other.places)
        return all(ours and theirs and not ours & theirs for ours, theirs in pairs)


def with_incidents(facts: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    """The facts with the span of their sentence, and with the number of their `incident` in the document.

    A sentence starts an incident if something befalls people in it that has befallen others already, and it
    either says that it turns to another case, or gives both another date and another place. A date alone may
    be that of the arrest, and a place alone the hospital.
    """
    facts = with_sentences(facts, partition)
    source, value = pl.col("source"), pl.col("value")
    sentences = facts.group_by("document", "sentence_start", maintain_order=True).agg(
        pl.col("turns").first(),
        dates=value.filter(source == "date"),
        places=value.filter(source == "place"),
        harms=source.filter(source.str.starts_with("people:") & (pl.col("number") > 0)),
        people=pl.col("entity").filter(source.str.starts_with("people:")).drop_nulls(),
    )
    numbers, last = [], None
    for document, _, turns, *lists in sentences.iter_rows():
        if document != last:
            number, known, last = 1, _Said(), document
        said = _Said._make(map(frozenset, lists))
        if (
            (turns or known.is_elsewhere(said))
            and known.harms & said.harms
            and not known.people & said.people
        ):
            number, known = number + 1, _Said()
        known = _Said._make(map(or_, known, said))
        numbers.append(number)
    sentences = sentences.select("document", "sentence_start", incident=pl.Series(numbers, dtype=pl.Int64))
    return facts.join(sentences, on=["document", "sentence_start"], maintain_order="left")


def with_sentences(facts: pl.DataFrame, partition: Partition) -> pl.DataFrame:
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
