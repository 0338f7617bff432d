"""Reads a parsed document: its clauses, their arguments and its entities."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from profinder.text.clause import CIRCUMSTANCE, CORE_RELATIONS, Argument, Clause, Entity, Span
from profinder.text.english import (
    ages,
    headlines,
    phrases,
    predicates,
    repairs,
    sieve,
    universal,
    value_words,
)
from profinder.text.english.argument_values import DocumentValues
from profinder.text.english.kinds import PERSONAL, is_number, is_participant, kind
from profinder.text.english.mentions import Chain, name_span
from profinder.text.english.modality import modality
from profinder.text.english.narrow.entity_types import noun_classes
from profinder.text.english.negation import is_negated
from profinder.text.english.participants import dependents, is_relational
from profinder.text.english.tree import Sentence, Tree, Word

if TYPE_CHECKING:
    from spacy.tokens import Doc

Heads = dict[Word, tuple[str, str]]
"""Each argument's relation and link."""

_PLACE_RELATIONS = frozenset(
    f"prep_{preposition}"
    for preposition in ("in", "at", "near", "outside", "inside", "on", "across", "throughout")
)
_MAX_INNER = 12


class Reading:
    """The clauses and entities of one parsed document.

    Args:
        original, locate: As for `Tree.of`.
        clusters: A pipeline's own coreference, as the token numbers of each entity's mentions' heads.

    Attributes:
        ages: The owner of each word that is an age.
        entities: Those of the clauses that have been found so far, and `numbers` their chains' places.
    """

    def __init__(
        self,
        doc: "Doc",
        original: str | None = None,
        locate: Callable[[int, int], Span] | None = None,
        clusters: Iterable[Sequence[int]] | None = None,
    ) -> None:
        self.tree = tree = Tree.of(doc, original, locate)
        self.values = DocumentValues(tree)
        universal.convert(tree)
        value_words.mark_values(tree, self.values)
        repairs.repair(tree)
        headlines.repair(tree)
        self.ages = dict(ages.owners(tree))
        self._sentences = tree.sentences()
        given = None if clusters is None else [[tree.word(i) for i in cluster] for cluster in clusters]
        self.chains = sieve.link(self._sentences, given)
        self._predicates = {w for sentence in self._sentences for w in sentence if predicates.is_predicate(w)}
        self.numbers: dict[Chain, int] = {}
        self._nouns: list[Word] = []
        self.entities: list[Entity] = []

    def clauses(self) -> Iterator[Clause]:
        """The clauses, in the order of their heads."""
        for sentence in self._sentences:
            if found := {word: self._heads(word) for word in sentence if word in self._predicates}:
                _share_setting(found, sentence)
                span = self.tree.locate(sentence[0].span[0], sentence[-1].span[1])
                for word, heads in found.items():
                    yield Clause(
                        lemma=predicates.name(word),
                        negated=is_negated(word),
                        form=predicates.form(word),
                        trigger=self.tree.locate(*word.core),
                        sentence=span,
                        arguments=tuple(
                            self._argument(head, *heads[head], word)
                            for head in sorted(heads, key=lambda head: head.i)
                        ),
                        modality=modality(word),
                        position=word.i,
                    )

    def completed(self, clauses: Iterable[Clause]) -> Iterator[Clause]:
        """The narrow rules' clauses, with their modality and entities."""
        for clause in clauses:
            head = self.tree.tokens[clause.position]
            arguments = tuple(
                argument._replace(
                    entity=self._entity(self.tree.word(argument.position)),
                    noun_class=noun_classes().get(argument.lemma, ""),
                )
                for argument in clause.arguments
            )
            yield clause._replace(arguments=arguments, modality=modality(head))

    def _heads(self, predicate: Word) -> Heads:
        heads: Heads = {}
        for relation, first in dependents(predicate):
            for head in first.conjuncts():
                if head is not predicate and (is_participant(head) or is_relational(head)):
                    heads.setdefault(head, ("age" if head.kind == "age" else relation, ""))
        for head, (relation, _) in list(heads.items()):
            for apposed in head.kids("appos"):
                if is_participant(apposed) and not apposed.value and apposed is not predicate:
                    is_same = self.chains.of(apposed) is self.chains.of(head)
                    for conjunct in apposed.conjuncts():
                        heads.setdefault(
                            conjunct, (relation, "apposition") if is_same else (f"{relation}.compound", "")
                        )
            # A phrase that several clauses share gives its inner participants to the one that it hangs on.
            is_attached = predicate in (head.head, head.head.head) or head.head not in self._predicates
            for at, (step, noun) in enumerate(phrases.inner(head, self._predicates.__contains__)):
                if at < _MAX_INNER and noun is not predicate and (is_attached or step in ("compound", "age")):
                    heads.setdefault(noun, (f"{relation}.{step}", ""))
        return heads

    def _argument(self, head: Word, relation: str, link: str, trigger: Word) -> Argument:
        entity, locate = self._entity(head), self.tree.locate
        noun, entity_type = head, kind(head)
        if head.pos == "PRON":
            noun, entity_type = self._nouns[entity], self.entities[entity].type
            is_someone = head.lower in PERSONAL and head.lower not in ("they", "them", "their", "themselves")
            entity_type = "person" if noun.pos == "PRON" and is_someone else entity_type
        elif head.pos == "PROPN" or entity_type == "unknown":
            entity_type = self.entities[entity].type
        return Argument(
            lemma=head.lemma,
            relation=relation,
            entity_type=entity_type,
            is_name=noun.pos == "PROPN",
            link=link,
            modifiers=phrases.modifiers(head),
            determiner=phrases.determiner(head),
            position=head.i,
            head=locate(*head.core),
            phrase=locate(*phrases.extent(head, trigger)),
            entity=entity,
            referent=_symbol(noun),
            noun_class=noun.noun_class,
        )

    def _entity(self, word: Word) -> int:
        chain, locate = self.chains.of(word), self.tree.locate
        if chain not in self.numbers:
            self.numbers[chain], best = len(self.entities), chain.best
            self._nouns.append(chain.noun)
            spans = locate(*name_span(best)), locate(*best.core)
            self.entities.append(Entity(chain.kind, len(chain.mentions), None, *spans))
        return self.numbers[chain]


