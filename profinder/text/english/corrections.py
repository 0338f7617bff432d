"""Completes the clauses that the rules found: their lemmas, types, negation and values."""

from collections.abc import Iterator, Sequence

from profinder.text.clause import CIRCUMSTANCE, CORE_RELATIONS, Argument, Clause, Entity
from profinder.text.english import ages, predicates, values
from profinder.text.english.argument_values import as_columns
from profinder.text.english.machines import corrected_types
from profinder.text.english.mentions import Chain
from profinder.text.english.modality import ASSERTED, is_ahead
from profinder.text.english.negation import after_without
from profinder.text.english.pronouns import is_gendered
from profinder.text.english.reading import Reading
from profinder.text.english.spelling import correct_lemma
from profinder.text.english.tree import Word

_TYPE_OF_VALUE = {"date": "time", "time": "time", "duration": "time", "money": "number", "measure": "number"}


class Corrections:
    """The corrected forms of a reading's clauses, which must all have been found already.

    Attributes:
        entities: The reading's, and then doubtful pronouns and the dates that no clause had.
    """

    def __init__(self, reading: Reading) -> None:
        self._tree, self._chains = reading.tree, reading.chains
        self._values = reading.values
        self._negated = after_without(self._tree)
        years = dict(ages.in_years(reading.ages, self._values, self._tree))
        self._types = corrected_types(self._tree.tokens, set(years))
        self._doubtful = self._doubtful_pronouns()
        age_of = {self._chains.of(owner): age for owner, age in reversed(years.items())}
        self.entities = [
            self._entity(entity, chain)._replace(age=age_of.get(chain))
            for entity, chain in zip(reading.entities, reading.numbers, strict=True)
        ]
        self._added: dict[Word, int] = {}
        self._ahead: set[values.Value] = set()

    def clauses(self, clauses: Sequence[Clause]) -> Iterator[Clause]:
        """Each clause has its arguments in their order, and then any date or time that it lacked."""
        self._ahead = set(self._dates_ahead(clauses))
        sentence, settings = (0, 0), []
        for clause in clauses:
            if clause.sentence != sentence:
                sentence, settings = clause.sentence, self._settings(sentence[1], *clause.sentence)
            yield self._clause(clause, settings)

    def _dates_ahead(self, clauses: Sequence[Clause]) -> Iterator[values.Value]:
        """The dates of events that are yet to come. Other clauses that share one get the same day."""
        for clause in clauses:
            if clause.modality != ASSERTED and is_ahead(self._tree.tokens[clause.position]):
                heads = (
                    self._tree.word(argument.position) for argument in clause.arguments if not argument.link
                )
                yield from (value for value in map(self._values.of, heads) if value and value.kind == "date")

    def _clause(self, clause: Clause, settings: list[values.Value]) -> Clause:
        head = self._tree.tokens[clause.position]
        source = predicates.elided(head) or head
        verb, mark, particles = clause.lemma.partition("_")
        shares = self._values.share_out(clause.arguments)
        arguments = [self._argument(*pair) for pair in zip(clause.arguments, shares, strict=True)]
        stated = {
            value.kind
            for argument, value in zip(clause.arguments, shares, strict=True)
            if value and argument.link in ("", CIRCUMSTANCE)
            if argument.relation.rpartition(".")[2] not in CORE_RELATIONS
        }
        return clause._replace(
            lemma=correct_lemma(verb, source.lower, source.pos == "VERB") + mark + particles,
            negated=clause.negated or head in self._negated,
            arguments=(*arguments, *(self._circumstance(v) for v in settings if v.kind not in stated)),
        )

    def _settings(self, previous_end: int, start: int, end: int) -> list[values.Value]:
        """A sentence's date and its clock time. They may stand alone just before it, as in a log."""
        found = []
        for kind in ("date", "time"):
            alone = [value for value, opens in self._values.settings((previous_end, start), kind) if opens]
            inside = [value for value, _ in self._values.settings((start, end), kind)]
            found += (inside or alone)[:1]
        return found

    def _circumstance(self, value: values.Value) -> Argument:
        word, span = self._values.tokens(value)[0], (value.start, value.end)
        lemma = "date" if value.kind == "date" else "o'clock"
        return Argument(
            lemma=lemma,
            relation="npadvmod",
            entity_type="time",
            is_name=False,
            link=CIRCUMSTANCE,
            modifiers=(),
            determiner="bare NN",
            position=word.i,
            head=span,
            phrase=span,
            entity=self._add_entity(word, Entity("time", 1, None, span, span)),
            value=as_columns(value, word, value in self._ahead),
            referent=lemma,
            noun_class="time",
        )

    def _argument(self, argument: Argument, value: values.Value | None) -> Argument:
        word = self._tree.word(argument.position)
        token = self._tree.tokens[argument.position]
        lemma = self._lemma(argument.lemma, token)
        argument = argument._replace(lemma=lemma, value=as_columns(value, word, value in self._ahead))
        if first := self._doubtful.get(word):
            pronoun_type = "person" if is_gendered(word) else "pronoun"
            span, mentions = self._tree.locate(*first.core), list(self._doubtful.values()).count(first)
            entity = self._add_entity(first, Entity(pronoun_type, mentions, None, span, span))
            return argument._replace(entity=entity, referent=first.lemma, entity_type=pronoun_type)
        noun = self._chains.of(word).noun if word.pos == "PRON" and argument.referent else word
        stated = self._values.of(word)
        entity_type = _TYPE_OF_VALUE.get(stated.kind) if stated and not word.label else self._types.get(noun)
        if stated and stated.kind == "identifier" and argument.entity_type == "time":  # "At 642 S Main".
            entity_type = "number"
        return argument._replace(
            referent=self._lemma(argument.referent, noun) if argument.referent else lemma,
            entity_type=entity_type or argument.entity_type,
        )

    def _lemma(self, lemma: str, word: Word) -> str:
        return lemma if word.pos == "PRON" else correct_lemma(lemma, word.lower, False)

    def _doubtful_pronouns(self) -> dict[Word, Word]:
        """The pronouns that are better left unresolved, each with the first of those that mean the same."""
        doubtful: dict[Word, Word] = {}
        for pronoun, (antecedent, is_sure) in self._chains.antecedents.items():
            noun = self._chains.of(pronoun).noun
            is_misfit = is_gendered(pronoun) and self._types.get(noun) == "object"
            if is_sure and antecedent in doubtful:
                doubtful[pronoun] = doubtful[antecedent]
            elif noun.pos != "PRON" and (is_misfit or not is_sure):
                doubtful[pronoun] = pronoun
        return doubtful

    def _entity(self, entity: Entity, chain: Chain) -> Entity:
        mentions = sum(word not in self._doubtful for word in chain.mentions)
        return entity._replace(type=self._types.get(chain.noun, entity.type), mentions=mentions)

    def _add_entity(self, word: Word, entity: Entity) -> int:
        if word not in self._added:
            self._added[word] = len(self.entities)
            self.entities.append(entity)
        return self._added[word]
