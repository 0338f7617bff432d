"""What the report keeps of a corpus: the table, an even sample of the texts, and counts of all the others."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from profinder.report.rows import Counts, Rows
from profinder.report.table import LONGEST_OWN, MOST_OWN, Heading, tabulated
from profinder.store.corpus import Corpus
from profinder.store.tables import Partition
from profinder.table.table import Row

_GOLDEN, _HEAD_START = 0.6180339887498949, 1e-4
_LEAST_BYTES = 1.1  # A character takes at least this much of the page, with its rows.
_LEAST_CHARACTERS = 50
_BYTES_A_LINE = 100  # So that the table takes about a third of the page at most.


def _lot(wanted: Sequence[int]) -> pl.Expr:
    """Multiples of the golden ratio spread evenly, so any bound on this keeps an even sample of the corpus.

    The `wanted` documents are the last to go.
    """
    lot = (pl.col("document") + 1) * _GOLDEN % 1
    return pl.when(pl.col("document").is_in(wanted)).then(lot * _HEAD_START).otherwise(lot)


class Digest(NamedTuple):
    """`held` are the rows of the documents whose lot is low enough, and `rest` counts all the others.

    `lines` are the table's rows. It has those of many more documents, and of all but the largest corpora.
    """

    held: Rows
    rest: Counts
    lines: pl.DataFrame

    def followed_by(self, other: "Digest") -> "Digest":
        held, rest = Rows.joined([self.held, other.held]), Counts.total([self.rest, other.rest])
        return Digest(held, rest, pl.concat([self.lines, other.lines]))

    def thinned(self, share: float, wanted: Sequence[int]) -> "Digest":
        """With that share of its texts or, once it has none, of its table."""
        lot, documents = _lot(wanted), self.held.documents
        if documents.is_empty():
            return self._replace(lines=self.lines.filter(share * lot.max() > lot))
        held, others = self.held.split(documents.filter(share * lot.max() > lot)["document"])
        return Digest(held, Counts.total([self.rest, Counts.of(others)]), self.lines)


class Digester:
    """Makes each partition's digest, for a page of at most `size` bytes. `own` are the user's columns."""

    def __init__(
        self, corpus: Corpus, size: int, left_out: Sequence[str] = (), wanted: Sequence[int] = ()
    ) -> None:
        self._lot = _lot(wanted)
        self.size, self.longest = size, size // 4
        self.own = [name for name, n in corpus.columns.items() if n <= LONGEST_OWN and name not in left_out][
            :MOST_OWN
        ]
        sizes = corpus.index["characters"]
        characters = int(sizes.filter(sizes <= self.longest).clip(_LEAST_CHARACTERS).sum())
        characters += sum(int(table["metadata"].str.len_bytes().sum()) for table in corpus.documents()) // 4
        self._table_rate = size / max((_BYTES_A_LINE + 10 * len(self.own)) * len(sizes), 1)
        self._rate = min(1.0, size / max(_LEAST_BYTES * characters, 1), self._table_rate)
        self.too_long: list[str] = corpus.index["doc_id"].filter(sizes > self.longest).to_list()

    def of(self, partition: Partition, rows: Sequence[Row], headings: Sequence[Heading]) -> Digest:
        chosen = partition.documents.filter(
            self._rate > self._lot, pl.col("text").str.len_chars() <= self.longest
        )
        held, others = Rows.of(partition).split(chosen["document"])
        table = tabulated(rows, headings, partition.documents.filter(self._table_rate > self._lot), self.own)
        return Digest(held, Counts.of(others), table)
