"""Scores a column's options in a document: each candidate word, each stock value, and an empty cell.

The words of a typed value, or its stock value, must outscore the document's wrong options. Which of its words
does so is left to the learner. An empty cell must win where nothing is typed, and in a list it must beat the
wrong options in any case, so that its score is the one that a further value must pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from scipy import sparse
from torch import Tensor

from profinder.columns.documents import DocumentBatch, Indexes
from profinder.columns.matrices import SparseMatrix, minimise
from profinder.columns.quality import N_FOLDS
from profinder.columns.signals import SIGNALS

_PENALTY, _TRUST_SCALE = 1.0, 0.4  # The weights of the signals move in these units.
_BIAS_SCALE = 3  # The bias is learned in these units, so that it is penalised less than the weights.

Signals = Sequence[Float[np.ndarray, "option signal"]]
OptionScores = Float[np.ndarray, " option"]
"""A document's options are numbered: its candidates, then the stock values, then the empty cell."""


class Ranking(NamedTuple):
    """In this document of a batch, the `right` options should together outscore the `wrong` ones."""

    document: int
    right: Sequence[int]
    wrong: Sequence[int]


@dataclass(frozen=True, eq=False)
class OptionScorer:
    """Linear weights. `stock` and `bias` have a column for each stock value, and one for the empty cell.

    `trust` weighs the `SIGNALS`. The columns of format 2 have none.
    """

    words: Float[Tensor, "word_width 1"]
    stock: Float[Tensor, "document_width option"]
    bias: Float[Tensor, " option"]
    trust: Float[Tensor, " signal"] = field(default_factory=lambda: torch.zeros(len(SIGNALS)))

    def scores(self, batch: DocumentBatch, indexes: Indexes, signals: Signals) -> list[OptionScores]:
        word_matrix, document_matrix = batch.matrices(indexes)
        words = np.split((word_matrix @ self.words)[:, 0].cpu().double().numpy(), batch.word_starts[1:-1])
        stock = ((document_matrix @ self.stock).cpu() + self.bias).double().numpy()
        trust = self.trust.numpy()
        return [np.append(*pair) + known @ trust for *pair, known in zip(words, stock, signals, strict=True)]


def fit_scorer(
    batch: DocumentBatch,
    signals: Signals,
    trust: Float[Tensor, " signal"],
    rankings: Sequence[Ranking],
    folds: Sequence[int],
) -> tuple[OptionScorer, list[OptionScores]]:
    """A scorer fitted to all the documents, and each document's scores by one that has not seen its fold.

    The scorers are the columns of one matrix, so they cost little more than one. With no rankings they weigh
    only the signals, by `trust`.
    """
    device, size, n_models = batch.device, len(signals[0]) - len(batch.documents[0].candidates), N_FOLDS + 1
    ordered = [*(of_row[:-size] for of_row in signals), *(of_row[-size:] for of_row in signals)]
    known = torch.from_numpy(np.concatenate(ordered)).to(device)
    word_matrix, document_matrix = batch.matrices(batch.indexes)
    right = _indicator_matrix(batch, size, [(r.document, r.right) for r in rankings])
    every = _indicator_matrix(batch, size, [(r.document, [*r.right, *r.wrong]) for r in rankings])
    held_out = torch.tensor([folds[ranking.document] for ranking in rankings], device=device)
    is_seen = held_out[:, None] != torch.arange(n_models, device=device)

    def loss(words: Tensor, stock: Tensor, bias: Tensor, moves: Tensor) -> Tensor:
        of_stock = (document_matrix @ stock.flatten(1)).view(-1, size, n_models) + _BIAS_SCALE * bias
        of_signals = known @ (trust.to(device)[:, None] + _TRUST_SCALE * moves)
        odds = (torch.cat([word_matrix @ words, of_stock.flatten(0, 1)]) + of_signals).clamp(-70, 70).exp()
        return (((every @ odds).log() - (right @ odds).log()) * is_seen).sum()

    shapes = (word_matrix.width,), (document_matrix.width, size), (size,), trust.shape
    starts = [torch.zeros(*shape, n_models, device=device) for shape in shapes]
    words, stock, bias, moves = (part.cpu() for part in minimise(loss, starts, _PENALTY))
    *of_folds, of_all = (
        OptionScorer(
            words[:, [at]],
            stock[..., at].clone(),
            _BIAS_SCALE * bias[:, at],
            trust + _TRUST_SCALE * moves[:, at],
        )
        for at in range(n_models)
    )
    scores = [scorer.scores(batch, batch.indexes, signals) for scorer in of_folds]
    return of_all, [scores[fold][document] for document, fold in enumerate(folds)]


def _indicator_matrix(
    batch: DocumentBatch, size: int, sets: Sequence[tuple[int, Sequence[int]]]
) -> SparseMatrix:
    """A row for each set of a document's options, over all candidates and then all the other options."""
    starts, columns = batch.word_starts, [np.zeros(0, np.int64)]
    for document, options in sets:
        at, n_words = np.asarray(options, np.int64), starts[document + 1] - starts[document]
        others_start = starts[-1] + document * size - n_words
        columns.append(at + np.where(at < n_words, starts[document], others_start))
    rows = np.repeat(np.arange(len(sets)), np.array(list(map(len, columns[1:])), np.int64))
    shape = len(sets), starts[-1] + size * len(batch.documents)
    ones = np.ones(len(rows), np.float32)
    return SparseMatrix(sparse.coo_array((ones, (rows, np.concatenate(columns))), shape), batch.device)
