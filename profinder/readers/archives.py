"""Unpacks gzip, zip and tar files, within the limits."""

import gzip
import os
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from profinder.errors import ProFinderError
from profinder.readers.decoding import BLOCK
from profinder.readers.errors import ZIP_ERRORS, damaged, refusing_damage
from profinder.readers.limits import MAX_DOCUMENTS, check_unpacked, open_zip

SUFFIXES = (".gz", ".zip", ".tar", ".tgz")
_LONGEST_NAME = 150  # In bytes. With the folder's path, it fits every file system.


def is_one_file(path: Path) -> bool:
    """Whether the archive is a single compressed file, which has no name of its own."""
    return path.suffix.lower() == ".gz" and not path.stem.lower().endswith(".tar")


def unpack(path: Path, folder: Path) -> dict[Path, Path]:
    """Writes the archive's plain files, all within the folder. Returns each one's name in the archive."""
    names, size = {}, 0
    for count, (given, content) in enumerate(_members(path)):
        if count >= MAX_DOCUMENTS:
            raise ProFinderError(f"{path} has too many files: the limit is {MAX_DOCUMENTS:,}.")
        parts = [part.replace(":", "_") for part in re.split(r"[/\\]", given) if part.strip(".")]
        target = folder / (name := Path(*parts or ["unnamed"]))
        if (
            len(os.fsencode(name)) > _LONGEST_NAME
            or target.exists()
            or any(p in names for p in target.parents)
        ):
            target = folder / f"member {count}{''.join(name.suffixes[-2:])[-20:]}"
        target.parent.mkdir(parents=True, exist_ok=True)
        names[target] = name
        with target.open("wb") as file:
            for block in _blocks(path, content):
                check_unpacked(path, size := size + len(block))
                file.write(block)
    return names


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    if not path.stat().st_size:
        raise damaged(path, "it is empty")
    with refusing_damage(path, tarfile.TarError, *ZIP_ERRORS):
        if is_one_file(path):
            yield path.stem, gzip.open(path)  # noqa: SIM115  (`_blocks` closes it.)
        elif path.suffix.lower() == ".zip":
            with open_zip(path) as zipped:
                yield from ((m.filename, zipped.open(m)) for m in zipped.infolist() if not m.is_dir())
        else:
            with tarfile.open(path) as tar:
                for member in tar:
                    check_unpacked(path, member.offset_data + member.size)
                    if member.isfile() and (content := tar.extractfile(member)):
                        yield member.name, content
                _check_end(path, tar.fileobj)


def _check_end(path: Path, rest: Any) -> None:
    """Refuses a tar file that doesn't end in zeros, as a whole one does.

    `tarfile` stops silently at a broken header, and before the checksum of a compressed file.
    """
    size = 0
    while block := rest.read(BLOCK):
        check_unpacked(path, size := size + len(block))
        if any(block):
            raise damaged(path, "a member's header is broken")
    if not size:
        raise damaged(path, "it is cut off")


def _blocks(path: Path, content: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    """A member's bytes. An error in reading them means damage, unlike one in writing them."""
    with refusing_damage(path, tarfile.TarError, *ZIP_ERRORS), content:
        while block := content.read(BLOCK):
            yield block
