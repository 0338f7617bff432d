"""Reads JSON, JSON Lines and Parquet files."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from profinder.readers.columns import Record, fold, is_prose
from profinder.readers.decoding import read_text
from profinder.readers.limits import check_bytes
from profinder.errors import ProFinderError

_BETWEEN_VALUES = re.compile(r"[\s,]*")


def read_json(path: Path, text_column: str | None) -> list[Record]:
    """One JSON value or many in a row, whatever the file's suffix."""
    values = list(_values(path))
    items = _unwrap(values[0], text_column) if len(values) == 1 else values
    records: list[Record] = []
    for number, item in enumerate(items, start=1):
        if not isinstance(item, dict | str | None):
            raise ProFinderError(f"{path}: record {number} is not an object or a string.")
        records.append(item if isinstance(item, dict) else {"text": item})
    return records


def read_parquet(path: Path) -> list[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
        check_bytes(path, sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
        return list(file.read().to_pylist())
    except (pyarrow.ArrowException, OSError) as error:
        raise ProFinderError(f"{path} is damaged, or is not a Parquet file.") from error


def _values(path: Path) -> Iterator[object]:
    text, decoder, at = read_text(path), json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise ProFinderError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
        except RecursionError as error:
            raise ProFinderError(f"{path} is nested too deeply to be a corpus.") from error
        yield value


def _unwrap(value: object, text_column: str | None) -> list[object]:
    """The records in a file's one value: a list, an object around a list, ids with texts, or one record."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    if any(fold(key) == fold(text_column or "text") and isinstance(item, str) for key, item in value.items()):
        return [value]
    if all(isinstance(item, dict) for item in value.values()):
        return [{"id": key, **item} for key, item in value.items()]
    if (
        len(value) > 2
        and all(isinstance(item, str) for item in value.values())
        and sum(map(is_prose, value.values())) > 0.8 * len(value)
    ):
        return [{"id": key, "text": item} for key, item in value.items()]
    lists = [item for item in value.values() if isinstance(item, list) and _holds_prose(item)]
    return lists[0] if len(lists) == 1 else [value]


def _holds_prose(items: list[object]) -> bool:
    return any(
        any(map(is_prose, item.values())) if isinstance(item, dict) else is_prose(item) for item in items
    )
