"""The caseframes that roles start from, and those that mean the same or rule a role out."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from jaxtyping import Bool, Float

from profinder.roles.features import ANCHOR, CALLED
from profinder.roles.model import Role
from profinder.roles.participants import ACTOR, ENTITY_SORTS
from profinder.text.english import taxonomy
from profinder.text.english.light import LIGHT

Mask = Bool[np.ndarray, " feature"]
_ASIDE = [*LIGHT, "according_to"]
_TRANSITIVE = 0.25  # A transitive verb has this many objects for each subject.


class Anchors:
    """Reads the features that are a verb, a relation and a sort of filler, such as "buy>nsubj actor"."""

    def __init__(self, features: Sequence[str], uses: Float[np.ndarray, " feature"]) -> None:
        parts = pl.Series(features, dtype=pl.String).str.extract_groups(
            rf"^{ANCHOR}:(?<verb>[^>]+)>(?<relation>\S+) (?<sort>.+)$"
        )
        self._table = parts.struct.unnest()
        verbs = self._table["verb"].drop_nulls().unique()
        self._meanings = {verb: taxonomy.outcomes(verb) for verb in verbs if verb not in _ASIDE}
        relation, n = pl.col("relation"), pl.col("uses")
        has_objects = n.filter(relation == "dobj").sum() >= _TRANSITIVE * n.filter(relation == "nsubj").sum()
        self._is_transitive = dict(
            self._table.with_columns(uses=uses).group_by("verb").agg(has_objects).rows()
        )

    @property
    def can_start(self) -> Mask:
        """A light verb says nothing of a role, and a bare number has none unless a noun says what it is."""
        has_verb, sort = pl.col("verb").is_in(list(self._meanings)), pl.col("sort")
        is_general = sort.is_in(["date", "time"])
        return self._where(has_verb & ~is_general & ((sort != "number") | (pl.col("relation") == CALLED)))

    def role(self, feature: int) -> Role:
        verb, relation, sort = self._table.row(feature)
        return Role(sort, f"{verb}>{relation}")

    def of(self, role: Role) -> tuple[Mask, Mask]:
        """The features that point to a role, and those that point away from it.

        Synonyms share their roles, and two arguments of a verb are two roles. Whoever is sold to is a buyer,
        and whoever sells is not.
        """
        seed, _, relation = role.caseframe.partition(">")
        alike = [verb for verb in self._meanings if self._is_way_of(verb, seed)]
        keys = {key for verb in alike for key in taxonomy.opposites(verb)}
        opposed = pl.col("verb").is_in([verb for verb, of in self._meanings.items() if of and of[0] in keys])
        same, given = pl.col("verb").is_in(alike), pl.col("relation")
        has_sort = pl.col("sort") == role.sort
        if role.sort not in ENTITY_SORTS:
            wider = pl.col("verb").is_in([verb for verb in self._meanings if self._is_way_of(seed, verb)])
            towards = (same | wider | opposed) & has_sort & (given == relation)
            return self._where(towards), self._where(pl.lit(False))
        towards = same & (given == relation)
        away = same & given.is_in(["nsubj", "dobj", "prep_from", "prep_to"])
        if role.sort == ACTOR and relation in ("nsubj", "dobj"):
            is_converse = opposed & (self._table.select((opposed & (given == "prep_to")).any()).item())
            towards |= is_converse & (given == ("prep_to" if relation == "nsubj" else "dobj"))
            away |= is_converse & given.is_in(["nsubj", "dobj", "prep_to"])
        return self._where(towards & has_sort), self._where(away & ~towards)

    def _is_way_of(self, verb: str, seed: str) -> bool:
        """Whether it means the seed or a way of it. "Die" has the outcome of "kill", but not its subject."""
        keys, wanted = self._meanings[verb], self._meanings[seed][:1]
        agrees = self._is_transitive[verb] == self._is_transitive[seed]
        return verb == seed or (agrees and bool(set(keys) & set(wanted)))

    def _where(self, test: pl.Expr) -> Mask:
        return self._table.with_columns(test=test.fill_null(False))["test"].to_numpy()
