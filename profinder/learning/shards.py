"""A corpus as batches that wait on disk, so that memory doesn't grow with it."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from profinder.model.batch import ClauseBatch

RESIDENT_BYTES = 256 * 2**20


class Shards(Sequence[ClauseBatch]):
    """The first batches stay on the device, up to `resident_bytes`. The rest go to a temporary
    folder under `scratch`, which lasts as long as this object, and are read again at each use."""

    def __init__(
        self,
        batches: Iterable[ClauseBatch],
        device: torch.device,
        scratch: Path,
        *,
        resident_bytes: int | None = None,
    ) -> None:
        if resident_bytes is None:
            resident_bytes = (
                torch.cuda.mem_get_info(device)[0] // 4 if device.type == "cuda" else RESIDENT_BYTES
            )
        self._device = device
        self._shards: list[ClauseBatch | Path] = []
        scratch.mkdir(parents=True, exist_ok=True)
        self._folder = tempfile.TemporaryDirectory(dir=scratch, prefix="shards-")
        for batch in batches:
            if not self._shards:  # Every batch of a corpus has the same lexicon.
                self._lexicon = batch.to(device).lexicon
            bare = replace(batch, lexicon={})
            resident_bytes -= sum(tensor.nbytes for tensor in bare.tensors().values())
            if resident_bytes >= 0:
                self._shards.append(replace(bare.to(device), lexicon=self._lexicon))
            else:
                self._shards.append(path := Path(self._folder.name, f"{len(self._shards)}.safetensors"))
                bare.save(path)

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: Any) -> Any:
        shard = self._shards[index]
        if isinstance(shard, Path):
            return replace(ClauseBatch.load(shard).to(self._device), lexicon=self._lexicon)
        return shard

    def close(self) -> None:
        self._folder.cleanup()
