"""Maps induced slots to a gold role."""

from collections.abc import Callable, Hashable, Mapping, Set
from typing import TypeVar

Option = TypeVar("Option")
Guess = TypeVar("Guess")


def greedy(
    options: Mapping[Option, Set[Guess]],
    good: Set[Guess],
    f1: Callable[[Set[Guess]], float],
    *,
    limit: int,
    slot: Callable[[Option], Hashable] = lambda option: option,
) -> list[Option]:
    """Add the option that raises the pooled guesses' F1 most, while one does, up to `limit`.

    Only an option with some `good` guess is tried, and only one of each `slot`.
    """
    left = {option: guesses for option, guesses in options.items() if not guesses.isdisjoint(good)}
    chosen: list[Option] = []
    pooled: Set[Guess] = set()
    while left and len(chosen) < limit:
        scores = {option: f1(pooled | guesses if pooled else guesses) for option, guesses in left.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] <= f1(pooled):
            break
        chosen.append(best)
        pooled = pooled | left[best]
        left = {option: guesses for option, guesses in left.items() if slot(option) != slot(best)}
    return chosen
