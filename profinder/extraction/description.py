"""Frames in words: what their events and slots emit, and short automatic labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.extraction.ids import BACKGROUND
from profinder.features.class_rows import CLASS
from profinder.features.selection import STRAY
from profinder.features.symbols import PERSON
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE, EVENT_HEAD

if TYPE_CHECKING:
    from profinder.extraction.trained import Trained

Weighted = dict[str, float]
"""Symbols with their probabilities, best first."""

_TOP = 10
_STRAY = STRAY + "\u2012\u2015\u2212"  # Rarer dashes, which models do have in their vocabularies.
_SEEN = 0.5  # An expected count below this is no occurrence at all.


@dataclass(frozen=True)
class Vote:
    """The name that `share` of an event's or a slot's members have in `source`: "framenet" or "semframe"."""

    source: str
    name: str
    share: float


@dataclass(frozen=True)
class Event:
    """`initial` is P(event | entering the frame), and `transitions` is P(next event | this one, same frame).
    `slots` is the share of its arguments that each slot takes."""

    id: str
    name: str
    count: float
    lineage: tuple[int, ...]
    words: Weighted
    initial: float
    transitions: Weighted
    slots: Weighted
    vote: Vote | None = None


@dataclass(frozen=True)
class Slot:
    id: str
    name: str
    count: float
    lineage: tuple[int, ...]
    types: Weighted
    words: Weighted
    caseframes: Weighted
    vote: Vote | None = None


@dataclass(frozen=True)
class Frame:
    """`share` is of the training clauses. `transitions` is P(next frame | this one) before stickiness."""

    id: str
    name: str
    share: float
    words: list[str]
    transitions: Weighted
    events: list[Event]
    slots: list[Slot]

    @property
    def members(self) -> list[Event | Slot]:
        return [*self.events, *self.slots]

    @property
    def script(self) -> list[str]:
        return [event.id for event in self.events]

    @property
    def is_background(self) -> bool:
        return self.id == BACKGROUND


class _Words:
    """Ranks the symbols of a table of counts by how much more often a state has them than the corpus."""

    def __init__(self, counts: Float[Tensor, "symbol state"], symbols: Sequence[str]) -> None:
        self.counts, self.symbols = counts.cpu(), symbols
        # Unknown words, stray punctuation, and the bare relations that rare caseframes back off to.
        backs_off = any(symbol.endswith(">nsubj") for symbol in symbols)
        self.hidden = [
            i
            for i, symbol in enumerate(symbols)
            if i == 0
            or symbol.startswith(CLASS)
            or not symbol.strip(_STRAY)
            or (backs_off and ">" not in symbol)
        ]
        self.overall = (self.counts.sum(1) + 1e-9) / (self.counts.sum() + 1e-9)

    def scored(self, states: list[int], *, distinctive: bool = True) -> list[tuple[float, str, float]]:
        counts = self.counts[:, states].sum(1)
        shares = counts / counts.sum().clamp(min=1e-9)
        scores = counts * (shares / self.overall).clamp(min=1.01).log() if distinctive else counts.clone()
        scores[self.hidden] = 0
        best = (scores * (counts >= _SEEN)).topk(min(_TOP, len(scores)))
        return [
            (score, self.symbols[i], round(float(shares[i]), 4))
            for score, i in zip(best.values.tolist(), best.indices.tolist(), strict=True)
            if score > 0
        ]

    def top(self, state: int, *, distinctive: bool = True) -> Weighted:
        return {symbol: share for _, symbol, share in self.scored([state], distinctive=distinctive)}


def describe(trained: "Trained") -> list[Frame]:
    """Every frame in the model's order, the background last. `Trained.frames` keeps the result."""
    layout, ids, counts = trained.model.layout, trained.ids, trained.counts
    tables = {name: table.exp().cpu() for name, table in trained.model.tables.structure().items()}
    spellings, names = trained.featuriser.spellings, trained.chosen_names
    words = {
        name: _Words(
            counts.emissions[name], symbols if name == ENTITY_TYPE else [spellings.get(s, s) for s in symbols]
        )
        for name, symbols in trained.featuriser.vocabularies.items()
        if name in (EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE)
    }
    event_counts, uses = words[EVENT_HEAD].counts.sum(0), counts.slot.sum(0).cpu()

    def event(at: int) -> Event:
        heads, content = words[EVENT_HEAD].top(at), at < layout.n_content_events
        return Event(
            id=ids.events[at],
            name=names.get(ids.events[at]) or label(list(heads), 2),
            count=round(float(event_counts[at]), 1),
            lineage=layout.events[at][1:],
            words=heads,
            initial=round(float(tables["event_init"][at]), 4),
            transitions=_ranked(ids.events, tables["event_tran"][at]) if content else {},
            slots=_ranked(ids.slots, uses[at] / uses[at].sum().clamp(min=1e-9)),
            vote=trained.votes.get(ids.events[at]),
        )

    def slot(at: int) -> Slot:
        heads = words[ARGUMENT_HEAD].top(at)
        return Slot(
            id=ids.slots[at],
            name=names.get(ids.slots[at]) or label(list(heads), 2),
            count=round(float(uses[:, at].sum()), 1),
            lineage=layout.slots[at][1:],
            types=words[ENTITY_TYPE].top(at, distinctive=False) if ENTITY_TYPE in words else {},
            words=heads,
            caseframes=words[CASEFRAME].top(at),
            vote=trained.votes.get(ids.slots[at]),
        )

    frames = []
    for at, frame_id in enumerate(ids.frames):
        events, slots = (
            [i for i, lineage in enumerate(own) if lineage[0] == at] for own in (layout.events, layout.slots)
        )
        scored = words[EVENT_HEAD].scored(events) + words[ARGUMENT_HEAD].scored(slots)
        best = list(dict.fromkeys(word for _, word, _ in sorted(scored, reverse=True) if word != PERSON))[
            :_TOP
        ]
        frames.append(
            Frame(
                id=frame_id,
                name=names.get(frame_id) or ("background" if frame_id == BACKGROUND else label(best, 3)),
                share=round(float(event_counts[events].sum() / event_counts.sum()), 4),
                words=best,
                transitions={} if frame_id == BACKGROUND else _ranked(ids.frames, tables["frame_tran"][at]),
                events=[event(i) for i in events],
                slots=[slot(i) for i in slots],
            )
        )
    return frames


def label(words: Sequence[str], size: int) -> str:
    return ", ".join(map(readable, words[:size])) or "unused"


def readable(symbol: str) -> str:
    return "(a name)" if symbol == PERSON else symbol.replace("_", " ")


def _ranked(ids: Sequence[str], probabilities: Float[Tensor, " outcome"]) -> Weighted:
    values, order = torch.sort(probabilities, descending=True, stable=True)
    return {ids[i]: round(p, 4) for p, i in zip(values.tolist(), order.tolist(), strict=True) if p >= 5e-5}
