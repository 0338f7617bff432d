"""Unpacks gzip, zip and tar files, within the limits."""

import errno
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from profinder.errors import ProFinderError
from profinder.readers.decoding import BLOCK
from profinder.readers.limits import MAX_DOCUMENTS, check_unpacked, check_zip

SUFFIXES = (".gz", ".zip", ".tar", ".tgz")
_FAILURES = (
    zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError,
    RuntimeError, UnicodeError,
)  # fmt: skip


def unpack(path: Path, folder: Path) -> None:
    """Only plain files are written, and none outside the folder."""
    size = 0
    try:
        for count, (name, content) in enumerate(_members(path)):
            if count >= MAX_DOCUMENTS:
                raise ProFinderError(f"{path} has too many files: the limit is {MAX_DOCUMENTS:,}.")
            parts = [
                own.replace(":", "_")
                for own in PurePosixPath(name.replace("\\", "/")).parts
                if own.strip("./")
            ]
            target = folder.joinpath(*parts or ["unnamed"])
            target.parent.mkdir(parents=True, exist_ok=True)
            while target.exists():
                target = target.with_stem(f"{target.stem} again")
            with content, target.open("wb") as file:
                while block := content.read(BLOCK):
                    check_unpacked(path, size := size + len(block))
                    file.write(block)
    except (*_FAILURES, OSError) as error:
        if not isinstance(error, _FAILURES) and error.errno not in (errno.EINVAL, None):
            raise  # Such as a full disk. A damaged archive leads only to a seek before its start.
        raise ProFinderError(
            f"{path} is damaged, locked with a password, or not a {path.suffix} file."
        ) from error


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as zipped:
            check_zip(path, zipped)
            yield from ((own.filename, zipped.open(own)) for own in zipped.infolist() if not own.is_dir())
    elif suffix != ".gz" or path.stem.lower().endswith(".tar"):
        with tarfile.open(path) as tar:
            for member in tar:
                check_unpacked(path, member.offset_data + member.size)
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
    else:
        yield path.stem, gzip.open(path)  # noqa: SIM115  (The caller closes each.)
