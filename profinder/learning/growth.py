"""Grows a coarse model, of one event and a few broad slots a frame, into as many as the corpus supports.

Each group of like event heads becomes an event. The people whom one thing befalls become a slot, as does each
group of like fillers, if they recur across a frame's documents. The other fillers stay in the broad slots,
and named frames stay as they are.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from profinder.learning.word_groups import cluster, directions, word_vectors
from profinder.model.batch import ARGUMENT_TYPES, OUTCOME, SIDE, ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD, LIGHTNESS
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.inference import Decoding, decode
from profinder.model.layout import Lineage
from profinder.model.tables import Tables
from profinder.settings.engine import LearningSettings

_MAX_WORDS = 1000  # In a frame. Rarer ones join the nearest group.
_MIN_HEAD_USES = 3
_MIN_EVENT_CLAUSES = 6
_MIN_SLOT_DOCUMENTS, _MIN_SLOT_SHARE = 4, 0.05  # Of its frame's documents, for a word to start a slot.
_N_SIDES = len(ARGUMENT_TYPES) + 1
_SIDE_WEIGHT = 0.3  # How far a word as an agent is kept from the same word as a patient.
# Shares of the similarity, tried in turn while a limit binds: wider groups cover more than the largest few.
_SIMILARITY_SHARES = (1.0, 0.85, 0.7)
_TRANSITION_SHARE = 0.05  # Transitions start as this share of the events' counts, and EM learns the order.


class _Parts(NamedTuple):
    """Each item's part of its frame, or -1, and each part's size."""

    member: Int[Tensor, " item"]
    sizes: Float[Tensor, " part"]


@dataclass(frozen=True)
class Growth:
    """Grows the `coarse` model from the way that it decodes the `sample`.

    Attributes:
        n_named: The number of frames, the first, that are the user's.
        known_frames: Each clause's frame, where the start is sure of it.
    """

    coarse: FrameModel
    sample: ClauseBatch
    settings: LearningSettings
    backend: str
    n_named: int = 0
    known_frames: Int[Tensor, " clause"] | None = None

    def grow(self, max_events: int, max_slots: int) -> FrameModel:
        decoded = decode(self.coarse, self.sample, self.backend)
        frame = self._frames(decoded)
        events, event = self._events(decoded, frame, max_events)
        slots, slot = self._slots(decoded, frame[self.sample.argument_clause], max_slots)
        model = replace(self.coarse, layout=replace(self.coarse.layout, events=events, slots=slots))
        return model.maximise(_counts(model, self.sample, event, slot))

    def _frames(self, decoded: Decoding) -> Int[Tensor, " clause"]:
        """Each clause's frame. The background keeps the light verbs, and gives up all else."""
        layout, features = self.coarse.layout, self.sample.clause_features
        frame, has_lightness = decoded.frame, any(e.name == LIGHTNESS for e in self.coarse.emissions)
        if layout.n_frames == self.n_named:  # There is no frame for it to give them to.
            return frame
        if self.known_frames is not None:
            frame = (
                self.known_frames
                if has_lightness
                else torch.where(decoded.background, frame, self.known_frames)
            )
        elif has_lightness:
            frame = torch.where(decoded.background, self._nearest_frame(decoded), frame)
        if has_lightness and layout.has_background:
            frame = torch.where(features[LIGHTNESS] > 0, layout.n_frames, frame)
        return torch.where(decoded.frame < self.n_named, decoded.frame, frame.clamp(min=self.n_named))

    def _nearest_frame(self, decoded: Decoding) -> Int[Tensor, " clause"]:
        vectors, n_frames = self._event_vectors(), self.coarse.layout.n_frames
        centres = directions(vectors, decoded.frame, n_frames + 1)[self.n_named : n_frames]
        return self.n_named + (vectors @ centres.T).argmax(1)

    def _event_vectors(self) -> Float[Tensor, "clause size"]:
        found = word_vectors(
            self.sample, self.coarse.emissions, "event", self.sample.clause_features[EVENT_HEAD]
        )
        none = torch.zeros(self.sample.n_clauses, 1, device=self.sample.device)
        return found.get("encoder", found.get("corpus", none))

    def _events(
        self, decoded: Decoding, frame: Int[Tensor, " clause"], most: int
    ) -> tuple[tuple[Lineage, ...], Int[Tensor, " clause"]]:
        """The new events, and each clause's."""
        layout, vectors = self.coarse.layout, self._event_vectors()
        head, heads = self.sample.clause_features[EVENT_HEAD], []
        for number in range(self.n_named, layout.n_frames + layout.has_background):
            at = (frame == number).nonzero()[:, 0]
            uses = torch.bincount(head[at]).float()
            if len(words := _frequent(uses, _MIN_HEAD_USES)):
                heads.append((at, words, directions(vectors[at], head[at], len(uses))[words], uses[words]))
        for share in _SIMILARITY_SHARES:
            found = [
                cluster(means, uses, share * self.settings.event_similarity) for *_, means, uses in heads
            ]
            least = _size_needed(
                [groups.weights for groups in found], most - layout.n_events, _MIN_EVENT_CLAUSES
            )
            if least == _MIN_EVENT_CLAUSES:
                break

        part = torch.zeros_like(frame)
        for (at, words, *_), groups in zip(heads, found, strict=True):
            kept = _ranked(groups.weights)[: max(int((groups.weights >= least).sum()), 1)]
            of_group = torch.full_like(groups.weights, -1).long()
            of_group[kept] = torch.arange(len(kept), device=kept.device)
            of_word = head.new_full((int(head.max()) + 1,), -1).index_copy(0, words, of_group[groups.member])
            nearest = (vectors[at] @ groups.centres[kept].T).argmax(1)
            part[at] = torch.where(of_word[head[at]] >= 0, of_word[head[at]], nearest)
        root = torch.where(frame < self.n_named, _roots(layout.events, frame)[decoded.event], 0)
        return _states(layout.events, frame, root, part)

    def _slots(
        self, decoded: Decoding, frame: Int[Tensor, " argument"], most: int
    ) -> tuple[tuple[Lineage, ...], Int[Tensor, " argument"]]:
        """The new slots, and each argument's."""
        layout, features = self.coarse.layout, self.sample.argument_features
        root, part = _roots(layout.slots, frame)[decoded.slot], torch.zeros_like(frame)
        if (room := most - layout.n_slots) <= 0:
            return _states(layout.slots, frame, root, part)
        head, side = features[ARGUMENT_HEAD], features.get(SIDE, 0 * frame)
        vectors = self._filler_vectors(side)
        word = torch.where(side < 0, 0, head * _N_SIDES + side) * (head > 0)  # A head on each side is a word.
        document = self.sample.clause_document[self.sample.argument_clause]
        outcome = features.get(OUTCOME, 0 * frame)
        members = [(frame == number).nonzero()[:, 0] for number in range(self.n_named, layout.n_frames)]
        for similarity in (share * self.settings.slot_similarity for share in _SIMILARITY_SHARES):
            found = [
                (at, self._slot_groups(outcome[at], word[at], vectors[at], document[at], similarity))
                for at in members
            ]
            if not (least := _size_needed([parts.sizes for _, parts in found], room, 0)):
                break
            # With too little room, people stay in the broad slots, which tell an agent from a patient.
            word, outcome = word * (side == 0), 0 * outcome

        for at, (member, sizes) in found:
            for number, group in enumerate(_ranked(sizes)[: int((sizes >= least).sum())], 1):
                chosen = at[member == group]
                root[chosen], part[chosen] = torch.bincount(root[chosen]).argmax(), number
        return _states(layout.slots, frame, root, part)

    def _filler_vectors(self, side: Int[Tensor, " argument"]) -> Float[Tensor, "argument size"]:
        """Unit vectors of each argument's head and its side."""
        head = self.sample.argument_features[ARGUMENT_HEAD]
        found = word_vectors(self.sample, self.coarse.emissions, "slot", head).values()
        meaning = normalize(torch.cat([side.new_zeros(len(side), 0).float(), *found], 1), dim=1)
        sides = _SIDE_WEIGHT**0.5 * one_hot(side.clamp(min=0), _N_SIDES)
        return normalize(torch.cat([meaning, sides], 1), dim=1)

    def _slot_groups(
        self,
        outcome: Int[Tensor, " argument"],
        word: Int[Tensor, " argument"],
        vectors: Float[Tensor, "argument size"],
        document: Int[Tensor, " argument"],
        similarity: float,
    ) -> _Parts:
        """One frame's people by what befalls them, where that recurs, and its other fillers by word."""
        sizes = _documents_with(outcome, document)
        least = max(_MIN_SLOT_SHARE * len(document[outcome > 0].unique()), _MIN_SLOT_DOCUMENTS)
        roles = _frequent(sizes, least)
        member = outcome.new_full(sizes.shape, -1).index_copy(
            0, roles, torch.arange(len(roles), device=roles.device)
        )[outcome]
        rest = member < 0
        others = self._filler_groups(word[rest], vectors[rest], document[rest], similarity)
        member[rest] = torch.where(others.member < 0, -1, len(roles) + others.member)
        return _Parts(member, torch.cat([sizes[roles], others.sizes]))

    def _filler_groups(
        self,
        word: Int[Tensor, " argument"],
        vectors: Float[Tensor, "argument size"],
        document: Int[Tensor, " argument"],
        similarity: float,
    ) -> _Parts:
        """Groups of one frame's fillers, with their sizes in documents. Word 0 starts none."""
        word_documents, lengths = _documents_with(word, document), _documents_with(document, word)
        n_words = len(word_documents)
        documents = lengths.sum() ** 2 / (lengths**2).sum().clamp(min=1)  # Passing mentions count for little.
        words = _frequent(word_documents, max(_MIN_SLOT_SHARE * float(documents), _MIN_SLOT_DOCUMENTS))
        if not len(words):
            return _Parts(torch.full_like(word, -1), word_documents[:0])
        similarity = (similarity + _SIDE_WEIGHT) / (1 + _SIDE_WEIGHT)
        groups = cluster(directions(vectors, word, n_words)[words], word_documents[words], similarity)
        group = word.new_full((n_words,), -1).index_copy(0, words, groups.member)[word]
        closeness, nearest = (vectors @ groups.centres.T).max(1)
        is_close = (closeness >= similarity) & (closeness < 1 - 1e-6)  # Words with no vector are all alike.
        return _Parts(torch.where((group < 0) & is_close, nearest, group), groups.weights)


