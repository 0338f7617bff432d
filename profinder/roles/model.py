"""The roles of a corpus, and the participants that fill them in a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import torch
from jaxtyping import Float

from profinder.model.file import Stored
from profinder.roles.features import feature_matrix, features_of
from profinder.roles.matching import incident_numbers, posterior
from profinder.roles.participants import ACTOR, THING, Participants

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
    def rivalry(self) -> tuple[Sequence[str], bool]:
        """The sorts that may fill it, and whether it competes for them with other roles.

        Actors and things are often taken for each other. A sum may be both the main one and the price.
        """
        is_open = self.sort in (ACTOR, THING)
        return (ACTOR, THING) if is_open else (self.sort,), bool(self.caseframe)


@dataclass(frozen=True, eq=False)
class RoleModel:
    """The log-odds that a participant fills a role, and not none, are linear in its features and its vector.

    Attributes:
        roles: Those that compete stand side by side.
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
        scores = feature_matrix(features_of(participants), self._ids, len(table)) @ self.weights
        scores += participants.vectors @ self.directions + self.biases[table["kind"].to_numpy()]
        parts = [table.clear().with_columns(role=pl.lit(""), probability=pl.lit(0.0))]
        for (sorts, _), run in groupby(enumerate(self.roles), lambda pair: pair[1].rivalry):
            places, roles = zip(*run, strict=True)
            items = np.flatnonzero(table["sort"].is_in(sorts))
            chances = posterior(scores[items][:, places], incident_numbers(table[items]))
            rows, columns = np.nonzero(chances > _FILLS)
            ids = pl.Series([role.id for role in roles]).gather(columns)
            parts.append(table[items[rows]].with_columns(role=ids, probability=chances[rows, columns]))
        found = pl.concat(parts, how="vertical_relaxed").sort(-pl.col("probability"), "item")
        return found.unique(["document", "incident", "role"], keep="first").sort("item", "role")

    def stored(self) -> Stored:
        names = "weights", "directions", "biases"
        tensors = {name: torch.from_numpy(getattr(self, name)) for name in names}
        return Stored({"roles": self.roles, "features": self.features}, tensors)

    @classmethod
    def of(cls, stored: Stored) -> Self:
        arrays = {name: tensor.numpy() for name, tensor in stored.tensors.items()}
        return cls([Role(*role) for role in stored.header["roles"]], stored.header["features"], **arrays)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {feature: at for at, feature in enumerate(self.features)}
