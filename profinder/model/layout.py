"""Which frame each event and slot belongs to, and which it descends from."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import torch
from jaxtyping import Bool, Int
from torch import Tensor

Lineage = tuple[int, ...]
"""An event's or slot's frame, its number among that frame's first ones, and then a digit a
split-merge cycle: 1 or 2 for the half that it is, 0 where the split was undone."""


@dataclass(frozen=True)
class Layout:
    """Events and slots in order of frame. The background, if any, is frame number `n_frames`."""

    n_frames: int
    events: tuple[Lineage, ...]
    slots: tuple[Lineage, ...]
    device: torch.device

    @property
    def n_events(self) -> int:
        return len(self.events)

    @property
    def n_slots(self) -> int:
        return len(self.slots)

    @cached_property
    def n_content_events(self) -> int:
        """K, the number of the chain's states. These events come first."""
        return sum(lineage[0] < self.n_frames for lineage in self.events)

    @cached_property
    def frame_sizes(self) -> tuple[int, ...]:
        """Each content frame's number of events."""
        return tuple(Counter(lineage[0] for lineage in self.events[: self.n_content_events]).values())

    @property
    def has_background(self) -> bool:
        return self.n_content_events < self.n_events

    @cached_property
    def event_frame(self) -> Int[Tensor, " event"]:
        return torch.tensor([lineage[0] for lineage in self.events], device=self.device)

    @cached_property
    def slot_frame(self) -> Int[Tensor, " slot"]:
        return torch.tensor([lineage[0] for lineage in self.slots], device=self.device)

    @cached_property
    def same_frame(self) -> Bool[Tensor, "event event"]:
        return self.event_frame[:, None] == self.event_frame

    @cached_property
    def event_has_slot(self) -> Bool[Tensor, "event slot"]:
        return self.event_frame[:, None] == self.slot_frame
