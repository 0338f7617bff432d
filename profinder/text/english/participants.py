"""A predicate's direct participants, with those that reach it from other clauses."""

from collections.abc import Iterator

from profinder.text.english.kinds import is_animate, kind
from profinder.text.english.lexicon import words
from profinder.text.english.predicates import LIGHT_VERBS, UNDERGOING_VERBS, elided
from profinder.text.english.tree import NOMINAL, SUBJECTS, Word

Dependent = tuple[str, Word]
"""A relation, and the head of the argument that stands in it."""

_RELATIVE = words("who whom which that")
_SUBJECT_CONTROL = words("promise vow pledge swear threaten offer guarantee use take spend")
# After these, "by the river" says where. A river finds nobody.
_LOCATING = words(
    "find discover locate situate park leave abandon dump place put bury build see spot stand seat"
    " station store arrest catch recover"
)
_OF_THE_CLAUSE = ("aux", "auxpass", *SUBJECTS)


def dependents(predicate: Word) -> Iterator[Dependent]:
    if predicate.lower == "according":
        yield from (("source", noun) for to in predicate.kids("prep") for noun in to.kids("pobj"))
    elif predicate.pos in ("VERB", "AUX"):
        yield from _of_verb(predicate)
    elif predicate.pos == "NOUN" or (predicate.pos == "ADJ" and predicate.has("det")):
        yield from _of_noun(predicate)
    else:
        yield from _of_state(predicate)


def is_passive(verb: Word) -> bool:
    if verb.dep in ("amod", "compound"):
        return verb.tag != "VBG"
    # "Were shot and killed", "two were killed and five injured": a bare participle shares the auxiliary.
    while (
        verb.tag in ("VBN", "VBD")
        and verb.dep == "conj"
        and not verb.has("aux", "auxpass", "nsubjpass", "agent")
    ):
        if verb.has("dobj", "ccomp") or (
            "transitive" not in verb.marks and (verb.tag == "VBD" or verb.has("nsubj"))
        ):
            return False
        verb = verb.head
    if verb.has("auxpass", "nsubjpass", "agent"):
        return True
    is_bare = verb.tag == "VBN" and not verb.has("aux", "dobj")
    return is_bare and verb.dep in ("acl", "advcl", "relcl", "ccomp", "oprd", "xcomp", "acomp")


def subjects(verb: Word) -> list[Word]:
    """A verb's subjects, including those that reach it through conjunction, control or modification."""
    while not (stated := verb.kids(*SUBJECTS)):
        link, governor = verb.dep, verb.head
        if link in ("acl", "relcl", "amod", "compound"):
            is_aim = any(aux.lower == "to" for aux in verb.kids("aux")) and not is_animate(governor)
            return _owners(governor) if is_aim else [governor]
        if link == "pcomp":  # "Accused the driver of speeding", "was fined for speeding".
            governor = governor.head
            if governor.pos not in ("VERB", "AUX", "ADJ"):
                return []
        elif link not in ("conj", "xcomp", "advcl", "acomp", "oprd", "advmod", "prt", "prep") or verb.is_root:
            return []
        controls = link == "oprd" or (
            link == "pcomp" and verb.head.lower in ("of", "for", "from", "with", "into")
        )
        controls |= link == "xcomp" and governor.lemma not in _SUBJECT_CONTROL
        if (controls or (verb.pos != "VERB" and link != "conj")) and (objects := governor.kids("dobj")):
            return objects
        verb = governor
    return [_antecedent(subject, verb) for subject in stated[-1:]]


def _owners(noun: Word) -> list[Word]:
    """Who has the noun: the subject of "to leave" in "Kim has a plan to leave"."""
    return noun.kids("poss") or (subjects(noun.head) if noun.dep == "dobj" else [])


def _antecedent(word: Word, verb: Word) -> Word:
    return verb.head if word.lower in _RELATIVE and verb.dep == "relcl" else word


