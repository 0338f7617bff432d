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
        self._carried, self._frames = carried, [frame.id for frame in table.trained.content_frames]
        self._header = [
            *table.header,
            *(writable(f"metadata.{k}" if k in table.header else k) for k in carried),
        ]

    def headers(self) -> Iterator[tuple[str, bytes]]:
        for name in (TABLE, *(f"incidents/{frame}.csv" for frame in self._frames)):
            yield name, formats.csv_header(self._header)
        yield EVIDENCE, formats.csv_header(_EVIDENCE_HEADER)
        yield _PENDING, b""

    def rows(self, documents: pl.DataFrame, rows: Sequence[Row]) -> Iterator[tuple[str, bytes]]:
        metadata = documents.select("document", "metadata").iter_rows()
        carried = {number: list(map(json.loads(cells).get, self._carried)) for number, cells in metadata}
        lines = [[*row.values, *carried[row.incident.document]] for row in rows]
        text = formats.inert_values(lines)
        yield TABLE, formats.csv_inert(text)
        for frame in self._frames if rows else ():
            of_frame = text.filter([frame in row.incident.frames for row in rows])
            yield f"incidents/{frame}.csv", formats.csv_inert(of_frame)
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
        """Write the whole table, and then each kind's rows without the columns that it leaves empty."""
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

            book.add("Incidents", header, every_row())
            for kind in sorted(filter(None, starts), key=lambda kind: -len(starts[kind])):
                kept = sorted(used[kind] - {at_kind})
                book.add(str(kind), [header[at] for at in kept], rows_of(kind, kept))
        (folder / _PENDING).unlink()
