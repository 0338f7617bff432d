"""Learned columns' guesses for documents whose features are kept, as many draws of typed rows share them."""

from collections.abc import Iterable, Iterator, Mapping

import torch

from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.learner import ColumnLearner, Guess
from profinder.store.corpus import runs


def guesses(
    documents: Iterable[DocumentFeatures], columns: Mapping[str, ColumnLearner], device: torch.device
) -> Iterator[tuple[DocumentFeatures, str, list[Guess]]]:
    """Each document and column, with the guesses that would be filled in."""
    for run in runs(documents, lambda document: max(len(document.text), 600), 300_000):
        batch = DocumentBatch(run, device)
        for name, column in columns.items():
            for document, found in zip(run, column.predict(batch), strict=True):
                yield document, name, [] if document.is_blank else column.chosen(found)
