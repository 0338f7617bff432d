"""What a system hands to a benchmark, and what it gets back."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import polars as pl

from profinder.readers.document import Document

FINDINGS = ("doc_id", "slot", "head", "lemma", "relevance", "specificity")
"""The columns of what a system found, a row for each argument in an induced slot. `head` is as written.
`relevance` is how much the document is about the slot's frame, from 0 up, or null if not at all."""


class Evaluation(NamedTuple):
    """A benchmark's scores. `metrics` has `dev.f1`, which settings are chosen by, and `test.f1`."""

    metrics: dict[str, Any]
    predictions: list[dict[str, str]] | None = None


class Benchmark(Protocol):
    """A system trains on `training`, and then reads `scored`."""

    training: Sequence[Document]
    scored: Sequence[Document]

    def evaluate(self, findings: pl.DataFrame) -> Evaluation: ...
