"""What `profinder fill` writes and prints."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from profinder.filling.result import NOT_MEASURED, Estimate, FillResult
from profinder.readers.sheet import Sheet
from profinder.readers.table import CHECKED, is_added
from profinder.report.html import Report
from profinder.report.table import Heading, Line, Scale
from profinder.report.terminal import printable
from profinder.settings.jobs import OutputSettings
from profinder.store.files import write_bytes
from profinder.store.tables import Partition
from profinder.text.parsed import Parsed
from profinder.writers import formats
from profinder.writers.user_workbook import UserWorkbook

FILES = (
    "filled.csv",
    "filled.xlsx",
    "evidence.csv",
    "quality.csv",
    "labels.csv",
    "not_found.csv",
    "type_next.csv",
    "report.html",
)
_SCALES: dict[str, Scale] = {"number": "number", "measure": "number", "date": "date", "time": "time"}
_HEADER = (
    "column",
    "kind",
    "examples",
    "filled",
    "precision",
    "recall",
    "F1",
    "95% interval",
    "commonest value's F1",
)


def write_filled(folder: Path, sheet: Sheet, workbook: UserWorkbook, result: FillResult) -> None:
    marks = result.statuses.marks(result.cells, sheet)
    content, stale = workbook.filled(result, marks)
    write_bytes(folder / "filled.xlsx", content)
    new = {
        name: {**stale.get(name, {}), **result.cells.get(name, {})} for name in (*stale, *result.cells)
    } | marks
    names = list(dict.fromkeys([*sheet.names, *new]))
    filled = [
        [new.get(name, {}).get(at, row.get(name)) for name in names] for at, row in enumerate(sheet.rows)
    ]
    write_bytes(folder / "filled.csv", formats.csv_header(names) + formats.csv_values(filled, whole=True))
    for name, (header, rows) in result.tables.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(rows))


def write_report(
    path: Path, title: str, sheet: Sheet, result: FillResult, parsed: Parsed, assigned: Iterable[Partition]
) -> None:
    """The report, with the filled columns as its table."""
    names, kinds, spans = list(result.cells), result.trained.labels, defaultdict(list)
    for one in result.evidence:
        spans[one.place].append(
            (1 + names.index(one.column), one.start, one.end, round(100 * one.probability))
        )
    headings = [Heading("kind" if "kind" not in names else "kind of document", "category")]
    for estimate in result.estimates:
        scale, quality = (
            _SCALES.get(estimate.kind or "", "category"),
            estimate._asdict() | {"is_trusted": estimate.is_trusted},
        )
        headings.append(
            Heading(estimate.column, scale, separator=result.separators.get(estimate.column), quality=quality)
        )
    report = Report(
        result.trained, headings, parsed.corpus, OutputSettings(), [*names, *filter(is_added, sheet.names)]
    )
    for partition in assigned:
        lines = [
            Line(
                at,
                [kinds.get(kind), *(result.cells[name].get(at, sheet.rows[at].get(name)) for name in names)],
                spans[at],
                [place for place, name in enumerate(names, 1) if at in result.cells[name]],
            )
            for at, kind in partition.documents["document", "kind"].iter_rows()
        ]
        report.add(partition, lines)
    report.write(path, title)


def summary(result: FillResult) -> str:
    """The columns not to trust, all the scores, the typed values that were not found, and what to do next."""
    lines = [f"Don't trust {one.column}: {one.note}." for one in result.estimates if not one.is_trusted]
    table = [list(_HEADER), *map(_line, result.estimates)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines += [""] * bool(lines) + ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines += ["The scores are percentages, by cross-validation on the typed cells. A 0 counts as empty.", ""]
    if result.missing:
        some = ", ".join(f"{m.column} {m.value!r} in {m.doc_id}"[:70] for m in result.missing[:4])
        lines += [f"{len(result.missing)} typed values are not in their texts (not_found.csv): {some}", ""]
    if result.suggestions:
        some = ", ".join(str(suggestion.row) for suggestion in result.suggestions[:10])
        lines += [
            f"To do better, correct these rows in filled.xlsx (type_next.csv has more): {some}.",
            f"Type x under {CHECKED!r} in each row that you have been through, and run fill on that file.",
        ]
    elif not any(result.cells.values()):
        lines += ["No cell was left to fill."]
    return printable("\n".join(lines))


def _line(one: Estimate) -> list[str]:
    start = [one.column, one.kind or "", str(one.examples), str(one.filled)]
    if one.f1 is None:
        return [*start, "", "", NOT_MEASURED, "", ""]
    scores = [f"{score:.0f}" for score in (one.precision, one.recall, one.f1)]
    return [*start, *scores, f"{one.f1_low:.0f} to {one.f1_high:.0f}", f"{one.baseline:.0f}"]
