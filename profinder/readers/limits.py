"""Bounds on input, far above real use, that turn a mistake into a quick refusal."""

import zipfile
from pathlib import Path

from profinder.errors import ProFinderError

MAX_BYTES = 4 * 2**30
"""The size of all the files together, and of an archive, a workbook or a Parquet file once unpacked."""
MAX_DOCUMENTS = 5_000_000
MAX_CHARACTERS = 10_000_000
"""The length of one document."""
MAX_MARKUP = 50 * 2**20
"""The size of a web page, a Word file's text, or a PDF's pages, which take many times that to read."""
MAX_CELLS = 50_000_000

_MAX_RATIO, _ALWAYS_ALLOWED = 200, 64 * 2**20  # Real tables and texts pack by a factor of 3 to 30.


def check_bytes(what: object, size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise ProFinderError(
            f"{what} holds {size / 2**20:,.0f} MB, and the limit is {limit // 2**20:,} MB."
            " Train on a part of it, then extract from the rest in parts."
        )


def check_unpacked(path: Path, size: int) -> None:
    check_bytes(path, size)
    if size > max(_ALWAYS_ALLOWED, _MAX_RATIO * path.stat().st_size):
        raise ProFinderError(
            f"{path} unpacks to too much: the limit is {_MAX_RATIO} times its size. Unpack it yourself."
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    """The archive, if its members' sizes are within the limit. Reading one stops at its declared size."""
    archive = zipfile.ZipFile(path)
    check_unpacked(path, sum(member.file_size for member in archive.infolist()))
    return archive


def check_cells(path: Path, count: int) -> None:
    if count > MAX_CELLS:
        raise ProFinderError(f"{path} has too many cells: the limit is {MAX_CELLS:,}. Save it as CSV.")


def check_characters(what: object, count: int) -> None:
    if count > MAX_CHARACTERS:
        raise ProFinderError(
            f"{what} is too long: the limit is {MAX_CHARACTERS:,} characters."
            " For a text file, try data.split=paragraphs or data.split=lines."
        )
