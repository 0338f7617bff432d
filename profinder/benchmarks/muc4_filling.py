"""MUC-4 as a sheet: a column for each role, typed from the keys of some training documents."""

from typing import Any

from profinder.benchmarks.datasets.muc4 import ROLES, Split
from profinder.benchmarks.muc4_benchmark import Muc4
from profinder.benchmarks.muc4_scorer import Guess, described, last_word
from profinder.teaching.filling.filler import Filler
from profinder.text.parsed import Parsed

HELD_OUT: tuple[Split, ...] = ("dev", "test")


def scores(benchmark: Muc4, filler: Filler, parsed: Parsed) -> dict[str, Any]:
    """By split, and the test set's `predictions`. A guess is the last word of a filled value."""
    numbers = {doc_id: at for at, doc_id in enumerate(parsed.corpus.index["doc_id"])}
    typed = {role: {numbers[own]: list[list[str]]() for own in benchmark.ids["train"]} for role in ROLES}
    for entity in benchmark.keys("train"):
        typed[entity.role][numbers[entity.doc_id]].append(sorted(entity.mentions))
    columns = filler.learn(parsed.partitions, typed).columns
    guesses = {split: {role: set[Guess]() for role in ROLES} for split in HELD_OUT}
    for split, found in guesses.items():
        for pages in filler.pages(parsed.partitions, map(numbers.__getitem__, benchmark.ids[split])):
            for page, by_role in zip(pages, filler.guesses(pages, columns), strict=True):
                for role, own in by_role.items():
                    kept = (guess for guess in own if guess.probability >= columns[role].bar)
                    found[role].update((page.doc_id, last_word(guess.value)) for guess in kept)
    predictions = [
        {"doc_id": doc_id, "role": role, "head": head}
        for role, own in guesses["test"].items()
        for doc_id, head in sorted(own)
    ]
    return {"predictions": predictions} | {
        split: described(own, benchmark.keys(split)) for split, own in guesses.items()
    }
