"""Shares work between the processes that `torchrun` starts. In one process, all of it does nothing.

Each rank holds its own documents and a copy of the model. Counts are summed over the ranks, and
every rank takes the same M-step.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from profinder.errors import ProFinderError

T = TypeVar("T")


def _joined() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def rank() -> int:
    return distributed.get_rank() if _joined() else 0


def world_size() -> int:
    return distributed.get_world_size() if _joined() else 1


@contextmanager
def process_group(device: torch.device) -> Iterator[torch.device]:
    """Join the group that the environment describes, if any, and yield this rank's own device.

    A rank that dies closes its sockets, which fails the others' next sum at once. The timeout is
    only for a rank that stalls, and is long because ranks wait for each other's parsing.
    """
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or _joined():
        yield device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    distributed.init_process_group(
        "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=timedelta(hours=2)
    )
    try:
        yield device
    finally:
        distributed.destroy_process_group()


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise ProFinderError(
            f"Lost contact with another rank ({str(error).splitlines()[0][:200]})."
        ) from error


def my_share(items: Sequence[T]) -> Sequence[T]:
    """This rank's run of the items. The runs are consecutive, in order of rank."""
    return items[len(items) * rank() // world_size() : len(items) * (rank() + 1) // world_size()]


def add_up(tensors: Sequence[Tensor]) -> list[Tensor]:
    """Each tensor summed over the ranks, in one message. They must share a dtype and a device."""
    if not _joined():
        return list(tensors)
    flat = torch.cat([tensor.flatten() for tensor in tensors])
    with _talking():
        distributed.all_reduce(flat)
    parts = flat.split([tensor.numel() for tensor in tensors])
    return [part.view(tensor.shape) for part, tensor in zip(parts, tensors, strict=True)]


def from_leader(compute: Callable[[], T]) -> T:
    """What rank 0 computes, on every rank, in case their machines would round differently."""
    values: list[Any] = [compute() if rank() == 0 else None]
    if _joined():
        with _talking():
            distributed.broadcast_object_list(values)
    value: T = values[0]
    return value


def gather(value: T) -> list[T]:
    """Every rank's value, in order of rank. It is also a barrier."""
    if not _joined():
        return [value]
    values: list[Any] = [None] * world_size()
    with _talking():
        distributed.all_gather_object(values, value)
    return values
