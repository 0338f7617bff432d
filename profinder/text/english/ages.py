"""Finds the person or thing that each stated age belongs to."""

from collections.abc import Iterator, Mapping

from profinder.text.english.argument_values import DocumentValues
from profinder.text.english.kinds import is_number, kind
from profinder.text.english.participants import subjects
from profinder.text.english.tree import NOMINAL, SUBJECTS, Tree, Word


def owners(tree: Tree) -> Iterator[tuple[Word, Word]]:
    """Each word that is an age, with its owner. In "a 19-year-old was shot", it becomes a person."""
    for word in tree.tokens:
        if _is_bare_age(word):
            word.kind = "age"
        if (
            word.kind == "age"
            and word.value
            and word.value.number is not None
            and (owner := _owner(word, tree))
        ):
            if owner is word:
                word.kind = "person"
            yield word, owner


def in_years(owners: Mapping[Word, Word], values: DocumentValues, tree: Tree) -> Iterator[tuple[Word, float]]:
    """Each owner with its age from the parser of values, which also knows shorthand such as "14 MOF"."""
    for value in values.found:
        if value.kind not in ("age", "number") or value.number is None:
            continue
        found = [tree.word(token.i) for token in values.tokens(value)]
        owner = next((owners[word] for word in found if word in owners), None)
        if not owner and found and value.kind == "age":
            is_person = value.text[-1] in "mfMF"  # "45 YOM".
            owner = found[-1] if is_person else _owner(found[-1], tree) or found[-1]
        if owner:
            yield owner, round(value.number, 2)


def _is_bare_age(word: Word) -> bool:
    """Whether a plain number is an age, as in "the suspect, who was 23"."""
    is_complement = word.dep in ("attr", "acomp") and word.head.lemma == "be"
    if not is_complement or not is_number(word) or word.has("prep"):
        return False
    people = [
        subject
        for subject in subjects(word.head)
        if kind(subject) == "person" or subject.lower in ("he", "she")
    ]
    return word.lower != "one" and any(not person.is_plural for person in people)


def _owner(age: Word, tree: Tree) -> Word | None:
    above, after = age.head, tree.beside(age, 1)
    is_stated = tree.text[age.span[0] : age.span[0] + 3].lower() == "age"
    if after and after.pos in ("NOUN", "PROPN", "ADJ") and not is_stated and not after.value:
        noun = after
        while noun.dep in ("compound", "amod", "nmod") and noun.head.i > noun.i:
            noun = noun.head
        if noun.pos in NOMINAL:
            age.attach(noun, "amod")
            return noun
    if age.dep in ("acomp", "attr") or (
        age.dep == "pobj" and is_stated and above.head.pos in ("VERB", "AUX")
    ):
        return next(iter(subjects(above if age.dep != "pobj" else above.head)), None)
    if not is_stated and (
        age.dep in (*SUBJECTS, "dobj", "pobj", "poss") or (age.dep == "conj" and age.has("det"))
    ):
        return age
    before = tree.beside(age, -1)
    while before and before.pos in ("PUNCT", "DET", "ADP"):
        before = tree.beside(before, -1)
    if before and before.pos in ("NOUN", "PROPN") and kind(before) != "time":
        age.attach(before, "appos")
        return before
    return above if above.pos in ("NOUN", "PROPN") and above is not age else None
