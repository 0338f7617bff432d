"""Guidance as the user writes it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from profinder.errors import ProFinderError, check_keys
from profinder.readers.decoding import read_text

UNNAMED_FRAME = "examples"


class NamedFrame(NamedTuple):
    """Seeds are lemmas, or caseframes such as `rescue>dobj`."""

    name: str
    events: list[str]
    slots: dict[str, list[str]]

    def respelled(self, spellings: Mapping[str, str]) -> "NamedFrame":
        slots = {role: [spellings.get(seed, seed) for seed in seeds] for role, seeds in self.slots.items()}
        return NamedFrame(self.name, [spellings.get(seed, seed) for seed in self.events], slots)


class Example(NamedTuple):
    """In that document, `text` has the role `role`."""

    document: str
    role: str
    text: str


@dataclass(frozen=True)
class Guidance:
    """`complete` lists documents in which nothing but their examples has any of the named roles."""

    frames: tuple[NamedFrame, ...]
    examples: tuple[Example, ...]
    complete: tuple[str, ...]

    @classmethod
    def of(cls, source: str | os.PathLike[str] | Mapping[str, Any] | None) -> "Guidance | None":
        if source is None:
            return None
        tree = _mapping(_load(Path(source)) if isinstance(source, str | os.PathLike) else source, "guidance")
        check_keys(tree, ["frames", "examples", "complete"], "guidance.")
        frames = [
            _frame(name, body) for name, body in _mapping(tree.get("frames"), "guidance.frames").items()
        ]
        examples = tuple(map(_example, _sequence(tree.get("examples"), "guidance.examples")))
        named = {role for frame in frames for role in frame.slots}
        if unplaced := [role for role in dict.fromkeys(e.role for e in examples) if role not in named]:
            if named:
                raise ProFinderError(
                    f"An example has the role {unplaced[0]}, which is not a slot of any named frame."
                )
            frames = frames or [NamedFrame(UNNAMED_FRAME, [], {})]
            frames[0].slots.update({role: [] for role in unplaced})
        if not frames:
            raise ProFinderError("The guidance has no frames and no examples.")
        return cls(
            tuple(frames), examples, tuple(map(str, _sequence(tree.get("complete"), "guidance.complete")))
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "frames": {frame.name: {"events": frame.events, "slots": frame.slots} for frame in self.frames},
            "examples": [example._asdict() for example in self.examples],
            "complete": list(self.complete),
        }


def _load(path: Path) -> object:
    try:
        # Everything stays a string: a seed "no" is not false, and a document 007 is not 7.
        return yaml.load(read_text(path.expanduser()), Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ProFinderError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def _mapping(value: object, where: str) -> dict[str, Any]:
    if value and not isinstance(value, Mapping):
        raise ProFinderError(f"{where} must be lines of `name: value`; got {value!r:.60}.")
    return {str(key).strip(): item for key, item in value.items()} if isinstance(value, Mapping) else {}


def _sequence(value: object, where: str) -> list[Any]:
    if value and not isinstance(value, list | tuple):
        raise ProFinderError(f"{where} must be a list; got {value!r:.60}.")
    return list(value) if isinstance(value, list | tuple) else []


def _frame(name: str, body: object) -> NamedFrame:
    where = f"guidance.frames.{name}"
    parts = _mapping(body, where)
    check_keys(parts, ["events", "slots"], f"{where}.")
    slots = _mapping(parts.get("slots"), f"{where}.slots")
    seeds = {role: _seeds(words, f"{where}.slots.{role}") for role, words in slots.items()}
    return NamedFrame(name, _seeds(parts.get("events"), f"{where}.events"), seeds)


def _seeds(value: object, where: str) -> list[str]:
    """ "Blow up" and "blow_up" are one seed, and so are "hit > dobj" and "hit>dobj"."""
    words = value.split(",") if isinstance(value, str) else _sequence(value, where)
    return [
        ">".join("_".join(part.split()) for part in str(w).lower().split(">"))
        for w in words
        if str(w).strip()
    ]


def _example(value: object) -> Example:
    if isinstance(value, Mapping):
        check_keys(value, list(Example._fields), "guidance.examples.")
        value = [value[field] for field in Example._fields if field in value]
    if not isinstance(value, list | tuple) or len(value) != 3 or not all(str(part).strip() for part in value):
        raise ProFinderError(f"An example needs a document, a role and a text; got {value!r:.80}.")
    return Example(*(str(part).strip() for part in value))
