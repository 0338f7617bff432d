"""What the model makes of each document."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.text.clause import CIRCUMSTANCE, Argument, Clause
from profinder.features.featuriser import Encoded
from profinder.text.parsing import Chunk
from profinder.readers.document import Document
from profinder.model.emissions import CASEFRAME
from profinder.model.inference import decode
from profinder.extraction.ids import BACKGROUND
from profinder.extraction.trained import Trained


class Filler(NamedTuple):
    """An argument in its slot.

    Attributes:
        probability: P(slot | document).
        specificity: P(slot | caseframe): how strongly this argument's position alone points to the slot.
    """

    argument: Argument
    slot: str
    probability: float
    specificity: float


class Mention(NamedTuple):
    """A clause as an instance of an event. `clause` has all its parsed arguments, modelled or not."""

    clause: Clause
    frame: str
    event: str
    fillers: list[Filler]

    @property
    def is_background(self) -> bool:
        return self.frame == BACKGROUND

    def circumstances(self, entity_type: str) -> list[Argument]:
        """Its times, or its places. A country that acts, or is acted on, is no place."""
        typed = {filler.argument.head: filler.argument for filler in self.fillers}
        arguments = (typed.get(argument.head, argument) for argument in self.clause.arguments)
        return [
            argument
            for argument in arguments
            if argument.entity_type == entity_type
            and argument.link in ("", CIRCUMSTANCE)
            and argument.relation not in ("nsubj", "dobj", "poss", "compound", "prep_of")
        ]


class Reading(NamedTuple):
    """`shares` is the expected share of the document's clauses in each frame, the background's too."""

    document: Document
    mentions: list[Mention]
    shares: dict[str, float]


def read(trained: Trained, chunks: Iterable[Chunk], backend: str = "auto") -> Iterator[Reading]:
    """One reading a document, in order, a chunk in memory at a time."""
    for chunk in chunks:
        yield from read_encoded(
            trained, chunk, trained.featuriser.encode(chunk, trained.model.device), backend
        )


def read_encoded(
    trained: Trained, chunk: Chunk, encoded: Encoded, backend: str = "auto"
) -> Iterator[Reading]:
    ids, batch = trained.ids, encoded.batch
    found = decode(trained.model, batch.to(trained.model.device), backend)
    specificity = _slot_given_caseframe(trained)[batch.argument_features[CASEFRAME], found.slot.cpu()]
    states = zip(found.frame.tolist(), found.event.tolist(), strict=True)
    slots = zip(found.slot.tolist(), found.probability.tolist(), specificity.tolist(), strict=True)
    shares = (found.frame_mass / found.frame_mass.sum(1, keepdim=True).clamp(min=1e-9)).tolist()
    for document, view, own in zip(chunk.documents, encoded.views, shares, strict=True):
        mentions = []
        for parsed, clause, (frame, event) in zip(view.parsed, view.clauses, states, strict=False):
            fillers = [
                Filler(argument, ids.slots[slot], *scores)
                for argument, (slot, *scores) in zip(clause.arguments, slots, strict=False)
            ]
            mentions.append(Mention(parsed, ids.frames[frame], ids.events[event], fillers))
        yield Reading(document, mentions, dict(zip(ids.frames, own, strict=False)))


def _slot_given_caseframe(trained: Trained) -> Float[Tensor, "caseframe slot"]:
    prior = (trained.counts.slot.sum((0, 1)) + 1e-9).log()
    return torch.softmax(trained.log_probabilities(CASEFRAME) + prior, dim=1)
