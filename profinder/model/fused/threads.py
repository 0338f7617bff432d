"""Runs a kernel on as many threads as torch uses, and lays tensors out for it."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from jaxtyping import Float, Int
from torch import Tensor

from profinder.model.fused.simd import LANES, padded


def share_out(offsets: Int[Tensor, " item_plus_one"]) -> list[tuple[int, int]]:
    """A run of items for each thread, with about equal work; `offsets` is the work before each.

    The runs depend on the thread count alone, so sums come out the same every time.
    """
    threads = torch.get_num_threads()
    cuts = torch.searchsorted(offsets, offsets[-1] * torch.arange(1, threads) // threads).tolist()
    return list(zip([0, *cuts], [*cuts, len(offsets) - 1], strict=True))


def run(work: Callable[[int, int, int], None], runs: list[tuple[int, int]]) -> None:
    """Call `work(thread, start, stop)` for every run at once."""
    pool = _pool(os.getpid(), len(runs))
    for future in [pool.submit(work, thread, *span) for thread, span in enumerate(runs)]:
        future.result()


@functools.cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """A pool for each process, as threads don't survive a fork. Denormals slow some CPUs a hundredfold."""
    return ThreadPoolExecutor(threads, initializer=torch.set_flush_denormal, initargs=(True,))


def pad(table: Float[Tensor, "*rows width"], value: float = 0.0) -> Float[Tensor, "*rows padded_width"]:
    """Contiguous float32 with rows of whole vectors, copied only if it isn't that already."""
    table, width = table.detach().float(), table.shape[-1]
    if width == padded(width):
        return table.contiguous()
    wider = scratch(table.shape[:-1].numel(), padded(width)).view(*table.shape[:-1], padded(width))
    wider[..., :width], wider[..., width:] = table, value
    return wider


def scratch(rows: int, width: int) -> Float[Tensor, "rows width"]:
    """An uninitialised matrix, aligned to a vector. NumPy asks for huge pages, and torch doesn't; with small
    ones, look-ups all over a large table are slow."""
    flat = torch.from_numpy(np.empty(rows * width + LANES, np.float32))
    start = -flat.data_ptr() // 4 % LANES
    return flat[start : start + rows * width].view(rows, width)


def as_arrays(*tensors: Tensor) -> list[Any]:
    return [tensor.contiguous().numpy() for tensor in tensors]


def offsets_of(sizes: Int[Tensor, " item"]) -> Int[Tensor, " item_plus_one"]:
    return torch.nn.functional.pad(sizes.cumsum(0), (1, 0))
