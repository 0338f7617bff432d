"""Kinds of document: a mixture of directions over the tf-idf of their words, fitted by hard EM."""

import functools
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from profinder.store.tables import Partition
from profinder.text.english.stop_words import STOP_WORDS

Labels = NDArray[np.int64]

_WORD = re.compile(r"[^\W\d_]{2,}")
_MAX_DOCUMENTS, _MAX_WORDS, _MIN_WORD_SHARE = 5000, 10_000, 0.01
_AXES, _PASSES = 40, 5
_SIZES_TO_TRY = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27)
_MIN_KIND_SIZE, _MIN_HEAD_COUNT = 8, 5
_SHARE_OF_BEST_GAIN = 0.97
_MIN_SCENARIO_GAIN = 0.15
"""Kinds that tell this many nats about an event's head are scenarios, each with events of its own."""


@dataclass(frozen=True, eq=False)
class Kinds:
    """Clusters of documents by their words.

    Attributes:
        centres: Each kind's mean direction, the largest kind first.
        gain: What the kind of a document's first half tells about an event head of its second, in nats.
    """

    words: Sequence[str]
    idf: Float[Tensor, " word"]
    centres: Float[Tensor, "word kind"]
    gain: float

    @classmethod
    def fit(cls, sample: Partition, n_kinds: int | None, seed: int) -> "Kinds":
        """Cluster the sample. With no `n_kinds`, take the fewest kinds whose `gain` is nearly the best."""
        documents = sample.documents.filter(sample.count(sample.clauses) > 0)
        documents = documents.gather_every(-(-len(documents) // _MAX_DOCUMENTS))
        texts = [_WORD.findall(text.lower()) for text in documents["text"]]
        words = _vocabulary(texts)
        if not words:
            return cls([], torch.zeros(0), torch.zeros(0, 1), 0.0)
        ids, tfidf = {word: at for at, word in enumerate(words)}, TfidfTransformer(sublinear_tf=True)
        whole = tfidf.fit_transform(_counts(texts, ids))
        openings = tfidf.transform(_counts([tokens[: len(tokens) // 2] for tokens in texts], ids))
        points, later = _svd_points(whole), _later_events(documents, sample.clauses)
        found, gains = {}, {}
        sizes = [n for n in _SIZES_TO_TRY if n == 1 or n * _MIN_KIND_SIZE <= len(texts)]
        for size in [n_kinds] if n_kinds else sizes:
            found[size] = _members(whole, _clusters(points, size, seed))
            gains[size] = _gain(later, _kinds_by_opening(openings, whole, found[size]))
            if max(gains, key=gains.__getitem__) in list(gains)[:-4]:
                break
        best = max(gains.values())
        n_kinds = min(n for n, gain in gains.items() if gain >= min(best, _SHARE_OF_BEST_GAIN * best))
        centres = normalize(whole.T @ found[n_kinds], axis=0)
        return cls(words, torch.tensor(tfidf.idf_).float(), torch.tensor(centres).float(), gains[n_kinds])

    def __len__(self) -> int:
        return self.centres.shape[1]

    @property
    def are_scenarios(self) -> bool:
        return len(self) > 1 and self.gain >= _MIN_SCENARIO_GAIN

    @functools.cached_property
    def _ids(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    def of(self, texts: pl.Series) -> Labels:
        """Each text's kind. A text with no known word is of the largest kind."""
        counts = _counts([_WORD.findall(text.lower()) for text in texts], self._ids)
        counts.data = (1 + np.log(counts.data)) * self.idf.numpy()[counts.indices]
        return np.asarray((counts @ self.centres.numpy()).argmax(1))

    def distinctive_words(self, kind: int, count: int) -> list[str]:
        """The words that most set a kind apart from the others."""
        others = (self.centres.sum(1) - self.centres[:, kind]) / max(len(self) - 1, 1)
        return [self.words[at] for at in (self.centres[:, kind] - others).argsort(descending=True)[:count]]


def _vocabulary(texts: Sequence[list[str]]) -> list[str]:
    found = pl.Series("word", [word for tokens in texts for word in set(tokens) - STOP_WORDS], pl.String)
    counts = found.value_counts().filter(pl.col("count") >= max(2, _MIN_WORD_SHARE * len(texts)))
    return counts.sort("count", "word", descending=[True, False])["word"][:_MAX_WORDS].to_list()


def _counts(texts: Sequence[list[str]], ids: dict[str, int]) -> csr_array:
    rows = [[ids[word] for word in tokens if word in ids] for tokens in texts]
    columns, ends = np.array([at for row in rows for at in row], np.int32), np.cumsum([0, *map(len, rows)])
    counts = csr_array((np.ones(len(columns)), columns, ends), shape=(len(texts), len(ids)))
    counts.sum_duplicates()
    return counts


def _svd_points(tfidf: csr_array) -> NDArray[np.float64]:
    left, scale, _ = randomized_svd(tfidf, min(_AXES, *tfidf.shape), random_state=0)
    return np.asarray(normalize(left * scale))


def _clusters(points: NDArray[np.float64], count: int, seed: int) -> Labels:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Of repeated texts.
        means = KMeans(min(count, len(points)), n_init=10, random_state=seed % 2**32)
        return np.asarray(means.fit_predict(points), np.int64)


def _members(tfidf: csr_array, labels: Labels) -> NDArray[np.float64]:
    """A one-hot matrix of documents by kinds, after some passes of hard EM. The largest kind is first."""
    for _ in range(_PASSES):
        sizes = np.bincount(labels)
        members = np.eye(len(sizes))[labels][:, np.argsort(-sizes, kind="stable")[: (sizes > 0).sum()]]
        labels = (tfidf @ normalize(tfidf.T @ members, axis=0)).argmax(1)
    return np.asarray(members)


def _kinds_by_opening(openings: csr_array, whole: csr_array, members: NDArray[np.float64]) -> Labels:
    """Each document's kind by its first half, with the document itself taken out of its kind's centre."""
    sums = whole.T @ members
    fits = openings @ sums - members * np.asarray(openings.multiply(whole).sum(1)).reshape(-1, 1)
    squares = (sums**2).sum(0) - members * (2 * (whole @ sums) - 1)
    return np.asarray((fits / np.sqrt(squares.clip(1e-9))).argmax(1))


def _later_events(documents: pl.DataFrame, clauses: pl.DataFrame) -> tuple[Labels, Labels]:
    """Pairs of a document's row and an event head in its second half. Rare heads are left out."""
    middles = documents.select("document", middle=0.55 * pl.col("text").str.len_chars()).with_row_index()
    later = clauses.join(middles, on="document").filter(pl.col("start") > pl.col("middle"))
    pairs = (
        later.select("index", lemma="model_lemma")
        .unique()
        .filter(pl.len().over("lemma") >= _MIN_HEAD_COUNT)
        .sort(pl.all())
    )
    numbered = pairs.with_columns(pl.col("lemma").rank("dense") - 1).cast(pl.Int64)
    return numbered["index"].to_numpy(), numbered["lemma"].to_numpy()


def _gain(later: tuple[Labels, Labels], labels: Labels) -> float:
    """The mean of log P(head | kind) / P(head), with each document left out of its own estimates."""
    document, head = later
    if not len(head):
        return 0.0
    kind, n_heads = labels[document], np.bincount(document)[document]
    cell = kind * (head.max() + 1) + head
    overall = (np.bincount(head)[head] - 0.5) / (len(head) - n_heads + 0.5 * (head.max() + 1))
    seen, total = np.bincount(cell)[cell] - 1, np.bincount(kind)[kind] - n_heads
    lifts = ((seen / overall + prior) / (total + prior) for prior in (30, 100, 300, 1000, 3000))
    return max(float(np.log(lift).mean()) for lift in lifts)
