"""A user's guidance in the model's terms: named states, priors, and labelled arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from profinder.model.emissions import Categorical
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.layout import Layout
from profinder.model.priors import Prior
from profinder.model.tables import Tables

SEEDED_EVENT = "seeded_event"
"""A clause feature: the index in `Guide.events` of the event that its seeds or labels point to, or -1."""
SEEDED_SLOT = "seeded_slot"
"""An argument feature: the index in `Guide.slots` of the slot that its seeds or labels point to, or -1."""
LABEL = "label"
"""An argument feature: its labelled role's number from 1, or 0 for no role, or -1 if it has no label."""

# Labels are an emission whose table is all but fixed by huge priors. A labelled argument outside its
# role's slots costs the factor MISFIT, and one with no role inside them costs NO_ROLE. Neither is zero,
# because a string such as "the police" can stand in its document many times, and have the role only once.
MISFIT, NO_ROLE = 1e-6, 1e-4
_LABEL_PRIOR = 1e9


@dataclass(frozen=True)
class Guide:
    """The events and slots that a user named, and the priors that their seed words give.

    Attributes:
        events: The named frames' first events, each as its frame and its number there. The named
            frames come first in the model.
        slots: Likewise for each named slot.
        labels: Each named slot's role, as `LABEL` numbers them. Empty if there are no examples.
    """

    events: tuple[tuple[int, int], ...]
    slots: tuple[tuple[int, int], ...]
    priors: tuple[Prior, ...]
    labels: tuple[int, ...]

    @property
    def n_frames(self) -> int:
        return 1 + self.events[-1][0]

    def add_to(self, blank: FrameModel) -> FrameModel:
        """The blank model with the named events and slots, the seeds' priors and the labels' constraint."""
        layout = replace(
            blank.layout,
            events=tuple(sorted({*blank.layout.events, *self.events})),
            slots=tuple(sorted({*blank.layout.slots, *self.slots})),
        )
        emissions, priors = blank.emissions, self.priors
        if self.labels:
            emissions += (Categorical(LABEL, "slot", 1 + max(self.labels), smoothing=1.0),)
            priors += tuple(self._label_priors(layout))
        tables = zero_counts(layout, emissions)
        return replace(blank, layout=layout, emissions=emissions, tables=tables, priors=priors)

    def _label_priors(self, layout: Layout) -> Iterator[Prior]:
        label_of = dict(zip(self.slots, self.labels, strict=True))
        for frame, root in layout.slots:
            for label in range(1 + max(self.labels)):
                share = 1 if label == label_of.get((frame, root), 0) else MISFIT if label else NO_ROLE
                yield Prior(LABEL, label, frame, root, _LABEL_PRIOR * share)


def without_labels(model: FrameModel, counts: Tables) -> tuple[FrameModel, Tables]:
    """The model and its counts without the table of labels, which new text doesn't have."""

    def dropped(tables: Tables) -> Tables:
        return replace(tables, emissions={name: t for name, t in tables.emissions.items() if name != LABEL})

    emissions = tuple(emission for emission in model.emissions if emission.name != LABEL)
    priors = tuple(prior for prior in model.priors if prior.emission != LABEL)
    return replace(model, emissions=emissions, tables=dropped(model.tables), priors=priors), dropped(counts)
