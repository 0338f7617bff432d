"""Unpacks gzip, zip and tar files, within the limits."""

import gzip
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from profinder.errors import ProFinderError
from profinder.readers.decoding import BLOCK
from profinder.readers.errors import ZIP_ERRORS, refusing_damage
from profinder.readers.limits import MAX_DOCUMENTS, check_unpacked, open_zip

SUFFIXES = (".gz", ".zip", ".tar", ".tgz")


def unpack(path: Path, folder: Path) -> None:
    """Writes the archive's plain files, and none outside the folder."""
    size = 0
    for count, (name, content) in enumerate(_members(path)):
        if count >= MAX_DOCUMENTS:
            raise ProFinderError(f"{path} has too many files: the limit is {MAX_DOCUMENTS:,}.")
        parts = [part.replace(":", "_") for part in re.split(r"[/\\]", name) if part.strip(".")]
        target = folder.joinpath(*parts or ["unnamed"])
        target.parent.mkdir(parents=True, exist_ok=True)
        while target.exists():
            target = target.with_stem(f"{target.stem} again")
        with target.open("wb") as file:
            for block in _blocks(path, content):
                check_unpacked(path, size := size + len(block))
                file.write(block)


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    suffix = path.suffix.lower()
    with refusing_damage(path, tarfile.TarError, *ZIP_ERRORS):
        if suffix == ".zip":
            with open_zip(path) as zipped:
                yield from ((m.filename, zipped.open(m)) for m in zipped.infolist() if not m.is_dir())
        elif suffix != ".gz" or path.stem.lower().endswith(".tar"):
            with tarfile.open(path) as tar:
                for member in tar:
                    check_unpacked(path, member.offset_data + member.size)
                    if member.isfile() and (content := tar.extractfile(member)):
                        yield member.name, content
        else:
            yield path.stem, gzip.open(path)  # noqa: SIM115  (`_blocks` closes it.)


def _blocks(path: Path, content: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    """A member's bytes. An error in reading them means damage, unlike one in writing them."""
    with refusing_damage(path, tarfile.TarError, *ZIP_ERRORS), content:
        while block := content.read(BLOCK):
            yield block
