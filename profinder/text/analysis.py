"""One document's clauses, arguments, entities and values, as the columns of JSON that the cache holds."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc

from profinder.text.clause import Argument, Clause, Entity, Span, Value
from profinder.text.clusters import clusters
from profinder.text.english.corrections import Corrections
from profinder.text.english.narrow.rules import find_clauses
from profinder.text.english.reading import Reading

Row = dict[str, Any]
_VALUE_KEYS = ("start", "end", "kind", "number", "unit", "time", "text")


def analyse(
    doc: Doc,
    reach: str,
    original: str | None = None,
    locate: Callable[[int, int], Span] | None = None,
    recased: str | None = None,
) -> bytes:
    """The document's tables, as JSON.

    `locate` maps the `Doc`'s character offsets to those in the user's `original` text. `recased` is that text
    in ordinary case, if it has paragraphs in capitals.
    """
    reading = Reading(doc, original, locate, clusters(doc))
    clauses = list(reading.clauses() if reach == "broad" else reading.completed(find_clauses(doc, locate)))
    corrections = Corrections(reading)
    clauses = list(corrections.clauses(clauses))
    tables = {
        "clauses": [_clause_row(*pair) for pair in enumerate(clauses)],
        "arguments": [
            _argument_row(at, one) for at, clause in enumerate(clauses) for one in clause.arguments
        ],
        "entities": [_entity_row(*pair) for pair in enumerate(corrections.entities)],
        "values": [{key: getattr(value, key) for key in _VALUE_KEYS} for value in reading.values.found],
        "recased": [{"text": recased}] if recased else [],
    }
    return json.dumps({name: _columns(rows) for name, rows in tables.items()}, separators=(",", ":")).encode()


def _clause_row(number: int, clause: Clause) -> Row:
    return {
        "clause": number, "lemma": clause.lemma, "negated": clause.negated, "modality": clause.modality,
        "form": clause.form, **_offsets(clause.trigger), **_offsets(clause.sentence, "sentence_"),
    }  # fmt: skip


def _argument_row(clause: int, argument: Argument) -> Row:
    value = argument.value or Value()
    return {
        "clause": clause, "entity": argument.entity, "lemma": argument.lemma, "relation": argument.relation,
        "referent": argument.referent, "word_type": argument.entity_type,
        "noun_class": argument.noun_class,
        "is_name": argument.is_name, "link": argument.link, "determiner": argument.determiner,
        "position": argument.position, "modifiers": "\t".join(argument.modifiers),
        "value_number": value.number, "value_unit": value.unit, "value_date": value.date,
        "value_time": value.time, "is_ahead": value.is_ahead,
        **_offsets(argument.head, "head_"), **_offsets(argument.phrase),
    }  # fmt: skip


def _entity_row(number: int, entity: Entity) -> Row:
    return {
        "entity": number, "type": entity.type, "mentions": entity.mentions, "age": entity.age,
        **_offsets(entity.name), **_offsets(entity.head, "head_"),
    }  # fmt: skip


def _offsets(span: Span, prefix: str = "") -> Row:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]}


def _columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}
