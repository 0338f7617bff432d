"""Reads `corrections.csv`, which has the cells that were checked in the report, and finds their rows."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from profinder.errors import ProFinderError, warn_about
from profinder.readers.files import only_table
from profinder.readers.sheet import Sheet
from profinder.readers.table import as_text, fold, unguarded
from profinder.review.record import Record, cell_digest, text_digest
from profinder.settings.jobs import DataSettings
from profinder.text.english.questions import PLACEHOLDER
from profinder.text.english.values import find_values, resolve_date

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?")
Line = Mapping[str, str]


class Correction(NamedTuple):
    """A cell's new value, where None is "not stated", and the typed cell that it `replaces`, if any."""

    column: str
    at: int
    value: object
    replaces: str


def read_corrections(
    path: Path, sheet: Sheet, known: Mapping[str, Collection[int]], records: Sequence[Record]
) -> list[Correction]:
    """The corrections for the columns in `known`, which has each one's typed rows. Later lines win.

    One is passed over if the sheet had it and was corrected again. Any other clash with the sheet is refused.
    """
    finder, titles = _RowFinder(sheet, records), {fold(name): name for name in known}
    found, lost, lines = dict[tuple[str, int], Correction](), list[str](), list(_lines(path))
    for line in lines:
        name, at = titles.get(fold(line["column"])), finder.place(line)
        if name is None or at is None or sheet.is_fixed(at, name):
            lost.append(f"{line['column']} of {line.get('docid') or 'row ' + line.get('row', '')}")
            continue
        value = _typed(_selected(line, sheet, at) or line["value"])
        now, new = as_text(sheet.rows[at].get(name)), as_text(value)
        replaces = line.get("replaces", now or "-")  # A file without that column overrules the sheet.
        if at in known[name] and _digest(now) != _digest(new):
            if "replaces" in line and records[at].typed.get(name) == _digest(new):
                continue
            if not replaces or _digest(replaces) != _digest(now):
                raise ProFinderError(
                    f"{name} in row {sheet.numbers[at]} is {now!r:.60} in the sheet, and {new!r:.60} in"
                    f" {path}. Change one of them, or delete that line of the file."
                )
        found[name, at] = Correction(name, at, value, replaces)
    if lost and len(lost) == len(lines):
        raise ProFinderError(
            f"No line of {path} is for a text of this sheet and a column that is being filled,"
            f" such as {lost[0]:.80}. Is it from another report?"
        )
    warn_about(lost, "corrections were not used, as their text or their column is not being filled")
    return list(found.values())


def _digest(cell: str) -> str:
    return "" if PLACEHOLDER.fullmatch(cell) else cell_digest(cell)


def _lines(path: Path) -> Iterator[Line]:
    """Each line's cells, by their folded titles."""
    if not path.is_file():
        raise ProFinderError(f"There is no file {path}. Move the one that the report downloaded there.")
    with only_table(path, DataSettings(text_column="column")) as table:
        for record in table.records() if table else [{}]:
            line = {fold(title): as_text(unguarded(cell)) for title, cell in record.items()}
            if not ({"column", "value"} <= line.keys() and {"docid", "row"} & line.keys()):
                raise ProFinderError(
                    f"{path} is no file of corrections: it needs the columns doc_id or row, column and value."
                )
            yield line


class _RowFinder:
    """A line's row is the one with its text, wherever that has been sorted to. Failing a text, its id."""

    def __init__(self, sheet: Sheet, records: Sequence[Record]) -> None:
        self._places = defaultdict[tuple[str, str], list[int]](list)
        for at, (document, record) in enumerate(zip(sheet.documents, records, strict=True)):
            keys = [("text", text_digest(document.text)), ("text", record.text), ("docid", document.id)]
            for key in dict.fromkeys([*keys, ("row", str(sheet.numbers[at]))]):
                self._places[key].append(at)

    def place(self, line: Line) -> int | None:
        given = {"text": line.get("textdigest", "").strip("[]"), **{k: line.get(k) for k in ("docid", "row")}}
        places, *others = [self._places[key, value] for key, value in given.items() if value] or [[]]
        for other in others:
            places = [at for at in places if at in other] or places
        return next(iter(places), None)


def _selected(line: Line, sheet: Sheet, at: int) -> str | None:
    """The number or the date in words that were selected in the text, if the column is of such."""
    document, wanted = sheet.documents[at], line.get("selected")
    for value in find_values(line["value"]) if wanted in ("count", "measure", "money", "date") else ():
        if wanted == "date" and value.kind == "date":
            return resolve_date(value.text, document.date, order=document.date_order)
        if wanted != "date" and value.number is not None:
            return as_text(value.number) + (f" {value.unit}" if value.unit and wanted != "count" else "")
    return None


def _typed(text: str) -> object:
    """What a spreadsheet would make of the text."""
    if _NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    with suppress(ValueError):
        return datetime.datetime.strptime(text, "%Y-%m-%d")
    return text or None
