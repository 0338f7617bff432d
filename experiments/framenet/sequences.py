"""The tagger: each role depends on the previous one and two, and the best sequences are searched for."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import pad

from experiments.framenet.task import Split
from profinder.framenet.features import as_feature, mix
from profinder.framenet.maxent import Choices, MaxEnt
from profinder.model.chain.reference import IMPOSSIBLE, best_paths

_START = -1
_CELLS = 4_000_000  # Bounds the tensors of one search.


class Ranked(NamedTuple):
    """Each annotation's best sequences, best first. One that has too few gets scores of minus infinity."""

    roles: Int[Tensor, "element rank"]
    scores: Float[Tensor, "annotation rank"]


def with_gold_history(split: Split) -> Choices:
    """The split's features, and those of the roles that really came before each element."""
    place = torch.arange(len(split.roles), device=split.roles.device)
    place -= (split.lengths.cumsum(0) - split.lengths).repeat_interleave(split.lengths)
    previous, before = (torch.where(place >= n, split.roles.roll(n), _START) for n in (1, 2))
    history = _history(split.contexts, before, previous)
    return split.choices._replace(features=torch.cat([split.choices.features, history], 1))


def _history(
    contexts: Int[Tensor, "*item context"], before: Int[Tensor, "*#item"], previous: Int[Tensor, "*#item"]
) -> Int[Tensor, "*item feature"]:
    one = mix(contexts, previous[..., None])
    return as_feature(torch.cat(torch.broadcast_tensors(one, mix(one, before[..., None])), -1))


def search(tagger: MaxEnt, split: Split, likeliest: Int[Tensor, "element kept"], sequences: int) -> Ranked:
    """The best sequences in which each element takes one of its `likeliest` options. With 1, this is
    Viterbi. Probabilities are still normalised over whole menus."""
    local_scores = tagger.log_probabilities(split.choices)
    labels = split.choices.menus[split.choices.menu[:, None], likeliest]
    found = Ranked(
        labels.new_empty(len(labels), sequences), local_scores.new_empty(len(split.lengths), sequences)
    )
    for annotations, elements in _by_length(split.lengths, likeliest.shape[1], sequences):
        steps = [
            _step(tagger, split, local_scores, likeliest, labels, elements[:, : t + 1])
            for t in range(elements.shape[1])
        ]
        scores, kept = best_sequences(torch.stack(steps, 1), sequences)
        found.roles[elements] = labels[elements].gather(2, kept)
        found.scores[annotations] = scores
    return found


def _by_length(
    lengths: Int[Tensor, " annotation"], kept: int, sequences: int
) -> Iterator[tuple[Int[Tensor, " some"], Int[Tensor, "some length"]]]:
    starts = lengths.cumsum(0) - lengths
    for length in lengths.unique().tolist():
        cells = sequences * kept ** (2 if length <= 2 else 4 if length <= 4 else 6)
        for some in (lengths == length).nonzero()[:, 0].split(max(_CELLS // cells, 1)):
            yield some, starts[some, None] + torch.arange(length, device=lengths.device)


def _step(
    tagger: MaxEnt,
    split: Split,
    local_scores: Float[Tensor, "element option"],
    likeliest: Int[Tensor, "element kept"],
    labels: Int[Tensor, "element kept"],
    so_far: Int[Tensor, "some time"],
) -> Float[Tensor, "some kept kept kept"]:
    """log P(the last element's role | the two before it), indexed [before, previous, this]."""
    this, kept = so_far[:, -1], likeliest.shape[1]
    before, previous = (
        labels[so_far[:, -n]] if so_far.shape[1] >= n else torch.full_like(this[:, None], _START)
        for n in (3, 2)
    )
    history = _history(split.contexts[this, None, None], before[:, :, None], previous[:, None, :])
    shape = history.shape[:3]
    menu = split.choices.menu[this, None, None].expand(shape)
    added = tagger.log_probabilities(Choices(history.flatten(0, 2), menu.flatten(), split.choices.menus))
    width = added.shape[1]
    scores = (added.view(*shape, width) + local_scores[this, None, None, :width]).log_softmax(3)
    scores = pad(scores, (0, local_scores.shape[1] - width), value=-torch.inf)
    return scores.gather(3, likeliest[this, None, None].expand(*shape, kept)).expand(-1, kept, kept, kept)


def best_sequences(
    steps: Float[Tensor, "sequence time kept kept kept"], k: int
) -> tuple[Float[Tensor, "sequence rank"], Int[Tensor, "sequence time rank"]]:
    """The k best paths through a second-order chain. The first two steps ignore the roles that they lack.

    A first-order chain whose nodes are whole pairs of elements, with no overlap, has the same paths. Up to
    four elements then make one edge, and torch-struct's scan, which is cubic in a node's states, is idle.
    """
    n, length, kept = steps.shape[:3]
    padding = max(length % 2, (4 - length) * (length > 2))
    only_first = steps.new_full((n, padding, kept, kept, kept), IMPOSSIBLE)
    only_first[..., 0] = 0
    steps = torch.cat([steps.clamp(min=IMPOSSIBLE), only_first], 1)
    opening = steps[:, 0, 0, 0, :, None] + steps[:, 1, 0]
    if length <= 2:
        scores, choices = best_paths(opening[:, None], k)
    else:
        edges = (steps[:, 2::2, :, :, :, None] + steps[:, 3::2, None]).flatten(2, 3).flatten(3)
        edges[:, 0] += opening.flatten(1)[:, :, None]
        scores, pairs = best_paths(edges, k)
        choices = torch.stack([pairs // kept, pairs % kept], 2).flatten(1, 2)
    return scores, choices[:, :length]
