"""Reads a codebook from a YAML file, a sheet or a dict. A slip is named by its line."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, get_args

import yaml
from pydantic import ValidationError

from profinder.errors import ProFinderError
from profinder.readers.column_spec import NOTHING, ColumnSpec, ColumnType
from profinder.readers.decoding import read_text
from profinder.readers.delimited import read_delimited
from profinder.readers.table import as_text, fold
from profinder.readers.workbooks import read_tabs
from profinder.settings.jobs import DataSettings

_DELIMITED, _WORKBOOKS = (".csv", ".tsv"), (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".yaml", ".yml", *_DELIMITED, *_WORKBOOKS)
_KEYS = tuple(key for key in ColumnSpec.model_fields if key != "induced")
# What analysts call a codebook's own columns, the surest first.
_HEADINGS = {
    "title": "column columnname variable variablename field fieldname title name header",
    "question": "question prompt definition description",
    "type": "type datatype variabletype",
    "unit": "unit units",
    "labels": "labels categories values codes options choices allowedvalues valuelabels",
    "many": "many multiple",
    "screen": "screen",
}
_QUESTION_MARK = "\ue000"  # PyYAML stops at one between braces, though YAML allows it.
_QUOTE = 'Put a text that has a comma, a colon or a # in quotes, as in "slips, trips and falls"'


class _Entry(NamedTuple):
    """One column as it was written. `places` has the line of each key, and under "" that of the title."""

    title: str
    keys: Any
    places: Mapping[str, str]


def read_codebook(source: str | os.PathLike[str] | Mapping[Any, Any]) -> dict[str, ColumnSpec]:
    """Each column's entry, by its title."""
    entries: Iterable[_Entry]
    if isinstance(source, Mapping):
        name, entries = (
            "The codebook",
            [_Entry(str(t), keys, {"": "The codebook"}) for t, keys in source.items()],
        )
    else:
        name, path = os.fspath(source), Path(source).expanduser()
        if not path.is_file():
            raise ProFinderError(f"There is no codebook {path}.")
        entries = _of_sheet(path) if path.suffix.lower() in (*_DELIMITED, *_WORKBOOKS) else _YamlFile(path)
    codebook = dict[str, ColumnSpec]()
    for entry in entries:
        if fold(entry.title) in map(fold, codebook):
            raise ProFinderError(f"{entry.places['']}: the column {entry.title} is there twice.")
        codebook[entry.title.strip()] = _spec(entry)
    if not codebook:
        raise ProFinderError(f"{name} must have a line for each column, as in `killed: {{type: count}}`.")
    return codebook


def _spec(entry: _Entry) -> ColumnSpec:
    keys = {"question": entry.keys} if isinstance(entry.keys, str) else entry.keys or {}
    if not isinstance(keys, Mapping):
        raise ProFinderError(
            f"{entry.places['']}: {entry.title} must have a question, or some of the keys {', '.join(_KEYS)}."
        )
    keys = {str(key).strip().lower(): value for key, value in keys.items()}
    for key in (key for key in keys if key not in ColumnSpec.model_fields):
        close = get_close_matches(key, _KEYS, n=1)
        hint = f" Did you mean {close[0]}?" if close else f" {_QUOTE}." * (keys[key] == "")
        raise ProFinderError(
            f"{entry.places.get(key, entry.places[''])}: {entry.title} has no key {key!r}."
            f"{hint} The keys are {', '.join(_KEYS)}."
        )
    try:
        given = {key: value for key, value in keys.items() if value not in NOTHING}
        return ColumnSpec.model_validate(given).as_edited()
    except ValidationError as error:
        first = error.errors()[0]
        at = [str(key) for key in first["loc"][:1]]
        cause = first.get("ctx", {}).get("error") or f"{first['msg']}; got {first['input']!r:.60}"
        place = entry.places.get("".join(at), entry.places[""])
        raise ProFinderError(f"{place}: {'.'.join([entry.title, *at])}: {cause}.") from None


