"""What a system hands to a benchmark, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from profinder.readers.document import Document
from profinder.errors import check_choice, check_count, check_fraction

FILTERS = ("frames", "paper")


@dataclass(frozen=True)
class EvaluationSettings:
    """
    Attributes:
        filter: How MUC-4's document filter judges relevance. See `relevance.py`.
        min_specificity: MUC-4 guesses only arguments with at least this P(slot | caseframe).
        labelled_documents: Learn from the keys of this many MUC-4 training documents, and fit the
            mapping on those alone.
    """

    filter: str = "frames"
    min_specificity: float = 0.07
    labelled_documents: int = 0

    def __post_init__(self) -> None:
        check_choice("evaluation.filter", self.filter, FILTERS)
        check_fraction("evaluation.min_specificity", self.min_specificity)
        check_count("evaluation.labelled_documents", self.labelled_documents, low=0, high=1300)


class Finding(NamedTuple):
    """An argument in an induced slot.

    Attributes:
        head, lemma: The argument's head word as written, and its lemma.
        relevance: How much the document is about the slot's frame, from 0 up; None if not at all.
    """

    doc_id: str
    slot: str
    head: str
    lemma: str
    relevance: float | None = 0.0
    specificity: float = 1.0


class Evaluation(NamedTuple):
    """`metrics` has `dev.f1`, which settings are chosen by, and `test.f1`."""

    metrics: dict[str, Any]
    predictions: list[dict[str, str]] | None = None


class Benchmark(Protocol):
    """A system trains on `training`, and then reads `scored`.

    `labels` holds any examples that it may learn from, as in a guidance file.
    """

    training: Sequence[Document]
    scored: Sequence[Document]
    labels: dict[str, Any]

    def evaluate(self, findings: Sequence[Finding]) -> Evaluation: ...
