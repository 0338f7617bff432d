"""Turns a library's error on a damaged file into a refusal that names the file and the cause."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from profinder.errors import ProFinderError

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, UnicodeError)
"""What `zipfile` raises: `RuntimeError` is for a password, and `OSError` for an offset out of the file."""


def damaged(path: Path, cause: str) -> ProFinderError:
    kind = f"{'an' if path.suffix[1:2].lower() in 'xoh' else 'a'} {path.suffix.lower()}"
    return ProFinderError(f"{path} is damaged, locked with a password, or not {kind} file ({cause:.200}).")


@contextmanager
def refusing_damage(path: Path, *errors: type[Exception]) -> Iterator[None]:
    """Raises `damaged` in place of these errors. A file that may not be opened is not damaged."""
    try:
        yield
    except (ProFinderError, PermissionError):
        raise
    except errors as error:
        raise damaged(path, str(error).rstrip(".") or type(error).__name__) from error
