"""Writes the incident table with its evidence, its workbook, and each frame's own table."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from profinder.readers.tabulation import writable
from profinder.table.incidents import Evidence, IncidentTable, Tabulated
from profinder.writers import formats
from profinder.writers.workbook import Workbook, pack_row, unpack_row

TABLE, EVIDENCE, WORKBOOK = "incidents.csv", "incident_evidence.csv", "incidents.xlsx"
_PENDING = "incident-rows"  # Rows wait in this file for the workbook, which is written a sheet at a time.


class IncidentFiles:
    """Gives the bytes to append to each file. `carried` are the user's columns that each row repeats."""

    def __init__(self, table: IncidentTable, carried: Sequence[str]) -> None:
        self._table, self._carried = table, carried

    def headers(self) -> Iterator[tuple[str, bytes]]:
        yield TABLE, formats.csv_header(self._with_carried(self._table.header))
        yield EVIDENCE, formats.csv_header(Evidence._fields)
        yield _PENDING, b""
        for frame, header in self._table.frames.headers.items():
            yield f"incidents/{frame}.csv", formats.csv_header(self._with_carried(header))

    def rows(self, part: Tabulated) -> Iterator[tuple[str, bytes]]:
        metadata = part.partition.documents.select("document", "metadata").iter_rows()
        carried = {number: list(map(json.loads(cells).get, self._carried)) for number, cells in metadata}
        rows = [[*incident.cells, *carried[incident.document]] for incident in part.incidents]
        yield TABLE, formats.csv_values(rows)
        yield EVIDENCE, formats.csv_values([row for incident in part.incidents for row in incident.evidence])
        yield _PENDING, b"".join(map(pack_row, rows))
        by_frame = defaultdict(list)
        for incident in part.by_frame:
            by_frame[incident.frame].append([*incident.cells, *carried[incident.document]])
        yield from ((f"incidents/{frame}.csv", formats.csv_values(rows)) for frame, rows in by_frame.items())

    def write_workbook(self, folder: Path) -> None:
        """Write the whole table, and then each kind's rows without the columns that it leaves empty."""
        header, at_kind = self._with_carried(self._table.header), self._table.header.index("kind")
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

    def _with_carried(self, header: Sequence[str]) -> list[str]:
        return [*header, *(writable(f"metadata.{key}" if key in header else key) for key in self._carried)]
