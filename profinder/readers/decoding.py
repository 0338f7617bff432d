"""Bytes to text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from profinder.errors import ProFinderError

BLOCK = 4 * 2**20
BOM = "\ufeff"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE_BYTES = 2**16
_BLANK_CONTROLS = bytes.maketrans(bytes(range(3, 32)), b" " * 29)  # A form feed doesn't make a file binary.


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file's text, without a byte-order mark and with its line ends as they are."""
    unknown = ProFinderError(f"{path} is binary, or is text in an unknown encoding. Save it as UTF-8 text.")
    encoding = (
        encoding
        or chardet.detect(
            _sample(path), include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise unknown
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise unknown from error


def read_text(path: Path, most: int = -1, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        return file.read(most)


def _sample(path: Path) -> bytes:
    """The first bytes that tell encodings apart. Plain ASCII doesn't, so long runs of it are cut short."""
    with path.open("rb") as file:
        while (block := file.read(_SAMPLE_BYTES)) and block.isascii() and b"\0" not in block:
            pass
        sample = (block + file.read(_SAMPLE_BYTES)).translate(_BLANK_CONTROLS)
    return re.sub(rb"([ -~]{32})[\0-~]+", rb"\1", sample)
