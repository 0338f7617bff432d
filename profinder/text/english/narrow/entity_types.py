"""Coarse types of nouns: from the entity recogniser for names, and from WordNet for the rest."""

import functools
import gzip
from importlib.resources import files

from spacy.tokens import Token

_OF_ENTITY_LABEL = {
    "PERSON": "person", "PER": "person", "NORP": "person", "ORG": "organisation",
    "GPE": "place", "LOC": "place", "FAC": "object", "PRODUCT": "object", "EVENT": "event",
    "DATE": "time", "TIME": "time", "MONEY": "number", "PERCENT": "number", "QUANTITY": "number",
}  # fmt: skip
_OF_NOUN_CLASS = {
    "person": "person", "group": "organisation", "location": "place", "object": "place",
    "artifact": "object", "implement": "object", "substance": "object", "food": "object",
    "act": "event", "event": "event",
    "quantity": "number", "time": "time",
}  # fmt: skip


@functools.cache
def noun_classes() -> dict[str, str]:
    """Noun -> the WordNet lexicographer file of its first sense, with portable artifacts as "implement"."""
    table = files("profinder.text.english").joinpath("data/noun_classes.tsv.gz").read_bytes()
    return dict(line.split("\t") for line in gzip.decompress(table).decode().splitlines())


def lemma(token: Token) -> str:
    return (token.lemma_ or token.text).lower()


def is_event_noun(token: Token) -> bool:
    return token.pos_ == "NOUN" and noun_classes().get(lemma(token)) in ("act", "event")


def entity_type(token: Token) -> str:
    if token.pos_ in ("PRON", "DET"):
        return "pronoun"
    if named := _OF_ENTITY_LABEL.get(token.ent_type_):
        return named
    if token.pos_ == "NUM":
        return "number"
    noun_class = noun_classes().get(lemma(token))
    if noun_class is None:
        return "unknown"
    return _OF_NOUN_CLASS.get(noun_class, "other")
