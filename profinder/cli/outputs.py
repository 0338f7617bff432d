"""Reads a corpus with a trained model, and fills a run's folder."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from profinder.text.parsing import ParsedCorpus
from profinder.report.html import Report
from profinder.extraction.description import describe
from profinder.extraction.assignments import Reading, read
from profinder.extraction.trained import Trained
from profinder.extraction.writer import table_writer
from profinder.store.files import write_json
from profinder.progress import progress


def write_outputs(
    folder: Path,
    trained: Trained,
    corpus: ParsedCorpus,
    *,
    title: str,
    background: bool,
    backend: str = "auto",
    on_reading: Callable[[Reading], None] = lambda reading: None,
) -> dict[str, int]:
    """Write `frames.json`, the tables and the report, in one pass. Returns counts for `metrics.json`."""
    frames, documents = describe(trained), corpus.documents
    report = Report(trained, documents, title=title)
    counts = dict.fromkeys(
        ("documents", "empty_documents", "documents_without_clauses", "clauses", "extractions"), 0
    )
    with (
        table_writer(folder, frames, documents, background=background) as write,
        progress("Extracting", len(documents)) as advance,
    ):
        for reading in read(trained, corpus, backend):
            counts["documents"] += 1
            counts["empty_documents"] += not reading.document.text.strip()
            counts["documents_without_clauses"] += not reading.mentions
            counts["clauses"] += len(reading.mentions)
            counts["extractions"] += write(reading)
            report.add(reading)
            on_reading(reading)
            advance(1)
    for table in (folder / "templates").glob("F*.csv"):  # Left by an earlier run in the same folder.
        if table.stem[1:].isdigit() and table.stem not in trained.ids.frames:
            table.unlink()
    content = [asdict(frame) for frame in frames if not frame.is_background]
    write_json(
        folder / "frames.json",
        {"frames": content, "background": asdict(frames[-1]) if frames[-1].is_background else None},
    )
    report.write(folder / "report.html")
    return counts
