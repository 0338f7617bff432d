"""The rows of the results for incidents: linking, screening, and several incidents in a text."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import polars as pl
from jaxtyping import Bool, Int
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from experiments.benchmarks.datasets import muc4
from experiments.trials import SHEETS, Metrics, coded_sheet, reuters_fields, reuters_stories
from profinder import ProFinder, pipeline
from profinder.evaluation.events import b_cubed
from profinder.linking.distinct import distinct_rows
from profinder.linking.links import Links
from profinder.linking.records import records_of
from profinder.model.device import resolve_device
from profinder.readers.document import Document
from profinder.readers.sheet import Sheet
from profinder.settings.jobs import DataSettings
from profinder.settings.model import Settings
from profinder.store.datasets import Source, locate
from profinder.store.tables import Partition
from profinder.table.table import Table
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel

LINKED = ("gun_violence", "ecb_plus", "newswire")
_NEWSWIRE, _UNSEEN, _ALIKE = 4000, 2000, 0.5
_SOURCE = Source("incidents", "the corpora in docs/results.md", None)
_TYPED = 40


class Corpus(NamedTuple):
    """Articles with their incidents. ECB+ has `families` of two incidents that look alike."""

    documents: Sequence[Document]
    incidents: Int[np.ndarray, " document"]
    families: Int[np.ndarray, " document"]
    rows: pl.DataFrame

    @classmethod
    def read(cls, name: str) -> Self:
        if name == "newswire":
            return cls._of_newswire()
        rows = pl.read_csv(file := locate(_SOURCE) / f"{name}.csv")
        options = DataSettings(text_column="text", date_column="date" if "date" in rows else None)
        documents = [Document(d.id, d.text, date=d.date) for d in Sheet.read(file, options, ()).documents]
        keys = rows["incident"], rows["topic" if "topic" in rows else "incident"]
        incidents, families = (np.unique(key.to_numpy(), return_inverse=True)[1] for key in keys)
        return cls(documents, incidents, families, rows)

    @classmethod
    def _of_newswire(cls) -> Self:
        """Reuters' stories, whose tags stand in for labels.

        A story is about its title's firm, or else about its one country and its first topic. Later stories
        about the same are of the first one's incident if they are much like it, and are left out if not.
        """
        stories, firsts, kept = reuters_fields()[:_NEWSWIRE], dict[object, int](), {}
        vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(story["BODY"] for story in stories)
        for at, story in enumerate(stories):
            firms = re.findall(r"<([^>]+)>", story.get("TITLE", ""))
            places, topics = (re.findall(r"<D>(.*?)</D>", story[tag]) for tag in ("PLACES", "TOPICS"))
            is_economic = len(places) == 1 and topics and topics[0] not in ("acq", "earn")
            if subject := firms[0] if len(firms) == 1 else is_economic and (places[0], topics[0]):
                first = firsts.setdefault((subject, at < _UNSEEN), at)
                kept |= {at: first} if vectors[at].multiply(vectors[first]).sum() > _ALIKE else {}
        texts, incidents = [stories[at]["BODY"] for at in kept], np.array(list(kept.values()))
        documents = [Document(str(at), text) for at, text in enumerate(texts)]
        return cls(documents, incidents, 2 * incidents + (incidents < _UNSEEN), pl.DataFrame({"text": texts}))

    @property
    def is_fitted(self) -> Bool[np.ndarray, " document"]:
        """Whether the linker may learn from each article."""
        return self.families % 2 == 0


def assigned_texts(documents: Sequence[Document]) -> tuple[TrainedModel, Parsed, list[Partition]]:
    """The default model of these texts with the seed 0, their parse, and what it makes of them."""
    settings, device = Settings(), resolve_device("cpu")
    parsed = pipeline.parse(documents, Parser(settings.clauses, 1))
    trained = pipeline.frames_to_fill(parsed, settings, 0, device)
    return trained, parsed, list(pipeline.assign(trained, parsed.partitions))


def run(part: str) -> Metrics:
    """`part` is a corpus to link, "sheets", "several", or a corpus to screen."""
    if part in LINKED:
        return _linking(Corpus.read(part))
    if part == "sheets":
        return {name: _linked_share(coded_sheet(name).sheet.documents) for name in SHEETS}
    return _several() if part == "several" else _screening(part)


def _table(documents: Sequence[Document]) -> tuple[Table, Links]:
    trained, parsed, assigned = assigned_texts(documents)
    table = Table.of(pipeline.with_columns(trained, parsed, assigned)).shown()
    return table, Links(records_of(table, partition, table.rows(partition)) for partition in assigned)


def _main_ids(links: Links, size: int) -> list[str]:
    return [links.ids.get((at, 1), str(at)) for at in range(size)]


def _linking(corpus: Corpus) -> Metrics:
    table, links = _table(corpus.documents)
    vectors = (
        TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(corpus.rows["text"]).toarray()
    )
    plain = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=0.8
    ).fit_predict(vectors)
    systems = {"linker": np.array(_main_ids(links, len(vectors))), "baseline": plain}
    parts = {"whole": np.ones(len(vectors), bool), "unseen": ~corpus.is_fitted}
    metrics: Metrics = {
        name: {part: _b_cubed(corpus.incidents[kept], ids[kept]) for part, kept in parts.items()}
        for name, ids in systems.items()
    }
    if "killed" in corpus.rows:
        sources = {
            title: column.spec.induced.sources
            for title, column in table.columns.items()
            if column.spec.induced
        }
        [title] = (title for title in sources if "people:kill" in sources[title])
        by_row = (json.loads(cells).get(title, [0])[0] for cells in links.records["cells"])
        distinct = (row[1] or 0 for row in distinct_rows(links, {title: table.columns[title].spec}))
        coded = corpus.rows.unique("incident")["killed"].sum()
        metrics["dead"] = {"distinct": sum(distinct), "rows": sum(by_row), "coded": coded}
    return metrics


def _b_cubed(incidents: np.ndarray, ids: np.ndarray) -> float:
    texts = pl.DataFrame({"type": incidents, "id": ids.astype(str), "frame": ""}).with_row_index()
    return b_cubed(texts, "id", background=True).f1


def _linked_share(documents: Sequence[Document]) -> float:
    sizes = Counter(_main_ids(_table(documents)[1], len(documents)))
    return 100 * sum(size for size in sizes.values() if size > 1) / len(documents)


def _several() -> Metrics:
    """On MUC-4's test documents that have a template, how often there are as many rows."""
    templates = muc4.count_templates(locate(muc4.SOURCE), "test")
    documents = muc4.read_documents(locate(muc4.SOURCE), "test")
    rows = Counter(documents[at].id for at, _ in _table(documents)[1].ids)
    share = lambda guess: 100 * float(np.mean([guess(id) == n for id, n in templates.items()]))  # noqa: E731
    return {"right": share(rows.__getitem__), "baseline": share(lambda _: 1)}


