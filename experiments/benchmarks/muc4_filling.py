"""MUC-4 as a sheet: a column for each role, typed from the keys of some training documents."""

from collections.abc import Mapping
from typing import Any

from experiments.benchmarks.datasets.muc4 import ROLES, Split
from experiments.benchmarks.muc4_benchmark import Muc4
from experiments.benchmarks.muc4_scorer import Guess, described, last_word
from profinder.filling.filler import Filler
from profinder.filling.page import Page
from profinder.text.parsed import Parsed

HELD_OUT: tuple[Split, ...] = ("dev", "test")


def pages_of(benchmark: Muc4, filler: Filler, parsed: Parsed) -> dict[str, Page]:
    """Of the labelled and the held-out documents, by id."""
    wanted = set[str]().union(*benchmark.ids.values())
    numbers = [at for at, doc_id in enumerate(parsed.corpus.index["doc_id"]) if doc_id in wanted]
    return {page.doc_id: page for own in filler.pages(parsed.partitions, numbers) for page in own}


def scores(benchmark: Muc4, filler: Filler, pages: Mapping[str, Page]) -> dict[str, Any]:
    """By split, and the test set's `predictions`. A guess is the last word of a filled value."""
    of_split = {split: [pages[own] for own in sorted(ids)] for split, ids in benchmark.ids.items()}
    typed = {role: {page.number: list[list[str]]() for page in of_split["train"]} for role in ROLES}
    for entity in benchmark.keys("train"):
        typed[entity.role][pages[entity.doc_id].number].append(sorted(entity.mentions))
    columns = filler.learn_from(of_split["train"], typed).columns
    guesses = {split: {role: set[Guess]() for role in ROLES} for split in HELD_OUT}
    for split, found in guesses.items():
        for page, by_role in zip(of_split[split], filler.guesses(of_split[split], columns), strict=True):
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
