"""What the report needs for checking cells, and the totals that it shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl

from profinder.audit.sheet_totals import YEAR, SheetTotals
from profinder.errors import ProFinderError
from profinder.filling.result import FillResult
from profinder.filling.suggestions import doubtful
from profinder.linking.distinct import distinct_rows
from profinder.linking.links import Links
from profinder.readers.table import INCIDENT_ID, as_text
from profinder.report.table import Heading
from profinder.review.record import drawn, lots, text_digest
from profinder.settings.jobs import AuditSettings
from profinder.store.corpus import Corpus
from profinder.table.table import Table

_MOST_GROUPS, _MOST_GROUPINGS, _MOST_LABELS = 40, 12, 15
_MOST_DOUBTFUL_HELD = 100


class Review(NamedTuple):
    """`command` is the one that takes the page's corrections. `filled` is there after `fill`."""

    command: str | None = None
    seed: int = 0
    filled: FillResult | None = None

    def audit(self, corpus: Corpus) -> Sequence[int]:
        """After `train` or `extract`, the rows that `fill` will draw."""
        if self.filled:
            return self.filled.plan.audit
        texts = (text for table in corpus.documents() for text in table["text"])
        return drawn(lots(texts, self.seed), AuditSettings.rows)

    def wanted(self, audit: Sequence[int]) -> list[int]:
        """The documents that the page should hold, even if it leaves others out."""
        if not self.filled:
            return list(audit)
        largest = (at for total in self.filled.totals.totals for at in total.check_first)
        return [*audit, *largest, *sorted({at for _, at in self.filled.doubtful()})[:_MOST_DOUBTFUL_HELD]]


def packed_review(
    review: Review, audit: Sequence[int], lines: pl.DataFrame, headings: Sequence[Heading]
) -> dict[str, Any]:
    """A row is its place among the `lines`, and a cell is that with its column's place."""
    main = lines.with_row_index().filter(incident=1)
    row_of, place_of = (
        dict(main["document", "index"].iter_rows()),
        {h.title: at for at, h in enumerate(headings)},
    )
    found = {"command": review.command, "audit": [row_of[at] for at in audit if at in row_of]}
    if not (filled := review.filled):
        chances = [
            (percent / 100, row, headings[place].title)
            for row, spans in main["index", "spans"].iter_rows()
            for place, _, _, percent in spans
            if headings[place].is_main
        ]
        cells = sorted([row, place_of[title]] for title, row in doubtful(chances))
        return found | {"doubtful": cells, "largest": [], "corrections": []}

    def cells_of(pairs: Iterable[tuple[str, int]]) -> list[list[int]]:
        return [[row_of[at], place_of[name]] for name, at in pairs if at in row_of and name in place_of]

    totals, documents = filled.totals, filled.sheet.documents
    return found | {
        "numbers": [filled.sheet.numbers[at] for at in lines["document"]],
        "doubtful": sorted(cells_of(filled.doubtful())),
        "largest": cells_of((total.column.title, at) for total in totals.totals for at in total.check_first),
        "corrections": [
            [
                documents[at].id,
                filled.sheet.numbers[at],
                name,
                as_text(value),
                replaces,
                text_digest(documents[at].text),
            ]
            for cells in filled.plan.statuses.corrected.values()
            for name, at, value, replaces in cells.values()
        ],
    }


def packed_totals(filled: FillResult | None, own: Sequence[str]) -> dict[str, Any] | None:
    """`own` are the user's columns, by which the totals may be grouped."""
    if not filled:
        return None
    titles = [title for title, column in filled.audited.items() if not column.reader.is_amount]
    breakdowns = list(_breakdowns(filled.totals, [YEAR, *own, *titles]))
    return {"lines": [line._asdict() for line in filled.totals.lines], "breakdowns": breakdowns}


def merged_incidents(table: Table, links: Links) -> dict[str, Any]:
    """For each incident with several reports, their number and its reconciled cells, by their titles."""
    specs, ids = {title: column.spec for title, column in table.columns.items()}, links.records[INCIDENT_ID]
    return {
        str(id): {"cells": dict(zip(specs, map(as_text, row), strict=False)), "reports": row[len(specs)]}
        for id, *row in distinct_rows(links, specs, set(ids.filter(ids.is_duplicated())))
    }


def _breakdowns(totals: SheetTotals, titles: Sequence[str]) -> Iterator[dict[str, Any]]:
    """By each column that divides the rows into a few groups. `of` are the places of its totals."""
    groupings, seen = list[str | None]([None]), Counter[str]()
    for title in dict.fromkeys(titles) if totals.totals else ():
        with suppress(ProFinderError):  # There are no dates.
            groupings += [title] * (1 < len(totals.groups(title)[0]) <= _MOST_GROUPS)
    first = []
    for at, total in enumerate(totals.totals):
        seen[total.column.title] += 1
        first += [at] * (seen[total.column.title] <= _MOST_LABELS)
    for by in groupings[: _MOST_GROUPINGS + 1]:
        places = [at for at in first if totals.lines[at].column != by] if by else range(len(totals.totals))
        for distinct in (False, True) if totals.has_repeats else (False,):
            found = totals.breakdown(by, distinct=distinct, totals=[totals.totals[at] for at in places])
            yield {"by": by, "distinct": distinct, "of": list(places), **found._asdict()}
