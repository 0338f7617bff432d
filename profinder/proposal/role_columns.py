"""Proposes columns for the roles: each one's fillers, and such views as their number or class."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from profinder.incidents.incident import Incidents
from profinder.proposal.candidate import Candidate, FactIndex, earliness, prominence, worth_of
from profinder.proposal.event_columns import presence
from profinder.proposal.word_classes import WordClass, WordVectors, word_classes
from profinder.readers.column_spec import Induced
from profinder.roles.model import Role
from profinder.roles.participants import ACTOR, PLACE, THING
from profinder.store.tables import join
from profinder.text.english import grammar, taxonomy, titles
from profinder.text.english.lexicon import entry
from profinder.text.english.role_titles import RoleTitles
from profinder.text.english.titles import Wording

# Shares of a role's fillers.
_TYPICAL = 0.35  # A noun that so many are called names the role.
_ORGANISATIONS, _NAMED, _COUNTED = 0.6, 0.4, 0.2
_IN_CLASS = 0.3  # A class of words that has so many is a view of the role.
_WORDINGS, _FOCUSED = 5, 0.6  # A clear role has so many in its few commonest caseframes.
_BORNE_OUT = 0.6
_VARIED = 0.6  # Cells tell texts apart if so many lack their commonest word.

_UNFOCUSED = 0.6  # The focus of a role that has one relation to many verbs.
_COHERENT = 0.3  # The mean cosine of the words for things that are plainly of one sort.
_ONE_SORT = 0.6  # Things of this quality are one column, whatever their verbs.
_MOST_TYPES, _SHORT_WORD = 6, 6
_ASIDE = 0.7  # What a thing keeps of its quality if it only follows a preposition.
_LATE = 0.5  # A party that is less early than this is a third one, which an incident may be without.
_OF_NOTHING = {"amount": 0.4}  # The quality of a value whose title can't say what it is of, by its quantity.


class _Filled(NamedTuple):
    """A role with its fillers, their mentions, and the facts that they give."""

    role: Role
    fillers: pl.DataFrame
    mentions: pl.DataFrame
    facts: pl.DataFrame

    @property
    def source(self) -> str:
        return f"role:{self.role.id}"

    @property
    def salience(self) -> float:
        """From 0 to 1, how early its fillers come, and how few wordings it has. A ragbag has many."""
        telling = self.mentions.filter(~grammar.IS_LIGHT)
        caseframes = Counter(telling.unique(["item", "caseframe"])["caseframe"]).most_common(_WORDINGS)
        [(_, in_relation)] = Counter(telling.unique(["item", "core"])["core"]).most_common(1) or [("", 0)]
        focus = max(sum(n for _, n in caseframes) / _FOCUSED, _UNFOCUSED * in_relation) / len(self.fillers)
        return prominence(self.facts) * min(focus, 1)

    def true_of(self, wording: Wording) -> tuple[list[str], float]:
        """The sources of the cells that bear a title out, and their share of the fillers.

        A role takes in those who were killed and those who were arrested. So where the title names a verb
        that the texts use of only some fillers, the cells are those.
        """
        if wording.says is None:
            return [self.source], 1.0
        verb, relation = wording.says
        in_clauses, keys = self.mentions.filter(core=relation), set(taxonomy.outcomes(verb)[:1])
        verbs = [v for v in sorted(set(in_clauses["verb"])) if v == verb or keys & set(taxonomy.outcomes(v))]
        share = in_clauses.filter(pl.col("verb").is_in(verbs))["item"].n_unique() / len(self.fillers)
        narrow = [f"{self.source}:{verb}>{relation}" for verb in verbs]
        return narrow if share < _BORNE_OUT else [self.source], share

    def typical(self, mentions: pl.DataFrame) -> str | None:
        """The commonest noun of these mentions, if enough of the fillers have it."""
        nouns = mentions.filter(~pl.col("is_name"), ~grammar.IS_PRONOUN)["item", "referent"].unique()
        best = Counter(nouns["referent"].sort()).most_common(1)
        return next((noun for noun, n in best if n >= _TYPICAL * len(self.fillers)), None)


class RoleColumns:
    def __init__(self, incidents: Incidents, index: FactIndex, words: WordVectors) -> None:
        self._index, self._words = index, words
        self._titles = RoleTitles(incidents.partition, incidents.trained.featuriser.spellings)
        self._classes = [found for found in word_classes(words) if self._is_familiar(found.name)]
        roles = incidents.trained.roles.roles if incidents.trained.roles else ()
        self._agent = next((r for r in roles if r.sort == ACTOR and r.caseframe.endswith(">nsubj")), None)
        self._fillers = incidents.fillers.with_columns(document=incidents.partition.place(incidents.fillers))
        items = self._fillers.select("role", "item", first="start")
        self._mentions = join(items, incidents.participants.mentions, "item", "inner")

    def of(self, role: Role) -> Iterator[Candidate]:
        facts = self._index.of(f"role:{role.id}")
        if len(facts) < self._index.least or role.sort in (PLACE, "date"):
            return
        filled = _Filled(role, self._fillers.filter(role=role.id), self._mentions.filter(role=role.id), facts)
        if role == Role("time"):
            yield Candidate.of(titles.GENERAL["time"], "time", [filled.source], "value")
        elif role == Role("age"):
            yield Candidate.of(titles.GENERAL["age"], "measure", [filled.source], "age", 0.8, unit="year")
        elif role.sort in (ACTOR, THING):
            yield from self._of_actor(filled) if role.sort == ACTOR else self._of_thing(filled)
            counts = self._index.of(source := f"{filled.source}:count")
            if len(counts) >= _COUNTED * len(filled.fillers):
                wording = titles.of_count(_commonest(counts["label"]))
                yield Candidate.of(wording, "count", [source], "number", filled.salience)
        elif role.sort != "age":
            yield self._of_value(filled)

    def _of_value(self, filled: _Filled) -> Candidate:
        is_around = ~pl.col("type").is_in(["number", "time", "pronoun"]) & (
            pl.col("start") <= pl.col("first")
        )
        noun = filled.typical(holders := filled.mentions.filter(is_around))
        precedes = (
            holders.filter(referent=noun or "").select(pl.col("first") < pl.col("head_start")).to_series()
        )
        unit = None if filled.role.sort == "number" else _commonest(filled.facts["label"])
        caseframe, is_size = filled.role.caseframe, 2 * precedes.sum() > len(precedes)
        wording = self._titles.of_value(caseframe, unit, noun, is_modified=is_size)
        quality = 1 if noun or caseframe else _OF_NOTHING.get(titles.quantity_name(unit or ""), 0.75)
        quality *= 1 if unit is None else min(2 * earliness(filled.facts), 1)
        return Candidate.of(wording, "measure", [filled.source], "number", quality, unit=unit)

    def _of_actor(self, filled: _Filled) -> Iterator[Candidate]:
        (role, fillers, mentions, facts), index = filled, self._index
        are_organisations = (fillers["type"] == "organisation").sum() > _ORGANISATIONS * len(fillers)
        noun = filled.typical(mentions)
        wording = self._titles.of_actor(role.caseframe, mentions, noun, are_organisations=are_organisations)
        if wording is None:
            return
        # A name or a description must tell its text from others, and not only respell one party.
        cells = facts.with_columns(pl.col("value").str.to_lowercase())
        words = Counter(cells["value"].str.extract_all(r"\w{3,}").list.unique().explode().drop_nulls())
        varied = (1 - max(words.values(), default=0) / len(cells)) / _VARIED
        telling = min(max(varied, 1.5 * worth_of(index.topicality.of_values(cells) / 3)), 1)
        sources, share = filled.true_of(wording)
        if role == self._agent and share < _BORNE_OUT / 2:  # The main agent is kept whole, under any verb.
            wording, sources = titles.AGENT, [filled.source]
        named = Induced(sources=sources, ignored=self._placeholders(filled))
        yield Candidate.of(wording, "text", named, "actor", filled.salience * telling**2)
        ages = [f"{filled.source}:age"]
        yield Candidate.of(titles.of_age(wording.title), "measure", ages, "age", filled.salience, unit="year")
        is_optional = earliness(facts) < _LATE and 2 * len(fillers) < index.n_documents
        if noun and is_optional and not role.caseframe.endswith(">dobj"):
            yield from presence(index, [f"noun:{noun}"], titles.of_involved(wording.title))

    def _placeholders(self, filled: _Filled) -> list[str]:
        """Where a role is often named, the stock descriptions such as "the company", which name nobody."""
        if filled.fillers["is_name"].sum() < _NAMED * len(filled.fillers):
            return []
        is_definite = pl.col("document").is_in(
            filled.fillers.filter(grammar.HAS_ARTICLE)["document"].implode()
        )
        counts = Counter(filled.facts.filter(is_definite, ~pl.col("value").str.contains(r"\p{Lu}"))["value"])
        return sorted(phrase for phrase, n in counts.items() if n >= self._index.least / 3)

    def _of_thing(self, filled: _Filled) -> Iterator[Candidate]:
        """A role of things is good if its words are varied and of one sort, or if it is salient.

        One that is mostly a few events, such as a march or a strike, is a category of those.
        """
        index, heads = self._index, Counter(self._index.of(f"{filled.source}:head")["value"])
        usual = [noun for noun, n in heads.most_common(_MOST_TYPES) if n >= index.least / 2]
        events = [noun for noun in usual if entry(noun)[1] and taxonomy.is_event(noun)]
        if found := self._class_of(heads):
            yield self._of_class(found)
        wording = self._titles.of_thing(filled.role.caseframe, filled.mentions, heads, found and found.name)
        if len(events) > 2 and sum(map(heads.__getitem__, events)) >= _BORNE_OUT * heads.total():
            types = Induced(sources=[f"{filled.source}:head"], groups={noun: [noun] for noun in events})
            yield Candidate.of(titles.EVENT, "category", types, "event", filled.salience)
        elif wording:
            alike = min(self._words.coherence(heads) / _COHERENT, 1) ** 2 * min(
                2 * earliness(filled.facts), 1
            )
            variety = min(2.6 * (1 - sum(n for _, n in heads.most_common(2)) / len(filled.facts)), 1)
            is_core = bool(wording.says) or ">prep_" not in filled.role.caseframe
            quality = variety * max(alike, 0.6 * filled.salience) * (1 if is_core else _ASIDE)
            sources = [filled.source] if alike >= _ONE_SORT else filled.true_of(wording)[0]
            yield Candidate.of(wording, "text", sources, "thing", quality)

    def _of_class(self, found: WordClass) -> Candidate:
        """The column of a class's words. Its own name, as "injury" under "injury", is no value."""
        sources = [source for source in found.sources if source.partition(":")[2][:5] != found.name[:5]]
        topical = min(1.6 * worth_of(self._index.topicality.of_values(self._index.of(*found.sources))), 1)
        quality = math.sqrt(found.quality) * topical
        return Candidate.of(titles.of_class(found.name), "text", sources, "class", quality, many=True)

    def _is_familiar(self, name: str) -> bool:
        """Whether a class's name is short or is in the texts. "Conveyance" would puzzle their readers."""
        is_used = self._index.size(f"noun:{name.split()[-1]}") >= self._index.least / 4
        return is_used or max(map(len, name.split())) <= _SHORT_WORD

    def _class_of(self, heads: Counter[str]) -> WordClass | None:
        """The best class of words that has enough of these heads, even without the commonest of them."""
        counts, apt = Counter({f"noun:{head}": n for head, n in heads.items()}), []
        for found in self._classes:
            most, *others = sorted((counts[source] for source in found.sources), reverse=True)
            share = sum(others) / max(heads.total() - most, 1)
            if share >= _IN_CLASS and sum(others) >= self._index.least:
                apt.append((share**2 * found.quality, found))
        return max(apt, key=lambda pair: pair[0], default=(0, None))[1]


def _commonest(words: pl.Series) -> str:
    return str(words.drop_nulls().mode().sort()[0])
