"""Reads MUC-4's texts and answer keys from NIST's original files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from profinder.errors import ProFinderError
from profinder.readers.document import Document
from profinder.store.datasets import Source

SOURCE = Source(
    name="muc34",
    url="https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a"
    "/data/muc/raw_files/muc34.tar.gz",
    sha256="44e962ccd9de698e0cf25f1d8dec99a486d7c0043e46d3a43fd6af258a8035e9",
)
ROLES = ("perpetrator", "victim", "target", "instrument")
TEMPLATE_TYPES = ("attack", "bombing", "kidnapping", "arson")

Split = Literal["train", "dev", "test"]

# NIST's "dev" folder is the training set; its first two test sets are our development set.
_TEXTS = {"train": "dev/dev-muc3-*", "dev": "tst[12]/tst?-muc?", "test": "tst[34]/tst?-muc?"}
_KEYS = {"train": "dev/key-*", "dev": "tst[12]/key-*", "test": "tst[34]/key-*"}
_ROLE_OF_FIELD = {
    6: "instrument", 9: "perpetrator", 10: "perpetrator", 12: "target", 18: "victim", 19: "victim",
}  # fmt: skip
_ID = r"(?:DEV|TST\d)-MUC\d-\d{4}"
# The dateline and the transcriber's bracketed notes, which come before the story.
_PREAMBLE = re.compile(r"\A.{0,200}?--\s*(?:\[[^\]]*\]\s*)+", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')


@dataclass(frozen=True)
class Entity:
    """One filler of a role in a document, with every string that the key accepts for it."""

    doc_id: str
    role: str
    mentions: frozenset[str]
    optional: bool
    template_types: frozenset[str]


class _Fill(NamedTuple):
    mentions: frozenset[str]
    optional: bool
    template_types: frozenset[str]


def read_documents(folder: Path, split: Split) -> list[Document]:
    documents = []
    for content in _read(folder, _TEXTS[split]):
        parts = re.split(rf"^({_ID}).*\n", content, flags=re.MULTILINE)
        for doc_id, story in zip(parts[1::2], parts[2::2], strict=True):
            documents.append(Document(doc_id, _PREAMBLE.sub("", story).strip()))
    return documents


def read_keys(folder: Path, split: Split) -> list[Entity]:
    """The gold entities, pooled over each document's templates."""
    fills: dict[tuple[str, str], list[_Fill]] = defaultdict(list)
    for content in _read(folder, _KEYS[split]):
        for fields in _templates(content):
            template_type = fields[4][0].split("/")[0].strip().lower()
            if template_type not in TEMPLATE_TYPES:
                continue
            doc_id = fields[0][0].split()[0]
            for number, role in _ROLE_OF_FIELD.items():
                for line in fields[number]:
                    mentions = frozenset(m.replace('\\"', '"') for m in _QUOTED.findall(line)) - {"-"}
                    optional = line.startswith("?") or "(OPTIONAL)" in fields[1][0]
                    if mentions:
                        _pool(fills[doc_id, role], _Fill(mentions, optional, frozenset([template_type])))
    return [Entity(doc_id, role, *fill) for (doc_id, role), pooled in fills.items() for fill in pooled]


def count_templates(folder: Path, split: Split) -> Counter[str]:
    """How many templates each document has, of any type."""
    every = (fields for content in _read(folder, _KEYS[split]) for fields in _templates(content))
    return Counter(fields[0][0].split()[0] for fields in every if fields[1][0] != "*")


def _read(folder: Path, pattern: str) -> list[str]:
    corpora = folder / "TASK" / "CORPORA"
    files = sorted(corpora.glob(pattern))
    if not files:
        raise ProFinderError(f"{corpora} has no {pattern}; it should hold NIST's MUC-3/4 files.")
    return [file.read_text(encoding="latin-1") for file in files]


def _templates(content: str) -> Iterator[dict[int, list[str]]]:
    """Each template as field number -> lines of its value."""
    for block in re.split(r"^(?=0\. )", content, flags=re.MULTILINE)[1:]:
        fields: dict[int, list[str]] = defaultdict(list)
        number = 0
        for line in block.splitlines():
            if opening := re.match(r"(\d+)\.\s+\S.*?(?:\s{2,}|$)", line):
                number, line = int(opening[1]), line[opening.end() :]
            if line.strip() and not line.lstrip().startswith(";"):
                fields[number].append(line.strip())
        yield fields


def _pool(pooled: list[_Fill], fill: _Fill) -> None:
    """Add a line's fill, joining it with every entity that shares one of its strings."""
    for other in [other for other in pooled if other.mentions & fill.mentions]:
        pooled.remove(other)
        fill = _Fill(
            fill.mentions | other.mentions,
            fill.optional and other.optional,
            fill.template_types | other.template_types,
        )
    pooled.append(fill)
