"""Titles and questions for roles, in the corpus's own words: "buyer", "fine imposed on", "price (USD)"."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from profinder.store.tables import Partition, row_numbers
from profinder.text.english import grammar
from profinder.text.english.lexicon import entry
from profinder.text.english.stop_words import STOP_WORDS
from profinder.text.english.titles import AGENT, Wording, of_class, quantity_name

_USUAL = 0.5  # A word goes with a verb, a noun or a role if this share of their uses have it.
_TRUE_OF = 0.14  # A verb names a role if this share of the fillers have it.
_LEAST_USES = 3
_OF_ANY_VERB = {"nsubj": AGENT, "dobj": Wording("who was affected", "Who was affected?")}


class RoleTitles:
    """Knows how a sample of the corpus spells its verbs, and which words go together."""

    def __init__(self, sample: Partition, spellings: Mapping[str, str]) -> None:
        clauses = sample.clauses.with_columns(label=pl.col("text").str.to_lowercase())
        verbs = clauses.filter(~grammar.IS_NOUN, ~pl.col("label").str.contains("(ing|[^s]s)$"))
        self._participles = _usual(verbs.filter(grammar.IS_PARTICIPLE), "lemma", "label")
        self._pasts = _usual(verbs.filter(~grammar.IS_PARTICIPLE, form="VBD"), "lemma", "label")
        self._nouns = set(clauses.filter(grammar.IS_NOUN.mean().over("lemma") > _USUAL)["lemma"])

        of_clause = clauses.select(verb="lemma", n_clauses=pl.len().over("lemma"))
        nouns = sample.arguments.hstack(of_clause[row_numbers(clauses, sample.arguments, "clause")])
        nouns = nouns.filter(~pl.col("is_name"), ~grammar.IS_PRONOUN, pl.col("word_type") != "number")
        is_usual = pl.len().over("verb", "lemma") >= _USUAL * pl.col("n_clauses")
        self._objects = _usual(nouns.filter(relation="dobj").filter(is_usual), "verb", "lemma")
        self._uses = Counter(nouns["lemma"])

        to_head = pl.col("text").str.head(pl.col("head_end") - pl.col("start")).str.to_lowercase()
        nouns = nouns.with_columns(modifier=to_head.str.extract(r"(\p{L}+) \w+$"))
        is_fixed = pl.len().over("lemma", "modifier") > _USUAL * pl.len().over("lemma")
        fixed = nouns.filter(is_fixed, ~pl.col("modifier").is_in(list(STOP_WORDS)))
        self._modifiers, self._spellings = _usual(fixed, "lemma", "modifier"), spellings

    def of_actor(
        self, caseframe: str, mentions: pl.DataFrame, noun: str | None, *, are_organisations: bool
    ) -> Wording | None:
        """For people or organisations, who are mostly called `noun`. It is None if no title is true."""
        relation, verbs = _usual_relation(caseframe, mentions)
        if not relation:
            return None
        if name := self._in_full(noun) if noun else relation == "nsubj" and self._agent_noun(verbs):
            return Wording(name, f"Who was the {name}?")
        if are_organisations and relation == "dobj" and verbs and (done := self._participles.get(verbs[0])):
            return Wording(f"organisation {done}", f"Which organisation was {done}?")
        return self._of_relation(verbs, relation, "who")

    def of_thing(
        self, caseframe: str, mentions: pl.DataFrame, heads: Counter[str], word_class: str | None
    ) -> Wording | None:
        """For things with these `heads`: by the commonest, their class, or their verb."""
        if "compound" in caseframe:
            return None
        nouns = [noun for noun, _ in heads.most_common(2) if "measure" not in entry(noun)[0]]
        usual = (self._in_full(noun) for noun in nouns if heads[noun] >= _USUAL * heads.total())
        if name := next(usual, word_class):
            return of_class(name)
        relation, verbs = _usual_relation(caseframe, mentions)
        return self._of_relation(verbs, relation, "what") if verbs else None

    def of_value(self, caseframe: str, unit: str | None, noun: str | None, *, is_modified: bool) -> Wording:
        """For values that are a `noun`, as in "a fine of", or that modify one, as in "a 2-inch main"."""
        verb, _, relation = caseframe.partition(">")
        relation, quantity = relation.partition(".")[0], quantity_name(unit or "")
        if relation == "called":
            name = verb
        elif noun and is_modified and quantity not in ("amount", "share"):
            name = f"{'size' if quantity == 'length' else quantity} of {noun}"
        elif noun or not verb:
            name = noun or quantity
        elif relation == "prep_for" and quantity == "amount":
            name = "price"
        elif verb in self._nouns:
            name = verb
        elif "verb" not in entry(verb.partition("_")[0])[0]:
            return Wording(f"how {verb} ({unit})", f"How {verb} was it?")
        elif verb not in {*self._participles, *self._pasts}:
            name = quantity
        else:
            name = f"{quantity} {self._form(verb, self._participles)} {_preposition(relation)}".strip()
        return Wording(f"{name} ({unit})" if unit else name, f"What was the {name}?")

    def _of_relation(self, verbs: list[str], relation: str, who: str) -> Wording:
        if not verbs:
            return _OF_ANY_VERB[relation]
        verb, link = verbs[0], _preposition(relation)
        if verb in self._nouns and not (relation == "dobj" and verb in self._participles):
            link = link or ("by" if relation == "nsubj" else "of")
            return Wording(f"{verb} {link}", f"{who.title()} was the {verb} {link}?")
        past, done = self._form(verb, self._pasts), self._form(verb, self._participles)
        thing = self._objects.get(verb)
        if relation == "nsubj":
            past = past if verb in {*self._pasts, *self._participles} else f"{verb}s"
            return _asked(f"{who} {past} the {thing}" if thing else f"{who} {past}")._replace(
                says=(verb, relation)
            )
        if link and thing:
            return Wording(f"{thing} {done} {link}", f"{who.title()} was the {thing} {done} {link}?")
        if link:
            return Wording(f"{past} {link}", f"{who.title()} did they {verb.replace('_', ' ')} {link}?")
        return _asked(f"{who} was {done}")._replace(says=(verb, relation))

    def _in_full(self, noun: str) -> str:
        """The noun with the word that it mostly has, as in "tear gas"."""
        return f"{self._modifiers.get(noun, '')} {self._spellings.get(noun, noun)}".strip()

    def _agent_noun(self, verbs: list[str]) -> str | None:
        """The corpus's commonest noun for one who does these: "buyer" for "acquire" and "buy"."""
        stems = (stem for verb in verbs for stem in (verb.removesuffix("e"), verb + verb[-1]))
        nouns = sorted({stem + ending for stem in stems for ending in ("er", "or")})
        known = (noun for noun in nouns if entry(noun)[1] == "person" and self._uses[noun] >= _LEAST_USES)
        return max(known, key=self._uses.__getitem__, default=None)

    def _form(self, lemma: str, forms: Mapping[str, str]) -> str:
        """A past form as the corpus has it, with its particle."""
        verb, *particle = lemma.split("_")
        known = forms.get(lemma) or self._pasts.get(lemma) or self._participles.get(lemma)
        return " ".join([known or verb.removesuffix("e") + "ed", *particle])


