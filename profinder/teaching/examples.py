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


class LocatedExample(NamedTuple):
    """An example, and each span of its document that has its text, whatever the case and the line breaks."""

    example: Example
    spans: list[Span]


class Examples:
    """The guidance's examples, found in the corpus. A document is known by its number there.

    Attributes:
        right, wrong: The examples and the mistakes of each document.
        complete: The documents in which nothing but their examples has a role.
        labelled: Those, and the others that have right examples.
        documents: All that the guidance names.
    """

    def __init__(self, guidance: Guidance, corpus: Corpus) -> None:
        wanted = {
            *(example.document for example in (*guidance.examples, *guidance.wrong)),
            *guidance.complete,
        }
        found = {
            doc_id: (number, text)
            for table in (corpus.documents() if wanted else ())
            for number, doc_id, text, *_ in table.filter(pl.col("doc_id").is_in(wanted)).iter_rows()
        }
        if missing := sorted(wanted - found.keys()):
            raise ProFinderError(
                f"The guidance names the document {missing[0]}, and the corpus has no such id."
            )
        self.right, self.wrong = _locate(guidance.examples, found), _locate(guidance.wrong, found)
        self.complete = [found[doc_id][0] for doc_id in guidance.complete]
        self.labelled = sorted({*self.right, *self.complete})
        self.documents = [number for number, _ in found.values()]
        spans = [
            (number, *span, located.example.role)
            for number, of_document in self.right.items()
            for located in of_document
            for span in located.spans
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
        """The examples as the typed cells of a sheet: by role, and then by document."""
        cells: dict[str, dict[int, str]] = defaultdict(lambda: dict.fromkeys(self.complete, ""))
        for number, of_document in self.right.items():
            for _, role, text in (located.example for located in of_document):
                cells[role][number] = "; ".join(filter(None, [cells[role].get(number), text]))
        return dict(cells)


def _locate(
    examples: Iterable[Example], found: Mapping[str, tuple[int, str]]
) -> dict[int, list[LocatedExample]]:
    of_document = defaultdict(list)
    for example in dict.fromkeys(examples):
        number, text = found[example.document]
        pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, example.text.split())) + r"(?!\w)"
        of_document[number].append(
            LocatedExample(example, [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)])
        )
    return dict(of_document)
