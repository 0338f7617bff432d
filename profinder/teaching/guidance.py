"""Guidance as the user writes it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from profinder.errors import ProFinderError, check_keys
from profinder.features.spellings import symbols_for
from profinder.readers.yaml_files import load_yaml
from profinder.trained.rules import TYPES

_SLOT_KEYS = ("seeds", "always", "type")


class NamedFrame(NamedTuple):
    """A frame that the user describes. Its seeds are lemmas, or caseframes such as `rescue>dobj`.

    What it `needs` is among its events too, and what a slot `always` has is among that slot's seeds.
    """

    name: str
    events: list[str]
    slots: dict[str, list[str]]
    needs: list[str]
    always: dict[str, list[str]]
    types: dict[str, list[str]]

    def in_symbols(self, spellings: Mapping[str, str]) -> "NamedFrame":
        """The frame with the model's symbols beside its seeds, which users write as the report shows them."""
        slots, always = (
            {role: all_symbols(part[role], spellings) for role in part} for part in (self.slots, self.always)
        )
        events, needs = all_symbols(self.events, spellings), all_symbols(self.needs, spellings)
        return NamedFrame(self.name, events, slots, needs, always, self.types)

    def is_outcome(self, role: str) -> bool:
        """Whether a slot is for those whom some verbs befall: it has only caseframes, with an object."""
        seeds = self.slots[role]
        return all(">" in seed for seed in seeds) and any(seed.endswith(">dobj") for seed in seeds)

    def as_dict(self) -> dict[str, Any]:
        slots = {
            role: {"seeds": seeds, "always": self.always[role], "type": self.types[role]}
            if self.always.get(role) or self.types.get(role)
            else seeds
            for role, seeds in self.slots.items()
        }
        return {"events": self.events, "slots": slots} | ({"needs": self.needs} if self.needs else {})


class Example(NamedTuple):
    """In that document, `text` has the role `role`."""

    document: str
    role: str
    text: str


@dataclass(frozen=True)
class Guidance:
    """The content of a guidance file.

    `complete` lists documents in which nothing but their examples has any of the named roles.
    """

    frames: tuple[NamedFrame, ...]
    examples: tuple[Example, ...]
    complete: tuple[str, ...]

    @classmethod
    def of(cls, source: str | os.PathLike[str] | Mapping[str, Any] | None) -> "Guidance | None":
        if source is None:
            return None
        tree = _mapping(
            load_yaml(Path(source)) if isinstance(source, str | os.PathLike) else source, "guidance"
        )
        if "wrong" in tree:
            raise ProFinderError(
                "Guidance no longer has `wrong`. Give the right text as an example, list the document under"
                " `complete`, or correct the cell in the workbook that `profinder fill` writes."
            )
        check_keys(tree, ["frames", "examples", "complete"], "guidance.")
        frames = [
            _frame(name, body) for name, body in _mapping(tree.get("frames"), "guidance.frames").items()
        ]
        examples = tuple(map(_example, _sequence(tree.get("examples"), "guidance.examples")))
        if examples:  # Their roles are columns, which need no frame.
            frames = [frame for frame in frames if frame.events or any(frame.slots.values())]
        if not (frames or examples):
            raise ProFinderError("The guidance has no frames and no examples.")
        complete = tuple(map(str, _sequence(tree.get("complete"), "guidance.complete")))
        return cls(tuple(frames), examples, complete)

    def as_dict(self) -> dict[str, Any]:
        return {
            "frames": {frame.name: frame.as_dict() for frame in self.frames},
            "examples": [example._asdict() for example in self.examples],
            "complete": list(self.complete),
        }


def all_symbols(words: Iterable[str], spellings: Mapping[str, str]) -> list[str]:
    """The user's words, each followed by the model's symbols that are shown as it."""
    return list(dict.fromkeys(symbol for word in words for symbol in symbols_for(word, spellings)))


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
    check_keys(parts, ["events", "needs", "slots"], f"{where}.")
    events, needs = (_seeds(parts.get(key), f"{where}.{key}") for key in ("events", "needs"))
    frame = NamedFrame(name, events + [verb for verb in needs if verb not in events], {}, needs, {}, {})
    for role, given in _mapping(parts.get("slots"), f"{where}.slots").items():
        slot = _mapping(given, role) if isinstance(given, Mapping) else {"seeds": given}
        check_keys(slot, _SLOT_KEYS, f"{where}.slots.{role}.")
        seeds, always, types = (_seeds(slot.get(key), f"{where}.slots.{role}") for key in _SLOT_KEYS)
        types = [kind.replace("organization", "organisation") for kind in types]
        if unknown := [kind for kind in types if kind not in TYPES]:
            raise ProFinderError(f"There is no type {unknown[0]}. There are: {', '.join(TYPES)}.")
        frame.slots[role] = seeds + [seed for seed in always if seed not in seeds]
        frame.always[role], frame.types[role] = always, types
    return frame


def _seeds(value: object, where: str) -> list[str]:
    """Seeds in one spelling: "Blow up" and "blow_up" are one, and so are "hit > dobj" and "hit>dobj"."""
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
