"""Kinds of document: a mixture of directions over the tf-idf of their words, fitted by hard EM."""

import functools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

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

from profinder.features.kind_names import kind_names
from profinder.learning.frame_count import by_size, most_that_can_grow
from profinder.settings.engine import MAX_FRAMES
from profinder.store.tables import Partition
from profinder.text.english.stop_words import STOP_WORDS

Labels = NDArray[np.int64]
Members = Float[np.ndarray, "document kind"]
Words = pl.DataFrame
"""Texts' words in order: the `row` of its text, the `word`, its `weight` and its `place` in the text."""

_RUNS = r"\p{L}+|\P{L}+"
_MAX_DOCUMENTS, _MAX_WORDS, _MIN_WORD_SHARE = 5000, 10_000, 0.01
_AXES, _PASSES = 40, 5
# The least length of a text's opening, and what a word far past it weighs.
_OPENING, _LATE_WEIGHT = 300, 0.15
_SIZES_TO_TRY = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27)
_MIN_KIND_SIZE, _MIN_HEAD_COUNT = 8, 5
_SHARE_OF_BEST_GAIN, _SHARE_IN_FORMAT_2 = 0.9, 0.97
_RUN, _EARLY_WEIGHT = 8, 0.6  # Runs of this many words are held out. Only words of this weight are predicted.
_MIN_SCENARIO_GAIN = 0.15
"""Kinds that tell this many nats about an event's head are scenarios, each with events of its own."""
_SHORT = 40  # In clauses. A text of up to this length is taken to be about one thing.


