"""Says of every seed, rule and example whether it was used, and if not, why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from profinder.errors import warn_about
from profinder.learning import ranks
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.store.tables import Partition
from profinder.teaching.constraints import Roles, mentions, triggers
from profinder.teaching.examples import Examples, Place
from profinder.teaching.guidance import Guidance
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rule, cued, has_type


class Entry(NamedTuple):
    """`matches` counts the clauses or arguments that it is about, and `held` those that ended as it says."""

    kind: str
    frame: str
    role: str
    entry: str
    document: str
    used: bool
    matches: int
    held: int
    note: str


class _Word(NamedTuple):
    kind: str
    frame: str
    role: str
    word: str


def audit(
    guidance: Guidance, examples: Examples, trained: TrainedModel, assigned: Iterable[Partition]
) -> list[Entry]:
    """The partitions are this rank's, assigned by the model before any edit."""
    roles, words = Roles(guidance, trained), list(_words(guidance))
    places = [
        (kind, number, place)
        for kind, by_document in (("example", examples.right), ("wrong", examples.wrong))
        for number, own in by_document.items()
        for place in own
    ]
    matches, held = Counter[object](), Counter[object]()
    for partition in assigned:
        arguments = cued(partition)
        for word in words:
            found = _of_word(word, roles, trained, partition.clauses, arguments)
            matches[word], held[word] = matches[word] + len(found), held[word] + int(found.sum())
        here = set(partition.documents["document"])
        for kind, number, place in (own for own in places if own[1] in here):
            tables = partition.clauses.filter(document=number), arguments.filter(document=number)
            found = _of_place(kind, place, roles, *tables)
            matches[kind, place.example], held[kind, place.example] = len(found), int(found.sum())
    matches, held = (sum(ranks.gather(own), Counter[object]()) for own in (matches, held))
    return [_word_entry(own, trained, matches[own], held[own]) for own in words] + [
        _place_entry(kind, own, roles, matches[kind, own.example], held[kind, own.example])
        for kind, _, own in places
    ]


def warn_of(entries: Sequence[Entry]) -> None:
    for kinds, what in (
        (("event", "seed"), "seeds"),
        (("always", "needs", "type"), "rules"),
        (("example", "wrong"), "examples"),
    ):
        failed = [
            own for own in entries if own.kind in kinds and own.note and not (own.used and what == "seeds")
        ]
        names = [f"{own.entry}{own.document and ' in ' + own.document} ({own.note})" for own in failed]
        warn_about(names, f"{what} were not used, or did not hold")


def _words(guidance: Guidance) -> Iterator[_Word]:
    for frame in guidance.frames:
        yield from (_Word("event", frame.name, "", own) for own in frame.events if own not in frame.needs)
        yield from (_Word("needs", frame.name, "", own) for own in frame.needs)
        for role, seeds in frame.slots.items():
            always = frame.always.get(role, [])
            yield from (_Word("always" if own in always else "seed", frame.name, role, own) for own in seeds)
            yield from (_Word("type", frame.name, role, own) for own in frame.types.get(role, ()))


def _of_word(
    word: _Word, roles: Roles, trained: TrainedModel, clauses: pl.DataFrame, arguments: pl.DataFrame
) -> pl.Series:
    """For each match, whether it holds."""
    if not word.role:
        return clauses.filter(lemma=word.word)["frame"].is_in(roles.frames[word.frame])
    slots = roles.slots[word.frame, word.role]
    is_match = has_type([word.word]) if word.kind == "type" else trained.rules.ruled(Rule([word.word], slots))
    return arguments.filter(is_match)["slot"].is_in(slots)


def _of_place(
    kind: str, place: Place, roles: Roles, clauses: pl.DataFrame, arguments: pl.DataFrame
) -> pl.Series:
    found = mentions(arguments, place)
    if kind == "example":
        return found["slot"].is_in(roles.of_example(place.example.role))
    if (members := roles.of_mistake(place.example.role)) and "." not in members[0]:
        return ~clauses.filter(pl.col("start").is_in(triggers(clauses, found, place)))["frame"].is_in(members)
    return ~found["slot"].is_in(members)


def _word_entry(word: _Word, trained: TrainedModel, matches: int, held: int) -> Entry:
    vocabulary = EVENT_HEAD if not word.role else CASEFRAME if ">" in word.word else ARGUMENT_HEAD
    note = ""
    if word.kind == "type":
        note = "" if matches else "no argument has that type"
    elif not matches:
        verb, known = word.word.partition(">")[0] + ">", trained.featuriser.vocabularies[CASEFRAME]
        others = [own for own in known if own.startswith(verb) and own != word.word][:4]
        note = "not in the corpus" + (", with a type that the slot takes" if word.word in known else "")
        note += (
            f"; there are {', '.join(others)}" if others and word.role else "; write lemmas, as in plant>dobj"
        )
    elif word.kind == "always" and held < matches:
        note = "another rule or a correction came first in some clauses"
    elif word.kind in ("event", "seed") and word.word not in trained.featuriser.ids[vocabulary]:
        note = "too rare for the vocabulary, so it shaped only the start"
    return Entry(word.kind, word.frame, word.role, word.word, "", bool(matches), matches, held, note)


def _place_entry(kind: str, place: Place, roles: Roles, matches: int, held: int) -> Entry:
    (document, role, text), note = place.example, ""
    is_known = bool(roles.of_mistake(role))
    if not is_known:
        note = "the model has no such slot or frame"
    elif not place.spans:
        note = "not in its document"
    elif not matches:
        note = "its words are no argument of a clause" + ", so only its column learns from it" * (
            kind == "example"
        )
    elif held < (1 if kind == "example" else matches):
        note = "it conflicts with another correction"
    return Entry(kind, "", role, text, document, is_known and bool(matches), matches, held, note)
