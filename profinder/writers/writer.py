"""Writes a run's tables, a partition at a time."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import polars as pl

from profinder.errors import warn_about
from profinder.extractions import rows
from profinder.extractions.templates import columns_of, templates
from profinder.linking.links import Links
from profinder.readers.tabulation import writable
from profinder.settings.jobs import OutputSettings
from profinder.store.files import append_bytes, naming, write_bytes, write_json
from profinder.store.tables import Partition
from profinder.table.table import Row, Table
from profinder.trained.assignments import IS_CONTENT
from profinder.writers import codebook, excel, formats
from profinder.writers.incident_files import (
    EVIDENCE,
    EVIDENCE_HEADER,
    LINKED,
    PENDING,
    WORKBOOK,
    IncidentFiles,
    evidence,
)
from profinder.writers.workbook import pack_row

FILES = (
    "documents.jsonl", "extractions.csv", "extractions.jsonl", "frames.json", "templates.csv",
    "report.html", "templates/F1.csv", "incidents/F1.csv", *LINKED, EVIDENCE, WORKBOOK, codebook.FILE,
    *(f"tables/{name}.parquet/" for name in ("documents", "events", "arguments", "entities")),
)  # fmt: skip
"""The results that every run has. Those that end in a slash are folders of parts."""
MAX_METADATA = 1000

_EVENTS = (
    "doc_id", "clause", "start", "end", "text", "lemma", "frame", "frame_name", "event", "event_name",
    "negated", "modality", *rows.CIRCUMSTANCES, "time_iso", "sentence_start", "sentence_end",
)  # fmt: skip
_ARGUMENTS = (
    "doc_id", "clause", "entity", "frame", "event", "slot", "slot_name", "probability", "specificity",
    "entity_name", "entity_age", "value_number", "value_unit", "value_date", "value_time",
    pl.col("^argument_.*$").name.map(lambda name: name.removeprefix("argument_")),
)  # fmt: skip
_CELLS_AT_ONCE = 2_000_000


class TableWriter:
    """Writes one of the consecutive parts of a corpus. Part 0 has the headers, and `finish` joins the others.

    Args:
        columns: The user's other columns, each with the length of its longest value. One with a value over
            `MAX_METADATA` characters is not repeated on every row.
    """

    def __init__(
        self,
        folder: Path,
        table: Table,
        columns: Mapping[str, int],
        output: OutputSettings,
        part: int = 0,
    ) -> None:
        self._folder, self._trained, self._output, self._part = folder, table.trained, output, part
        self._frames, self.n_extractions = table.trained.content_frames, 0
        self._carried = [key for key, size in columns.items() if size <= MAX_METADATA]
        self._incidents = IncidentFiles(table, self._carried, by_frame=True)
        self._headers = {
            "extractions.csv": list(rows.EXTRACTION_COLUMNS),
            "templates.csv": columns_of(self._frames),
            **{f"templates/{frame.id}.csv": columns_of([frame]) for frame in self._frames},
        }
        taken = {name for header in self._headers.values() for name in header}
        self._carried_titles = [writable(f"metadata.{key}" if key in taken else key) for key in self._carried]
        if part == 0:
            long = [key for key in columns if key not in self._carried]
            warn_about(long, "columns have long values, and are only in documents.jsonl")
            self._begin()
            self._append(codebook.FILE, codebook.codebook(table))

    def _begin(self) -> None:
        for name, header in self._headers.items():
            self._append(name, formats.csv_header([*header, *self._carried_titles]))
        self._append("extractions.jsonl", b"")
        self._append(EVIDENCE, formats.csv_header(EVIDENCE_HEADER))
        background = next((asdict(frame) for frame in self._trained.frames if frame.is_background), None)
        write_json(
            self._folder / "frames.json",
            {
                "frames": list(map(asdict, self._frames)),
                "background": background,
                "passage": self._trained.passage,
                "kinds": list(map(asdict, self._trained.kinds)),
            },
        )

    def write(self, partition: Partition, incidents: Sequence[Row]) -> None:
        events = rows.events(partition, self._trained.labels)
        fillers = rows.fillers(partition, events, self._trained.labels)
        self._write_parquet(partition, events, fillers)

        brief, cells = self._metadata(partition.documents)
        self._append("documents.jsonl", _document_lines(partition.documents))
        found = fillers if self._output.background else fillers.filter(IS_CONTENT)
        for part in found.iter_slices(_CELLS_AT_ONCE // (100 + cells.width)):
            at = partition.place(part)
            self._append("extractions.jsonl", formats.json_lines(part, rows.nested(), metadata=brief[at]))
            self._append_rows("extractions.csv", partition, part, cells)
            if self._output.excel:
                carried = (map(json.loads(line).get, self._carried) for line in brief[at])
                both = zip(part[rows.EXTRACTION_COLUMNS].iter_rows(), carried, strict=True)
                self._append(excel.PENDING, b"".join(pack_row([*row, *rest]) for row, rest in both))
        filled = templates(partition, self._frames)
        for part in filled.iter_slices(1 + _CELLS_AT_ONCE // (filled.width + cells.width)):
            self._append_rows("templates.csv", partition, part, cells)
            for (frame,), of_frame in part.partition_by("frame", as_dict=True).items():
                self._append_rows(f"templates/{frame}.csv", partition, of_frame, cells)
        self._append(EVIDENCE, evidence(incidents))
        self._append(PENDING, self._incidents.pending(partition.documents, incidents))
        self.n_extractions += len(found)

    def finish(self, n_parts: int, links: Links) -> None:
        """Append the other parts' files to this one's, once all are written, and make the workbooks."""
        for folder in map(self._part_folder, range(1, n_parts)):
            for file in filter(Path.is_file, folder.rglob("*")):
                target = self._folder / file.relative_to(folder)
                with naming(target), file.open("rb") as part, target.open("ab") as whole:
                    shutil.copyfileobj(part, whole)
            shutil.rmtree(folder, ignore_errors=True)  # A part with no documents has no folder.
        self._incidents.finish(self._folder, links)
        if self._output.excel:
            self._append(excel.PENDING, b"")
            excel.write_workbook(self._folder, [*rows.EXTRACTION_COLUMNS, *self._carried_titles])

    def _part_folder(self, part: int) -> Path:
        return self._folder / f"part-{part}" if part else self._folder

    def _append(self, name: str, content: bytes) -> None:
        append_bytes(self._part_folder(self._part) / name, content)

    def _append_rows(self, name: str, partition: Partition, table: pl.DataFrame, cells: pl.DataFrame) -> None:
        carried = cells[partition.place(table)] if cells.width else None
        self._append(name, formats.csv_rows(table[self._headers[name]], carried))

    def _write_parquet(self, partition: Partition, events: pl.DataFrame, fillers: pl.DataFrame) -> None:
        documents, entities = partition.documents, partition.entities
        tables = {
            "documents": documents.select("doc_id", "text", "kind", "frames", "metadata"),
            "events": events.select(_EVENTS),
            "arguments": fillers.select(_ARGUMENTS),
            "entities": entities.select(
                documents["doc_id"][partition.place(entities)], pl.exclude("document")
            ),
        }
        for name, table in tables.items():
            part = f"tables/{name}.parquet/part-{documents['document'][0]:07}.parquet"
            write_bytes(self._folder / part, formats.parquet(table))

    def _metadata(self, documents: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
        """For each document, what its rows carry of the user's columns: as JSON, and as cells."""
        values = [json.loads(encoded) for encoded in documents["metadata"]]
        brief = [
            json.dumps({key: metadata[key] for key in metadata if key in self._carried})
            for metadata in values
        ]
        cells = {
            str(at): formats.cells([metadata.get(key) for metadata in values])
            for at, key in enumerate(self._carried)
        }
        return pl.Series(brief), pl.DataFrame(cells)


def _document_lines(documents: pl.DataFrame) -> bytes:
    shares = pl.Series(
        json.dumps({frame: round(share, 4) for frame, share in frames.items() if share >= 5e-5})
        for frames in documents["frames"]
    )
    fields = [pl.col("doc_id").alias("id"), pl.col("text"), pl.col("kind")]
    return formats.json_lines(documents, fields, frames=shares, metadata=documents["metadata"])
