"""Tags ProFinder's clauses in raw text: first each clause's frame, and then its arguments' roles."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import torch

from profinder.framenet.examples import Examples
from profinder.framenet.features import Attributes, ids_of, padded
from profinder.framenet.maxent import Choices, MaxEnt
from profinder.framenet.participants import ARGUMENTS, WORDS, argument_rows, clause_row
from profinder.framenet.release import FrameEntry
from profinder.model.file import Stored, damage_reported, read_folder, write_folder
from profinder.settings.companions import MaxEntSettings
from profinder.text.clause import Clause

NO_ROLE = ""
# Exemplars were picked to show every sense and valence, so what is common is learned apart for each genre.
_TEMPLATES = {
    "frames": (
        "unit", "unit genre", "genre", "unit form", "unit valence", "unit next",
        *(f"unit {bag}{i}" for bag in ("relation", "filler", "kind") for i in range(ARGUMENTS)),
        *(f"{bag}{i}" for bag in ("filler", "kind") for i in range(ARGUMENTS)),
        *(f"word{i}" for i in range(WORDS)),
    ),
    "roles": (
        "frame", "category relation link", "genre category relation link", "category relation gap",
        "relation kind", "relation head", "relation determiner", "genre type", "frame category relation",
        "frame genre relation", "frame relation core", "frame relation kind", "frame relation type",
        "frame head", "frame modifier", "frame link gap", "frame unit relation", "frame unit relation core",
        "frame unit relation kind", "frame unit head", "frame relation form",
    ),
}  # fmt: skip


class Tagged(NamedTuple):
    """A clause's frame, and a role for each argument. None is a head that FrameNet lacks, or no role."""

    frame: str | None
    roles: tuple[str | None, ...]


@dataclass(frozen=True, eq=False)
class Tagger:
    """Two classifiers, and the parts of FrameNet's lexicon that they choose from.

    Attributes:
        roles_of: Each frame's roles.
        frames_of: The frames that each lexical unit may evoke.
        templates, models: For the choice of "frames", and of "roles".
    """

    roles_of: Mapping[str, Sequence[str]]
    frames_of: Mapping[str, Sequence[str]]
    templates: Mapping[str, Sequence[str]]
    models: Mapping[str, MaxEnt]
    device: torch.device

    @classmethod
    def fit(
        cls,
        examples: Examples,
        frames: Sequence[FrameEntry],
        settings: MaxEntSettings,
        *,
        seed: int,
        device: torch.device,
        on_epoch: Callable[[str, int, float], None] = lambda name, epoch, accuracy: None,
    ) -> "Tagger":
        """Learn from every exemplar and the training documents, and stop by the development documents."""

        def parts(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
            held_out = (table["genre"] == "document") & (table["part"] != "train")
            return table[~held_out], table[held_out & (table["part"] == "dev")]

        # Training adds units as the parser spells them, such as "take.v" for "take place.v".
        training, evoked = parts(examples.clauses)[0], defaultdict(set)
        listed = [(unit, f.name) for f in frames for unit in f.units if unit.endswith((".v", ".n"))]
        for unit, frame in [*listed, *zip(training["unit"], training["frame"], strict=True)]:
            evoked[unit].add(frame)
        roles_of = {frame.name: frame.roles for frame in frames}
        blank = cls(roles_of, {unit: sorted(names) for unit, names in evoked.items()}, _TEMPLATES, {}, device)
        models = {}
        tasks = {"frames": (examples.clauses, "frame"), "roles": (examples.arguments, "role")}
        for name, (table, answer) in tasks.items():
            train, dev = (
                (blank._choices(name, part), ids_of(part[answer].tolist(), blank._ids[name], device))
                for part in parts(table)
            )
            models[name] = MaxEnt.fit(train, dev, settings, seed=seed, on_epoch=partial(on_epoch, name))
        return replace(blank, models=models)

    def tag(self, clauses: Sequence[tuple[Clause, str]]) -> list[Tagged]:
        """Each clause's frame and roles. A clause comes with the text that its offsets refer to."""
        frames = self.choose("frames", pd.DataFrame([clause_row(*pair) for pair in clauses]))
        rows = [
            row | {"frame": frame or ""}
            for (clause, _), frame in zip(clauses, frames, strict=True)
            for row in argument_rows(clause)
        ]
        roles = iter(self.choose("roles", pd.DataFrame(rows)))
        return [
            Tagged(frame, tuple(next(roles) for _ in clause.arguments))
            for (clause, _), frame in zip(clauses, frames, strict=True)
        ]

    def choose(self, name: str, table: pd.DataFrame) -> list[str | None]:
        """The likeliest of the "frames" for rows of clauses, or of the "roles" for rows of arguments."""
        if table.empty:
            return []
        choices = self._choices(name, table.assign(genre="document"))
        labels = choices.labels(self.models[name].log_probabilities(choices).argmax(1))
        return [self._labels[name][label] or None for label in labels.tolist()]

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        roles = {role for frame_roles in self.roles_of.values() for role in frame_roles}
        return {"frames": ["", *sorted(self.roles_of)], "roles": [NO_ROLE, *sorted(roles)]}

    @cached_property
    def _ids(self) -> dict[str, dict[str, int]]:
        return {name: {label: i for i, label in enumerate(labels)} for name, labels in self._labels.items()}

    def _choices(self, name: str, table: pd.DataFrame) -> Choices:
        codes, keys = pd.factorize(table["unit" if name == "frames" else "frame"])
        menus = [
            self.frames_of.get(key, [""]) if name == "frames" else [NO_ROLE, *self.roles_of.get(key, ())]
            for key in keys
        ]
        return Choices(
            Attributes(table, self.device).features(self.templates[name]),
            torch.from_numpy(codes).to(self.device),
            padded([[self._ids[name][label] for label in menu] for menu in menus], self.device),
        )

    def save(self, folder: Path) -> None:
        header = {"templates": self.templates, "roles": self.roles_of, "frames": self.frames_of}
        tensors = {
            f"{name}.{field}": getattr(model, field)
            for name, model in self.models.items()
            for field in ("keys", "weights")
        }
        write_folder(folder, Stored(header, tensors), kind="tagger")

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "Tagger":
        header, tensors = read_folder(folder, kind="tagger")
        with damage_reported(folder, "tagger"):
            models = {
                name: MaxEnt(tensors[f"{name}.keys"], tensors[f"{name}.weights"]).to(device)
                for name in header["templates"]
            }
            return cls(header["roles"], header["frames"], header["templates"], models, device)
