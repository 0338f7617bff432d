"""The chain through torch-struct: the reference that the other back ends are tested against, and the
FrameNet tagger's search.

Its parallel scan costs O(time * states^3) a document in time and memory, so it suits small models.
All of that library's conventions stay inside this file.
"""

import warnings
from collections.abc import Iterator

import torch
from jaxtyping import Float, Int
from torch import Tensor

from profinder.model.chain.potentials import Path, Potentials

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its docstrings have invalid escapes.
    from torch_struct import KMaxSemiring, LinearChain, LogSemiring, MaxSemiring

# torch-struct masks with -1e5, and minus infinity would give NaN gradients.
IMPOSSIBLE = -1e4


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    totals = []
    for moved, stayed, peak in _documents(potentials):
        edges = torch.logaddexp(moved, stayed)
        total = LinearChain(LogSemiring).sum(_as_edges(edges))[0] if len(edges) else 0.0
        totals.append(total + peak.double().sum())
    return torch.stack(totals)


def best_path(potentials: Potentials) -> Path:
    states, flags = [], []
    with torch.enable_grad():  # It decodes by differentiating.
        for moved, stayed, _ in _documents(potentials):
            if len(moved):
                edges = _as_edges(torch.maximum(moved, stayed).detach())
                chosen = LinearChain(MaxSemiring).marginals(edges)[0].mT.detach()
                states.append(chosen.sum(1).argmax(1))
                flags.append((chosen * (stayed > moved)).sum((1, 2)) > 0)
    return Path(torch.cat(states), torch.cat(flags))


@torch.enable_grad()
def best_paths(
    edges: Float[Tensor, "chain edge previous next"], k: int
) -> tuple[Float[Tensor, "chain rank"], Int[Tensor, "chain node rank"]]:
    """The scores and states of each chain's k best paths. One through `IMPOSSIBLE` scores minus infinity."""
    semiring = KMaxSemiring(k) if k > 1 else MaxSemiring
    scores, (leaves,) = LinearChain(semiring).logpartition(edges.detach().mT.contiguous(), force_grad=True)
    states, paths = edges.shape[2], []
    for ranked in scores:
        chosen = torch.autograd.grad(ranked.sum(), leaves, retain_graph=True)[0][0].flatten(2).argmax(2)
        paths.append(torch.cat([chosen[:, :1] % states, chosen // states], 1))
    scores = scores.detach().T
    return scores.masked_fill(scores < IMPOSSIBLE / 2, -torch.inf), torch.stack(paths, 2)


def _documents(potentials: Potentials) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Yield each document's [time, previous, next] log-potentials of moving and of staying, and what
    was subtracted from them. Step 0 leaves a dummy state, so that one clause is still an edge."""
    initial, transition = _log(potentials.initial), _log(potentials.transition.dense())
    lengths = potentials.packing.lengths.tolist()
    identity = _log(torch.eye(len(initial), device=initial.device, dtype=initial.dtype))
    start = identity[:, :1] + initial
    for content, background in zip(
        potentials.content.split(lengths), potentials.background.split(lengths), strict=True
    ):
        peak = torch.maximum(content.amax(1), background).detach()
        first = (torch.arange(len(content), device=content.device) == 0)[:, None, None]
        content, background = content - peak[:, None], (background - peak).clamp(min=IMPOSSIBLE)
        yield (
            torch.where(first, start, transition) + content[:, None, :],
            torch.where(first, start, identity) + background[:, None, None],
            peak,
        )


def _as_edges(scores: Float[Tensor, "time previous next"]) -> Float[Tensor, "1 time next previous"]:
    return scores.mT[None].contiguous()


def _log(probabilities: Tensor) -> Tensor:
    tiny = torch.finfo(probabilities.dtype).tiny
    return torch.where(probabilities > 0, probabilities.clamp(min=tiny).log(), IMPOSSIBLE)
