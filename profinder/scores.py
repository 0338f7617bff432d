"""Precision, recall and F1, for every scorer."""

from typing import NamedTuple


class Score(NamedTuple):
    """Percentages."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, *, right: float, guessed: float = 1, found: float, wanted: float = 1) -> "Score":
        """`right` of the `guessed` are right, and `found` of the `wanted` are found. F1 is one division, so
        that counts which tie give exactly equal scores."""
        return cls(
            100 * right / guessed if guessed else 0.0,
            100 * found / wanted if wanted else 0.0,
            200 * right * found / (right * wanted + found * guessed) if right * found else 0.0,
        )
