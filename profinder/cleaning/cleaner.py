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
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Exclusions:
    """
    Attributes:
        marks: A row for each document that is left out of learning: the id of the one that it is a
            `duplicate_of`, or its `language`, or neither if it has nothing but repeated sentences.
    """

    marks: pl.DataFrame
    repeats: Repeats

    @classmethod
    def of(cls, corpus: Corpus, settings: CleaningSettings) -> "Exclusions":
        repeats = Repeats.find(lambda: _texts(corpus)) if settings.repeated_sentences else Repeats()
        marks, n_texts = _marks(corpus, settings, repeats), len(corpus.index.filter(is_blank=False))
        if repeats.keys and len(marks) == n_texts:  # They are all that it says.
            return cls.of(corpus, replace(settings, repeated_sentences=False))
        ids = corpus.index["doc_id"]
        copies, others = (marks.drop_nulls(column) for column in ("duplicate_of", "language"))
        warn_about(
            [f"{ids[number]} (of {first})" for number, first, _ in copies.iter_rows()],
            "documents are duplicates, or nearly. They count once in learning, and keep their rows"
            " (cleaning.duplicates=false counts each)",
        )
        _warn_about_repeats(corpus, repeats)
        named = [f"{ids[number]} ({language})" for number, _, language in others.iter_rows()]
        if len(others) >= _NEARLY_ALL * n_texts:
            warn_about(named, "documents are not in English, which ProFinder needs. Its frames will be poor")
            return cls(marks.filter(pl.col("language").is_null()), repeats)
        warn_about(
            named,
            "documents are not in English, and don't shape the frames"
            " (cleaning.other_languages=false lets them)",
        )
        return cls(marks, repeats)

    @classmethod
    def marks_alone(cls, corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> "Exclusions":
        """For texts that a model is only applied to, given the sentences that it knows to be repeated."""
        return cls(_marks(corpus, settings, repeats), repeats)

    @property
    def is_none(self) -> bool:
        return self.marks.is_empty() and not self.repeats.keys

    def removed(self, parsed: Parsed, but: Collection[int] = ()) -> Parsed:
        """What is learned from. The documents numbered in `but` stay whole."""
        if self.is_none:
            return parsed
        whole = set(but)
        left_out = self.marks.filter(~pl.col("document").is_in(list(whole)))["document"].implode()

        def clean(partition: Partition) -> Partition:
            numbers = partition.documents["document"]
            return self.repeats.removed(partition.within(numbers.filter(~numbers.is_in(left_out))), whole)

        return parsed.through(clean)

    def marked(self, parsed: Parsed) -> Parsed:
        """With the marks among the user's own columns, which every table carries."""
        corpus, found = parsed.corpus, self.marks.drop("document")
        names = {own: own + "_found" * (own in corpus.columns) for own in found.columns if found[own].count()}
        if not names:
            return parsed
        of_document = (
            self.marks.select("document", *names)
            .rename(names)
            .rows_by_key("document", named=True, unique=True)
        )

        def mark(partition: Partition) -> Partition:
            metadata = [
                json.dumps(json.loads(own) | of_document.get(number, dict.fromkeys(names.values())))
                for number, own in partition.documents.select("document", "metadata").iter_rows()
            ]
            return replace(
                partition, documents=partition.documents.with_columns(metadata=pl.Series(metadata))
            )

        columns = corpus.columns | {
            name: max(map(len, found[own].drop_nulls())) for own, name in names.items()
        }
        corpus = replace(corpus, partitions=Partitions(map(mark, corpus.partitions)), columns=columns)
        return replace(parsed, corpus=corpus, partitions=Partitions(map(mark, parsed.partitions)))


def _texts(corpus: Corpus) -> Iterator[pl.Series]:
    return (own["text"] for own in corpus.documents())


def _marks(corpus: Corpus, settings: CleaningSettings, repeats: Repeats) -> pl.DataFrame:
    """Texts are compared, and their languages told, by what they say besides the repeated sentences."""
    if not len(corpus.index):
        return MARKS.to_frame()
    signatures, languages, is_stock = [], list[str | None](), []
    for texts in _texts(corpus):
        own = repeats.blanked(texts)
        is_stock.append(has_nothing := ~own.str.contains(r"\w"))
        languages += foreign(own) if settings.other_languages else [None] * len(own)
        if settings.duplicates:
            signatures.append(duplicates.signatures(texts.zip_with(has_nothing, own)))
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
        uses.update(found := sorted(repeats.keys.intersection(own.key for own in sentences(text))))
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
