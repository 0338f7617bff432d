"""What `profinder fill` writes and prints."""

from collections.abc import Iterable
from pathlib import Path

from profinder.filling.job import Filling
from profinder.readers.sheet import Sheet
from profinder.report.terminal import printable
from profinder.store.files import write_bytes
from profinder.writers import formats
from profinder.writers.workbook import Workbook

FILES = ("filled.csv", "filled.xlsx", "evidence.csv", "quality.csv", "not_found.csv", "type_next.csv")
SURE = 0.8
_SHOWN = 10


def write_filling(folder: Path, sheet: Sheet, filling: Filling) -> None:
    names = list(dict.fromkeys([*sheet.names, *filling.cells]))
    rows = [
        [filling.cells.get(name, {}).get(at, row.get(name)) for name in names]
        for at, row in enumerate(sheet.rows)
    ]
    doubtful = {(own.row - 1, names.index(own.column)) for own in filling.evidence if own.probability < SURE}
    for name, (header, own) in {"filled": (names, rows), **filling.tables}.items():
        write_bytes(folder / f"{name}.csv", formats.csv_header(header) + formats.csv_values(own))
    with Workbook(folder / "filled.xlsx") as book:  # One sheet, so that it can be read as a corpus again.
        book.add("filled", names, rows, doubtful)


def summary(filling: Filling) -> str:
    table = [
        ["column", "kind", "examples", "filled", "precision", "recall", "F1", "commonest value's F1", ""]
    ]
    table += [
        ["" if cell is None else f"{cell:.0f}" if isinstance(cell, float) else str(cell) for cell in own]
        for own in filling.estimates
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines.append("The scores are percentages, by cross-validation on the typed rows.")
    if filling.absent:
        found = _some(f"{own.column} {own.value!r} in {own.doc_id}" for own in filling.absent[:4])
        lines += ["", f"{len(filling.absent)} typed values are not in their texts (not_found.csv): {found}"]
    if filling.suggestions:
        found = _some(own.doc_id for own in filling.suggestions[:_SHOWN])
        lines += [
            "",
            f"To do better, type these rows in your own sheet, and run again (type_next.csv): {found}",
        ]
    else:
        lines += ["", "No row was left to fill."]
    return printable("\n".join(lines))


def _some(items: Iterable[str]) -> str:
    return ", ".join(own[:70] for own in items)
