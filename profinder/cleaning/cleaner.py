"""Surveys a corpus, warns of what it finds, and gives the part that is fit to learn from."""

import json
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from profinder.cleaning import duplicates
from profinder.cleaning.language import foreign
from profinder.cleaning.repeats import Repeats, sentences
from profinder.errors import ProFinderWarning, warn_about
from profinder.settings.model import CleaningSettings
from profinder.store.corpus import Corpus, Partitions
from profinder.store.tables import Partition
from profinder.text.parsed import Parsed

MARKS = pl.Schema({"document": pl.Int64(), "duplicate_of": pl.String(), "language": pl.String()})
_FOREIGN_CORPUS = 0.9  # With this share of its texts in other languages, all of a corpus is learned from.


@dataclass(frozen=True, eq=False)
class Exclusions:
    """The documents and the sentences that are left out of learning.

    Attributes:
        marks: A row for each document that is left out of learning: the id of the one that it is a
            `duplicate_of`, or its `language`, or neither if it has nothing but repeated sentences.
    """

    marks: pl.DataFrame
    repeats: Repeats

    @classmethod
    def find(cls, corpus: Corpus, settings: CleaningSettings) -> "Exclusions":
        """The exclusions of a training corpus, with a warning for each sort."""
        repeats = Repeats.find(lambda: _texts(corpus)) if settings.repeated_sentences else Repeats()
        marks, n_texts = _marks(corpus, settings, repeats), len(corpus.index.filter(is_blank=False))
        if repeats.keys and len(marks) == n_texts:  # Nothing would be left to learn from.
            return cls.find(corpus, replace(settings, repeated_sentences=False))
        ids = corpus.index["doc_id"]
        copies, others = (marks.drop_nulls(column) for column in ("duplicate_of", "language"))
        warn_about(
            [f"{ids[number]} (of {first})" for number, first, _ in copies.iter_rows()],
            "documents are duplicates, or nearly. They count once in learning, and keep their rows"
            " (cleaning.duplicates=false counts each)",
        )
        _warn_about_repeats(corpus, repeats)
        named = [f"{ids[number]} ({language})" for number, _, language in others.iter_rows()]
        if len(others) >= _FOREIGN_CORPUS * n_texts:
            warn_about(named, "documents are not in English, which ProFinder needs. Its frames will be poor")
            return cls(marks.filter(pl.col("language").is_null()), repeats)
        warn_about(
            named,
            "documents are not in English, and don't shape the frames"
            " (cleaning.other_languages=false lets them)",
        )
        return cls(marks, repeats)

    @classmethod
    def in_new_texts(cls, corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> "Exclusions":
        """The marks of texts that a model is only applied to, given its own repeated sentences."""
        return cls(_marks(corpus, settings, repeats), repeats)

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


def _marks(corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> pl.DataFrame:
    """The table of `MARKS`. Repeated sentences count for neither duplicates nor languages."""
    if not len(corpus.index):
        return MARKS.to_frame()
    signatures, languages, is_stock = [], list[str | None](), []
    for texts in _texts(corpus):
        remainders = repeats.blanked(texts)
        is_stock.append(has_nothing := ~remainders.str.contains(r"\w"))
        languages += foreign(remainders) if settings.other_languages else [None] * len(remainders)
        if settings.duplicates:
            signatures.append(duplicates.signatures(texts.zip_with(has_nothing, remainders)))
    numbers = np.arange(len(corpus.index))
    first = duplicates.originals(np.concatenate(signatures)) if signatures else numbers
    table = pl.DataFrame({
        "document": numbers,
        "duplicate_of": corpus.index["doc_id"].gather(first).set(pl.Series(first == numbers), None),
        "language": languages,
    }, MARKS)  # fmt: skip
    is_marked = table["duplicate_of"].is_not_null() | table["language"].is_not_null() | pl.concat(is_stock)
    has_words = pl.concat(texts.str.contains(r"\w") for texts in _texts(corpus))
    return table.filter(is_marked & has_words)


def _warn_about_repeats(corpus: Corpus, repeats: Repeats) -> None:
    uses, n_documents = Counter[str](), 0
    for text in (text for texts in _texts(corpus) for text in texts) if repeats.keys else ():
        uses.update(found := sorted(repeats.keys.intersection(sentence.key for sentence in sentences(text))))
        n_documents += bool(found)
    if uses:
        examples = ", ".join(f"{key[:60]!r} ({count:,} times)" for key, count in uses.most_common(3))
        muted = len(repeats.boilerplate)
        rows = f", and as boilerplate {muted:,} of them give no rows" if muted else ""
        warnings.warn(
            f"{n_documents:,} of the documents have repeated sentences, {len(uses):,} in all. These don't"
            f" shape the frames{rows} (cleaning.repeated_sentences=false keeps them): {examples}",
            ProFinderWarning,
            stacklevel=2,
        )
