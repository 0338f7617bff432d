"""Questions about a dependency tree, with spaCy's English labels or Universal Dependencies'."""

from collections.abc import Iterator

from spacy.tokens import Token

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})

_FROM_UNIVERSAL = {
    "obj": "dobj", "iobj": "dative", "nsubj:pass": "nsubjpass", "aux:pass": "auxpass",
    "acl:relcl": "relcl", "compound:prt": "prt", "nmod:poss": "poss", "obl:agent": "obl",
    "obl:tmod": "npadvmod", "obl:npmod": "npadvmod", "obl:unmarked": "npadvmod",
}  # fmt: skip
_OUTSIDE_PHRASE = frozenset({"conj", "cc", "appos", "relcl", "acl", "advcl", "parataxis", "ccomp", "dep"})


def label(token: Token) -> str:
    return _FROM_UNIVERSAL.get(token.dep_, token.dep_)


def children(token: Token, *labels: str) -> list[Token]:
    return [child for child in token.children if label(child) in labels]


def conjuncts(first: Token) -> list[Token]:
    """`first`, and the nouns conjoined after it."""
    found = [first]
    for word in found:
        found += [child for child in children(word, "conj") if child.pos_ in NOMINAL]
    return found


def prepositional(token: Token) -> Iterator[tuple[str, Token]]:
    """Each preposition that hangs on `token`, with its object."""
    for preposition in children(token, "prep", "agent", "dative"):
        for word in (preposition, *children(preposition, "prep", "conj")):
            for noun in children(word, "pobj"):
                yield preposition.text.lower(), noun
    for noun in children(token, "obl", "nmod"):
        for preposition in children(noun, "case")[:1]:
            yield preposition.text.lower(), noun


def phrase(head: Token, trigger: Token) -> tuple[Token, Token]:
    """The first and last words of a noun phrase, without conjuncts, appositions or relative clauses."""
    words = [head]
    for word in words:
        for child in word.children:
            # Universal Dependencies hangs a preposition or an "and" on the noun after it.
            marker = word == head and label(child) in ("case", "cc", "preconj")
            outside = word.i >= head.i and child.i > head.i and label(child) in _OUTSIDE_PHRASE
            if not (marker or outside or child == trigger or label(child) == "punct" or child.text.isspace()):
                words.append(child)
    return min(words, key=lambda word: word.i), max(words, key=lambda word: word.i)
