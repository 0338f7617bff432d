"""Finds a public data set under `PROFINDER_DATA`, or downloads it into the user's cache."""

import hashlib
import os
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pooch
from filelock import FileLock

from profinder.support.errors import ProFinderError
from profinder.support.files import cache_folder


@dataclass(frozen=True)
class Source:
    """A data set: a folder `name`, or a tar archive `name.tar.*` that unpacks to that folder."""

    name: str
    url: str
    sha256: str | None
    """Without a checksum nothing is downloaded, and `url` is where to send the user."""


def locate(source: Source) -> Path:
    """The data set's unpacked folder. `PROFINDER_DATA` is only read, never written to."""
    if named := os.environ.get("PROFINDER_DATA"):
        root = Path(named).expanduser().resolve()
        if (root / source.name).is_dir():
            return root / source.name
        for archive in sorted(root.glob(f"{source.name}.tar*")):
            return _unpack(archive, source.name)
    return _unpack(_download(source), source.name)


def _download(source: Source) -> Path:
    if source.sha256 is None:
        raise ProFinderError(
            f"The data set {source.name} is missing. Get it from {source.url}, put it in a folder"
            f" as {source.name}/, and set PROFINDER_DATA to that folder."
        )
    file_name = f"{source.name}.tar.gz"
    try:
        return Path(
            pooch.retrieve(source.url, f"sha256:{source.sha256}", file_name, cache_folder() / "downloads")
        )
    except (OSError, ValueError) as error:
        reason = "its checksum is wrong" if "hash" in str(error) else type(error).__name__
        raise ProFinderError(
            f"Could not download {source.url} ({reason}). Put that file in a folder as {file_name},"
            " and set PROFINDER_DATA to that folder."
        ) from error


def _unpack(archive: Path, name: str) -> Path:
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    home = cache_folder() / "data"
    home.mkdir(parents=True, exist_ok=True)
    target = home / f"{name}-{digest[:16]}"
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            with tempfile.TemporaryDirectory(dir=home) as scratch:
                try:
                    with tarfile.open(archive) as tar:
                        tar.extractall(scratch, (m for m in tar if m.isfile()), filter="data")
                    Path(scratch, name).rename(target)
                except (tarfile.TarError, EOFError, FileNotFoundError) as error:
                    raise ProFinderError(f"{archive} is not a whole tar archive of {name}/.") from error
    return target
