"""Frames in words: what their events and slots emit, and short automatic labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.features.class_rows import CLASS
from profinder.features.selection import STRAY
from profinder.features.spellings import spelled
from profinder.features.symbols import PERSON
from profinder.learning.word_groups import totals
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE, EVENT_HEAD
from profinder.text.english.titles import PRONOUNS, plain_words
from profinder.trained.ids import BACKGROUND

if TYPE_CHECKING:
    from profinder.trained.model import TrainedModel

Weighted = dict[str, float]
"""Symbols with their probabilities, best first."""

SPELLINGS = {PERSON: "(a name)", "i": "I"}
_TOP, _OUTLINE = 10, 8
_STRAY = STRAY + "\u2012\u2015\u2212"  # Rarer dashes, which models do have in their vocabularies.
_LEAST_PAIRS = 3  # Fewer documents say nothing about two events' order.
_SEEN = 0.5  # An expected count below this is no occurrence at all.


@dataclass(frozen=True)
class Vote:
    """The name that `share` of an event's or a slot's members have in `source`: "framenet" or "semframe"."""

    source: str
    name: str
    share: float


@dataclass(frozen=True)
class Event:
    """An event, as `frames.json` describes it.

    Attributes:
        initial, transitions: P(event | entering the frame), and P(next event | this one, same frame).
        slots: The share of its arguments that each slot takes.
        documents, opens, closes: The shares of its frame's documents that have it at all, first and last.
        precedes: Of the documents that have both it and another event, the share in which it comes first.
    """

    id: str
    name: str
    count: float
    lineage: tuple[int, ...]
    words: Weighted
    initial: float
    transitions: Weighted
    slots: Weighted
    documents: float
    opens: float
    closes: float
    precedes: Weighted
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
    """A frame, as `frames.json` describes it.

    Attributes:
        share: Its share of the training clauses.
        transitions: P(next frame | this one), before stickiness.
        script, outline: All its events in the order of the text, and the most typical among them.
        opens, closes: The shares of documents in which it is the first frame, or the last to come.
    """

    id: str
    name: str
    share: float
    words: list[str]
    transitions: Weighted
    events: list[Event]
    slots: list[Slot]
    script: list[str]
    outline: list[str]
    opens: float
    closes: float

    @property
    def members(self) -> list[Event | Slot]:
        return [*self.events, *self.slots]

    @property
    def is_background(self) -> bool:
        return self.id == BACKGROUND


@dataclass(frozen=True)
class Kind:
    """A kind of document, with its `share` of the corpus, and the share of it that has each frame."""

    id: str
    name: str
    share: float
    words: list[str]
    frames: Weighted


Scored = list[tuple[float, str, float]]
"""Symbols, each between its score and its share."""
_STATES_AT_ONCE = 64


class _WordRanking:
    """Ranks the symbols of a table of counts by how much more often a state has them than the corpus."""

    def __init__(
        self, counts: Float[Tensor, "symbol state"], symbols: Sequence[str], *, is_distinctive: bool
    ) -> None:
        self.counts, self.symbols, self._is_distinctive = counts.cpu(), symbols, is_distinctive
        # Unknown words, stray punctuation, and the bare relations that rare caseframes back off to.
        backs_off = any(symbol.endswith(">nsubj") for symbol in symbols)
        hidden = [
            i
            for i, symbol in enumerate(symbols)
            if i == 0
            or symbol.startswith(CLASS)
            or not symbol.strip(_STRAY)
            or (backs_off and ">" not in symbol)
        ]
        self._hidden = torch.tensor(hidden)
        self.overall = (self.counts.sum(1) + 1e-9) / (self.counts.sum() + 1e-9)
        self._by_state = self.counts.T.contiguous()

    def scored(self, states: list[int]) -> Scored:
        """The best symbols of these states together."""
        return self._best(self._by_state[states].sum(0, keepdim=True))[0]

    @cached_property
    def _of_each_state(self) -> list[Scored]:
        return [best for counts in self._by_state.split(_STATES_AT_ONCE) for best in self._best(counts)]

    def _best(self, counts: Float[Tensor, "state symbol"]) -> list[Scored]:
        shares = counts / counts.sum(1, keepdim=True).clamp(min=1e-9)
        scores = (
            counts * (shares / self.overall).clamp(min=1.01).log() if self._is_distinctive else counts.clone()
        )
        scores[:, self._hidden] = 0
        best = (scores * (counts >= _SEEN)).topk(min(_TOP, scores.shape[1]))
        rows = zip(
            best.values.tolist(), best.indices.tolist(), shares.gather(1, best.indices).tolist(), strict=True
        )
        return [
            [
                (score, self.symbols[at], round(share, 4))
                for score, at, share in zip(*row, strict=True)
                if score > 0
            ]
            for row in rows
        ]

    def exclusiveness(self, state: int, siblings: list[int]) -> float:
        """The share of the corpus's uses of a state's words that fall to its `siblings`."""
        counts = self.counts[self.counts[:, state] >= _SEEN]
        return float(
            counts[:, state] @ (counts[:, siblings].sum(1) / counts.sum(1)) / (counts[:, state].sum() + 1e-9)
        )

    def top(self, state: int) -> Weighted:
        """A state's best symbols with their shares. Those that are spelled alike add up."""
        shares: Weighted = {}
        for _, symbol, share in self._of_each_state[state]:
            shares[symbol] = round(shares.get(symbol, 0) + share, 4)
        return shares


