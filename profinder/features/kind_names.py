"""Names each kind of document by the phrases that best tell it from the others."""

from collections.abc import Sequence

import polars as pl

from profinder.store.tables import Partition
from profinder.text.english.key_phrases import key_phrases

_HALF_WEIGHT_AT = 400  # In characters from the start of a text.
_FEW_DOCUMENTS = 0.06  # A phrase that fewer of a kind's documents have is no fair example of it.
_LIFT = 1.5  # A kind's name is this many times as common in it as in the corpus.
_MOST_DOCUMENTS = 0.5  # A word that fewer of a kind's documents have says too little on its own.


def kind_names(sample: Partition, labels: Sequence[int], n_kinds: int) -> list[str]:
    """A name for each kind, or "" if its documents share no phrase. No two kinds get the same."""
    scored, names = _scored(sample, pl.Series(labels, dtype=pl.Int64)), list[str]()
    for kind in range(n_kinds):
        phrases = scored.filter(kind=kind)["text"]
        names.append(next((text for text in phrases if text not in names), ""))
    return names


def _scored(sample: Partition, labels: pl.Series) -> pl.DataFrame:
    """Each kind's phrases, best first, with the `share` of its documents that have them.

    A phrase scores by its F1 as a test for the kind, and by those of its words, so that "stolen laptop"
    gains from every laptop.
    """
    uses = key_phrases(sample)
    sizes = labels.to_frame("kind").select(pl.len().over("kind")).to_series()
    uses = uses.with_columns(kind=labels[sample.place(uses)], size=sizes[sample.place(uses)])
    documents = uses.group_by("lemmas", "document", maintain_order=True).agg(
        pl.first("kind", "size", "text", "weight"), early=1 / (1 + (pl.min("start") / _HALF_WEIGHT_AT) ** 2)
    )
    phrases = (
        documents.with_columns(everywhere=pl.len().over("lemmas"))
        .group_by("kind", "lemmas", maintain_order=True)
        .agg(
            pl.col("text").mode().sort().first(),
            pl.mean("weight"),
            n=pl.len(),
            share=pl.len() / pl.first("size"),
            overall=pl.first("everywhere") / len(labels),
            f1=2 * pl.sum("early") / (pl.first("everywhere") + pl.first("size")),
        )
    )
    of_first, of_noun = (
        pl.max("f1").over("kind", pl.col("lemmas").str.split(" ").list.get(at)) for at in (0, -1)
    )
    is_word = ~pl.col("text").str.contains(" ")
    says = pl.when(is_word).then((pl.col("share") / _MOST_DOCUMENTS).clip(0, 1) ** 0.5).otherwise(1)
    score = (says * pl.col("weight") * pl.col("f1") ** 0.4 * of_noun**0.35 * of_first**0.25).round(9)
    is_telling = (pl.col("share") >= _LIFT * pl.col("overall")) | (labels.n_unique() < 3)
    phrases = phrases.with_columns(score=score)
    return phrases.filter(pl.col("n") > 1, pl.col("share") >= _FEW_DOCUMENTS, is_telling).sort(
        "score", "lemmas", descending=[True, False]
    )
