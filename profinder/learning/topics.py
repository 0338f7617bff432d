"""A first guess at what each document is about: NMF on the tf-idf of its event and argument heads."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
import scipy.sparse
import torch
from jaxtyping import Float, Int
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from torch import Tensor

from profinder.learning.training_set import TrainingSet
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD, Emission

MAX_PASSAGES = 20_000
_PASSAGES_PER_TOPIC = 8
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 10, 400


class Topics:
    """A topic model, fitted on an even sample of passages so that memory doesn't grow with the corpus.

    A passage is a whole document, unless documents are very long or too few to factorise.
    """

    def __init__(self, data: TrainingSet, emissions: Sequence[Emission], n_topics: int) -> None:
        sizes = {emission.name: emission.free_rows for emission in emissions}
        self.n_topics, self._n_event_heads = n_topics, sizes[EVENT_HEAD]
        self._n_words = sizes[EVENT_HEAD] + sizes[ARGUMENT_HEAD]

        lengths = torch.cat(data.collect(lambda batch: batch.lengths.cpu()))
        wanted, self._length = _PASSAGES_PER_TOPIC * n_topics, _LONGEST_PASSAGE
        if int((lengths > 0).sum()) < wanted:
            self._length = min(max(int(lengths.sum()) // wanted, _SHORTEST_PASSAGE), _LONGEST_PASSAGE)

        stride = math.ceil(self._n_passages(lengths) / MAX_PASSAGES)
        rows = data.collect_with_offsets(
            lambda batch, offset: self._word_counts(batch)[0][-offset % stride :: stride],
            size=lambda batch: self._n_passages(batch.lengths),
        )
        self._tfidf = TfidfTransformer(sublinear_tf=True)
        self._sample = self._tfidf.fit_transform(scipy.sparse.vstack(rows))

    def factorise(self, seed: int) -> NMF:
        """The topics. They need not converge, as EM carries on from them."""
        nmf = NMF(self.n_topics, init="random", random_state=seed, max_iter=60)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return nmf.fit(self._sample) if self._sample.nnz else nmf

    def weights(self, nmf: NMF, batch: ClauseBatch) -> Float[Tensor, "clause topic"]:
        """Each clause's passage's share of each topic. Squaring favours a passage's main topic."""
        words, passage = self._word_counts(batch)
        weights = np.zeros((words.shape[0], self.n_topics), np.float32)
        if words.nnz and self._sample.nnz:
            topics = nmf.components_ / (np.linalg.norm(nmf.components_, axis=1, keepdims=True) + 1e-12)
            # A fixed number of multiplicative updates, so that a passage's weights don't depend on its batch.
            fit, overlap = self._tfidf.transform(words) @ topics.T, topics @ topics.T
            weights = fit.copy()
            for _ in range(30):
                weights *= fit / (weights @ overlap + 1e-12)
        squared = torch.from_numpy(weights).to(batch.device, torch.float32) ** 2 + 1e-12
        return (squared / squared.sum(1, keepdim=True))[passage]

    def _n_passages(self, lengths: Int[Tensor, " document"]) -> int:
        return int(((lengths + self._length - 1) // self._length).sum())

    def _word_counts(self, batch: ClauseBatch) -> tuple[scipy.sparse.csr_array, Tensor]:
        """A row a passage, over event heads and then argument heads; and each clause's passage."""
        passage = (batch.clause_time % self._length == 0).cumsum(0) - 1
        event_heads, argument_heads = (
            batch.clause_features[EVENT_HEAD],
            batch.argument_features[ARGUMENT_HEAD],
        )
        event_heads = event_heads * (event_heads < self._n_event_heads)  # Higher ids are classes of verbs.
        rows = torch.cat([passage, passage[batch.argument_clause]])
        columns = torch.cat([event_heads, argument_heads + self._n_event_heads])
        known = torch.cat([event_heads, argument_heads]) > 0  # Id 0 is the unknown word.
        entries = rows[known].int().cpu().numpy(), columns[known].int().cpu().numpy()
        shape = int(passage[-1]) + 1 if batch.n_clauses else 0, self._n_words
        return scipy.sparse.csr_array((np.ones(len(entries[0]), np.float32), entries), shape=shape), passage
