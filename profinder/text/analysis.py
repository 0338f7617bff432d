"""One document's clauses, arguments and entities, as the columns of JSON that the cache holds."""

import json
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from spacy.tokens import Doc

from profinder.text.clause import Argument, Clause, Entity, Span, Value
from profinder.text.clusters import clusters
from profinder.text.english.corrections import Corrections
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
    corrections = Corrections(reading)
    pairs = list(enumerate(zip(corrections.clauses(clauses), clauses, strict=True)))
    tables = {
        "clauses": [_clause_row(number, *pair) for number, pair in pairs],
        "arguments": [
            _argument_row(number, *pair)
            for number, (shown, modelled) in pairs
            for pair in zip_longest(shown.arguments, modelled.arguments)
        ],
        "entities": [
            _entity_row(number, *pair)
            for number, pair in enumerate(zip_longest(corrections.entities, reading.entities))
        ],
    }
    return json.dumps({name: _columns(rows) for name, rows in tables.items()}, separators=(",", ":")).encode()


def _clause_row(number: int, shown: Clause, modelled: Clause) -> Row:
    return {
        "clause": number, "lemma": shown.lemma, "negated": shown.negated, "modality": shown.modality,
        "form": shown.form, "model_lemma": modelled.lemma, "model_negated": modelled.negated,
        **_offsets(shown.trigger), **_offsets(shown.sentence, "sentence_"),
    }  # fmt: skip


def _argument_row(clause: int, shown: Argument, modelled: Argument | None) -> Row:
    value, read = shown.value or Value(), modelled or shown
    return {
        "clause": clause, "entity": shown.entity, "lemma": shown.lemma, "relation": shown.relation,
        "referent": shown.referent, "word_type": read.entity_type,
        "corrected_type": shown.entity_type if shown.entity_type != read.entity_type else None,
        "noun_class": read.noun_class if read.referent else noun_classes().get(read.lemma, ""),
        "is_name": shown.is_name, "link": shown.link, "determiner": shown.determiner,
        "position": shown.position, "modifiers": "\t".join(shown.modifiers),
        "value_number": value.number, "value_unit": value.unit, "value_date": value.date,
        "value_time": value.time, "is_ahead": value.is_ahead,
        "model_lemma": modelled and modelled.lemma, "model_referent": read.referent or read.lemma,
        "model_entity": read.entity, **_offsets(shown.head, "head_"), **_offsets(shown.phrase),
    }  # fmt: skip


def _entity_row(number: int, shown: Entity, modelled: Entity | None) -> Row:
    return {
        "entity": number, "type": shown.type, "mentions": shown.mentions, "age": shown.age,
        "model_mentions": (modelled or shown).mentions,
        **_offsets(shown.name), **_offsets(shown.head, "head_"),
    }  # fmt: skip


def _offsets(span: Span, prefix: str = "") -> Row:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]}


def _columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}
