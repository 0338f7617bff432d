"""What events and slots emit.

An emission's table holds natural parameters, a column for each event or slot, and its score is
linear in that table. So the gradient of log Z is its sufficient statistic, and EM, split-merge and
saving treat every emission alike. A new one is a subclass of `Emission`, and nothing more.
"""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn import functional

from profinder.model.batch import ClauseBatch

EVENT_HEAD = "event_head"  # The paper's P_E-HEAD.
ARGUMENT_HEAD = "argument_head"  # P_A-HEAD.
CASEFRAME = "caseframe"  # P_A-DEP.
ENTITY_TYPE = "entity_type"
KIND = "kind"  # The kind of the clause's document.
LIGHTNESS = "lightness"  # 1 for a light or reporting verb, and otherwise 0.
POSITION = "position"  # How far through its document the clause is, as a point on a half circle.

Table = Float[Tensor, "size state"]


class Lookup(NamedTuple):
    """Scores that are sums of rows. The batch's `feature` says which rows, with -1 for none."""

    feature: str
    rows: Float[Tensor, "row state"]


@dataclass(frozen=True)
class Emission(ABC):
    """A distribution over a feature of clauses or of arguments, with `size` rows in its table."""

    name: str
    owner: Literal["event", "slot"]
    size: int

    kinds: ClassVar[dict[str, type["Emission"]]] = {}

    def __init_subclass__(cls) -> None:
        Emission.kinds[cls.__name__] = cls

    @property
    def free_rows(self) -> int:
        """The first rows of the table, from which any others follow. A start and a split see only these."""
        return self.size

    def describe(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_description(description: dict[str, Any]) -> "Emission":
        fields = dict(description)
        return Emission.kinds[fields.pop("kind")](**fields)

    def observed(self, batch: ClauseBatch, feature: str | None = None) -> Tensor:
        return batch.features(self.owner)[feature or self.name]

    def lookup(self, table: Table, batch: ClauseBatch) -> Lookup | None:
        """The scores as a look-up of rows, which is faster, or None if they are not one."""
        return None

    @abstractmethod
    def score(self, table: Table, batch: ClauseBatch) -> Float[Tensor, "item state"]:
        """The log-likelihood of each clause's or argument's feature under each state."""

    @abstractmethod
    def add_counts(self, counts: Table, batch: ClauseBatch, state: Int[Tensor, " item"]) -> None:
        """Add what `score`'s gradient would be, were each item sure of its state."""

    @abstractmethod
    def estimate(self, counts: Table) -> Table:
        """The M-step."""

    @abstractmethod
    def perturb(self, table: Table, factor: Table) -> Table:
        """Multiply the free rows' parameters by positive factors, and make them valid again."""


@dataclass(frozen=True)
class Categorical(Emission):
    """A multinomial over a vocabulary, with additive smoothing.

    The feature is an id for each item, or a bag of ids padded with -1. The table holds `weight`
    times the log-probabilities, as if each value were observed `weight` times.
    """

    smoothing: float
    weight: float = 1.0

    def lookup(self, table: Table, batch: ClauseBatch) -> Lookup:
        return Lookup(self.name, table)

    def score(self, table: Table, batch: ClauseBatch) -> Float[Tensor, "item state"]:
        return sum_rows(self.observed(batch), table)

    def add_counts(self, counts: Table, batch: ClauseBatch, state: Int[Tensor, " item"]) -> None:
        ids = self.observed(batch)
        ids = ids[:, None] if ids.dim() == 1 else ids
        counts.index_put_((ids.clamp(min=0), state[:, None]), (ids >= 0).to(counts), accumulate=True)

    def estimate(self, counts: Table) -> Table:
        smoothed = counts.clamp(min=0).add_(self.smoothing)  # A subtraction may round to just below zero.
        return smoothed.div_(smoothed.sum(0)).log_().mul_(self.weight)

    def perturb(self, table: Table, factor: Table) -> Table:
        return (table / self.weight + factor.log()).log_softmax(0) * self.weight


@dataclass(frozen=True)
class Direction(Emission):
    """A von Mises-Fisher distribution over unit vectors, with a mean direction for each state.

    The concentration is fixed and shared, so the normaliser is a constant and is left out.
    """

    concentration: float

    def score(self, table: Table, batch: ClauseBatch) -> Float[Tensor, "item state"]:
        return self.observed(batch).to(table.dtype) @ table

    def add_counts(self, counts: Table, batch: ClauseBatch, state: Int[Tensor, " item"]) -> None:
        sums = torch.zeros_like(counts.T).contiguous().index_add_(0, state, self.vectors(batch).to(counts))
        counts.T.add_(sums)

    def vectors(self, batch: ClauseBatch) -> Float[Tensor, "item size"]:
        return self.observed(batch)

    def estimate(self, counts: Table) -> Table:
        return self.concentration * functional.normalize(counts, dim=0)

    def perturb(self, table: Table, factor: Table) -> Table:
        return self.estimate(table * factor)


@dataclass(frozen=True)
class WordDirection(Direction):
    """A `Direction` whose vector depends only on the feature `word`, and is in the batch's lexicon."""

    word: str

    def vectors(self, batch: ClauseBatch) -> Float[Tensor, "item size"]:
        return batch.lexicon[self.name][self.observed(batch, self.word)]

    def lookup(self, table: Table, batch: ClauseBatch) -> Lookup:
        return Lookup(self.word, batch.lexicon[self.name].to(table.dtype) @ table)

    def score(self, table: Table, batch: ClauseBatch) -> Float[Tensor, "item state"]:
        return sum_rows(self.observed(batch, self.word), self.lookup(table, batch).rows)


def sum_rows(ids: Int[Tensor, " item *bag"], *tables: Table) -> Float[Tensor, "item state"]:
    """The sum of each item's rows. The ids number the tables' rows from end to end, and -1 is none."""
    if ids.dim() == 1:
        return (torch.cat(tables) if tables[1:] else tables[0]).index_select(0, ids)
    nothing = tables[0].new_zeros(1, tables[0].shape[1])
    return functional.embedding_bag(ids + 1, torch.cat([nothing, *tables]), mode="sum")
