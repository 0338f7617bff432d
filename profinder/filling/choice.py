"""Scores a column's options in a document: each content word, each stock value, and an empty cell.

Every typed value is a contest that its words, or its stock value, must win against the document's wrong
options. Which of its words wins is left to the learner. An empty cell must win where nothing is typed, and
in a list against the wrong options in any case, so that its score is the bar that a further value must pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from scipy import sparse
from torch import Tensor

from profinder.filling.linear import Design, Rows, Space, Sparse, minimise
from profinder.filling.page import Page

FOLDS = 5
_PENALTY = 1.0
_WORD_LENGTH, _DOCUMENT_LENGTH, _DOCUMENT_SPREAD = 4.0, 2.0, 2.0


class Spaces(NamedTuple):
    words: Space
    documents: Space


class Designs:
    """Some pages' words, and the pages as wholes. All columns share them."""

    def __init__(self, pages: Sequence[Page], device: torch.device, spaces: Spaces | None = None) -> None:
        words, wholes = Rows.joined([page.words for page in pages]), Rows.joined(list(map(_whole, pages)))
        self.pages, self.device = pages, device
        self.spaces = spaces or Spaces(Space.of(words), Space.of(wholes))
        self.words = Design(words, self.spaces.words, device, _WORD_LENGTH)
        self.documents = Design(wholes, self.spaces.documents, device, _DOCUMENT_LENGTH, _DOCUMENT_SPREAD)
        self.starts = np.cumsum([0, *(len(page.candidates) for page in pages)])

    def topics(self, page: Page) -> Design:
        """A page's words, as parts of the whole."""
        return Design(page.topics, self.spaces.documents, self.device, _DOCUMENT_LENGTH, _DOCUMENT_SPREAD)


def _whole(page: Page) -> Rows:
    features = np.unique(np.append(page.topics.features, np.uint32(0)))
    mean = page.topics.vectors.sum(0, keepdim=True, dtype=torch.float32) / max(len(page.candidates), 1)
    return Rows(features, np.array([len(features)]), mean)


class Contest(NamedTuple):
    """Options are numbered within the page: its candidates, then the stock values, then the empty cell."""

    page: int
    right: Sequence[int]
    wrong: Sequence[int]


@dataclass(frozen=True, eq=False)
class Choice:
    """`stock` and `bias` have a column for each stock value, and a last for the empty cell."""

    words: Float[Tensor, "word_size 1"]
    stock: Float[Tensor, "document_size option"]
    bias: Float[Tensor, " option"]

    def scores(self, designs: Designs) -> list[Float[np.ndarray, " option"]]:
        """Each page's."""
        words = (designs.words @ self.words)[:, 0].cpu().double().numpy()
        stock = ((designs.documents @ self.stock).cpu() + self.bias).double().numpy()
        return [np.append(*own) for own in zip(np.split(words, designs.starts[1:-1]), stock, strict=True)]


def learn(
    designs: Designs, contests: Sequence[Contest], n_stock: int, folds: Sequence[int]
) -> tuple[Choice, list[Float[np.ndarray, " option"]]]:
    """The model of all the pages, and each page's scores by a model that has not seen its fold.

    The models are the columns of one matrix, so they cost little more than one.
    """
    device, size, n_models = designs.device, n_stock + 1, FOLDS + 1
    right = _members(designs, size, [(own.page, own.right) for own in contests])
    every = _members(designs, size, [(own.page, [*own.right, *own.wrong]) for own in contests])
    held_out = torch.tensor([folds[own.page] for own in contests], device=device)
    is_seen = held_out[:, None] != torch.arange(n_models, device=device)

    def loss(words: Tensor, stock: Tensor, bias: Tensor) -> Tensor:
        wholes = (designs.documents @ stock.flatten(1)).view(-1, size, n_models) + 3 * bias
        odds = torch.cat([designs.words @ words, wholes.flatten(0, 1)]).clamp(-70, 70).exp()
        return (((every @ odds).log() - (right @ odds).log()) * is_seen).sum()

    shapes = (designs.words.size, n_models), (designs.documents.size, size, n_models), (size, n_models)
    words, stock, bias = minimise(loss, [torch.zeros(own, device=device) for own in shapes], _PENALTY)
    models = [
        Choice(words[:, [at]].cpu(), stock[..., at].cpu().clone(), 3 * bias[:, at].cpu())
        for at in range(n_models)
    ]
    scores = [model.scores(designs) for model in models[:FOLDS]]
    return models[-1], [scores[fold][page] for page, fold in enumerate(folds)]


def _members(designs: Designs, size: int, sets: Sequence[tuple[int, Sequence[int]]]) -> Sparse:
    """A row a set, over all the pages' candidates and then all their other options."""
    starts, columns = designs.starts, []
    for page, options in sets:
        own, n_words = np.asarray(options, np.int64), starts[page + 1] - starts[page]
        columns.append(np.where(own < n_words, starts[page] + own, starts[-1] + page * size + own - n_words))
    rows = np.repeat(np.arange(len(sets)), list(map(len, columns)))
    shape = len(sets), starts[-1] + size * len(designs.pages)
    ones = np.ones(len(rows), np.float32)
    return Sparse(sparse.coo_array((ones, (rows, np.concatenate(columns))), shape), designs.device)
