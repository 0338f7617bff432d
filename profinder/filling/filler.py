"""Learns columns from typed cells, and fills them in other documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from profinder.filling import storage
from profinder.filling.choice import FOLDS, Designs, Spaces
from profinder.filling.column import Column, Guess, Lesson, Unlearnable
from profinder.filling.features import pages_of
from profinder.filling.page import Page
from profinder.filling.typed import Cell
from profinder.readers.table import fold
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.trained.assignments import assign
from profinder.trained.model import TrainedModel
from profinder.trained.rules import Rules

LEAST_EXAMPLES = FOLDS
_CHARACTERS_AT_ONCE = 300_000

Typed = Mapping[str, Mapping[int, Cell]]
"""For each column, its examples, by the document's place in the corpus. An empty one is "not stated"."""


class Learned(NamedTuple):
    """
    Attributes:
        refused: Why, for each column that could not be learned.
        absent: The column, the document and the text of each typed value that its text doesn't have.
        pages: The examples'.
    """

    columns: dict[str, Column]
    refused: dict[str, str]
    absent: list[tuple[str, str, str]]
    pages: Sequence[Page]


@dataclass(frozen=True)
class Filler:
    """Without `induced`, the frames, events and slots are not among the features."""

    trained: TrainedModel
    induced: bool = True

    @property
    def saved(self) -> dict[str, Column]:
        return storage.columns_from(self.trained.columns) if self.trained.columns else {}

    def keeping(self, columns: Mapping[str, Column]) -> TrainedModel:
        others = {name: own for name, own in self.saved.items() if fold(name) not in map(fold, columns)}
        return replace(self.trained, columns=storage.stored(others | dict(columns)))

    def pages(self, partitions: Iterable[Partition], documents: Iterable[int]) -> Iterator[list[Page]]:
        """A few at a time. They have the model's own assignments, so no correction upsets a column."""
        wanted, featuriser = pl.Series(list(documents), dtype=pl.Int64), self.trained.featuriser
        device, unedited = self.trained.model.device, replace(self.trained, edits=(), rules=Rules())
        for partition in (own.within(wanted) for own in partitions):
            sizes = partition.documents.select("document", pl.col("text").str.len_chars()).iter_rows()
            for run in runs(sizes, lambda own: own[1], _CHARACTERS_AT_ONCE):
                part = assign(unedited, partition.within(pl.Series([number for number, _ in run])))
                yield list(pages_of(part, featuriser.encoder, device, induced=self.induced))

    def learn(self, partitions: Iterable[Partition], typed: Typed) -> Learned:
        numbers = {number for own in typed.values() for number in own}
        return self.learn_from([page for own in self.pages(partitions, numbers) for page in own], typed)

    def learn_from(self, pages: Sequence[Page], typed: Typed) -> Learned:
        learned = Learned({}, {}, [], pages)
        designs = Designs(pages, self.trained.model.device) if any(p.candidates for p in pages) else None
        for name, cells in typed.items():
            if designs is None or len(cells) < LEAST_EXAMPLES:
                learned.refused[name] = f"it needs at least {LEAST_EXAMPLES} examples, with their texts"
                continue
            lesson = Lesson(designs, [cells.get(page.number) for page in pages])
            learned.absent.extend((name, *own) for own in lesson.absent())
            try:
                learned.columns[name] = lesson.learn()
            except Unlearnable as reason:
                learned.refused[name] = str(reason)
        return learned

    def guesses(self, pages: Sequence[Page], columns: Mapping[str, Column]) -> list[dict[str, list[Guess]]]:
        """For each page and column, likeliest first, with those under the column's bar."""
        found: list[dict[str, list[Guess]]] = [{} for _ in pages]
        sharing: dict[Spaces, list[str]] = defaultdict(list)
        for name, column in columns.items():
            sharing[column.spaces].append(name)
        for spaces, names in sharing.items():
            designs = Designs(pages, self.trained.model.device, spaces)
            for name in names:
                for own, guesses in zip(found, columns[name].guesses(designs), strict=True):
                    own[name] = guesses
        return found
