"""The settings that `model/` and `learning/` read.

Those folders also run on GPU hosts that have no pydantic, so these are standard dataclasses. Pydantic checks
them when they become part of a `Settings`.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from profinder.errors import ProFinderError

MAX_FRAMES = 200


def setting(default: Any, description: str, **constraints: Any) -> Any:
    """A dataclass field. Pydantic reads its metadata as `Field`'s arguments, such as `ge` and `lt`."""
    return field(default=default, metadata={"description": description, **constraints})


def check_device(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise ProFinderError(f"device must be auto, cpu, cuda or cuda:N; got {name!r:.80}.")


@dataclass(frozen=True)
class ModelSettings:
    n_frames: int | Literal["auto"] | None = setting(
        None, "The frames, which are the kinds of document. null lets the data decide; auto tries many"
    )
    n_kinds: int | None = setting(
        None, "The number of kinds. Unless n_frames differs, each is a frame", ge=1, le=MAX_FRAMES
    )
    stickiness: float = setting(0.5, "The prior chance of staying in the same frame", ge=0, lt=1)
    background: bool = setting(True, "Have a frame for the clauses that are common to all")
    max_events: int = setting(256, "Bounds growth", ge=1, le=5000)
    max_slots: int = setting(300, "Bounds growth, splitting, and a chosen number of frames", ge=1, le=5000)
    backend: Literal["auto", "fused", "autograd", "triton", "torch_struct"] = setting(
        "auto", "The engine: auto, fused, autograd, triton or torch_struct"
    )

    def __post_init__(self) -> None:
        if isinstance(self.n_frames, int) and not 1 <= self.n_frames <= MAX_FRAMES:
            raise ProFinderError(f"model.n_frames must be from 1 to {MAX_FRAMES}; got {self.n_frames}.")


@dataclass(frozen=True)
class LearningSettings:
    algorithm: Literal["batch", "incremental", "stepwise"] = setting(
        "batch", "The kind of EM: batch, incremental or stepwise"
    )
    start: Literal["informed", "random"] = setting("informed", "informed (topics and broad roles) or random")
    restarts: int = setting(1, "The number of starts", ge=1)
    combine: Literal["consensus", "likeliest"] = setting(
        "consensus", "What is kept of several starts: their consensus, or the likeliest"
    )
    background_share: float = setting(0.3, "The background's share in an informed start", ge=0, lt=1)
    first_iterations: int = setting(4, "Passes of EM from each start, and for roles", ge=0)
    grow: bool = setting(True, "Then make events and slots of the corpus's groups of like words")
    event_similarity: float = setting(0.45, "The cosine down to which heads share an event", ge=0, le=1)
    slot_similarity: float = setting(0.55, "The cosine down to which fillers share a slot", ge=0, le=1)
    grow_iterations: int = setting(3, "Passes of EM after growth", ge=0)
    cycles: int = setting(0, "Cycles of split and merge after that. More give finer events", ge=0, le=8)
    split_noise: float = setting(0.5, "How far a split moves each parameter", ge=0, lt=1)
    split_iterations: int = setting(6, "Passes of EM after a split", ge=0)
    merge_back: float = setting(0.5, "The share of the splits that is undone", ge=0, le=1)
    instrument_role: bool = setting(True, "Start instruments in a slot apart from other things")
