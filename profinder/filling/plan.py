"""Which of a sheet's columns to fill, and which cells are examples. It imports no large library."""

import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from profinder.cleaning.language import is_foreign_question
from profinder.errors import ProFinderError
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.readers.sheet import Sheet
from profinder.readers.table import AUDIT, INCIDENT_ID, as_text, fold
from profinder.review.record import drawn, lots
from profinder.review.statuses import Statuses
from profinder.settings.jobs import AuditSettings
from profinder.text.english.questions import unit_named

if TYPE_CHECKING:
    from profinder.columns.column import Column

MIN_EXAMPLES = 5
"""What a column needs if there is no reader: one for each fold of cross-validation."""
_LONGEST_QUESTION = 600  # It may take half of what the reader sees at once.


class Plan(NamedTuple):
    """What is known before any text is read, so that a mistake is reported at once.

    Attributes:
        codebook: An entry for each column to fill, under the sheet's spelling of its title.
        reused: The model's columns that have had more examples than the sheet gives.
        lots: Each row's, which decide the audit.
        audit: The places of its rows, in the order of their drawing.
        first_rows: If only so many are to be read. The others stay as they are, and there is no audit.
    """

    codebook: dict[str, ColumnSpec]
    statuses: Statuses
    reused: dict[str, "Column"]
    lots: Sequence[str]
    audit: Sequence[int]
    first_rows: int | None = None

    @classmethod
    def with_audit(
        cls,
        sheet: Sheet,
        codebook: Codebook,
        statuses: Statuses,
        size: int = AuditSettings.rows,
        seed: int = 0,
    ) -> "Plan":
        """The audit is no smaller than the one that the sheet has marked, unless its `size` is 0."""
        recorded = [history.record.lot for history in statuses.histories]
        own = lots((document.text for document in sheet.documents), seed, recorded)
        marked = sum(
            bool(as_text(row.get(title))) for title in [sheet.named(AUDIT)] if title for row in sheet.rows
        )
        return cls(dict(codebook), statuses, {}, own, drawn(own, size and max(size, marked)))

    def limited(self, first_rows: int | None) -> "Plan":
        is_limited = first_rows and first_rows < len(self.lots)
        return self._replace(first_rows=first_rows, audit=()) if is_limited else self

    @property
    def needs_words(self) -> bool:
        """Whether some column surely reads every word of a text, and not only its facts."""
        return any(not spec.induced for name, spec in self.codebook.items() if name not in self.reused)

    @property
    def needs_roles(self) -> bool:
        """Roles fill an induced column, and are evidence for a column of values."""
        return any(
            spec.induced.roles
            if spec.induced
            else not (spec.labels or spec.screen or spec.type in ("category", "yes_no"))
            for name, spec in self.codebook.items()
            if name not in self.reused
        )

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        wanted: Sequence[str],
        codebook: Codebook,
        saved: Mapping[str, "Column"],
        *,
        has_reader: bool,
        corrections: str | os.PathLike[str] | None = None,
        audit_rows: int = AuditSettings.rows,
        seed: int = 0,
    ) -> "Plan":
        known = {fold(name): column for name, column in saved.items()}
        entries = {fold(name): entry for name, entry in codebook.items()}
        if not (wanted := wanted or list(codebook) or list(saved)):
            raise ProFinderError(
                f"Name the columns to fill, or a codebook. The sheet has: {', '.join(sheet.names)}."
            )
        if fold(INCIDENT_ID) in map(fold, wanted):
            raise ProFinderError(
                f"{INCIDENT_ID} is the title of the column that links reports. Give yours another."
            )
        others = [name for name in (*sheet.names, *codebook, *saved) if fold(name) not in map(fold, wanted)]
        for name in wanted:
            if not (sheet.named(name) or fold(name) in known or fold(name) in entries):
                _check_new(name, others, has_reader)
        specs = {sheet.named(name) or name: entries.get(fold(name)) or ColumnSpec() for name in wanted}
        if unknown := [
            (name, s.unit) for name, s in specs.items() if s.unit and not (s.induced or unit_named(s.unit))
        ]:
            raise ProFinderError("The codebook: {}.unit: {!r} is no unit that is known.".format(*unknown[0]))
        labels = {name: list(spec.labels) for name, spec in specs.items()}
        statuses = Statuses.of(
            sheet, list(specs), labels, Path(corrections).expanduser() if corrections else None
        )
        reused = {
            name: column
            for name, rows in statuses.known.items()
            if (column := known.get(fold(name)))
            and (column.quality.rows > len(rows) or not rows)
            and (column.quality.rows or fold(name) not in entries)
            and specs[name].question in (None, column.spec.question)
        }
        for name in specs.keys() & map(sheet.named, saved):  # It goes on from the facts that it came from.
            if fold(name) not in entries and known[fold(name)].spec.induced:
                specs[name] = known[fold(name)].spec
        for name in (name for name in specs if name not in reused and not specs[name].induced):
            is_asked = name.endswith("?") and len(statuses.known[name]) < MIN_EXAMPLES
            _check_question(name, specs[name].question or name * is_asked)
        new = {name: len(rows) for name, rows in statuses.known.items() if name not in reused}
        has_source = has_reader or any(spec.induced for spec in specs.values())
        if new and max(new.values()) < MIN_EXAMPLES and not has_source:
            raise ProFinderError(
                f"Too few examples: {max(new.values())} of the rows have {' or '.join(new)} typed."
                f" With no reader, type at least {MIN_EXAMPLES}; a few dozen do far better."
            )
        return cls.with_audit(sheet, specs, statuses, audit_rows, seed)._replace(reused=reused)


def _check_new(name: str, others: Sequence[str], has_reader: bool) -> None:
    """A title that the sheet lacks starts a column, unless it looks like a slip."""
    close = get_close_matches(name.lower(), [other.lower() for other in others], n=1, cutoff=0.75)
    if close or not has_reader:
        hint = "".join(f" Did you mean {other}?" for other in others if other.lower() in close)
        advice = "To add it, put it in the header or in a codebook."
        raise ProFinderError(f"There is no column {name!r}.{hint} There are: {', '.join(others)}. {advice}")


def _check_question(name: str, question: str) -> None:
    if is_foreign_question(question):
        raise ProFinderError(
            f"The question for {name!r:.60} is not in English, the only language that the readers know."
            " Give it an English question in the codebook. Its title can stay."
        )
    if len(question) > _LONGEST_QUESTION:
        raise ProFinderError(
            f"The question for {name!r:.60} has {len(question)} characters. Cut it to {_LONGEST_QUESTION}."
        )