def _screening(name: str) -> Metrics:
    """The F1 of a screen, and the share of the irrelevant texts that pass it, with no and some typed rows."""
    if name == "reuters":
        stories = [story for story in reuters_stories() if story[1]][:600]
        texts, gold = [text for text, _ in stories], np.array(["acq" in topics for _, topics in stories])
        question = "Is one company buying another?"
    else:
        documents, templates = (
            read(locate(muc4.SOURCE), "dev") for read in (muc4.read_documents, muc4.count_templates)
        )
        texts, gold = [d.text for d in documents], np.array([d.id in templates for d in documents])
        question = "Does the text report a terrorist attack?"
    metrics, scored = {}, slice(_TYPED, None)
    for size in 0, _TYPED:
        typed = [
            ("no", "yes")[int(is_relevant)] if at < size else None for at, is_relevant in enumerate(gold)
        ]
        sheet, codebook = (
            pd.DataFrame({"text": texts, "relevant": typed}),
            {"relevant": {"question": question, "screen": True}},
        )
        passed = (ProFinder(device="cpu", n_jobs=1).fill(sheet, codebook)["relevant"] == "yes").to_numpy()[
            scored
        ]
        metrics[str(size)] = {
            "f1": 100 * f1_score(gold[scored], passed),
            "let_in": 100 * passed[~gold[scored]].mean(),
        }
    return metrics | {"baseline": 100 * f1_score(gold[scored], np.ones_like(gold[scored]))}
