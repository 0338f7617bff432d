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
_MIN_USES, _MAX_HEADS = 10, 500
_SPECIFIC_SHARE = 0.6  # A head is specific to a kind that has this much of its use.
_MIN_LIFT = 2.0  # How many times oftener than by chance two heads must be near each other.
_MIN_FRAME_HEADS, _MIN_FRAME_SHARE = 3, 0.03  # The share is of all clauses.
_NOISE = 0.1


class Scenarios(NamedTuple):
    """A frame for each kind, then the shared frames. `shared` holds each event head's shared frame, or -1."""

    n_kinds: int
    shared: Int[Tensor, " word"]

    @classmethod
    def of(cls, sample: ClauseBatch, n_kinds: int, n_words: int) -> "Scenarios":
        """Find the shared frames. Each is a group of heads that several kinds use side by side."""
        head = sample.clause_features[EVENT_HEAD]
        shared = torch.full((n_words,), -1, device=sample.device)
        common = _common_heads(sample, n_kinds, n_words)
        index_in_common = shared.index_copy(0, common, torch.arange(len(common), device=sample.device))
        links = _neighbours(sample, index_in_common[head], len(common))
        group, frame = torch.from_numpy(connected_components(links.cpu().numpy())[1]).to(head), n_kinds
        for number in group.unique():
            heads = common[group == number]
            if len(heads) >= _MIN_FRAME_HEADS and torch.isin(head, heads).float().mean() >= _MIN_FRAME_SHARE:
                shared[heads], frame = frame, frame + 1
        return cls(n_kinds, shared)

    @property
    def n_frames(self) -> int:
        return max(self.n_kinds, int(self.shared.max()) + 1)

    def without_shared_frames(self) -> "Scenarios":
        return self._replace(shared=torch.full_like(self.shared, -1))

    def frames(self, batch: ClauseBatch) -> Int[Tensor, " clause"]:
        shared = self.shared[batch.clause_features[EVENT_HEAD]]
        return torch.where(shared < 0, batch.clause_features[KIND], shared)

    def guess(self, seed: int) -> Callable[[ClauseBatch], Float[Tensor, "clause frame"]]:
        """A function that puts most of a clause's weight on its frame, and the rest on random ones."""
        generator = torch.Generator().manual_seed(seed)
        noise = torch.rand(len(self.shared), self.n_frames, generator=generator, device="cpu")
        noise = (noise / noise.sum(1, keepdim=True)).to(self.shared.device)

        def weights(batch: ClauseBatch) -> Float[Tensor, "clause frame"]:
            sure = one_hot(self.frames(batch), self.n_frames).float()
            return sure.lerp(noise[batch.clause_features[EVENT_HEAD]], _NOISE)

        return weights


def _common_heads(sample: ClauseBatch, n_kinds: int, n_words: int) -> Int[Tensor, " head"]:
    """The frequent event heads that are specific to no kind."""
    head, kinds = sample.clause_features[EVENT_HEAD], one_hot(sample.clause_features[KIND], n_kinds).float()
    is_content = (head > 0) & (sample.clause_features.get(LIGHTNESS, 0 * head) == 0)
    uses = totals(kinds * is_content[:, None], head, n_words)
    rates = uses / kinds.sum(0).clamp(min=1)
    return ((uses.sum(1) >= _MIN_USES) & (rates.amax(1) < _SPECIFIC_SHARE * rates.sum(1))).nonzero()[
        :_MAX_HEADS, 0
    ]


def _neighbours(sample: ClauseBatch, head: Int[Tensor, " clause"], count: int) -> Bool[Tensor, "head head"]:
    """Which pairs of heads are near each other in two kinds or more, far oftener than by chance."""
    near, chance, kinds = torch.zeros(3, count, count, device=sample.device)
    for kind in sample.clause_features[KIND].unique():
        at = ((sample.clause_features[KIND] == kind) & (head >= 0)).nonzero()[:, 0]
        document, pairs = sample.clause_document[at], torch.zeros_like(near)
        for step in range(1, _WINDOW + 1):
            is_near = (document[step:] == document[:-step]) & (at[step:] - at[:-step] <= _WINDOW)
            pairs.index_put_((head[at[step:]], head[at[:-step]]), is_near.float(), accumulate=True)
        present, row = document.unique(return_inverse=True)
        uses = totals(one_hot(head[at], max(count, 1))[:, :count].float(), row, len(present))
        chance += uses.T @ (uses * (2 * _WINDOW / sample.lengths[present, None]).clamp(max=1))
        near = near + pairs + pairs.T
        kinds = kinds + (
            pairs + pairs.T >= 0.2 * torch.minimum(uses.sum(0), uses.sum(0)[:, None]).clamp(min=10)
        )
    return torch.logical_and(near >= (_MIN_LIFT * chance).clamp(min=_MIN_USES), kinds >= 2)
