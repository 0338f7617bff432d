"""Reads CSV, TSV and Excel files as people save them: titles above the header, gaps, any separator."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.columns import Records, fold, is_blank, is_prose
from profinder.readers.decoding import open_text
from profinder.readers.limits import MAX_CHARACTERS, check_bytes

Row = Sequence[object]

_SEPARATORS = ("\t", ";", ",", "|")
_NO_SEPARATOR = "\x1f"
_TITLE_ROWS, _FIRST_ROWS = 30, 500


def read_delimited(path: Path, text_column: str | None) -> Records:
    with open_text(path) as file:
        start = file.read(1_000_000)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    separator = _separator(start)
    # Spaces after the separators are layout only if even the header has them. Otherwise they are the
    # text's own, and offsets count them.
    is_spaced = not re.search(rf'{re.escape(separator)}(?:[^\W\d]|"[^"])', start)

    def quoted() -> Iterator[tuple[int, Row]]:
        with open_text(path) as file:
            reader, line = csv.reader(file, delimiter=separator, skipinitialspace=is_spaced, strict=True), 1
            try:
                for row in reader:
                    yield line, row
                    line = reader.line_num + 1
            except csv.Error as error:
                raise ProFinderError(
                    f"{path}, line {line}: a quotation mark is unpaired ({error})."
                ) from error

    def unquoted() -> Iterator[tuple[int, Row]]:
        with open_text(path) as file:
            yield from enumerate((row.rstrip("\r\n").split(separator) for row in file), 1)

    lines = quoted
    try:
        deque(quoted(), maxlen=0)
    except ProFinderError:
        if separator not in ("\t", _NO_SEPARATOR):
            raise
        lines = unquoted  # Plain TSV has no quoting, so a text may begin with a quotation mark.
    return _records(lines, path, text_column, ragged_is_error=True)


def read_workbook(path: Path, text_column: str | None, sheet: str | None) -> Records:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            check_bytes(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # It warns about styles.
            grids = {}
            for tab in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                tab.reset_dimensions()  # Some programs record them wrongly.
                grids[tab.title] = [
                    [unescape(c) if isinstance(c, str) else c for c in row] for row in tab.values
                ]
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ProFinderError(
            f"{path} is damaged, locked with a password, or not an .xlsx workbook."
        ) from error

    if sheet is not None:
        chosen = [title for title in grids if fold(title) == fold(sheet)]
    else:
        # A cover sheet or a page of notes has a few sentences; the data has many more.
        prose = {title: sum(any(map(is_prose, row)) for row in rows) for title, rows in grids.items()}
        chosen = [title for title in grids if prose[title] * 4 >= max(prose.values())]
        chosen = [title for title in chosen if any(map(any, grids[title]))] or chosen[:1]
    if len(chosen) != 1:
        problem = "several sheets of text" if chosen else f"no sheet {sheet!r}"
        raise ProFinderError(f"{path} has {problem}. Choose with data.sheet=NAME from: {', '.join(grids)}.")
    return _records(lambda: enumerate(grids[chosen[0]], 1), path, text_column, ragged_is_error=False)


def _separator(text: str) -> str:
    """The one that cuts a row of short names, and most rows under it, into equally many cells."""

    def fit(separator: str) -> tuple[float, int]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, _FIRST_ROWS) if not all(map(is_blank, row))]
        widths = Counter(len(row) for row in rows)
        names = [len(row) for row in rows[:_TITLE_ROWS] if not any(map(is_prose, row))]
        shares = [
            (widths[w] / len(rows), w) for w in widths if w > 1 and (w in names or widths[w] == len(rows))
        ]
        return max(shares, default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[1] else _NO_SEPARATOR


def _records(
    lines: Callable[[], Iterable[tuple[int, Row]]],
    path: Path,
    text_column: str | None,
    *,
    ragged_is_error: bool,
) -> Records:
    def filled() -> Iterator[tuple[int, Row]]:
        return ((line, row) for line, row in lines() if not all(map(is_blank, row)))

    top = [row for _, row in islice(filled(), _FIRST_ROWS)]
    at = _header(top, text_column) if top else -1
    header: Row = top[at] if at >= 0 else ()

    def body() -> Iterator[tuple[int, Row]]:
        return (own for own in islice(filled(), at + 1, None) if own[1] != header)  # Pasted parts repeat it.

    used: set[int] = set()
    for line, row in chain([(0, header)], body()):
        if header and ragged_is_error and not all(map(is_blank, row[len(header) :])):
            raise ProFinderError(
                f"{path}, line {line}: {len(row)} cells under a header of {len(header)}."
                " Put quotation marks around any text that contains the separator."
            )
        used.update(column for column, cell in enumerate(row) if not is_blank(cell))
    names = {c: name for c, name in enumerate(_names(header, max(used, default=0) + 1)) if c in used}
    return lambda: (
        {name: row[c] if c < len(row) else None for c, name in names.items()} for _, row in body()
    )


def _header(rows: Sequence[Row], text_column: str | None) -> int:
    """The header's position, or -1 where the data starts at once."""
    top = rows[:_TITLE_ROWS]
    filled = [sum(not is_blank(cell) for cell in row) for row in top]
    wide = [at for at in range(len(top)) if filled[at] >= min(2, max(filled))]
    for at in wide:
        if fold(text_column or "text") in map(fold, top[at]):
            return at
    # The data starts at the first wide row with a sentence where most of the sentences are.
    prose = Counter(column for row in rows for column, cell in enumerate(row) if is_prose(cell))
    if not prose:
        return filled.index(max(filled))
    [(column, _)] = prose.most_common(1)
    first = next((at for at in wide if column < len(top[at]) and _is_sentence(top[at][column])), len(top))
    above = [at for at in wide if at < first and column < len(top[at]) and not is_blank(top[at][column])]
    # A header is all words, and titles above it are narrower.
    return max(above, key=lambda at: sum(map(_is_name, top[at])), default=-1)


def _is_sentence(cell: object) -> bool:
    return is_prose(cell) and (len(str(cell)) > 60 or str(cell).rstrip().endswith("."))


def _is_name(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip()[:1].isalpha()


def _names(header: Row, width: int) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for column in range(width):
        unnamed = column >= len(header) or is_blank(header[column])
        name = f"column_{column + 1}" if unnamed else str(header[column]).strip()
        seen[fold(name)] += 1
        yield name if seen[fold(name)] == 1 else f"{name} ({seen[fold(name)]})"
