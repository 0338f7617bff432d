"""Fits the scorer that links reports, and writes its weights into the package.

It learns from half of the shootings, of ECB+'s topics and of some Reuters stories, and from the first 200
rows of each coded sheet, where every row is another incident. `experiments.incidents` scores it on the rest.
"""

import json
import random
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from jaxtyping import Bool, Float, Int
from sklearn.neural_network import MLPClassifier

from experiments.incidents import LINKED, Corpus, assigned_texts
from experiments.trials import SHEETS, coded_sheet
from profinder.incidents.stated import Stated
from profinder.linking.clustering import Labels, cluster
from profinder.linking.groups import Groups, Reports
from profinder.linking.scorer import WEIGHTS, Scorer
from profinder.linking.terms import terms_of
from profinder.readers.document import Document
from profinder.store.tables import Partition, join

_SIZES = (*[5] * 12, *[20] * 6, 80, 80)  # Small samples teach it to do without a corpus's word counts.
_FITTED_ROWS, _REWORDED, _NETWORKS, _UNITS, _ROUNDS = 200, 50, 4, 12, 3
_DETAILS = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|\d+")

Examples = tuple[Float[np.ndarray, "pair feature"], Bool[np.ndarray, " pair"]]


class Episode(NamedTuple):
    """Some texts' records, and each one's incident."""

    records: pl.DataFrame
    incidents: Int[np.ndarray, " report"]


def episodes() -> Iterator[Episode]:
    draw = np.random.default_rng(0)
    for whole, families in _corpora():
        yield whole
        for size in _SIZES:
            order = np.argsort(draw.random(families.max() + 1)[families], kind="stable")
            chosen = order[draw.random(len(order)) < draw.uniform(0.2, 1)][:size]
            days = [pl.col("written"), pl.lit(None, pl.Date), pl.date(2000, 1, 1)]  # Their own, none, or one.
            written = days[draw.choice(len(days), p=(0.4, 0.35, 0.25))]
            yield Episode(whole.records[chosen].with_columns(written=written), whole.incidents[chosen])


def _corpora() -> Iterator[tuple[Episode, Int[np.ndarray, " report"]]]:
    """Each with its texts' families, which samples keep together so that they have lookalikes."""
    openings = []
    for corpus in map(Corpus.read, LINKED):
        kept = np.flatnonzero(corpus.is_fitted)
        texts = [corpus.documents[at] for at in kept]
        openings += (short := [_opening(document) for document in texts])
        for documents in texts, short:
            yield Episode(_records(documents), corpus.incidents[kept]), corpus.families[kept]
    for name in SHEETS:
        texts = list(coded_sheet(name).sheet.documents[:_FITTED_ROWS])
        openings += map(_opening, texts)
        yield Episode(_records(texts), np.arange(len(texts))), np.arange(len(texts))
    for start in range(3):
        reworded = list(_in_one_wording(openings[start :: len(openings) // _REWORDED], random.Random(start)))
        yield Episode(_records(reworded), np.arange(len(reworded))), np.arange(len(reworded)) // 3


def _opening(document: Document) -> Document:
    return replace(document, text=document.text[: document.text.find(". ", 150) + 1 or 400][:500])


def _in_one_wording(documents: Sequence[Document], draw: random.Random) -> Iterator[Document]:
    """Three incidents for each text, in which most of its names and numbers are replaced by others."""
    names = sorted({word for d in documents for word in _DETAILS.findall(d.text) if word.isalpha()})

    def replaced(found: re.Match[str]) -> str:
        if draw.random() < 0.3:
            return found[0]
        return draw.choice(names) if found[0].isalpha() else str(max(int(found[0]) + draw.randint(-9, 9), 1))

    for document in (d for d in documents if len(_DETAILS.findall(d.text)) > 3):
        yield from (replace(document, text=_DETAILS.sub(replaced, document.text)) for _ in range(3))


def _records(documents: Sequence[Document]) -> pl.DataFrame:
    """Those of the texts' main incidents."""
    numbered = [replace(document, id=str(at)) for at, document in enumerate(documents)]
    stated = Stated(Partition.joined(assigned_texts(numbered)[2]), unasserted=False)
    rows = stated.partition.documents.select("document", written="date")
    return join(rows, terms_of(stated).filter(incident=1), "document").with_columns(
        pl.col("terms", "weights").fill_null([])
    )


def examples(episode: Episode, scorer: Scorer | None) -> Iterator[Examples]:
    """The pairs of groups that this scorer meets as it links. With none, the right links are made."""
    found, seen = list[Examples](), set[tuple[int, ...]]()

    def log_odds(groups: Groups, labels: Labels) -> Float[np.ndarray, " pair"]:
        firsts, features = np.unique(labels, return_index=True)[1][groups.pairs], groups.features()
        is_same = np.equal(*episode.incidents[firsts])
        keys = list(map(tuple, np.vstack([firsts, groups.sizes[groups.pairs]]).T.tolist()))
        is_new = np.array([key not in seen for key in keys], bool)
        seen.update(keys)
        found.append((features[is_new], is_same[is_new]))
        return scorer.log_odds(features) if scorer else np.where(is_same, 10 * features[:, 0], -10)

    size = len(episode.records)
    cluster(Reports.of(episode.records), [None] * size, range(size), log_odds)
    return iter(found)


def fitted(found: Sequence[Examples]) -> Scorer:
    """The mean of a few small networks, as one."""
    features, targets = (np.concatenate(part) for part in zip(*found, strict=True))
    settings = {"alpha": 0.01, "max_iter": 80, "batch_size": 512, "learning_rate_init": 0.01}
    nets = [
        MLPClassifier((_UNITS,), random_state=n, **settings).fit(features, targets) for n in range(_NETWORKS)
    ]
    return Scorer(
        np.hstack([net.coefs_[0] for net in nets]),
        np.hstack([net.intercepts_[0] for net in nets]),
        np.hstack([net.coefs_[1][:, 0] for net in nets]) / _NETWORKS,
        np.mean([net.intercepts_[1] for net in nets]),
    )


def main() -> None:
    warnings.simplefilter("ignore")
    every, scorer, last = list(episodes()), None, list[Examples]()
    for _ in range(_ROUNDS):  # Each round also learns from the groups that the last one's scorer made.
        found = [pair for episode in every for pair in examples(episode, scorer)]
        scorer, last = fitted([*last, *found]), found
    assert scorer
    is_alive = abs(scorer.output) > 1e-3
    kept = Scorer(
        scorer.hidden[:, is_alive], scorer.hidden_bias[is_alive], scorer.output[is_alive], scorer.bias
    )
    weights = {name: np.round(array, 3).tolist() for name, array in kept._asdict().items()}
    Path(str(WEIGHTS)).write_text(json.dumps(weights) + "\n")


if __name__ == "__main__":
    main()
