"""What a column asks of each text, and the reader's answers to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import torch

from profinder.columns import readers
from profinder.columns.documents import DocumentFeatures
from profinder.features.hub import Pretrained
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english.asked import Asked, with_object
from profinder.text.english.tokens import overlapping

Spans = list[tuple[range, float]]
"""A reader's answers as runs of tokens, each with its probability."""


class Question(NamedTuple):
    """A column's entry, and the model that answers it.

    Attributes:
        is_about_background: Then a text's main incident is given the whole text, as for last year's profit.
        roles: For each induced role, how often its filler answers the question in a sample.
        centre: The direction from the vectors of the sample's other words to those of its answers.
        shares_with: The questions of the columns whose typed cells often have the same value as its own.
    """

    spec: ColumnSpec
    reader: Pretrained | None
    is_about_background: bool = False
    roles: Mapping[str, float] = MappingProxyType({})
    centre: Sequence[float] = ()
    shares_with: Sequence[str] = ()

    @property
    def text(self) -> str:
        return self.spec.question or ""

    @property
    def asked(self) -> Asked:
        return Asked.of(self.text)

    def seen(self, documents: Sequence[DocumentFeatures]) -> list[DocumentFeatures]:
        if self.asked.wants_name:
            documents = [replace(document, is_for_towns=True) for document in documents]
        return [
            replace(d, incident=None) if self.is_about_background and d.incident == 1 else d
            for d in documents
        ]

    def spans(
        self, documents: Sequence[DocumentFeatures], passages: Sequence[str], device: torch.device
    ) -> list[Spans]:
        """`passages` are the documents' `excerpts`."""
        if self.reader is None:
            return [[] for _ in documents]
        found = readers.answers(self.reader, with_object(self.text), passages, device)
        return [
            [(run, a.probability) for a in answers if (run := overlapping(document.tokens, a.start, a.end))]
            for document, answers in zip(documents, found, strict=True)
        ]
