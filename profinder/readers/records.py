"""Reads JSON, JSON Lines and Parquet files."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from profinder.errors import ProFinderError
from profinder.readers import decoding
from profinder.readers.columns import Record, fold, is_prose
from profinder.readers.decoding import open_text
from profinder.readers.limits import check_bytes

_VALUE_START = re.compile(r"[^\s,]")
_ROWS_AT_ONCE = 1000


def read_json(path: Path, text_column: str | None) -> Iterator[Record]:
    """One JSON value or many in a row, whatever the file's suffix."""
    with open_text(path) as file:
        values = _Values(file, path)
        first = list(islice(values, 2))
        is_wrapped = len(first) == 1 and not values.is_list
        items = _unwrap(first[0], text_column) if is_wrapped else chain(first, values)
        for number, item in enumerate(items, start=1):
            if not isinstance(item, dict | str | None):
                raise ProFinderError(f"{path}: record {number} is not an object or a string.")
            yield item if isinstance(item, dict) else {"text": item}


def read_parquet(path: Path) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=decoding.BLOCK, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_bytes(path, sum(group.total_byte_size for group in groups))
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise ProFinderError(f"{path} is damaged, or is not a Parquet file.") from error


class _Values(Iterator[object]):
    """The values that stand in a row in a file, or in the one list that it holds, read a block at a time."""

    def __init__(self, file: TextIO, path: Path) -> None:
        self._file, self._path, self._decoder = file, path, json.JSONDecoder(strict=False)
        self._text, self._at, self._lines_before = "", 0, 0
        self.is_list = self._is_open = self._peek() == "["
        self._at += self.is_list

    def __next__(self) -> object:
        if self._is_open and self._peek() == "]":
            self._is_open, self._at = False, self._at + 1
        if not self._peek() and not self._is_open:
            raise StopIteration
        while True:
            try:
                value, self._at = self._decoder.raw_decode(self._text, self._at)
                return value
            except json.JSONDecodeError as error:
                line = self._lines_before + error.lineno
                if not self._read_more():
                    raise ProFinderError(
                        f"{self._path}, line {line}: not valid JSON ({error.msg})."
                    ) from error
            except RecursionError as error:
                raise ProFinderError(f"{self._path} is nested too deeply to be a corpus.") from error

    def _peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        while not (found := _VALUE_START.search(self._text, self._at)):
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _read_more(self) -> bool:
        more = self._file.read(max(decoding.BLOCK, len(self._text) - self._at))
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _unwrap(value: object, text_column: str | None) -> list[object]:
    """The records in a file's one value: an object around a list, ids with texts, or one record."""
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
