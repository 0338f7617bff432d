"""Room on disk for what must not stay in memory."""

import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

from profinder.store.files import naming


class Spill:
    """Bytes in a file with no name, under `folder`. However the process ends, nothing is left behind."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, content: bytes) -> Callable[[], bytes]:
        """Writes the bytes, and returns a function that reads them back."""
        with naming(self._folder):
            start, size = self._file.seek(0, 2), self._file.write(content)
            self._file.flush()

        def read() -> bytes:
            self._file.seek(start)
            return self._file.read(size)

        return read
