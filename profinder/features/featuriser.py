"""Vocabularies learned from a corpus, and the turning of clauses into tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import pad

from profinder.cleaning.repeats import Repeats
from profinder.features import contextual
from profinder.features.class_rows import class_symbols, with_classes
from profinder.features.encoder import pinned
from profinder.features.kinds import Kinds
from profinder.features.selection import majority_types, selected
from profinder.features.spellings import fit_spellings
from profinder.features.symbols import ARGUMENT_TYPE, FEATURES, Items, first_slot, outcomes, side
from profinder.features.verb_classes import VerbClasses
from profinder.features.word_vectors import VECTORS, word_vectors
from profinder.model.batch import FIRST_SLOT, OUTCOME, SIDE, ClauseBatch
from profinder.model.emissions import (
    EVENT_HEAD,
    KIND,
    LIGHTNESS,
    POSITION,
    Categorical,
    Direction,
    Emission,
    WordDirection,
)
from profinder.settings.model import ClauseSettings, EmissionSettings, EncoderSettings, Settings
from profinder.store.files import whole_if_folder
from profinder.store.tables import Partition, look_up, look_up_ids
from profinder.text.clause import ANIMATE
from profinder.text.english.light import LIGHT

UNKNOWN = "<unknown>"
"""Symbol 0 of every vocabulary."""
_LOW_SMOOTHING = 0.01  # For the features that should nearly always have one value within an event.
_LOOSE = 0.02  # The share of its weight that a kind has where it doesn't bind.


class Encoded(NamedTuple):
    """A partition whose modelled arguments are marked, and the tensors of its clauses and those arguments."""

    partition: Partition
    batch: ClauseBatch


@dataclass(frozen=True, eq=False)
class Featuriser:
    """What turns a parsed partition into tensors.

    Attributes:
        types: Each lemma's most frequent entity type, which evens out the recogniser's slips.
        spellings: How to show a lemma that the corpus never writes, such as "datum".
        vocabularies: Each feature's symbols, most frequent first.
        first_slots: The broad roles that occur in the corpus.
        lexicon: Word vectors, by emission.
        projections: For each contextual emission, a mean (row 0) and principal axes (the rest).
        verb_classes: Each verb's classes, as symbols at the end of the event heads' vocabulary.
        kinds: A model of format 1 has none.
        repeats: The sentences that the training corpus repeated.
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
    kinds: Kinds | None = None
    repeats: Repeats = field(default_factory=Repeats)

    @classmethod
    def fit(
        cls,
        sample: Partition,
        settings: Settings,
        device: torch.device,
        seed: int = 0,
        repeats: Repeats | None = None,
        *,
        n_named: int = 0,
        favours_opening: bool = True,
    ) -> "Featuriser":
        """`n_named` is the number of frames that guidance names, which leaves fewer for the kinds."""
        emissions, encoder = settings.emissions, pinned(settings.encoder)
        clauses = replace(settings.clauses, pipeline=whole_if_folder(settings.clauses.pipeline))
        types = majority_types(sample.arguments)
        sample = selected(sample, clauses, types)
        items = Items.of(sample, clauses)
        vocabularies = {
            name: _vocabulary(columns, clauses.min_count + FEATURES[name].is_bag)
            for name, columns in items.symbols(name for name in FEATURES if getattr(emissions, name)).items()
        }
        roles = items.arguments.with_columns(role=first_slot(instruments=settings.learning.instrument_role))
        first_slots = sorted(roles["role"].unique())
        featuriser = cls(clauses, encoder, types, fit_spellings(sample), vocabularies, first_slots, {}, {})
        lexicon = {
            name: word_vectors(name, items, featuriser.ids[word], emissions.vector_size)
            for name, (word, _) in VECTORS.items()
            if getattr(emissions, name)
        }
        projections = (
            contextual.fit_projections(sample, encoder, device) if encoder.name and first_slots else {}
        )
        repeats = repeats or Repeats()
        documents = sample.documents.with_columns(repeats.blanked(sample.documents["text"]))
        kinds = Kinds.fit(
            replace(sample, documents=documents),
            settings.model.n_kinds or _kinds_wanted(settings, n_named),
            seed,
            most=max(settings.model.max_slots // len(first_slots or [0]) - 1 - n_named, 1),
            favours_opening=favours_opening,
        )
        return replace(featuriser, lexicon=lexicon, projections=projections, kinds=kinds, repeats=repeats)

    def with_verb_classes(self, classes: VerbClasses) -> "Featuriser":
        """The featuriser with a symbol for each class of verbs. Like the unknown word, it has no vector."""
        classes_of = class_symbols(classes, self.vocabularies[EVENT_HEAD])
        symbols = sorted({symbol for of_verb in classes_of.values() for symbol in of_verb})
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
        if settings.lightness:
            emissions.append(Categorical(LIGHTNESS, "event", 2, _LOW_SMOOTHING, settings.lightness))
        if settings.position:
            emissions.append(Direction(POSITION, "event", 2, settings.position))
        if settings.kind and self.kinds:
            weight = settings.kind * (1 if self.kinds.binds else _LOOSE)
            emissions.append(Categorical(KIND, "event", len(self.kinds), _LOW_SMOOTHING, weight))
        return tuple(emissions)

    def select(self, partition: Partition) -> Partition:
        """The partition with its `modelled` arguments marked, and the number of each document's `kind`."""
        texts = self.repeats.blanked(partition.documents["text"])
        found = self.kinds.of(texts) if self.kinds else ([None] * len(texts),) * 2
        documents = partition.documents.with_columns(
            kind=pl.Series(found[0], dtype=pl.Int64), kind_support=pl.Series(found[1], dtype=pl.Float64)
        )
        return selected(replace(partition, documents=documents), self.settings, self.types)

    def encode(self, partition: Partition, device: torch.device, *, to_learn: bool = False) -> Encoded:
        """The rows that the model sees, and their tensors on the CPU. `device` is where the encoder runs.

        `to_learn` adds the features that only the start of training needs.
        """
        partition = self.select(partition)
        items = Items.of(partition, self.settings)
        features: dict[str, dict[str, Tensor]] = {"event": _of_clauses(partition), "slot": {}}
        if to_learn:
            roles = {name: i for i, name in enumerate(self.first_slots)}
            features["slot"][FIRST_SLOT] = _longs(look_up_ids(self.roles(items), roles, 0))
            is_animate = look_up(items.arguments["referent"], self.types, "").is_in(list(ANIMATE))
            features["slot"][SIDE] = _longs(items.arguments.select(side(is_animate)).to_series())
            features["slot"][OUTCOME] = _longs(outcomes(items, self.vocabularies[EVENT_HEAD]))
        for name, columns in items.symbols(self.vocabularies).items():
            encoded = (_bags if FEATURES[name].is_bag else _first_known)(columns, self._encodings[name])
            features[FEATURES[name].owner][name] = encoded
        if self.projections:
            for name, vectors in contextual.project(
                partition, self.encoder, self.projections, device
            ).items():
                features[contextual.emissions(self.encoder)[name][0]][name] = vectors
        batch = ClauseBatch(
            lengths=_longs(partition.count(items.clauses)),
            argument_clause=_longs(items.arguments["item"]),
            argument_type=_longs(items.arguments.select(ARGUMENT_TYPE).to_series()),
            clause_features=features["event"],
            argument_features=features["slot"],
            lexicon=self.lexicon,
        )
        return Encoded(partition, batch)

    def roles(self, items: Items) -> pl.Series:
        """Each argument's broad role."""
        role = first_slot(instruments="instrument" in self.first_slots)
        return items.arguments.with_columns(role=role)["role"]

    @cached_property
    def _encodings(self) -> dict[str, dict[str, int]]:
        """Each feature's ids, in which an unknown verb has that of its first class."""
        heads = self.ids[EVENT_HEAD]
        return self.ids | {
            EVENT_HEAD: {v: heads[symbols[0]] for v, symbols in self.verb_classes.items()} | heads
        }


def _kinds_wanted(settings: Settings, n_named: int) -> int | None:
    n_frames = settings.model.n_frames
    is_given = isinstance(n_frames, int) and n_frames > n_named and settings.learning.start == "informed"
    return int(n_frames or 0) - n_named if is_given else None


def _of_clauses(partition: Partition) -> dict[str, Tensor]:
    clauses, place = partition.clauses, partition.place(partition.clauses)
    angle = np.pi * (clauses["clause"].to_numpy() + 0.5) / partition.count(clauses)[place]
    return {
        LIGHTNESS: _longs(clauses["lemma"].is_in(list(LIGHT)) & ~clauses["form"].str.starts_with("NN")),
        POSITION: torch.from_numpy(np.stack([np.cos(angle), np.sin(angle)], 1)).float(),
        KIND: _longs(partition.documents["kind"].fill_null(0).to_numpy()[place]),
    }


def _vocabulary(columns: Sequence[pl.Series], min_count: int) -> list[str]:
    """The symbols with `min_count` uses, the most frequent first, and among equals in reading order."""
    placed = pl.concat(
        column.to_frame("symbol").with_columns(place=pl.int_range(pl.len()) * len(columns) + at)
        for at, column in enumerate(columns)
    )
    counts = placed.group_by("symbol").agg(pl.len(), pl.col("place").min())
    kept = counts.filter(pl.col("len") >= min_count, pl.col("symbol") != UNKNOWN)
    return [UNKNOWN, *kept.sort("len", "place", descending=[True, False])["symbol"]]


def _first_known(columns: Sequence[pl.Series], ids: Mapping[str, int]) -> Tensor:
    found, *rest = (look_up_ids(column, ids, 0) for column in columns)
    for fallback in rest:
        found = np.where(found > 0, found, fallback)
    return _longs(found)


def _bags(columns: Sequence[pl.Series], ids: Mapping[str, int]) -> Tensor:
    return _longs(np.stack([look_up_ids(column, ids, -1) for column in columns], 1))


def _longs(values: Any) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int64))
