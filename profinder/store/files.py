"""Atomic writes."""

import json
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

SCRAPS = ".*.partial"
"""What a process that is killed in mid-write leaves."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file could not be written. A full disk's error names none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has ended without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with naming(path):
            yield scratch
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def append_bytes(path: Path, content: bytes) -> None:
    """Add to a file that is being made in a run's staging folder, where it needn't be whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), path.open("ab") as file:
        file.write(content)


def write_json(path: Path, value: object) -> None:
    write_bytes(path, (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode())


def write_json_lines(path: Path, rows: Iterable[object]) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def is_marked(path: Path, kind: str) -> bool:
    """Whether this JSON file opens as ProFinder's files of that kind do, even if the rest is damaged."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'"profinder-{kind}"'.encode() in file.read(80)


def whole_if_folder(name: str) -> str:
    """A model's or a pipeline's name that means the same from any working directory."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111  (It leaves an unknown user's as it is.)
    return str(folder.resolve()) if folder.is_dir() else name
