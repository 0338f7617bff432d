"""Precision, recall and F1."""

from typing import NamedTuple


class Score(NamedTuple):
    """Percentages."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, *, right: float, guessed: float, found: float, wanted: float) -> "Score":
        precision = 100 * right / guessed if guessed else 0.0
        recall = 100 * found / wanted if wanted else 0.0
        return cls(
            precision, recall, 2 * precision * recall / (precision + recall) if precision * recall else 0.0
        )
