"""What a noun phrase says of its participant, beyond its head."""

from collections.abc import Iterator

from spacy.tokens import Token

from profinder.text.clause import ANIMATE
from profinder.text.english.narrow.entity_types import entity_type, lemma
from profinder.text.english.narrow.syntax import NOMINAL, children, conjuncts, prepositional


def linked_heads(head: Token) -> Iterator[tuple[str, Token]]:
    """Heads that stand in the same role as `head`, each with the kind of its link.

    - apposition: "the driver, a student"
    - partitive: "dozens of homes", "a group of hackers", "members of the council"
    - modifier: "NATO troops"
    """
    kind = entity_type(head)
    for apposed in children(head, "appos"):
        if apposed.pos_ in NOMINAL:
            yield from (("apposition", word) for word in conjuncts(apposed))
    for preposition, whole in prepositional(head):
        part_of_group = kind in ANIMATE and entity_type(whole) in (*ANIMATE, "unknown")
        if preposition == "of" and whole.pos_ in NOMINAL and (kind in ("number", "pronoun") or part_of_group):
            yield from (("partitive", word) for word in conjuncts(whole))
    if kind in ANIMATE and head.pos_ == "NOUN":
        for word in children(head, "compound", "nmod"):
            if word.pos_ in NOMINAL and entity_type(word) in ("organisation", "unknown"):
                yield "modifier", word


def modifiers(head: Token) -> tuple[str, ...]:
    """Lemmas of the adjectives and nouns that describe the participant."""
    return tuple(lemma(word) for word in children(head, "amod", "compound", "nmod") if word.text.isalpha())


def determiner(head: Token) -> str:
    """Whether the participant is counted, owned, new or known, and whether it is plural or a name."""
    if children(head, "nummod"):
        kind = "number"
    elif children(head, "poss"):
        kind = "possessive"
    elif words := [lemma(word) for word in children(head, "det")]:
        kind = {"a": "a", "an": "a", "the": "the", "this": "this"}.get(words[0], "other")
    else:
        kind = "bare"
    return f"{kind} {head.tag_}"
