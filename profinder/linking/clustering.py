"""Joins groups of reports, the surest first, while they are likely to be of one incident."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float, Int
from scipy.cluster.hierarchy import DisjointSet

from profinder.linking.groups import Groups, Reports

Labels = Int[np.ndarray, " report"]
LogOdds = Callable[[Groups, Labels], Float[np.ndarray, " pair"]]
"""Gives the log-odds that each of the groups' pairs is of one incident."""
_SURE, _LEVELS = 4.5, (2.5, 1.5, 0.5)  # In log-odds. A wrong link hides an incident, so the last is over 0.
_USUAL_SHARE, _PRIOR_REPORTS = 0.5, 10
_MOST_ROUNDS = 6  # At one level. A round at least halves the groups that have a partner.


def cluster(
    reports: Reports, given: Sequence[str | None], documents: Sequence[object], scorer: LogOdds
) -> Labels:
    """Each report's group, numbered in the order of their first reports.

    Reports with the same `given` id are joined, and those with different ones never are. Nor are two
    incidents of one of the `documents`.
    """
    labels = _numbered([at if id is None else id for at, id in enumerate(given)])
    if None not in given or not reports.weights.nnz:
        return labels
    scored, caution = None, 0.0
    for level in (_SURE, *_LEVELS):
        for _ in range(_MOST_ROUNDS):
            if scored is None:
                groups = Groups(reports, labels)
                scored = groups.pairs, scorer(groups, labels)
            joined = _joined(labels, *scored, min(level + caution, _SURE), given, documents)
            if joined.max() == labels.max():
                break
            labels, scored = joined, None
        caution = _caution(labels) if level == _SURE else caution
    return labels


def _caution(labels: Labels) -> float:
    """What a link must make up in log-odds, in a corpus where few reports surely have a partner.

    The scorer's prior is that of news. In an agency's files nearly every report is of another incident.
    """
    partnered = (np.bincount(labels)[labels] > 1).sum() + _PRIOR_REPORTS * _USUAL_SHARE
    return max(-float(np.log(partnered / (len(labels) + _PRIOR_REPORTS) / _USUAL_SHARE)), 0)


def _joined(
    labels: Labels,
    pairs: Int[np.ndarray, "2 pair"],
    odds: Float[np.ndarray, " pair"],
    level: float,
    given: Sequence[str | None],
    documents: Sequence[object],
) -> Labels:
    """The labels once each group has joined its best partner above the level."""
    sets, has_chosen = DisjointSet(range(labels.max() + 1)), set[int]()
    ids = {label: id for label, id in zip(labels.tolist(), given, strict=True) if id is not None}
    texts: dict[int, set[object]] = {}
    for label, document in zip(labels.tolist(), documents, strict=True):
        texts.setdefault(label, set()).add(document)
    for pair in pairs.T[np.argsort(-odds, kind="stable")[: (odds > level).sum()]].tolist():
        one, other = map(sets.__getitem__, pair)
        if (
            has_chosen.issuperset(pair)
            or one == other
            or (one in ids and other in ids)
            or not texts[one].isdisjoint(texts[other])
        ):
            continue
        has_chosen.update(pair)
        sets.merge(one, other)
        kept, lost = (one, other) if sets[one] == one else (other, one)
        texts[kept] |= texts.pop(lost)
        if lost in ids:
            ids[kept] = ids.pop(lost)
    return _numbered([sets[label] for label in labels.tolist()])


def _numbered(keys: Sequence[object]) -> Labels:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
