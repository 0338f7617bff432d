"""First frames for a corpus whose kinds are scenarios: one for each kind, and those that kinds share."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from jaxtyping import Bool, Float, Int
from scipy.sparse.csgraph import connected_components
from torch import Tensor
from torch.nn.functional import one_hot

from profinder.learning.word_groups import totals
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import EVENT_HEAD, KIND, LIGHTNESS

_WINDOW = 2  # Clauses.
_LEAST_USES, _MOST_HEADS = 10, 500
_OWN = 0.6  # A head is its kind's own when that kind has this much of its use.
_LIFT, _LEAST_SHARE, _LEAST_HEADS = 2.0, 0.03, 3
_NOISE = 0.1


class Scenarios(NamedTuple):
    """`shared` is the frame of each event head that kinds share, or -1. Those come after the kinds'."""

    n_kinds: int
    shared: Int[Tensor, " word"]

    @classmethod
    def of(cls, sample: ClauseBatch, n_kinds: int, n_words: int) -> "Scenarios":
        """A shared frame is a group of heads that several kinds use, side by side in the text."""
        head = sample.clause_features[EVENT_HEAD]
        shared = torch.full((n_words,), -1, device=sample.device)
        common = _common_heads(sample, n_kinds, n_words)
        links = _neighbours(
            sample,
            shared.index_copy(0, common, torch.arange(len(common), device=sample.device))[head],
            len(common),
        )
        group, frame = torch.from_numpy(connected_components(links.cpu().numpy())[1]).to(head), n_kinds
        for own in group.unique():
            heads = common[group == own]
            if len(heads) >= _LEAST_HEADS and torch.isin(head, heads).float().mean() >= _LEAST_SHARE:
                shared[heads], frame = frame, frame + 1
        return cls(n_kinds, shared)

    @property
    def n_frames(self) -> int:
        return max(self.n_kinds, int(self.shared.max()) + 1)

    def frames(self, batch: ClauseBatch) -> Int[Tensor, " clause"]:
        shared = self.shared[batch.clause_features[EVENT_HEAD]]
        return torch.where(shared < 0, batch.clause_features[KIND], shared)

    def guess(self, seed: int) -> Callable[[ClauseBatch], Float[Tensor, "clause frame"]]:
        """A little of each head's weight goes to frames drawn by the seed."""
        generator = torch.Generator().manual_seed(seed)
        noise = torch.rand(len(self.shared), self.n_frames, generator=generator, device="cpu")
        noise = (noise / noise.sum(1, keepdim=True)).to(self.shared.device)

        def weights(batch: ClauseBatch) -> Float[Tensor, "clause frame"]:
            sure = one_hot(self.frames(batch), self.n_frames).float()
            return sure.lerp(noise[batch.clause_features[EVENT_HEAD]], _NOISE)

        return weights


def _common_heads(sample: ClauseBatch, n_kinds: int, n_words: int) -> Int[Tensor, " head"]:
    head, kinds = sample.clause_features[EVENT_HEAD], one_hot(sample.clause_features[KIND], n_kinds).float()
    is_content = (head > 0) & (sample.clause_features.get(LIGHTNESS, 0 * head) == 0)
    uses = totals(kinds * is_content[:, None], head, n_words)
    rates = uses / kinds.sum(0).clamp(min=1)
    return ((uses.sum(1) >= _LEAST_USES) & (rates.amax(1) < _OWN * rates.sum(1))).nonzero()[:_MOST_HEADS, 0]


def _neighbours(sample: ClauseBatch, head: Int[Tensor, " clause"], count: int) -> Bool[Tensor, "head head"]:
    """Pairs that are near each other in two kinds or more, far oftener than by chance."""
    near, chance, kinds = torch.zeros(3, count, count, device=sample.device)
    for kind in sample.clause_features[KIND].unique():
        at = ((sample.clause_features[KIND] == kind) & (head >= 0)).nonzero()[:, 0]
        document, own = sample.clause_document[at], torch.zeros_like(near)
        for step in range(1, _WINDOW + 1):
            is_near = (document[step:] == document[:-step]) & (at[step:] - at[:-step] <= _WINDOW)
            own.index_put_((head[at[step:]], head[at[:-step]]), is_near.float(), accumulate=True)
        present, row = document.unique(return_inverse=True)
        uses = totals(one_hot(head[at], max(count, 1))[:, :count].float(), row, len(present))
        chance += uses.T @ (uses * (2 * _WINDOW / sample.lengths[present, None]).clamp(max=1))
        near, kinds = (
            near + own + own.T,
            kinds + (own + own.T >= 0.2 * torch.minimum(uses.sum(0), uses.sum(0)[:, None]).clamp(min=10)),
        )
    return torch.logical_and(near >= (_LIFT * chance).clamp(min=_LEAST_USES), kinds >= 2)
