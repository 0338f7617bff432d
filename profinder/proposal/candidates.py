"""Proposes the columns that a corpus's facts could fill."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

import polars as pl

from profinder.columns.selection import selected
from profinder.proposal.topicality import Topicality
from profinder.proposal.word_classes import SYNONYMS, WordVectors, word_classes
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english import taxonomy
from profinder.text.english.questions import induced_column
from profinder.text.english.titles import quantity_name, role_title, usual_form

Sort = Literal["value", "name", "people", "count", "amount", "class", "role", "events", "mention"]
_LEAST_SHARE, _LEAST_DOCUMENTS = 0.04, 3  # A column fills at least this many of the rows.
_COMMONPLACE = 0.4  # A name or an event that is in this share of the documents tells none from another.
_MOST_EVENTS, _MOST_ROLES = 50, 60
_COMMON_EVENT = 0.15  # The share of the documents that an event needs for a column of yes or no.
_SEVERAL = 0.05  # What befalls several people in less than this share of its uses is a yes or a no.
_LEAST_QUALITY = 0.2  # A class with less would never be chosen, and is not tried.
_HALF_TOPICAL = 0.25  # At this topicality a column has half of its worth.


class Proposed(NamedTuple):
    """A column that may be chosen, with the sources of its facts."""

    title: str
    type: ColumnType
    sources: Sequence[str]
    ignored: Sequence[str] = ()
    many: bool = False

    @property
    def spec(self) -> ColumnSpec:
        return induced_column(self.title, self.type, self.sources, self.ignored, many=self.many)


class Candidate(NamedTuple):
    """A column, the sort that decides what it is worth, and a factor on that worth."""

    column: Proposed
    sort: Sort
    quality: float = 1.0


class Proposer:
    """Makes candidates of a sample's `facts`, whose documents are numbered from 0.

    `events` has the heads of each of the model's events.
    """

    def __init__(
        self, facts: pl.DataFrame, n_documents: int, words: WordVectors, events: Sequence[Sequence[str]]
    ) -> None:
        facts = facts.with_columns(progress=pl.col("start") / pl.col("end").max().over("document")).rechunk()
        self._facts, self._n_documents, self._words, self._events = facts, n_documents, words, events
        by_source = facts.with_row_index().group_by("source").agg("index", pl.n_unique("document")).rows()
        self._rows = {source: rows for source, rows, _ in by_source}
        self._sizes = {source: size for source, _, size in by_source}
        self._least = max(_LEAST_SHARE * n_documents, min(_LEAST_DOCUMENTS, n_documents))
        self._topicality = Topicality(
            facts.filter(pl.col("source").str.contains("^(noun|verb):")), n_documents
        )

    def candidates(self) -> Iterator[tuple[Candidate, pl.DataFrame]]:
        """Each column that fills enough rows, with its evidence."""
        proposed = self._of_any_corpus, self._people, self._of_sources, self._of_events, self._classes
        for candidate in (candidate for propose in proposed for candidate in propose()):
            if self._size(candidate.column.sources) < self._least:
                continue
            evidence = selected(candidate.column.spec, self._of(candidate.column.sources))
            if evidence["document"].n_unique() >= self._least:
                yield candidate._replace(quality=candidate.quality * self._fit(candidate, evidence)), evidence

    def _fit(self, candidate: Candidate, evidence: pl.DataFrame) -> float:
        """A factor for how well the evidence suits a column of its sort."""
        share = evidence["document"].n_unique() / self._n_documents
        match candidate.sort:
            case "class":
                return _worth(self._topicality.of_values(evidence))
            case "role":
                return _worth(self._topicality.of_values(evidence)) * min(1.5 * _earliness(evidence), 1)
            case "mention" if share < 1:
                lift = self._topicality.of_presence(evidence) / (1 - share)
                return _worth(lift) * 4 * share * (1 - share) * _earliness(evidence)
            case "mention":
                return 0.0
            case "name":  # Names that are seldom in a good place for one are mostly mistakes.
                return float((evidence["rank"] == 0).sum() / len(evidence))
        return share if candidate.column.sources in (["sex"], ["during"]) else 1.0

    def _of(self, sources: Sequence[str]) -> pl.DataFrame:
        """The facts of these sources, in the order of the text."""
        return self._facts[sorted(row for source in sources for row in self._rows.get(source, ()))]

    def _size(self, sources: Sequence[str]) -> int:
        """The most documents that these sources can be in."""
        return sum(self._sizes.get(source, 0) for source in sources)

    def date_and_place(self) -> list[Proposed]:
        """The date and the place. Where hardly any text has a place, those few are mostly mistakes."""
        place = self._names("place")
        is_rare = self._sizes.get("place", 0) < self._least
        return [Proposed("date", "date", ["date"]), place._replace(sources=[]) if is_rare else place]

    def _names(self, source: str) -> Proposed:
        """The column of one sort of name, without those that nearly every document has."""
        found = self._of([source]).select("document", pl.col("value").str.to_lowercase()).unique()
        counts = found["value"].value_counts()
        commonplace = counts.filter(pl.col("count") > max(_COMMONPLACE * self._n_documents, 10))
        return Proposed(source, "text", [source], sorted(commonplace["value"]))

    def _of_any_corpus(self) -> Iterator[Candidate]:
        yield Candidate(Proposed("time", "time", ["time"]), "value")
        yield Candidate(Proposed("age", "measure", ["age"], many=True), "value", 1.5)
        yield Candidate(Proposed("sex", "category", ["sex"]), "value")
        yield Candidate(Proposed("activity", "text", ["during"]), "value", 0.6)
        yield Candidate(self._names("organisation"), "name")
        for source in ("person", "named object"):  # Where few texts have one, they are mostly mistyped.
            share = self._size([source]) / self._n_documents
            yield Candidate(self._names(source), "name", min(2.5 * share, 1) ** 2)

    def _people(self) -> Iterator[Candidate]:
        """A count and a name for each thing that befalls people, from all the words for it."""
        groups: list[list[str]] = []
        for word in self._commonest("people:"):
            if group := self._same_outcome(word, groups):
                group.append(word)
            else:
                groups.append([word])
        for words in groups:
            if self._size(sources := [f"people:{word}" for word in words]) < self._least:
                continue
            facts = self._of(sources)
            if len(of_people := facts.drop_nulls("entity")) < max(_LEAST_DOCUMENTS, len(facts) / 4):
                continue
            label, several = usual_form(of_people["label"]), float((facts["number"] > 1).sum()) / len(facts)
            if several >= _SEVERAL:
                yield Candidate(Proposed(f"{label} (count)", "count", sources), "people", min(4 * several, 1))
            else:
                yield Candidate(_mention(label, words), "mention")
            yield Candidate(Proposed(f"{label} (name)", "text", [f"name:{w}" for w in words]), "name", 1.5)

    def _same_outcome(self, word: str, groups: Sequence[list[str]]) -> list[str] | None:
        """The group whose first word has this one's outcome.

        If one is only a way of the other, or the word is a state such as "dead", for which WordNet has no
        outcome, the corpus must use them alike too: "murder" joins "kill", but "shoot" doesn't join "injure".
        """
        keys, related = taxonomy.outcomes(word), []
        is_state = not keys and f"verb:{word}" in self._sizes
        for group in groups[:_MOST_ROLES]:
            theirs = taxonomy.outcomes(group[0])
            if keys and keys[:1] == theirs[:1]:
                return group
            if is_state or (keys and theirs and (keys[0] in theirs or theirs[0] in keys)):
                related.append((self._words.cosine(word, group[0]), group))
        cosine, nearest = max(related, default=(0, None))
        return nearest if cosine > SYNONYMS else None

    def _commonest(self, prefix: str) -> list[str]:
        """The words of the sources that start so, by their number of documents."""
        sources = sorted((s for s in self._sizes if s.startswith(prefix)), key=lambda s: (-self._sizes[s], s))
        return [source.removeprefix(prefix) for source in sources]

    def _of_sources(self) -> Iterator[Candidate]:
        """A column for each common unit, counted noun and caseframe."""
        for source in (s for s in self._commonest("") if self._sizes[s] >= self._least):
            if not source.startswith(("amount:", "count:", "role:")):
                continue
            label, sources = usual_form(self._of([source])["label"].fill_null("")), [source]
            match source.split(":", 2):
                case ["amount", unit]:
                    yield Candidate(Proposed(f"{quantity_name(unit)} ({unit})", "measure", sources), "amount")
                case ["amount", unit, _]:
                    yield Candidate(Proposed(f"{label} ({unit})", "measure", sources), "amount", 1.3)
                case ["count", _]:
                    yield Candidate(Proposed(f"{label} (count)", "count", sources), "count")
                case ["role", caseframe, who] if self._sizes[source] >= 2 * self._least:
                    title = role_title(label, caseframe.partition(">")[2], who)
                    yield Candidate(Proposed(title, "text", sources), "role")

    def _of_events(self) -> Iterator[Candidate]:
        """A column of the events that best mark documents out, and one for each induced event's mention."""
        lifts = {}
        for source in (f"main:{word}" for word in dict.fromkeys(chain(*self._events))):
            if _LEAST_DOCUMENTS <= (size := self._sizes.get(source, 0)) <= _COMMONPLACE * self._n_documents:
                evidence = self._of([source]).unique("document", keep="first", maintain_order=True)
                lifts[source] = self._topicality.of_presence(evidence) * size * _earliness(evidence)
        best = sorted(lifts, key=lambda source: -lifts[source])[:_MOST_EVENTS]
        yield Candidate(Proposed("events", "text", best, many=True), "events")
        for first, *others in {event[0]: event for event in self._events}.values():
            words = [first, *(word for word in others if self._words.cosine(word, first) > SYNONYMS)]
            if self._size([f"event:{word}" for word in words]) >= _COMMON_EVENT * self._n_documents:
                title = "/".join([first, *(word for word in words if word[:4] != first[:4])][:2])
                yield Candidate(_mention(title.replace("_", " "), words), "mention")

    def _classes(self) -> Iterator[Candidate]:
        """A column for each class of words. Its own name, as "injury" under "injury", is no value."""
        for name, sources, quality in word_classes(self._words):
            stems = {word[:5] for word in name.split()}
            sources = [source for source in sources if source.partition(":")[2][:5] not in stems]
            if quality >= _LEAST_QUALITY and self._size(sources) >= 2 * self._least:
                yield Candidate(Proposed(name, "text", sources, many=True), "class", quality)


def _mention(title: str, words: Sequence[str]) -> Proposed:
    return Proposed(f"{title} (mentioned)", "yes_no", [f"event:{word}" for word in words])


def _earliness(evidence: pl.DataFrame) -> float:
    """From 2 for what opens its texts to 0 for what closes them, as the aftermath is told last."""
    return float(evidence.select((1 - pl.col("progress").mean()) ** 2).item()) * 2


def _worth(topicality: float) -> float:
    return max(topicality, 0) / (max(topicality, 0) + _HALF_TOPICAL)
