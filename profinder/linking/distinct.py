"""A row for each distinct incident, with its reports' cells reconciled."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from profinder.columns.quality import words_of
from profinder.linking.links import Links
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.table import INCIDENT_ID, as_text

_DOUBTED = 0.5  # A later figure replaces the others only if it is this share as likely as the surest.


class Claim(NamedTuple):
    """What one report has in a column. A probability of 1 is the user's own cell."""

    doc_id: str
    written: datetime.date | None
    value: object
    probability: float
    is_stated: bool


def header(specs: Mapping[str, ColumnSpec]) -> list[str]:
    return [INCIDENT_ID, *specs, "reports", "doc_ids", "sources", "disagreements"]


def distinct_rows(
    links: Links, specs: Mapping[str, ColumnSpec], only: Container[str] | None = None
) -> Iterator[list[object]]:
    """The incidents that this run has a report of, or `only` some, in the order of their first reports."""
    reports = defaultdict(list)
    for id, *report in links.records[INCIDENT_ID, "doc_id", "written", "cells"].iter_rows():
        reports[id].append(report)
    for id in (id for id in dict.fromkeys(links.ids.values()) if only is None or id in only):
        claims = defaultdict(list)
        for doc_id, written, cells in reports[id]:
            for title, cell in json.loads(cells).items():
                claims[title].append(Claim(doc_id, written, *cell))
        values, sources, disagreements = list[object](), [], []
        for title, spec in specs.items():
            found = reconciled(claims[title], spec)
            values.append(_typed(found[0].value, spec) if found else None)
            sources += [f"{title}: {best.doc_id}" for best in found[:1]]
            if len(found) > 1 and not (spec.induced and spec.induced.sources == ["kind"]):
                listed = ", ".join(f"{as_text(one.value)} ({one.doc_id})" for one in found)
                disagreements.append(f"{title}: {listed}")
        doc_ids = list(dict.fromkeys(doc_id for doc_id, *_ in reports[id]))
        yield [
            id,
            *values,
            len(doc_ids),
            *("; ".join(part) or None for part in (doc_ids, sources, disagreements)),
        ]


def reconciled(claims: Sequence[Claim], spec: ColumnSpec) -> list[Claim]:
    """The claim to take, and then one for each value that disagrees with it.

    Typed cells go before guesses, and what a text states before its silence. A figure is the latest report's.
    Any other value is the one that most reports bear out, in its fullest form.
    """
    if len(claims := [claim for claim in claims if claim.is_stated] or claims) < 2:
        return list(claims)
    typed = [claim for claim in claims if claim.probability == 1]

    def support(claim: Claim) -> float:
        return round(sum(other.probability for other in typed or claims if _agree(claim, other, spec)), 6)

    if spec.type in ("count", "measure", "money") and not spec.many:
        surest = max(claim.probability for claim in claims)
        credible = typed or [claim for claim in claims if support(claim) >= _DOUBTED * surest]
        best = max(credible, key=lambda c: (c.written or datetime.date.min, support(c), _number(c)))
    else:
        likeliest = max(typed or claims, key=support)
        if spec.type == "date":  # Later reports often have the day of a hearing or a funeral.
            pool = typed or claims
            likeliest = min(pool, key=lambda c: (-sum(_agree(c, o, spec) for o in pool), as_text(c.value)))
        alike = (claim for claim in typed or claims if _agree(claim, likeliest, spec))
        best = max(alike, key=lambda claim: len(as_text(claim.value).replace("XXXX", "")))
    found = [best]
    for claim in claims:
        found += [claim] * (not any(_agree(claim, other, spec) for other in found))
    return found


def _agree(one: Claim, other: Claim, spec: ColumnSpec) -> bool:
    """A name agrees with a fuller one, and a date with one that is more exact."""
    short, long = sorted(
        (as_text(claim.value).casefold().removeprefix("xxxx") for claim in (one, other)), key=len
    )
    if spec.type in ("text", "name") and words_of(short):
        return words_of(short) <= words_of(long)
    return short in long if spec.type == "date" else short == long


def _number(claim: Claim) -> float:
    digits = re.search(r"\d+(\.\d+)?", as_text(claim.value).replace(",", ""))
    return float(digits[0]) if digits else 0


def _typed(value: object, spec: ColumnSpec) -> object:
    with suppress(ValueError):
        return (
            datetime.date.fromisoformat(value)
            if spec.type == "date" and isinstance(value, str) and "-" in value
            else value
        )
    return value