def _symbol(noun: Word) -> str:
    """The word that the model sees for a noun. All counts are one word, and so are all years."""
    if noun.value and noun.lemma[0].isdigit():
        return "date" if noun.value.date else noun.value.unit or "number"
    return "number" if is_number(noun) else noun.lemma


def _share_setting(clauses: dict[Word, Heads], sentence: Sentence) -> None:
    """Give the sentence's first date, and its first place, to each clause that has none."""
    settings: dict[str, dict[Word, tuple[Word, str]]] = {"time": {}, "place": {}}
    for predicate, heads in clauses.items():
        for head, (relation, _) in heads.items():
            step = relation.rpartition(".")[2]
            if step in CORE_RELATIONS:
                continue
            if kind(head) == "time" and not (head.value and head.value.unit):
                if predicate not in settings["time"] or (head.value and head.value.date):
                    settings["time"][predicate] = head, step
            elif kind(head) == "place" and step in _PLACE_RELATIONS:
                settings["place"].setdefault(predicate, (head, step))
    loose = [
        word
        for word in sentence
        if word.value and word.value.date and word.dep not in ("compound", "nmod", "poss", "nummod")
        if not _dates_an_aside(word)
    ]
    for name, by_predicate in settings.items():
        found = sorted(
            (pair for pair in by_predicate.values() if not _dates_an_aside(pair[0])),
            key=lambda pair: (not (pair[0].value and pair[0].value.date), pair[0].i),
        )
        for head, step in (found or [(word, "npadvmod") for word in loose if name == "time"])[:1]:
            for predicate, heads in clauses.items():
                if predicate not in by_predicate and head is not predicate:
                    heads.setdefault(head, (step, CIRCUMSTANCE))


def _dates_an_aside(word: Word) -> bool:
    """Whether it dates only a relative clause, as in "the mill that opened in 1981 burned down"."""
    return kind(word) == "time" and any(above.dep == "relcl" for above in word.ancestors())
