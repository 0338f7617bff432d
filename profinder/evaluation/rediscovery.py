"""Rediscovery: how much of a sheet that people coded is in a table that was made with no labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from profinder.evaluation.agreement import column_score, is_category, values
from profinder.readers.column_spec import ColumnSpec

Columns = Mapping[str, Sequence[str]]
"""A table's cells as text, by title. Every column has a cell for each document."""
_WORDS_READ = 6


class Match(NamedTuple):
    """The induced column that a coded one picked, and its score on the other rows."""

    column: str
    score: float


def rediscover(
    table: Columns, gold: Sequence[str], spec: ColumnSpec, fitted: Sequence[int], scored: Sequence[int]
) -> Match:
    """The column of `table` that is most like `gold` in the `fitted` rows, with its score in the `scored`."""
    if not table:
        return Match("", 0.0)
    best = max(table, key=lambda title: score(table[title], gold, spec, fitted, fitted))
    return Match(best, score(table[best], gold, spec, fitted, scored))


def score(
    cells: Sequence[str], gold: Sequence[str], spec: ColumnSpec, fitted: Sequence[int], scored: Sequence[int]
) -> float:
    """A column's F1. For a category it is the share of the way from the commonest label's F1 to 100."""
    truth = [gold[at] for at in scored]
    if not is_category(spec):
        return column_score([cells[at] for at in scored], truth, spec).f1
    labels = [values(gold[at], spec) for at in fitted]
    if not (counts := Counter(label for of_row in labels for label in of_row)):
        return 0.0
    [(commonest, _)] = counts.most_common(1)
    weights = _word_weights([cells[at] for at in fitted], labels)
    guesses = [
        max((weights[word] for word in _words(cells[at]) if word in weights), default=(0, commonest))[1]
        for at in scored
    ]
    floor = column_score([commonest] * len(scored), truth, spec).f1
    return max(100 * (column_score(guesses, truth, spec).f1 - floor) / (100 - floor or 1), 0.0)


def _word_weights(cells: Sequence[str], labels: Sequence[Sequence[str]]) -> dict[str, tuple[float, str]]:
    """Each word's weight and label. One that has that label n times out of m weighs n / (m + 2)."""
    uses, together = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for cell, of_row in zip(cells, labels, strict=True):
        for word in _words(cell) if of_row else ():
            uses[word] += 1
            together[word].update(of_row)
    best = {word: counts.most_common(1)[0] for word, counts in together.items()}
    return {word: (n / (uses[word] + 2), label) for word, (label, n) in best.items() if n >= 2}


def _words(cell: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", cell.lower())[:_WORDS_READ]))
