"""What a partition's texts state, whatever the table's columns are."""

import functools

import polars as pl

from profinder.incidents.facts import facts_of, filed_at
from profinder.incidents.segmentation import passages_of, with_sentences
from profinder.incidents.setting import asides
from profinder.incidents.timeline import with_anchored_dates
from profinder.roles.facts import role_facts
from profinder.roles.model import RoleModel
from profinder.roles.participants import Participants
from profinder.store.tables import Partition


class Stated:
    """An assigned partition with its dates anchored, and its passages, facts and participants."""

    def __init__(self, partition: Partition, unasserted: bool) -> None:
        self.partition, self._unasserted = with_anchored_dates(partition), unasserted
        self.passages = passages_of(self.partition)
        self._asides = asides(self.partition, self.passages)
        self._of_roles: dict[RoleModel, tuple[pl.DataFrame, pl.DataFrame]] = {}

    @staticmethod
    @functools.lru_cache(maxsize=1)
    def of(partition: Partition, unasserted: bool) -> "Stated":
        """The last one is kept, as the roles, the choice of columns and the table all read a small corpus."""
        return Stated(partition, unasserted)

    @functools.cached_property
    def facts(self) -> pl.DataFrame:
        return facts_of(self.partition, self.passages, self._asides, unasserted=self._unasserted)

    @functools.cached_property
    def participants(self) -> Participants:
        return Participants.of(self.partition, self.passages, self._asides)

    def of_roles(self, roles: RoleModel) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The participants that fill these roles, and their facts."""
        if roles not in self._of_roles:
            fillers = roles.fillers(self.participants)
            filed = filed_at(self.partition).with_columns(source=pl.lit("role:place"), incident=1)
            parts = role_facts(fillers, self.participants, self.partition).with_columns(rank=0), filed
            facts = (with_sentences(part.with_columns(adds=False), self.partition) for part in parts)
            self._of_roles[roles] = fillers, pl.concat(facts, how="diagonal_relaxed")
        return self._of_roles[roles]
