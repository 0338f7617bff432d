"""The one cache: parses, vectors, gold heads and FrameNet's examples all go through it."""

import functools
import hashlib
import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from profinder.store.files import write_bytes


def cache_folder() -> Path:
    """`PROFINDER_CACHE`, or else the platform's cache folder for this user.

    It holds words of the user's texts, so it is closed to other users. If the user keeps other things in
    it, only the caches inside it are closed.
    """
    chosen = os.environ.get("PROFINDER_CACHE")
    root = Path(chosen).expanduser() if chosen else user_cache_path("profinder")
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    _close(root, bool(chosen), root.stat().st_mtime_ns)
    return root


@functools.cache
def _close(root: Path, is_chosen: bool, changed: int) -> None:
    """It lists every cache, so it runs again only once the folder has `changed`."""
    # A cache's folder, and all that is in it, are named by digests.
    caches = [folder for folder in root.glob(f"*/{'[0-9a-f]' * 16}/") if not any(folder.glob("[!0-9a-f]*"))]
    others = set(root.iterdir()) - {folder.parent for folder in caches}
    is_shared = is_chosen and (not caches or any(path.is_file() or any(path.glob("*")) for path in others))
    for folder in caches if is_shared else [root, *caches]:
        with suppress(OSError):  # It is another user's, or on a read-only disk.
            folder.chmod(0o700)


def digest(*parts: object) -> str:
    """The SHA-256 of the parts, in hexadecimal. A path stands for its file's content."""
    hashed = hashlib.sha256()
    for part in parts:
        content = part.read_bytes() if isinstance(part, Path) else str(part).encode()
        hashed.update(len(content).to_bytes(8) + content)
    return hashed.hexdigest()


class Cache:
    """Bytes by key, a file each, written atomically, so that parallel and interrupted jobs share them.

    `depends_on` is all else that decides the values: a change to it starts an empty cache.
    """

    def __init__(self, kind: str, *depends_on: object, compress: bool = True) -> None:
        self._folder, self._level = cache_folder() / kind / digest(*depends_on)[:16], int(compress)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def path(self, key: str) -> Path:
        name = digest(key)
        return self._folder / f"{name[:2]}/{name[2:40]}"

    def __contains__(self, key: str) -> bool:
        return self.path(key).exists()

    def put(self, key: str, value: bytes) -> None:
        write_bytes(self.path(key), zlib.compress(value, self._level))

    def find(self, key: str) -> bytes | None:
        """The value under `key`, unless it is missing or fails its checksum."""
        try:
            return zlib.decompress(self.path(key).read_bytes())
        except (FileNotFoundError, zlib.error):
            return None

    def get(self, key: str, make: Callable[[], bytes]) -> bytes:
        """The value under `key`. One that isn't found is made and kept."""
        if (value := self.find(key)) is None:
            self.put(key, value := make())
        return value

    def get_many(self, keys: Sequence[str], make: Callable[[Sequence[str]], Sequence[bytes]]) -> list[bytes]:
        """The value under each key. Those that are missing are made together."""
        found = {key: value for key in dict.fromkeys(keys) if (value := self.find(key)) is not None}
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        for key, value in zip(missing, make(missing) if missing else (), strict=True):
            self.put(key, value)
            found[key] = value
        return [found[key] for key in keys]

    def lock(self, work: str) -> FileLock:
        """A lock to hold while filling the cache, so that parallel jobs don't repeat each other's `work`."""
        return FileLock(self._folder / f"{digest(work)[:3]}.lock")
