"""What `profinder fill` writes."""

from collections.abc import Iterable
from itertools import groupby, islice
from pathlib import Path

from profinder.filling.result import FillResult
from profinder.readers.sheet import Sheet
from profinder.report.html import Report
from profinder.report.review import Review
from profinder.settings.jobs import OutputSettings
from profinder.store.corpus import Corpus
from profinder.store.files import append_bytes, write_bytes
from profinder.store.tables import Partition
from profinder.writers import formats
from profinder.writers.incident_files import LINKED, PENDING, IncidentFiles
from profinder.writers.user_workbook import UserWorkbook
from profinder.writers.writer import MAX_METADATA

FILES = (
    "filled.csv",
    "filled.xlsx",
    "evidence.csv",
    "offers.csv",
    "changes.csv",
    "quality.csv",
    "labels.csv",
    "audit.csv",
    "totals.csv",
    "not_found.csv",
    "type_next.csv",
    "report.html",
    *LINKED,
)


def write_filled(folder: Path, sheet: Sheet, workbook: UserWorkbook, result: FillResult) -> None:
    marks = result.marks | result.ids
    content, stale = workbook.filled(result, marks)
    write_bytes(folder / "filled.xlsx", content)
    new = {
        name: {**stale.get(name, {}), **result.new_cells.get(name, {})} for name in (*stale, *result.values)
    } | marks
    names = list(dict.fromkeys([*sheet.names, *new]))
    filled = [
        [new.get(name, {}).get(at, row.get(name)) for name in names] for at, row in enumerate(sheet.rows)
    ]
    write_bytes(folder / "filled.csv", formats.csv_header(names) + formats.csv_values(filled, whole=True))
    for name, (header, rows) in result.tables.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(rows))


def write_table(
    folder: Path, title: str, result: FillResult, corpus: Corpus, assigned: Iterable[Partition], command: str
) -> None:
    """`incidents.csv`, the distinct incidents and the report, as `train` writes them."""
    report, left_out = (
        Report(result.table, corpus, OutputSettings(), Review(command, filled=result)),
        result.own_titles,
    )
    carried = [name for name, size in corpus.columns.items() if size <= MAX_METADATA and name not in left_out]
    files, rows = (
        IncidentFiles(result.table, carried, by_frame=False),
        groupby(result.rows, lambda row: row.incident.document),
    )
    for partition in assigned:
        its_rows = [row for _, of_text in islice(rows, len(partition.documents)) for row in of_text]
        append_bytes(folder / PENDING, files.pending(partition.documents, its_rows))
        report.add(partition, its_rows)
    files.finish(folder, result.links)
    report.write(folder / "report.html", title, result.links)
