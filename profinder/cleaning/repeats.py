"""Sentences that many different documents share word for word: footers, disclaimers and stock answers."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from jaxtyping import Int

from profinder.cleaning.duplicates import originals, signatures
from profinder.store.tables import CLAUSE, Partition, join
from profinder.text.english.statements import only_addresses_reader

LEAST_DOCUMENTS, LEAST_SHARE = 12, 0.005
"""A sentence is repeated if it is in this many different documents, and in this share of them."""
LEAST_ORIGINAL = 0.25
"""A document with less text of its own is a copy or a form, and not a text with a footer."""
_EVERYWHERE = 0.3  # In this share of the documents, a sentence is repeated however little else they say.
_STOCK_CHARACTERS, _BLOCK_CHARACTERS = 60, 40
_USUALLY = 0.8

# The parser's sentences won't do: where it cuts a footer depends on the text before it.
_BREAK = re.compile(
    r"""[.!?]["')\]\u201d\u2019]*\s+(?=[^a-z\s])"""
    r"|\n\s*\n\s*"
    r"|(?P<line>\n)\s*(?=[^a-z\s])(?![A-Z]{2})"  # In capitals, every line would seem to start one.
)
_WRAPPED = range(40, 101)  # A line of such a length may have been broken only to fit.
_TWO_WORDS = re.compile(r"[^\W\d]{2}[\W\d].*[^\W\d]{2}")  # One alone is a heading, or a part such as "Mr".
_EDGES = " .!?\"'()[]*-\u201c\u201d\u2018\u2019"


class Sentence(NamedTuple):
    """A sentence's offsets, and its `key`: its text without the case, spacing and marks that copies vary."""

    key: str
    start: int
    end: int


def sentences(text: str) -> Iterator[Sentence]:
    ends = (
        match.end()
        for match in _BREAK.finditer(text)
        if not match["line"] or match.start() - text.rfind("\n", 0, match.start()) not in _WRAPPED
    )
    for start, end in pairwise([0, *ends, len(text)]):
        if key := " ".join(text[start:end].lower().split()).strip(_EDGES):
            yield Sentence(key, start, end)


@dataclass(frozen=True)
class Repeats:
    """The sentences that a corpus repeats, by their keys.

    Attributes:
        keys: The repeated sentences. They play no part in learning, or in a document's kind.
        boilerplate: Those that stand apart from the texts around them, as a footer does.
    """

    keys: frozenset[str] = frozenset()
    boilerplate: frozenset[str] = frozenset()

    @classmethod
    def find(cls, texts: Callable[[], Iterable[pl.Series]]) -> "Repeats":
        """The repeats of a corpus. Only a hash of each sentence is held, so `texts` is read again."""
        table = _table(texts())
        if table.is_empty():
            return cls()
        repeated = _repeated(table, originals(np.concatenate([signatures(part) for part in texts()])))
        hashes, apart = set(repeated), set(_boilerplate(table, repeated))
        keys = (
            sentence.key
            for part in (texts() if hashes else ())
            for text in part
            for sentence in sentences(text)
        )
        found = frozenset(key for key in keys if hash(key) in hashes)
        return cls(found, frozenset(key for key in found if hash(key) in apart))

    def blank(self, text: str) -> str:
        """The text with spaces in place of the repeated sentences, so that offsets hold."""
        edges = [0, *(at for _, *span in _among(text, self.keys) for at in span), len(text)]
        pieces = enumerate(pairwise(edges))
        return "".join(" " * (b - a) if n % 2 else text[a:b] for n, (a, b) in pieces).rstrip()

    def blanked(self, texts: pl.Series) -> pl.Series:
        return pl.Series(texts.name, list(map(self.blank, texts)), pl.String) if self.keys else texts

    def without_repeats(self, partition: Partition, keep: Container[int] = ()) -> Partition:
        """The partition without the repeated sentences' clauses, except in the documents to `keep`."""
        if not self.keys:
            return partition
        return _without(partition, lambda number, text: [] if number in keep else _among(text, self.keys))

    def without_boilerplate(self, partition: Partition) -> Partition:
        """The partition without the clauses of the boilerplate that only speaks to the reader.

        A repeated sentence that reports anything keeps its rows, wherever it stands.
        """

        def appeals(number: int, text: str) -> Iterator[Sentence]:
            for sentence in _among(text, self.boilerplate):
                _, start, end = sentence
                forms = {form for at, form in clauses.get(number, ()) if start <= at < end}
                if only_addresses_reader(text[start:end], forms):
                    yield sentence

        if not self.boilerplate:
            return partition
        clauses = partition.clauses["document", "start", "form"].rows_by_key("document")
        return _without(partition, appeals)

    def keys_in(self, text: str) -> list[str]:
        return [sentence.key for sentence in _among(text, self.keys)] if self.keys else []


