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
from profinder.teaching.constraints import Roles
from profinder.teaching.guidance import Guidance
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rule, has_type, modelled_arguments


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


def entries(
    guidance: Guidance,
    trained: TrainedModel,
    assigned: Iterable[Partition],
    collect: Collect,
) -> list[Entry]:
    """An entry for each part of the guidance. The partitions are assigned by the model before any edit."""
    roles, words = Roles(guidance, trained), list(_word_entries(guidance))

    def outcomes(partition: Partition) -> Iterator[tuple[Entry, pl.Series]]:
        clauses, arguments = partition.clauses, modelled_arguments(partition)
        for entry in words:
            yield entry, _word_holds(entry, roles, trained, clauses, arguments)

    matches, held = Counter[Entry](), Counter[Entry]()
    tallies = ((entry, len(holds), int(holds.sum())) for part in assigned for entry, holds in outcomes(part))
    for entry, n_matches, n_held in collect(tallies):
        matches[entry] += n_matches
        held[entry] += n_held

    def counted(entry: Entry) -> Entry:
        return entry._replace(used=matches[entry] > 0, matches=matches[entry], held=held[entry])

    return [entry._replace(note=_word_note(entry, trained)) for entry in map(counted, words)]


def warn_of_failures(entries: Sequence[Entry]) -> None:
    """A seed that was too rare for the vocabulary was still used, and gets no warning."""
    groups = {
        "seeds": ("event", "seed"),
        "rules": ("always", "needs", "type"),
        "examples": ("example", "column"),
    }
    for group, kinds in groups.items():
        failed = [
            f"{entry.entry or entry.role}{entry.document and ' in ' + entry.document} ({entry.note})"
            for entry in entries
            if entry.kind in kinds and entry.note and not (entry.used and group != "rules")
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
        return clauses.filter(pl.col("lemma").is_in(words))["frame"].is_in(roles.frames[entry.frame])
    slots = roles.slots[entry.frame, entry.role]
    is_match = has_type([entry.entry]) if entry.kind == "type" else trained.rules.matches(Rule(words, slots))
    return arguments.filter(is_match)["slot"].is_in(slots)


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
