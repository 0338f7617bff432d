"""Turns a user's list of edits into a relabelling of a model's frames, events and slots."""

import ast
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from profinder.errors import ProFinderError
from profinder.features.spellings import spelled, symbols_for
from profinder.model.emissions import EVENT_HEAD
from profinder.readers.yaml_files import load_yaml
from profinder.trained.description import Frame
from profinder.trained.edits import ANY_RELATION, Edit, ForegroundVerb
from profinder.trained.ids import BACKGROUND, frame_of, is_frame
from profinder.trained.model import TrainedModel

Edits = str | os.PathLike[str] | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]

UNDO, _WITHDRAW = "undo", "withdraw"
_ACTIONS = ("merge", "drop", "background", "foreground", "rename")
_MOST_RELATIONS = 6


def edited(trained: TrainedModel, edits: Edits) -> tuple[TrainedModel, list[str]]:
    """The model after all the edits, and what was done. One undo takes back the whole list."""
    if isinstance(edits, str | os.PathLike) and edits != UNDO:
        edits = load_yaml(Path(edits))
    steps, done = list(_steps(edits)), []
    if not steps:
        raise ProFinderError("There are no edits. Write a line each, as in `- merge: [F1, F3]`.")
    while steps and steps[0][0] == UNDO:
        del steps[0]
        done += [f"Undone: {line}" for line in trained.edits[-1].done] if trained.edits else []
        trained = _undone(trained)
    withdrawn = {repr(step) for action, value in steps if action == _WITHDRAW for step in _steps(value)}
    steps = [step for step in steps if step[0] != _WITHDRAW]
    trained, undone = _without(trained, withdrawn - set(map(repr, steps)))
    done += undone
    if n_made := _made_already(trained, steps):
        steps, done = steps[n_made:], [*done, f"The first {n_made} of the edits are in the model already."]
    if not steps:
        return trained, done
    editor = _Editor(trained, list(map(repr, steps)))
    for action, value in steps:
        if action == UNDO:
            raise ProFinderError("undo must come first in a list of edits.")
        getattr(editor, action)(value)
    return editor.finished(), done + editor.edit.done


def _steps(edits: object) -> Iterator[tuple[str, Any]]:
    for item in edits if isinstance(edits, list | tuple) else filter(None, [edits]):
        for key, value in item.items() if isinstance(item, Mapping) else [(item, None)]:
            if (action := str(key).strip().lower()) not in (*_ACTIONS, UNDO, _WITHDRAW):
                raise ProFinderError(f"There is no edit {key!r:.60}. There are: {', '.join(_ACTIONS)}, undo.")
            if not value and action != UNDO:
                raise ProFinderError(f"The edit {action} names nothing.")
            yield action, value


def _made_already(trained: TrainedModel, steps: Sequence[tuple[str, Any]]) -> int:
    """How many steps at the start repeat the model's latest edits, as in a report's second `edits.yaml`."""
    wanted = list(map(repr, steps))
    runs = (
        [step for edit in trained.edits[first:] for step in edit.steps] for first in range(len(trained.edits))
    )
    return next((len(run) for run in runs if wanted[: len(run)] == run), 0)


def _without(trained: TrainedModel, steps: set[str]) -> tuple[TrainedModel, list[str]]:
    """The model as if these steps had not been made, and what was done. Any later ones are made again."""
    first = next((at for at, edit in enumerate(trained.edits) if steps.intersection(edit.steps)), None)
    later = [] if first is None else trained.edits[first:]
    for _ in later:
        trained = _undone(trained)
    made = {step: dict([ast.literal_eval(step)]) for edit in later for step in edit.steps}
    if kept := [made[step] for edit in later for step in edit.steps if step not in steps]:
        trained, _ = edited(trained, kept)
    return trained, [f"Undone: {made[step]}" for step in made if step in steps]


def _undone(trained: TrainedModel) -> TrainedModel:
    if not trained.edits:
        raise ProFinderError("The model has no edit to undo.")
    earlier = replace(trained, edits=trained.edits[:-1])
    names = dict(trained.names) | trained.edits[-1].names
    return replace(
        earlier, names={key: name for key, name in names.items() if name and key in earlier.labels}
    )


