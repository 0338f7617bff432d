"""A user's table with all its cells as they were, beside a document for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers import columns
from profinder.readers.columns import Record, fold
from profinder.readers.dating import dated
from profinder.readers.document import Document
from profinder.readers.files import read_corpus, read_records
from profinder.settings.jobs import DataSettings


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    rows: Sequence[Record]
    documents: Sequence[Document]

    @classmethod
    def read(cls, path: Path, options: DataSettings, wanted: Sequence[str]) -> "Sheet":
        """None of the `wanted` columns is taken for the text. Texts that are no table become one."""
        if (records := read_records(path, options)) is None:
            documents = list(read_corpus(path, options))
            rows: list[Record] = [{"id": own.id, "text": own.text, **own.metadata} for own in documents]
            return cls(_names(rows), rows, documents)
        rows = [row for row in records() if not columns.is_empty(row)]
        return cls.of(rows, path, options, wanted)

    @classmethod
    def of(
        cls, rows: Sequence[Record], source: object, options: DataSettings, wanted: Sequence[str]
    ) -> "Sheet":
        """The rows must not be empty."""
        if not rows:
            raise ProFinderError(f"{source} has no rows.")
        found = columns.to_documents(
            lambda: rows,
            source,
            text_column=options.text_column,
            id_column=options.id_column,
            not_text=wanted,
        )
        numbered = [own if own.id else replace(own, id=str(at)) for at, own in enumerate(found, start=1)]
        return cls(_names(rows), rows, list(dated(lambda: numbered, options.date_column, options.date_order)))

    def named(self, wanted: str) -> str | None:
        """The column, as the sheet spells it."""
        return (
            wanted if wanted in self.names else next((n for n in self.names if fold(n) == fold(wanted)), None)
        )


def _names(rows: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
