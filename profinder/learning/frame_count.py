"""Decides how many frames a corpus gets."""

import math
from collections.abc import Callable, Sequence

import torch

from profinder.errors import ProFinderError
from profinder.learning import ranks
from profinder.model.batch import ClauseBatch
from profinder.model.frame_model import FrameModel
from profinder.model.inference import log_likelihood

_HELD_OUT_EVERY = 5
_MAX_CLAUSES = 200_000
_PATIENCE = 2


def frames_for_size(n_documents: int, n_clauses: int) -> int:
    """Grows as the square root of the corpus: 4 frames for 50 documents, 7 for 175, and 17 for 1,000."""
    units = max(n_documents, n_clauses / 100)  # A long document counts as several.
    return max(round(0.53 * math.sqrt(units)), 2)


def frames_that_can_grow(n_documents: int, n_clauses: int) -> int:
    """Each frame gets events and slots of its own, so more frames would spread a small corpus too thinly.

    They are told apart by the company that events keep, and a lone sentence shows little of it.
    """
    return min(max(round(n_clauses / 4500), 3), max(round(n_clauses / n_documents / 3), 1))


def frames_by_held_out_likelihood(
    batches: Sequence[ClauseBatch],
    train: Callable[[int, Sequence[ClauseBatch]], FrameModel],
    *,
    least: int,
    most: int,
    backend: str,
) -> int:
    """Train more and more frames on four fifths of the documents, and score the other fifth.

    A larger number wins only where its gain is over two standard errors of the gain by document.
    Numbers go up by one to 8, and by a quarter after that.
    """
    training, held_out, seen = [], [], 0
    for batch in batches:
        documents = batch.lengths.nonzero()[:, 0]
        out = torch.arange(len(documents), device=batch.device) % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1
        training.append(batch.select(documents[~out]))
        held_out.append(batch.select(documents[out]))
        if (seen := seen + batch.n_clauses) > _MAX_CLAUSES:
            break
    if sum(ranks.gather(sum(batch.n_documents for batch in held_out))) < 4:
        raise ProFinderError("model.n_frames=auto needs 20 documents with clauses. Give a number of frames.")

    def scores(n_frames: int) -> torch.Tensor:
        model = train(n_frames, training)
        own = [log_likelihood(model, batch, backend).cpu() for batch in held_out]
        return torch.cat([part for parts in ranks.gather(own) for part in parts])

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
