"""Gives each part of a text to one of its incidents, or to its background."""

import datetime
import functools
from collections.abc import Iterator, Sequence

import polars as pl

from profinder.incidents.background import Background, lead_of, superseded
from profinder.incidents.segments import Segment, Told, segments_of
from profinder.incidents.timeline import dateline
from profinder.store.tables import Partition
from profinder.text.english import discourse, taxonomy
from profinder.text.english.lexicon import stem

ROW = ["document", "incident"]
"""What the facts of one incident have in common."""
BACKGROUND = 0
"""The `incident` of what belongs to none."""
PASSAGES = pl.Schema({"document": pl.Int64(), "start": pl.Int64(), "incident": pl.Int64()})
_MARGIN = 100  # The characters that stand for the sentence of a value that is in no clause's.


def passages_of(partition: Partition) -> pl.DataFrame:
    """`PASSAGES` for an assigned partition. Each runs to the next one's start, and a text's first is at 0."""
    rows = []
    for number, text, today, segments in segments_of(partition):
        last = None
        for start, incident in sorted(dict(_labelled(text, today, segments)).items()):
            rows += [(number, start, incident)] * (incident != last)
            last = incident
    return pl.DataFrame(rows, PASSAGES, orient="row")


def _labelled(
    text: str, today: datetime.date | None, segments: Sequence[Segment]
) -> Iterator[tuple[int, int]]:
    """Where each passage starts, with its incident. A later pair for the same start replaces an earlier."""
    at, incidents, current, lead = lead_of(segments, today), [Told()], 0, Told()
    background, lead_end = Background(segments[at], today), _end_of_lead(segments, at)
    for place, segment in enumerate(segments):
        if background.takes(segment, incidents[0]) if place > at else place < at and segment.told.events:
            yield segment.start, BACKGROUND
            continue
        if place > at and _is_new(text, segment, lead, functools.reduce(Told.along_with, incidents)):
            current = len(incidents)
            incidents.append(Told())
        elif len(incidents) > 1:
            current = max(
                range(len(incidents)), key=lambda n: (_ties(segment.told, n, incidents), n == current)
            )
        incidents[current] = incidents[current].along_with(segment.told)
        lead = incidents[0] if place < lead_end else lead
        yield segment.start, current + 1
        for start, end in superseded(text, segment, segments):
            yield from ((start, BACKGROUND), (end, current + 1))
    if filed := dateline(text):
        start = filed.end("place") if discourse.HERE.search(text) else filed.start()
        yield from (
            (segment.start, BACKGROUND) for segment in segments if start < segment.start < filed.end()
        )
        yield from ((start, BACKGROUND), (filed.end() - 1, 1))  # The dash stays, and parts it from the story.


def _end_of_lead(segments: Sequence[Segment], lead: int) -> int:
    """The place of the segment after the first full stop. A headline seldom has all of the lead."""
    for at in range(lead + 1, len(segments)):
        if segments[at].break_before and segments[at - 1].text.rstrip("\"'\u201d").endswith("."):
            return at
    return len(segments)


def _is_new(text: str, segment: Segment, lead: Told, known: Told) -> bool:
    """Whether a segment starts an incident: what the lead tells of happens again, to others or elsewhere.

    A new date alone may be that of the arrest, and a new place alone the hospital.
    """
    told = segment.told
    is_again = bool(told.acts & lead.events or told.events & lead.acts)
    for found in discourse.ANOTHER_CASE.finditer(segment.text):
        if any(_is_case(word.lower(), lead.events) for word in found.groups() if word):
            return bool(told.acts) and (is_again or found.start() == 0)
    if not is_again or told.people & known.people:
        return False
    if discourse.TURNS.search(segment.text):
        return True
    if (
        not segment.break_before
        or told.amounts & known.amounts
        or any(name in text[: segment.start].lower() for name in told.objects)
    ):
        return False  # A retelling repeats a figure or a name.
    has_other_object = bool(lead.objects and told.objects and told.acts & lead.acts)
    if has_other_object and discourse.ADDS.search(segment.text):
        return True
    if not told.parties or told.parties & known.parties or told.names & known.names:
        return False
    is_elsewhere = told.places and lead.places and not (told.places & known.places or told.names)
    is_like = has_other_object and told.units & lead.units - {"number", "year"}
    return bool(is_like or (is_elsewhere and _are_apart(told.dates, known.dates) and lead.dates))


def _are_apart(dates: frozenset[str], others: frozenset[str]) -> bool:
    """Whether both have dates of one form, and those differ. "Monday" may well be "4 June"."""
    forms = (
        {(date[0].isalpha(), date[0].isalpha() or len(date)) for date in side} for side in (dates, others)
    )
    return bool(set.intersection(*forms)) and not dates & others


def _is_case(word: str, happened: frozenset[str]) -> bool:
    noun = stem(word, "noun")
    return bool(noun and taxonomy.is_event(noun) and (noun in happened or noun in discourse.CASES))


def _ties(told: Told, number: int, incidents: Sequence[Told]) -> int:
    """How many of a segment's people, names and places this incident alone has."""
    fields = ("people", "names", "places")
    return sum(
        all((key in getattr(one, field)) == (at == number) for at, one in enumerate(incidents))
        for field in fields
        for key in getattr(told, field)
    )


def with_incidents(table: pl.DataFrame, passages: pl.DataFrame) -> pl.DataFrame:
    """A table that is in the order of the text, with the `incident` in which each row starts."""
    return table.join_asof(passages, on="start", by="document", check_sortedness=False)


def with_sentences(facts: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    sentences = partition.clauses["document", "sentence_start", "sentence_end"]
    facts = facts.join_asof(
        sentences.unique(["document", "sentence_start"]).sort("document", "sentence_start"),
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
    )
