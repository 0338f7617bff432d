"""Which rows are most worth typing next."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn import functional

from profinder.filling.column import Guess
from profinder.filling.page import Page

_MOST_COUNTED = 3  # Of a cell's guesses, so that long texts don't come first for their length.


class Suggester:
    """The columns take turns to pick the row that they are least sure of, and that is unlike those picked."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._numbers: list[int] = []
        self._doubts: list[list[float]] = []
        self._vectors: list[Float[Tensor, " hidden"]] = []
        self._texts: set[int] = set()

    def see(self, page: Page, guesses: Mapping[str, Sequence[Guess]]) -> None:
        if page.candidates and hash(page.text) not in self._texts:
            self._texts.add(hash(page.text))
            self._numbers.append(page.number)
            self._doubts.append([_doubt(guesses[name]) for name in self._columns])
            self._vectors.append(page.words.vectors.float().mean(0))

    def best(self, count: int) -> list[tuple[int, str]]:
        """Documents' places in the corpus, each with the column that picked it."""
        if not self._numbers:
            return []
        vectors, doubts = torch.stack(self._vectors), np.array(self._doubts) + 1e-9
        vectors = functional.normalize(vectors - vectors.mean(0), dim=1)
        novelty, picked = np.ones(len(vectors)), []
        for column in islice(cycle(range(len(self._columns))), min(count, len(vectors))):
            at = int(((doubts[:, column] + doubts.mean(1)) * novelty).argmax())
            picked.append((self._numbers[at], self._columns[column]))
            novelty = np.minimum(novelty, 1 - (vectors @ vectors[at]).clamp(0, 0.99).numpy())
            novelty[at] = -1
        return picked


def _doubt(guesses: Sequence[Guess]) -> float:
    return sum(own.probability * (1 - own.probability) for own in guesses[:_MOST_COUNTED])
