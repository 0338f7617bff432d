"""Saves training's state between two stages, so that an interrupted run can be resumed."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import torch

from profinder.errors import ProFinderError
from profinder.learning.training_set import TrainingSet
from profinder.model.emissions import Categorical, Emission
from profinder.model.file import (
    FORMAT_VERSION,
    Stored,
    model_from_parts,
    model_parts,
    read_folder,
    write_folder,
)
from profinder.model.frame_model import FrameModel

log = logging.getLogger(__name__)
_TOLERANCE, _MOST_PASSES = 0.02, 20


class Step(NamedTuple):
    """One pass of EM. `phase` is start, grow, split or merge, and `log_likelihood` is per clause."""

    iteration: int
    cycle: int
    phase: str
    log_likelihood: float
    n_events: int
    n_slots: int


class Snapshot(NamedTuple):
    """Training's state after a number of stages."""

    stages_done: int
    model: FrameModel
    history: list[Step]


def saved_format(folder: Path) -> int:
    """The format whose features the checkpoint in a folder was learned from, or today's if it has none."""
    if not (folder / "checkpoint.json").exists():
        return FORMAT_VERSION
    header = read_folder(folder, kind="checkpoint").header
    return int(header.get("features", header["format_version"]))


@dataclass(frozen=True)
class Checkpoint:
    """Where training saves its state.

    Attributes:
        fingerprint: Stands for the corpus and the settings, which a resumed run must share.
        outdated: The fingerprint of the same run in a release that learned from other documents. Its state
            doesn't fit today's vocabularies, so training starts again.
        features_format: That of the checkpoint which the run began with.
    """

    folder: Path
    fingerprint: str
    outdated: str | None = None
    features_format: int = FORMAT_VERSION

    def save(self, snapshot: Snapshot) -> None:
        model = model_parts(snapshot.model)
        header = {
            "fingerprint": self.fingerprint,
            "stages_done": snapshot.stages_done,
            "history": snapshot.history,
            "features": self.features_format,
            "model": model.header,
        }
        write_folder(self.folder, Stored(header, model.tensors), kind="checkpoint")

    def load(self) -> Snapshot | None:
        if not (self.folder / "checkpoint.json").exists():
            return None
        header, tensors = read_folder(self.folder, kind="checkpoint")
        # Before format 4, guidance's examples were an emission. They now teach columns after training.
        had_examples = any(emission["name"] == "label" for emission in header["model"]["emissions"])
        if had_examples or header["fingerprint"] == self.outdated:
            return None
        if header["fingerprint"] != self.fingerprint:
            raise ProFinderError(
                f"The corpus or the settings have changed since {self.folder} was written. Start a new run."
            )
        history = [Step(*step) for step in header["history"]]
        return Snapshot(header["stages_done"], model_from_parts(header["model"], tensors), history)


def carried_over(
    saved: Snapshot, emissions: Sequence[Emission], data: TrainingSet, backend: str, device: torch.device
) -> Snapshot | None:
    """An earlier release's snapshot on today's vocabularies, or None if it doesn't fit them.

    A checkpoint doesn't hold its symbols, and texts were read a little otherwise then, so some rows now stand
    for other words. Its frames, events and slots are kept if a few passes of EM win its likelihood back.
    """
    model, sizes = saved.model, {e.name: e.size for e in emissions if isinstance(e, Categorical)}
    by_name = {emission.name: emission for emission in emissions}
    if all(emission.name in by_name for emission in model.emissions):
        emissions = [by_name[emission.name] for emission in model.emissions]
        tables = {
            name: table[torch.arange(sizes[name]).clamp(max=len(table) - 1)] if name in sizes else table
            for name, table in model.tables.emissions.items()
        }
        priors = tuple(prior for prior in model.priors if prior.value < sizes[prior.emission])
        model = replace(
            model, emissions=tuple(emissions), tables=replace(model.tables, emissions=tables), priors=priors
        )
        model, then = model.to(device), saved.history[-1].log_likelihood
        for _ in range(_MOST_PASSES):
            log_likelihood, counts = data.expect(model, backend)
            if float(log_likelihood) / data.n_clauses > then - _TOLERANCE * abs(then):
                return saved._replace(model=model)
            model = model.maximise(counts)
    log.info("The checkpoint's words are not those that this release reads, so learning starts again.")
    return None
