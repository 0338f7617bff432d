"""What stands around a library that reads an office file."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.limits import check_zip


def damaged(path: Path) -> ProFinderError:
    kind = f"{'an' if path.suffix[1:2].lower() in 'xo' else 'a'} {path.suffix.lower()}"
    return ProFinderError(f"{path} is damaged, locked with a password, or not {kind} file.")


@contextmanager
def guarded(path: Path) -> Iterator[None]:
    """Its size is checked first. On a damaged file, a library may fail in any way."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_zip(path, archive)
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ProFinderError, KeyboardInterrupt, PermissionError):
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        raise damaged(path) from error
