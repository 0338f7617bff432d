"""The interchangeable implementations of inference. All pass one contract suite."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.errors import ProFinderError
from profinder.model import scores
from profinder.model.batch import ClauseBatch
from profinder.model.chain import autograd
from profinder.model.chain.potentials import Path, Potentials
from profinder.model.chain.self_check import triton_agrees
from profinder.model.frame_model import FrameModel


class Backend(NamedTuple):
    """The chain's functions take potentials with at least one clause.

    Attributes:
        event_scores: log P(clause | event), from the arguments' slot scores where those are given.
        log_partition: log Z of each document, in float64, differentiable in every potential.
        best_path: The most probable states and background flags.
        predicted: P(state | earlier clauses, this one is content).
    """

    event_scores: Callable[[FrameModel, ClauseBatch, Tensor | None], Float[Tensor, "clause event"]]
    log_partition: Callable[[Potentials], Float[Tensor, " document"]]
    best_path: Callable[[Potentials], Path]
    predicted: Callable[[Potentials], Float[Tensor, "clause state"]] = autograd.predicted


def get_backend(name: str, device: torch.device) -> Backend:
    """The back end of that name. Each is imported on demand, so only those who choose it need its library."""
    if name == "auto":
        name = "fused" if device.type == "cpu" else "triton" if triton_agrees(device) else "autograd"
    if name == "fused":
        if device.type != "cpu":
            raise ProFinderError(
                "The fused back end runs on the CPU. Set device=cpu, or the back end to auto."
            )
        from profinder.model.fused import arguments, chain

        return Backend(arguments.event_scores, chain.log_partition, chain.best_path)
    if name == "triton":
        if not find_spec("triton") or (device.type != "cuda" and os.environ.get("TRITON_INTERPRET") != "1"):
            raise ProFinderError(
                "The triton back end needs Triton and a CUDA device. Set the back end to auto."
            )
        from profinder.model.chain import triton_scan

        return Backend(
            scores.event_scores, triton_scan.log_partition, triton_scan.best_path, triton_scan.predicted
        )
    if name == "torch_struct":
        from profinder.model.chain import reference

        return Backend(scores.event_scores, reference.log_partition, reference.best_path)
    return Backend(scores.event_scores, autograd.log_partition, autograd.best_path)
