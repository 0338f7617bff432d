"""The extractions for Excel, which shows only so many rows of a CSV file, and takes some ids for numbers."""

import warnings
from pathlib import Path

import polars as pl

from profinder.errors import ProFinderWarning, warn_about
from profinder.writers.workbook import MOST_ROWS, Workbook, unpack_row

WORKBOOK, PENDING = "extractions.xlsx", "extraction-rows"

# A leading zero, too many digits, an exponent, a trailing zero, or a date.
_CHANGED = r"^(0\d+|\d{12,}|\d+[eE]\d+|\d+\.\d*0|\d{1,2}[-/]\d{1,2})$"
_ADVICE = f"output.excel=true also writes {WORKBOOK}, which it opens whole and unchanged"


def write_workbook(folder: Path, header: list[str]) -> None:
    """Write `extractions.xlsx` from the rows that wait in the folder's file `PENDING`."""
    with Workbook(folder / WORKBOOK) as book, (folder / PENDING).open("rb") as lines:
        book.add("Extractions", header, map(unpack_row, lines))
    (folder / PENDING).unlink()


def warn_about_csv(ids: pl.Series, n_rows: int) -> None:
    warn_about(
        ids.filter(ids.str.contains(_CHANGED)).to_list(),
        f"ids would be changed by Excel as it opens the CSV files ({_ADVICE})",
    )
    if n_rows > MOST_ROWS:
        message = f"extractions.csv has {n_rows:,} rows, and Excel stops at {MOST_ROWS:,} ({_ADVICE})."
        warnings.warn(message, ProFinderWarning, stacklevel=2)
