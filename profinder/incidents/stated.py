"""What a partition's texts state, whatever the table's columns are."""

import functools

import polars as pl

from profinder.incidents.facts import facts_of
from profinder.incidents.segmentation import passages_of
from profinder.incidents.setting import asides
from profinder.incidents.timeline import with_anchored_dates
from profinder.roles.participants import Participants
from profinder.store.tables import Partition


class Stated:
    """An assigned partition with its dates anchored, and its passages, facts and participants."""

    def __init__(self, partition: Partition, unasserted: bool) -> None:
        self.partition, self._unasserted = with_anchored_dates(partition), unasserted
        self.passages = passages_of(self.partition)
        self._asides = asides(self.partition, self.passages)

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