def _among(text: str, keys: Container[str]) -> list[Sentence]:
    return [sentence for sentence in sentences(text) if sentence.key in keys]


def _table(texts: Iterable[pl.Series]) -> pl.DataFrame:
    """A row for each sentence of each document, with the number of the document's exact `copies`."""
    schema = dict.fromkeys(("document", "whole", "key", "size"), pl.Int64) | dict.fromkeys(
        ("is_phrase", "ends_line"), pl.Boolean
    )
    parts, number = [pl.DataFrame(schema=schema)], -1
    for part in texts:
        rows = []
        for text in part:
            found, number = list(sentences(text)), number + 1
            whole = hash(tuple(sentence.key for sentence in found))
            for key, start, end in found:
                tail = text[start + len(text[start:end].rstrip()) : end]
                ends_line = end == len(text) or "\n" in tail
                rows.append((number, whole, hash(key), len(key), bool(_TWO_WORDS.search(key)), ends_line))
        parts.append(pl.DataFrame(rows, schema, orient="row"))
    document = pl.col("document")
    table = pl.concat(parts).with_columns(copies=document.n_unique().over("whole"))
    return table.filter(document == document.min().over("whole")).drop("whole")


def _repeated(table: pl.DataFrame, first: Int[np.ndarray, " document"]) -> pl.Series:
    """The hashes of the repeated sentences.

    `first` is each document's first near duplicate, so that a story that is often reprinted counts once.
    """
    document, size, n_documents = pl.col("document"), pl.col("size"), table["document"].n_unique()
    least = max(LEAST_DOCUMENTS, LEAST_SHARE * n_documents)
    table = table.with_columns(
        is_rare=document.n_unique().over("key") < least, first=first[table["document"]]
    )
    table = table.with_columns(
        original=((size * pl.col("is_rare")).sum() / size.sum()).over("document"),
        is_stock=(pl.len().over("document") == 1) & (size <= _STOCK_CHARACTERS) & (pl.col("copies") >= least),
    )
    is_repeated = (
        (pl.col("first").filter(pl.col("original") >= LEAST_ORIGINAL).n_unique() >= least)
        | (document.filter(pl.col("original") > 0).n_unique() >= max(least, _EVERYWHERE * n_documents))
        | pl.col("is_stock").any()
    )
    return (
        table.filter((~pl.col("is_rare") & pl.col("is_phrase")) | pl.col("is_stock"))
        .group_by("key")
        .agg(is_repeated=is_repeated)
        .filter("is_repeated")["key"]
    )


def _boilerplate(table: pl.DataFrame, repeated: pl.Series) -> pl.Series:
    """The repeated sentences that usually have a line to themselves, or the same one beside them."""
    key, size = pl.when(pl.col("key").is_in(repeated.implode())).then("key"), pl.col("size")
    table = table.with_columns(
        is_apart=pl.col("ends_line")
        & pl.col("ends_line").shift(fill_value=True)
        & (size >= _BLOCK_CHARACTERS),
        before=key.shift().over("document"),
        after=key.shift(-1).over("document"),
    ).filter(key.is_not_null(), pl.len().over("document") > 1)
    usual = (
        (pl.col(side).is_not_null() * pl.len().over("key", side)).max().over("key") / pl.len().over("key")
        for side in ("before", "after")
    )
    return table.filter(pl.max_horizontal(pl.col("is_apart").mean().over("key"), *usual) >= _USUALLY)["key"]


def _without(partition: Partition, found: Callable[[int, str], Iterable[Sentence]]) -> Partition:
    """The partition without the clauses of the sentences that are `found`. The rest are numbered afresh."""
    clauses, documents = partition.clauses, partition.documents
    heads, is_kept = clauses["start"].to_numpy(), np.ones(len(clauses), bool)
    runs = pairwise([0, *partition.count(clauses).cumsum()])
    for number, text, (first, stop) in zip(documents["document"], documents["text"], runs, strict=True):
        if edges := [at for _, *span in found(number, text) for at in span]:
            is_kept[first:stop] = np.searchsorted(edges, heads[first:stop], side="right") % 2 == 0
    kept = clauses.filter(is_kept).with_columns(new=pl.int_range(pl.len()).over("document"))
    arguments = join(partition.arguments, kept.select(*CLAUSE, "new"), CLAUSE, "inner")
    clauses, arguments = (table.with_columns(clause="new").drop("new") for table in (kept, arguments))
    return replace(partition, clauses=clauses, arguments=arguments)
