"""Which frames a document is about, and a reading as the findings that a benchmark scores."""

from collections.abc import Callable, Iterator

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.benchmarks.benchmark import Finding
from profinder.model.emissions import EVENT_HEAD
from profinder.extraction.assignments import Reading
from profinder.extraction.trained import Trained

Filter = Callable[[Reading], dict[str, float]]
"""A document's relevance to each frame. A frame that is ruled out is absent."""

TRIGGER_PROBABILITY = 0.2


def head_given_frame(trained: Trained) -> Float[Tensor, "word frame"]:
    """Equation 3: P_F(w), the mean of P_E-HEAD(w | E) over a frame's events, the background's too."""
    membership = torch.nn.functional.one_hot(trained.model.layout.event_frame.cpu()).float()
    return trained.log_probabilities(EVENT_HEAD).exp() @ (membership / membership.sum(0))


def paper_filter(trained: Trained) -> Filter:
    """The mean of P_F(w) over the document's event heads, if one of them is a trigger of the frame."""
    likelihood, ids = head_given_frame(trained), trained.featuriser.ids[EVENT_HEAD]
    is_trigger = likelihood / likelihood.sum(1, keepdim=True) > TRIGGER_PROBABILITY  # Equation 4.

    def relevance(reading: Reading) -> dict[str, float]:
        words = [ids.get(mention.clause.lemma, 0) for mention in reading.mentions]
        scores = zip(
            trained.ids.frames, likelihood[words].mean(0).tolist(), is_trigger[words].any(0), strict=True
        )
        return {frame: score for frame, score, triggered in scores if triggered}

    return relevance


def frame_filter(trained: Trained) -> Filter:
    """The frame's expected share of the document's clauses, which draws on the whole model."""
    return lambda reading: reading.shares


def make_filter(name: str, trained: Trained) -> Filter:
    return {"paper": paper_filter, "frames": frame_filter}[name](trained)


def findings(reading: Reading, relevance: Filter) -> Iterator[Finding]:
    document, scores = reading.document, relevance(reading)
    for mention in reading.mentions:
        if not mention.is_background:
            for argument, slot, _, specificity in mention.fillers:
                head = document.text[slice(*argument.head)]
                yield Finding(document.id, slot, head, argument.lemma, scores.get(mention.frame), specificity)