def _usual_relation(caseframe: str, mentions: pl.DataFrame) -> tuple[str, list[str]]:
    """The relation in which a role mostly stands, and its few commonest verbs.

    There are no verbs if each is true of too few fillers, and the relation is "" if that is so of it too.
    """
    telling = mentions.filter(~grammar.IS_LIGHT, ~grammar.IS_STATE)
    telling = telling.select("item", "verb", pl.col("core").str.extract(r"^(\w+)")).unique()
    uses, n_fillers = Counter(telling["verb", "core"].sort(pl.all()).iter_rows()), mentions["item"].n_unique()
    (_, relation), most = next(iter(uses.most_common(1)), (("", ""), 0))
    if "compound" in relation + caseframe:
        return "", []
    if most >= _TRUE_OF * n_fillers:
        return relation, [verb for (verb, its), n in uses.most_common() if its == relation and 3 * n >= most][
            :3
        ]
    is_usual = (
        relation in _OF_ANY_VERB and telling.filter(core=relation)["item"].n_unique() > _USUAL * n_fillers
    )
    return relation if is_usual else "", []


def _preposition(relation: str) -> str:
    return relation.removeprefix("prep_").replace("_", " ") if relation.startswith("prep_") else ""


def _asked(title: str) -> Wording:
    return Wording(title, f"{title[0].upper()}{title[1:]}?")


def _usual(table: pl.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(table.drop_nulls(value).group_by(key).agg(pl.col(value).mode().sort().first()).iter_rows())
