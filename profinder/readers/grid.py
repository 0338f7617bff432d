"""Finds the header in rows of cells as people lay them out, and gives the records under it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from profinder.errors import ProFinderError
from profinder.readers.table import GUESSES, Layout, Table, fold, is_blank, is_prose
from profinder.settings.jobs import DataSettings

Row = Sequence[object]
Lines = Callable[[], Iterable[tuple[int, Row]]]
"""Rows with their numbers in the file, read afresh at each call."""

TITLE_ROWS, FIRST_ROWS = 30, 500
_MAX_NOTES = 3  # The most sentences that are taken for notes above a header, where nothing else tells.
_TEXT_NAMES = (
    "text|narrative|description|comments?|summary|body|content|report|responses?|answers?|details|story|notes?"
    "|message|article|abstract|sentence|review|tweet|post|remarks"
)
_QUESTION = re.compile(
    r"(?is).*[?:]\W*(\(.*\))?$|\W*(\w\d+\W+)?(please|describe|tell us|explain|in your own)\b"
)
_TOTAL = re.compile(r"(?i)\W*(grand |overall |sub-? ?)?totals?\W*")
_SUMMARY = re.compile(r"(?i)\W*(([\w/-]+ ){0,2}(sub)?totals?\b.{0,30}|sum|average|mean|median|count)\W*")


def table(
    lines: Lines,
    source: object,
    options: DataSettings,
    title: str = "filled",
    *,
    ragged_is_error: bool = False,
) -> Table:
    """The records under the header, without empty rows and columns."""

    def filled() -> Iterator[tuple[int, Row]]:
        """The rows that aren't empty, nor the Markdown fence around a table that was copied from a chat."""
        return ((line, row) for line, row in lines() if not all(map(is_blank, row)) and row[0] != "```")

    top = list(islice(filled(), FIRST_ROWS))
    rows = [row for _, row in top]
    found = _find_text_column(rows, options)
    finder = _HeaderFinder(rows, *found, options) if found else None
    at, first = _find_header(top, finder, source, options)
    header: Row = top[at][1] if at >= 0 else ()
    left_out = dict(top[at + 1 : first])
    if finder and header and first < len(top) and finder.holds_units(top[first][1]):
        left_out.update([top[first]])

    def body() -> Iterator[tuple[int, Row]]:
        for line, row in islice(filled(), first, None):
            if row != header and line not in left_out:  # Pasted parts repeat the header.
                yield line, row

    used: set[int] = set()
    for line, row in chain([(0, header)], body()):
        if header and ragged_is_error and not all(map(is_blank, row[len(header) :])):
            raise ProFinderError(
                f"{source}, line {line}: {len(row)} cells under a header of {len(header)}."
                " Put quotation marks around any text that contains the separator."
            )
        if line and finder and _is_total(row, finder.column):
            left_out[line] = row
        else:
            used.update(column for column, cell in enumerate(row) if not is_blank(cell))
    above = top[at - 1][1] if at > 0 and _count_filled(top[at - 1][1]) > 1 else ()
    labels = [_cell(above, c) if is_blank(cell) else cell for c, cell in enumerate(header)]
    names = {c: name for c, name in enumerate(_names(labels, max(used, default=0) + 1)) if c in used}
    choices = [f"header in row {top[at][0]}" if at >= 0 else "no header"]
    choices += [f"data from row {top[first][0]}"] if at + 1 < first < len(top) else []

    def numbers(wanted: Iterable[int]) -> list[int]:
        """The rows of a spreadsheet, where a cell of several lines is in one, that start at these lines."""
        of_line = {line: number for number, (line, _) in enumerate(lines(), 1)}
        return [of_line[line] for line in wanted]

    header_number = next(n for n, (line, _) in enumerate(lines(), 1) if line == top[at][0]) if at >= 0 else 0
    columns = {name: c for c, name in names.items()}
    return Table(
        lambda: ({name: _cell(row, c) for c, name in names.items()} for _, row in body()),
        tuple(choices),
        True,
        tuple(f"row {line} ({_filled_cells(row)[0]!r:.40})" for line, row in left_out.items()),
        (Layout(title, header_number, columns, lambda: numbers(line for line, _ in body())),),
        ((title, lambda: (row for _, row in lines())),),
    )


