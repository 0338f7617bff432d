"""Grows a coarse model, of one event and a few broad slots a frame, into as many as the corpus supports.

Each group of like event heads becomes an event. Each group of like fillers that recurs across a frame's
documents becomes a slot, and the other fillers stay in the broad ones. Named frames stay as they are.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from profinder.learning.word_groups import directions, grouped, meanings
from profinder.model.batch import ARGUMENT_TYPES, SIDE, ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD, LIGHTNESS
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.inference import Decoding, decode
from profinder.model.layout import Lineage
from profinder.model.tables import Tables
from profinder.settings.engine import LearningSettings

_MOST_WORDS = 1000  # In a frame. Rarer ones join the nearest group.
_LEAST_USES, _LEAST_DOCUMENTS = 3, 4
_APART = 0.3  # How far a doer is kept from the same word as a sufferer.
# Shares of the similarity, tried in turn while a limit binds: wider groups cover more than the largest few.
_COARSER = (1.0, 0.85, 0.7)
_SPREAD = 0.05  # Transitions start as this share of the events' counts, so that the order is EM's to learn.


class _Parts(NamedTuple):
    """Each item's part of its frame, or -1, and each part's size."""

    member: Int[Tensor, " item"]
    sizes: Float[Tensor, " part"]


@dataclass(frozen=True)
class Growth:
    """
    Attributes:
        named: The number of frames, the first, that are the user's.
        homes: Each clause's frame, where the start is sure of it.
    """

    coarse: FrameModel
    sample: ClauseBatch
    settings: LearningSettings
    backend: str
    named: int = 0
    homes: Int[Tensor, " clause"] | None = None

    def grown(self, max_events: int, max_slots: int) -> FrameModel:
        decoded = decode(self.coarse, self.sample, self.backend)
        frame = self._frames(decoded)
        events, event = self._events(decoded, frame, max_events)
        slots, slot = self._slots(decoded, frame[self.sample.argument_clause], max_slots)
        model = replace(self.coarse, layout=replace(self.coarse.layout, events=events, slots=slots))
        return model.maximise(_counts(model, self.sample, event, slot))

    def _frames(self, decoded: Decoding) -> Int[Tensor, " clause"]:
        """The background keeps the light verbs, and gives up all else."""
        layout, features = self.coarse.layout, self.sample.clause_features
        frame, is_known = decoded.frame, any(own.name == LIGHTNESS for own in self.coarse.emissions)
        if layout.n_frames == self.named:  # There is no frame for it to give them to.
            return frame
        if self.homes is not None:
            frame = self.homes if is_known else torch.where(decoded.background, frame, self.homes)
        elif is_known:
            frame = torch.where(decoded.background, self._nearest_frame(decoded), frame)
        if is_known and layout.has_background:
            frame = torch.where(features[LIGHTNESS] > 0, layout.n_frames, frame)
        return torch.where(decoded.frame < self.named, decoded.frame, frame.clamp(min=self.named))

    def _nearest_frame(self, decoded: Decoding) -> Int[Tensor, " clause"]:
        vectors, n_frames = self._event_vectors(), self.coarse.layout.n_frames
        centres = directions(vectors, decoded.frame, n_frames + 1)[self.named : n_frames]
        return self.named + (vectors @ centres.T).argmax(1)

    def _event_vectors(self) -> Float[Tensor, "clause size"]:
        found = meanings(self.sample, self.coarse.emissions, "event", self.sample.clause_features[EVENT_HEAD])
        return (
            found[max(found)] if found else torch.zeros(self.sample.n_clauses, 1, device=self.sample.device)
        )

    def _events(
        self, decoded: Decoding, frame: Int[Tensor, " clause"], most: int
    ) -> tuple[tuple[Lineage, ...], Int[Tensor, " clause"]]:
        layout, vectors = self.coarse.layout, self._event_vectors()
        head, heads = self.sample.clause_features[EVENT_HEAD], []
        for own in range(self.named, layout.n_frames + layout.has_background):
            at = (frame == own).nonzero()[:, 0]
            uses = torch.bincount(head[at]).float()
            if len(words := _frequent(uses, _LEAST_USES)):
                heads.append((at, words, directions(vectors[at], head[at], len(uses))[words], uses[words]))
        for share in _COARSER:
            found = [
                grouped(means, uses, share * self.settings.event_similarity) for *_, means, uses in heads
            ]
            least = _cut(
                [own.weights for own in found], most - layout.n_events, self.settings.min_event_count
            )
            if least == self.settings.min_event_count:
                break

        part = torch.zeros_like(frame)
        for (at, words, *_), groups in zip(heads, found, strict=True):
            kept = groups.weights.argsort(descending=True, stable=True)[
                : max(int((groups.weights >= least).sum()), 1)
            ]
            of_group = torch.full_like(groups.weights, -1).long().index_copy(0, kept, _range(kept))
            of_word = head.new_full((int(head.max()) + 1,), -1).index_copy(0, words, of_group[groups.member])
            nearest = (vectors[at] @ groups.centres[kept].T).argmax(1)
            part[at] = torch.where(of_word[head[at]] >= 0, of_word[head[at]], nearest)
        root = torch.where(frame < self.named, _roots(layout.events, frame)[decoded.event], 0)
        return _states(layout.events, frame, root, part)

    def _slots(
        self, decoded: Decoding, frame: Int[Tensor, " argument"], most: int
    ) -> tuple[tuple[Lineage, ...], Int[Tensor, " argument"]]:
        layout, features = self.coarse.layout, self.sample.argument_features
        root, part = _roots(layout.slots, frame)[decoded.slot], torch.zeros_like(frame)
        if (room := most - layout.n_slots) <= 0:
            return _states(layout.slots, frame, root, part)
        head, side = features[ARGUMENT_HEAD], features.get(SIDE, 0 * frame)
        sides = len(ARGUMENT_TYPES) + 1
        vectors = torch.cat(
            [
                frame.new_zeros(len(frame), 0).float(),
                *meanings(self.sample, self.coarse.emissions, "slot", head).values(),
            ],
            1,
        )
        vectors = torch.cat([normalize(vectors, dim=1), _APART**0.5 * one_hot(side.clamp(min=0), sides)], 1)
        word = torch.where(side < 0, 0, head * sides + side) * (head > 0)
        vectors, document = (
            normalize(vectors, dim=1),
            self.sample.clause_document[self.sample.argument_clause],
        )
        members = [(frame == own).nonzero()[:, 0] for own in range(self.named, layout.n_frames)]
        for similarity in (share * self.settings.slot_similarity for share in _COARSER):
            found = [(at, self._recurring(word[at], vectors[at], document[at], similarity)) for at in members]
            if not (least := _cut([parts.sizes for _, parts in found], room, 0)):
                break
            word = word * (side == 0)  # The broad slots already tell a doer from a sufferer.

        for at, (member, sizes) in found:
            for number, own in enumerate(
                sizes.argsort(descending=True, stable=True)[: int((sizes >= least).sum())], 1
            ):
                chosen = at[member == own]
                root[chosen], part[chosen] = torch.bincount(root[chosen]).argmax(), number
        return _states(layout.slots, frame, root, part)

    def _recurring(
        self,
        word: Int[Tensor, " argument"],
        vectors: Float[Tensor, "argument size"],
        document: Int[Tensor, " argument"],
        similarity: float,
    ) -> _Parts:
        """Groups of one frame's fillers, with their sizes in documents. Word 0 starts none."""
        n_words = int(word.max()) + 1 if len(word) else 1
        pairs = (document * n_words + word).unique()
        spread, lengths = torch.bincount(pairs % n_words).float(), torch.bincount(pairs // n_words).float()
        documents = lengths.sum() ** 2 / (lengths**2).sum().clamp(min=1)  # Passing mentions count for little.
        words = _frequent(spread, max(self.settings.min_slot_share * float(documents), _LEAST_DOCUMENTS))
        if not len(words):
            return _Parts(word, spread[:0])
        similarity = (similarity + _APART) / (1 + _APART)
        groups = grouped(directions(vectors, word, n_words)[words], spread[words], similarity)
        own = word.new_full((n_words,), -1).index_copy(0, words, groups.member)[word]
        closeness, nearest = (vectors @ groups.centres.T).max(1)
        is_close = (closeness >= similarity) & (closeness < 1 - 1e-6)  # Words with no vector are all alike.
        return _Parts(torch.where((own < 0) & is_close, nearest, own), groups.weights)


def _range(like: Tensor) -> Int[Tensor, " item"]:
    return torch.arange(len(like), device=like.device)


def _roots(lineages: tuple[Lineage, ...], like: Tensor) -> Int[Tensor, " state"]:
    return like.new_tensor([lineage[1] for lineage in lineages])


def _frequent(counts: Float[Tensor, " word"], least: float) -> Int[Tensor, " chosen"]:
    ranked = counts.argsort(descending=True, stable=True)[:_MOST_WORDS]
    return ranked[(counts[ranked] >= least) & (ranked > 0)]


def _cut(sizes: list[Float[Tensor, " part"]], room: int, least: float) -> float:
    """The size that a part needs, for at most `room` to have it."""
    ranked = sorted((size for own in sizes for size in own.tolist()), reverse=True)
    return max([least, *(size + 0.5 for size in ranked[max(room, 0) :][:1])])


def _states(
    coarse: tuple[Lineage, ...],
    frame: Int[Tensor, " item"],
    root: Int[Tensor, " item"],
    part: Int[Tensor, " item"],
) -> tuple[tuple[Lineage, ...], Int[Tensor, " item"]]:
    """The new lineages, in which every coarse state lives on as part 0, and each item's place in them."""
    base = 2**20
    kept = frame.new_tensor([(own * base + first) * base for own, first in coarse])
    keys, place = torch.cat([kept, (frame * base + root) * base + part]).unique(return_inverse=True)
    return tuple((key // base**2, key // base % base, key % base) for key in keys.tolist()), place[
        len(coarse) :
    ]


def _counts(
    model: FrameModel, batch: ClauseBatch, event: Int[Tensor, " clause"], slot: Int[Tensor, " argument"]
) -> Tables:
    counts, layout, k = (
        zero_counts(model.layout, model.emissions),
        model.layout,
        model.layout.n_content_events,
    )
    one = counts.switch.new_ones(())
    for emission in model.emissions:
        emission.add_counts(
            counts.emissions[emission.name], batch, event if emission.owner == "event" else slot
        )
    counts.slot.index_put_((batch.argument_type, event[batch.argument_clause], slot), one, accumulate=True)
    counts.event_init.index_put_((event,), one, accumulate=True)
    counts.switch.index_put_(((event >= k).long(),), one, accumulate=True)
    counts.event_tran.add_(_SPREAD * counts.event_init[:k] * layout.same_frame[:k, :k])
    return counts
