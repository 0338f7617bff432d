"""The lines of `quality.csv` and of `labels.csv`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self

from profinder.audit.audit import AuditedColumn
from profinder.audit.quality import Sample, agreement
from profinder.table.table import is_yes

NOT_MEASURED = "not measured"
_POOR_F1 = 50


class Estimate(NamedTuple):
    """A column's scores on the audit's rows, in percent, with the 95% interval of F1.

    Attributes:
        doubt: Why it is not to be trusted, by the audit or else by the typed rows.
        typed_f1: By cross-validation on all typed rows. Those were chosen, so they don't stand for the sheet.
    """

    column: str
    type: str | None
    examples: int
    filled: int = 0
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    baseline: float | None = None
    note: str = ""
    f1_low: float | None = None
    f1_high: float | None = None
    question: str | None = None
    audited: int = 0
    alpha: float | None = None
    typed_f1: float | None = None
    doubt: str = ""

    @classmethod
    def of(cls, audited: AuditedColumn, n_examples: int, n_filled: int) -> Self:
        typed, spec = audited.column.quality, audited.column.spec
        # Most texts fail a screen, so turning them all down would score well over both its labels.
        scores = agreement(
            Sample.of(audited), next(filter(is_yes, audited.reader.labels), None) if spec.screen else None
        )
        doubt = ""
        if judged := scores or (typed if typed.is_measured else None):
            doubts = {
                "it is no better than always typing its commonest value": judged.f1 <= judged.baseline,
                "it finds none of the typed values": not judged.recall,
                f"its F1 is under {_POOR_F1}": judged.f1 < _POOR_F1,
            }
            doubt = next((f"{'' if scores else 'on the typed rows, '}{d}" for d in doubts if doubts[d]), "")
        lack = "no row of the audit has a value but 0" if audited.audited else audited.lack
        return cls(
            audited.title,
            spec.type,
            typed.rows or n_examples,
            n_filled,
            note=doubt if scores else f"{NOT_MEASURED}: {lack}",
            question=spec.question,
            audited=len(audited.audited),
            typed_f1=round(float(typed.f1), 1) if typed.is_measured else None,
            doubt=doubt,
            **scores._asdict() if scores else {},
        )


class LabelScore(NamedTuple):
    """One label of a category. It has scores if the audit's rows have it, typed or guessed."""

    column: str
    label: str
    filled: int
    examples: int
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    baseline: float | None = None
    f1_low: float | None = None
    f1_high: float | None = None
    alpha: float | None = None

    @classmethod
    def of(cls, audited: AuditedColumn) -> Iterator[Self]:
        reader, sample, cells = audited.reader, Sample.of(audited), audited.cells
        uses = Counter((label, c.status == "guessed") for c in cells for label in reader.values(c.value))
        for label in reader.labels:
            yield cls(
                audited.title, label, uses[label, True], uses[label, False], *agreement(sample, label) or ()
            )
