"""Tells machines from people, where one noun can be either: a conveyor, a printer, a welder."""

from collections.abc import Iterable

from profinder.text.english.kinds import kind
from profinder.text.english.lexicon import stem, words
from profinder.text.english.tree import Word

_INSIDE = words("in inside off onto aboard underneath")
_OF_PEOPLE = {
    "personal_subject": words("die bleed flee walk"),
    "personal_object": words("kill injure wound hurt hospitalize shoot stab kidnap rescue hire"),
}
_OPERATING = words("operate drive start restart run park repair install service unplug")


def corrected_types(nouns: Iterable[Word], aged: set[Word]) -> dict[Word, str]:
    """The nouns whose commonest sense gives the wrong type, each with the right one.

    A noun keeps one sense through a document, so any of its mentions can decide.

    Args:
        aged: The words that have an age.
    """
    nouns = [noun for noun in nouns if "personal" in noun.marks and (noun.pos == "NOUN" or not noun.ent)]
    people = {noun.lemma for noun in nouns if noun in aged or _is_treated_as_a_person(noun)}
    things = {
        noun.lemma
        for noun in nouns
        if "machine" in noun.marks
        or ("thing" in noun.marks and noun.noun_class != "person")
        or ("rarely_personal" in noun.marks and _is_treated_as_a_thing(noun))
    }
    found = {}
    for noun in nouns:
        if kind(noun) == "person" and noun.lemma in things - people:
            found[noun] = "object"
        elif kind(noun) == "other" and _is_agent_noun(noun):
            found[noun] = "person"
    return found


def _is_agent_noun(noun: Word) -> bool:
    """Whether it is a noun such as "operator", whose first sense is abstract."""
    is_derived = noun.lemma.endswith(("er", "or")) and stem(f"{noun.lemma[:-2]}ed", "verb")
    return bool(is_derived) and not noun.marks & {"thing", "machine"}


def _is_treated_as_a_person(noun: Word) -> bool:
    above = noun.head
    mark = {"nsubj": "personal_subject", "dobj": "personal_object", "nsubjpass": "personal_object"}.get(
        noun.dep
    )
    if mark and above.pos == "VERB" and (mark in above.marks or above.lemma in _OF_PEOPLE[mark]):
        return True
    names = [*noun.kids("appos"), *([above] if noun.dep in ("appos", "compound") else [])]
    relatives = [child for clause in noun.kids("relcl") for child in clause.children]
    return any(name.ent == "PERSON" and name.text.istitle() for name in names) or any(
        word.lower in ("who", "whom") for word in relatives
    )


def _is_treated_as_a_thing(noun: Word) -> bool:
    above = noun.head
    if noun.dep == "pobj":
        return above.lower in _INSIDE and noun.has("det") and not noun.is_plural
    if noun.dep == "compound":
        return above.lemma in ("operator", "driver")
    return noun.dep in ("dobj", "nsubjpass") and above.lemma in _OPERATING
