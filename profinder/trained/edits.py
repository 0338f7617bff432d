"""Edits relabel what the model decodes, so they can change no row that they don't name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from profinder.store.tables import Partition, row_numbers
from profinder.trained.ids import BACKGROUND, frame_of

ANY_RELATION = "*"


class ForegroundVerb(NamedTuple):
    """The event of a verb that was brought out of the background, and a slot for each of its relations."""

    event: str
    slots: Mapping[str, str]


class Edit(NamedTuple):
    """The state after one list of edits.

    Attributes:
        done: That list, in words.
        to: What each id that was ever made or moved is now. A dropped slot is None.
        names: The names that the list changed, as they were.
        steps: That list as it was given. Format 2 didn't keep it.
    """

    done: list[str]
    to: dict[str, str | None]
    verbs: dict[str, ForegroundVerb]
    names: dict[str, str | None]
    steps: Sequence[str] = ()

    def now(self, member: str) -> str | None:
        return self.to.get(member, member)

    def applied(self, partition: Partition) -> Partition:
        """An assigned partition, with the ids that the edits give."""
        clauses, arguments = partition.clauses, partition.arguments
        item, event = row_numbers(clauses, arguments, "clause"), self._moved(pl.col("event"))
        head = pl.when(pl.col("lemma").is_in(list(self.verbs))).then("lemma")
        foreground = clauses.select(pl.when(event.str.starts_with(BACKGROUND)).then(head)).to_series()
        events = {verb: self.now(entry.event) for verb, entry in self.verbs.items()}
        clauses = clauses.with_columns(event=pl.coalesce(_looked_up(pl.lit(foreground), events), event))
        clauses = clauses.with_columns(frame=pl.col("event").str.split(".").list.first())

        slots = {f"{v}>{r}": slot for v, entry in self.verbs.items() for r, slot in entry.slots.items()}
        verb, slot = pl.lit(foreground.gather(item)) + ">", pl.col("slot")
        chosen = pl.coalesce(
            *(_looked_up(verb + relation, slots) for relation in (pl.col("relation"), ANY_RELATION)), slot
        )
        arguments = arguments.with_columns(
            frame=clauses["frame"].gather(item),
            slot=pl.when(self._moved(slot).is_not_null()).then(self._moved(chosen)),
        ).with_columns(modelled=slot.is_not_null())
        documents = partition.documents.with_columns(self._shares(partition, clauses, foreground))
        return replace(partition, documents=documents, clauses=clauses, arguments=arguments)

    def _moved(self, ids: pl.Expr) -> pl.Expr:
        return ids.replace(self.to) if self.to else ids

    def _shares(self, partition: Partition, clauses: pl.DataFrame, foreground: pl.Series) -> pl.Series:
        shares: dict[str, pl.Series] = {}
        for column in partition.documents["frames"].struct.unnest():
            frame = str(self.now(column.name))
            shares[frame] = shares[frame] + column if frame in shares else column
        for frame in {frame_of(str(self.now(entry.event))) for entry in self.verbs.values()} - {BACKGROUND}:
            count = partition.count(clauses.filter(foreground.is_not_null(), frame=frame))
            share = pl.Series(count / partition.count(clauses).clip(min=1))
            share = share.clip(upper_bound=shares[BACKGROUND])
            shares |= {frame: shares[frame] + share, BACKGROUND: shares[BACKGROUND] - share}
        return pl.DataFrame(shares).to_struct("frames")


def _looked_up(keys: pl.Expr, values: Mapping[str, str | None]) -> pl.Expr:
    return keys.replace_strict(dict(values), default=None, return_dtype=pl.String)