@dataclass(frozen=True, eq=False)
class Kinds:
    """Clusters of documents by their words.

    Attributes:
        centres: Each kind's mean direction, the largest kind first.
        gain: What the kind of a document's first half tells about an event head of its second, in nats.
        favours_opening: Whether early words weigh more, as in all models from format 3. What happened is told
            first, and the response, which is much alike for all kinds, later.
        names: Models before format 3 have none.
        binds: Whether a document is about its kind throughout. A long text may pass through several frames.
        first_frame: The number of the frame that the first kind is. It is None if the frames were found apart
            from the kinds, as they are with the paper's start, and mostly were before format 4.
    """

    words: Sequence[str]
    idf: Float[Tensor, " word"]
    centres: Float[Tensor, "word kind"]
    gain: float
    favours_opening: bool = False
    names: Sequence[str] = ()
    binds: bool = False
    first_frame: int | None = None

    @classmethod
    def fit(
        cls,
        sample: Partition,
        n_kinds: int | None,
        seed: int,
        *,
        most: int = MAX_FRAMES,
        favours_opening: bool = True,
    ) -> "Kinds":
        """Cluster the sample. With no `n_kinds`, take the fewest kinds that predict unseen words well.

        A large corpus gets at least as many as its size calls for, up to the `most`.
        Without `favours_opening` they are the kinds that a checkpoint of format 2 was learned with.
        """
        documents = sample.documents.filter(sample.count(sample.clauses) > 0)
        documents = documents.gather_every(-(-len(documents) // _MAX_DOCUMENTS))
        texts = documents["text"]
        every_word = _words(texts, favours_opening=favours_opening)
        words = _vocabulary(every_word, len(texts))
        if not words:
            return cls([], torch.zeros(0), torch.zeros(0, 1), 0.0)
        ids, tfidf = {word: at for at, word in enumerate(words)}, TfidfTransformer()
        whole = tfidf.fit_transform(_damped(every_word, len(texts), ids, favours_opening))

        def scorer(seen: Words, held_out: tuple[Labels, Labels]) -> Callable[[Members], float]:
            parts = tfidf.transform(_damped(seen, len(texts), ids, favours_opening))
            return lambda members: _gain(held_out, _kinds_by_part(parts, whole, members))

        halves = every_word.filter(pl.col("place") < pl.len().over("row") // 2)
        gain_on_events = scorer(halves, _later_events(documents, sample.clauses))
        gain = scorer(*_alternate_runs(every_word, ids)) if favours_opening else gain_on_events
        share = _SHARE_OF_BEST_GAIN if favours_opening else _SHARE_IN_FORMAT_2
        points, found, gains = _svd_points(whole), {}, {}
        sizes = [n for n in _SIZES_TO_TRY if n == 1 or n * _MIN_KIND_SIZE <= len(texts)]
        for size in [n_kinds] if n_kinds else (n for n in sizes if n <= most):
            found[size] = _members(whole, _clusters(points, size, seed))
            gains[size] = gain(found[size])
            if max(gains, key=gains.__getitem__) in list(gains)[:-4]:
                break
        best, extent = max(gains.values()), (len(sample.documents), len(sample.clauses))
        least = min(by_size(*extent), most_that_can_grow(*extent), sizes[-1], most) if favours_opening else 1
        n_kinds = n_kinds or max(min(n for n in gains if gains[n] >= min(best, share * best)), least)
        if n_kinds not in found:
            found[n_kinds] = _members(whole, _clusters(points, n_kinds, seed))
        centres = torch.tensor(normalize(whole.T @ found[n_kinds], axis=0)).float()
        told = gain_on_events(found[n_kinds])
        binds = told >= _MIN_SCENARIO_GAIN or len(sample.clauses) <= _SHORT * len(sample.documents)
        kinds = cls(words, torch.tensor(tfidf.idf_).float(), centres, told, favours_opening, binds=binds)
        labels = kinds.of(documents["text"])[0].tolist()
        return replace(kinds, names=kind_names(sample.within(documents["document"]), labels, len(kinds)))

    def __len__(self) -> int:
        return self.centres.shape[1]

    @property
    def are_scenarios(self) -> bool:
        """Whether each has events of its own, and they are not all varieties of one scenario."""
        return len(self) > 1 and self.gain >= _MIN_SCENARIO_GAIN

    @functools.cached_property
    def _ids(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    def of(self, texts: pl.Series | Sequence[str]) -> tuple[Labels, Float[np.ndarray, " document"]]:
        """Each text's kind, and its share of the fit of the two best. No known word gives the largest."""
        found = _words(pl.Series(texts, dtype=pl.String), favours_opening=self.favours_opening)
        counts = _damped(found, len(texts), self._ids, self.favours_opening)
        counts.data *= self.idf.numpy()[counts.indices]
        fits = np.asarray(counts @ self.centres.numpy())
        best = np.sort(fits + 1e-9, 1)[:, -2:]
        return fits.argmax(1), best[:, -1] / best.sum(1)

    def distinctive_words(self, kind: int, count: int) -> list[str]:
        """The words that most set a kind apart from the others."""
        others = (self.centres.sum(1) - self.centres[:, kind]) / max(len(self) - 1, 1)
        return [self.words[at] for at in (self.centres[:, kind] - others).argsort(descending=True)[:count]]


def _words(texts: pl.Series, *, favours_opening: bool) -> Words:
    late, size = _LATE_WEIGHT if favours_opening else 1, pl.col("word").str.len_chars()
    runs = texts.str.to_lowercase().str.extract_all(_RUNS)
    table = pl.DataFrame({"word": runs, "opening": (texts.str.len_chars() / 4).clip(_OPENING)})
    table = (
        table.with_row_index("row").explode("word").with_columns(start=(size.cum_sum() - size).over("row"))
    )
    weight = late + (1 - late) / (1 + (pl.col("start") / pl.col("opening")) ** 2)
    words = table.filter(pl.col("word").str.contains(r"^\p{L}{2}"))
    return words.select("row", "word", weight=weight, place=pl.int_range(pl.len()).over("row"))


def _vocabulary(found: Words, n_texts: int) -> list[str]:
    words = found.unique(["row", "word"]).filter(~pl.col("word").is_in(list(STOP_WORDS)))["word"]
    counts = words.value_counts().filter(pl.col("count") >= max(2, _MIN_WORD_SHARE * n_texts))
    return counts.sort("count", "word", descending=[True, False])["word"][:_MAX_WORDS].to_list()


def _known(found: Words, ids: dict[str, int]) -> Words:
    return found.with_columns(
        id=pl.col("word").replace_strict(ids, default=None, return_dtype=pl.Int32)
    ).drop_nulls()


def _damped(found: Words, n_texts: int, ids: dict[str, int], favours_opening: bool) -> csr_array:
    """Each text's words by the logs of their summed weights."""
    rows, columns, weights = (
        c.to_numpy() for c in _known(found, ids).cast({"row": pl.Int32})["row", "id", "weight"]
    )
    counts = csr_array((weights, (rows, columns)), shape=(n_texts, len(ids)))
    counts.data = np.log1p(counts.data) if favours_opening else 1 + np.log(counts.data)
    return counts


def _svd_points(tfidf: csr_array) -> NDArray[np.float64]:
    left, scale, _ = randomized_svd(tfidf, min(_AXES, *tfidf.shape), random_state=0)
    return np.asarray(normalize(left * scale))


def _clusters(points: NDArray[np.float64], count: int, seed: int) -> Labels:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Of repeated texts.
        means = KMeans(min(count, len(points)), n_init=10, random_state=seed % 2**32)
        return np.asarray(means.fit_predict(points), np.int64)


def _members(tfidf: csr_array, labels: Labels) -> Members:
    """A one-hot matrix of documents by kinds, after some passes of hard EM. The largest kind is first."""
    for _ in range(_PASSES):
        sizes = np.bincount(labels)
        members = np.eye(len(sizes))[labels][:, np.argsort(-sizes, kind="stable")[: (sizes > 0).sum()]]
        labels = (tfidf @ normalize(tfidf.T @ members, axis=0)).argmax(1)
    return np.asarray(members)


def _alternate_runs(found: Words, ids: dict[str, int]) -> tuple[Words, tuple[Labels, Labels]]:
    """Every other run of each text's words, and pairs of a text and an early word that only the rest has."""
    seen, key = found.filter(pl.col("place") // _RUN % 2 == 0), ["row", "word"]
    early = found.filter(pl.col("weight") > _EARLY_WEIGHT).unique(key).join(seen, key, "anti").sort(key)
    rows, held_out = _known(early, ids)["row", "id"].cast(pl.Int64)
    return seen, (rows.to_numpy(), held_out.to_numpy())


def _kinds_by_part(parts: csr_array, whole: csr_array, members: Members) -> Labels:
    """Each document's kind by a part of it, with the document itself taken out of its kind's centre."""
    sums = whole.T @ members
    fits = parts @ sums - members * np.asarray(parts.multiply(whole).sum(1)).reshape(-1, 1)
    squares = (sums**2).sum(0) - members * (2 * (whole @ sums) - 1)
    return np.asarray((fits / np.sqrt(squares.clip(1e-9))).argmax(1))


def _later_events(documents: pl.DataFrame, clauses: pl.DataFrame) -> tuple[Labels, Labels]:
    """Pairs of a document's row and an event head in its second half. Rare heads are left out."""
    middles = documents.select("document", middle=0.55 * pl.col("text").str.len_chars()).with_row_index()
    later = clauses.join(middles, on="document").filter(pl.col("start") > pl.col("middle"))
    pairs = (
        later.select("index", "lemma")
        .unique()
        .filter(pl.len().over("lemma") >= _MIN_HEAD_COUNT)
        .sort(pl.all())
    )
    numbered = pairs.with_columns(pl.col("lemma").rank("dense") - 1).cast(pl.Int64)
    return numbered["index"].to_numpy(), numbered["lemma"].to_numpy()


def _gain(held_out: tuple[Labels, Labels], labels: Labels) -> float:
    """The mean of log P(word | kind) / P(word), with each document left out of its own estimates."""
    document, word = held_out
    if not len(word):
        return 0.0
    kind, n_words = labels[document], np.bincount(document)[document]
    cell = kind * (word.max() + 1) + word
    overall = (np.bincount(word)[word] - 0.5) / (len(word) - n_words + 0.5 * (word.max() + 1))
    seen, total = np.bincount(cell)[cell] - 1, np.bincount(kind)[kind] - n_words
    lifts = ((seen / overall + prior) / (total + prior) for prior in (30, 100, 300, 1000, 3000))
    return max(float(np.log(lift).mean()) for lift in lifts)
