"""Proposes columns for what happened: the outcome, how many it befell, and single events."""

import math
from collections.abc import Iterator, Sequence

import polars as pl

from profinder.proposal.candidate import Candidate, FactIndex, earliness, prominence, worth_of
from profinder.proposal.word_classes import SYNONYMS, WordVectors
from profinder.readers.column_spec import Induced
from profinder.text.clause import ANIMATE
from profinder.text.english import taxonomy, titles
from profinder.text.english.lexicon import entry
from profinder.text.english.titles import Wording, usual_form

_COMMON_EVENT = 0.08  # The share of the documents that an event needs for a column of yes or no.
_LEAST_DOCUMENTS, _MOST_WORDS, _MOST_GROUPS, _MOST_LABELS = 3, 120, 60, 6
_SEVERAL = 0.05  # What befalls several people in less than this share of its uses needs no count.
_DONE_TO = 0.25  # What befalls people has this share of those in its clauses as its objects.
_RELATED = 0.2  # The cosine of two outcomes that are alike.
_TYPICAL = 0.5  # A word that names an event has this share of its uses, and is one in this share of its own.
_STARTS = 3  # The commonest outcomes, from each of which alternatives are gathered.
_SELDOM = 0.4  # Outcomes that exclude each other share a text this often, as a share of chance.
_MOST_OVERLAP = 0.6  # An alternative has no more than this share of its documents in common with the others.


