"""Runs a pretrained model on rows of word pieces, in batches that suit the device."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from jaxtyping import Int
from torch import Tensor

from profinder.model.memory import in_halves

_PIECES_AT_ONCE = {"cpu": 1536, "cuda": 65_536}
_WIDTH_BITS = {"cpu": 5, "cuda": 2}  # Fewer significant bits give fewer widths, and so fuller batches.


def outputs(
    forward: Callable[..., Tensor],
    rows: Sequence[Sequence[int]],
    padding: int,
    device: torch.device,
    token_types: Sequence[Sequence[int]] | None = None,
) -> Iterator[tuple[int, Tensor]]:
    """Each row's index with its output in float32, on the CPU. `forward` takes a tokenizer's tensors.

    Padding changes how bfloat16 rounds. So a row's width depends on its own length alone, and its output
    is the same whatever else is in the corpus, or already in the cache.
    """

    @torch.no_grad()
    def run(width: int, batch: Sequence[int], part: range) -> list[tuple[int, Tensor]]:
        chosen = batch[part.start : part.stop]
        inputs = {"input_ids": _padded([rows[at] for at in chosen], width, padding)}
        inputs["attention_mask"] = _padded([[1] * len(rows[at]) for at in chosen], width, 0)
        if token_types:
            inputs["token_type_ids"] = _padded([token_types[at] for at in chosen], width, 0)
        found = forward(**{name: tensor.to(device) for name, tensor in inputs.items()})
        return list(zip(chosen, found.cpu().float(), strict=True))

    by_width = defaultdict(list)
    for at, row in enumerate(rows):
        step = 1 << max(len(row).bit_length() - _WIDTH_BITS[device.type], 0)
        by_width[max(-(-len(row) // step) * step, 1)].append(at)
    for width, group in sorted(by_width.items(), reverse=True):  # The first batch's memory serves the rest.
        size = max(_PIECES_AT_ONCE[device.type] // width, 1)
        for batch in (group[first : first + size] for first in range(0, len(group), size)):
            for results in in_halves(functools.partial(run, width, batch), range(len(batch))):
                yield from results


def _padded(rows: Sequence[Sequence[int]], width: int, padding: int) -> Int[Tensor, "row piece"]:
    return torch.tensor([[*row, *[padding] * (width - len(row))] for row in rows])
