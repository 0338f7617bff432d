"""A user's table with all its cells as they were, beside a document for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.columns import Columns
from profinder.readers.document import Document
from profinder.readers.document_dates import with_dates
from profinder.readers.files import only_table, read_corpus
from profinder.readers.read_report import with_report
from profinder.readers.table import Record, Table, fold, is_empty
from profinder.settings.jobs import DataSettings


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    rows: Sequence[Record]
    documents: Sequence[Document]

    @classmethod
    def read(cls, path: Path, options: DataSettings, wanted: Sequence[str]) -> "Sheet":
        """The file's table, or a table of its texts. No `wanted` column is taken for the text column."""
        with only_table(path, options) as table:
            if table is not None:
                return cls.of(table, path, options, wanted)
        documents = list(read_corpus(path, options))
        rows: list[Record] = [{"id": doc.id, "text": doc.text, **doc.metadata} for doc in documents]
        return cls(_names(rows), rows, documents)

    @classmethod
    def of(cls, table: Table, source: object, options: DataSettings, wanted: Sequence[str]) -> "Sheet":
        if not (rows := [row for row in table.records() if not is_empty(row)]):
            raise ProFinderError(f"{source} has no rows.")
        columns = Columns(table._replace(records=lambda: rows), source, options, not_text=wanted)
        numbered = [
            document if document.id else replace(document, id=str(at))
            for at, document in enumerate(columns.documents(), start=1)
        ]
        dated = with_dates(lambda: numbered, options.date_column, options.date_order)
        return cls(_names(rows), rows, list(with_report(dated, source, {str(source): columns.choices})))

    def named(self, wanted: str) -> str | None:
        """The sheet's spelling of this column's name, or None if it has no such column."""
        return (
            wanted if wanted in self.names else next((n for n in self.names if fold(n) == fold(wanted)), None)
        )


def _names(rows: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
