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

    The runs share `model`'s layout, which has one event a frame. Frames are matched one to one, by
    their event heads, with those of the run that agrees best with the rest. The first `fixed`
    frames are the user's, and are matched with themselves.
    """
    free = slice(fixed, model.layout.n_frames)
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
        order = [
            *range(fixed),
            *(fixed + c for c in columns),
            *range(model.layout.n_frames, model.layout.n_events),
        ]
        aligned.append(_reordered(run, model, torch.tensor(order, device=model.device)))
    return model.maximise(aligned[0].map(lambda *tables: torch.stack(tables).mean(0), *aligned[1:]))


def _profile(counts: Tables) -> Float[Tensor, "word frame"]:
    """Unit vectors whose dot product is the Bhattacharyya coefficient of two frames' event heads."""
    return torch.nn.functional.normalize(counts.emissions[EVENT_HEAD].clamp(min=0).sqrt(), dim=0)


def _reordered(counts: Tables, model: FrameModel, frames: Int[Tensor, " frame"]) -> Tables:
    content = frames[: model.layout.n_frames]
    slots = torch.cat([(model.layout.slot_frame == frame).nonzero()[:, 0] for frame in frames])
    return replace(
        counts,
        frame_init=counts.frame_init[content],
        frame_tran=counts.frame_tran[content][:, content],
        event_init=counts.event_init[frames],
        event_tran=counts.event_tran[content][:, content],
        slot=counts.slot[:, frames][:, :, slots],
        emissions={
            e.name: counts.emissions[e.name][:, frames if e.owner == "event" else slots]
            for e in model.emissions
        },
    )
