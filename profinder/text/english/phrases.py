"""A noun phrase: its extent, what it says of its participant, and the other participants inside it."""

from collections.abc import Callable, Iterator

from profinder.text.clause import Span, Value
from profinder.text.english.kinds import is_number, is_participant, kind
from profinder.text.english.lexicon import words
from profinder.text.english.participants import is_relational
from profinder.text.english.tree import Word

_PREMODIFIERS = words("det predet amod compound nmod nummod poss quantmod part advmod npadvmod")
_ABSTRACT = ("quantity", "attribute", "possession", "state", "communication", "process")


def extent(head: Word, trigger: Word | None = None) -> Span:
    """The span of a noun phrase, with its modifiers and its "of".

    It has no conjunct, apposition or clause, and stops short of `trigger`.
    """
    found, is_event = [head], kind(head) == "event" or "deverbal" in head.marks
    for word in found:
        for child in word.children:
            if child.i < head.i:
                is_inside = child.dep != "punct" and (word is not head or child.dep in _PREMODIFIERS)
            elif child.dep == "prep":
                objects = child.kids("pobj")
                is_complement = (
                    is_event and word is head and child.tag == "IN" and objects and kind(objects[0]) != "time"
                )
                is_inside = bool(objects) and (child.lower == "of" or bool(is_complement))
            else:
                is_inside = child.dep in (*_PREMODIFIERS, "pobj", "case") and (
                    word is not head or child.dep == "nummod"
                )
            if is_inside and not child.text.isspace() and (child is not trigger or child.dep == "amod"):
                found.append(child)
    if trigger and trigger.dep != "amod":
        found = [word for word in found if (word.i < trigger.i) == (head.i < trigger.i)]
    return min(word.span[0] for word in found), max(word.span[1] for word in found)


def value(head: Word) -> Value | None:
    """The head's value, or else the number that counts it."""
    return head.value or next(
        (child.value for dep in ("part", "nummod") for child in head.kids(dep) if is_number(child)), None
    )


def modifiers(head: Word) -> tuple[str, ...]:
    """The lemmas of the adjectives and nouns that describe the head."""
    return tuple(word.lemma for word in head.kids("amod", "compound", "nmod") if word.text.isalpha())


def determiner(head: Word) -> str:
    """How the phrase is introduced, and its head's tag, as in "a NN" or "number NNS"."""
    if head.has("nummod", "part"):
        how = "number"
    elif head.has("poss"):
        how = "possessive"
    elif articles := head.kids("det"):
        how = {"a": "a", "an": "a", "the": "the", "this": "this"}.get(articles[0].lemma, "other")
    else:
        how = "bare"
    return f"{how} {head.tag}"


def is_in_name(word: Word) -> bool:
    """Whether it is only a part of the name that it hangs on."""
    return (
        word.dep in ("compound", "nmod", "amod")
        and word.head.pos == "PROPN"
        and word.ent == word.head.ent
        and word.pos != "NOUN"
    )


def inner(head: Word, is_predicate: Callable[[Word], bool]) -> Iterator[tuple[str, Word]]:
    """The participants inside a phrase, each with its relation to the word above it.

    Those inside an event noun's phrase are left to that noun's clause.
    """
    pending = [] if is_predicate(head) else [head]
    for word in pending:
        found = [
            (f"prep_{preposition.lower}", noun)
            for preposition, noun in word.prepositional()
            if preposition.lower != "according"
        ]
        for child in word.children:
            if child.kind == "age":
                found.append(("age", child))
            elif child.dep == "poss":
                found.append(("poss", child))
            elif child.dep in ("compound", "nmod", "npadvmod") or (
                child.dep in ("amod", "nummod", "appos") and child.value and child.value.unit
            ):
                if is_in_name(child):
                    pending.append(child)
                else:
                    found.append(("compound", child))
            elif child.dep == "appos":
                pending.append(child)
            elif is_relational(child) and (child.ent == "NORP" or word.noun_class in _ABSTRACT):
                found.append(("compound", child))
        for step, first in found:
            for noun in first.conjuncts():
                if is_participant(noun) or is_relational(noun):
                    yield step, noun
                    pending += [] if is_predicate(noun) else [noun]
