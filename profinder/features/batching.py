"""Runs a pretrained model on rows of word pieces, in batches that suit the device."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from jaxtyping import Int
from torch import Tensor

from profinder.model.device import fast_dtype
from profinder.model.memory import in_halves

_PIECES_AT_ONCE = {"cpu": 512, "cuda": 16_384}
_WIDTH_BITS = {"cpu": 4, "cuda": 2}  # Fewer significant bits give fewer widths, and so fuller batches.


def outputs(
    forward: Callable[..., Tensor],
    rows: Sequence[Sequence[int]],
    padding: int,
    device: torch.device,
    token_types: Sequence[Sequence[int]] | None = None,
) -> Iterator[tuple[int, Tensor]]:
    """Each row's index with its output in float32, on the CPU. `forward` takes a tokenizer's tensors.

    How bfloat16 rounds depends on a batch's width, and on its number of rows. So a row's own length sets
    both, and its output is the same whatever else is in the corpus, or already in the cache.
    """

    @torch.no_grad()
    def run(width: int, batch: Sequence[int], part: range) -> list[tuple[int, Tensor]]:
        wanted = batch[part.start : part.stop]
        chosen = [*wanted, *[batch[0]] * (len(part) - len(wanted))]
        inputs = {"input_ids": _padded([rows[at] for at in chosen], width, padding)}
        inputs["attention_mask"] = _padded([[1] * len(rows[at]) for at in chosen], width, 0)
        if token_types:
            inputs["token_type_ids"] = _padded([token_types[at] for at in chosen], width, 0)
        found = forward(**{name: tensor.to(device) for name, tensor in inputs.items()})
        return list(zip(wanted, found[: len(wanted)].cpu().float(), strict=True))

    by_width = defaultdict(list)
    for at, row in enumerate(rows):
        step = 1 << max(len(row).bit_length() - _WIDTH_BITS[device.type], 0)
        by_width[max(-(-len(row) // step) * step, 1)].append(at)
    for width, group in sorted(by_width.items(), reverse=True):  # The first batch's memory serves the rest.
        size = max(_PIECES_AT_ONCE[device.type] // width, 1)
        for batch in (group[first : first + size] for first in range(0, len(group), size)):
            n_rows = size if fast_dtype(device) == torch.bfloat16 else len(batch)
            for results in in_halves(functools.partial(run, width, batch), range(n_rows)):
                yield from results


def _padded(rows: Sequence[Sequence[int]], width: int, padding: int) -> Int[Tensor, "row piece"]:
    return torch.tensor([[*row, *[padding] * (width - len(row))] for row in rows])
