"""Proposes columns for what happened: the deeds, the outcome, how many people it befell, and single events."""

from collections.abc import Iterator, Sequence

import polars as pl

from profinder.proposal.candidate import Candidate, FactIndex, earliness, worth_of
from profinder.proposal.word_classes import SYNONYMS, WordVectors
from profinder.readers.column_spec import Induced
from profinder.text.english import taxonomy, titles
from profinder.text.english.titles import Wording, usual_form

_COMMONPLACE = 0.4  # An event that is in this share of the documents tells none from another.
_MOST_DEEDS, _MOST_WORDS, _MOST_LABELS = 120, 60, 6
_LEAST_DOCUMENTS = 3
_COMMON_EVENT = 0.12  # The share of the documents that an event needs for a column of yes or no.
_SEVERAL = 0.05  # What befalls several people in less than this share of its uses needs no count.
_MOST_OVERLAP = 0.4  # An alternative has no more than this share of its documents in common with the others.


def deeds(index: FactIndex) -> Candidate:
    """The column of the events that best mark documents out."""
    lifts = {}
    for source in (f"deed:{word}" for word in index.commonest("deed:")[: 3 * _MOST_DEEDS]):
        if _LEAST_DOCUMENTS <= (size := index.size(source)) <= _COMMONPLACE * index.n_documents:
            evidence = index.of(source).unique("document", keep="first", maintain_order=True)
            lifts[source] = index.topicality.of_presence(evidence.with_columns(value=pl.lit(source[5:]))) * size**0.5
    best = [source for source in sorted(lifts, key=lambda source: -lifts[source])[:_MOST_DEEDS] if lifts[source] > 0]
    return Candidate.of(titles.DEEDS, "text", best, "deeds", many=True)


def people(index: FactIndex, words: WordVectors) -> Iterator[Candidate]:
    """A count and a name for each thing that befalls people, from all the words for it."""
    for group in synonyms(index.commonest("people:"), words):
        if index.size(*(sources := [f"people:{word}" for word in group])) < index.least:
            continue
        facts = index.of(*sources)
        if len(of_people := facts.drop_nulls("entity")) >= max(_LEAST_DOCUMENTS, len(facts) / 4):
            label, several = usual_form(of_people["label"]), float((facts["number"] > 1).sum()) / len(facts)
            count, name = titles.of_befallen(label)
            if several >= _SEVERAL:
                yield Candidate.of(count, "count", sources, "people", min(4 * several, 1))
            yield Candidate.of(name, "text", [f"name:{word}" for word in group], "actor", 0.8)


def alternatives(index: FactIndex, words: WordVectors, source: str, wording: Wording, *, are_last: bool = False) -> Iterator[Candidate]:
    """A category of the few events among a source's facts of which a text mostly has just one."""
    facts = index.of(source)
    weight = (pl.col("progress") if are_last else 1 - pl.col("progress")).max()
    by_word = facts.group_by("value", "document").agg(weight=weight).group_by("value").agg("document", pl.sum("weight").round(6))
    by_word = by_word.sort("weight", "value", descending=[True, False])
    documents = {word: set(found) for word, found, _ in by_word.iter_rows()}
    groups, covered, sizes = dict[str, list[str]](), set[int](), list[int]()
    for group in synonyms(list(documents), words):
        found = set[int]().union(*map(documents.__getitem__, group))
        is_apart = len(found & covered) <= _MOST_OVERLAP * len(found)
        if len(found) >= index.least and is_apart and len(groups) < _MOST_LABELS:
            groups[usual_form(facts.filter(pl.col("value").is_in(group))["label"])] = group
            covered |= found
            sizes.append(len(found))
    if len(groups) > 1:
        yield Candidate.of(wording, "category", Induced(sources=[source], groups=groups), "category", len(covered) / sum(sizes))


def happenings(index: FactIndex, words: WordVectors) -> Iterator[Candidate]:
    """A column of yes or no for each thing that just happens, as a fire does, in some of the texts."""
    for group in synonyms(index.commonest("event:")[: 2 * _MOST_WORDS], words, loosely=True):
        nouns = [word for word in group if taxonomy.just_happens(word) and index.size(f"noun:{word}") >= index.least]
        evidence = index.of(*(sources := [f"event:{word}" for word in group]))
        share = evidence["document"].n_unique() / index.n_documents
        if nouns and _COMMON_EVENT <= share < 1:
            lift = index.topicality.of_presence(evidence) / (1 - share)
            quality = worth_of(lift) * 4 * share * (1 - share) * 2 * earliness(evidence)
            yield Candidate.of(titles.of_happening(nouns[:2]), "yes_no", sources, "yes_no", quality)


def synonyms(ranked: Sequence[str], words: WordVectors, *, loosely: bool = False) -> list[list[str]]:
    """The words in groups, each of those that have the outcome of its first.

    If one is only a way of the other, or WordNet has no outcome for it, as for "dead", the corpus must use them
    alike too: "murder" joins "kill", but "shoot" doesn't join "injure". That is enough if they join `loosely`.
    """
    groups: list[list[str]] = []
    for word in ranked:
        keys, related = taxonomy.outcomes(word), []
        for group in groups[:_MOST_WORDS]:
            theirs = taxonomy.outcomes(group[0])
            if keys and keys[:1] == theirs[:1]:
                related.append((2.0, group))
            elif loosely or (not keys and words.has_verb(word)) or (keys and theirs and (keys[0] in theirs or theirs[0] in keys)):
                related.append((words.cosine(word, group[0]), group))
        cosine, nearest = max(related, key=lambda pair: pair[0], default=(0, []))
        if cosine > SYNONYMS:
            nearest.append(word)
        else:
            groups.append([word])
    return groups