class _Editor:
    """Builds one `Edit`, with a method for each action. A moved id stands for what it has become."""

    def __init__(self, trained: TrainedModel, steps: Sequence[str]) -> None:
        last = trained.edits[-1] if trained.edits else Edit([], {}, {}, {})
        self._before, self._names = trained, dict(trained.names)
        self.edit = Edit([], dict(last.to), dict(last.verbs), {}, steps)

    def finished(self) -> TrainedModel:
        before = self._before.names
        changed = {
            key: before.get(key)
            for key in {**before, **self._names}
            if before.get(key) != self._names.get(key)
        }
        edits = (*self._before.edits, self.edit._replace(names=changed))
        return replace(self._before, edits=edits, names=dict(self._names))

    def merge(self, value: object) -> None:
        if isinstance(value, list) and all(isinstance(group, list) for group in value):
            for group in value:
                self.merge(group)
            return
        first, *others = members = list(dict.fromkeys(map(self._content, _listed(value))))
        if not others or len({".S" in member for member in members}) > 1:
            raise ProFinderError(f"merge takes two or more frames, or slots; got {', '.join(members)}.")
        for other in others:
            if ".S" not in first:
                self._move_frame(other, first)
            elif frame_of(other) == frame_of(first):
                self._move(other, first)
            else:
                raise ProFinderError(f"{first} and {other} are in different frames. Merge the frames first.")
        self.edit.done.append(f"Merged {', '.join(others)} into {first}.")

    def drop(self, value: object) -> None:
        for member in dict.fromkeys(map(self._content, _listed(value))):
            for slot in [member] if ".S" in member else [part.id for part in self._frame(member).slots]:
                self._move(slot, None)
            if ".S" not in member:
                self._move_frame(member, BACKGROUND)
            self.edit.done.append(f"Dropped {member}.")

    def background(self, value: object) -> None:
        for member in dict.fromkeys(map(self._content, _listed(value))):
            self._move_frame(self._frame(member).id, BACKGROUND)
            self.edit.done.append(f"Sent {member} to the background.")

    def foreground(self, value: object) -> None:
        for given, wanted in (value if isinstance(value, Mapping) else dict.fromkeys(_listed(value))).items():
            verb = self._verb(str(given))
            frame = self._frame(self._content(wanted)).id if wanted else self._home(verb)
            counts = self._before.background_counts([verb])
            common = sorted((key for key in counts if ">" in key), key=lambda key: -counts[key])
            relations = ["nsubj", "dobj", *(key.partition(">")[2] for key in common[:_MOST_RELATIONS])]
            slots = {
                relation: self._new(frame, "S") for relation in dict.fromkeys([*relations, ANY_RELATION])
            }
            self.edit.verbs[verb] = ForegroundVerb(event := self._new(frame, "E"), slots)
            listed = ", ".join(
                f"{slot} ({relation.replace(ANY_RELATION, 'other')})" for relation, slot in slots.items()
            )
            self.edit.done.append(
                f"Brought {given} out of the background as {event}, with the slots {listed}."
            )

    def rename(self, value: object) -> None:
        if not isinstance(value, Mapping):
            raise ProFinderError(f"rename takes ids with their names, as in {{F1: Fire}}; got {value!r:.60}.")
        names = {self._member(given): name for given, name in value.items()}
        self._names = dict(self.finished().renamed(names).names)
        self.edit.done.extend(
            f"Named {member} {self._names.get(member, 'by its words')}." for member in names
        )

    def _member(self, given: object) -> str:
        trained = self.finished()
        found = trained.find(self.edit.now(str(given).strip().upper()) or "") or trained.find(str(given))
        if len(found) != 1:
            problem = f"several things called {given} ({', '.join(found)})" if found else f"no {given}"
            frames = ", ".join(frame.id for frame in trained.content_frames)
            raise ProFinderError(f"The model has {problem}. Its frames are {frames}, with slots like F1.S1.")
        return found[0]

    def _content(self, given: object) -> str:
        if frame_of(member := self._member(given)) == BACKGROUND or ".E" in member or member[0] in "KC":
            raise ProFinderError(
                f"{given} is an event, a kind, a column or in the background. Name a frame or a slot."
            )
        return member

    def _frame(self, member: str) -> Frame:
        if not is_frame(member):
            raise ProFinderError(f"{member} is a slot, where a frame is wanted.")
        return next(frame for frame in self.finished().frames if frame.id == member)

    def _verb(self, given: str) -> str:
        featuriser, verb = self._before.featuriser, "_".join(given.lower().split())
        symbols = symbols_for(verb, featuriser.spellings)
        verb = next((symbol for symbol in symbols if symbol in featuriser.ids[EVENT_HEAD]), verb)
        if verb not in featuriser.ids[EVENT_HEAD]:
            close = get_close_matches(verb, featuriser.vocabularies[EVENT_HEAD], n=1)
            hint = "".join(f" Did you mean {spelled(word, featuriser.spellings)}?" for word in close)
            raise ProFinderError(f"The model has no verb {given}. Write its base form.{hint}")
        if (
            verb in self.edit.verbs
            and frame_of(str(self.edit.now(self.edit.verbs[verb].event))) != BACKGROUND
        ):
            raise ProFinderError(f"{given} is out of the background already.")
        return verb

    def _home(self, verb: str) -> str:
        """The frame that has the verb most, or else the largest."""
        frames = self.finished().content_frames
        uses = {f.id: (sum(e.count * e.words.get(verb, 0) for e in f.events), f.share) for f in frames}
        return max(uses, key=uses.__getitem__)

    def _move_frame(self, old: str, new: str) -> None:
        if new == BACKGROUND and len(self.finished().content_frames) == 1:
            raise ProFinderError(f"{old} is the last frame. A model needs one.")
        for member in self._frame(old).members:
            moved = self._new(new, "S" if ".S" in member.id else "E")
            self._names |= {moved: self._names[member.id]} if member.id in self._names else {}
            self._move(member.id, moved)
        self._move(old, new)

    def _move(self, old: str, new: str | None) -> None:
        self.edit.to.update({key: new for key in (old, *self.edit.to) if self.edit.now(key) == old})
        self._names.pop(old, None)

    def _new(self, frame: str, letter: str) -> str:
        """An id for a new event (E) or slot (S) of the frame. No id is used twice."""
        ids, prefix = self._before.ids, f"{frame}.{letter}"
        taken = [member for member in (*ids.events, *ids.slots, *self.edit.to) if member.startswith(prefix)]
        new = f"{prefix}{len(set(taken)) + 1}"
        self.edit.to[new] = new
        return new


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else str(value).split(",")
