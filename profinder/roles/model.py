"""Gives an incident's participants their roles: an entity has at most one, and a role at most one filler."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import torch
from jaxtyping import Float, Int
from scipy.sparse import csr_array

from profinder.model.file import Stored
from profinder.roles.participants import ANCHOR, ENTITY_SORTS, Participants

Scores = Float[np.ndarray, "item role"]
_PASSES = 6
_LARGEST_SCORE = 30
_FILLS = 0.4  # The probability from which a participant is a role's filler.


class Role(NamedTuple):
    """A role's `sort` of filler, and the `caseframe` that it started from.

    One that started from the first of its sort in each text, as the date does, has no caseframe.
    """

    sort: str
    caseframe: str = ""

    @property
    def id(self) -> str:
        return f"{self.caseframe} {self.sort}".strip()

    @property
    def rivalry(self) -> str:
        """What the roles that compete for the same participants have in common."""
        return "entities" if self.sort in ENTITY_SORTS else f"{self.sort} {bool(self.caseframe)}"

    @property
    def sorts(self) -> Sequence[str]:
        """Those of the participants that compete for it. Entities are often mistyped, so all of them do."""
        return ENTITY_SORTS if self.sort in ENTITY_SORTS else [self.sort]


@dataclass(frozen=True, eq=False)
class RoleModel:
    """The log-odds that a participant fills a role, and not none, are linear in its features and its vector.

    Attributes:
        biases: For each kind of document, which is where a frame's own roles show.
    """

    roles: Sequence[Role]
    features: Sequence[str]
    weights: Float[np.ndarray, "feature role"]
    directions: Float[np.ndarray, "size role"]
    biases: Float[np.ndarray, "kind role"]

    def fillers(self, participants: Participants) -> pl.DataFrame:
        """The participants that fill a role, each with that `role`'s id and its `probability`."""
        table = participants.table
        scores = feature_matrix(participants, self._ids) @ self.weights + participants.vectors @ self.directions
        scores += self.biases[table["kind"].to_numpy()] - np.log(table["rivals"].to_numpy())[:, None]
        parts = []
        for _, run in groupby(range(len(self.roles)), lambda at: self.roles[at].rivalry):
            chosen = list(run)
            items = np.flatnonzero(table["sort"].is_in(self.roles[chosen[0]].sorts))
            found = posterior(scores[np.ix_(items, chosen)], incident_numbers(table[items]))
            rows, columns = np.nonzero(found > _FILLS)
            ids = pl.Series([self.roles[at].id for at in chosen]).gather(columns)
            parts.append(table[items[rows]].with_columns(role=ids, probability=found[rows, columns]))
        nothing = table.clear().with_columns(role=pl.lit(""), probability=pl.lit(0.0))
        found = pl.concat([nothing, *parts], how="vertical_relaxed").sort("probability", "item", descending=[True, False])
        return found.unique(["document", "incident", "role"], keep="first", maintain_order=True).sort("item", "role")

    def stored(self) -> Stored:
        tensors = {name: torch.from_numpy(getattr(self, name)) for name in ("weights", "directions", "biases")}
        return Stored({"roles": self.roles, "features": self.features}, tensors)

    @classmethod
    def of(cls, stored: Stored) -> Self:
        arrays = {name: tensor.numpy() for name, tensor in stored.tensors.items()}
        return cls([Role(*role) for role in stored.header["roles"]], stored.header["features"], **arrays)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {feature: at for at, feature in enumerate(self.features)}


def incident_numbers(table: pl.DataFrame) -> Int[np.ndarray, " item"]:
    return table.select(pl.struct("document", "incident").rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()


def feature_matrix(participants: Participants, ids: dict[str, int]) -> csr_array:
    """Items by features. A group's features share their weight, so that many mentions don't drown the rest."""
    found = participants.features.with_columns(
        id=pl.col("feature").replace_strict(ids, default=None, return_dtype=pl.Int64)
    ).drop_nulls("id")
    size = pl.when(pl.col("group") == ANCHOR).then(1).otherwise(pl.len().over("item", "group"))
    entries = found.select(size.pow(-0.5), "item", "id")
    values, *places = (column.to_numpy() for column in entries)
    return csr_array((values.astype(np.float32), tuple(places)), (len(participants.table), len(ids)))


def posterior(scores: Scores, incident: Int[np.ndarray, " item"]) -> Scores:
    """P(item fills role), over all the ways to match each incident's items with the roles one to one.

    It is found by belief propagation (Williams and Lau 2014), which is exact for one role or one item.
    """
    odds = np.exp(scores.clip(max=_LARGEST_SCORE), dtype=np.float64)
    members = csr_array((np.ones(len(incident)), (incident, np.arange(len(incident)))), (incident.max(initial=0) + 1, len(incident)))
    claims = odds
    for _ in range(_PASSES if scores.shape[1] > 1 else 0):
        offers = odds / (1 + ((members @ claims)[incident] - claims).clip(0))
        claims = odds / (1 + (offers.sum(1, keepdims=True) - offers).clip(0))
    return np.asarray(claims / (1 + (members @ claims)[incident]))
