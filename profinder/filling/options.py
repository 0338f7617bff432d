"""Scores a column's options in a document: each candidate word, each stock value, and an empty cell.

The words of a typed value, or its stock value, must outscore the document's wrong options. Which of its words
does so is left to the learner. An empty cell must win where nothing is typed, and in a list it must beat the
wrong options in any case, so that its score is the one that a further value must pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from scipy import sparse
from torch import Tensor

from profinder.filling.documents import DocumentBatch, Indexes
from profinder.filling.matrices import SparseMatrix, minimise

N_FOLDS = 5
_PENALTY = 1.0
_BIAS_SCALE = 3  # The bias is learned in these units, so that it is penalised less than the weights.

OptionScores = Float[np.ndarray, " option"]
"""A document's options are numbered: its candidates, then the stock values, then the empty cell."""


class Ranking(NamedTuple):
    """In this document of a batch, the `right` options should together outscore the `wrong` ones."""

    document: int
    right: Sequence[int]
    wrong: Sequence[int]


@dataclass(frozen=True, eq=False)
class OptionScorer:
    """Linear weights. `stock` and `bias` have a column for each stock value, and one for the empty cell."""

    words: Float[Tensor, "word_width 1"]
    stock: Float[Tensor, "document_width option"]
    bias: Float[Tensor, " option"]

    def scores(self, batch: DocumentBatch, indexes: Indexes) -> list[OptionScores]:
        word_matrix, document_matrix = batch.matrices(indexes)
        words = np.split((word_matrix @ self.words)[:, 0].cpu().double().numpy(), batch.word_starts[1:-1])
        stock = ((document_matrix @ self.stock).cpu() + self.bias).double().numpy()
        return [np.append(*pair) for pair in zip(words, stock, strict=True)]


def fit_scorer(
    batch: DocumentBatch, rankings: Sequence[Ranking], n_stock: int, folds: Sequence[int]
) -> tuple[OptionScorer, list[OptionScores]]:
    """A scorer fitted to all the documents, and each document's scores by one that has not seen its fold.

    The scorers are the columns of one matrix, so they cost little more than one.
    """
    device, size, n_models = batch.device, n_stock + 1, N_FOLDS + 1
    word_matrix, document_matrix = batch.matrices(batch.indexes)
    right = _indicator_matrix(batch, size, [(r.document, r.right) for r in rankings])
    every = _indicator_matrix(batch, size, [(r.document, [*r.right, *r.wrong]) for r in rankings])
    held_out = torch.tensor([folds[ranking.document] for ranking in rankings], device=device)
    is_seen = held_out[:, None] != torch.arange(n_models, device=device)

    def loss(words: Tensor, stock: Tensor, bias: Tensor) -> Tensor:
        of_stock = (document_matrix @ stock.flatten(1)).view(-1, size, n_models) + _BIAS_SCALE * bias
        odds = torch.cat([word_matrix @ words, of_stock.flatten(0, 1)]).clamp(-70, 70).exp()
        return (((every @ odds).log() - (right @ odds).log()) * is_seen).sum()

    shapes = (word_matrix.width, n_models), (document_matrix.width, size, n_models), (size, n_models)
    words, stock, bias = minimise(loss, [torch.zeros(shape, device=device) for shape in shapes], _PENALTY)
    *of_folds, of_all = (
        OptionScorer(words[:, [at]].cpu(), stock[..., at].cpu().clone(), _BIAS_SCALE * bias[:, at].cpu())
        for at in range(n_models)
    )
    scores = [scorer.scores(batch, batch.indexes) for scorer in of_folds]
    return of_all, [scores[fold][document] for document, fold in enumerate(folds)]


def _indicator_matrix(
    batch: DocumentBatch, size: int, sets: Sequence[tuple[int, Sequence[int]]]
) -> SparseMatrix:
    """A row for each set of a document's options, over all candidates and then all the other options."""
    starts, columns = batch.word_starts, []
    for document, options in sets:
        at, n_words = np.asarray(options, np.int64), starts[document + 1] - starts[document]
        others_start = starts[-1] + document * size - n_words
        columns.append(at + np.where(at < n_words, starts[document], others_start))
    rows = np.repeat(np.arange(len(sets)), list(map(len, columns)))
    shape = len(sets), starts[-1] + size * len(batch.documents)
    ones = np.ones(len(rows), np.float32)
    return SparseMatrix(sparse.coo_array((ones, (rows, np.concatenate(columns))), shape), batch.device)
