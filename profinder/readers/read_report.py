"""The log message that says what was read, before the long work starts."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath

from profinder.readers.document import Document

log = logging.getLogger(__name__)
_FILES_SHOWN, _CHARACTERS_SHOWN = 3, 100


def with_report(
    documents: Iterable[Document], source: object, choices: Mapping[str, Sequence[str]]
) -> Iterator[Document]:
    """Yields the documents, and logs a summary after the last.

    `choices` has what was chosen in each file, such as its header row. It may fill up as they are read.
    """
    first, count = None, 0
    for document in documents:
        first, count = first or document, count + 1
        yield document
    lines = [f"Read {count:,} document{'' if count == 1 else 's'} from {source}"]
    if len(choices) > 1:
        kinds = Counter(PurePath(name).suffix.lower() or "without a suffix" for name in choices)
        lines[0] += f" ({', '.join(f'{n:,} {kind}' for kind, n in kinds.most_common())})"
    files = [f"  {PurePath(name).name}: {'; '.join(chosen)}" for name, chosen in choices.items() if chosen]
    lines += files[:_FILES_SHOWN]
    if len(files) > _FILES_SHOWN:
        lines.append(f"  and {len(files) - _FILES_SHOWN:,} more such files")
    if first:
        opening = " ".join(first.text[: 10 * _CHARACTERS_SHOWN].split())
        lines.append(f"  The first, {first.id!r:.60}, begins: {opening[:_CHARACTERS_SHOWN]!r}")
    log.info("%s", "\n".join(lines))