def _find_header(
    top: Sequence[tuple[int, Row]], finder: "_HeaderFinder | None", source: object, options: DataSettings
) -> tuple[int, int]:
    """The indices in `top` of the header (-1 for none) and of the first row of data."""
    # A filled sheet's header is known, and need not be where the first run was told to find it.
    if own := [at for at, (_, row) in enumerate(top[:TITLE_ROWS]) if GUESSES in row]:
        return own[0], finder.first_after(own[0]) if finder else own[0] + 1
    if options.header == 0 or not top:
        return -1, 0
    if options.header is not None:
        if options.header not in (numbers := [line for line, _ in top]):
            raise ProFinderError(f"data.header is {options.header}, but that row of {source} is empty.")
        return numbers.index(options.header), numbers.index(options.header) + 1
    rows = [row for _, row in top]
    if finder is None:
        widths = [_count_filled(row) for row in rows[:TITLE_ROWS]]
        return widths.index(max(widths)), widths.index(max(widths)) + 1
    if (at := finder.header()) is None:
        line, row = top[finder.wide_rows[0]]
        raise ProFinderError(
            f"{source}: row {line} ({str(row[finder.column])!r:.60}) could be the header, or the first text."
            f" Set data.header={line} if it is the header, or data.header=0 if there is none."
        )
    first = finder.first_after(at) if at >= 0 else 0
    # Titles of groups are fewer than the titles under them.
    return max(range(at, first), key=lambda row: _count_names(rows[row])) if at >= 0 else at, first


def _find_text_column(rows: Sequence[Row], options: DataSettings) -> tuple[int, list[int]] | None:
    """The text column's index, and those of the first rows that fill it and are wider than a title."""
    wanted = fold(options.text_column or "text")
    least = min(2, max(map(_count_filled, rows[:TITLE_ROWS]), default=0))
    wide = {at: row for at, row in enumerate(rows) if _count_filled(row) >= least}
    top = {at: row for at, row in wide.items() if at < TITLE_ROWS}
    named = [c for row in top.values() for c, cell in enumerate(row) if fold(cell) == wanted]
    prose = Counter(c for row in wide.values() for c, cell in enumerate(row) if is_prose(cell))
    most = [c for c, _ in prose.most_common(1)]
    if not (columns := named + most if options.text_column else most + named):
        return None
    filled = [at for at, row in top.items() if not is_blank(_cell(row, columns[0]))]
    return (columns[0], filled) if filled else None


