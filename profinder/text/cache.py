"""Each document's clauses on disk, under a hash of its text, the pipeline and the rules."""

import functools
import hashlib
import json
import zlib
from pathlib import Path

from profinder.text.clause import Clause, from_json
from profinder.store.files import cache_folder, write_bytes

# The files whose content decides what clauses a text gives.
_RULES = (
    "clause.py", "entity_types.py", "mentions.py", "normalise.py", "pipeline.py", "rules.py", "syntax.py",
    "data/noun_classes.tsv.gz",
)  # fmt: skip


@functools.cache
def rules_digest() -> bytes:
    return hashlib.sha256(b"".join((Path(__file__).parent / name).read_bytes() for name in _RULES)).digest()


class ClauseCache:
    """A file a document, written atomically, so that parallel jobs and interrupted ones share it."""

    def __init__(self, pipeline_identity: str) -> None:
        settings = hashlib.sha256(rules_digest() + pipeline_identity.encode()).hexdigest()
        self.folder = cache_folder() / "clauses" / settings[:16]

    def path(self, text: str) -> Path:
        digest = hashlib.sha256(text.encode()).hexdigest()
        return self.folder / digest[:2] / digest[2:40]

    def get(self, text: str) -> list[Clause] | None:
        """None where the entry is missing or damaged."""
        try:
            return [from_json(row) for row in json.loads(zlib.decompress(self.path(text).read_bytes()))]
        except (FileNotFoundError, zlib.error):
            return None

    def put(self, text: str, clauses: list[Clause]) -> None:
        write_bytes(self.path(text), zlib.compress(json.dumps(clauses, separators=(",", ":")).encode(), 1))
