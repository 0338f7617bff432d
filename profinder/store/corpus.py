"""A corpus as partitions that wait on disk, so that memory doesn't grow with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import polars as pl

from profinder.store.cache import cache_folder
from profinder.store.spill import Spill
from profinder.store.tables import Partition

T = TypeVar("T")


class Partitions(Sequence[Partition]):
    """A list of partitions on disk. The first stays in memory, so a small corpus never touches the disk."""

    def __init__(self, partitions: Iterable[Partition] = ()) -> None:
        self._kept: list[Partition | Callable[[], bytes]] = []
        for partition in partitions:
            self.append(partition)

    def append(self, partition: Partition) -> None:
        if len(self._kept) == 1:
            self._spill = Spill(cache_folder() / "scratch")
        self._kept.append(self._spill.put(partition.packed()) if self._kept else partition)

    def __len__(self) -> int:
        return len(self._kept)

    def __getitem__(self, index: Any) -> Any:
        kept = self._kept[index]
        return kept if isinstance(kept, Partition) else Partition.unpacked(kept())


@dataclass(frozen=True, eq=False)
class Corpus:
    """The documents' table, and the little that is known of all of it.

    Attributes:
        index: For every document, its unique `doc_id`, its `characters`, and whether it `is_blank`.
        columns: The user's other columns, each with the length of its longest value.
        digests: The SHA-256 of each document's text, end to end.
    """

    partitions: Partitions
    index: pl.DataFrame
    columns: dict[str, int]
    digests: bytes = field(repr=False)

    def documents(self, numbers: Iterable[int] | None = None) -> Iterator[pl.DataFrame]:
        """The documents' table of each partition with one of these numbers, or of every partition."""
        for number in range(len(self.partitions)) if numbers is None else numbers:
            table = self.partitions[number].documents
            yield table.with_columns(self.index["doc_id"].gather(table["document"]))

    def every(self, stride: int) -> Iterator[pl.DataFrame]:
        """An even sample of each partition's documents."""
        return (table.filter(pl.col("document") % stride == 0) for table in self.documents())


def runs(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive runs, each ending as soon as its sizes add up to `limit`."""
    run, total = [], 0
    for item in items:
        run.append(item)
        if (total := total + size(item)) >= limit:
            yield run
            run, total = [], 0
    if run:
        yield run
