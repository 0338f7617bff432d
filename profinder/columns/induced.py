"""A column that `train` proposed, and that nobody has taught yet. Its cells are made of the texts' facts."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from profinder.columns.cell import Cell, Evidence, quoted
from profinder.columns.cell_format import SEPARATORS
from profinder.columns.column import IncidentBatch
from profinder.columns.documents import DocumentFeatures
from profinder.columns.quality import UNMEASURED, Quality, quality_of
from profinder.columns.selection import selected
from profinder.incidents.segmentation import ROW
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.table import as_text

_UNTESTED = 0.6  # A rough figure for how often such a cell is right, until typed cells measure it.


@dataclass(eq=False)
class InducedColumn:
    spec: ColumnSpec
    quality: Quality = UNMEASURED

    def cells(self, incidents: IncidentBatch) -> dict[tuple[int, int], Cell]:
        """A value's probability is the column's precision, times its share of the incident's candidates."""
        precision = self.quality.precision / 100 if self.quality.is_measured else _UNTESTED
        facts = selected(self.spec, self._with_support(incidents.facts))
        evidence = defaultdict[tuple[int, int], list[Evidence]](list)
        for document, incident, text, number, support, start, end, first, last in facts.select(
            *ROW, "value", "number", "support", "start", "end", "sentence_start", "sentence_end"
        ).iter_rows():
            value, sentence = self._value(text, number), quoted(incidents.texts[document][first:last])
            evidence[document, incident].append(
                Evidence(value, round(precision * support, 3), start, end, sentence)
            )
        cells = {}
        for incident in incidents:
            found = evidence.get(incident[:2], ())
            value = self._joined([one.value for one in found]) if found or incident.kind else None
            cells[incident[:2]] = Cell(
                value, min((one.probability for one in found), default=precision), found
            )
        return cells

    def tried_on(self, documents: Sequence[DocumentFeatures], cells: Sequence[str]) -> "InducedColumn":
        """The column with its scores on these documents' typed cells."""
        guessed = [as_text(self._of_text(document)) for document in documents]
        guesses, typed = (
            [[v for v in re.split(SEPARATORS, cell) if v] for cell in part] for part in (guessed, cells)
        )
        return InducedColumn(self.spec, quality_of(guesses, typed))

    def _of_text(self, document: DocumentFeatures) -> object:
        facts = selected(self.spec, document.facts)
        return self._joined([self._value(*pair) for pair in facts["value", "number"].iter_rows()])

    def _joined(self, values: Sequence[object]) -> object:
        """The cell that has these facts' values."""
        if self.spec.type == "yes_no":
            return "yes" if values else "no"
        if len(values) < 2:
            return next(iter(values), None)
        return sum(values) if self.spec.type == "count" else "; ".join(map(str, values))  # type: ignore[arg-type]

    def _with_support(self, facts: pl.DataFrame) -> pl.DataFrame:
        """Where a cell takes one value, the others that the incident has are its rivals."""
        assert self.spec.induced
        facts = facts.filter(pl.col("source").is_in(self.spec.induced.sources))
        if self.spec.many or self.spec.type in ("count", "yes_no"):
            return facts.with_columns(support=1.0)
        share = pl.len().over(*ROW, "value", "number") / pl.len().over(ROW)
        return facts.with_columns(pl.col("support").fill_null(share))

    def _value(self, text: str | None, number: float | None) -> object:
        if number is not None:
            return int(number) if number.is_integer() else round(number, 2) if self.spec.many else number
        if self.spec.type == "date" and text:
            return datetime.date.fromisoformat(text) if text[0].isdigit() and len(text) == 10 else text
        return text
