"""Choosing a device, and getting the same result from it every time."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from profinder.errors import ProFinderError, ProFinderWarning
from profinder.settings.engine import check_device


def resolve_device(name: str) -> torch.device:
    """The named device. "auto" is the first card that works, or else the CPU."""
    check_device(name)
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    # cuBLAS reads this as it starts, and needs it to be deterministic.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    if name != "auto":
        if ((device := torch.device(name)).index or 0) >= torch.cuda.device_count():
            raise ProFinderError(
                f"device={name}, but torch finds no such GPU. Use device=cpu or device=auto."
            )
        if fault := _fault(device):
            raise ProFinderError(f"device={name}, but that GPU doesn't work: {fault}. Use device=cpu.")
        return device
    for index in range(torch.cuda.device_count()):
        if not (fault := _fault(device := torch.device(f"cuda:{index}" if index else "cuda"))):
            return device
        warnings.warn(f"GPU {index} doesn't work, and is not used: {fault}.", ProFinderWarning, stacklevel=2)
    return torch.device("cpu")


def _fault(card: torch.device) -> str:
    """Why the card can't run torch's kernels, as when the wheel has none for it; or "" if it can."""
    try:
        ones = torch.ones(2, 2, device=card)
        (ones @ ones).sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0].rstrip(".")
    return ""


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