def _of_verb(verb: Word) -> Iterator[Dependent]:
    source = elided(verb) or verb
    passive, its_subjects = is_passive(source), subjects(verb)
    yield from (("dobj" if passive else "nsubj", subject) for subject in its_subjects)
    yield from (("dobj", _antecedent(child, verb)) for child in source.kids("dobj"))
    yield from (("iobj", child) for child in source.kids("dative"))
    yield from (("attr", child) for child in verb.kids("attr", "oprd", "acomp"))
    for child in verb.kids("npadvmod", "advmod"):
        is_doer = verb.dep in ("amod", "compound") and passive and not child.value  # "Drug-induced".
        yield "nsubj" if is_doer else "npadvmod", child
    yield from _obliques(verb, passive)
    if verb.has("dobj", "ccomp", "xcomp", "attr"):
        return
    if partner := _partner(verb):
        yield from (
            ("dobj", child) for child in partner.kids("dobj") if "transitive" in verb.marks and not passive
        )
        if passive == is_passive(partner) and (passive or "transitive" in verb.marks):
            yield from _obliques(partner, passive)
    elif verb.dep == "relcl" and verb.has("nsubj") and not passive and verb.head not in its_subjects:
        # "The book I read".
        is_oblique = any(child.tag == "WRB" for child in verb.children) or any(
            noun.lower in _RELATIVE for _, noun in verb.prepositional()
        )
        is_owner = any(s.has("poss") and s.kids("poss")[0].lower == "whose" for s in its_subjects)
        if not is_oblique and not is_owner and kind(verb.head) != "time":
            stranded = [preposition for preposition in verb.kids("prep") if not preposition.children]
            yield f"prep_{stranded[0].lower}" if stranded else "dobj", verb.head


def _partner(verb: Word) -> Word | None:
    """The later verb whose object and agent it shares, as "charged" in "arrested and charged Lee"."""
    found = verb
    while later := [child for child in found.kids("conj") if child.pos == "VERB"]:
        between = [child for child in found.children if found.i < child.i < later[0].i]
        is_apart = later[0].has(*_OF_THE_CLAUSE) or (
            found.has("neg") and not any(word.lower in ("or", "nor") for word in between)
        )
        if is_apart or any(word.dep not in ("cc", "punct", "prt") for word in between):
            break
        found = later[0]
    return None if found is verb else found


def _obliques(verb: Word, passive: bool = False) -> Iterator[Dependent]:
    for holder in (verb, *(child for child in verb.kids("advmod", "prt") if child.children)):
        yield from ((f"prep_{holder.lower}", noun) for noun in holder.kids("pobj"))
        for preposition, noun in holder.prepositional():
            if preposition.lower == "according":
                continue
            if passive and preposition.lower == "by" and _is_doer(noun, verb):
                yield "nsubj", noun
            else:
                yield f"prep_{preposition.lower}", _antecedent(noun, verb)


def _is_doer(noun: Word, verb: Word) -> bool:
    if kind(noun) == "time" or (noun.value and noun.value.unit):
        return False
    is_thing = noun.pos == "NOUN" and kind(noun) in ("place", "object")
    if (is_thing or noun.ent == "LOC") and verb.lemma in _LOCATING and noun.noun_class != "implement":
        noun.kind = "place"
        return False
    return noun.noun_class != "location" or noun.pos == "PROPN" or is_animate(noun)


def _of_state(state: Word) -> Iterator[Dependent]:
    yield from (("nsubj", subject) for subject in subjects(state))
    yield from (("npadvmod", child) for child in state.kids("npadvmod", "pobj", "nmod", "compound"))
    yield from _obliques(state)
    if state.dep != "amod" and state.head.lemma == "be":
        yield from (("npadvmod", child) for child in state.head.kids("npadvmod", "attr"))
        yield from _obliques(state.head)


def _of_noun(noun: Word) -> Iterator[Dependent]:
    for child in noun.kids("compound", "poss", "nmod", "amod", "npadvmod"):
        if child.pos in NOMINAL or is_relational(child):
            yield "poss" if child.dep == "poss" else "compound", child
    yield from _obliques(noun)
    first = noun
    while first.dep == "conj" and first.head.pos == "NOUN":
        first = first.head
    verb = first.head
    if first.dep == "dobj" and not noun.has("poss") and verb.pos == "VERB":
        if verb.lemma in UNDERGOING_VERBS:
            yield from (("dobj", subject) for subject in subjects(verb))
        elif verb.lemma in LIGHT_VERBS:
            yield from (("nsubj", subject) for subject in subjects(verb))
            yield from (("dobj", child) for child in verb.kids("dative"))


def is_relational(word: Word) -> bool:
    """Whether it is an adjective that stands for a participant: "Iranian exports", "renal failure"."""
    if word.pos != "ADJ" or word.dep != "amod":
        return False
    is_technical = not word.marks and word.text.isalpha() and len(word.text) > 5
    return "relational" in word.marks or word.ent == "NORP" or is_technical
