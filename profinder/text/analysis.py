"""One document's clauses, arguments and entities, as the columns of JSON that the cache holds."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc

from profinder.text.clause import Argument, Span
from profinder.text.english.entity_types import noun_classes
from profinder.text.english.rules import find_clauses

Row = dict[str, Any]


def analyse(doc: Doc, locate: Callable[[int, int], Span] | None = None) -> bytes:
    """Mentions with the same head lemma are one entity. `locate` is as for `find_clauses`."""
    clauses = find_clauses(doc, locate)
    mentions: dict[str, dict[Span, Argument]] = defaultdict(dict)
    for argument in (argument for clause in clauses for argument in clause.arguments):
        mentions[argument.lemma].setdefault(argument.head, argument)
    entity = {lemma: number for number, lemma in enumerate(mentions)}
    tables = {
        "clauses": [
            {"clause": number, "lemma": clause.lemma, "negated": clause.negated, "form": clause.form}
            | _offsets(clause.trigger)
            | _offsets(clause.sentence, "sentence_")
            for number, clause in enumerate(clauses)
        ],
        "arguments": [
            {"clause": number, "entity": entity[argument.lemma]} | _argument_row(argument)
            for number, clause in enumerate(clauses)
            for argument in clause.arguments
        ],
        "entities": [
            {"entity": number, "type": first.entity_type, "mentions": 1 + len(rest)} | _offsets(first.phrase)
            for number, (first, *rest) in enumerate(own.values() for own in mentions.values())
        ],
    }
    return json.dumps({name: _columns(rows) for name, rows in tables.items()}, separators=(",", ":")).encode()


def _argument_row(argument: Argument) -> Row:
    return {
        **{name: getattr(argument, name) for name in ("lemma", "relation", "is_name", "link", "determiner")},
        "word_type": argument.entity_type,
        "noun_class": noun_classes().get(argument.lemma, ""),
        "position": argument.position,
        "modifiers": "\t".join(argument.modifiers),
        **_offsets(argument.head, "head_"),
        **_offsets(argument.phrase),
    }


def _offsets(span: Span, prefix: str = "") -> Row:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]}


def _columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}
