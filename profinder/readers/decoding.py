"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from profinder.errors import ProFinderError

BLOCK = 4 * 2**20
MARK = "\ufeff"
_NOT_ASCII = bytes(range(128, 256))


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """The file's text, without a byte-order mark and with its line ends as they are."""
    unknown = ProFinderError(f"{path} is binary, or is text in an unknown encoding. Save it as UTF-8 text.")
    match = from_bytes(
        _sample(path),
        cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"],
        preemptive_behaviour=False,
        threshold=0.5,
    ).best()
    if match is None or (text := str(match)).count("\0") > len(text) / 10:
        raise unknown
    try:
        with path.open(encoding=match.encoding.replace("utf_8", "utf_8_sig"), newline="") as file:
            yield file
    except UnicodeError as error:
        raise unknown from error


def read_text(path: Path, most: int = -1) -> str:
    with open_text(path) as file:
        return file.read(most)


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, which reads the same in every encoding."""
    with path.open("rb") as file:
        first = file.read(BLOCK)
        blocks = (block for block in iter(partial(file.read, BLOCK), b"") if not block.isascii())
        block = next(blocks, first) if first.isascii() else first
    return block.rstrip(_NOT_ASCII) if len(block) == BLOCK else block  # It may end in half a character.
