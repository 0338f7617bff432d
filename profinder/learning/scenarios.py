"""First frames for a corpus that has kinds of document: one for each kind."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import one_hot

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import EVENT_HEAD, KIND, Categorical, Emission

_NOISE = 0.1


class Scenarios(NamedTuple):
    """`binds` says that a clause is all but sure to stay in the frame of its document's kind."""

    n_frames: int
    n_words: int
    binds: bool

    @classmethod
    def of(cls, emissions: Sequence[Emission]) -> Self | None:
        by_name = {emission.name: emission for emission in emissions}
        if not isinstance(kind := by_name.get(KIND), Categorical):
            return None
        return cls(kind.size, by_name[EVENT_HEAD].size, kind.weight >= 1)

    def guess(self, seed: int) -> Callable[[ClauseBatch], Float[Tensor, "clause frame"]]:
        """A function that puts most of a clause's weight on its kind's frame, and the rest on random ones."""
        generator = torch.Generator().manual_seed(seed)
        noise = torch.rand(self.n_words, self.n_frames, generator=generator, device="cpu")
        noise /= noise.sum(1, keepdim=True)

        def weights(batch: ClauseBatch) -> Float[Tensor, "clause frame"]:
            sure = one_hot(batch.clause_features[KIND], self.n_frames).float()
            return sure.lerp(noise.to(batch.device)[batch.clause_features[EVENT_HEAD]], _NOISE)

        return weights
