"""Names each kind of document by the phrases that best tell it from the others."""

from collections.abc import Sequence

import polars as pl

from profinder.store.tables import Partition
from profinder.text.english.key_phrases import key_phrases

_HALF_WEIGHT_AT = 400  # In characters from the start of a text.
_FEW_DOCUMENTS = 0.2  # A phrase says more than a word, and with fewer it would be untrue of too many.
_LIFT = 1.5  # A kind's name is this many times as common in it as in the corpus.
_MOST_DOCUMENTS = 0.5  # A phrase that fewer of a kind's documents have would misname the rest on its own.


def kind_names(sample: Partition, labels: Sequence[int], n_kinds: int) -> list[str]:
    """A name for each kind, of one phrase or two, or "" if its documents share none."""
    scored, names = _scored(sample, pl.Series(labels, dtype=pl.Int64)), list[str]()
    for kind in range(n_kinds):
        chosen: list[str] = []
        for text, share, weight in scored.filter(kind=kind)["text", "share", "weight"].iter_rows():
            stems = {word[:4] for word in text.split()}
            if not any(word[:4] in stems for phrase in chosen for word in phrase.split()):
                chosen.append(text)
                is_enough = len(chosen) > 1 or (share >= _MOST_DOCUMENTS and weight >= 1)
                if is_enough and ", ".join(chosen) not in names:
                    break
        names.append(", ".join(chosen))
    return names


def _scored(sample: Partition, labels: pl.Series) -> pl.DataFrame:
    """Each kind's phrases, best first, with the `share` of its documents that have them.

    A phrase scores by its F1 as a test for the kind, and by that of its last word, so that "stolen laptop"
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
    of_noun = pl.max("f1").over("kind", pl.col("lemmas").str.split(" ").list.last())
    is_typical = (pl.col("share") >= _FEW_DOCUMENTS) | ~pl.col("text").str.contains(" ")
    score = (pl.col("weight") * pl.col("f1") ** 0.7 * of_noun**0.3).round(9)
    is_telling = (pl.col("share") >= _LIFT * pl.col("overall")) | (labels.n_unique() < 3)
    return phrases.filter(pl.col("n") > 1, is_typical, is_telling).sort(
        score, "lemmas", descending=[True, False]
    )
