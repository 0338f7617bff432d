"""Turns the guidance's rules into the constraints that a model decodes under."""

from collections.abc import Iterable, Iterator, Mapping

from profinder.teaching.guidance import Guidance, NamedFrame, all_symbols
from profinder.trained.ids import frame_of
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rule, Rules


class Roles:
    """What the guidance's names stand for in a model, by its ids before any edit."""

    def __init__(self, guidance: Guidance, trained: TrainedModel) -> None:
        self._trained = trained
        self.frames = {frame.name: self.find(frame.name, frames=True) for frame in guidance.frames}
        self.slots = {
            (frame.name, role): [
                slot for slot in self.find(role, frames=False) if frame_of(slot) in self.frames[frame.name]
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
