"""What `profinder fill` writes and prints."""

from pathlib import Path

from profinder.filling.result import NOT_MEASURED, Estimate, FillResult
from profinder.filling.statuses import CHECKED
from profinder.readers.sheet import Sheet
from profinder.report.terminal import printable
from profinder.store.files import write_bytes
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
)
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
    new = result.cells | {
        n: dict(enumerate(m)) for n, m in result.statuses.marks(result.cells, sheet).items()
    }
    names = list(dict.fromkeys([*sheet.names, *new]))
    filled = [
        [new.get(name, {}).get(at, row.get(name)) for name in names] for at, row in enumerate(sheet.rows)
    ]
    write_bytes(folder / "filled.csv", formats.csv_header(names) + formats.csv_values(filled, whole=True))
    for name, (header, rows) in result.tables.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(rows))
    write_bytes(folder / "filled.xlsx", workbook.filled(result))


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
