"""Finds a user's labelled examples in their documents."""

import re

import polars as pl

from profinder.errors import ProFinderError, warn_about
from profinder.store.corpus import Corpus
from profinder.store.tables import join
from profinder.teaching.guidance import Guidance


class Examples:
    """Every place in its document where an example's text stands, whatever the case and the line breaks.

    Attributes:
        labelled: The documents that have examples, or that are complete.
        complete: Those in which nothing but their examples has a role.
    """

    def __init__(self, guidance: Guidance, corpus: Corpus) -> None:
        wanted = {*(example.document for example in guidance.examples), *guidance.complete}
        found = {
            doc_id: (number, text)
            for table in (corpus.documents() if wanted else ())
            for number, doc_id, text, *_ in table.filter(pl.col("doc_id").is_in(wanted)).iter_rows()
        }
        if missing := sorted(wanted - found.keys()):
            raise ProFinderError(
                f"The guidance names the document {missing[0]}, and the corpus has no such id."
            )
        spans, absent = [], []
        for doc_id, role, phrase in guidance.examples:
            number, text = found[doc_id]
            pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, phrase.split())) + r"(?!\w)"
            places = [(number, *match.span(), role) for match in re.finditer(pattern, text, re.IGNORECASE)]
            spans += places
            absent += [] if places else [f"{phrase!r} in {doc_id}"]
        warn_about(absent, "examples are not in their documents, and are not used")
        self._spans = pl.DataFrame(
            spans, {"document": int, "start": int, "end": int, "label": str}, orient="row"
        )
        self.any = bool(guidance.examples)
        self.labelled = [number for number, _ in found.values()]
        self.complete = [found[doc_id][0] for doc_id in guidance.complete]

    def labels(self, arguments: pl.DataFrame) -> pl.Series:
        """The role of the first example that holds each argument's head, or null."""
        heads = arguments.select("document", "head_start", "head_end").with_row_index()
        inside = (pl.col("start") <= pl.col("head_start")) & (pl.col("head_end") <= pl.col("end"))
        found = join(heads, self._spans, "document", "inner").filter(inside).unique("index", keep="first")
        return join(heads, found, "index")["label"]
