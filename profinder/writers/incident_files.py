"""Writes the incidents: a CSV file a frame, and one workbook."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from profinder.errors import warn_about
from profinder.readers.tabulation import writable
from profinder.store.tables import Partition
from profinder.table.incidents import Incident, Incidents, Quantity, packed, unpacked
from profinder.trained.model import TrainedModel
from profinder.writers import formats
from profinder.writers.workbook import Workbook

WORKBOOK_ROWS = 50_000
"""A sheet. The CSV files have every row."""
_WAITING = "incident-rows"  # Rows wait here for the workbook, which is written a sheet at a time.


class IncidentFiles:
    """Gives what to append to each file, as every rank has its own. `carried` are the user's columns."""

    def __init__(self, trained: TrainedModel, incidents: Incidents, carried: Sequence[str]) -> None:
        self._frames = sorted(
            (own for own in trained.frames if not own.is_background), key=lambda f: -f.share
        )
        self._carried = carried
        self._headers = {
            frame: [*own, *(writable(f"metadata.{key}" if key in own else key) for key in carried)]
            for frame, own in incidents.headers.items()
        }

    def beginnings(self) -> Iterator[tuple[str, bytes]]:
        for frame, header in self._headers.items():
            yield f"incidents/{frame}.csv", formats.csv_header(header)
            yield f"{_WAITING}/{frame}", b""

    def parts(self, partition: Partition, incidents: Sequence[Incident]) -> Iterator[tuple[str, bytes]]:
        metadata, rows = (
            dict(partition.documents.select("document", "metadata").iter_rows()),
            defaultdict(list),
        )
        for document, frame, cells, _ in incidents:
            theirs = json.loads(metadata[document])
            rows[frame].append([*cells, *map(theirs.get, self._carried)])
        for frame, own in rows.items():
            spelled = [[str(cell) if isinstance(cell, Quantity) else cell for cell in row] for row in own]
            yield f"incidents/{frame}.csv", formats.csv_values(spelled)
            yield f"{_WAITING}/{frame}", b"".join(map(packed, own))

    def finish(self, folder: Path) -> None:
        """Once all the parts are in `folder`."""
        cut = []
        with Workbook(folder / "incidents.xlsx") as book:
            for frame in self._frames:
                with (folder / _WAITING / frame.id).open("rb") as lines:
                    rows = (unpacked(line) for _, line in zip(range(WORKBOOK_ROWS), lines, strict=False))
                    book.add(f"{frame.id} {frame.name}", self._headers[frame.id], rows)
                    cut += [frame.id] * bool(lines.readline())
        shutil.rmtree(folder / _WAITING)
        warn_about(cut, f"frames have over {WORKBOOK_ROWS:,} incidents, and only incidents/ has them all")
