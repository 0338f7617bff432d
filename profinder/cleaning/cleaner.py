"""Surveys a corpus, warns of what it finds, and gives the part that is fit to learn from."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl
from jaxtyping import Int, UInt16

from profinder.cleaning import duplicates
from profinder.cleaning.language import foreign
from profinder.cleaning.repeats import Repeats
from profinder.errors import ProFinderWarning, warn_about
from profinder.settings.model import CleaningSettings
from profinder.store.corpus import Corpus, Partitions
from profinder.store.tables import Partition
from profinder.text.english.statements import facts, only_addresses_reader
from profinder.text.parsed import Parsed

MARKS = pl.Schema({"document": pl.Int64(), "duplicate_of": pl.String(), "language": pl.String()})
_TERM = re.compile(
    r"[-$\u00a3\u20ac]?\d+(?:[.,:/]\d+)*%?|\w+"
)  # So that 1.5 differs from 1/5, and -3 from 3.
_FOREIGN_CORPUS = 0.9  # With this share of its texts in other languages, all of a corpus is learned from.


@dataclass(frozen=True, eq=False)
class Exclusions:
    """The documents and the sentences that are left out of learning.

    Attributes:
        marks: A row for each document that is left out of learning: the id of the one that it is a
            `duplicate_of`, or its `language`, or neither if it has nothing but repeated sentences.
        has_lookalikes: Whether some texts are worded nearly alike, and differ in their facts.
    """

    marks: pl.DataFrame
    repeats: Repeats
    has_lookalikes: bool = False

    @classmethod
    def find(cls, corpus: Corpus, settings: CleaningSettings) -> "Exclusions":
        """The exclusions of a training corpus, with a warning for each sort."""
        repeats = Repeats.find(lambda: _texts(corpus)) if settings.repeated_sentences else Repeats()
        found, n_texts = cls._survey(corpus, settings, repeats), len(corpus.index.filter(is_blank=False))
        if repeats.keys and len(found.marks) == n_texts:  # Nothing would be left to learn from.
            return cls.find(corpus, replace(settings, repeated_sentences=False))
        ids, copies = corpus.index["doc_id"], found.marks.drop_nulls("duplicate_of")
        warn_about(
            [f"{ids[number]} (of {first})" for number, first, _ in copies.iter_rows()],
            "documents are duplicates, or nearly. They count once in learning, and keep their rows"
            " (cleaning.duplicates=false counts each)",
        )
        _warn_about_repeats(corpus, repeats)
        if found.marks["language"].count() >= _FOREIGN_CORPUS * n_texts:
            found._warn_about_languages(corpus, "which ProFinder needs. Its frames will be poor")
            return replace(found, marks=found.marks.filter(pl.col("language").is_null()))
        found._warn_about_languages(
            corpus, "and don't shape the frames (cleaning.other_languages=false lets them)"
        )
        return found

    @classmethod
    def in_new_texts(cls, corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> "Exclusions":
        """The marks of texts that a model is only applied to, given its own repeated sentences."""
        found = cls._survey(corpus, replace(settings, other_languages=True), repeats)
        found._warn_about_languages(corpus, "so their rows mean little")
        return found

    @classmethod
    def _survey(cls, corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> "Exclusions":
        """Languages and likeness go by what a text says besides the repeated sentences."""
        if not len(corpus.index):
            return cls(MARKS.to_frame(), repeats)
        signatures, languages, is_stock = [], list[str | None](), []
        for texts in _texts(corpus):
            remainders = repeats.blanked(texts)
            is_stock.append(has_nothing := ~remainders.str.contains(r"\w"))
            languages += foreign(remainders) if settings.other_languages else [None] * len(texts)
            if settings.duplicates:
                signatures.append(duplicates.signatures(texts.zip_with(has_nothing, remainders)))
        numbers = alike = first = np.arange(len(corpus.index))
        if signatures:
            alike = duplicates.originals(joined := np.concatenate(signatures))
            first = _same_reports(corpus, repeats, joined, alike)
        table = pl.DataFrame({
            "document": numbers,
            "duplicate_of": corpus.index["doc_id"].gather(first).set(pl.Series(first == numbers), None),
            "language": languages,
        }, MARKS)  # fmt: skip
        is_marked = (
            table["duplicate_of"].is_not_null() | table["language"].is_not_null() | pl.concat(is_stock)
        )
        has_words = pl.concat(texts.str.contains(r"\w") for texts in _texts(corpus))
        return cls(table.filter(is_marked & has_words), repeats, bool((first != alike).any()))

    def _warn_about_languages(self, corpus: Corpus, effect: str) -> None:
        ids, others = corpus.index["doc_id"], self.marks.drop_nulls("language")
        named = [f"{ids[number]} ({language})" for number, _, language in others.iter_rows()]
        warn_about(named, f"documents are not in English, {effect}")

    @property
    def is_empty(self) -> bool:
        return self.marks.is_empty() and not self.repeats.keys

    def remove_from(self, parsed: Parsed, keep: Collection[int] = ()) -> Parsed:
        """The part of the corpus that is learned from. The documents numbered in `keep` stay whole."""
        if self.is_empty:
            return parsed
        whole = set(keep)
        left_out = self.marks.filter(~pl.col("document").is_in(list(whole)))["document"].implode()

        def clean(partition: Partition) -> Partition:
            numbers = partition.documents["document"]
            return self.repeats.without_repeats(
                partition.within(numbers.filter(~numbers.is_in(left_out))), whole
            )

        return parsed.through(clean)

    def mark(self, parsed: Parsed) -> Parsed:
        """The corpus with the marks among the user's own columns, which every table carries."""
        corpus, found = parsed.corpus, self.marks.drop("document")
        names = {
            column: f"{column}_found" if column in corpus.columns else column
            for column in found.columns
            if found[column].count()
        }
        if not names:
            return parsed
        of_document = (
            self.marks.select("document", *names)
            .rename(names)
            .rows_by_key("document", named=True, unique=True)
        )

        def marked(partition: Partition) -> Partition:
            metadata = [
                json.dumps(json.loads(encoded) | of_document.get(number, dict.fromkeys(names.values())))
                for number, encoded in partition.documents.select("document", "metadata").iter_rows()
            ]
            return replace(
                partition, documents=partition.documents.with_columns(metadata=pl.Series(metadata))
            )

        columns = corpus.columns | {
            name: max(map(len, found[column].drop_nulls())) for column, name in names.items()
        }
        corpus = replace(corpus, partitions=Partitions(map(marked, corpus.partitions)), columns=columns)
        return replace(parsed, corpus=corpus, partitions=Partitions(map(marked, parsed.partitions)))


