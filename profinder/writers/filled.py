"""What `profinder fill` writes and prints."""

from pathlib import Path

from profinder.filling.job import FillResult
from profinder.readers.sheet import Sheet
from profinder.report.terminal import printable
from profinder.store.files import write_bytes
from profinder.writers import formats
from profinder.writers.workbook import Workbook

FILES = ("filled.csv", "filled.xlsx", "evidence.csv", "quality.csv", "not_found.csv", "type_next.csv")
SHADED_BELOW = 0.8
_HEADER = ("column", "kind", "examples", "filled", "precision", "recall", "F1", "commonest value's F1", "")


def write_filled(folder: Path, sheet: Sheet, result: FillResult) -> None:
    names = list(dict.fromkeys([*sheet.names, *result.cells]))
    filled = [
        [result.cells.get(name, {}).get(at, row.get(name)) for name in names]
        for at, row in enumerate(sheet.rows)
    ]
    for name, (header, rows) in {"filled": (names, filled), **result.tables}.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(rows))
    doubtful = {(e.row - 1, names.index(e.column)) for e in result.evidence if e.probability < SHADED_BELOW}
    with Workbook(folder / "filled.xlsx") as book:  # One sheet, so that it can be read as a corpus again.
        book.add("filled", names, filled, doubtful)


def summary(result: FillResult) -> str:
    """The columns' scores, the typed values that were not found, and the rows to type next."""
    table = [list(_HEADER)] + [
        ["" if cell is None else f"{cell:.0f}" if isinstance(cell, float) else str(cell) for cell in estimate]
        for estimate in result.estimates
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines += ["The scores are percentages, by cross-validation on the typed rows.", ""]
    if result.missing:
        some = ", ".join(f"{m.column} {m.value!r} in {m.doc_id}"[:70] for m in result.missing[:4])
        lines += [f"{len(result.missing)} typed values are not in their texts (not_found.csv): {some}", ""]
    if result.suggestions:
        some = ", ".join(suggestion.doc_id[:70] for suggestion in result.suggestions[:10])
        lines += [f"To do better, type these rows in your own sheet, and run again (type_next.csv): {some}"]
    else:
        lines += ["No row was left to fill."]
    return printable("\n".join(lines))
