"""Decides how many frames a corpus gets."""

import math
from collections.abc import Callable

import torch

from profinder.errors import ProFinderError
from profinder.learning.training_set import TrainingSet
from profinder.model.frame_model import FrameModel
from profinder.model.inference import log_likelihood

_HELD_OUT_EVERY = 5
_MAX_CLAUSES = 200_000
_PATIENCE = 2


def by_size(n_documents: int, n_clauses: int) -> int:
    """A number that goes as the corpus's square root: 4 for 50 documents, 7 for 175, and 17 for 1,000."""
    units = max(n_documents, n_clauses / 100)  # A long document counts as several.
    return max(round(0.53 * math.sqrt(units)), 2)


def most_that_can_grow(n_documents: int, n_clauses: int) -> int:
    """The most frames that have enough clauses each to grow events and slots from.

    Short documents allow fewer, because frames are told apart by which events occur together.
    """
    return min(max(round(n_clauses / 4500), 3), max(round(n_clauses / n_documents / 3), 1))


def by_held_out_likelihood(
    data: TrainingSet, train: Callable[[int, TrainingSet], FrameModel], least: int, most: int, backend: str
) -> int:
    """Train more and more frames on four fifths of the documents, and score the other fifth.

    A larger number wins only where its gain is over two standard errors of the gain by document.
    Numbers go up by one to 8, and by a quarter after that.
    """
    training, held_out, seen = [], [], 0
    for batch in data.local:
        documents = batch.lengths.nonzero()[:, 0]
        out = torch.arange(len(documents), device=batch.device) % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1
        training.append(batch.select(documents[~out]))
        held_out.append(batch.select(documents[out]))
        if (seen := seen + batch.n_clauses) > _MAX_CLAUSES:
            break
    if sum(TrainingSet(held_out).collect(lambda batch: batch.n_documents)) < 4:
        raise ProFinderError("model.n_frames=auto needs 20 documents with clauses. Give a number of frames.")

    def scores(n_frames: int) -> torch.Tensor:
        model = train(n_frames, TrainingSet(training))
        return torch.cat(TrainingSet(held_out).collect(lambda b: log_likelihood(model, b, backend).cpu()))

    best = candidate = least
    best_scores, misses = scores(best), 0
    while candidate < most and misses < _PATIENCE:
        candidate = min(max(candidate + 1, int(candidate * 1.25)), most)
        candidate_scores = scores(candidate)
        gain = candidate_scores - best_scores
        misses += 1
        if gain.mean() > 2 * gain.std() / math.sqrt(len(gain)):
            best, best_scores, misses = candidate, candidate_scores, 0
    return best
