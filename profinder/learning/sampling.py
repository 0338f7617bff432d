"""A bounded sample of the corpus, for the steps of learning that need it in one piece."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from profinder.learning import ranks
from profinder.model.batch import ClauseBatch

MAX_CLAUSES = 100_000


def even_sample(batches: Sequence[ClauseBatch], device: torch.device) -> ClauseBatch:
    """Documents at even steps through every rank's batches. It is the same however they are cut."""
    sizes = ranks.gather([(batch.n_documents, batch.n_clauses) for batch in batches])
    rate = min(MAX_CLAUSES / max(sum(clauses for own in sizes for _, clauses in own), 1), 1.0)
    seen, parts = sum(documents for own in sizes[: ranks.rank()] for documents, _ in own), []
    for batch in batches:
        steps = (torch.arange(seen, seen + batch.n_documents + 1, device=device).double() * rate).ceil()
        parts.append(batch if rate == 1 else batch.select(steps.diff().nonzero()[:, 0]))
        seen += batch.n_documents
    if ranks.world_size() > 1:
        sent = [replace(own, lexicon={} if at else own.lexicon).to("cpu") for at, own in enumerate(parts)]
        parts = [part.to(device) for own in ranks.gather(sent) for part in own]
    return ClauseBatch.joined(parts)
