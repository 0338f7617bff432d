"""Choosing a device, and getting the same result from it every time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from profinder.errors import ProFinderError
from profinder.settings.engine import check_device


def resolve_device(name: str) -> torch.device:
    check_device(name)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ProFinderError(f"device={name}, but torch finds no such GPU. Use device=cpu or device=auto.")
    if device.type == "cuda":  # cuBLAS reads this as it starts, and needs it to be deterministic.
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    return device


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"


@contextmanager
def reproducible() -> Iterator[None]:
    """Use deterministic algorithms on CUDA, where sums by index otherwise add in a varying order."""
    if not torch.cuda.is_initialized() or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulating it would be slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32
