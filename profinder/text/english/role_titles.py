"""Titles and questions for roles, in the corpus's own words: "buyer", "fine imposed on", "price (USD)"."""

from collections import Counter

import polars as pl

from profinder.store.tables import Partition, row_numbers
from profinder.text.english import grammar
from profinder.text.english.lexicon import entry
from profinder.text.english.titles import Wording, of_class, quantity_name

_USUAL_OBJECT = 0.5  # A noun that is this share of a verb's objects belongs with it: "impose a fine".
_LEAST_USES = 3


class RoleTitles:
    def __init__(self, sample: Partition) -> None:
        clauses = sample.clauses.with_columns(label=pl.col("text").str.to_lowercase())
        verbs = clauses.filter(~grammar.IS_NOUN, ~pl.col("label").str.contains("(ing|[^s]s)$"))
        self._participles = _usual(verbs.filter(grammar.IS_PARTICIPLE), "lemma", "label")
        self._pasts = _usual(verbs.filter(~grammar.IS_PARTICIPLE, form="VBD"), "lemma", "label")
        self._nouns = set(clauses.group_by("lemma").agg(is_noun=grammar.IS_NOUN.mean() > 0.5).filter("is_noun")["lemma"])
        arguments = sample.arguments.with_columns(verb=clauses["lemma"][row_numbers(clauses, sample.arguments, "clause")])
        objects = arguments.filter(~pl.col("is_name"), relation="dobj")
        is_usual = pl.len().over("verb", "referent") >= _USUAL_OBJECT * pl.len().over("verb")
        self._objects = _usual(objects.filter(is_usual), "verb", "referent")
        self._uses = Counter(arguments["referent"])
        phrases = arguments.filter(~pl.col("is_name")).with_columns(phrase=pl.col("text").str.to_lowercase().str.extract(r"(\w+ \w+)$"))
        is_fixed = pl.len().over("referent", "phrase") > 0.6 * pl.len().over("referent")
        self._fixed = _usual(phrases.filter(is_fixed, pl.col("modifiers") != "", pl.col("end") == pl.col("head_end")), "referent", "phrase")

    def is_noun(self, lemma: str) -> bool:
        return lemma in self._nouns

    def of_role(self, caseframe: str, noun: str | None, type: str, verbs: Counter[str]) -> Wording:
        """For a role of entities of a `type`, which are mostly called `noun`, and have that relation to `verbs`."""
        verb, _, relation = caseframe.partition(">")
        relation, is_thing = relation.partition(".")[0], type == "thing"
        who = "what" if is_thing else "who"
        if relation == "compound":
            return Wording(f"kind of {verb}", f"What kind of {verb} was it?")
        if noun and (name := self._fixed.get(noun, noun)):
            return of_class(name) if is_thing else Wording(name, f"Who was the {name}?")
        if relation == "nsubj" and not is_thing and (agent := self._agent_noun(verbs)):
            return Wording(agent, f"Who was the {agent}?")
        link = relation.removeprefix("prep_").replace("_", " ") if relation.startswith("prep_") else ""
        if self.is_noun(verb):
            link = link or ("by" if relation == "nsubj" else "of")
            return Wording(f"{verb} {link}", f"{who.title()} was the {verb} {link}?")
        done, thing = self._form(verb, self._participles), self._objects.get(verb)
        if relation == "nsubj":
            title = " ".join(filter(None, (who, self._form(verb, self._pasts), thing and f"the {thing}")))
            return Wording(title, f"{title.capitalize()}?")
        if link and thing:
            return Wording(f"{thing} {done} {link}", f"{who.title()} was the {thing} {done} {link}?")
        if link:
            return Wording(f"{self._form(verb, self._pasts)} {link}", f"{who.title()} did they {verb.replace('_', ' ')} {link}?")
        if type == "organisation":
            return Wording(f"{type} {done}", f"Which {type} was {done}?")
        return Wording(f"{who} was {done}", f"{who.title()} was {done}?")

    def of_value(self, caseframe: str, unit: str, noun: str | None, *, is_modified: bool) -> tuple[Wording, bool]:
        """For a role of values, and whether the title says what they are of. A `noun` is, or has, the value."""
        verb, _, relation = caseframe.partition(">")
        relation, quantity = relation.partition(".")[0], quantity_name(unit)
        if noun:
            name = f"{'size' if quantity == 'length' else quantity} of {noun}" if is_modified and quantity not in ("amount", "share") else noun
        elif not verb:
            name = quantity
        elif relation == "prep_for" and quantity == "amount":
            name = "price"
        elif self.is_noun(verb):
            name = verb
        else:
            link = relation.removeprefix("prep_") if relation.startswith("prep_") else ""
            name = f"{quantity} {self._form(verb, self._participles)} {link}".strip()
        return Wording(f"{name} ({unit})", f"What was the {name}?"), bool(noun or verb)

    def _agent_noun(self, verbs: Counter[str]) -> str | None:
        """The corpus's commonest noun for one who does these: "buyer" for "acquire" and "buy"."""
        common = [verb for verb, n in verbs.most_common(3) if n >= max(verbs.values()) / 3]
        nouns = {stem + ending for verb in common for stem in (verb.removesuffix("e"), verb + verb[-1]) for ending in ("er", "or")}
        known = sorted(noun for noun in nouns if entry(noun)[1] == "person" and self._uses[noun] >= _LEAST_USES)
        return max(known, key=self._uses.__getitem__, default=None)

    def _form(self, lemma: str, forms: dict[str, str]) -> str:
        """A past form as the corpus has it, with its particle."""
        verb, *particle = lemma.split("_")
        known = forms.get(lemma) or self._pasts.get(lemma) or self._participles.get(lemma)
        return " ".join([known or verb.removesuffix("e") + "ed", *particle])


def _usual(table: pl.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(table.drop_nulls(value).group_by(key).agg(pl.col(value).mode().sort().first()).iter_rows())
