"""What events and slots emit.

An emission's table holds natural parameters, a column for each event or slot, and its score is
linear in that table. So the gradient of log Z is its sufficient statistic, and EM, split-merge and
saving treat every emission alike. A new one is a subclass of `Emission`, and nothing more.
"""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

from jaxtyping import Float, Int
from torch import Tensor

from profinder.model.batch import ClauseBatch

EVENT_HEAD = "event_head"  # The paper's P_E-HEAD.
ARGUMENT_HEAD = "argument_head"  # P_A-HEAD.
CASEFRAME = "caseframe"  # P_A-DEP.
ENTITY_TYPE = "entity_type"


@dataclass(frozen=True)
class Emission(ABC):
    """A distribution over the feature `name`, with `size` rows in its table."""

    name: str
    owner: Literal["event", "slot"]
    size: int

    kinds: ClassVar[dict[str, type["Emission"]]] = {}

    def __init_subclass__(cls) -> None:
        Emission.kinds[cls.__name__] = cls

    def describe(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_description(description: dict[str, Any]) -> "Emission":
        fields = dict(description)
        return Emission.kinds[fields.pop("kind")](**fields)

    def observed(self, batch: ClauseBatch) -> Tensor:
        return (batch.clause_features if self.owner == "event" else batch.argument_features)[self.name]

    def lookups(self, observed: Tensor) -> Int[Tensor, "item lookup"] | None:
        """Where `score` is a sum of the table's rows, those rows (-1 for none), which is faster."""
        return None

    @abstractmethod
    def score(self, table: Float[Tensor, "size state"], observed: Tensor) -> Float[Tensor, "item state"]:
        """The log-likelihood of each clause's or argument's feature under each state."""

    @abstractmethod
    def estimate(self, counts: Float[Tensor, "size state"]) -> Float[Tensor, "size state"]:
        """The M-step."""

    @abstractmethod
    def log_prior(self, table: Float[Tensor, "size state"]) -> Float[Tensor, ""]:
        """The penalty that `estimate` maximises along with the likelihood, up to a constant."""

    @abstractmethod
    def perturb(
        self, table: Float[Tensor, "size state"], factor: Float[Tensor, "size state"]
    ) -> Float[Tensor, "size state"]:
        """Multiply the parameters by positive factors, and make them valid again."""


@dataclass(frozen=True)
class Categorical(Emission):
    """A multinomial over a vocabulary, with additive smoothing."""

    smoothing: float

    def lookups(self, observed: Int[Tensor, " item"]) -> Int[Tensor, "item 1"]:
        return observed[:, None]

    def score(
        self, table: Float[Tensor, "size state"], observed: Int[Tensor, " item"]
    ) -> Float[Tensor, "item state"]:
        return table.index_select(0, observed)

    def estimate(self, counts: Float[Tensor, "size state"]) -> Float[Tensor, "size state"]:
        smoothed = counts + self.smoothing
        return smoothed.div_(smoothed.sum(0)).log_()

    def log_prior(self, table: Float[Tensor, "size state"]) -> Float[Tensor, ""]:
        return self.smoothing * table.sum(0).double().sum()

    def perturb(
        self, table: Float[Tensor, "size state"], factor: Float[Tensor, "size state"]
    ) -> Float[Tensor, "size state"]:
        return (table + factor.log()).log_softmax(0)
