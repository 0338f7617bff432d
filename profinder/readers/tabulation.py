"""A stream of documents, checked and laid out as the partitions of a table."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import polars as pl

from profinder.errors import ProFinderError, warn_about
from profinder.readers.document import Document
from profinder.readers.limits import MAX_DOCUMENTS, check_characters
from profinder.store.corpus import Corpus, Partitions, runs
from profinder.store.tables import DOCUMENTS, Partition

# Half an emoji, as a cut-off JSON string leaves, can't be parsed or written out.
_SURROGATE = re.compile("[\ud800-\udfff]")
_MIN_ROW_SIZE = 100  # What a row costs in memory, counted in characters, however short its text.


def tabulate(documents: Iterable[Document], size: int, analyse: Callable[[Any], bytes]) -> Corpus:
    """The documents as a corpus. Repeated ids and empty texts each get one warning.

    Args:
        size: A partition ends as soon as it has this many characters.
        analyse: Gives the clauses of a document that came parsed, since a parse can't be kept in a table.
    """
    partitions, index, digests = Partitions(), [], bytearray()
    columns: dict[str, int] = {}
    for run in runs(_checked(documents), lambda pair: max(len(pair[1].text), _MIN_ROW_SIZE), size):
        rows = []
        for number, document in run:
            for key, value in document.metadata.items():
                columns[key] = max(columns.get(key, 0), len(str(value)))
            doc_id, text = map(writable, (document.id, document.text))
            digests += hashlib.sha256(text.encode()).digest()
            analysis = None if document.parse is None else analyse(document.parse)
            metadata = json.dumps(document.metadata)
            rows.append((number, doc_id, text, metadata, analysis, document.date, document.date_order))
        table = pl.DataFrame(dict(zip(DOCUMENTS, zip(*rows, strict=True), strict=True)), DOCUMENTS)
        partitions.append(Partition(table))
        index.append(_index(table))
    whole = pl.concat(index or [_index(DOCUMENTS.to_frame())], rechunk=True)
    if whole["doc_id"].n_unique() < len(whole):
        whole = whole.with_columns(doc_id=pl.Series(_unique(whole["doc_id"].to_list())))
    warn_about(
        whole["doc_id"].filter(whole["is_blank"]).to_list(), "documents are empty, and give no extractions"
    )
    return Corpus(partitions, whole, columns, bytes(digests))


def writable(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _index(documents: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    return documents.select(
        "doc_id", characters=text.str.len_chars().cast(int), is_blank=~text.str.contains(r"\S")
    )


def _checked(documents: Iterable[Document]) -> Iterator[tuple[int, Document]]:
    for number, document in enumerate(documents):
        if number >= MAX_DOCUMENTS:
            raise ProFinderError(f"There are too many documents: the limit is {MAX_DOCUMENTS:,}.")
        check_characters(f"Document {document.id}", len(document.text))
        yield number, document


def _unique(ids: list[str]) -> list[str]:
    taken, uses = set(ids), Counter[str]()
    unique, renamed = [], []
    for given in ids:
        doc_id = given
        uses[given] += 1
        if uses[given] > 1:
            while (doc_id := f"{given}#{uses[given]}") in taken:
                uses[given] += 1
            renamed.append(doc_id)
        unique.append(doc_id)
    warn_about(renamed, "documents repeat an earlier id, and are kept under a new one")
    return unique