class _HeaderFinder:
    """Tells names from data, by what the rows that have a sentence hold in their other columns.

    Attributes:
        column: The index of the text column.
        wide_rows: The first rows that could be a header.
        names: The column names that only a header has.
        shapes: For each column that mostly has digits, how its cells are written.
        categories: For each column that repeats its values, their counts.
    """

    def __init__(self, rows: Sequence[Row], column: int, wide_rows: list[int], options: DataSettings) -> None:
        self.rows, self.column, self.wide_rows = rows, column, wide_rows
        self.names = {fold(options.text_column or "text"), fold(options.id_column or "id"), "docid"}
        self.shapes, self.categories = dict[int, Counter[str]](), dict[int, Counter[str]]()
        texts = [row for row in rows if not is_blank(_cell(row, column))]
        body = [row for row in texts if _is_sentence(row[column]) and not _QUESTION.match(str(row[column]))]
        for c, values in enumerate(zip_longest(*body or texts[1:])):
            cells = [str(cell) for cell in values if c != column and not is_blank(cell)]
            if cells and 2 * len(numbers := [cell for cell in cells if re.search(r"\d", cell)]) >= len(cells):
                self.shapes[c] = Counter(map(_shape, numbers))
            elif len(set(cells)) < len(cells):
                self.categories[c] = Counter(cells)

    def header(self) -> int | None:
        """The header's index: -1 where the data starts at once, and None where that can't be told."""
        candidates: list[int] = []
        sentences = 0
        for at in self.wide_rows:
            row, text = self.rows[at], str(self.rows[at][self.column]).strip()
            like, unlike = self._likeness(row)
            if self._is_named(row) and not (like and sentences):
                return at
            if (like and (like >= unlike or _is_sentence(text))) or sentences >= _MAX_NOTES:
                break
            is_first = not (sentences or candidates)
            if _QUESTION.match(text) and (unlike or (is_first and self._questions_are_rare())):
                candidates.append(at)
            elif _is_sentence(text):
                sentences += 1
            elif unlike or (is_first and _is_label(text)):
                candidates.append(at)
            elif is_first:
                return None
        # A header is all words, and titles above it are narrower.
        return max(reversed(candidates), key=lambda at: sum(map(_is_name, self.rows[at])), default=-1)

    def first_after(self, header: int) -> int:
        """The index of the first row of data."""
        later = range(header + 1, len(self.rows))
        return next(
            (at for at in later if not self._continues(self.rows[header], self.rows[at])), len(self.rows)
        )

    def _continues(self, header: Row, row: Row) -> bool:
        """Whether `row` is a further row of the header, with units or with a survey's questions."""
        like, unlike = self._likeness(row)
        text = str(_cell(row, self.column) or "").strip()
        echoes = any(fold(a) == fold(b) for a, b in zip(header, row, strict=False) if not is_blank(a))
        is_aside = text.startswith(("(", "[", '{"ImportId"')) and text.endswith((")", "]", "}"))
        is_label = not _is_sentence(text) or bool(_QUESTION.match(text))
        is_relabelled = unlike > 0 and is_label and bool(text)
        return not like and (echoes or (is_aside and not is_prose(text)) or is_relabelled)

    def holds_units(self, row: Row) -> bool:
        """Whether the row has no text, and only short labels, some of them where the data has numbers."""
        like, unlike = self._likeness(row)
        has_text = re.search(r"\w", str(_cell(row, self.column) or ""))
        are_labels = all(len(cell.split()) < 4 and not cell[0].isdigit() for cell in _filled_cells(row))
        return unlike > like and are_labels and not has_text

    def _is_named(self, row: Row) -> bool:
        text = fold(row[self.column])
        if re.fullmatch(_TEXT_NAMES, text) and all(_is_name(cell) for cell in row if not is_blank(cell)):
            return True
        return text in self.names or any(fold(cell) in self.names - {"text"} for cell in row)

    def _likeness(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells, its text aside, are like the data's, and how many are unlike it."""
        cells = {c: str(cell) for c, cell in enumerate(row) if not is_blank(cell)}
        itself = int(_is_sentence(_cell(row, self.column)))  # It may be among those that were counted.
        numbers = [self.shapes[c][_shape(cell)] for c, cell in cells.items() if c in self.shapes]
        words = [self.categories[c][cell] > itself for c, cell in cells.items() if c in self.categories]
        has_only_new_words = bool(words) and not (numbers or any(words) or itself)
        return sum(map(bool, numbers)) + sum(words), 1 if has_only_new_words else numbers.count(0)

    def _questions_are_rare(self) -> bool:
        questions = [row for row in self.rows[1:] if _QUESTION.match(str(_cell(row, self.column)))]
        return 5 * len(questions) < len(self.rows)


def _is_total(row: Row, text_column: int) -> bool:
    """Whether the row has a label such as Total, and no text. A text can be "Total loss" or "Average"."""
    text = str(_cell(row, text_column) or "").strip()
    if len(text) > 30 or not (cells := _filled_cells(row)):
        return False
    if text == cells[0]:
        return bool(_TOTAL.fullmatch(text))
    is_count = re.fullmatch(r"[\W\d]*|\d[\d,]* [a-z]+s", text)
    return bool(is_count and _SUMMARY.fullmatch(cells[0]))


def _filled_cells(row: Row) -> list[str]:
    return [str(cell).strip() for cell in row if not is_blank(cell)]


def _shape(cell: str) -> str:
    """The cell's pattern of digits and words. A short code keeps its letters, so that Q1 is not like r1."""
    spelled = re.sub(r"\d[\d.,]*", "9", cell.strip().lstrip("-"))
    return spelled if len(spelled) < 4 else re.sub(r"\w+", "a", spelled) + ("9" if "9" in spelled else "")


def _cell(row: Row, column: int) -> object:
    return row[column] if column < len(row) else None


def _count_filled(row: Row) -> int:
    return sum(not is_blank(cell) for cell in row)


def _count_names(row: Row) -> int:
    return len({fold(cell) for cell in row if _is_name(cell) and len(str(cell)) < 60})


def _is_sentence(cell: object) -> bool:
    return isinstance(cell, str) and (
        (is_prose(cell) and len(cell) > 60) or bool(re.search(r"\w[.!]\W*$", cell))
    )


def _is_label(text: str) -> bool:
    return len(text.split()) <= 2 or bool(re.search(rf"(?i)\b({_TEXT_NAMES})\b|^(what|how|why)\b", text))


def _is_name(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip()[:1].isalpha()


def _names(header: Row, width: int) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for column in range(width):
        name = f"column_{column + 1}" if is_blank(_cell(header, column)) else str(header[column]).strip()
        seen[fold(name)] += 1
        yield name if seen[fold(name)] == 1 else f"{name} ({seen[fold(name)]})"
