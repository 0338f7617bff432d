"""Writes the incident table with its evidence, its workbook, and each frame's own table."""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from profinder.errors import ProFinderWarning
from profinder.readers.tabulation import writable
from profinder.table.incidents import Evidence, IncidentTable, Tabulated
from profinder.writers import formats
from profinder.writers.workbook import Workbook, pack_row, unpack_row

TABLE, EVIDENCE, WORKBOOK = "incidents.csv", "incident_evidence.csv", "incidents.xlsx"
WORKBOOK_ROWS = 50_000
"""The most rows in a sheet. The CSV files have every row."""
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
        by_kind = defaultdict[object, list[list[object]]](list)
        with Workbook(folder / WORKBOOK) as book, (folder / _PENDING).open("rb") as lines:

            def sorted_by_kind(rows: Iterable[list[object]]) -> Iterator[list[object]]:
                for row in rows:
                    by_kind[row[at_kind]].append(row)
                    yield row

            book.add("Incidents", header, sorted_by_kind(map(unpack_row, islice(lines, WORKBOOK_ROWS))))
            for kind in sorted(filter(None, by_kind), key=lambda kind: -len(by_kind[kind])):
                rows = by_kind[kind]
                kept = [
                    at for at in range(len(header)) if at != at_kind and any(r[at] is not None for r in rows)
                ]
                book.add(str(kind), [header[at] for at in kept], ([row[at] for at in kept] for row in rows))
            is_cut = bool(lines.readline())
        (folder / _PENDING).unlink()
        if is_cut:
            message = f"{WORKBOOK} stops at {WORKBOOK_ROWS:,} incidents, and only {TABLE} has them all."
            warnings.warn(message, ProFinderWarning, stacklevel=2)

    def _with_carried(self, header: Sequence[str]) -> list[str]:
        return [*header, *(writable(f"metadata.{key}" if key in header else key) for key in self._carried)]
