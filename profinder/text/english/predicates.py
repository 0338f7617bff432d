"""Finds the words that head a clause: verbs, nouns that name an event, and adjectives of state."""

from profinder.text.english.kinds import is_animate, is_number, kind
from profinder.text.english.lexicon import entry, stem, words
from profinder.text.english.tree import NOMINAL, SUBJECTS, Word

LIGHT_VERBS = words("make take give have do conduct perform launch stage commit hold carry mount wage pay")
UNDERGOING_VERBS = words("suffer sustain undergo receive get experience develop incur")
"""The subject of either kind is a participant of the event that its object names."""
DIRECTIONS = words("up down higher lower")
_OCCURRING = words("occur happen begin start last end erupt continue resume ensue follow")
_TEMPORAL = words("during after before since amid following throughout until")
_CONCRETE = words("person animal artifact implement body food plant substance location object time group")
_DOERS = words("person group artifact implement")
_AMOUNTS = words("process attribute possession quantity")
_NOUN_DEPS = words("pobj dobj attr appos advmod npadvmod")
_NOT_STATES = words(
    "able unable likely unlikely due such same other own many much more most few last first next"
)
_FUNCTION_DEPS = ("aux", "auxpass", "prep", "case")


def is_predicate(word: Word) -> bool:
    if word.value or not word.text[0].isalpha():
        return False
    match word.pos:
        case "VERB":
            return _is_main_verb(word)
        case "AUX":
            return word.dep not in _FUNCTION_DEPS and (_is_copula(word) or elided(word) is not None)
        case "NOUN":
            return _is_event_noun(word)
        case "ADJ":
            return _is_state(word)
        case "ADV" | "ADP":
            return _is_direction(word)
    return False


def _is_main_verb(verb: Word) -> bool:
    if verb.lower == "according":
        return True
    if verb.dep in _FUNCTION_DEPS or verb.lower == "including":
        return False
    if verb.dep in ("amod", "compound"):  # "Rising prices", but not "a parking lot".
        if verb.tag == "VBG":
            is_facility = verb.head.noun_class in ("artifact", "implement", "location")
            return verb.head.pos in NOMINAL and not is_facility
        is_verbal = "adjective" not in _form_marks(verb) or verb.has("npadvmod")
        is_change = is_verbal or "measure" in verb.head.marks or is_animate(verb.head)
        return verb.tag in ("VBN", "VBD") and verb.head.pos in NOMINAL and is_change
    return True


def _form_marks(word: Word) -> frozenset[str]:
    return entry(word.lower)[0]


def _is_copula(verb: Word) -> bool:
    """Whether this "be" heads a clause. In "is dead", the adjective does."""
    if verb.lemma == "be" and any(map(is_predicate, verb.kids("acomp", "advmod", "prt"))):
        return False
    return verb.has("attr", "prep", "dobj", "acomp", "npadvmod") and elided(verb) is None


def elided(verb: Word) -> Word | None:
    """The verb that "did" stands for, in "the driver wore a belt, but the passenger did not"."""
    is_bare = verb.has(*SUBJECTS) and all(
        child.dep in (*SUBJECTS, "neg", "punct", "advmod", "mark", "aux") for child in verb.children
    )
    follows_verb = verb.dep in ("conj", "advcl") and verb.head.pos == "VERB" and verb.head.i < verb.i
    if verb.lemma in ("do", "be", "have") and is_bare and follows_verb:
        return verb.head if verb.lemma == "do" or verb.head.has("aux", "auxpass") else None
    return None


def _is_event_noun(noun: Word) -> bool:
    marks = noun.marks
    if noun.dep in ("compound", "nmod", "part", "amod") or noun.label or kind(noun) == "time":
        return False
    is_abstract = noun.noun_class not in _CONCRETE
    is_title = noun.is_root and noun.has("prep") and is_abstract
    if "happening" in marks or is_title:
        return True
    if "eventive" in marks and _takes_place(noun, is_abstract):
        return True
    if "thing" in marks and not (noun.is_plural or noun.has("prep", "compound", "amod")):
        return False
    if "condition" in marks and is_abstract:
        return True
    if "deverbal" in marks and "verbal" in marks:
        return noun.is_plural or noun.has("prep", "compound", "poss", "amod", "nmod", "nummod", "acl")
    is_like_a_verb = "eventive" in marks and ("verbal" in marks or "scalar" in marks)
    return is_like_a_verb and (is_abstract or _has_amount(noun))


