"""Finds the clauses in a dependency parse.

The rules read spaCy's English labels, and those of Universal Dependencies.
"""

from collections.abc import Callable, Iterator

from spacy.tokens import Doc, Token

from profinder.text.clause import CIRCUMSTANCE, Argument, Clause, Span
from profinder.text.english.narrow.entity_types import entity_type, is_event_noun, lemma
from profinder.text.english.narrow.mentions import determiner, linked_heads, modifiers
from profinder.text.english.narrow.syntax import NOMINAL, children, conjuncts, label, phrase, prepositional

_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
_NEGATIONS = frozenset({"not", "n't", "never", "no", "neither", "without"})

Dependent = tuple[str, Token]
"""A relation, and the head of the argument that stands in it."""


def find_clauses(doc: Doc, locate: Callable[[int, int], Span] | None = None) -> list[Clause]:
    """The clauses in order of their heads. `locate` maps the `Doc`'s character offsets to the user's."""

    def span(first: Token, last: Token) -> Span:
        return locate(first.idx, last.idx + len(last)) if locate else (first.idx, last.idx + len(last))

    def argument(head: Token, relation: str, link: str, trigger: Token) -> Argument:
        return Argument(
            lemma=lemma(head),
            relation=relation,
            entity_type=entity_type(head),
            is_name=head.pos_ == "PROPN",
            link=link,
            modifiers=modifiers(head),
            determiner=determiner(head),
            position=head.i,
            head=span(head, head),
            phrase=span(*phrase(head, trigger)),
        )

    clauses = []
    for sentence in doc.sents:
        for token in sentence:
            if _is_main_verb(token):
                heads = _argument_heads(token, _verb_dependents(token))
            elif is_event_noun(token) and label(token) != "compound":
                heads = _argument_heads(token, _noun_dependents(token))
            else:
                continue
            clauses.append(
                Clause(
                    lemma="_".join(lemma(word) for word in (token, *children(token, "prt"))),
                    negated=_is_negated(token),
                    form=_form(token),
                    trigger=span(token, token),
                    sentence=span(sentence[0], sentence[-1]),
                    arguments=tuple(argument(head, *heads[head], token) for head in sorted(heads)),
                    position=token.i,
                )
            )
    return clauses


def _form(token: Token) -> str:
    """The tag of the first auxiliary, or else the word's own. Conjoined verbs share an auxiliary."""
    while (
        token.tag_ in ("VBN", "VBG", "VB")
        and label(token) == "conj"
        and token.head.pos_ == "VERB"
        and not children(token, "aux", "auxpass", "nsubj")
    ):
        token = token.head
    tag = (*children(token, "aux", "auxpass"), token)[0].tag_
    return "VBP" if tag == "VBZ" else tag


def _is_main_verb(token: Token) -> bool:
    return token.pos_ == "VERB" and label(token) not in ("aux", "auxpass", "amod", "compound", "prep", "case")


def _is_negated(token: Token) -> bool:
    markers = children(token, "neg", "advmod", "det", "mark", "case")
    for participant in children(token, "nsubj", "nsubjpass", "dobj"):
        if participant.text.lower() in ("nobody", "none", "nothing", "neither"):
            return True
        markers += children(participant, "det")
    if label(token) in ("pcomp", "pobj"):
        markers.append(token.head)
    return any(marker.text.lower() in _NEGATIONS for marker in markers)


def is_passive(verb: Token) -> bool:
    # "were shot and killed": a bare participle shares the first verb's auxiliary.
    while verb.tag_ == "VBN" and label(verb) == "conj" and not children(verb, "aux", "auxpass", "nsubj"):
        if children(verb, "dobj"):
            return False
        verb = verb.head
    if children(verb, "auxpass", "nsubjpass", "agent"):
        return True
    bare = verb.tag_ == "VBN" and not children(verb, "aux", "dobj")
    return bare and label(verb) in ("acl", "advcl", "relcl", "ccomp", "oprd", "xcomp")


def _surface_subjects(verb: Token) -> list[Token]:
    """Its own subjects, or those that reach it through conjunction, control or modification."""
    while not (subjects := children(verb, "nsubj", "nsubjpass")):
        link, governor = label(verb), verb.head
        if link in ("acl", "relcl"):
            return [governor]
        if link == "pcomp":  # "accused the driver of speeding", "was fined for speeding"
            governor = governor.head
            if governor.pos_ not in ("VERB", "AUX", "ADJ"):
                return []
        elif link not in ("conj", "xcomp", "advcl", "acomp"):
            return []
        controls = link == "xcomp" or (
            link == "pcomp" and verb.head.text.lower() in ("of", "for", "from", "with")
        )
        if controls and (objects := children(governor, "dobj")):
            return objects
        verb = governor
    return [_antecedent(subject, verb) for subject in subjects]


def _antecedent(token: Token, verb: Token) -> Token:
    return verb.head if token.text.lower() in _RELATIVE_PRONOUNS and label(verb) == "relcl" else token


def _verb_dependents(verb: Token) -> Iterator[Dependent]:
    passive = is_passive(verb)
    for subject in _surface_subjects(verb):
        yield "dobj" if passive else "nsubj", subject
    for child in children(verb, "dobj"):
        yield "dobj", _antecedent(child, verb)
    for child in children(verb, "dative"):
        yield "iobj", child
    for child in children(verb, "npadvmod"):
        yield "npadvmod", child
    for preposition, noun in prepositional(verb):
        yield "nsubj" if passive and preposition == "by" else f"prep_{preposition}", noun


def _noun_dependents(noun: Token) -> Iterator[Dependent]:
    for child in children(noun, "compound", "poss"):
        yield label(child), child
    for preposition, child in prepositional(noun):
        yield f"prep_{preposition}", child


def _argument_heads(trigger: Token, dependents: Iterator[Dependent]) -> dict[Token, tuple[str, str]]:
    """Nominal heads, each once, with their relation and link. Conjoined ones count singly."""
    found = [(head, relation, "") for relation, first in dependents for head in conjuncts(first)]
    heads: dict[Token, tuple[str, str]] = {}
    for head, relation, link in found:
        if head.pos_ in NOMINAL and head != trigger and head not in heads:
            heads[head] = relation, link
            found += [(other, relation, kind) for kind, other in linked_heads(head)]
    # Parsers often hang "in Paris" on the object before it. Users want it as the clause's place all the same.
    for head in list(heads):
        for preposition, noun in prepositional(head):
            if preposition != "of" and noun != trigger and entity_type(noun) in ("time", "place"):
                heads.setdefault(noun, (f"prep_{preposition}", CIRCUMSTANCE))
    return heads
