"""Choosing a device, and getting the same result from it every time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from profinder.errors import ProFinderError


def check_device_name(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise ProFinderError(f"device must be auto, cpu, cuda or cuda:N; got {name!r}.")


def resolve_device(name: str) -> torch.device:
    check_device_name(name)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ProFinderError(f"device={name}, but torch finds no such GPU. Use device=cpu or device=auto.")
    return device


@contextmanager
def reproducible() -> Iterator[None]:
    """On CUDA, sums by index use atomic additions, whose order varies, unless torch is told otherwise."""
    if not torch.cuda.is_initialized() or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)
