"""All that the user is told of a filled sheet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from profinder.audit.audit import AuditedColumn
from profinder.audit.sheet_totals import SheetTotals, TotalLine
from profinder.columns.cell import Cell
from profinder.filling.estimates import Estimate, LabelScore
from profinder.filling.filler import MissingValue
from profinder.filling.plan import Plan
from profinder.filling.suggestions import doubtful, worth_typing
from profinder.linking.links import Links
from profinder.readers.sheet import Sheet
from profinder.readers.table import AUDIT, INCIDENT_ID, MORE_INCIDENTS, as_text, fold
from profinder.review.record import text_digest
from profinder.table.table import Row, Table

_N_SUGGESTIONS = 50
_EVIDENCE_HEADER = ("doc_id", "column", "value", "probability", "start", "end", "sentence", "row")


class Suggestion(NamedTuple):
    """A row that is worth typing next, and the column that is unsure of it."""

    doc_id: str
    row: int
    column: str
    text: str


class AuditRow(NamedTuple):
    """A row of the audit, and its columns that are still to check."""

    doc_id: str
    row: int
    to_check: str
    text: str


class Change(NamedTuple):
    doc_id: str
    row: int
    column: str
    before: str
    after: str


@dataclass(frozen=True)
class FillResult:
    """The table of a sheet's texts. A column that could not be learned is `refused`, with the reason.

    `last` has the guesses of the run that this one replaces, by the digests of their texts.
    """

    sheet: Sheet
    plan: Plan
    table: Table
    rows: Sequence[Row]
    links: Links
    refused: Mapping[str, str]
    missing: Sequence[MissingValue]
    audited: Mapping[str, AuditedColumn]
    last: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @cached_property
    def guesses(self) -> dict[str, dict[int, Cell]]:
        """Each column's guessed cells, by the sheet's row. A row of the sheet is its text's main incident."""
        found: dict[str, dict[int, Cell]] = {name: {} for name in self.plan.codebook}
        for incident, cells in self.rows:
            for name in (name for name in cells if incident.number == 1 and cells[name].status == "guessed"):
                found[name][incident.document] = cells[name]
        return found

    @cached_property
    def values(self) -> dict[str, dict[int, object]]:
        return {name: {at: cell.value for at, cell in cells.items()} for name, cells in self.guesses.items()}

    @cached_property
    def new_cells(self) -> dict[str, dict[int, object]]:
        """The guesses and the corrections, which the sheet lacks."""
        corrected = self.plan.statuses.corrected
        return {
            name: cells | {at: one.value for at, one in corrected.get(name, {}).items()}
            for name, cells in self.values.items()
        }

    @cached_property
    def marks(self) -> dict[str, dict[int, object]]:
        """The columns for the review: the audit's rows, what is checked, and the record of guesses."""
        marks, plan = self.plan.statuses.marks(self.values, self.sheet, self.plan.lots), self.plan
        rows = {} if plan.first_rows else dict.fromkeys(range(len(self.sheet.rows)))
        drawn = rows | {at: n for n, at in enumerate(plan.audit, 1)}
        return marks | {self.sheet.named(AUDIT) or AUDIT: drawn}

    @cached_property
    def ids(self) -> dict[str, dict[int, object]]:
        """The sheet's cells for its rows' ids, and for those of their further incidents. Its own ids stay."""
        own, more = self.sheet.named(INCIDENT_ID) or INCIDENT_ID, defaultdict[int, list[str]](list)
        main = {at: id for (at, number), id in self.links.ids.items() if number == 1}
        for (at, number), id in self.links.ids.items():
            more[at] += [id] * (number > 1)
        is_open = (at for at in main if not (self.sheet.is_fixed(at, own) or self.sheet.is_formula(at, own)))
        return {
            own: {
                at: main[at]
                for at in is_open
                if fold(as_text(self.sheet.rows[at].get(own))) != fold(main[at])
            },
            self.sheet.named(MORE_INCIDENTS) or MORE_INCIDENTS: {
                at: "; ".join(more[at]) or None for at in range(len(self.sheet.rows))[: self.plan.first_rows]
            },
        }

    @property
    def own_titles(self) -> list[str]:
        """Those of the columns that `fill` writes."""
        return [*self.plan.codebook, *self.marks, *self.ids]

    @cached_property
    def estimates(self) -> list[Estimate]:
        found = []
        for name, known in self.plan.statuses.known.items():
            n_filled = sum(value is not None for value in self.values[name].values())
            if name in self.audited:
                found.append(Estimate.of(self.audited[name], len(known), n_filled))
            else:
                why = f"left empty: {self.refused[name]}"
                found.append(Estimate(name, None, len(known), note=why, doubt=why))
        return found

    @cached_property
    def totals(self) -> SheetTotals:
        return SheetTotals(self.audited, self.sheet, self.links)

    @cached_property
    def audit(self) -> list[AuditRow]:
        documents = self.sheet.documents
        left = (
            "; ".join(name for name, column in self.audited.items() if at not in column.checked)
            for at in self.plan.audit
        )
        return [
            AuditRow(documents[at].id, self.sheet.numbers[at], names, documents[at].text)
            for at, names in zip(self.plan.audit, left, strict=True)
        ]

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        documents, main = self.sheet.documents, [row for row in self.rows if row.incident.number == 1]
        picked = worth_typing(main, documents, _N_SUGGESTIONS)
        return [
            Suggestion(documents[at].id, self.sheet.numbers[at], name, documents[at].text)
            for at, name in picked
        ]

    @cached_property
    def changes(self) -> list[Change]:
        """The guesses that are not what the last run gave, by the sheet's own record or else by `last`."""
        found = []
        for at, history in enumerate(self.plan.statuses.histories):
            document = self.sheet.documents[at]
            before = history.record.guesses or self.last.get(text_digest(document.text), {})
            found += [
                Change(document.id, self.sheet.numbers[at], name, before[name], as_text(cells[at]))
                for name, cells in self.values.items()
                if at in cells and name in before and before[name] != as_text(cells[at])
            ]
        return found

    @cached_property
    def tables(self) -> dict[str, tuple[Sequence[str], Sequence[Sequence[object]]]]:
        """Each table's header and rows, by its name."""
        evidence, offers = (
            [
                (incident.doc_id, name, *one, self.sheet.numbers[incident.document])
                for incident, cells in self.rows
                for name, cell in cells.items()
                for one in getattr(cell, part)
                if incident.number == 1
            ]
            for part in ("evidence", "offers")
        )
        categories = (column for column in self.audited.values() if column.reader.is_category)
        labels = [score for column in categories for score in LabelScore.of(column)]
        return {
            "evidence": (_EVIDENCE_HEADER, evidence),
            "offers": (_EVIDENCE_HEADER, offers),
            "changes": (Change._fields, self.changes),
            "quality": (Estimate._fields, self.estimates),
            "labels": (LabelScore._fields, labels),
            "audit": (AuditRow._fields, self.audit),
            "totals": (TotalLine._fields, self.totals.lines),
            "not_found": (MissingValue._fields, self.missing),
            "type_next": (Suggestion._fields, self.suggestions),
        }

    def doubtful(self) -> set[tuple[str, int]]:
        """The column and the place of each guess that is shaded."""
        filled = [
            (c.probability, at, n)
            for n, cells in self.guesses.items()
            for at, c in cells.items()
            if c.evidence
        ]
        return doubtful(filled)
