"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from profinder.errors import ProFinderError

BLOCK = 4 * 2**20
BOM = "\ufeff"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SAMPLE_BYTES = 32 * 2**20


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """The file's text, without a byte-order mark and with its line ends as they are."""
    try:
        with path.open(encoding=_encoding(path), newline="") as file:
            yield file
    except UnicodeError as error:
        raise ProFinderError(
            f"{path} is binary, or is text in an unknown encoding. Save it as UTF-8 text."
        ) from error


def read_text(path: Path, most: int = -1) -> str:
    with open_text(path) as file:
        return file.read(most)


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # The cut may fall within a character.
        sample = sample.rstrip(bytes(range(128, 256)))
    match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=0.5).best()
    if match is None or str(match).count("\0") > len(str(match)) / 10:
        raise UnicodeError("No encoding gives text")
    return match.encoding.replace("utf_8", "utf_8_sig")
