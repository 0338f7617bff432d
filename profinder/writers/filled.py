"""What `profinder fill` writes and prints."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice
from pathlib import Path

from profinder.filling.result import NOT_MEASURED, Estimate, FillResult
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, is_added
from profinder.report.html import Report
from profinder.report.terminal import printable
from profinder.settings.jobs import OutputSettings
from profinder.store.corpus import Corpus
from profinder.store.files import append_bytes, write_bytes
from profinder.store.tables import Partition
from profinder.writers import formats
from profinder.writers.incident_files import DISTINCT, LINKED, PENDING, TABLE, IncidentFiles
from profinder.writers.user_workbook import UserWorkbook
from profinder.writers.writer import MAX_METADATA

FILES = (
    "filled.csv",
    "filled.xlsx",
    "evidence.csv",
    "offers.csv",
    "changes.csv",
    "quality.csv",
    "labels.csv",
    "not_found.csv",
    "type_next.csv",
    "report.html",
    *LINKED,
)
_HEADER = (
    "column",
    "type",
    "examples",
    "filled",
    "precision",
    "recall",
    "F1",
    "95% interval",
    "commonest value's F1",
)


def write_filled(folder: Path, sheet: Sheet, workbook: UserWorkbook, result: FillResult) -> None:
    marks = result.plan.statuses.marks(result.values, sheet) | result.ids
    content, stale = workbook.filled(result, marks)
    write_bytes(folder / "filled.xlsx", content)
    new = {
        name: {**stale.get(name, {}), **result.values.get(name, {})} for name in (*stale, *result.values)
    } | marks
    names = list(dict.fromkeys([*sheet.names, *new]))
    filled = [
        [new.get(name, {}).get(at, row.get(name)) for name in names] for at, row in enumerate(sheet.rows)
    ]
    write_bytes(folder / "filled.csv", formats.csv_header(names) + formats.csv_values(filled, whole=True))
    for name, (header, rows) in result.tables.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(rows))


def write_table(
    folder: Path, title: str, result: FillResult, corpus: Corpus, assigned: Iterable[Partition]
) -> None:
    """`incidents.csv`, the distinct incidents and the report, as `train` writes them."""
    quality = {one.column: one._asdict() | {"is_trusted": one.is_trusted} for one in result.estimates}
    left_out = [*result.plan.codebook, *filter(is_added, result.sheet.names), *result.ids]
    report = Report(result.table, corpus, OutputSettings(), left_out, quality)
    carried = [name for name, size in corpus.columns.items() if size <= MAX_METADATA and name not in left_out]
    files, rows = (
        IncidentFiles(result.table, carried, by_frame=False),
        groupby(result.rows, lambda row: row.incident.document),
    )
    for partition in assigned:
        its_rows = [row for _, of_text in islice(rows, len(partition.documents)) for row in of_text]
        append_bytes(folder / PENDING, files.pending(partition.documents, its_rows))
        report.add(partition, its_rows)
    files.finish(folder, result.links)
    report.write(folder / "report.html", title)


def summary(result: FillResult) -> str:
    """The columns not to trust, all the scores, the typed values that were not found, and what to do next."""
    lines = [f"Don't trust {one.column}: {one.note}." for one in result.estimates if not one.is_trusted]
    table = [list(_HEADER), *map(_line, result.estimates)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines += [""] * bool(lines) + ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines += ["The scores are percentages, by cross-validation on the typed cells. A 0 counts as empty.", ""]
    lines += [_counted(result), ""]
    if changed := Counter(change.column for change in result.changes):
        counts = ", ".join(f"{name} {n:,}" for name, n in changed.items())
        lines += [f"Guesses that have changed since the last run (changes.csv): {counts}.", ""]
    if result.missing:
        some = ", ".join(f"{m.column} {m.value!r} in {m.doc_id}"[:70] for m in result.missing[:4])
        lines += [f"{len(result.missing)} typed values are not in their texts (not_found.csv): {some}", ""]
    if result.suggestions:
        some = ", ".join(str(suggestion.row) for suggestion in result.suggestions[:10])
        lines += [
            f"To do better, correct these rows in filled.xlsx (type_next.csv has more): {some}.",
            f"Type x under {CHECKED!r} in each row that you have been through, and run fill on that file.",
        ]
    elif not any(result.values.values()):
        lines += ["No cell was left to fill."]
    return printable("\n".join(lines))


def _counted(result: FillResult) -> str:
    ids, n_screened = result.links.ids, sum(not row.incident.is_relevant for row in result.rows)
    several = len({at for at, number in ids if number > 1})
    parts = [
        f"The texts report {len(set(ids.values())):,} distinct incidents ({DISTINCT}).",
        f"Texts that the screen turned down: {n_screened:,}." * bool(n_screened),
        f"Texts with more than one incident: {several:,}. The workbook has the first, and {TABLE} all."
        * bool(several),
    ]
    return " ".join(filter(None, parts))


def _line(one: Estimate) -> list[str]:
    start = [one.column, one.type or "", str(one.examples), str(one.filled)]
    if one.f1 is None:
        return [*start, "", "", NOT_MEASURED, "", ""]
    scores = [f"{score:.0f}" for score in (one.precision, one.recall, one.f1)]
    return [*start, *scores, f"{one.f1_low:.0f} to {one.f1_high:.0f}", f"{one.baseline:.0f}"]
