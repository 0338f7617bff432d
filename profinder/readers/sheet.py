"""A user's table with all its cells as they were, beside a document for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.account import Account
from profinder.readers.columns import Columns
from profinder.readers.dating import dated
from profinder.readers.document import Document
from profinder.readers.files import only_table, read_corpus
from profinder.readers.table import Record, Table, fold, is_empty
from profinder.settings.jobs import DataSettings


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    rows: Sequence[Record]
    documents: Sequence[Document]

    @classmethod
    def read(cls, path: Path, options: DataSettings, wanted: Sequence[str]) -> "Sheet":
        """None of the `wanted` columns is taken for the text. Texts that are no table become one."""
        with only_table(path, options) as table:
            if table is not None:
                return cls.of(table, path, options, wanted)
        documents = list(read_corpus(path, options))
        rows: list[Record] = [{"id": own.id, "text": own.text, **own.metadata} for own in documents]
        return cls(_names(rows), rows, documents)

    @classmethod
    def of(cls, table: Table, source: object, options: DataSettings, wanted: Sequence[str]) -> "Sheet":
        if not (rows := [row for row in table.records() if not is_empty(row)]):
            raise ProFinderError(f"{source} has no rows.")
        columns = Columns.of(table._replace(records=lambda: rows), source, options, not_text=wanted)
        numbered = [
            own if own.id else replace(own, id=str(at)) for at, own in enumerate(columns.documents(), start=1)
        ]
        account = Account(source, {str(source): columns.found})
        return cls(
            _names(rows),
            rows,
            list(account.told(dated(lambda: numbered, options.date_column, options.date_order))),
        )

    def named(self, wanted: str) -> str | None:
        """The column, as the sheet spells it."""
        return (
            wanted if wanted in self.names else next((n for n in self.names if fold(n) == fold(wanted)), None)
        )


def _names(rows: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