def _texts(corpus: Corpus) -> Iterator[pl.Series]:
    return (table["text"] for table in corpus.documents())


def _same_reports(
    corpus: Corpus,
    repeats: Repeats,
    signatures: UInt16[np.ndarray, "document hash"],
    alike: Int[np.ndarray, " document"],
) -> Int[np.ndarray, " document"]:
    """For each document, the first with the very same words, or the first that is `alike` with its facts."""
    has_twin = np.bincount(alike)[alike] > 1
    first, keys, first_by_words = np.arange(len(alike)), np.zeros(len(alike), np.int64), dict[int, int]()
    for number, text in enumerate(chain.from_iterable(_texts(corpus))) if has_twin.any() else ():
        if has_twin[number]:
            first[number] = first_by_words.setdefault(hash(tuple(_TERM.findall(text.lower()))), number)
            stock = [key for key in repeats.keys_in(text) if not only_addresses_reader(key, ())]
            keys[number] = hash((*facts(repeats.blank(text)), *stock))
    same_facts = duplicates.originals(duplicates.split_by_key(signatures, keys.view(np.uint64)))
    return duplicates.earliest_of_chains(np.minimum(first, same_facts))


def _warn_about_repeats(corpus: Corpus, repeats: Repeats) -> None:
    uses, n_documents = Counter[str](), 0
    for text in (text for texts in _texts(corpus) for text in texts) if repeats.keys else ():
        uses.update(found := sorted(set(repeats.keys_in(text))))
        n_documents += bool(found)
    if uses:
        examples = ", ".join(f"{key[:60]!r} ({count:,} times)" for key, count in uses.most_common(3))
        warnings.warn(
            f"{n_documents:,} of the documents have repeated sentences, {len(uses):,} in all. These don't"
            f" shape the frames (cleaning.repeated_sentences=false keeps them): {examples}",
            ProFinderWarning,
            stacklevel=2,
        )
