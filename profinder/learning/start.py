"""First models: at random, as in the paper, or informed by the corpus. Neither uses labels."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse
import torch
from jaxtyping import Float
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from torch import Tensor
from torch.nn.functional import one_hot

from profinder.model.batch import ARGUMENT_TYPES, ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.scores import emission_scores
from profinder.model.tables import Tables

FIRST_SLOT = "first_slot"
"""The argument feature that says in which of `FIRST_SLOTS` an informed start puts the argument."""
FIRST_SLOTS = ("animate subject", "animate non-subject", "physical object", "place", "other")


def random_start(blank: FrameModel, batches: Sequence[ClauseBatch], generator: torch.Generator) -> FrameModel:
    """Corpus frequencies in every state, each multiplied by its own random factor."""
    layout = blank.layout
    counts = zero_counts(layout, blank.emissions)
    for batch in batches:
        frames = layout.n_frames + layout.has_background
        events = torch.full((batch.n_clauses, frames), 1 / frames, device=batch.device)
        slots = torch.full((batch.n_arguments, layout.n_slots // frames), 0.5, device=batch.device)
        counts = counts.map(torch.add, _counts(blank, batch, events, slots))
    return blank.maximise(
        counts.map(lambda c: c * (0.5 + torch.rand(c.shape, generator=generator, device="cpu").to(c)))
    )


def informed_start(
    blank: FrameModel, batches: Sequence[ClauseBatch], *, background_share: float, seed: int
) -> FrameModel:
    """Frames from a factorisation of the documents' words, and slots from their arguments' kinds."""
    layout = blank.layout
    weights = document_topics(_word_counts(blank, batches), layout.n_frames, seed).to(layout.device)
    if layout.has_background:
        background = torch.full_like(weights[:, :1], background_share)
        weights = torch.cat([weights * (1 - background_share), background], dim=1)
    counts = zero_counts(layout, blank.emissions)
    for batch, rows in zip(batches, weights.split([b.n_documents for b in batches]), strict=True):
        slots = one_hot(batch.argument_features[FIRST_SLOT], len(FIRST_SLOTS)).float()
        counts = counts.map(torch.add, _counts(blank, batch, rows[batch.clause_document], slots))
    return blank.maximise(counts)


def document_topics(words: scipy.sparse.csr_array, n_topics: int, seed: int) -> Float[Tensor, "document topic"]:
    """NMF on tf-idf. Squaring the weights favours each document's main topic."""
    tfidf = TfidfTransformer(sublinear_tf=True).fit_transform(words)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # EM carries on from wherever it stops.
        weights = NMF(n_topics, init="random", random_state=seed, max_iter=200).fit_transform(tfidf)
    squared = torch.from_numpy(weights).float() ** 2 + 1e-12
    return squared / squared.sum(1, keepdim=True)


def _word_counts(model: FrameModel, batches: Sequence[ClauseBatch]) -> scipy.sparse.csr_array:
    """A row a document, over event heads and then argument heads."""
    sizes = {emission.name: emission.size for emission in model.emissions}
    blocks = []
    for batch in batches:
        event_heads, argument_heads = batch.clause_features[EVENT_HEAD], batch.argument_features[ARGUMENT_HEAD]
        rows = torch.cat([batch.clause_document, batch.clause_document[batch.argument_clause]])
        columns = torch.cat([event_heads, argument_heads + sizes[EVENT_HEAD]])
        known = torch.cat([event_heads, argument_heads]) > 0  # Id 0 is the unknown word.
        entries = (rows[known].cpu().numpy(), columns[known].cpu().numpy())
        shape = (batch.n_documents, sizes[EVENT_HEAD] + sizes[ARGUMENT_HEAD])
        blocks.append(scipy.sparse.csr_array((np.ones(len(entries[0])), entries), shape=shape))
    return scipy.sparse.vstack(blocks, format="csr")


@torch.enable_grad()
def _counts(
    blank: FrameModel,
    batch: ClauseBatch,
    events: Float[Tensor, "clause frame"],
    within_frame: Float[Tensor, "argument slot_in_frame"],
) -> Tables:
    """The counts of a soft assignment, for a layout with one event a frame."""
    counts = zero_counts(blank.layout, blank.emissions)
    slots = (events[batch.argument_clause, :, None] * within_frame[:, None, :]).flatten(1)
    # Scores are linear in the tables, so this gradient is the same at any value of them.
    tables = {name: table.requires_grad_() for name, table in counts.emissions.items()}
    probe = replace(blank, tables=counts)
    total = (emission_scores(probe, batch, "event") * events).sum()
    total = total + (emission_scores(probe, batch, "slot") * slots).sum()
    emissions = dict(zip(tables, torch.autograd.grad(total, list(tables.values())), strict=True))
    by_type = one_hot(batch.argument_type, len(ARGUMENT_TYPES)).to(slots).T @ slots
    content = events[:, : blank.layout.n_frames].sum()
    return replace(
        counts,
        switch=torch.stack([content, batch.n_clauses - content]),
        slot=by_type[:, None, :] * blank.layout.event_has_slot,
        emissions=emissions,
    )
