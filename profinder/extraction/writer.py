"""Streams readings into a run's tables. No file appears until all of them are whole."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from profinder.readers.document import Document
from profinder.extraction import rows
from profinder.extraction.description import Frame, names_by_id
from profinder.extraction.assignments import Reading
from profinder.store.files import atomic

_MAX_CELL = 32_000  # Excel spills anything over 32,767 characters into the next row.
_FORMULA = re.compile(r"(?!-\d+\.?\d*\Z)(\s*[=+\-@]|[\t\r])")  # A negative number is only a number.


@contextmanager
def table_writer(
    folder: Path, frames: Sequence[Frame], documents: Sequence[Document], *, background: bool
) -> Iterator[Callable[[Reading], int]]:
    """Yield a function that writes one document's rows, and returns the number of its extractions."""
    names, content = names_by_id(frames), {frame.id: frame for frame in frames if not frame.is_background}
    slots = {key: list(dict.fromkeys(rows.slot_columns(frame).values())) for key, frame in content.items()}
    all_slots = [column for columns in slots.values() for column in columns]
    own = (*rows.EXTRACTION_COLUMNS, *rows.TEMPLATE_COLUMNS, *all_slots)
    carried = rows.metadata_columns(documents, own)

    with ExitStack() as stack:

        def opened(name: str, encoding: str = "utf-8") -> TextIO:
            scratch = stack.enter_context(atomic(folder / name))
            return stack.enter_context(scratch.open("w", encoding=encoding, errors="replace", newline=""))

        def table(name: str, columns: Sequence[str]) -> Callable[[Mapping[str, object], list[object]], None]:
            writer = csv.writer(opened(name, "utf-8-sig"))  # Excel needs the BOM to see UTF-8.
            writer.writerow(map(inert, [*columns, *carried.values()]))
            return lambda row, metadata: writer.writerow(
                [inert(cell) if type(cell) is str else cell for cell in map(row.get, columns)] + metadata
            )

        lines, texts = opened("extractions.jsonl"), opened("documents.jsonl")
        extractions = table("extractions.csv", rows.EXTRACTION_COLUMNS)
        templates = table("templates.csv", [*rows.TEMPLATE_COLUMNS, *all_slots])
        by_frame = {
            key: table(f"templates/{key}.csv", [*rows.TEMPLATE_COLUMNS, *slots[key]]) for key in content
        }

        def write(reading: Reading) -> int:
            document = reading.document
            metadata = [inert(document.metadata.get(key)) for key in carried]
            brief = {key: value for key, value in document.metadata.items() if key in carried}
            shares = {frame: round(share, 4) for frame, share in reading.shares.items() if share >= 5e-5}
            entry = {
                "id": document.id,
                "text": document.text,
                "frames": shares,
                "metadata": document.metadata,
            }
            texts.write(json.dumps(entry) + "\n")
            found = list(rows.extraction_rows(reading, names, background=background))
            for row in found:
                lines.write(json.dumps(row | {"metadata": brief}) + "\n")
                extractions(rows.flattened(row), metadata)
            for row in rows.template_rows(reading, content):
                templates(row, metadata)
                by_frame[row["frame"]](row, metadata)
            return len(found)

        yield write


def inert(value: object) -> object:
    """A cell that a spreadsheet shows as it is, and can't run as a formula."""
    if not isinstance(value, str):
        return inert(json.dumps(value, ensure_ascii=False)) if isinstance(value, list | dict) else value
    if len(value) > _MAX_CELL:
        value = value[:_MAX_CELL] + "\u2026"
    return "'" + value if _FORMULA.match(value) else value
