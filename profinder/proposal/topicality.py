"""How much a column's values tell about the rest of their documents.

"Knee" and "eye" stand in different accounts, while "find" and "determine" stand in the same ones. So only the
first two make a category.
"""

import numpy as np
import polars as pl
from jaxtyping import Float, Int
from scipy.sparse import csr_array


class Topicality:
    """Compares documents by the cosine of their words' idf, without the words of the column itself.

    `words` has a row for each use of a word, with its `document` and the word as its `value`.
    """

    def __init__(self, words: pl.DataFrame, n_documents: int) -> None:
        words = words["document", "value"].unique(maintain_order=True).filter(pl.len().over("value") > 1)
        self._ids = {word: at for at, word in enumerate(words["value"].unique(maintain_order=True))}
        idf = (n_documents / pl.len().over("value")).log()
        words = words.with_columns(idf=idf).with_columns(
            pl.col("idf") / (pl.col("idf") ** 2).sum().over("document").sqrt()
        )
        places = words["document"].to_numpy(), np.array([self._ids[word] for word in words["value"]], int)
        self._vectors = csr_array(
            (words["idf"].fill_nan(0).to_numpy(), places), (n_documents, len(self._ids))
        )
        self._squares = self._vectors**2
        self._overall = self._products(np.arange(n_documents))

    def of_values(self, evidence: pl.DataFrame) -> float:
        """By what share two documents with one `value` are more alike than any two with a value."""
        pairs = evidence["value", "document"].unique().filter(pl.len().over("value") > 1).sort(pl.all())
        if pairs.is_empty():
            return 0.0
        groups = pairs["value"].rle_id().to_numpy()
        members = csr_array(
            (np.ones(len(pairs)), (groups, pairs["document"].to_numpy())),
            (groups[-1] + 1, self._vectors.shape[0]),
        )
        sizes = np.bincount(groups)
        # A group's mean product is its sum over n (n - 1) pairs, and it weighs n - 1.
        within = (1 / sizes) @ ((members @ self._vectors) ** 2 - members @ self._squares) / (sizes - 1).sum()
        return self._lift(within, self._products(np.unique(evidence["document"])), evidence)

    def of_presence(self, evidence: pl.DataFrame) -> float:
        """By what share two documents with this evidence are more alike than any two of the corpus."""
        return self._lift(self._products(np.unique(evidence["document"])), self._overall, evidence)

    def _products(self, documents: Int[np.ndarray, " document"]) -> Float[np.ndarray, " word"]:
        """Each word's part in the mean cosine of two of these documents."""
        rows, size = self._vectors[documents], len(self._ids)
        sums, squares = (np.bincount(rows.indices, weights, size) for weights in (rows.data, rows.data**2))
        return np.asarray((sums**2 - squares) / max(len(documents) * (len(documents) - 1), 1))

    def _lift(
        self, within: Float[np.ndarray, " word"], overall: Float[np.ndarray, " word"], evidence: pl.DataFrame
    ) -> float:
        others = np.ones(len(self._ids))
        others[[self._ids[word] for word in set(evidence["value"]) if word in self._ids]] = 0
        return float(within @ others / max(overall @ others, 1e-9) - 1)
