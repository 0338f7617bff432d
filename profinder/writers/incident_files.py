"""Writes the table: whole, a file for each frame, its evidence, and a workbook."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from profinder.readers.tabulation import writable
from profinder.table.table import Row, Table
from profinder.writers import formats
from profinder.writers.workbook import Workbook, pack_row, unpack_row

TABLE, EVIDENCE, WORKBOOK = "incidents.csv", "incident_evidence.csv", "incidents.xlsx"
_EVIDENCE_HEADER = ("doc_id", "incident", "column", "value", "start", "end", "sentence", "probability")
_PENDING = "incident-rows"  # Rows wait in this file for the workbook, which is written a sheet at a time.


class IncidentFiles:
    """Gives the bytes to append to each file. `carried` are the user's columns that each row repeats."""

    def __init__(self, table: Table, carried: Sequence[str]) -> None:
        self._carried, self._trained = carried, table.trained
        self._tables = {None: table.shown()} | {
            frame.id: table.shown(frame.id) for frame in table.trained.content_frames
        }
        self._own = [writable(f"metadata.{key}" if key in table.header else key) for key in carried]
        self._header = [*table.header, *self._own]

    def headers(self) -> Iterator[tuple[str, bytes]]:
        for frame, table in self._tables.items():
            yield _file_of(frame), formats.csv_header([*table.header, *self._own])
        yield EVIDENCE, formats.csv_header(_EVIDENCE_HEADER)
        yield _PENDING, b""

    def rows(self, documents: pl.DataFrame, rows: Sequence[Row]) -> Iterator[tuple[str, bytes]]:
        metadata = documents.select("document", "metadata").iter_rows()
        carried = {number: list(map(json.loads(cells).get, self._carried)) for number, cells in metadata}
        lines = [[*row.values, *carried[row.incident.document]] for row in rows]
        text = formats.inert_values(lines)
        for frame in self._tables if rows else ():
            kept = text.filter([frame is None or frame in row.incident.frames for row in rows])
            yield _file_of(frame), formats.csv_inert(kept[:, self._places(frame)])
        evidence = [
            (
                incident.doc_id,
                incident.number,
                title,
                one.value,
                one.start,
                one.end,
                one.sentence,
                one.probability,
            )
            for incident, cells in rows
            for title, cell in cells.items()
            for one in cell.evidence
        ]
        yield EVIDENCE, formats.csv_values(evidence)
        yield _PENDING, b"".join(map(pack_row, lines))

    def write_workbook(self, folder: Path) -> None:
        """Write the whole table, and then each kind's rows under those of its columns that it fills."""
        header, at_kind = self._header, self._header.index("kind")
        starts, used = defaultdict[object, list[int]](list), defaultdict[object, set[int]](set)
        with Workbook(folder / WORKBOOK) as book, (folder / _PENDING).open("rb") as lines:

            def every_row() -> Iterator[list[object]]:
                while line := lines.readline():
                    row = unpack_row(line)
                    starts[row[at_kind]].append(lines.tell() - len(line))
                    used[row[at_kind]].update(at for at, cell in enumerate(row) if cell is not None)
                    yield row

            def rows_of(kind: object, columns: Sequence[int]) -> Iterator[list[object]]:
                for start in starts[kind]:
                    lines.seek(start)
                    row = unpack_row(lines.readline())
                    yield [row[at] for at in columns]

            main, frames = (
                self._places(None),
                {frame.name: frame.id for frame in self._trained.content_frames},
            )
            book.add(
                "Incidents", [header[at] for at in main], ([row[at] for at in main] for row in every_row())
            )
            for kind in sorted(filter(None, starts), key=lambda kind: -len(starts[kind])):
                kept = [
                    at for at in self._places(frames.get(str(kind))) if at in used[kind] and at != at_kind
                ]
                book.add(str(kind), [header[at] for at in kept], rows_of(kind, kept))
        (folder / _PENDING).unlink()

    def _places(self, frame: str | None) -> list[int]:
        """Where the columns of a frame's table, or of the main one, are in a whole row."""
        return [self._header.index(title) for title in (*self._tables[frame].header, *self._own)]


def _file_of(frame: str | None) -> str:
    return f"incidents/{frame}.csv" if frame else TABLE
