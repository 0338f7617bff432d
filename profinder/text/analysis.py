"""One document's clauses, arguments and entities, as the columns of JSON that the cache holds."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc

from profinder.text.clause import Argument, Span, Value
from profinder.text.clusters import clusters
from profinder.text.english.narrow.entity_types import noun_classes
from profinder.text.english.narrow.rules import find_clauses
from profinder.text.english.reading import Reading

Row = dict[str, Any]


def analyse(
    doc: Doc, reach: str, original: str | None = None, locate: Callable[[int, int], Span] | None = None
) -> bytes:
    """The document's three tables, as JSON.

    `locate` maps the `Doc`'s character offsets to those in the user's `original` text.
    """
    reading = Reading(doc, original, locate, clusters(doc))
    clauses = list(reading.clauses() if reach == "broad" else reading.completed(find_clauses(doc, locate)))
    tables = {
        "clauses": [
            {"clause": number, "lemma": c.lemma, "negated": c.negated, "modality": c.modality, "form": c.form}
            | {"model_lemma": c.lemma, "model_negated": c.negated}
            | _offsets(c.trigger)
            | _offsets(c.sentence, "sentence_")
            for number, c in enumerate(clauses)
        ],
        "arguments": [
            _argument_row(number, argument)
            for number, clause in enumerate(clauses)
            for argument in clause.arguments
        ],
        "entities": [
            {"entity": number, "type": entity.type, "mentions": entity.mentions, "age": entity.age}
            | {"model_mentions": entity.mentions}
            | _offsets(entity.name)
            | _offsets(entity.head, "head_")
            for number, entity in enumerate(reading.entities)
        ],
    }
    return json.dumps({name: _columns(rows) for name, rows in tables.items()}, separators=(",", ":")).encode()


def _argument_row(clause: int, argument: Argument) -> Row:
    value = argument.value or Value()
    return {
        "clause": clause, "entity": argument.entity, "lemma": argument.lemma, "relation": argument.relation,
        "referent": argument.referent or argument.lemma, "word_type": argument.entity_type,
        "noun_class": argument.noun_class if argument.referent else noun_classes().get(argument.lemma, ""),
        "is_name": argument.is_name, "link": argument.link, "determiner": argument.determiner,
        "position": argument.position, "modifiers": "\t".join(argument.modifiers),
        "value_number": value.number, "value_unit": value.unit, "value_date": value.date,
        "value_time": None, "corrected_type": None, "model_lemma": argument.lemma,
        "model_referent": argument.referent or argument.lemma, "model_entity": argument.entity,
        **_offsets(argument.head, "head_"), **_offsets(argument.phrase),
    }  # fmt: skip


def _offsets(span: Span, prefix: str = "") -> Row:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]}


def _columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}
