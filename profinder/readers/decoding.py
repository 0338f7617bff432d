"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from profinder.errors import ProFinderError

BLOCK = 4 * 2**20
BOM = "\ufeff"
# By preference: left to its scores, the library reads a short "£5 or €9" in UTF-8 as Windows-1252.
_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_SAMPLE_BYTES = 32 * 2**20


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file's text, without a byte-order mark and with its line ends as they are."""
    try:
        with path.open(encoding=encoding or find_encoding(path), newline="") as file:
            yield file
    except UnicodeError as error:
        raise _not_text(path) from error


def read_text(path: Path, most: int = -1, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        return file.read(most)


def find_encoding(path: Path) -> str:
    """The name of the file's codec. It goes by the file's start, so that memory doesn't grow with it."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # The cut may fall within a character.
        sample = sample.rstrip(bytes(range(128, 256)))
    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), preemptive_behaviour=False, threshold=0.5)
    if not (texts := [match for match in matches if str(match).count("\0") <= len(str(match)) / 10]):
        raise _not_text(path)
    return min((match.encoding for match in texts), key=_ENCODINGS.__getitem__).replace("utf_8", "utf_8_sig")


def _not_text(path: Path) -> ProFinderError:
    return ProFinderError(f"{path} is binary, or is text in an unknown encoding. Save it as UTF-8 text.")
