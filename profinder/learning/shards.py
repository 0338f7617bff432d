"""A corpus as batches that wait on disk, so that memory doesn't grow with it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load

from profinder.model.batch import ClauseBatch
from profinder.model.file import to_bytes
from profinder.store.spill import Spill

RESIDENT_BYTES = 96 * 2**20


class Shards(Sequence[ClauseBatch]):
    """A sequence of batches. The first stay on the device, up to `RESIDENT_BYTES` or a quarter of a GPU's
    free memory. The rest go to disk under `scratch`, and are read again at each use."""

    def __init__(self, batches: Iterable[ClauseBatch], device: torch.device, scratch: Path) -> None:
        room = torch.cuda.mem_get_info(device)[0] // 4 if device.type == "cuda" else RESIDENT_BYTES
        self._device, self._scratch = device, scratch
        self._shards: list[ClauseBatch | Callable[[], bytes]] = []
        for batch in batches:
            if not self._shards:  # Every batch of a corpus has the same lexicon.
                self._lexicon = {name: rows.to(device) for name, rows in batch.lexicon.items()}
            bare = replace(batch, lexicon={})
            room -= sum(tensor.nbytes for tensor in bare.tensors().values())
            if room >= 0:
                self._shards.append(replace(bare.to(device), lexicon=self._lexicon))
            else:
                self._shards.append(self._spill.put(to_bytes(bare.tensors())))

    @cached_property
    def _spill(self) -> Spill:
        return Spill(self._scratch)

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: Any) -> Any:
        shard = self._shards[index]
        if isinstance(shard, ClauseBatch):
            return shard
        return replace(ClauseBatch.from_tensors(load(shard())).to(self._device), lexicon=self._lexicon)