def _takes_place(noun: Word, is_abstract: bool) -> bool:
    """Whether the sentence treats the noun as an event, as in "during the meeting"."""
    above = noun.head
    if noun.dep == "pobj":
        return above.lower in _TEMPORAL and (
            is_abstract or "verbal" in noun.marks or "deverbal" in noun.marks
        )
    if noun.dep == "nsubj":
        return above.lemma in _OCCURRING and noun.noun_class not in _DOERS
    is_light = noun.dep == "dobj" and (above.lemma in LIGHT_VERBS or above.lemma in UNDERGOING_VERBS)
    return is_light and ("verbal" in noun.marks or (is_abstract and "deverbal" in noun.marks))


def _has_amount(noun: Word) -> bool:
    """Whether an amount modifies the noun: "a fall of 12 feet", "a 2% rise", "a fall in prices"."""
    modifiers = [*noun.kids("compound", "nmod", "amod"), *(word for _, word in noun.prepositional())]
    return any(
        (word.kind == "number" and not is_number(word)) or "measure" in word.marks for word in modifiers
    )


def _is_state(adjective: Word) -> bool:
    if adjective.lemma in _NOT_STATES:
        return False
    if adjective.dep in ("acomp", "oprd") or (
        adjective.dep in ("ccomp", "ROOT", "advcl") and adjective.has(*SUBJECTS)
    ):
        return True
    if adjective.dep == "conj":
        return adjective.head.pos in ("VERB", "AUX") or (
            adjective.head.pos == "ADJ" and _is_state(adjective.head)
        )
    noun = adjective.head
    if adjective.dep != "amod":  # "A two-year high", "pushed prices higher".
        return "scalar" in adjective.marks and adjective.dep in _NOUN_DEPS
    if noun.pos != "NOUN" or noun.noun_class in _CONCRETE or noun.value or "condition" in noun.marks:
        return False
    is_amount = "measure" in noun.marks or noun.noun_class in _AMOUNTS
    is_scalar = "scalar" in adjective.marks and adjective.lemma not in ("new", "old")
    return adjective.tag == "JJR" or (is_scalar and (is_amount or "deverbal" in noun.marks))


def _is_direction(word: Word) -> bool:
    """Whether it tells of a change, as in "prices are up". In "sat down" it is part of the verb."""
    if word.lower not in DIRECTIONS or word.dep == "amod":
        return False
    is_measured = any(child.kind == "number" for child in word.kids("npadvmod", "pobj", "dobj"))
    is_measured |= any(noun.kind == "number" for _, noun in word.prepositional())
    return is_measured or word.tag == "RBR" or (word.head.lemma == "be" and not word.has("pobj"))


def name(predicate: Word) -> str:
    """A clause's lemma, with any particle. A comparative keeps its form, as "higher" is not "high"."""
    if predicate.lower == "according":
        return "according_to"
    if source := elided(predicate):
        return name(source)
    if predicate.pos != "VERB":
        return predicate.lower if predicate.tag in ("JJR", "RBR") else predicate.lemma
    is_bare = predicate.tag == "VBG" and predicate.has("aux") and not predicate.has("dobj", "prt", "ccomp")
    if (
        is_bare and "transitive" in predicate.marks and "adjective" in _form_marks(predicate)
    ):  # "Are missing".
        return predicate.lower
    lemma = predicate.lemma if "verb" in predicate.marks else stem(predicate.lower, "verb") or predicate.lemma
    return "_".join([lemma, *(particle.lemma for particle in predicate.kids("prt"))])


def form(predicate: Word) -> str:
    """The tag that carries a clause's tense. Conjoined verbs share an auxiliary."""
    word = predicate
    if word.pos not in ("VERB", "AUX"):
        return word.tag if word.pos == "NOUN" else "JJ"
    while (
        word.tag in ("VBN", "VBG", "VB")
        and word.dep == "conj"
        and word.head.pos == "VERB"
        and not word.has("aux", "auxpass", "nsubj")
    ):
        word = word.head
    tag = (*word.kids("aux", "auxpass"), word)[0].tag
    return "VBP" if tag == "VBZ" else tag
