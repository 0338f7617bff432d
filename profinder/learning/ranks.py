"""Shares work between the processes that `torchrun` starts. In one process, all of it does nothing.

Each rank holds its own documents and a copy of the model. Counts are summed over the ranks, and
every rank takes the same M-step.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from profinder.errors import ProFinderError

T = TypeVar("T")
Sliced = TypeVar("Sliced", bound=Any)
_ORDER_NOISE = 2**13  # How far the order of adding may move a sum, in units of a double's last place.


def _in_group() -> bool:
    return distributed.is_available() and distributed.is_initialized()


def rank() -> int:
    return distributed.get_rank() if _in_group() else 0


def world_size() -> int:
    return distributed.get_world_size() if _in_group() else 1


@contextmanager
def process_group(device: torch.device) -> Iterator[torch.device]:
    """Join the group that the environment describes, if any, and yield this rank's own device.

    A rank that dies closes its sockets, which fails the others' next sum at once. The timeout is
    only for a rank that stalls, and is long because ranks wait for each other's parsing.
    """
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or _in_group():
        yield device
        return
    if device.type == "cuda":
        if (n_local := int(os.environ.get("LOCAL_WORLD_SIZE", 1))) > (cards := torch.cuda.device_count()):
            raise ProFinderError(
                f"{n_local} ranks were started on this machine, and each needs a GPU of its own, but there"
                f" {'is' if cards == 1 else 'are'} {cards}. Use --nproc-per-node={cards}, or device=cpu."
            )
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
def _lost_contact_reported() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise ProFinderError(
            f"Lost contact with another rank ({str(error).splitlines()[0][:200]})."
        ) from error


def my_share(items: Sliced) -> Sliced:
    """This rank's run of the items. The runs are consecutive, in order of rank."""
    share: Sliced = items[len(items) * rank() // world_size() : len(items) * (rank() + 1) // world_size()]
    return share


def add_up(parts: Iterable[Sequence[Tensor]], zeros: Callable[[], Sequence[Tensor]]) -> list[Tensor]:
    """The sums of every rank's parts, tensor by tensor. `zeros` stands in on a rank that has none.

    They are taken in double precision, so that the rounded result doesn't depend on who held which part.
    """
    remaining = iter(parts)
    totals = list(next(remaining, ()) or zeros())
    dtypes = [tensor.dtype for tensor in totals]
    for part in remaining:
        totals = [total.double().add_(tensor) for total, tensor in zip(totals, part, strict=True)]
        del part  # It may be as large as a model, and the next is about to be made.
    if _in_group():
        flat = torch.cat([total.flatten().double() for total in totals])
        with _lost_contact_reported():
            distributed.all_reduce(flat)
        pieces = flat.split([total.numel() for total in totals])
        totals = [piece.view(total.shape) for piece, total in zip(pieces, totals, strict=True)]
    return [_rounded(total, dtype) for total, dtype in zip(totals, dtypes, strict=True)]


def _rounded(total: Tensor, dtype: torch.dtype) -> Tensor:
    """A double-precision sum in its parts' type.

    Such a sum often lies halfway between two floats, but for its last bits, which depend on the order
    of adding. They are rounded away first, so that they don't break the tie.
    """
    if total.dtype == dtype or not dtype.is_floating_point:
        return total.to(dtype)
    bits = total.view(torch.int64) + _ORDER_NOISE // 2
    return bits.bitwise_and_(-_ORDER_NOISE).view(torch.float64).to(dtype)


def from_leader(compute: Callable[[], T]) -> T:
    """What rank 0 computes, on every rank, in case their machines would round differently."""
    values: list[Any] = [compute() if rank() == 0 else None]
    if _in_group():
        with _lost_contact_reported():
            distributed.broadcast_object_list(values)
    value: T = values[0]
    return value


def gather(value: T) -> list[T]:
    """Every rank's value, in order of rank. It is also a barrier."""
    if not _in_group():
        return [value]
    values: list[Any] = [None] * world_size()
    with _lost_contact_reported():
        distributed.all_gather_object(values, value)
    return values