def describe(trained: "TrainedModel") -> list[Frame]:
    """Every frame in the model's order, the background last. `TrainedModel.frames` keeps the result."""
    layout, ids, counts = trained.model.layout, trained.ids, trained.counts
    tables = {name: table.exp().cpu() for name, table in trained.model.tables.structure().items()}
    spellings, names = trained.featuriser.spellings, trained.chosen_names
    words = {
        name: _WordRanking(
            counts.emissions[name],
            symbols if name == ENTITY_TYPE else [spelled(s, spellings) for s in symbols],
            is_distinctive=name != ENTITY_TYPE,
        )
        for name, symbols in trained.featuriser.vocabularies.items()
        if name in (EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE)
    }
    event_counts, uses = words[EVENT_HEAD].counts.sum(0), counts.slot.sum(0).cpu()
    in_frame, passage = trained.scripts.events, trained.scripts.frames
    documents_by_frame = totals(
        in_frame.opens, layout.event_frame[: layout.n_content_events].cpu(), layout.n_frames
    )

    def share_of_documents(documents: Tensor, at: int) -> float:
        return _share(documents[at], documents_by_frame[layout.events[at][0]]) if at < len(documents) else 0.0

    def precedes(at: int) -> Weighted:
        first, both = in_frame.before[at], in_frame.before[at] + in_frame.before[:, at]
        return _ranked(ids.events, first / both.clamp(min=1e-9) * (both >= _LEAST_PAIRS))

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
            documents=share_of_documents(in_frame.documents, at),
            opens=share_of_documents(in_frame.opens, at),
            closes=share_of_documents(in_frame.closes, at),
            precedes=precedes(at) if content else {},
            vote=trained.votes.get(ids.events[at]),
        )

    def slot(at: int) -> Slot:
        heads = words[ARGUMENT_HEAD].top(at)
        return Slot(
            id=ids.slots[at],
            name=names.get(ids.slots[at]) or label(list(heads), 2),
            count=round(float(uses[:, at].sum()), 1),
            lineage=layout.slots[at][1:],
            types=words[ENTITY_TYPE].top(at) if ENTITY_TYPE in words else {},
            words=heads,
            caseframes=words[CASEFRAME].top(at),
            vote=trained.votes.get(ids.slots[at]),
        )

    of_kinds = dict(zip(trained.frame_of_kind.values(), _kind_names(trained), strict=False))
    frames, unfit = [], {PERSON, *(PRONOUNS if trained.featuriser.settings.reach == "broad" else ())}
    for at, frame_id in enumerate(ids.frames):
        events, slots = (
            [i for i, lineage in enumerate(lineages) if lineage[0] == at]
            for lineages in (layout.events, layout.slots)
        )
        scored = words[EVENT_HEAD].scored(events) + words[ARGUMENT_HEAD].scored(slots)
        ranked = (word for _, word, _ in sorted(scored, reverse=True) if word not in unfit)
        best = list(dict.fromkeys(ranked))[:_TOP]
        script = [] if frame_id == BACKGROUND else in_frame.script(events)
        typical = sorted(
            script,
            key=lambda number: -in_frame.documents[number] * words[EVENT_HEAD].exclusiveness(number, events),
        )
        frames.append(
            Frame(
                id=frame_id,
                name=names.get(frame_id)
                or ("background" if frame_id == BACKGROUND else of_kinds.get(frame_id) or label(best, 3)),
                share=round(float(event_counts[events].sum() / event_counts.sum()), 4),
                words=best,
                transitions={} if frame_id == BACKGROUND else _ranked(ids.frames, tables["frame_tran"][at]),
                events=[event(i) for i in events],
                slots=[slot(i) for i in slots],
                script=[ids.events[i] for i in script],
                outline=[ids.events[i] for i in script if i in typical[:_OUTLINE]],
                opens=_share(passage.opens[at], passage.opens.sum()) if script else 0.0,
                closes=_share(passage.closes[at], passage.closes.sum()) if script else 0.0,
            )
        )
    return frames


def describe_kinds(trained: "TrainedModel") -> list[Kind]:
    """The kinds of document, the largest first."""
    kinds, by_kind, found = trained.featuriser.kinds, trained.scripts.by_kind, list[Kind]()
    for at, (name, counts) in enumerate(zip(_kind_names(trained), by_kind, strict=False)):
        words = kinds.distinctive_words(at, _TOP) if kinds else []
        frames = _ranked(trained.ids.frames, counts[:-1] / counts[-1].clamp(min=1))
        found.append(Kind(f"K{at + 1}", name, _share(counts[-1], by_kind[:, -1].sum()), words, frames))
    return found


def _kind_names(trained: "TrainedModel") -> list[str]:
    kinds, names = trained.featuriser.kinds, list[str]()
    for at in range(len(kinds or ())):
        assert kinds
        words = kinds.distinctive_words(at, _TOP)
        phrase = kinds.names[at] if kinds.names else ""
        guided = map(trained.names.get, trained.ids.frames[: kinds.first_frame or 0])
        name = phrase if phrase and phrase not in guided else label(plain_words(words[:5]) or words, 3)
        names.append(f"{name} (K{at + 1})" if name in names else name)
    return names


def _share(part: Tensor, whole: Tensor) -> float:
    return round(min(float(part) / max(float(whole), 1e-9), 1.0), 4)


def label(words: Sequence[str], size: int) -> str:
    return ", ".join(map(readable, words[:size])) or "unused"


def readable(symbol: str) -> str:
    return SPELLINGS.get(symbol) or symbol.replace("_", " ")


def _ranked(ids: Sequence[str], probabilities: Float[Tensor, " outcome"]) -> Weighted:
    values, order = torch.sort(probabilities, descending=True, stable=True)
    return {ids[i]: round(p, 4) for p, i in zip(values.tolist(), order.tolist(), strict=True) if p >= 5e-5}
