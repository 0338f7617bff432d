"""MUC-4 as a sheet: a column for each role, typed from the keys of some training documents."""

from collections.abc import Mapping
from typing import Any

from experiments.benchmarks.datasets.muc4 import ROLES, Split
from experiments.benchmarks.guessing import guesses
from experiments.benchmarks.muc4_benchmark import Muc4
from experiments.benchmarks.muc4_scorer import Guess, described, last_word
from profinder import pipeline
from profinder.columns.documents import DocumentFeatures
from profinder.filling.filler import Filler
from profinder.text.parsed import Parsed

HELD_OUT: tuple[Split, ...] = ("dev", "test")


def featurise(benchmark: Muc4, filler: Filler, parsed: Parsed) -> dict[str, DocumentFeatures]:
    """The features of the labelled and the held-out documents, by id."""
    wanted = set[str]().union(*benchmark.ids.values())
    numbers = [at for at, doc_id in enumerate(parsed.corpus.index["doc_id"]) if doc_id in wanted]
    assigned = pipeline.assign(filler.trained, parsed.partitions)
    return {document.doc_id: document for document in filler.featurise(assigned, numbers)}


def scores(
    benchmark: Muc4,
    filler: Filler,
    documents: Mapping[str, DocumentFeatures],
    splits: tuple[Split, ...] = HELD_OUT,
) -> dict[str, Any]:
    """Each split's scores, and the test set's `predictions`. A guess is the last word of a filled value."""
    of_split = {split: [documents[doc_id] for doc_id in sorted(ids)] for split, ids in benchmark.ids.items()}
    typed = {role: {document.number: list[list[str]]() for document in of_split["train"]} for role in ROLES}
    for entity in benchmark.keys("train"):
        typed[entity.role][documents[entity.doc_id].number].append(sorted(entity.mentions))
    columns = filler.learn(of_split["train"], typed, {}).columns
    filled = {split: {role: set[Guess]() for role in ROLES} for split in splits}
    for split in splits:
        for document, role, kept in guesses(of_split[split], columns, filler.trained.model.device):
            filled[split][role].update((document.doc_id, last_word(guess.value)) for guess in kept)
    predictions = [
        {"doc_id": doc_id, "role": role, "head": head}
        for role, heads in filled.get("test", {}).items()
        for doc_id, head in sorted(heads)
    ]
    return {"predictions": predictions} | {
        split: described(filled[split], benchmark.keys(split)) for split in splits
    }
