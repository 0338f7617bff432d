"""Writes the incidents: a CSV file for each frame, and one workbook."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from profinder.errors import warn_about
from profinder.readers.tabulation import writable
from profinder.store.tables import Partition
from profinder.table.incidents import Incident, IncidentTable, Quantity
from profinder.writers import formats
from profinder.writers.workbook import Workbook, pack_row, unpack_row

WORKBOOK_ROWS = 50_000
"""The most rows in a sheet. The CSV files have every row."""
_PENDING = "incident-rows"  # Rows wait in this folder for the workbook, which is written a sheet at a time.


class IncidentFiles:
    """Gives the bytes to append to each file. `carried` are the user's columns that each row repeats."""

    def __init__(self, table: IncidentTable, carried: Sequence[str]) -> None:
        self._frames, self._carried = sorted(table.frames, key=lambda frame: -frame.share), carried
        self._headers = {
            frame: [*header, *(writable(f"metadata.{key}" if key in header else key) for key in carried)]
            for frame, header in table.headers.items()
        }

    def headers(self) -> Iterator[tuple[str, bytes]]:
        for frame, header in self._headers.items():
            yield f"incidents/{frame}.csv", formats.csv_header(header)
            yield f"{_PENDING}/{frame}", b""

    def rows(self, partition: Partition, incidents: Sequence[Incident]) -> Iterator[tuple[str, bytes]]:
        metadata = dict(partition.documents.select("document", "metadata").iter_rows())
        by_frame = defaultdict(list)
        for document, frame, cells, _ in incidents:
            by_frame[frame].append([*cells, *map(json.loads(metadata[document]).get, self._carried)])
        for frame, rows in by_frame.items():
            spelled = [[str(cell) if isinstance(cell, Quantity) else cell for cell in row] for row in rows]
            yield f"incidents/{frame}.csv", formats.csv_values(spelled)
            yield f"{_PENDING}/{frame}", b"".join(map(pack_row, rows))

    def write_workbook(self, folder: Path) -> None:
        """Write `incidents.xlsx`, once all the rows are in `folder`."""
        cut = []
        with Workbook(folder / "incidents.xlsx") as book:
            for frame in self._frames:
                with (folder / _PENDING / frame.id).open("rb") as lines:
                    rows = map(unpack_row, islice(lines, WORKBOOK_ROWS))
                    book.add(f"{frame.id} {frame.name}", self._headers[frame.id], rows)
                    if lines.readline():
                        cut.append(frame.id)
        shutil.rmtree(folder / _PENDING)
        warn_about(cut, f"frames have over {WORKBOOK_ROWS:,} incidents, and only incidents/ has them all")
