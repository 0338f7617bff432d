"""Which rows are most worth typing next."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn import functional

from profinder.filling.documents import DocumentFeatures
from profinder.filling.learner import Guess

_MAX_GUESSES = 3  # That count towards a cell's doubt, so that long texts don't come first for their length.


class Suggester:
    """The columns take turns to pick the row that they are least sure of, and that is unlike those picked."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._rows: dict[int, tuple[int, list[float], Float[Tensor, " hidden"]]] = {}

    def add(self, document: DocumentFeatures, guesses: Mapping[str, Sequence[Guess]]) -> None:
        """Notes a document's number, each column's doubt and its mean vector, unless it is a copy."""
        if document.candidates and hash(document.text) not in self._rows:
            chances = (
                [g.probability for g in guesses.get(name, ())[:_MAX_GUESSES]] for name in self._columns
            )
            doubts = [sum(p * (1 - p) for p in of_column) for of_column in chances]
            self._rows[hash(document.text)] = document.number, doubts, document.words.vectors.float().mean(0)

    def best(self, count: int) -> list[tuple[int, str]]:
        """Documents' places in the corpus, each with the column that picked it."""
        if not self._rows:
            return []
        numbers, row_doubts, row_vectors = zip(*self._rows.values(), strict=True)
        vectors, doubts = torch.stack(row_vectors), np.array(row_doubts) + 1e-9
        vectors = functional.normalize(vectors - vectors.mean(0), dim=1)
        novelty, picked = np.ones(len(vectors)), []
        for column in islice(cycle(range(len(self._columns))), min(count, len(vectors))):
            at = int(((doubts[:, column] + doubts.mean(1)) * novelty).argmax())
            picked.append((numbers[at], self._columns[column]))
            novelty = np.minimum(novelty, 1 - (vectors @ vectors[at]).clamp(0, 0.99).numpy())
            novelty[at] = -1
        return picked
