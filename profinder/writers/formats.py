"""Tables as the bytes of CSV files for spreadsheets, of JSON Lines and of Parquet."""

import codecs
import io
import json
from collections.abc import Sequence

import polars as pl

from profinder.readers.table import RUNS_AS_FORMULA, plain
from profinder.readers.tabulation import writable

_MAX_CELL = 32_000  # Excel spills anything over 32,767 characters into the next row.
_HARMLESS = (
    r"\A(-+|[+\-] ?[$\u20ac\u00a3(]?\d[\d .,()%\-]*)\z"  # Dashes, signed numbers and telephone numbers.
)


def inert(cell: pl.Expr, *, whole: bool = False) -> pl.Expr:
    """Text that a spreadsheet shows as it is, and can't run as a formula. Unless `whole`, it fits a cell."""
    is_long = (cell.str.len_chars() > _MAX_CELL) & (not whole)
    is_formula = cell.str.contains(rf"\A{RUNS_AS_FORMULA}") & ~cell.str.contains(_HARMLESS)
    cell = pl.when(is_long).then(cell.str.head(_MAX_CELL) + "\u2026").when(cell != "").then(cell)
    return pl.when(is_formula).then("'" + cell).otherwise(cell)


def cells(values: Sequence[object], *, whole: bool = False) -> pl.Series:
    """The user's own values as inert text. A number needs no guard, whatever its sign and its form."""
    spelled = (json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else v for v in values)
    text = pl.lit(pl.Series([None if v is None else writable(str(v)) for v in spelled], dtype=pl.String))
    is_number = pl.Series([isinstance(value, int | float) for value in values])
    return pl.select(pl.when(is_number).then(text).otherwise(inert(text, whole=whole))).to_series()


def csv_header(columns: Sequence[str]) -> bytes:
    names = pl.select(inert(pl.lit(pl.Series(list(columns))))).transpose()
    return codecs.BOM_UTF8 + csv_inert(names)  # Excel needs the mark to see UTF-8.


def csv_rows(table: pl.DataFrame, as_is: pl.DataFrame | None = None) -> bytes:
    """A table's rows as CSV. `as_is` has further columns, whose text is inert already."""
    cells = {name: pl.nth(at) for at, name in enumerate(table.columns)}  # A name may look like a pattern.
    for name, kind in table.schema.items():
        if kind == pl.String and table[name].null_count() < len(table):
            cells[name] = inert(cells[name])
        elif kind == pl.Boolean:
            cells[name] = cells[name].cast(str).str.to_titlecase()
    safe = table.select(cell.alias(f"column {at}") for at, cell in enumerate(cells.values()))
    return csv_inert(safe if as_is is None else safe.hstack(as_is))


def csv_values(rows: Sequence[Sequence[object]], *, whole: bool = False) -> bytes:
    """Rows of Python values as CSV."""
    return csv_inert(inert_values(rows, whole=whole))


def inert_values(rows: Sequence[Sequence[object]], *, whole: bool = False) -> pl.DataFrame:
    columns = enumerate(zip(*rows, strict=True))
    return pl.DataFrame({str(at): cells(list(map(plain, column)), whole=whole) for at, column in columns})


def csv_inert(table: pl.DataFrame) -> bytes:
    return table.write_csv(include_header=False, line_terminator="\r\n").encode() if len(table) else b""


def json_lines(table: pl.DataFrame, fields: Sequence[pl.Expr], **encoded: pl.Series) -> bytes:
    """An object a row: the `fields`, then values that are `encoded` as JSON already. It is all ASCII, so
    it reads the same in any locale, and by any notion of a line."""
    opened = pl.struct(fields).struct.json_encode().str.head(-1)
    rest = (part for name, values in encoded.items() for part in (pl.lit(f',"{name}":'), pl.lit(values)))
    lines = table.select(pl.concat_str(opened, *rest, pl.lit("}\n")).str.join(""))
    return str(lines.item() if len(table) else "").encode("ascii", "profinder.json")


def parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(content := io.BytesIO(), compression_level=1)
    return content.getvalue()


def _escaped(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error("profinder.json", _escaped)
