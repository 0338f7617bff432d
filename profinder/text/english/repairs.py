"""Corrects the parser's usual mistakes in noun phrases, and makes the content word of each its head."""

import re
from itertools import pairwise

from profinder.text.clause import Value
from profinder.text.english.kinds import is_number, kind
from profinder.text.english.lexicon import stem, words
from profinder.text.english.tree import NOMINAL, SUBJECTS, Sentence, Tree, Word
from profinder.text.english.typography import LABEL

_QUANTIFIERS = words(
    "some many most all both each several few none any either neither half rest majority number couple"
    " pair lot lots handful scores score series group bunch total bit kind sort type piece"
)
_OTHERS = words("more other others another")
_LABELLED = re.compile(rf"\w{LABEL}$")
_AFTER_AN_AGE = words(", ) . ; of from and")
_MAX_AGE = 115


def repair(tree: Tree) -> None:
    for step in (_labels, _towns, _hyphenated, _mistagged, _elliptical_counts, _partitives, _apposed_ages):
        for sentence in tree.sentences():
            step(tree, sentence)


def _labels(tree: Tree, sentence: Sentence) -> None:
    """Keep the number of "Employee #2" as its label. The parser saw it only if the text came parsed."""
    for at, word in enumerate(sentence):
        if word.pos not in ("NOUN", "PROPN") or word.value or word.merged_into:
            continue
        after = sentence[at + 1 : at + 3]
        if len(after) == 2 and after[0].lower in ("#", "no.") and after[1].text.isdigit():
            word.absorb([word, *after])
            word.core = word.span
        start, end = tree.locate(*word.span)
        if end - start > len(word.text) and (found := _LABELLED.search(tree.original[start:end])):
            word.label, word.ent = found[1], ""
            word.retag("NOUN", "NN", stem(word.lower, "noun"))


def _towns(tree: Tree, sentence: Sentence) -> None:
    """Make one place of "Dayton, Ohio". A longer list is left alone."""
    for at, comma in enumerate(sentence[1:-1], 1):
        town, last = sentence[at - 1], at + 1
        if comma.text != "," or town.ent != "GPE" or sentence[last].ent != "GPE" or town.merged_into:
            continue
        while sentence[last].dep == "compound" and sentence[last + 1 :] and sentence[last + 1].ent == "GPE":
            last += 1
        state, after = sentence[last], sentence[last + 1 : last + 3]
        is_list = state.has("conj") or (after and after[0].lower in ("and", "or")) or town.dep == "conj"
        if is_list or (after[1:] and after[0].text == "," and after[1].ent == "GPE"):
            continue
        if state.dep in SUBJECTS and len(state.head.kids(*SUBJECTS)) == 1 and town.dep == "pobj":
            if town.head.head is state.head:  # "In Lima, Peru signed".
                continue
        elif not any(above is state for above in town.ancestors()):
            state.attach(town, "appos")
        if not any(above is comma for above in town.ancestors()):
            comma.attach(town, "punct")
        town.absorb(sentence[at - 1 : last + 1])


def _hyphenated(tree: Tree, sentence: Sentence) -> None:
    """Make a clause of "drug-induced", however it was tagged."""
    for noun, hyphen, verb in zip(sentence, sentence[1:], sentence[2:], strict=False):
        is_joined = hyphen.text == "-" and noun.span[1] == hyphen.span[0]
        if not is_joined or not verb.lower.endswith("ed") or noun.value:
            continue
        if (lemma := stem(verb.lower, "verb")) and (noun.pos in ("NOUN", "PROPN") or not noun.marks):
            verb.retag("VERB", "VBN", lemma)
            noun.pos = noun.pos if noun.pos in NOMINAL else "NOUN"
            noun.attach(verb, "npadvmod")


def _mistagged(tree: Tree, sentence: Sentence) -> None:
    """Retag as nouns the subjects and objects that were tagged otherwise, and the "home" of "went home"."""
    for word in sentence:
        is_argument = word.dep in ("dobj", "pobj", *SUBJECTS) and not word.has("dobj", "aux")
        is_mistagged = word.pos in ("VERB", "X", "INTJ") or (word.pos == "ADJ" and not word.marks)
        if is_argument and is_mistagged and word.text.isalpha():
            word.retag("NOUN", "NN", stem(word.lower, "noun") or word.lower)
        elif word.lower == "home" and word.dep == "advmod":
            word.retag("NOUN", "NN")


def _elliptical_counts(tree: Tree, sentence: Sentence) -> None:
    """Give a bare number the type last counted: people, in "killed two people and injured five more"."""
    counted: Word | None = None
    for word in sentence:
        if word.merged_into or not is_number(word):
            continue
        after = tree.beside(word, 1)
        if after and after.lower in _OTHERS and after.dep not in ("amod", "compound"):
            word.absorb([word, after])
            if word.dep in ("advmod", "npadvmod") and word.head.pos == "VERB" and not word.head.has("dobj"):
                word.dep = "dobj"
        elif word.dep == "nummod" and word.head.pos == "NOUN":
            counted = word.head
            continue
        if word.dep in (*SUBJECTS, "dobj") and not word.has("prep"):
            if counted:
                word.kind = kind(counted)
            elif after and after.merged_into is word and after.lower == "others":
                word.kind = "person"


def _partitives(tree: Tree, sentence: Sentence) -> None:
    """Make "miners" the head of "three of the miners", with a count of three."""
    for part, of in pairwise(sentence):
        if of.lower != "of" or of.head is not part or not (is_number(part) or part.lower in _QUANTIFIERS):
            continue
        is_definite = part.pos == "NOUN" and any(article.lower == "the" for article in part.kids("det"))
        if is_definite and part.lower not in ("none", "rest", "majority"):
            continue
        for whole in [noun for noun in of.kids("pobj") if noun.pos in NOMINAL][:1]:
            whole.replace(part)
            of.attach(whole, "part")
            part.attach(whole, "part")
            for child in [child for child in part.children if child.i > whole.i or child.dep == "nsubj"]:
                child.attach(whole, child.dep)


def _apposed_ages(tree: Tree, sentence: Sentence) -> None:
    """Mark the ages in "the man, 19, entered" and "Kim (19)"."""
    for person, opening, age, closing in zip(
        sentence, sentence[1:], sentence[2:], [*sentence[3:], None], strict=False
    ):
        is_noun = person.pos in ("NOUN", "PROPN") and not person.value
        is_closed = closing is None or closing.lower in _AFTER_AN_AGE or closing.pos in ("VERB", "AUX")
        if not (is_noun and opening.text in (",", "(") and age.value and is_closed):
            continue
        is_plausible = is_number(age) and age.text.isdigit() and int(age.text) <= _MAX_AGE
        is_bare = is_plausible and age.dep not in (*SUBJECTS, "nummod")
        is_person = kind(person) == "person" or (
            person.pos == "PROPN" and kind(person) != "time" and person.ent != "GPE"
        )
        if is_person and ((is_bare and not person.is_plural) or age.kind == "age"):
            age.kind, age.value = "age", Value(age.value.number, "year")
            age.retag("NOUN", "NN", "age")
            age.attach(person, "appos")
            for child in [child for child in age.children if child.dep != "advmod"]:
                child.attach(person, child.dep)
