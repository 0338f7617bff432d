"""A corpus once it is parsed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from profinder.errors import warn_about
from profinder.learning import ranks
from profinder.readers.document import Document
from profinder.readers.tabulation import tabulate
from profinder.store.corpus import Corpus, Partitions
from profinder.store.tables import Partition
from profinder.text.parsing import Parser


@dataclass(frozen=True, eq=False)
class Parsed:
    """
    Attributes:
        partitions: This rank's, with their clauses, arguments and entities.
        lengths: The number of clauses in each document of the whole corpus.
    """

    corpus: Corpus
    parser: Parser
    partitions: Partitions
    lengths: NDArray[np.int64]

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
            return Partition.joined([self.parser.tables(own) for own in self.corpus.every(stride)])
        parts = []
        for whole in map(self.parser.tables, self.corpus.documents()):
            numbers = whole.documents["document"]
            parts.append(whole.within(numbers.filter((numbers % stride == 0) | numbers.is_in(also(whole)))))
        return Partition.joined(parts)

    def warn_about_bare_documents(self) -> None:
        bare = self.corpus.index.filter(self.lengths == 0, is_blank=False)["doc_id"]
        warn_about(bare.to_list(), "documents have no clause, and give no extractions")
