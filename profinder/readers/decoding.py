"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from profinder.errors import ProFinderError


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark and with its line ends as they are."""
    match = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        preemptive_behaviour=False,
        threshold=0.5,
    ).best()
    if match is None or (text := str(match)).count("\0") > len(text) / 10:
        raise ProFinderError(f"{path} is binary, or is text in an unknown encoding. Save it as UTF-8 text.")
    return text.removeprefix("\ufeff")
