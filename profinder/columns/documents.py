"""Documents as a column's learner sees them: their words, any of which may lead to a cell's value."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from jaxtyping import Float
from torch.nn.functional import normalize

from profinder.columns.matrices import FeatureIndex, FeatureMatrix, FeatureRows
from profinder.incidents.timeline import dateline
from profinder.settings.model import EncoderSettings
from profinder.text.clause import Span
from profinder.text.english.asked import is_plural, singular
from profinder.text.english.discourse import SAYING
from profinder.text.english.lexicon import is_known
from profinder.text.english.names import has_legal_form, names_in
from profinder.text.english.places import place_length
from profinder.text.english.questions import states_nothing
from profinder.text.english.tokens import Token, overlapping
from profinder.text.english.values import Value

_WORD_VECTOR_NORM, _DOCUMENT_NORM = 4.0, 2.0
_DENIALS, _PHRASE = ("no", "without", "neither", "nor"), 4  # The last is in tokens.
_INITIALS, _REACH = re.compile(r"\b(?:[^\W\d]\.)+[^\W\d]\b\.?"), 12  # The last is in characters.


class Mention(NamedTuple):
    """A value in a text as a cell, or "" if the column can't hold it, and the tokens that state it."""

    cell: str
    tokens: range


class Argument(NamedTuple):
    """A clause's argument, by its tokens. `core` is its relation to a verb in the active voice."""

    head: int
    phrase: range
    trigger: int
    verb: str
    core: str
    is_patient: bool
    is_negated: bool
    type: str
    age: float | None

    @property
    def is_subject(self) -> bool:
        return self.core == "nsubj"


