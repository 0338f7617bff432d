"""Averages the models from several starts into one, which depends less on luck than any of them."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from jaxtyping import Float, Int
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from profinder.model.emissions import EVENT_HEAD
from profinder.model.frame_model import FrameModel
from profinder.model.tables import Tables


def consensus(model: FrameModel, runs: Sequence[Tables], *, fixed: int = 0) -> FrameModel:
    """The M-step on the mean of the runs' expected counts, once their frames are matched up.

    The runs share `model`'s layout. Its first `fixed` frames are the user's, and are matched with
    themselves. The others have one event each, and are matched one to one, by their event heads,
    with those of the run that agrees best with the rest.
    """
    layout = model.layout
    free = slice(layout.n_content_events - layout.n_frames + fixed, layout.n_content_events)
    profiles = [_profile(run)[:, free] for run in runs]

    def match(pivot: Tensor, other: Tensor) -> tuple[float, list[int]]:
        similarity = (pivot.T @ other).cpu().numpy()
        rows, columns = linear_sum_assignment(similarity, maximize=True)
        return float(similarity[rows, columns].sum()), columns.tolist()

    matches = max(
        ([match(pivot, other) for other in profiles] for pivot in profiles),
        key=lambda m: sum(s for s, _ in m),
    )
    aligned = []
    for run, (_, columns) in zip(runs, matches, strict=True):
        order = [*range(fixed), *(fixed + column for column in columns), layout.n_frames]
        aligned.append(_reordered(run, model, torch.tensor(order, device=model.device)))
    return model.maximise(aligned[0].map(lambda *tables: torch.stack(tables).mean(0), *aligned[1:]))


def _profile(counts: Tables) -> Float[Tensor, "word frame"]:
    """Unit vectors whose dot product is the Bhattacharyya coefficient of two frames' event heads."""
    return torch.nn.functional.normalize(counts.emissions[EVENT_HEAD].clamp(min=0).sqrt(), dim=0)


def _reordered(counts: Tables, model: FrameModel, frames: Int[Tensor, " frame"]) -> Tables:
    layout = model.layout
    events, slots = (
        torch.cat([(owner == frame).nonzero()[:, 0] for frame in frames])
        for owner in (layout.event_frame, layout.slot_frame)
    )
    frames, content = frames[: layout.n_frames], events[: layout.n_content_events]
    return replace(
        counts,
        frame_init=counts.frame_init[frames],
        frame_tran=counts.frame_tran[frames][:, frames],
        event_init=counts.event_init[events],
        event_tran=counts.event_tran[content][:, content],
        slot=counts.slot[:, events][:, :, slots],
        emissions={
            e.name: counts.emissions[e.name][:, events if e.owner == "event" else slots]
            for e in model.emissions
        },
    )
