"""Finds a user's labelled examples in their documents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import polars as pl

from profinder.errors import ProFinderError
from profinder.store.corpus import Corpus
from profinder.store.tables import join
from profinder.teaching.guidance import Example, Guidance
from profinder.text.clause import Span


class Place(NamedTuple):
    """Wherever an example's text stands in its document, whatever the case and the line breaks."""

    example: Example
    spans: list[Span]


class Examples:
    """Documents are known by their places in the corpus.

    Attributes:
        right, wrong: By document.
        complete: The documents in which nothing but their examples has a role.
        labelled: Those, and the others that have right examples.
        documents: All that the guidance names.
    """

    def __init__(self, guidance: Guidance, corpus: Corpus) -> None:
        wanted = {*(own.document for own in (*guidance.examples, *guidance.wrong)), *guidance.complete}
        found = {
            doc_id: (number, text)
            for table in (corpus.documents() if wanted else ())
            for number, doc_id, text, *_ in table.filter(pl.col("doc_id").is_in(wanted)).iter_rows()
        }
        if missing := sorted(wanted - found.keys()):
            raise ProFinderError(
                f"The guidance names the document {missing[0]}, and the corpus has no such id."
            )
        self.right, self.wrong = _places(guidance.examples, found), _places(guidance.wrong, found)
        self.complete = [found[doc_id][0] for doc_id in guidance.complete]
        self.labelled = sorted({*self.right, *self.complete})
        self.documents = [number for number, _ in found.values()]
        spans = [
            (number, *span, place.example.role)
            for number, places in self.right.items()
            for place in places
            for span in place.spans
        ]
        self._spans = pl.DataFrame(
            spans, {"document": int, "start": int, "end": int, "label": str}, orient="row"
        )

    def labels(self, arguments: pl.DataFrame) -> pl.Series:
        """The role of the first example that holds each argument's head, or null."""
        heads = arguments.select("document", "head_start", "head_end").with_row_index()
        inside = (pl.col("start") <= pl.col("head_start")) & (pl.col("head_end") <= pl.col("end"))
        found = join(heads, self._spans, "document", "inner").filter(inside).unique("index", keep="first")
        return join(heads, found, "index")["label"]

    def cells(self) -> dict[str, dict[int, str]]:
        """As the typed cells of a sheet with a column for each role."""
        cells: dict[str, dict[int, str]] = defaultdict(lambda: dict.fromkeys(self.complete, ""))
        for number, places in self.right.items():
            for _, role, text in (place.example for place in places):
                cells[role][number] = "; ".join(filter(None, [cells[role].get(number), text]))
        return dict(cells)


def _places(examples: Iterable[Example], found: Mapping[str, tuple[int, str]]) -> dict[int, list[Place]]:
    places = defaultdict(list)
    for example in dict.fromkeys(examples):
        number, text = found[example.document]
        pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, example.text.split())) + r"(?!\w)"
        places[number].append(
            Place(example, [own.span() for own in re.finditer(pattern, text, re.IGNORECASE)])
        )
    return dict(places)
