"""From guidance and a trained model to the rules that make it obey."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from profinder.learning import ranks
from profinder.store.tables import Partition
from profinder.teaching.examples import Examples, Place
from profinder.teaching.guidance import UNNAMED_FRAME, Guidance
from profinder.trained.assignments import assign
from profinder.trained.ids import frame_of
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Pin, Rule, Rules, cued, text_key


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
        return [own for own in ids if (trained.edits[-1].now(own) if trained.edits else own) in now]

    def of_example(self, role: str) -> list[str]:
        return [slot for (_, own), slots in self.slots.items() if own == role for slot in slots]

    def of_mistake(self, name: str) -> list[str]:
        return self.of_example(name) or self.find(name, frames=False) or self.find(name, frames=True)


def rules_for(
    guidance: Guidance, examples: Examples, trained: TrainedModel, partitions: Iterable[Partition]
) -> Rules:
    """The partitions are this rank's."""
    roles = Roles(guidance, trained)
    named = [
        (frame, role, slots)
        for frame in guidance.frames
        for role in frame.slots
        if (slots := roles.slots[frame.name, role])
    ]
    rules = Rules(
        always=[Rule(frame.always[role], slots) for frame, role, slots in named if frame.always.get(role)],
        only=[Rule(frame.types[role], slots) for frame, role, slots in named if frame.types.get(role)],
        needs=[Rule(frame.needs, roles.frames[frame.name]) for frame in guidance.frames if frame.needs],
    )
    pins, ruled = list[Pin](), replace(trained, rules=rules, edits=())
    for whole in partitions if examples.documents else ():
        if len((part := whole.within(pl.Series(examples.documents))).clauses):
            pins += _pins(examples, roles, assign(ruled, part))
    return rules._replace(pins=[pin for own in ranks.gather(pins) for pin in own])


def mentions(arguments: pl.DataFrame, place: Place) -> pl.DataFrame:
    """Of a document's `cued` arguments, those whose head lies in one of the spans, the best fit first."""
    heads = [(pl.col("head_start") >= start) & (pl.col("head_end") <= end) for start, end in place.spans]
    misfit = [(pl.col("start") - start).abs() + (pl.col("end") - end).abs() for start, end in place.spans]
    if not heads:
        return arguments.clear()
    found = arguments.filter(pl.any_horizontal(heads))
    return found.sort(pl.col("link") != "", pl.min_horizontal(misfit), maintain_order=True)


def triggers(clauses: pl.DataFrame, found: pl.DataFrame, place: Place) -> list[int]:
    """Of the clauses that a mistake is about: those whose head is in its text, or else its mentions'."""
    inside = [at for at in clauses["start"] if any(start <= at < end for start, end in place.spans)]
    return list(dict.fromkeys(inside or found["trigger"]))


def _pins(examples: Examples, roles: Roles, partition: Partition) -> Iterator[Pin]:
    """A string may have its role only once in its document. So an example pins one mention: one that has the
    role already, or else the one that it fits best."""
    everything, named = cued(partition), [slot for slots in roles.slots.values() for slot in slots]
    for number, text in partition.documents.select("document", "text").iter_rows():
        key, arguments, labelled = text_key(text), everything.filter(document=number), set[int]()

        def pinned(found: pl.DataFrame, members: Sequence[str], *, holds: bool, key: str = key) -> list[Pin]:
            return [
                Pin(key, at, head, members, holds) for at, head in found["trigger", "head_start"].iter_rows()
            ]

        taken: set[int] = set()
        for place in examples.right.get(number, ()):
            found, slots = mentions(arguments, place), roles.of_example(place.example.role)
            labelled.update(found["row"])
            best = found.filter(~pl.col("row").is_in(taken)).sort(
                ~pl.col("slot").is_in(slots), maintain_order=True
            )
            taken.update(best["row"][:1])
            yield from pinned(best[: bool(slots)], slots, holds=True)
        for place in examples.wrong.get(number, ()):
            found, members = mentions(arguments, place), roles.of_mistake(place.example.role)
            if members and "." in members[0]:
                yield from pinned(found, members, holds=False)
            elif members:
                own = triggers(partition.clauses.filter(document=number), found, place)
                yield from (Pin(key, at, -1, members, False) for at in own)
        if number in examples.complete:
            others = arguments.filter(pl.col("slot").is_in(named), ~pl.col("row").is_in(labelled))
            yield from pinned(others, named, holds=False)
