"""The rows of `guidance.csv`: whether each seed, rule and example was used, and if not, why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from profinder.errors import warn_about
from profinder.features.spellings import spelled, symbols_for
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.store.tables import Partition
from profinder.teaching.collect import Collect
from profinder.teaching.constraints import Roles, mentions, triggers
from profinder.teaching.examples import Examples, LocatedExample
from profinder.teaching.guidance import Guidance
from profinder.trained.ids import is_frame
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rule, has_head, has_type, modelled_arguments


class Entry(NamedTuple):
    """A part of the guidance, which `matches` so many clauses or arguments, and `held` in so many of them."""

    kind: str
    frame: str
    role: str
    entry: str
    document: str
    used: bool = False
    matches: int = 0
    held: int = 0
    note: str = ""


def audit(
    guidance: Guidance,
    examples: Examples,
    trained: TrainedModel,
    assigned: Iterable[Partition],
    collect: Collect,
) -> list[Entry]:
    """An entry for each part of the guidance. The partitions are assigned by the model before any edit."""
    roles, words = Roles(guidance, trained), list(_word_entries(guidance))
    located = [
        (Entry(kind, "", found.example.role, found.example.text, found.example.document), number, found)
        for kind, by_document in (("example", examples.right), ("wrong", examples.wrong))
        for number, of_document in by_document.items()
        for found in of_document
    ]

    def outcomes(partition: Partition) -> Iterator[tuple[Entry, pl.Series]]:
        clauses, arguments = partition.clauses, modelled_arguments(partition)
        for entry in words:
            yield entry, _word_holds(entry, roles, trained, clauses, arguments)
        for entry, number, found in located:
            if number in partition.documents["document"]:
                tables = clauses.filter(document=number), arguments.filter(document=number)
                yield entry, _example_holds(entry, found, roles, *tables)

    matches, held = Counter[Entry](), Counter[Entry]()
    tallies = ((entry, len(holds), int(holds.sum())) for part in assigned for entry, holds in outcomes(part))
    for entry, n_matches, n_held in collect(tallies):
        matches[entry] += n_matches
        held[entry] += n_held

    def counted(entry: Entry) -> Entry:
        return entry._replace(used=matches[entry] > 0, matches=matches[entry], held=held[entry])

    return [
        *(entry._replace(note=_word_note(entry, trained)) for entry in map(counted, words)),
        *(_explained_example(counted(entry), found, roles) for entry, _, found in located),
    ]


def warn_of_failures(entries: Sequence[Entry]) -> None:
    """A seed that was too rare for the vocabulary was still used, and gets no warning."""
    groups = {
        "seeds": ("event", "seed"),
        "rules": ("always", "needs", "type"),
        "examples": ("example", "wrong"),
    }
    for group, kinds in groups.items():
        failed = [
            f"{entry.entry}{entry.document and ' in ' + entry.document} ({entry.note})"
            for entry in entries
            if entry.kind in kinds and entry.note and not (entry.used and group == "seeds")
        ]
        warn_about(failed, f"{group} were not used, or did not hold")


def _word_entries(guidance: Guidance) -> Iterator[Entry]:
    for frame in guidance.frames:
        yield from (
            Entry("event", frame.name, "", verb, "") for verb in frame.events if verb not in frame.needs
        )
        yield from (Entry("needs", frame.name, "", verb, "") for verb in frame.needs)
        for role, seeds in frame.slots.items():
            always = frame.always.get(role, [])
            yield from (Entry("always" if s in always else "seed", frame.name, role, s, "") for s in seeds)
            yield from (Entry("type", frame.name, role, name, "") for name in frame.types.get(role, ()))


def _word_holds(
    entry: Entry, roles: Roles, trained: TrainedModel, clauses: pl.DataFrame, arguments: pl.DataFrame
) -> pl.Series:
    """For each clause or argument that a seed or a rule matches, whether it ended in that frame or slot."""
    words = symbols_for(entry.entry, trained.featuriser.spellings)
    if not entry.role:
        return clauses.filter(has_head(words))["frame"].is_in(roles.frames[entry.frame])
    slots = roles.slots[entry.frame, entry.role]
    is_match = has_type([entry.entry]) if entry.kind == "type" else trained.rules.matches(Rule(words, slots))
    return arguments.filter(is_match)["slot"].is_in(slots)


def _example_holds(
    entry: Entry, example: LocatedExample, roles: Roles, clauses: pl.DataFrame, arguments: pl.DataFrame
) -> pl.Series:
    """For each mention of an example's text, whether it has the role, or for a mistake lacks it."""
    found = mentions(arguments, example)
    if entry.kind == "example":
        return found["slot"].is_in(roles.of_example(entry.role))
    if (members := roles.of_mistake(entry.role)) and is_frame(members[0]):
        return ~clauses.filter(pl.col("start").is_in(triggers(clauses, found, example)))["frame"].is_in(
            members
        )
    return ~found["slot"].is_in(members)


def _word_note(entry: Entry, trained: TrainedModel) -> str:
    word, featuriser = entry.entry, trained.featuriser
    if entry.kind == "type":
        return "" if entry.matches else "no argument has that type"
    if not entry.matches:
        verb = word.partition(">")[0] + ">"
        known = [spelled(symbol, featuriser.spellings) for symbol in featuriser.vocabularies[CASEFRAME]]
        known += featuriser.vocabularies[CASEFRAME]
        others = [other for other in dict.fromkeys(known) if other.startswith(verb) and other != word][:4]
        hint = f"there are {', '.join(others)}" if others and entry.role else "write lemmas, as in plant>dobj"
        return f"not in the corpus{', with a type that the slot takes' if word in known else ''}; {hint}"
    if entry.kind == "always" and entry.held < entry.matches:
        return "another rule or a correction came first in some clauses"
    vocabulary = EVENT_HEAD if not entry.role else CASEFRAME if ">" in word else ARGUMENT_HEAD
    is_known = any(symbol in featuriser.ids[vocabulary] for symbol in symbols_for(word, featuriser.spellings))
    if entry.kind in ("event", "seed") and not is_known:
        return "too rare for the vocabulary, so it shaped only the start"
    return ""


def _explained_example(entry: Entry, example: LocatedExample, roles: Roles) -> Entry:
    if not roles.of_mistake(entry.role):
        return entry._replace(used=False, note="the model has no such slot or frame")
    if not example.spans:
        return entry._replace(note="not in its document")
    if not entry.matches:
        rest = ", so only its column learns from it" if entry.kind == "example" else ""
        return entry._replace(note=f"its words are no argument of a clause{rest}")
    if entry.held < (1 if entry.kind == "example" else entry.matches):
        return entry._replace(note="it conflicts with another correction")
    return entry
