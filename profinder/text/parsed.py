"""A corpus once it is parsed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from profinder.errors import warn_about
from profinder.learning import ranks
from profinder.readers.document import Document
from profinder.readers.tabulation import tabulate
from profinder.store.corpus import Corpus, Partitions
from profinder.store.tables import Partition
from profinder.text.parsing import Parser

_ENDLESS = 5000


@dataclass(frozen=True, eq=False)
class Parsed:
    """
    Attributes:
        partitions: This rank's, with their clauses, arguments and entities.
        lengths: The number of clauses in each document of the whole corpus.
        view: What `partitions` and any sample have been put through.
    """

    corpus: Corpus
    parser: Parser
    partitions: Partitions
    lengths: NDArray[np.int64]
    view: Callable[[Partition], Partition] = lambda partition: partition

    @classmethod
    def of(cls, documents: Iterable[Document], parser: Parser, size: int, *, shared: bool) -> "Parsed":
        """If the corpus is `shared`, every rank parses some of each partition, as there may be few."""
        corpus = tabulate(documents, size, parser.analyse)
        numbers = range(len(corpus.partitions))
        parser.fill(
            lambda: (ranks.my_share(own) if shared else own for own in corpus.documents()),
            len(corpus.index) // (ranks.world_size() if shared else 1),
        )
        if shared:
            ranks.gather(None)
        partitions, lengths = Partitions(), [np.zeros(0, np.int64)]
        for table in corpus.documents(ranks.my_share(numbers) if shared else numbers):
            partitions.append(partition := parser.tables(table))
            lengths.append(partition.count(partition.clauses))
        everyone = ranks.gather(lengths) if shared else [lengths]
        return cls(corpus, parser, partitions, np.concatenate([part for own in everyone for part in own]))

    def through(self, view: Callable[[Partition], Partition]) -> "Parsed":
        """The view may leave out documents and clauses, which `corpus` and `lengths` still count."""
        seen = (own for own in map(view, self.partitions) if len(own.documents))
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
            return Partition.joined([self.view(self.parser.tables(own)) for own in self.corpus.every(stride)])
        parts = []
        for whole in map(self.view, map(self.parser.tables, self.corpus.documents())):
            numbers = whole.documents["document"]
            parts.append(whole.within(numbers.filter((numbers % stride == 0) | numbers.is_in(also(whole)))))
        return Partition.joined(parts)

    def warn(self) -> None:
        """Of the documents that were not read in full."""
        bare = self.corpus.index.filter(self.lengths == 0, is_blank=False)["doc_id"]
        warn_about(bare.to_list(), "documents have no clause, and give no extractions")
        warn_about(
            [doc_id for own in self.corpus.documents() for doc_id in _with_endless_sentences(own)],
            f"documents have a sentence of over {_ENDLESS:,} characters, some of which may give no rows",
        )


def _with_endless_sentences(documents: pl.DataFrame) -> pl.Series:
    """The parser reads such a sentence in pieces, and a piece with no verb has no clause."""
    cut = pl.col("text").str.replace_all(r"\w\w[.!?]\W*\s|\n\s*\n", "\0").str.split("\0")
    long = documents.filter(pl.col("text").str.len_bytes() > _ENDLESS)
    return long.filter(cut.list.eval(pl.element().str.len_chars()).list.max() > _ENDLESS)["doc_id"]
