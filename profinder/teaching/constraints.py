"""Turns the guidance's rules, examples and corrections into the constraints that a model decodes under."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from profinder.store.tables import Partition
from profinder.teaching.examples import Examples, LocatedExample
from profinder.teaching.guidance import UNNAMED_FRAME, Guidance, NamedFrame, all_symbols
from profinder.trained.assignments import assign
from profinder.trained.ids import frame_of, is_frame
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Pin, Rule, Rules, modelled_arguments, text_key


class Roles:
    """What the guidance's names stand for in a model, by its ids before any edit."""

    def __init__(self, guidance: Guidance, trained: TrainedModel) -> None:
        self._trained = trained
        self.frames = {frame.name: self.find(frame.name, frames=True) for frame in guidance.frames}
        self.slots = {
            (frame.name, role): [
                slot
                for slot in self.find(role, frames=False)
                if frame_of(slot) in self.frames[frame.name] or frame.name == UNNAMED_FRAME
            ]
            for frame in guidance.frames
            for role in frame.slots
        }

    def find(self, name: str, *, frames: bool) -> list[str]:
        trained, now = self._trained, set(self._trained.find(name))
        ids = trained.ids.frames if frames else trained.ids.slots
        return [
            member for member in ids if (trained.edits[-1].now(member) if trained.edits else member) in now
        ]

    def of_example(self, role: str) -> list[str]:
        return [slot for (_, name), slots in self.slots.items() if name == role for slot in slots]

    def of_mistake(self, name: str) -> list[str]:
        return self.of_example(name) or self.find(name, frames=False) or self.find(name, frames=True)


def word_rules(guidance: Guidance, roles: Roles, spellings: Mapping[str, str]) -> Rules:
    """The rules `always`, `type` and `needs`, in the model's ids."""
    frames = [frame.in_symbols(spellings) for frame in guidance.frames]
    named = [
        (frame, role, slots)
        for frame in frames
        for role in frame.slots
        if (slots := roles.slots[frame.name, role])
    ]
    return Rules(
        always=[Rule(words, slots) for frame, role, slots in named if (words := _always(frame, role))],
        only=[Rule(frame.types[role], slots) for frame, role, slots in named if frame.types.get(role)],
        needs=[Rule(frame.needs, roles.frames[frame.name]) for frame in frames if frame.needs],
    )


def _always(frame: NamedFrame, role: str) -> list[str]:
    """A slot for an outcome has fillers like any other patient's, so only its caseframes tell it apart."""
    return frame.slots[role] if frame.is_outcome(role) else frame.always.get(role, [])


def new_seeds(guidance: Guidance, roles: Roles, trained: TrainedModel) -> list[Rule]:
    """The seeds that the model was not trained with, as the weakest of constraints."""

    def seeds(frames: Iterable[NamedFrame]) -> Iterator[tuple[str, str, list[str]]]:
        for frame in frames:
            yield frame.name, "", frame.events
            yield from ((frame.name, role, words) for role, words in frame.slots.items())

    earlier, spellings = Guidance.of(trained.parameters["guidance"]), trained.featuriser.spellings
    known = {(frame, role): words for frame, role, words in seeds(earlier.frames if earlier else ())}
    rules = (
        Rule(
            all_symbols((w for w in words if w not in known.get((frame, role), ())), spellings),
            roles.slots[frame, role] if role else roles.frames[frame],
        )
        for frame, role, words in seeds(guidance.frames)
    )
    return [rule for rule in rules if rule.words and rule.members]


def example_pins(
    examples: Examples, roles: Roles, trained: TrainedModel, partitions: Iterable[Partition]
) -> Iterator[Pin]:
    """The constraints on single mentions that `examples`, `wrong` and `complete` give."""
    unedited = replace(trained, edits=())
    for partition in partitions if examples.documents else ():
        if len((named := partition.within(pl.Series(examples.documents))).clauses):
            yield from _pins(examples, roles, assign(unedited, named))


def mentions(arguments: pl.DataFrame, located: LocatedExample) -> pl.DataFrame:
    """The arguments of a document whose head lies in the example's text, the best fit first."""
    heads = [(pl.col("head_start") >= start) & (pl.col("head_end") <= end) for start, end in located.spans]
    misfit = [(pl.col("start") - start).abs() + (pl.col("end") - end).abs() for start, end in located.spans]
    if not heads:
        return arguments.clear()
    found = arguments.filter(pl.any_horizontal(heads))
    return found.sort(pl.col("link") != "", pl.min_horizontal(misfit), maintain_order=True)


def triggers(clauses: pl.DataFrame, found: pl.DataFrame, located: LocatedExample) -> list[int]:
    """The starts of the clause heads that a mistake is about: those in its text, or else its mentions'."""
    inside = [at for at in clauses["start"] if any(start <= at < end for start, end in located.spans)]
    return list(dict.fromkeys(inside or found["trigger"]))


def _pins(examples: Examples, roles: Roles, partition: Partition) -> Iterator[Pin]:
    """The pins of an assigned partition's documents.

    A string may have its role only once in its document. So an example pins one mention: one that has the
    role already, or else the one that it fits best.
    """
    everything, named = (
        modelled_arguments(partition),
        [slot for slots in roles.slots.values() for slot in slots],
    )
    for number, text in partition.documents.select("document", "text").iter_rows():
        key, arguments, labelled = text_key(text), everything.filter(document=number), set[int]()

        def pinned(found: pl.DataFrame, members: Sequence[str], *, holds: bool, key: str = key) -> list[Pin]:
            return [
                Pin(key, at, head, members, holds) for at, head in found["trigger", "head_start"].iter_rows()
            ]

        taken: set[int] = set()
        for located in examples.right.get(number, ()):
            found, slots = mentions(arguments, located), roles.of_example(located.example.role)
            labelled.update(found["row"])
            best = found.filter(~pl.col("row").is_in(taken)).sort(
                ~pl.col("slot").is_in(slots), maintain_order=True
            )
            taken.update(best["row"][:1])
            yield from pinned(best[: bool(slots)], slots, holds=True)
        for located in examples.wrong.get(number, ()):
            found, members = mentions(arguments, located), roles.of_mistake(located.example.role)
            if members and not is_frame(members[0]):
                yield from pinned(found, members, holds=False)
            elif members:
                starts = triggers(partition.clauses.filter(document=number), found, located)
                yield from (Pin(key, at, -1, members, False) for at in starts)
        if number in examples.complete:
            others = arguments.filter(pl.col("slot").is_in(named), ~pl.col("row").is_in(labelled))
            yield from pinned(others, named, holds=False)
