"""Proposes columns for the roles: each one's fillers, and such views of them as their number and their class."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from profinder.incidents.incident import Incidents
from profinder.proposal.candidate import Candidate, FactIndex, earliness, worth_of
from profinder.proposal.event_columns import alternatives
from profinder.proposal.word_classes import WordClass, WordVectors, word_classes
from profinder.roles.model import Role
from profinder.roles.participants import ACTOR, ENTITY_SORTS, PLACE
from profinder.store.tables import join
from profinder.text.english import grammar, titles
from profinder.text.english.role_titles import RoleTitles

_TYPICAL = 0.35  # A noun that this share of a role's fillers are called names the role.
_IN_CLASS = 0.4  # A class that has this share of a role's fillers is a view of the role.
_COUNTED = 0.2  # The share of a role's fillers that must have a number, for a count.


class RoleColumns:
    def __init__(self, incidents: Incidents, index: FactIndex, words: WordVectors) -> None:
        self._index, self._vectors, self._words = index, words, RoleTitles(incidents.partition)
        self._classes = list(word_classes(words))
        fillers = incidents.fillers["role", "item", "sort", "is_name", "type", "before", "after", "start", "end"]
        self._fillers = {role: table for (role,), table in fillers.group_by("role")}
        mentions = join(fillers.select("role", "item", first="start"), incidents.participants.mentions, "item", "inner")
        self._mentions = {role: table for (role,), table in mentions.group_by("role")}

    def of(self, role: Role) -> Iterator[Candidate]:
        source = f"role:{role.id}"
        if self._index.size(source) >= self._index.least and role.id in self._mentions and role.sort not in (PLACE, "date"):
            yield from (self._of_entities if role.sort in ENTITY_SORTS else self._of_values)(role, source)

    def _of_values(self, role: Role, source: str) -> Iterator[Candidate]:
        if role.sort in ("time", "age"):
            if not role.caseframe:
                wording, is_age = titles.GENERAL[role.sort], role.sort == "age"
                yield Candidate.of(wording, "measure" if is_age else "time", [source], "value", unit="year" if is_age else None)
            return
        holders = self._mentions[role.id].filter(~pl.col("type").is_in(["number", "time", "pronoun"]), ~pl.col("is_name"))
        holders = holders.filter(pl.col("start") <= pl.col("first"))
        noun = self._typical(role, holders, pl.col("referent"))
        is_modified = bool(noun) and float(holders.filter(referent=noun).select((pl.col("first") < pl.col("head_start")).mean()).item()) > 0.5
        wording, is_told = self._words.of_value(role.caseframe, role.sort, noun, is_modified=is_modified)
        quality = (1 if is_told else 0.75) * min(2 * earliness(self._index.of(source)), 1)
        yield Candidate.of(wording, "measure", [source], "number", quality, unit=role.sort)

    def _of_entities(self, role: Role, source: str) -> Iterator[Candidate]:
        index, fillers, mentions = self._index, self._fillers[role.id], self._mentions[role.id]
        described = mentions.filter(~pl.col("is_name"), ~pl.col("determiner").str.contains("PRP"))
        noun = self._typical(role, described, pl.col("referent"))
        verb, _, relation = role.caseframe.partition(">")
        if "compound" in relation and not (relation == "compound" and self._words.is_noun(verb)):
            return  # It is a part of another role's phrases.
        verbs = mentions.filter(~grammar.IS_LIGHT, core=relation)["verb"].to_list()
        wording = self._words.of_role(role.caseframe, noun, self._type(fillers, role), Counter(verbs))
        evidence = index.of(source)
        focus = sum(n for _, n in Counter(mentions.filter(~grammar.IS_LIGHT).unique(["item", "caseframe"])["caseframe"]).most_common(5)) / len(fillers)
        quality = min(2 * earliness(evidence) ** 2, 1) * min(focus / 0.6, 1)
        name = noun or wording.title
        if role.sort == ACTOR:
            yield Candidate.of(wording, "text", [source], "actor", quality)
            yield Candidate.of(titles.of_age(name), "measure", [f"{source}:age"], "value", 1.3, unit="year")
        else:
            topical = worth_of(index.topicality.of_values(index.of(f"{source}:head")))
            found = self._class_of(index.of(f"{source}:head")["value"].to_list())
            if found:
                name = noun or found.name
                wording = titles.of_class(name)
                yield Candidate.of(titles.of_class(found.name), "text", found.sources, "class", found.quality, many=True)
            yield Candidate.of(wording, "text", [source], "thing", quality * (0.5 + topical))
        counts = index.of(f"{source}:count")
        if len(counts) >= _COUNTED * len(fillers):
            plural = min(Counter(counts["label"]).items(), key=lambda pair: (-pair[1], pair[0]))[0]
            yield Candidate.of(titles.of_count(plural), "count", [f"{source}:count"], "number", quality)
        if noun or wording.title.endswith("er"):
            for candidate in alternatives(index, self._vectors, f"{source}:does", titles.of_action(name)):
                yield candidate._replace(quality=candidate.quality * quality)

    def _typical(self, role: Role, mentions: pl.DataFrame, word: pl.Expr) -> str | None:
        """The commonest of the fillers' words, if enough of them have it."""
        counts = Counter(mentions.select("item", word=word).unique()["word"].sort())
        return next((w for w, n in counts.most_common(1) if n >= _TYPICAL * len(self._fillers[role.id])), None)

    def _type(self, fillers: pl.DataFrame, role: Role) -> str:
        """Whether the fillers are mostly an `organisation`, else any `actor`, or else a `thing`."""
        return "organisation" if (fillers["type"] == "organisation").sum() > 0.6 * len(fillers) else role.sort

    def _class_of(self, heads: Sequence[str]) -> WordClass | None:
        """The best class of words that has enough of these heads."""
        counts = Counter(f"noun:{head}" for head in heads)
        shares = ((sum(counts[source] for source in found.sources) / max(len(heads), 1), found) for found in self._classes)
        apt = [(share * found.quality, found) for share, found in shares if share >= _IN_CLASS]
        return max(apt, key=lambda pair: pair[0], default=(0, None))[1]
