"""The model's parameters, and the M-step that sets them from counts."""

from dataclasses import dataclass, replace

import torch
from jaxtyping import Bool, Float
from torch import Tensor

from profinder.model.batch import ARGUMENT_TYPES
from profinder.model.emissions import Emission
from profinder.model.layout import Layout
from profinder.model.priors import Prior, pseudo_counts
from profinder.model.tables import Tables


@dataclass(frozen=True, eq=False)
class FrameModel:
    """An immutable model. `tables` are log-probabilities, and `stickiness` is the paper's beta."""

    layout: Layout
    emissions: tuple[Emission, ...]
    tables: Tables
    stickiness: float
    structure_smoothing: float
    priors: tuple[Prior, ...] = ()

    @property
    def device(self) -> torch.device:
        return self.layout.device

    def to(self, device: torch.device | str, dtype: torch.dtype | None = None) -> "FrameModel":
        return replace(
            self,
            layout=replace(self.layout, device=torch.device(device)),
            tables=self.tables.map(lambda table: table.to(device, dtype)),
        )

    def maximise(self, counts: Tables) -> "FrameModel":
        """The M-step: the mode of each distribution's posterior, given expected counts."""
        smoothed = {name: c.clamp(min=0) + self.structure_smoothing for name, c in counts.structure().items()}
        seen = dict(counts.emissions)
        for name, (entries, extra) in pseudo_counts(self.priors, self.emissions, self.layout).items():
            seen[name] = seen[name].index_put(entries, extra.to(seen[name].dtype), accumulate=True)
        emissions = {emission.name: emission.estimate(seen[emission.name]) for emission in self.emissions}
        return replace(self, tables=normalise(Tables(**smoothed, emissions=emissions), self.layout))


def normalise(weights: Tables, layout: Layout) -> Tables:
    """Turn the structure's weights into log-probabilities. Emissions pass through."""
    content = layout.n_content_events
    switch_allowed = torch.arange(2, device=layout.device) <= int(layout.has_background)
    frame_total = (weights.event_init * layout.same_frame).sum(1)
    return Tables(
        switch=_log_shares(weights.switch, switch_allowed),
        frame_init=_log_shares(weights.frame_init),
        frame_tran=_log_shares(weights.frame_tran),
        event_init=(weights.event_init / frame_total).log(),
        event_tran=_log_shares(weights.event_tran, layout.same_frame[:content, :content]),
        slot=_log_shares(weights.slot, layout.event_has_slot),
        emissions=weights.emissions,
    )


def zero_counts(layout: Layout, emissions: tuple[Emission, ...]) -> Tables:
    def zeros(*shape: int) -> Tensor:
        return torch.zeros(shape, device=layout.device)

    states = {"event": layout.n_events, "slot": layout.n_slots}
    return Tables(
        switch=zeros(2),
        frame_init=zeros(layout.n_frames),
        frame_tran=zeros(layout.n_frames, layout.n_frames),
        event_init=zeros(layout.n_events),
        event_tran=zeros(layout.n_content_events, layout.n_content_events),
        slot=zeros(len(ARGUMENT_TYPES), layout.n_events, layout.n_slots),
        emissions={e.name: zeros(e.size, states[e.owner]) for e in emissions},
    )


def _log_shares(
    weights: Float[Tensor, "*given outcome"], allowed: Bool[Tensor, "... outcome"] | None = None
) -> Float[Tensor, "*given outcome"]:
    if allowed is not None:
        weights = weights * allowed
    return (weights / weights.sum(-1, keepdim=True)).log()