class EventColumns:
    """`mentions` are the participants', with their verbs."""

    def __init__(self, index: FactIndex, words: WordVectors, mentions: pl.DataFrame) -> None:
        self._index, self._words = index, words
        self._people = mentions.filter(pl.col("type").is_in(list(ANIMATE)))["verb", "core"]

    def __iter__(self) -> Iterator[Candidate]:
        yield from self._befallen()
        yield from self._outcomes()
        yield from self._happenings()

    def _befallen(self) -> Iterator[Candidate]:
        """A count and a name for each thing that befalls people, from all the words for it."""
        index = self._index
        for group in self._synonyms(index.commonest("people:")):
            if index.size(*(sources := [f"people:{word}" for word in group])) < index.least:
                continue
            of_people = (facts := index.of(*sources)).drop_nulls("entity")
            if len(of_people) < max(_LEAST_DOCUMENTS, len(facts) / 4) or not self._is_done_to(group):
                continue
            label, several = usual_form(of_people["label"]), float((facts["number"] > 1).sum()) / len(facts)
            count, name, anyone = titles.of_befallen(label)
            if label.endswith("ing"):
                continue
            if several >= _SEVERAL:
                quality = min(0.5 + 2 * several, 1) * (0.6 + 0.4 * prominence(facts))
                yield Candidate.of(count, "count", sources, "people", quality)
            elif label.endswith("ed") and not _is_speech(group[0]):
                yield from presence(index, [f"event:{word}" for word in group], anyone, may_be_last=True)
            yield Candidate.of(name, "text", [f"name:{word}" for word in group], "actor", 0.8)

    def _outcomes(self) -> Iterator[Candidate]:
        """A category of a few like things that are done to people, of which a text mostly ends in one."""
        facts = self._index.of("outcome")
        uses = facts.group_by("value", "document").agg(pl.max("progress")).group_by("value")
        by_lateness = uses.agg("document", -pl.sum("progress").round(6)).sort("progress", "value")
        documents = {word: set(found) for word, found, _ in by_lateness.head(_MOST_WORDS).iter_rows()}
        groups = filter(self._is_done_to, self._synonyms(list(documents)))
        found = [(group, set[int]().union(*map(documents.__getitem__, group))) for group in groups]
        found = [(group, its) for group, its in found if len(its) >= self._index.least]
        for start in range(min(len(found), _STARTS)):
            if len(chosen := self._alternatives(found[start:])) > 1 and not _is_speech(chosen[0][0]):
                parts = [facts.filter(pl.col("value").is_in(group)) for group in chosen]
                labels = [usual_form(part["label"]) for part in parts]
                induced = Induced(sources=["outcome"], groups=dict(zip(labels, chosen, strict=True)))
                topical = min(2.4 * worth_of(self._index.topicality.of_values(pl.concat(parts))), 1)
                yield Candidate.of(titles.OUTCOME, "category", induced, "outcome", topical**3, many=True)

    def _alternatives(self, found: Sequence[tuple[list[str], set[int]]]) -> list[list[str]]:
        """The first group of words, and its alternatives, which are in other documents."""
        (first, covered), *others = found
        chosen = [first]
        for group, documents in others:
            is_alike = max(self._words.cosine(group[0], other[0]) for other in chosen) >= _RELATED
            both, by_chance = (
                len(documents & covered),
                len(documents) * len(covered) / self._index.n_documents,
            )
            excludes = by_chance >= self._index.least and both <= _SELDOM * by_chance
            if excludes or (is_alike and both <= _MOST_OVERLAP * len(documents)):
                chosen, covered = [*chosen, group], covered | documents
        return chosen[:_MOST_LABELS]

    def _happenings(self) -> Iterator[Candidate]:
        """A column of yes or no for each thing that just happens, as a fire does, in some of the texts."""
        index = self._index
        for group in self._synonyms(index.commonest("event:")[:_MOST_WORDS], SYNONYMS):
            least = _TYPICAL * index.size(f"event:{group[0]}")
            usual = (
                w for w in group if index.size(f"event:{w}") >= max(least, _TYPICAL * index.size(f"noun:{w}"))
            )
            if nouns := [word for word in usual if _just_happens(word) and index.size(f"noun:{word}")][:2]:
                yield from presence(index, [f"event:{word}" for word in group], titles.of_happening(nouns))

    def _is_done_to(self, verbs: Sequence[str]) -> bool:
        """Whether the people in these clauses are often their objects. Those who fall or march never are."""
        relations = self._people.filter(pl.col("verb").is_in(verbs))["core"]
        return bool((relations == "dobj").sum() > _DONE_TO * len(relations))

    def _synonyms(self, ranked: Sequence[str], enough: float = math.inf) -> list[list[str]]:
        """The words in groups, each of those with the outcome of its first, or with cosine `enough`.

        If one is only a way of the other, or WordNet has no outcome for it, as for "dead", the corpus must
        use them alike too: "murder" joins "kill", but "shoot" doesn't join "injure".
        """
        groups: list[list[str]] = []
        for word in ranked:
            keys, related = taxonomy.outcomes(word), []
            for group in groups[:_MOST_GROUPS]:
                theirs, cosine = taxonomy.outcomes(group[0]), self._words.cosine(word, group[0])
                is_way = keys and theirs and (keys[0] in theirs or theirs[0] in keys)
                if keys and keys[:1] == theirs[:1]:
                    related.append((math.inf, group))
                elif is_way or cosine > enough or (not keys and self._words.has_verb(word)):
                    related.append((cosine, group))
            cosine, nearest = max(related, key=lambda pair: pair[0], default=(0, []))
            if cosine > SYNONYMS:
                nearest.append(word)
            else:
                groups.append([word])
        return groups


def presence(
    index: FactIndex, sources: Sequence[str], wording: Wording, *, may_be_last: bool = False
) -> Iterator[Candidate]:
    """A column of whether a text has these facts, which is best if half do, and those are alike."""
    evidence = index.of(*sources)
    if _COMMON_EVENT <= (share := evidence["document"].n_unique() / index.n_documents) < 1:
        lift = index.topicality.of_presence(evidence) / (1 - share)
        quality = worth_of(lift) * math.sqrt(4 * share * (1 - share))
        quality *= 1 if may_be_last else min(2 * earliness(evidence), 1)
        yield Candidate.of(wording, "yes_no", sources, "yes_no", quality)


def _is_speech(verb: str) -> bool:
    """Whether it is a verb of speech or thought. Being told or asked befalls nobody."""
    return "personal_subject" in entry(verb)[0]


def _just_happens(noun: str) -> bool:
    """Whether it is a particular event, and nobody's act: "fire", and not "incident", "cause" or "bolt"."""
    marks, noun_class = entry(noun)
    is_particular = bool(marks & {"verb", "deverbal"}) and not marks >= {"verbal", "transitive"}
    return noun_class in ("event", "phenomenon") and is_particular and "thing" not in marks