@dataclass(frozen=True, eq=False)
class DocumentFeatures:
    """A document's tokens and their features. The dictionaries' keys are tokens' indices.

    Attributes:
        number: Its place in the corpus.
        cased: Its text in ordinary case.
        sentences: For each token, the tokens of its sentence.
        candidates: The tokens that may lead to a value: content words, and words for zero.
        values: The numbers, dates, times and identifiers that the parser finds, each with its tokens.
        entities: The entity that a token is the head of a mention of.
        phrases: The smallest argument's phrase that a token is in.
        counts: How many people a token stands for without a number: 1 for "a man", and at a verb the sum of
            "two men and a woman".
        all_facts: Its names, values and counts, each with its `incident`.
        passages: Where each stretch of the text starts, with its incident.
        incident: The one that is asked about, or None for the whole text with its background.
        is_for_towns: Whether a town or the like is asked for. Then "Leeds Police" has the name "Leeds".
        words, topics: For each candidate, all its features, and those that say what the document is about.
    """

    number: int
    doc_id: str
    text: str
    cased: str
    date: datetime.date | None
    date_order: str | None
    tokens: list[Token]
    sentences: list[range]
    candidates: list[int]
    values: list[tuple[Value, range]]
    entities: dict[int, int]
    phrases: dict[int, range]
    arguments: list[Argument]
    counts: dict[int, float]
    all_facts: pl.DataFrame
    words: FeatureRows
    topics: FeatureRows
    passages: Sequence[tuple[int, int]]
    encoder: EncoderSettings
    incident: int | None = 1
    is_for_towns: bool = False

    @cached_property
    def hidden_spans(self) -> list[Span]:
        """The background, and the text's other incidents."""
        ends = [*(start for start, _ in self.passages[1:]), len(self.text)]
        pairs = zip(self.passages, ends, strict=True)
        return [(start, end) for (start, its), end in pairs if self.incident not in (its, None)]

    @cached_property
    def hidden(self) -> set[int]:
        """The tokens of `hidden_spans`."""
        return {at for span in self.hidden_spans for at in overlapping(self.tokens, *span)}

    @cached_property
    def passage(self) -> str:
        """The text in ordinary case, with spaces in place of what is hidden, so that its offsets hold."""
        text = self.cased
        if filed := dateline(self.text):
            text = text[: filed.start("place")] + filed["place"].title() + text[filed.end("place") :]
        for start, end in self.hidden_spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    @cached_property
    def start(self) -> int:
        """Where a later incident starts in the text, and 0 for the main one."""
        return next((start for start, its in self.passages if its == self.incident != 1), 0)

    @cached_property
    def facts(self) -> pl.DataFrame:
        return self.all_facts.filter(incident=self.incident) if self.hidden_spans else self.all_facts

    @cached_property
    def unit_vectors(self) -> Float[torch.Tensor, "candidate hidden"]:
        return normalize(self.words.vectors.float(), dim=1)

    @cached_property
    def holders(self) -> dict[int, Argument]:
        """The smallest argument that each token is in."""
        by_size = sorted(self.arguments, key=lambda argument: -len(argument.phrase))
        return {at: argument for argument in by_size for at in argument.phrase}

    @cached_property
    def verbs(self) -> set[int]:
        """The clauses' heads that are no part of a name or, as in "armed men", of their own argument."""
        inner = {one.trigger for one in self.arguments if one.trigger in one.phrase}
        return {one.trigger for one in self.arguments} - inner - self.entities.keys() - self.names.keys()

    @cached_property
    def sums(self) -> set[int]:
        """The tokens of its sums of money."""
        return {at for value, run in self.values if value.kind == "money" for at in run}

    @cached_property
    def names(self) -> dict[int, range]:
        """The name that a token is part of."""
        in_values = {
            at for value, run in self.values if value.kind in ("date", "time", "money") for at in run
        }
        runs = (overlapping(self.tokens, *span) for span in names_in(self.cased))
        if self.is_for_towns:
            runs = (run[: place_length([self.tokens[at].text.lower() for at in run])] for run in runs)
        found = {at: run for run in runs if not in_values.issuperset(run) for at in run}
        # Capitals say nothing of a headline's word, so it must be a name below, or be no common word.
        in_body = {self.tokens[at].text.lower() for at in found if not self._is_shouted(at)}
        words = (self.tokens[at].text for at in found)
        in_body |= {word.lower() for word in words if word.istitle() and not is_known(word.lower())}
        return {
            at: run
            for at, run in found.items()
            if not self._is_ticker(run)
            and (not self._is_shouted(at) or self.tokens[at].text.lower() in in_body)
        }

    def whole_name(self, at: int) -> range:
        """The best mention of the name at this token: "First Union Corp" for a headline's "UNION".

        One in the body gives way only to a firm's whole name that it starts, and a place's to none.
        """
        name, holder = self.names[at], self.holders.get(at)
        others = self._names_in_body
        if self._is_shouted(at):
            words = set(self._words(name))
            having = (run for run in others if self.tokens[at].text.lower() in others[run])
            name = max(having, key=lambda run: len(words.intersection(others[run])), default=name)
        if has_legal_form(self.quote(name)) or (holder and holder.type == "place"):
            return name
        start = self._words(name)
        longer = (run for run, words in others.items() if words[: len(start)] == start)
        return next((run for run in longer if has_legal_form(self.quote(run))), name)

    @cached_property
    def _names_in_body(self) -> dict[range, list[str]]:
        """With their words. Of a name that is mentioned again in the same words, only the first."""
        runs = (run for run in reversed(self.names.values()) if not self._is_shouted(run[0]))
        first = {tuple(self._words(run)): run for run in runs}
        return {run: list(words) for words, run in sorted(first.items(), key=lambda pair: pair[1].start)}

    def _is_shouted(self, at: int) -> bool:
        """Whether the token is in a headline whose words all have capitals, above a text in ordinary case."""
        return self.tokens[at].end <= self._shouted_length

    @cached_property
    def _shouted_length(self) -> int:
        headline, _, body = self.text.partition("\n")
        words = re.findall(r"\b[^\W\d]{4,}", headline)
        is_title = len(words) > 3 and all(word[0].isupper() for word in words) and ":" not in headline
        return len(headline) if (headline.isupper() or is_title) and body != body.upper() else 0

    def _is_ticker(self, name: range) -> bool:
        start, end = self.span(name)
        return bool(re.fullmatch(r"<[A-Z.]+>", self.text[start - 1 : end + 1]))

    def _words(self, tokens: range) -> list[str]:
        return [self.tokens[at].text.lower() for at in tokens if self.tokens[at].is_word]

    def aliases(self, at: int) -> list[object]:
        """Keys that two tokens share if they mention the same entity."""
        return self._aliases.get(at) or [at]

    @cached_property
    def mentions_of(self) -> dict[object, list[int]]:
        """The candidates that have each of the `aliases`."""
        found = dict[object, list[int]]()
        for at in self.candidates:
            for key in self.aliases(at):
                found.setdefault(key, []).append(at)
        return found

    @cached_property
    def _aliases(self) -> dict[int, list[object]]:
        found: dict[int, list[object]] = {at: [("entity", entity)] for at, entity in self.entities.items()}
        for run in set(self.names.values()):
            entities = {key for at in run for key in found.get(at, ())}
            named = (at for at in run if at in self.names)
            found |= {at: [*entities, self.quote(self.whole_name(at)).lower()] for at in named}
        for at, holder in self.holders.items():  # A number stands for those whom it counts.
            if self.tokens[at].number is not None and at not in found:
                found[at] = found.get(holder.head, [holder.head])
        return found

    @cached_property
    def speakers(self) -> list[Argument]:
        """Those who say something, or according to whom it is so."""
        return [
            one for one in self.arguments if (one.verb in SAYING and one.is_subject) or one.core == "source"
        ]

    @cached_property
    def after_no(self) -> set[int]:
        """The tokens of each phrase such as "no helmet" or "without gloves"."""
        found = set[int]()
        for at, token in enumerate(self.tokens):
            if token.text.lower() in _DENIALS:
                following = self.sentences[at][at - self.sentences[at].start + 1 :][:_PHRASE]
                found.update([at, *takewhile(self._is_in_noun_phrase, following)])
        return found

    def _is_in_noun_phrase(self, at: int) -> bool:
        word = self.tokens[at].text.lower()
        return (self.tokens[at].is_content and not word.endswith("ed")) or word in ("a", "an", "the", "any")

    @cached_property
    def roles(self) -> dict[int, str]:
        """The induced role that a candidate fills."""
        fillers = self.facts.filter(pl.col("source").str.contains("^role:[^:]+(:count|:age)?$"))
        spans = fillers.sort("source")["source", "start", "end"].iter_rows()
        return {
            at: role for role, *span in spans for at in overlapping(self.tokens, *span) if at in self.rows
        }

    def counted_noun(self, at: int) -> str | None:
        """The lemma of what a number counts, or of the noun itself where it stands for a count."""
        following = takewhile(
            lambda token: token.is_content or token.text == "-", self.tokens[at : at + _PHRASE]
        )
        words = [token.text.lower() for token in following if token.number is None]
        if self.tokens[at].number is None:
            return singular(words[0]) if words and at in self.entities else None
        nouns = filter(is_plural, takewhile(lambda word: not word.endswith("ed"), words))
        return singular(next(nouns, ""))

    def bearer(self, at: int) -> set[int]:
        """The tokens that mention whoever has the age at this token."""
        aged = [argument for argument in self.arguments if argument.age == self.tokens[at].number]
        nearest = sorted(self.arguments, key=lambda argument: abs(argument.head - at))[:1]
        return {token for one in aged or nearest for token in self.names.get(one.head, [one.head])}

    def span(self, tokens: range) -> Span:
        return self.tokens[tokens.start].start, self.tokens[tokens.stop - 1].end

    def quote(self, tokens: range) -> str:
        """The tokens' words. A dateline's place gets its ordinary case."""
        words = " ".join(self.text[slice(*self.span(tokens))].split())
        filed = words.isupper() and dateline(self.text)
        return words.title() if filed and words in filed["place"] and len(words) > 3 else words

    def with_whole_words(self, tokens: range) -> range:
        """The tokens, widened to all of a hyphenated name that they begin: "Stow" to "Stow-on-the-Wold"."""
        name = self.names.get(tokens[-1], tokens)
        rest = self.text[self.tokens[tokens[-1]].end : self.tokens[name[-1]].end]
        return range(tokens.start, name.stop) if re.fullmatch(r"(-\w+)*-[A-Z]\w+", rest) else tokens

    def with_whole_initials(self, tokens: range) -> range:
        """The tokens, widened to all of each abbreviation that they have a part of: "U" to "U.N."."""
        start, end = self.span(tokens)
        near = _INITIALS.finditer(self.text, max(start - _REACH, 0), end + _REACH)
        cut = [found.span() for found in near if found.start() < end and start < found.end()]
        return overlapping(self.tokens, min([start, *(a for a, _ in cut)]), max([end, *(b for _, b in cut)]))

    def with_whole_values(self, tokens: range) -> range:
        """The tokens, widened to all of each value that they have a number of: "7:40" to "7:40 pm"."""
        numbers = {at for at in tokens if self.tokens[at].number is not None}
        runs = [tokens, *(run for _, run in self.values if not numbers.isdisjoint(run))]
        return range(min(run.start for run in runs), max(run.stop for run in runs))

    @cached_property
    def rows(self) -> dict[int, int]:
        """Each candidate's row in `words` and `topics`."""
        return {token: row for row, token in enumerate(self.candidates)}

    @property
    def is_blank(self) -> bool:
        """Whether the text states nothing, as "N/A" and "See attached." don't."""
        return states_nothing(token.text for token in self.tokens if token.is_content)

    def pooled_topics(self) -> FeatureRows:
        """One row for the whole document: all its topics, a constant feature, and its mean vector."""
        features = np.unique(np.append(self.topics.features, np.uint32(0)))
        mean = self.topics.vectors.sum(0, keepdim=True, dtype=torch.float32) / max(len(self.candidates), 1)
        return FeatureRows(features, np.array([len(features)]), mean)


