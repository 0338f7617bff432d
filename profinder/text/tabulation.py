"""Documents' analyses as a partition's tables, and back as the clauses that the rules found."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from profinder.store.tables import ARGUMENTS, CLAUSE, CLAUSES, ENTITIES, RECASED, VALUES, Partition
from profinder.text.clause import CIRCUMSTANCE, Argument, Clause
from profinder.text.english.values import resolve_date

IS_OWN = pl.col("link") != CIRCUMSTANCE
"""Whether an argument is its clause's own, and no date or place from elsewhere in the sentence."""
_SCHEMAS = {
    "clauses": CLAUSES,
    "arguments": ARGUMENTS,
    "entities": ENTITIES,
    "values": VALUES,
    "recased": RECASED,
}
# The columns that quote the text, with the prefix of their offsets. They are cut here, as a table's strings
# are UTF-8, in which finding an offset means scanning the document from its start.
_QUOTES = {
    "clauses": {"text": "", "sentence_text": "sentence_"},
    "arguments": {"text": "", "head": "head_"},
    "entities": {"name": ""},
}
# A text with no full stops is one sentence, which would otherwise be repeated whole on every row.
_MAX_SENTENCE = 1000
# Each number is named for the order that it proves if it is over 12.
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(?P<DMY>\d\d?)[-/.](?P<MDY>\d\d?)[-/.]\d")


def with_analyses(documents: pl.DataFrame, analyses: Iterable[bytes]) -> Partition:
    """The partition of these documents, given each one's JSON from `analyse`."""
    tables: dict[str, dict[str, list[Any]]] = {
        name: {c: [] for c in schema} for name, schema in _SCHEMAS.items()
    }
    rows = documents.select("document", "text", "date", "date_order").iter_rows()
    for (number, text, today, given), analysis in zip(rows, analyses, strict=True):
        read = json.loads(analysis)
        stated = zip(read["values"].get("text", ()), read["values"].get("kind", ()), strict=True)
        dates = [phrase if kind == "date" else None for phrase, kind in stated]
        order = given or date_order(filter(None, dates))
        for name, found in read.items():
            if not found:
                continue
            found["document"] = [number] * len(next(iter(found.values())))
            if name == "clauses":
                found["whole_start"], found["whole_end"] = found["sentence_start"], found["sentence_end"]
                if len(text) > _MAX_SENTENCE:
                    _shorten_sentences(found)
            elif name == "arguments":
                _resolve_dates(found, today, order)
            elif name == "values":
                found["date"] = [resolve_date(date, today, order=order) if date else None for date in dates]
            for column, prefix in _QUOTES.get(name, {}).items():
                spans = map(slice, found[f"{prefix}start"], found[f"{prefix}end"])
                found[column] = map(text.__getitem__, spans)
            for column, values in tables[name].items():
                values += found[column]
    return Partition(documents, **{name: pl.DataFrame(tables[name], _SCHEMAS[name]) for name in tables})


def date_order(phrases: Iterable[str]) -> str | None:
    """The order, DMY or MDY, that some of these dates show, as 6/14/10 does, and that none contradicts."""
    numeric = filter(None, map(_DAY_AND_MONTH.search, phrases))
    shown = {name for found in numeric for name, part in found.groupdict().items() if int(part) > 12}
    return shown.pop() if len(shown) == 1 else None


def _resolve_dates(arguments: dict[str, Any], today: datetime.date | None, order: str | None) -> None:
    """Put ISO 8601 in place of each date's words."""
    phrases = arguments["value_date"]
    arguments["is_date"] = [phrase is not None for phrase in phrases]
    arguments["value_date"] = [
        phrase and resolve_date(phrase, today, is_ahead=is_ahead or None, order=order)
        for phrase, is_ahead in zip(phrases, arguments["is_ahead"], strict=True)
    ]


def _shorten_sentences(clauses: dict[str, Any]) -> None:
    spans = zip(clauses["whole_start"], clauses["whole_end"], clauses["start"], clauses["end"], strict=True)
    half = _MAX_SENTENCE // 2
    shortened = (
        (first, last) if last - first <= _MAX_SENTENCE else (max(first, start - half), min(last, end + half))
        for first, last, start, end in spans
    )
    clauses["sentence_start"], clauses["sentence_end"] = zip(*shortened, strict=True)


def clauses_of(partition: Partition) -> Iterator[tuple[Clause, str]]:
    """Each clause with its own arguments, and the text that its offsets refer to."""
    texts = dict(partition.documents.select("document", "text").iter_rows())
    arguments = partition.arguments.filter(IS_OWN).rows_by_key(CLAUSE, named=True)
    for c in partition.clauses.iter_rows(named=True):
        its_arguments = tuple(
            Argument(
                a["lemma"], a["relation"], a["word_type"], a["is_name"], a["link"],
                tuple(filter(None, a["modifiers"].split("\t"))), a["determiner"], a["position"],
                (a["head_start"], a["head_end"]), (a["start"], a["end"]),
            )
            for a in arguments.get((c["document"], c["clause"]), ())
        )  # fmt: skip
        spans = (c["start"], c["end"]), (c["whole_start"], c["whole_end"])
        yield (
            Clause(c["lemma"], c["negated"], c["form"], *spans, its_arguments),
            texts[c["document"]],
        )
