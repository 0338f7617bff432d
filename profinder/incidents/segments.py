"""Cuts texts into sentences and their main parts, each with what it tells."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from profinder.store.tables import Partition
from profinder.text.english import discourse, grammar, taxonomy
from profinder.trained.assignments import IS_CONTENT

_IS_PLACE = grammar.IS_NAME & ((pl.col("type") == "place") | grammar.IS_WHERE)
_PARAGRAPH = re.compile(r"\n\s*\n|\n[ \t]")


class Told(NamedTuple):
    """What a segment, or an incident so far, has told.

    Attributes:
        events: Each clause's lemma, and its outcome in WordNet, so that "die" matches "kill".
        acts: The same for its verbs alone, with what each is a way of: "acquire" for "buy".
        parties, people: The entities that are subjects or objects; those that are one person.
        names: The heads of the names of all but places.
        objects: Those of them that something is done to.
        units, amounts: Its figures' units, where a count has "number"; each figure with its unit.
    """

    events: frozenset[str] = frozenset()
    acts: frozenset[str] = frozenset()
    parties: frozenset[int] = frozenset()
    people: frozenset[int] = frozenset()
    names: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()
    places: frozenset[str] = frozenset()
    dates: frozenset[str] = frozenset()
    units: frozenset[str] = frozenset()
    amounts: frozenset[str] = frozenset()

    def along_with(self, other: "Told") -> "Told":
        return Told._make(map(frozenset.union, self, other))


class Segment(NamedTuple):
    """`break_before` is "paragraph", "sentence", or "" within one. `figures` are the spans of its numbers."""

    start: int
    text: str
    break_before: str
    told: Told
    figures: list[tuple[int, int]]


def segments_of(partition: Partition) -> Iterator[tuple[int, str, datetime.date | None, list[Segment]]]:
    """Each document's number, text in ordinary case, date and segments."""
    texts = partition.cased_texts()
    sentences = partition.clauses["document", "whole_start", "whole_end"].unique().rows_by_key("document")
    cuts = {number: _cuts(text, sentences.get(number, [])) for number, text in texts.items()}
    rows = [(number, start) for number, starts in cuts.items() for start in starts]
    starts = pl.DataFrame(rows, {"document": int, "segment": int}, orient="row")
    told = [_by_segment(table, starts) for table in _told(partition)]
    figures = partition.values.drop_nulls("number").select(
        "document", "start", of=pl.concat_list("start", "end")
    )
    of_segment = _by_segment(figures, starts)
    for number, today in partition.documents["document", "date"].iter_rows():
        text, found = texts[number], []
        for start, end in pairwise([*cuts[number], len(text)]):
            said = Told._make(frozenset(field[number, start]) for field in told)
            spans = [(first, last) for first, last in of_segment[number, start]]
            found.append(Segment(start, " ".join(text[start:end].split()), cuts[number][start], said, spans))
        yield number, text, today, found


def _cuts(text: str, sentences: list[tuple[int, int]]) -> dict[int, str]:
    """Each segment's start, and the break before it. What lies between two sentences is one too."""
    starts = {start for start, _ in sentences} | {end for _, end in sentences}
    cuts = {found.end(): "" for found in discourse.JOINT.finditer(text)}
    for start, end in pairwise(sorted({0, *starts, len(text)})):
        if words := text[start:end].lstrip():
            first = end - len(words)
            cuts[first] = "paragraph" if _PARAGRAPH.search(text, max(first - 8, 0), first) else "sentence"
    ordered = sorted(cuts)
    return {0: "paragraph"} | {start: cuts[start] for start in ordered[1:]}


def _told(partition: Partition) -> Iterator[pl.DataFrame]:
    """A table for each field of `Told`, with a `document`, a `start`, and what it is `of`."""
    clauses = partition.clauses.with_columns(verb="lemma").filter(
        IS_CONTENT, ~grammar.IS_LIGHT, ~pl.col("negated"), ~pl.col("modality").is_in(["averted", "denied"])
    )
    lemmas = clauses["lemma"].unique()
    for table, depth in (clauses, 1), (clauses.filter(~grammar.IS_NOUN, ~grammar.IS_STATE), 2):
        keys = {lemma: [lemma, *taxonomy.outcomes(lemma)[:depth]] for lemma in lemmas}
        of = pl.col("lemma").replace_strict(keys, default=None, return_dtype=pl.List(pl.String))
        yield table.with_columns(of=of).explode("of")
    arguments = partition.arguments.filter(link="").with_columns(start="head_start", of="entity")
    yield arguments.filter(pl.col("relation").is_in(["nsubj", "dobj"]))
    yield arguments.filter(grammar.IS_SINGULAR, (pl.col("type") == "person") | grammar.IS_HUMAN)
    named = arguments.filter(grammar.IS_NAME, ~grammar.IS_PRONOUN).with_columns(
        of=pl.col("head").str.to_lowercase()
    )
    yield named.filter(~_IS_PLACE)
    yield named.filter(~_IS_PLACE, pl.col("relation").str.starts_with("dobj"))
    yield named.filter(_IS_PLACE)
    dates = partition.values.filter(kind="date")
    words = pl.col("text").str.to_lowercase()
    is_unclear = (pl.col("date").str.len_chars() == 4) & words.str.contains(r"\d[/.-]\d")  # As 2/3/09 is.
    yield dates.with_columns(of=pl.coalesce(pl.when(~is_unclear).then("date"), words))
    yield (figures := partition.values.drop_nulls("number").with_columns(of=pl.coalesce("unit", "kind")))
    yield figures.with_columns(of=pl.format("{} {}", "number", "of"))


def _by_segment(table: pl.DataFrame, starts: pl.DataFrame) -> dict[tuple[int, int], list]:  # type: ignore[type-arg]
    placed = (
        table["document", "start", "of"]
        .sort("document", "start")
        .join_asof(starts, left_on="start", right_on="segment", by="document", check_sortedness=False)
    )
    grouped = placed.group_by("document", "segment").agg("of")
    return defaultdict(list, {(number, start): found for number, start, found in grouped.iter_rows()})
