"""Finds the clauses in a dependency parse.

The rules read spaCy's English labels, and those of Universal Dependencies.
"""

from collections.abc import Callable, Iterator

from spacy.tokens import Doc, Token

from profinder.clauses.clause import Argument, Clause, Span
from profinder.clauses.entity_types import entity_type, is_event_noun, lemma

_FROM_UNIVERSAL = {
    "obj": "dobj", "iobj": "dative", "nsubj:pass": "nsubjpass", "aux:pass": "auxpass",
    "acl:relcl": "relcl", "compound:prt": "prt", "nmod:poss": "poss", "obl:agent": "obl",
    "obl:tmod": "npadvmod", "obl:npmod": "npadvmod", "obl:unmarked": "npadvmod",
}  # fmt: skip
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
_NEGATIONS = frozenset({"not", "n't", "never", "no", "neither", "without"})
_OUTSIDE_PHRASE = frozenset({"conj", "cc", "appos", "relcl", "acl", "advcl", "parataxis", "ccomp", "dep"})

Dependent = tuple[str, Token]
"""A relation, and the head of the argument that stands in it."""


def find_clauses(doc: Doc, locate: Callable[[int, int], Span] = lambda *span: span) -> list[Clause]:  # type: ignore[assignment,return-value]
    """The clauses in order of their heads. `locate` maps the `Doc`'s character offsets to the user's."""

    def span(first: Token, last: Token) -> Span:
        return locate(first.idx, last.idx + len(last))

    clauses = []
    for sentence in doc.sents:
        for token in sentence:
            is_verb = _is_main_verb(token)
            if not (is_verb or (is_event_noun(token) and _label(token) != "compound")):
                continue
            dependents = _verb_dependents(token) if is_verb else _noun_dependents(token)
            arguments = [
                Argument(
                    lemma(head), relation, entity_type(head), head.pos_ == "PROPN",
                    span(head, head), span(*_phrase(head, token)),
                )
                for head, relation in _argument_heads(token, dependents).items()
            ]  # fmt: skip
            clauses.append(
                Clause(
                    lemma="_".join(lemma(word) for word in (token, *_children(token, "prt"))),
                    is_verb=is_verb,
                    negated=_is_negated(token),
                    trigger=span(token, token),
                    sentence=span(sentence[0], sentence[-1]),
                    arguments=tuple(sorted(arguments, key=lambda argument: argument.head)),
                )
            )
    return clauses


def _label(token: Token) -> str:
    return _FROM_UNIVERSAL.get(token.dep_, token.dep_)


def _children(token: Token, *labels: str) -> list[Token]:
    return [child for child in token.children if _label(child) in labels]


def _is_main_verb(token: Token) -> bool:
    return token.pos_ == "VERB" and _label(token) not in ("aux", "auxpass", "amod", "compound", "prep", "case")


def _is_negated(token: Token) -> bool:
    markers = _children(token, "neg", "advmod", "det", "mark", "case")
    for participant in _children(token, "nsubj", "nsubjpass", "dobj"):
        if participant.lower_ in ("nobody", "none", "nothing", "neither"):
            return True
        markers += _children(participant, "det")
    if _label(token) in ("pcomp", "pobj"):
        markers.append(token.head)
    return any(marker.lower_ in _NEGATIONS for marker in markers)


def _is_passive(verb: Token) -> bool:
    # "were shot and killed": a bare participle shares the first verb's auxiliary.
    while verb.tag_ == "VBN" and _label(verb) == "conj" and not _children(verb, "aux", "auxpass", "nsubj"):
        if _children(verb, "dobj"):
            return False
        verb = verb.head
    if _children(verb, "auxpass", "nsubjpass", "agent"):
        return True
    bare = verb.tag_ == "VBN" and not _children(verb, "aux", "dobj")
    return bare and _label(verb) in ("acl", "advcl", "relcl", "ccomp", "oprd", "xcomp")


def _surface_subjects(verb: Token) -> list[Token]:
    """Its own subjects, or those that reach it through conjunction, control or modification."""
    while not (own := _children(verb, "nsubj", "nsubjpass")):
        label, governor = _label(verb), verb.head
        if label in ("acl", "relcl"):
            return [governor]
        if label == "pcomp":  # "accused the driver of speeding", "was fined for speeding"
            governor = governor.head
            if governor.pos_ not in ("VERB", "AUX", "ADJ"):
                return []
        elif label not in ("conj", "xcomp", "advcl", "acomp"):
            return []
        controls = label == "xcomp" or (label == "pcomp" and verb.head.lower_ in ("of", "for", "from", "with"))
        if controls and (objects := _children(governor, "dobj")):
            return objects
        verb = governor
    return [_antecedent(subject, verb) for subject in own]


def _antecedent(token: Token, verb: Token) -> Token:
    return verb.head if token.lower_ in _RELATIVE_PRONOUNS and _label(verb) == "relcl" else token


def _prepositional(token: Token) -> Iterator[tuple[str, Token]]:
    """Each preposition that hangs on `token`, with its object."""
    for preposition in _children(token, "prep", "agent", "dative"):
        for word in (preposition, *_children(preposition, "prep", "conj")):
            for noun in _children(word, "pobj"):
                yield preposition.lower_, noun
    for noun in _children(token, "obl", "nmod"):
        for preposition in _children(noun, "case")[:1]:
            yield preposition.lower_, noun


def _verb_dependents(verb: Token) -> Iterator[Dependent]:
    passive = _is_passive(verb)
    for subject in _surface_subjects(verb):
        yield "dobj" if passive else "nsubj", subject
    for child in _children(verb, "dobj"):
        yield "dobj", _antecedent(child, verb)
    for child in _children(verb, "dative"):
        yield "iobj", child
    for child in _children(verb, "npadvmod"):
        yield "npadvmod", child
    for preposition, noun in _prepositional(verb):
        yield "nsubj" if passive and preposition == "by" else f"prep_{preposition}", noun


def _noun_dependents(noun: Token) -> Iterator[Dependent]:
    for child in _children(noun, "compound", "poss"):
        yield _label(child), child
    for preposition, child in _prepositional(noun):
        yield f"prep_{preposition}", child


def _argument_heads(trigger: Token, dependents: Iterator[Dependent]) -> dict[Token, str]:
    """Nominal heads and their relations, each once, with conjoined ones counted singly."""
    heads: dict[Token, str] = {}
    for relation, first in dependents:
        pending = [first]
        while pending:
            head = pending.pop()
            if head.pos_ in _NOMINAL and head != trigger:
                heads.setdefault(head, relation)
            pending += [child for child in _children(head, "conj") if child.pos_ in _NOMINAL]
    return heads


def _phrase(head: Token, trigger: Token) -> tuple[Token, Token]:
    """The first and last words of a noun phrase, without conjuncts, appositions or relative clauses."""
    words, pending = [], [head]
    while pending:
        word = pending.pop()
        words.append(word)
        for child in word.children:
            label = _label(child)
            # Universal Dependencies hangs a preposition or an "and" on the noun after it.
            marker = word == head and label in ("case", "cc", "preconj")
            outside = word.i >= head.i and child.i > head.i and label in _OUTSIDE_PHRASE
            if not (marker or outside or child == trigger or child.is_punct or child.is_space):
                pending.append(child)
    return min(words, key=lambda word: word.i), max(words, key=lambda word: word.i)
