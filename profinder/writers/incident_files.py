"""Writes the table: whole, a file for each frame, its evidence, its distinct incidents, and a workbook."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from profinder.linking import distinct, earlier
from profinder.linking.links import Links
from profinder.readers.table import INCIDENT_ID, fold
from profinder.readers.tabulation import writable
from profinder.store.corpus import runs
from profinder.store.files import append_bytes, write_bytes
from profinder.table.table import Row, Table
from profinder.writers import formats
from profinder.writers.workbook import Workbook, pack_row, unpack_row

TABLE, EVIDENCE, WORKBOOK = "incidents.csv", "incident_evidence.csv", "incidents.xlsx"
DISTINCT = "distinct_incidents.csv"
LINKED = (TABLE, DISTINCT, earlier.FILE)
"""What every command that makes a table writes."""
EVIDENCE_HEADER = ("doc_id", "incident", "column", "value", "start", "end", "sentence", "probability")
PENDING = "incident-rows"
"""Rows wait in this file until all have been linked. Each starts with its document and its frames."""
_BYTES_AT_ONCE = 5_000_000


def evidence(rows: Sequence[Row]) -> bytes:
    return formats.csv_values([
        (incident.doc_id, incident.number, title, one.value, *one[2:], one.probability)
        for incident, cells in rows
        for title, cell in cells.items()
        for one in cell.evidence
    ])  # fmt: skip


class IncidentFiles:
    """`carried` are the user's columns that each row repeats. With `by_frame` there is a workbook too."""

    def __init__(self, table: Table, carried: Sequence[str], *, by_frame: bool) -> None:
        self._carried = [key for key in carried if fold(key) != fold(INCIDENT_ID)]
        self._frames = table.trained.content_frames if by_frame else []
        self._tables = {None: table.shown()} | {frame.id: table.shown(frame.id) for frame in self._frames}
        own = (writable(f"metadata.{key}" if key in table.header else key) for key in self._carried)
        self._own, self._at_id = [INCIDENT_ID, *own], len(table.header)
        self._header = [*table.header, *self._own]

    def pending(self, documents: pl.DataFrame, rows: Sequence[Row]) -> bytes:
        """What to append to `PENDING`. An irrelevant text has no row."""
        metadata = documents.select("document", "metadata").iter_rows()
        carried = {number: list(map(json.loads(cells).get, self._carried)) for number, cells in metadata}
        return b"".join(
            pack_row(
                [
                    row.incident.document,
                    sorted(row.incident.frames),
                    *row.values,
                    *carried[row.incident.document],
                ]
            )
            for row in rows
            if row.incident.is_relevant
        )

    def finish(self, folder: Path, links: Links) -> None:
        """Turn the folder's `PENDING` rows into the files."""
        append_bytes(folder / PENDING, b"")
        for frame, table in self._tables.items():
            append_bytes(folder / _file_of(frame), formats.csv_header([*table.header, *self._own]))
        with (folder / PENDING).open("rb") as lines:
            for run in runs(lines, len, _BYTES_AT_ONCE):
                frames, rows = zip(*(self._unpacked(line, links) for line in run), strict=True)
                text = formats.inert_values(rows)
                for frame in self._tables:
                    kept = text.filter([frame is None or frame in its for its in frames])
                    append_bytes(folder / _file_of(frame), formats.csv_inert(kept[:, self._places(frame)]))
        specs = {title: column.spec for title, column in self._tables[None].columns.items()}
        header, merged = distinct.header(specs), list(distinct.distinct_rows(links, specs))
        write_bytes(folder / DISTINCT, formats.csv_header(header) + formats.csv_values(merged))
        write_bytes(folder / earlier.FILE, formats.parquet(links.records))
        if self._frames:
            with Workbook(folder / WORKBOOK) as book:
                self._add_sheets(book, folder / PENDING, links)
                book.add("Distinct incidents", header, merged)
        (folder / PENDING).unlink()

    def _unpacked(self, line: bytes, links: Links) -> tuple[Any, list[object]]:
        """A pending row's frames, and its cells with its id."""
        document, frames, *row = unpack_row(line)
        row.insert(self._at_id, links.ids.get((document, row[1])))  # type: ignore[arg-type]
        return frames, row

    def _add_sheets(self, book: Workbook, pending: Path, links: Links) -> None:
        """Write the whole table, and then each kind's rows under those of its columns that it fills."""
        header, at_kind = self._header, self._header.index("kind")
        starts, used = defaultdict[object, list[int]](list), defaultdict[object, set[int]](set)
        with pending.open("rb") as lines:

            def every_row() -> Iterator[list[object]]:
                while line := lines.readline():
                    _, row = self._unpacked(line, links)
                    starts[row[at_kind]].append(lines.tell() - len(line))
                    used[row[at_kind]].update(at for at, cell in enumerate(row) if cell is not None)
                    yield row

            def rows_of(kind: object, columns: Sequence[int]) -> Iterator[list[object]]:
                for start in starts[kind]:
                    lines.seek(start)
                    _, row = self._unpacked(lines.readline(), links)
                    yield [row[at] for at in columns]

            main, frames = (
                self._places(None),
                {frame.name: frame.id for frame in self._frames},
            )
            book.add(
                "Incidents", [header[at] for at in main], ([row[at] for at in main] for row in every_row())
            )
            for kind in sorted(filter(None, starts), key=lambda kind: -len(starts[kind])):
                kept = [
                    at for at in self._places(frames.get(str(kind))) if at in used[kind] and at != at_kind
                ]
                book.add(str(kind), [header[at] for at in kept], rows_of(kind, kept))

    def _places(self, frame: str | None) -> list[int]:
        """Where the columns of a frame's table, or of the main one, are in a whole row."""
        return [self._header.index(title) for title in (*self._tables[frame].header, *self._own)]


def _file_of(frame: str | None) -> str:
    return f"incidents/{frame}.csv" if frame else TABLE
