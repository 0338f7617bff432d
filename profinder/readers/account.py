"""Says what was read, before the long work starts."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from profinder.readers.document import Document

log = logging.getLogger(__name__)
_FILES, _OPENING = 3, 100


@dataclass
class Account:
    """`files` has what was chosen in each file that was read."""

    source: object
    files: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def told(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Passes the documents on, and tells of them after the last."""
        first, count = None, 0
        for document in documents:
            first, count = first or document, count + 1
            yield document
        kinds = Counter(PurePath(name).suffix.lower() or "without a suffix" for name in self.files)
        files = f" ({', '.join(f'{n:,} {kind}' for kind, n in kinds.most_common())})" * (len(self.files) > 1)
        lines = [f"Read {count:,} document{'s' * (count != 1)} from {self.source}{files}"]
        chosen = [f"  {PurePath(name).name}: {'; '.join(own)}" for name, own in self.files.items() if own]
        lines += [
            *chosen[:_FILES],
            *[f"  and {len(chosen) - _FILES:,} more such files"] * (len(chosen) > _FILES),
        ]
        if first:
            opening = " ".join(first.text[: 10 * _OPENING].split())
            lines.append(f"  The first, {first.id!r:.60}, begins: {opening[:_OPENING]!r}")
        log.info("%s", "\n".join(lines))
