"""Documents' analyses as a partition's tables, and back as the clauses that the rules found."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from profinder.store.tables import ARGUMENTS, CLAUSE, CLAUSES, ENTITIES, Partition, row_numbers
from profinder.text.clause import Argument, Clause
from profinder.text.english.dates import resolve

_SCHEMAS = {"clauses": CLAUSES, "arguments": ARGUMENTS, "entities": ENTITIES}
# The columns that quote the text, with the prefix of their offsets. They are cut here, as a table's strings
# are UTF-8, in which finding an offset means scanning the document from its start.
_QUOTES = {
    "clauses": {"text": "", "sentence_text": "sentence_"},
    "arguments": {"text": "", "head": "head_"},
    "entities": {"name": ""},
}
# A text with no full stops is one sentence, which would otherwise be repeated whole on every row.
_MAX_SENTENCE = 1000


def with_analyses(documents: pl.DataFrame, analyses: Iterable[bytes]) -> Partition:
    """The partition of these documents, given each one's JSON from `analyse`."""
    tables: dict[str, dict[str, list[Any]]] = {
        name: {c: [] for c in schema} for name, schema in _SCHEMAS.items()
    }
    for number, text, analysis in zip(documents["document"], documents["text"], analyses, strict=True):
        for name, found in json.loads(analysis).items():
            if not found:
                continue
            found["document"] = [number] * len(found["start"])
            if name == "clauses":
                found["whole_start"], found["whole_end"] = found["sentence_start"], found["sentence_end"]
                if len(text) > _MAX_SENTENCE:
                    _shorten_sentences(found)
            for column, prefix in _QUOTES[name].items():
                spans = map(slice, found[f"{prefix}start"], found[f"{prefix}end"])
                found[column] = map(text.__getitem__, spans)
            for column, values in tables[name].items():
                values += found[column]
    return _resolve_dates(
        Partition(documents, **{n: pl.DataFrame(columns, _SCHEMAS[n]) for n, columns in tables.items()})
    )


def _resolve_dates(partition: Partition) -> Partition:
    """The partition with each date in ISO 8601, in place of its words."""
    at = partition.arguments["value_date"].is_not_null().arg_true()
    if at.is_empty():
        return partition
    dated = partition.arguments[at]
    clauses = partition.clauses[row_numbers(partition.clauses, dated, "clause")]
    documents = partition.documents["date", "date_order"][partition.place(dated)]
    is_ahead = clauses["modality"].is_in(["planned", "possible"]) & (dated["link"] == "")
    found = map(resolve, dated["value_date"], documents["date"], is_ahead, documents["date_order"])
    resolved = partition.arguments["value_date"].clone().scatter(at, pl.Series(list(found), dtype=pl.String))
    return replace(partition, arguments=partition.arguments.with_columns(resolved))


def _shorten_sentences(clauses: dict[str, Any]) -> None:
    spans = zip(clauses["whole_start"], clauses["whole_end"], clauses["start"], clauses["end"], strict=True)
    half = _MAX_SENTENCE // 2
    shortened = (
        (first, last) if last - first <= _MAX_SENTENCE else (max(first, start - half), min(last, end + half))
        for first, last, start, end in spans
    )
    clauses["sentence_start"], clauses["sentence_end"] = zip(*shortened, strict=True)


def clauses_of(partition: Partition) -> Iterator[tuple[Clause, str]]:
    """Each clause as models see it, with the text that its offsets refer to."""
    texts = dict(partition.documents.select("document", "text").iter_rows())
    arguments = partition.arguments.drop_nulls("model_lemma").rows_by_key(CLAUSE, named=True)
    for c in partition.clauses.iter_rows(named=True):
        its_arguments = tuple(
            Argument(
                a["model_lemma"], a["relation"], a["word_type"], a["is_name"], a["link"],
                tuple(filter(None, a["modifiers"].split("\t"))), a["determiner"], a["position"],
                (a["head_start"], a["head_end"]), (a["start"], a["end"]),
            )
            for a in arguments.get((c["document"], c["clause"]), ())
        )  # fmt: skip
        spans = (c["start"], c["end"]), (c["whole_start"], c["whole_end"])
        yield (
            Clause(c["model_lemma"], c["model_negated"], c["form"], *spans, its_arguments),
            texts[c["document"]],
        )
