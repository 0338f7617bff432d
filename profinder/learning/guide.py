"""A user's guidance in the model's terms: named states, and their priors."""

from dataclasses import dataclass, replace

from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.priors import Prior

SEEDED_EVENT = "seeded_event"
"""A clause feature: the index in `Guide.events` of the event that its seeds point to, or -1."""
SEEDED_SLOT = "seeded_slot"
"""An argument feature: the index in `Guide.slots` of the slot that its seeds point to, or -1."""


@dataclass(frozen=True)
class Guide:
    """The events and slots that a user named, and the priors that their seed words give.

    Attributes:
        events: The named frames' first events, each as its frame and its number there. The named
            frames come first in the model.
        slots: Likewise for each named slot.
    """

    events: tuple[tuple[int, int], ...]
    slots: tuple[tuple[int, int], ...]
    priors: tuple[Prior, ...]

    @property
    def n_frames(self) -> int:
        return 1 + self.events[-1][0]

    def add_to(self, blank: FrameModel) -> FrameModel:
        """The blank model with the named events and slots, and the seeds' priors."""
        layout = replace(
            blank.layout,
            events=tuple(sorted({*blank.layout.events, *self.events})),
            slots=tuple(sorted({*blank.layout.slots, *self.slots})),
        )
        return replace(blank, layout=layout, tables=zero_counts(layout, blank.emissions), priors=self.priors)