def facts_of_all(documents: Sequence[DocumentFeatures]) -> pl.DataFrame:
    """The documents' own facts. Each is an incident, whose `document` is its place among them."""
    places = np.repeat(np.arange(len(documents)), [len(document.facts) for document in documents])
    return pl.concat(document.facts for document in documents).with_columns(document=places, incident=1)


class Indexes(NamedTuple):
    """The features of words, and of whole documents, that a column has weights for."""

    words: FeatureIndex
    documents: FeatureIndex


class DocumentBatch:
    """Some documents, and their feature matrices, which are made once for all the columns that share them."""

    def __init__(self, documents: Sequence[DocumentFeatures], device: torch.device) -> None:
        self.documents, self.device = documents, device
        self.word_starts = np.cumsum([0, *(len(document.candidates) for document in documents)])
        self._words = FeatureRows.concatenate([document.words for document in documents])
        self._topics = FeatureRows.concatenate([document.pooled_topics() for document in documents])
        self._matrices: dict[Indexes, tuple[FeatureMatrix, FeatureMatrix]] = {}

    @cached_property
    def indexes(self) -> Indexes:
        """Every feature that these documents have."""
        return Indexes(FeatureIndex.of(self._words), FeatureIndex.of(self._topics))

    def matrices(self, indexes: Indexes) -> tuple[FeatureMatrix, FeatureMatrix]:
        """A matrix with a row for each candidate word, and one with a row for each document."""
        if indexes not in self._matrices:
            words = FeatureMatrix(self._words, indexes.words, self.device, _WORD_VECTOR_NORM)
            self._matrices[indexes] = words, self.topic_matrix(self._topics, indexes)
        return self._matrices[indexes]

    def topic_matrix(self, topics: FeatureRows, indexes: Indexes) -> FeatureMatrix:
        return FeatureMatrix(topics, indexes.documents, self.device, _DOCUMENT_NORM, _DOCUMENT_NORM)