def _documents_with(word: Int[Tensor, " item"], document: Int[Tensor, " item"]) -> Float[Tensor, " word"]:
    n_words = int(word.max()) + 1 if len(word) else 1
    return torch.bincount((document * n_words + word).unique() % n_words, minlength=1).float()


def _ranked(sizes: Float[Tensor, " item"]) -> Int[Tensor, " item"]:
    return sizes.argsort(descending=True, stable=True)


def _roots(lineages: tuple[Lineage, ...], like: Tensor) -> Int[Tensor, " state"]:
    return like.new_tensor([lineage[1] for lineage in lineages])


def _frequent(counts: Float[Tensor, " word"], least: float) -> Int[Tensor, " chosen"]:
    ranked = _ranked(counts)[:_MAX_WORDS]
    return ranked[(counts[ranked] >= least) & (ranked > 0)]


def _size_needed(sizes: list[Float[Tensor, " part"]], room: int, least: float) -> float:
    """The size that a part needs, for at most `room` to have it."""
    ranked = sorted((size for of_frame in sizes for size in of_frame.tolist()), reverse=True)
    return max([least, *(size + 0.5 for size in ranked[max(room, 0) :][:1])])


def _states(
    coarse: tuple[Lineage, ...],
    frame: Int[Tensor, " item"],
    root: Int[Tensor, " item"],
    part: Int[Tensor, " item"],
) -> tuple[tuple[Lineage, ...], Int[Tensor, " item"]]:
    """The new lineages, in which every coarse state lives on as part 0, and each item's place in them."""
    base = 2**20
    kept = frame.new_tensor([(number * base + first) * base for number, first in coarse])
    keys, place = torch.cat([kept, (frame * base + root) * base + part]).unique(return_inverse=True)
    lineages = tuple((key // base**2, key // base % base, key % base) for key in keys.tolist())
    return lineages, place[len(coarse) :]


def _counts(
    model: FrameModel, batch: ClauseBatch, event: Int[Tensor, " clause"], slot: Int[Tensor, " argument"]
) -> Tables:
    """The counts of a hard assignment of events and slots."""
    layout, k = model.layout, model.layout.n_content_events
    counts = zero_counts(layout, model.emissions)
    one = counts.switch.new_ones(())
    for emission in model.emissions:
        states = event if emission.owner == "event" else slot
        emission.add_counts(counts.emissions[emission.name], batch, states)
    counts.slot.index_put_((batch.argument_type, event[batch.argument_clause], slot), one, accumulate=True)
    counts.event_init.index_put_((event,), one, accumulate=True)
    counts.switch.index_put_(((event >= k).long(),), one, accumulate=True)
    counts.event_tran.add_(_TRANSITION_SHARE * counts.event_init[:k] * layout.same_frame[:k, :k])
    return counts
