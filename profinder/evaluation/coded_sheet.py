"""A sheet that people coded beside their texts, and how much of it the incident table finds again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

from profinder.errors import ProFinderError
from profinder.evaluation.agreement import with_type
from profinder.evaluation.rediscovery import Columns, rediscover
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.sheet import Sheet
from profinder.readers.table import as_text
from profinder.settings.jobs import DataSettings
from profinder.store.tables import Partition
from profinder.table.table import Table

HEADER = ("coded column", "type", "ProFinder", "from the column", "plain table", "from its column")
_LEAST_ROWS = 15


class CodedSheet(NamedTuple):
    """The sheet, the cells and the type of each column that is scored, and the rows that have any of them."""

    sheet: Sheet
    cells: Columns
    specs: Mapping[str, ColumnSpec]
    coded: Sequence[int]

    @classmethod
    def read(cls, path: Path, options: DataSettings, codebook: Mapping[str, ColumnSpec]) -> Self:
        """With an empty codebook, all columns but the text and the ids are scored, by their cells' types."""
        sheet = Sheet.read(path, options, list(codebook))
        if missing := [title for title in codebook if not sheet.named(title)]:
            raise ProFinderError(f"{path} has no column {missing[0]!r}. It has: {', '.join(sheet.names)}.")
        specs = {str(sheet.named(title)): spec for title, spec in codebook.items()}
        carried = {name for document in sheet.documents for name in document.metadata}
        specs = specs or {name: ColumnSpec() for name in sheet.names if name in carried}
        cells = {name: [as_text(row.get(name)) for row in sheet.rows] for name in specs}
        specs = {name: with_type(spec, cells[name]) for name, spec in specs.items() if any(cells[name])}
        coded = [at for at in range(len(sheet.rows)) if any(column[at] for column in cells.values())]
        if len(coded) < _LEAST_ROWS:
            raise ProFinderError(f"{path} has {len(coded)} coded rows, and a score needs {_LEAST_ROWS}.")
        return cls(sheet, cells, specs, coded)

    @property
    def fitted(self) -> Sequence[int]:
        """The first third of the coded rows, which may be typed or fitted to."""
        return self.coded[: round(len(self.coded) / 3)]

    @property
    def scored(self) -> Sequence[int]:
        return self.coded[len(self.fitted) :]

    def scores(self, columns: Columns) -> dict[str, Any]:
        """Each coded column's rediscovery by a table, and their mean."""
        matches = {
            name: rediscover(columns, self.cells[name], spec, self.fitted, self.scored)._asdict()
            for name, spec in self.specs.items()
        }
        return {"mean": fmean(match["score"] for match in matches.values()), "columns": matches}

    def measure(self, table: Table, assigned: Partition, baseline: dict[str, Any]) -> dict[str, Any]:
        """The incident table's scores, beside those of the `baseline`."""
        columns, n_rows = induced_columns(table, assigned)
        return self.scores(columns) | {
            "baseline": baseline,
            "rows_per_document": n_rows / len(self.sheet.rows),
        }

    def rows(self, measures: Mapping[str, Any]) -> Iterator[list[object]]:
        """The lines of the printed table, under `HEADER`."""
        both = measures, measures["baseline"]
        for name, spec in self.specs.items():
            yield [
                name,
                spec.type,
                *(part["columns"][name][key] for part in both for key in ("score", "column")),
            ]
        yield ["mean", "", measures["mean"], "", measures["baseline"]["mean"], ""]


def induced_columns(table: Table, assigned: Partition) -> tuple[Columns, int]:
    """The table's induced columns with each document's rows joined, and the number of rows."""
    table = table.shown()
    rows, by_document = table.rows(assigned), defaultdict(list)
    for row in rows:
        by_document[row.incident.document].append(row.cells)
    columns = {
        title: [
            "; ".join(filter(None, (as_text(cells[title].value) for cells in group)))
            for group in by_document.values()
        ]
        for title in table.columns
    }
    return columns, len(rows)
