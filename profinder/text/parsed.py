"""A corpus once it is parsed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from profinder.errors import warn_about
from profinder.store.corpus import Corpus, Partitions
from profinder.store.tables import Partition
from profinder.text.parsing import Parser

_ENDLESS = 5000


@dataclass(frozen=True, eq=False)
class Parsed:
    """A corpus with its clauses, arguments and entities.

    Attributes:
        partitions: Those that this process works on.
        lengths: The number of clauses in each document of the whole corpus.
        view: What `partitions` and any sample have been put through.
    """

    corpus: Corpus
    parser: Parser
    partitions: Partitions
    lengths: NDArray[np.int64]
    view: Callable[[Partition], Partition] = lambda partition: partition

    def through(self, view: Callable[[Partition], Partition]) -> "Parsed":
        """The corpus as `view` leaves it. `corpus` and `lengths` still count what it takes out."""
        seen = (partition for partition in map(view, self.partitions) if len(partition.documents))
        return replace(self, partitions=Partitions(seen), view=view)

    @property
    def sizes(self) -> dict[str, int]:
        return {
            "documents": len(self.lengths),
            "empty_documents": int(self.corpus.index["is_blank"].sum()),
            "documents_without_clauses": int((self.lengths == 0).sum()),
            "clauses": int(self.lengths.sum()),
        }

    def sample(self, characters: int, also: Callable[[Partition], list[int]] | None = None) -> Partition:
        """Documents at even steps through the corpus, of about that size at most, and any `also` picks."""
        stride = 1 + int(self.corpus.index["characters"].sum()) // characters
        if stride == 1 and len(self.partitions) == len(self.corpus.partitions):
            return Partition.joined(self.partitions)
        if also is None:
            return Partition.joined(
                [self.view(self.parser.tables(table)) for table in self.corpus.every(stride)]
            )
        parts = []
        for whole in map(self.view, map(self.parser.tables, self.corpus.documents())):
            numbers = whole.documents["document"]
            parts.append(whole.within(numbers.filter((numbers % stride == 0) | numbers.is_in(also(whole)))))
        return Partition.joined(parts)

    def warn_if_unread(self) -> None:
        """Warn of the documents that have no clause, or that were not read in full."""
        bare = self.corpus.index.filter(self.lengths == 0, is_blank=False)["doc_id"]
        warn_about(bare.to_list(), "documents have no clause, and give no extractions")
        warn_about(
            [doc_id for table in self.corpus.documents() for doc_id in _with_endless_sentences(table)],
            f"documents have a sentence of over {_ENDLESS:,} characters, some of which may give no rows",
        )


def _with_endless_sentences(documents: pl.DataFrame) -> pl.Series:
    """The ids of documents with a sentence so long that it is parsed in pieces, some perhaps with no verb."""
    cut = pl.col("text").str.replace_all(r"\w\w[.!?]\W*\s|\n\s*\n", "\0").str.split("\0")
    long = documents.filter(pl.col("text").str.len_bytes() > _ENDLESS)
    return long.filter(cut.list.eval(pl.element().str.len_chars()).list.max() > _ENDLESS)["doc_id"]
