"""A user's table with all its cells as they were, beside a document for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.columns import Columns
from profinder.readers.document import Document
from profinder.readers.document_dates import with_dates
from profinder.readers.files import only_table, read_corpus
from profinder.readers.read_report import with_report
from profinder.readers.table import (
    Formula,
    Layout,
    Record,
    Table,
    fold,
    is_added,
    is_blank,
    is_empty,
    unguarded,
)
from profinder.settings.jobs import DataSettings


@dataclass(frozen=True)
class Sheet:
    """
    Attributes:
        places: For each row, the layout of its tab, and its number as a spreadsheet shows it.
        tabs: Every tab's cells, by its title. A file that is no grid has one, with the header in row 1.
        workbook: The content of an .xlsx or .xlsm file.
        is_table: False if it was made of files of text.
    """

    names: list[str]
    rows: Sequence[Record]
    documents: Sequence[Document]
    places: Sequence[tuple[Layout, int]]
    tabs: Mapping[str, Sequence[Sequence[object]]]
    workbook: bytes | None = field(default=None, repr=False)
    is_table: bool = True

    @classmethod
    def read(cls, path: Path, options: DataSettings, not_text: Sequence[str]) -> "Sheet":
        """The file's table, or a table of its texts. No column of `not_text` is taken for the text column."""
        with only_table(path, options) as table:
            if table is not None:
                return cls.of(table, path, options, not_text)
        documents = list(read_corpus(path, options))
        rows = [{"id": doc.id, "text": doc.text, **doc.metadata} for doc in documents]
        return replace(cls.plain(rows, documents), is_table=False)

    @classmethod
    def of(cls, table: Table, source: object, options: DataSettings, not_text: Sequence[str]) -> "Sheet":
        records = list(table.records())
        if is_filled := any(map(is_added, next(iter(records), ()))):
            records = [{name: unguarded(cell) for name, cell in row.items()} for row in records]
        if not (rows := [row for row in records if not is_empty(row)]):
            raise ProFinderError(f"{source} has no rows.")
        columns = Columns(table._replace(records=lambda: rows), source, options, not_text=not_text)
        numbered = [
            document if document.id else replace(document, id=str(at))
            for at, document in enumerate(columns.documents(), start=1)
        ]
        dated = with_dates(lambda: numbered, options.date_column, options.date_order)
        sheet = cls.plain(rows, list(with_report(dated, source, {str(source): columns.choices})))
        if not table.layouts:
            return sheet
        every = [(layout, number) for layout in table.layouts for number in layout.numbers()]
        places = [place for place, row in zip(every, records, strict=True) if not is_empty(row)]
        tabs = {
            title: [list(map(unguarded, row)) if is_filled else row for row in lines()]
            for title, lines in table.tabs
        }
        return replace(
            sheet, places=places, tabs=tabs, workbook=table.workbook.read_bytes() if table.workbook else None
        )

    @classmethod
    def plain(cls, rows: Sequence[Record], documents: Sequence[Document]) -> "Sheet":
        names, numbers = list(dict.fromkeys(name for row in rows for name in row)), range(2, len(rows) + 2)
        layout = Layout("filled", 1, {name: at for at, name in enumerate(names)}, lambda: numbers)
        cells: list[Sequence[object]] = [names, *([row.get(name) for name in names] for row in rows)]
        return cls(names, rows, documents, [(layout, number) for number in numbers], {layout.title: cells})

    @cached_property
    def numbers(self) -> list[int]:
        """Each row's number in the filled sheet, which always has a header."""
        return [number + (not layout.header) for layout, number in self.places]

    def is_formula(self, at: int, name: str) -> bool:
        layout, number = self.places[at]
        return bool(layout.formulas) and (number, layout.column(name)) in layout.formulas

    def is_fixed(self, at: int, name: str) -> bool:
        """Whether the cell is merged, or is a formula with no value to show."""
        (layout, number), cell = self.places[at], self.rows[at].get(name)
        if self.is_formula(at, name) and (is_blank(cell) or isinstance(cell, Formula) or str(cell)[0] == "#"):
            return True
        return bool(layout.merged) and (number, layout.column(name)) in layout.merged

    def named(self, wanted: str) -> str | None:
        """The sheet's spelling of this column's name, or None if it has no such column."""
        return (
            wanted if wanted in self.names else next((n for n in self.names if fold(n) == fold(wanted)), None)
        )
