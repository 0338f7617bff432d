"""Reads JSON, JSON Lines and Parquet files."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import unquote

from profinder.errors import ProFinderError
from profinder.readers import decoding
from profinder.readers.decoding import open_text
from profinder.readers.errors import refusing_damage
from profinder.readers.limits import check_bytes
from profinder.readers.table import Record, fold, is_prose, nested, plain

_VALUE_START = re.compile(r"[^\s,\ufeff]")
_ROWS_AT_ONCE = 1000


def read_json(path: Path, text_column: str | None) -> Iterator[Record]:
    """The records in a file of one JSON value, or of many in a row, whatever its suffix."""
    with open_text(path) as file:
        is_list = file.read(1000).lstrip().startswith("[")
        file.seek(0)
        values = _json_values(file, path, is_list)
        first = list(islice(values, 2))
        is_wrapped = len(first) == 1 and not is_list
        items = _unwrap(plain(first[0]), text_column) if is_wrapped else chain(first, values)
        for number, item in enumerate(items, start=1):
            if not isinstance(item, dict | str | None):
                raise ProFinderError(f"{path}: record {number} is not an object or a string.")
            yield item if isinstance(item, dict) else {"text": item}


def read_parquet(path: Path) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    with (
        refusing_damage(path, pyarrow.ArrowException, OSError, ValueError, OverflowError),
        pyarrow.parquet.ParquetFile(
            path, buffer_size=decoding.BLOCK, pre_buffer=False, page_checksum_verification=True
        ) as file,
    ):
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_bytes(path, sum(group.total_byte_size for group in groups))
        index = _range_index(file.schema_arrow.pandas_metadata or {}, file.metadata.num_rows)
        rows = (row for batch in file.iter_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        for number, row in enumerate(rows):
            yield {name: values[number] for name, values in index.items()} | row


def _range_index(pandas_metadata: dict[str, Any], n_rows: int) -> dict[str, range]:
    """An evenly spaced index, which pandas saves only as metadata. The default one is left out."""
    for index in pandas_metadata.get("index_columns", ()):
        if isinstance(index, dict):
            values = range(index["start"], index["stop"], index["step"])
            if len(values) == n_rows and (index["name"] or values != range(n_rows)):
                return {str(index["name"] or "__index_level_0__"): values}
    return {}


def partition_keys(name: Path) -> dict[str, object]:
    """The columns that Spark and pandas save only in folders' names, as in year=2024/a.parquet."""
    keys: dict[str, object] = {}
    for key, is_pair, value in (folder.partition("=") for folder in name.parts[:-1]):
        if is_pair and value == "__HIVE_DEFAULT_PARTITION__":
            keys[unquote(key)] = None
        elif is_pair:
            keys[unquote(key)] = int(value) if re.fullmatch(r"0|-?[1-9]\d{0,14}", value) else unquote(value)
    return keys


def _json_values(file: TextIO, path: Path, is_list: bool) -> Iterator[object]:
    """Yields the values that stand in a row in a file, or in the list that it holds, a block at a time."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text, lines_before = file.read(decoding.BLOCK), 0
    at = text.index("[") + 1 if is_list else 0
    while True:
        at = start.start() if (start := _VALUE_START.search(text, at)) else len(text)
        if is_list and text.startswith("]", at):
            is_list, at = False, at + 1
            continue
        try:
            value, at = decode(text, at)
            yield value
        except json.JSONDecodeError as error:
            if more := file.read(max(decoding.BLOCK, len(text) - at)):
                text, at, lines_before = text[at:] + more, 0, lines_before + text.count("\n", 0, at)
            elif start or is_list:
                line = lines_before + error.lineno
                raise ProFinderError(f"{path}, line {line}: not valid JSON ({error.msg}).") from error
            else:
                return
        except ValueError as error:
            raise ProFinderError(f"{path} has a number with thousands of digits. Quote it.") from error
        except RecursionError as error:
            raise ProFinderError(f"{path} is nested too deeply to be a corpus.") from error


def _unwrap(value: object, text_column: str | None) -> list[object]:
    """The records in a file's one value: columns, ids with texts, an object around a list, or one record."""
    if not isinstance(value, dict):
        return [value]
    fields, wanted = dict(nested(value)), fold(text_column or "text")
    if any(fold(key) == wanted and isinstance(item, str) for key, item in fields.items()):
        return [value]
    if rows := _from_columns(value, wanted):
        return rows
    lists = {key: item for key, item in fields.items() if isinstance(item, list) and _holds_prose(item)}
    of_records = [item for item in lists.values() if isinstance(item[0], dict)]
    if all(isinstance(item, dict) for item in value.values()) and len(of_records) != 1:
        return [{"id": key, **item} for key, item in value.items()]
    are_strings = all(isinstance(item, str) for item in value.values())
    if len(value) > 2 and are_strings and _prose_share(value.values()) > 0.8:
        return [{"id": key, "text": item} for key, item in value.items()]
    found = of_records or list(lists.values())
    return found[0] if len(found) == 1 else [value]


def _from_columns(value: dict[str, Any], wanted: str) -> list[object]:
    """The rows of a table that was saved a column at a time, in any of pandas' ways."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns = list(value.values())
    if len(columns) > 1 and all(
        isinstance(column, list) and len(column) == len(columns[0]) for column in columns
    ):
        is_table = any(any(map(is_prose, column)) for column in columns) or wanted in map(fold, value)
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)] if is_table else []
    if not columns or not all(
        isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns
    ):
        return []
    # An object of objects is either columns or records under their ids. A text column has prose in every row.
    labels = list(columns[0])
    is_numbered = all(label.isdigit() for label in labels)
    by_label = max((_prose_share([column[label] for column in columns]) for label in labels), default=1.0)
    by_column = max(_prose_share(column.values()) for column in columns)
    if not (is_numbered or wanted in map(fold, value) or by_column > by_label):
        return []
    has_ids = is_numbered or "id" in map(fold, value)
    return [
        ({} if has_ids else {"id": label}) | {name: column[label] for name, column in value.items()}
        for label in labels
    ]


def _prose_share(cells: Collection[object]) -> float:
    return sum(map(is_prose, cells)) / max(len(cells), 1)


def _holds_prose(items: list[object]) -> bool:
    return any(
        any(is_prose(field) for _, field in nested(item)) if isinstance(item, dict) else is_prose(item)
        for item in items
    )
