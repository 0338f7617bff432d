"""Finds a public data set under `PROFINDER_DATA`, or downloads it into the user's cache."""

import hashlib
import os
import shutil
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from filelock import FileLock

from profinder.errors import ProFinderError
from profinder.store.cache import cache_folder

NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"
_ARCHIVES = (".tar", ".tar.gz", ".tar.xz", ".tar.bz2", ".zip")


@dataclass(frozen=True)
class Source:
    """A data set: a file or folder `name`, or a tar or zip archive that unpacks to that folder.

    Attributes:
        sha256: Without a checksum nothing is downloaded, and `url` is where to send the user.
        alias: Another name that its archive goes by.
    """

    name: str
    url: str
    sha256: str | None
    alias: str | None = None


def locate(source: Source) -> Path:
    """The data set's file or unpacked folder. `PROFINDER_DATA` is only read, never written to."""
    if named := os.environ.get("PROFINDER_DATA"):
        root = Path(named).expanduser().resolve()
        if (root / source.name).exists():
            return root / source.name
        for stem in filter(None, (source.name, source.alias)):
            for archive in filter(Path.is_file, (root / (stem + suffix) for suffix in _ARCHIVES)):
                return _unpack(archive, source.name)
    file = _download(source)
    return _unpack(file, source.name) if file.name.endswith(_ARCHIVES) else file


def _download(source: Source) -> Path:
    if source.sha256 is None:
        raise ProFinderError(
            f"The data set {source.name} is missing. Get it from {source.url}, put it in a folder"
            f" as {source.name}/, and set PROFINDER_DATA to that folder."
        )
    import pooch  # Only now: it brings in a whole HTTP client.

    file_name = source.name + next((suffix for suffix in _ARCHIVES if source.url.endswith(suffix)), "")
    try:
        return Path(
            pooch.retrieve(
                source.url, f"sha256:{source.sha256}", Path(file_name).name, cache_folder() / "downloads"
            )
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
                    _extract(archive, scratch)
                    Path(scratch, name).rename(target)
                except (tarfile.TarError, zipfile.BadZipFile, EOFError, FileNotFoundError) as error:
                    raise ProFinderError(f"{archive} is not a whole archive of {name}/.") from error
    return target


def _extract(archive: Path, folder: str) -> None:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(folder)
    else:
        with tarfile.open(archive) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):  # `extractall` has no filter before 3.11.4.
                if not (target := Path(folder, member.name).resolve()).is_relative_to(Path(folder).resolve()):
                    raise tarfile.TarError(f"{member.name} leads out of the archive")
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(cast(IO[bytes], tar.extractfile(member)), file)
