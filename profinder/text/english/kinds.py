"""Coarse types of participants, and what kind of word a word is."""

from profinder.text.clause import ANIMATE
from profinder.text.english.lexicon import words
from profinder.text.english.tree import NOMINAL, SUBJECTS, Word

_OF_ENTITY_LABEL = {
    "PERSON": "person", "PER": "person", "NORP": "person", "ORG": "organisation", "GPE": "place",
    "LOC": "place", "FAC": "object", "PRODUCT": "object", "EVENT": "event",
}  # fmt: skip
_OF_NOUN_CLASS = {
    "person": "person", "group": "organisation", "location": "place", "object": "place",
    "artifact": "object", "implement": "object", "substance": "object", "food": "object",
    "act": "event", "event": "event", "process": "event", "quantity": "number", "time": "time",
}  # fmt: skip
PERSONAL = words(
    "i me my myself we us our ourselves you your yourself he him his himself she her herself they them their"
    " themselves someone somebody anyone anybody everyone everybody nobody"
)
_PEOPLE = words("people other personnel folk youth")
_PARTS_OF_THE_YEAR = words("fall spring march")


def kind(word: Word) -> str:
    """One of `ENTITY_TYPES`, by this mention alone."""
    if word.kind:
        return "number" if word.kind == "age" else word.kind
    if word.pos in ("PRON", "DET"):
        return "pronoun"
    if word.lower == "one" and any(article.lower in ("no", "any") for article in word.kids("det")):
        return "pronoun"
    if word.pos == "NUM":
        return "number"
    if word.lemma in _PEOPLE:
        return "person"
    if word.ent in ("DATE", "TIME") and word.noun_class in ("time", "quantity", ""):
        return "time"
    if (named := _OF_ENTITY_LABEL.get(word.ent)) and (word.pos != "NOUN" or not word.noun_class):
        return named
    if word.lemma in _PARTS_OF_THE_YEAR or (
        "happening" in word.marks and word.noun_class in ("group", "time")
    ):
        return "event"
    if word.noun_class in _OF_NOUN_CLASS or not word.noun_class:
        return _OF_NOUN_CLASS.get(word.noun_class, "unknown")
    is_acting = (word.head if word.dep == "conj" else word).dep in SUBJECTS
    if "personal" in word.marks and is_acting:
        return "person"
    return "object" if "thing" in word.marks and not word.marks & {"measure", "deverbal"} else "other"


def is_animate(word: Word) -> bool:
    """Whether it can act: a person, an organisation, or a name that may be a country's."""
    return (
        kind(word) in ANIMATE
        or word.lower in PERSONAL
        or (word.pos == "PROPN" and kind(word) in ("place", "unknown"))
    )


def is_participant(word: Word) -> bool:
    """Whether it can head an argument. The tagger sometimes takes a stray sign for a noun."""
    return word.pos in NOMINAL and (word.value is not None or word.text[0].isalnum())


def is_number(word: Word) -> bool:
    return word.value is not None and word.kind == "number" and not word.value.unit
