"""Vocabularies learned from a corpus, and the turning of clauses into tensors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from profinder.features import contextual
from profinder.features.class_rows import class_symbols, with_classes
from profinder.features.symbols import BAG, FEATURES, View, argument_type, first_slot
from profinder.text.parsing import Chunk
from profinder.features.settings import ClauseSettings, EmissionSettings, EncoderSettings
from profinder.features.word_vectors import VECTORS, word_vectors
from profinder.features.verb_classes import VerbClasses
from profinder.model.batch import FIRST_SLOT, ClauseBatch
from profinder.model.emissions import EVENT_HEAD, Categorical, Direction, Emission, WordDirection

UNKNOWN = "<unknown>"
"""Symbol 0 of every vocabulary."""


class Encoded(NamedTuple):
    """A chunk as tensors, and the clauses that their rows stand for."""

    batch: ClauseBatch
    views: list[View]


@dataclass(frozen=True, eq=False)
class Featuriser:
    """
    Attributes:
        types: Each lemma's most frequent entity type, which evens out the recogniser's slips.
        spellings: How to show a lemma that the corpus never writes, such as "datum".
        vocabularies: Each feature's symbols, most frequent first.
        first_slots: The broad roles that occur in the corpus.
        lexicon: Word vectors, by emission.
        projections: For each contextual emission, a mean (row 0) and principal axes (the rest).
        verb_classes: Each verb's classes, as symbols at the end of the event heads' vocabulary.
    """

    settings: ClauseSettings
    encoder: EncoderSettings
    types: Mapping[str, str]
    spellings: Mapping[str, str]
    vocabularies: Mapping[str, Sequence[str]]
    first_slots: Sequence[str]
    lexicon: Mapping[str, Tensor]
    projections: Mapping[str, Tensor]
    verb_classes: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        chunks: Sequence[Chunk],
        settings: ClauseSettings,
        emissions: EmissionSettings,
        encoder: EncoderSettings,
        device: torch.device,
    ) -> "Featuriser":
        types = majority_types(chunks)
        views = [View(clauses, settings, types) for chunk in chunks for clauses in chunk.clauses]
        vocabularies = {
            name: _vocabulary(
                (item for view in views for item in feature.read(view)), settings.min_count + feature.is_bag
            )
            for name, feature in FEATURES.items()
            if getattr(emissions, name)
        }
        first_slots = sorted({first_slot(argument) for view in views for _, argument in view.arguments})
        featuriser = cls(settings, encoder, types, _spellings(chunks), vocabularies, first_slots, {}, {})
        lexicon = {
            name: word_vectors(name, views, featuriser.ids[word], emissions.vector_size)
            for name, (word, _) in VECTORS.items()
            if getattr(emissions, name)
        }
        documents = [document for chunk in chunks for document in chunk.documents]
        projections = (
            contextual.fit_projections(documents, views, encoder, device)
            if encoder.name and first_slots
            else {}
        )
        return replace(featuriser, lexicon=lexicon, projections=projections)

    def with_verb_classes(self, classes: VerbClasses) -> "Featuriser":
        """Like the unknown word, a class has no vector."""
        classes_of = class_symbols(classes, self.vocabularies[EVENT_HEAD])
        symbols = sorted({symbol for own in classes_of.values() for symbol in own})
        return replace(
            self,
            vocabularies={**self.vocabularies, EVENT_HEAD: [*self.vocabularies[EVENT_HEAD], *symbols]},
            lexicon={
                name: pad(vectors, (0, 0, 0, len(symbols) * (VECTORS[name][0] == EVENT_HEAD)))
                for name, vectors in self.lexicon.items()
            },
            verb_classes=classes_of,
        )

    @cached_property
    def ids(self) -> dict[str, dict[str, int]]:
        return {
            name: {symbol: i for i, symbol in enumerate(symbols)}
            for name, symbols in self.vocabularies.items()
        }

    def emissions(self, settings: EmissionSettings, class_strength: float = 0.0) -> tuple[Emission, ...]:
        smoothing = {"event": settings.event_smoothing, "slot": settings.slot_smoothing}
        emissions: list[Emission] = []
        for name, symbols in self.vocabularies.items():
            owner = FEATURES[name].owner
            emission = Categorical(name, owner, len(symbols), smoothing[owner], getattr(settings, name))
            if name == EVENT_HEAD and self.verb_classes:
                emission = with_classes(emission, self.ids[name], self.verb_classes, class_strength)
            emissions.append(emission)
        for name, vectors in self.lexicon.items():
            word = VECTORS[name][0]
            emissions.append(
                WordDirection(name, FEATURES[word].owner, vectors.shape[1], getattr(settings, name), word)
            )
        for name, projection in self.projections.items():
            owner, concentration = contextual.emissions(self.encoder)[name]
            emissions.append(Direction(name, owner, len(projection) - 1, concentration))
        return tuple(emissions)

    def encode(self, chunk: Chunk, device: torch.device) -> Encoded:
        """The tensors are on the CPU; `device` is where an encoder runs."""
        views = [View(clauses, self.settings, self.types) for clauses in chunk.clauses]
        arguments = [argument for view in views for _, argument in view.arguments]
        slot_ids = {name: i for i, name in enumerate(self.first_slots)}
        features = {
            "event": {},
            "slot": {FIRST_SLOT: _longs([slot_ids.get(first_slot(a), 0) for a in arguments])},
        }
        for name, ids in self.ids.items():
            feature = FEATURES[name]
            if name == EVENT_HEAD:  # An unknown verb backs off to its first class.
                ids = {verb: ids[own[0]] for verb, own in self.verb_classes.items()} | ids
            items = [item for view in views for item in feature.read(view)]
            features[feature.owner][name] = (_bags if feature.is_bag else _first_known)(items, ids)
        if self.projections:
            for name, vectors in contextual.project(
                chunk.documents, views, self.encoder, self.projections, device
            ).items():
                features[contextual.emissions(self.encoder)[name][0]][name] = vectors
        batch = ClauseBatch(
            lengths=_longs([len(view.clauses) for view in views]),
            argument_clause=torch.repeat_interleave(
                _longs([len(c.arguments) for v in views for c in v.clauses])
            ),
            argument_type=_longs([argument_type(argument) for argument in arguments]),
            clause_features=features["event"],
            argument_features=features["slot"],
            lexicon=self.lexicon,
        )
        return Encoded(batch, views)


def majority_types(chunks: Iterable[Chunk]) -> dict[str, str]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for chunk in chunks:
        for clauses in chunk.clauses:
            for argument in (argument for clause in clauses for argument in clause.arguments):
                # A number is a date in one place and a count in the next.
                if argument.entity_type not in ("unknown", "pronoun") and not argument.lemma[:1].isdigit():
                    votes[argument.lemma][argument.entity_type] += 1
    return {lemma: counts.most_common(1)[0][0] for lemma, counts in votes.items()}


def _spellings(chunks: Iterable[Chunk]) -> dict[str, str]:
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for document, clauses in (pair for chunk in chunks for pair in zip(*chunk, strict=True)):
        for clause in clauses:
            for lemma, (start, end) in [
                (clause.lemma, clause.trigger),
                *((a.lemma, a.head) for a in clause.arguments),
            ]:
                forms[lemma][document.text[start:end].lower()] += 1
    unwritten = (w for w, own in forms.items() if own.total() >= 30 and not own[w] and w.isalpha())
    return {word: forms[word].most_common(1)[0][0] for word in unwritten}


def _vocabulary(items: Iterable[Sequence[str]], min_count: int) -> list[str]:
    counts = Counter(symbol for item in items for symbol in item)
    return [
        UNKNOWN,
        *(symbol for symbol, count in counts.most_common() if count >= min_count and symbol != UNKNOWN),
    ]


def _first_known(items: Sequence[Sequence[str]], ids: Mapping[str, int]) -> Tensor:
    return _longs([ids.get(item[0]) or ids.get(item[-1], 0) for item in items])


def _bags(items: Sequence[Sequence[str]], ids: Mapping[str, int]) -> Tensor:
    padding = [[-1] * (BAG - size) for size in range(BAG + 1)]
    rows = [[ids.get(symbol, -1) for symbol in item] + padding[len(item)] for item in items]
    return torch.from_numpy(np.array(rows, dtype=np.int64).reshape(-1, BAG))


def _longs(values: Sequence[int]) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int64))
