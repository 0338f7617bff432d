"""An emission of event heads that is smoothed by classes of verbs."""

import functools
from dataclasses import dataclass

import torch
from jaxtyping import Float, Int
from torch import Tensor

from profinder.model.emissions import Categorical, Table

_CLASS_WEIGHT = 0.5  # How far an unknown verb follows its class, which may be of another of its senses.
_CLASS_SMOOTHING = 5.0  # Uninformative sightings, added to those of a word's classes.


@dataclass(frozen=True)
class ClassCategorical(Categorical):
    """The first `n_words` rows are a multinomial over the vocabulary. Each word gets `strength` extra
    sightings, shared among the states as its classmates' are.

    Each further row stands for the unknown words of one class. It holds P(unknown | state) times
    P(class | unknown, state) / P(class | unknown). That divisor is the same in every state, and a model
    without classes leaves it out too, so the two models' likelihoods can be compared.

    Attributes:
        members: A word, the row of one of its classes, and P(class | word).
    """

    n_words: int = 0
    strength: float = 0.0
    members: tuple[tuple[int, int, float], ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "members", tuple(map(tuple, self.members)))  # JSON gives lists.

    @property
    def free_rows(self) -> int:
        """The words' rows alone, so that a seed draws the same random numbers with classes and without."""
        return self.n_words

    def estimate(self, counts: Table) -> Table:
        word, row, share = _members(self.members, counts.device, counts.dtype)
        words, unknown = counts.clamp(min=0).split([self.n_words, self.size - self.n_words])
        contributed = share * words[word]
        classes = unknown.index_add(0, row - self.n_words, contributed)
        classmates = torch.zeros_like(words).index_add(
            0, word, share * (classes[row - self.n_words] - contributed)
        )
        seen = words + self.strength * classmates.clamp(min=0) / (
            classmates.sum(1, keepdim=True) + _CLASS_SMOOTHING
        )
        seen[0] += unknown.sum(0)
        table = super().estimate(seen)

        state = (words.sum(0) + 1) / (words.sum() + words.shape[1])
        lift = (classes / state + _CLASS_SMOOTHING) / (classes.sum(1, keepdim=True) + _CLASS_SMOOTHING)
        lift = torch.cat([torch.ones_like(lift[:1]), 1 + _CLASS_WEIGHT * (lift - 1)])
        prior = torch.cat([words[:1], unknown]).sum(1) + 1 / len(lift)
        backed_off = table[0] + self.weight * (lift / (prior / prior.sum() @ lift)).log()
        return torch.cat([backed_off[:1], table[1:], backed_off[1:]])

    def perturb(self, table: Table, factor: Table) -> Table:
        factor = torch.cat([factor, factor[:1].expand(self.size - self.n_words, -1)])
        moved = table / self.weight + factor.log()
        return (moved - moved[: self.n_words].logsumexp(0)) * self.weight


@functools.lru_cache(maxsize=2)
def _members(
    members: tuple[tuple[int, int, float], ...], device: torch.device, dtype: torch.dtype
) -> tuple[Int[Tensor, " member"], Int[Tensor, " member"], Float[Tensor, "member 1"]]:
    word, row, share = torch.tensor(members, dtype=torch.float64, device=device).view(-1, 3).T
    return word.long(), row.long(), share[:, None].to(dtype)
