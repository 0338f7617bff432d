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
from profinder.model.frame_model import FrameModel

# Becomes "triton" once that kernel has passed the contract suite on a real card.
CUDA_DEFAULT = "autograd"


class Backend(NamedTuple):
    """The chain's functions take potentials with at least one clause.

    Attributes:
        event_scores: log P(clause | event), from the arguments' slot scores where those are given.
        log_partition: log Z of each document, in float64, differentiable in every potential.
        best_path: The most probable states and background flags.
    """

    event_scores: Callable[[FrameModel, ClauseBatch, Tensor | None], Float[Tensor, "clause event"]]
    log_partition: Callable[[Potentials], Float[Tensor, " document"]]
    best_path: Callable[[Potentials], Path]


def get_backend(name: str, device: torch.device) -> Backend:
    """Each is imported on demand, so that its library is needed only by those who choose it."""
    if name == "auto":
        name = "fused" if device.type == "cpu" else CUDA_DEFAULT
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

        return Backend(scores.event_scores, triton_scan.log_partition, autograd.best_path)
    if name == "torch_struct":
        from profinder.model.chain import reference

        return Backend(scores.event_scores, reference.log_partition, reference.best_path)
    return Backend(scores.event_scores, autograd.log_partition, autograd.best_path)