class _YamlFile:
    """A file's entries. It refuses what is valid YAML, but is not what its writer meant."""

    def __init__(self, path: Path) -> None:
        self._path, self._text = path, re.sub(r"(?<=\S)\?", _QUESTION_MARK, read_text(path))

    def __iter__(self) -> Iterator[_Entry]:
        try:
            root = yaml.compose(self._text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            is_unclosed = re.search("flow|quoted", error.context or "")
            mark = error.context_mark if is_unclosed else error.problem_mark
            raise ProFinderError(
                f"{self._place(mark)} is not valid YAML. Indent with spaces, and close each bracket."
                f" {_QUOTE}."
            ) from None
        except yaml.YAMLError as error:
            raise ProFinderError(f"{self._path} is not valid YAML: {error}") from None
        for title, node in root.value if isinstance(root, yaml.MappingNode) else ():
            keys = [key for key, _ in node.value] if isinstance(node, yaml.MappingNode) else []
            places = {str(key.value).lower(): self._place(key.start_mark) for key in keys}
            entry = _Entry(
                str(self._read(title)), self._read(node), {"": self._place(title.start_mark), **places}
            )
            if _is_a_key(entry):
                raise ProFinderError(f"{entry.places['']}: indent {entry.title!r} under its column's title.")
            yield entry

    def _read(self, node: yaml.Node, key: str = "") -> Any:
        """Everything stays text: a label "no" is not false."""
        if isinstance(node, yaml.SequenceNode):
            return [self._read(item) for item in node.value]
        if isinstance(node, yaml.ScalarNode):
            text, rest = node.value, self._text[node.end_mark.index :].partition("\n")[0]
            if not (
                node.style or text.endswith(_QUESTION_MARK) or key in ("type", "unit", "many", "screen")
            ) and re.match(rf" (#\w|# of\b|#.*{_QUESTION_MARK}\s*$)", rest):
                raise ProFinderError(
                    f"{self._place(node.end_mark)}: YAML drops all that follows a #. {_QUOTE}."
                )
            return text.replace(_QUESTION_MARK, "?")
        found = dict[str, Any]()
        for name_node, value in node.value:
            name, place = str(self._read(name_node)), self._place(name_node.start_mark)
            if name.lower() in map(str.lower, found):
                raise ProFinderError(f"{place}: {name!r} is there twice.")
            has_colon = self._text[name_node.end_mark.index :].lstrip(" ").startswith(":")
            if key == "labels" and not has_colon and any(found.values()):
                raise ProFinderError(f"{place}: {name!r} would be a label of its own. {_QUOTE}.")
            found[name] = self._read(value, name.lower())
        return found

    def _place(self, mark: Any) -> str:
        return f"{self._path}, line {mark.line + 1}"


def _is_a_key(entry: _Entry) -> bool:
    """Whether a column titled "type", say, is really a key of the column above it."""
    title, value = entry.title.lower(), entry.keys
    if title == "labels" and isinstance(value, dict):
        return not value.keys() & set(_KEYS)
    if title == "type":
        return fold(value).replace("/", "") in map(fold, get_args(ColumnType))
    if title == "screen" and isinstance(value, str):
        return value.lower() in ("true", "false", "yes", "no")
    is_question = isinstance(value, str) and value.endswith("?") and title != "question"
    return title in _KEYS and bool(value) and not isinstance(value, dict) and not is_question


def _of_sheet(path: Path) -> Iterator[_Entry]:
    """The entries under the first header of a codebook. A row with labels alone adds to the one above it."""
    if path.suffix.lower() in _DELIMITED:
        tabs = [list(rows()) for _, rows in read_delimited(path, DataSettings(header=0)).tabs]
    else:
        tabs = [list(tab.rows) for tab in read_tabs(path)]
    for rows in tabs:
        cells = [list(map(as_text, row)) for row in rows]
        for at, row in enumerate(cells):
            if "title" in (columns := _headings(row)) and (len(columns) > 1 or sum(map(bool, row)) == 1):
                return _under_header(path, columns, enumerate(cells[at + 1 :], at + 2))
    raise ProFinderError(
        f"{path} has no codebook's header. Give it a row for each column to fill, under the titles"
        f" column, {', '.join(_KEYS)}."
    )


def _headings(row: list[str]) -> dict[str, int]:
    folded = [fold(cell).rstrip("?:") for cell in row]
    found = {key: [folded.index(n) for n in names.split() if n in folded] for key, names in _HEADINGS.items()}
    return {key: columns[0] for key, columns in found.items() if columns}


def _under_header(
    path: Path, columns: dict[str, int], rows: Iterable[tuple[int, list[str]]]
) -> Iterator[_Entry]:
    entries = list[_Entry]()
    for number, row in rows:
        keys, place = (
            {key: row[at] for key, at in columns.items() if at < len(row) and row[at]},
            f"{path}, row {number}",
        )
        keys |= {key: "yes" for key in ("many", "screen") if keys.get(key, "").lower() == "x"}
        if (title := keys.pop("title", "")).strip("`"):  # A table from a chat ends in a fence.
            entries.append(_Entry(title, keys, {"": place}))
        elif entries and list(keys) == ["labels"]:
            entries[-1].keys["labels"] = f"{entries[-1].keys.get('labels', '')}\n{keys['labels']}"
        elif keys:
            raise ProFinderError(f"{place}: the column has no title.")
    return iter(entries)
