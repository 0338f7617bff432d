"""Chooses among the tagger's best sequences, by how often training saw each with this syntactic pattern."""

from dataclasses import dataclass

import torch
from jaxtyping import Float, Int
from torch import Tensor

from experiments.framenet.sequences import Ranked
from experiments.framenet.task import Split
from profinder.framenet.features import mix
from profinder.model.device import reproducible

_UNSEEN = 0.5  # The count added to every sequence.


@dataclass(frozen=True, eq=False)
class Reranker:
    """A maximum-entropy model over the tagger's log-probability and each log P(sequence | pattern)."""

    seen: Int[Tensor, " sighting"]
    weights: Float[Tensor, " evidence"]

    @classmethod
    @reproducible()
    def fit(cls, training: Split, development: Split, ranked: Ranked) -> "Reranker":
        """Counts come from the training set. The weights make the development set's most accurate
        sequences likely, as the tagger is too sure of sentences that it was trained on."""
        seen = _keys(training, training.roles[:, None]).flatten().sort().values
        evidence, possible = _evidence(seen, development, ranked), ranked.scores.isfinite()
        right = _sums((ranked.roles == development.roles[:, None]).long(), development.lengths) * possible
        best = possible & (right == right.amax(1, keepdim=True))
        weights = torch.zeros(evidence.shape[2], device=evidence.device, requires_grad=True)
        optimiser = torch.optim.LBFGS([weights], max_iter=50, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            scores = (evidence @ weights).masked_fill(~possible, -torch.inf).log_softmax(1)
            total = weights.square().sum() / 2 - scores.masked_fill(~best, -torch.inf).logsumexp(1).sum()
            total.backward()
            return total

        optimiser.step(loss)
        return cls(seen, weights.detach())

    def choose(self, split: Split, ranked: Ranked) -> Int[Tensor, " element"]:
        scores = _evidence(self.seen, split, ranked) @ self.weights
        rank = scores.masked_fill(ranked.scores.isinf(), -torch.inf).argmax(1)
        return ranked.roles.gather(1, rank.repeat_interleave(split.lengths)[:, None])[:, 0]


def _evidence(
    seen: Int[Tensor, " sighting"], split: Split, ranked: Ranked
) -> Float[Tensor, "annotation rank evidence"]:
    """A pattern's total count is the same for all of its sequences, so log counts serve."""
    keys = _keys(split, ranked.roles)
    counts = torch.searchsorted(seen, keys, right=True) - torch.searchsorted(seen, keys)
    return torch.cat([ranked.scores.nan_to_num(neginf=0.0)[:, :, None], (counts + _UNSEEN).log()], 2)


def _keys(split: Split, roles: Int[Tensor, "element rank"]) -> Int[Tensor, "annotation rank pattern"]:
    starts = split.lengths.cumsum(0) - split.lengths
    place = torch.arange(len(roles), device=roles.device) - starts.repeat_interleave(split.lengths)
    sequences = _sums(mix(roles, place[:, None]), split.lengths)
    return mix(sequences[:, :, None], split.patterns[starts, None])


def _sums(values: Int[Tensor, "element rank"], lengths: Int[Tensor, " annotation"]) -> Tensor:
    return values.new_zeros(len(lengths), values.shape[1]).index_add(
        0, torch.repeat_interleave(lengths), values
    )
