"""How well documents' kinds agree with their gold scenarios."""

import warnings
from collections.abc import Sequence

from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score


def agreement(scenarios: Sequence[str | None], kinds: Sequence[object]) -> float:
    """Normalised mutual information, in percent, over the documents that have a scenario."""
    pairs = [(gold, str(kind)) for gold, kind in zip(scenarios, kinds, strict=True) if gold is not None]
    return 100 * float(normalized_mutual_info_score(*zip(*pairs, strict=True)))


def by_nmf(texts: Sequence[str], n_kinds: int, seed: int) -> list[int]:
    """The baseline: each text's top component."""
    words = TfidfVectorizer(stop_words="english").fit_transform(texts)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return list(NMF(min(n_kinds, *words.shape), random_state=seed).fit_transform(words).argmax(1))
