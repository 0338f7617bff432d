"""Picks a table's text, id and title columns, and makes documents of its rows."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from profinder.errors import ProFinderError, warn_about
from profinder.readers.document import Document
from profinder.readers.table import Record, Table, computed, fold, is_added, is_blank, nested, plain
from profinder.settings.jobs import DataSettings

_PROSE_WORDS = 5
# A column whose texts are this many times shorter than another's, such as captions, is not the text.
_LENGTH_RATIO = 8
_SAMPLE_ROWS = 1000
_TITLES = ("title", "headline", "webtitle")
_MAX_EXACT = 1e15  # Spreadsheets keep fifteen digits.


class Columns:
    """A table with its text, id and title columns, each as all the spellings that its rows use."""

    def __init__(self, table: Table, source: object, options: DataSettings, not_text: Sequence[str] = ()):
        self.table, self.source = table, source
        warn_about(table.left_out, f"rows of {source} hold labels, units or totals, and are left out")
        names, sample = _survey(dict(nested(row)) for row in _rows(table))
        self.texts, ids, self.titles = (
            _named(wanted, names, source) if wanted and sample else []
            for wanted in (options.text_column, options.id_column, options.title_column)
        )
        self.ids = ids or _spellings("id", names) or _spellings("doc_id", names)
        free = [name for name in names if fold(name) not in map(fold, not_text) and not is_added(name)]
        if sample and not self.texts:
            self.texts = _text_columns(sample, [name for name in free if name not in self.titles], source)
        if sample and self.texts[0] not in free:
            raise ProFinderError(f"{self.texts[0]} is the column of text, so it can't be filled.")

    @property
    def choices(self) -> tuple[str, ...]:
        roles = {"text": self.texts, "titles": self.titles, "ids": self.ids}
        chosen = [f"{role} from {names[0]!r:.70}" for role, names in roles.items() if names]
        return (*self.table.choices, *chosen, *([] if self.ids else ["ids by row number"]))

    def documents(self) -> Iterator[Document]:
        """Yields a document for each row. In a table without ids, the caller numbers them."""
        has_ids = bool(self.ids) and any(self._id(dict(nested(row)), 0) for row in _rows(self.table))
        id_above = ""
        for number, row in enumerate(_rows(self.table), start=1):
            fields = dict(nested(row))
            text = self._text(fields, self.texts, number)
            title = self._text(fields, self.titles, number).strip() if self.titles else ""
            if doc_id := self._id(fields, number):
                id_above = doc_id if self.table.is_grid else ""
            elif has_ids:  # Its bare number could be another row's id.
                doc_id = id_above or f"row {number}"
            is_headed = title and not text.lstrip().startswith(title)
            metadata = _without(row, [*self.texts, *self.ids])
            yield Document(doc_id, f"{title}\n\n{text}" if is_headed else text, metadata)

    def _text(self, fields: Record, names: Sequence[str], number: int) -> str:
        text = _first(fields, names)
        if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
            return "\n\n".join(text)
        if isinstance(text, list | dict):
            problem = f"{self.source}: {names[0]} in record {number} is nested data, not text."
            if isinstance(text, dict) and text:
                problem += f" Name a field in it, as in {names[0]}.{next(iter(text))}."
            raise ProFinderError(problem)
        return str(text)

    def _id(self, fields: Record, number: int) -> str:
        doc_id = _first(fields, self.ids)
        if isinstance(doc_id, float) and abs(doc_id) >= _MAX_EXACT and number:
            raise ProFinderError(
                f"{self.source}: the id in record {number} is stored as a number, {doc_id:.14e}, and has"
                " lost its last digits. Store the ids as text, or choose a column with data.id_column=NAME."
            )
        return str(int(doc_id) if isinstance(doc_id, float) and doc_id.is_integer() else doc_id).strip()


def _rows(table: Table) -> Iterator[Record]:
    """Yields the rows that aren't empty, in JSON's types."""
    for record in table.records():
        row = {name: value if isinstance(value, str) else plain(value) for name, value in record.items()}
        if not all(map(is_blank, row.values())):
            yield row


def _first(fields: Record, names: Sequence[str]) -> object:
    return next((computed(fields[name], name) for name in names if not is_blank(fields.get(name))), "")


def _without(row: Record, paths: Sequence[str], prefix: str = "") -> dict[str, object]:
    return {
        name: _without(value, paths, f"{prefix}{name}.") if isinstance(value, dict) else value
        for name, value in row.items()
        if prefix + name not in paths
    }


def _survey(rows: Iterable[Record]) -> tuple[list[str], list[Record]]:
    """Every column's name, and an even sample of the rows."""
    names: dict[str, None] = {}
    sample, stride = [], 1
    for number, row in enumerate(rows):
        names |= dict.fromkeys(row)
        if number % stride == 0:
            sample.append(row)
        if len(sample) == 2 * _SAMPLE_ROWS:
            sample, stride = sample[::2], 2 * stride
    return list(names), sample


def _spellings(wanted: str, names: Sequence[str]) -> list[str]:
    return sorted((name for name in names if fold(name) == fold(wanted)), key=lambda name: name != wanted)


def _named(wanted: str, names: Sequence[str], source: object) -> list[str]:
    if found := _spellings(wanted, names):
        return found
    raise ProFinderError(f"{source} has no column {wanted!r}. Its columns are: {_listed(names)}.")


def _text_columns(sample: Sequence[Record], names: Sequence[str], source: object) -> list[str]:
    if candidates := _spellings("text", names):
        if twice := [name for name in names if name.casefold() == "text (2)"]:
            raise ProFinderError(
                f"{source} has two columns named text. Choose with data.text_column=text or \"'{twice[0]}'\"."
            )
        return candidates
    columns: dict[str, list[str]] = {name: [] for name in names}
    for name, cell in (field for row in sample for field in row.items()):
        if name in columns and isinstance(cell, str) and cell.strip():
            columns[name].append(cell)
    words = {
        name: fmean(len(cell.split()) for cell in cells)
        for name, cells in columns.items()
        if len(set(cells)) > min(20, len(cells) / 10)  # A category with long names repeats itself.
    }
    least = max(_PROSE_WORDS, max(words.values(), default=0) / _LENGTH_RATIO)
    candidates = list(names) if len(names) == 1 else [name for name in words if words[name] >= least]
    candidates = [name for name in candidates if fold(name.rpartition(".")[2]) not in _TITLES] or candidates
    if len(candidates) == 1:
        return candidates
    problem = f"several columns of text ({_listed(candidates)})" if candidates else "no column of sentences"
    raise ProFinderError(f"{source} has {problem}. Choose with data.text_column=NAME from: {_listed(names)}.")


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(" ".join(name.split())[:40] for name in names[:80])
    return f"{shown}, ..." if len(names) > 80 else shown
