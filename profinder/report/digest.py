"""What the report keeps of a corpus: an even sample of its documents, and counts of all the others."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from profinder.report import facets
from profinder.report.rows import Counts, Rows
from profinder.store.corpus import Corpus
from profinder.store.tables import Partition
from profinder.table.frame_incidents import FrameIncident
from profinder.trained.description import Frame

# Multiples of the golden ratio spread evenly, so any bound on this keeps an even sample through the corpus.
_LOT = (pl.col("document") + 1) * 0.6180339887498949 % 1
_LEAST_BYTES = 1.1  # A character takes at least this much of the page, with its rows.
_LEAST_CHARACTERS = 50


class Digest(NamedTuple):
    """`held` are the rows of the documents whose lot is under `rate`, and `rest` counts all the others."""

    held: Rows
    rest: Counts
    rate: float

    def followed_by(self, other: "Digest") -> "Digest":
        return Digest(Rows.joined([self.held, other.held]), Counts.total([self.rest, other.rest]), self.rate)

    def thinned(self, share: float, frames: Sequence[Frame]) -> "Digest":
        rate = self.rate * share
        held, others = self.held.split(self.held.documents.filter(rate > _LOT)["document"])
        return Digest(held, Counts.total([self.rest, Counts.of(others, frames)]), rate)


class Digester:
    """Makes each partition's digest, for a page of at most `size` bytes."""

    def __init__(self, corpus: Corpus, frames: Sequence[Frame], size: int) -> None:
        self.frames, self.size, self.facets = frames, size, facets.choose(corpus)
        self.longest = size // 4
        sizes = corpus.index["characters"]
        characters = int(sizes.filter(sizes <= self.longest).clip(_LEAST_CHARACTERS).sum())
        characters += sum(int(table["metadata"].str.len_bytes().sum()) for table in corpus.documents()) // 4
        self._rate = min(1.0, size / max(_LEAST_BYTES * characters, 1))
        self.too_long: list[str] = corpus.index["doc_id"].filter(sizes > self.longest).to_list()

    def of(self, partition: Partition, incidents: Sequence[FrameIncident]) -> Digest:
        chosen = partition.documents.filter(self._rate > _LOT, pl.col("text").str.len_chars() <= self.longest)
        held, others = Rows.of(partition, incidents, self.facets).split(chosen["document"])
        return Digest(held, Counts.of(others, self.frames), self._rate)
