"""How well documents' kinds agree with their gold scenarios."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from profinder.features.kinds import Kinds
from profinder.store.tables import Partition


def nmi(scenarios: Sequence[str | None], kinds: Iterable[object]) -> float:
    """Normalised mutual information, in percent, over the documents that have a scenario."""
    pairs = [(gold, str(kind)) for gold, kind in zip(scenarios, kinds, strict=True) if gold is not None]
    return 100 * float(normalized_mutual_info_score(*zip(*pairs, strict=True)))


def scores_given_number(scenarios: Sequence[str | None], partition: Partition, seed: int) -> dict[str, Any]:
    """The NMI of kinds that are fitted afresh, and of NMF's top components. Both get the gold number."""
    texts, n_kinds = partition.documents["text"], len(set(scenarios) - {None})
    words = TfidfVectorizer(stop_words="english").fit_transform(texts)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        components = NMF(min(n_kinds, *words.shape), random_state=seed).fit_transform(words).argmax(1)
    kinds = Kinds.fit(partition, n_kinds, seed).of(texts)[0] if len(partition.clauses) else [0] * len(texts)
    return {
        "gold": n_kinds,
        "nmi_given_number": nmi(scenarios, kinds),
        "baseline": {"nmi": nmi(scenarios, components)},
    }
