"""A maximum-entropy classifier over sparse features, in which each item has its own menu of labels.

A weight belongs to a feature and a label that were seen together in training. Features are hashes
(see `features.py`), so a model is two tensors and needs no vocabulary.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor

from profinder.framenet.features import LABEL_BITS
from profinder.model.device import reproducible
from profinder.settings.companions import MaxEntSettings

_BATCHES, _MIN_BATCH_SIZE = 32, 16
_MAX_EPOCHS, _PATIENCE = 12, 2
_LEARNING_RATE = 0.5


class Choices(NamedTuple):
    """Items to be labelled.

    Attributes:
        features: Hashes whose lowest `LABEL_BITS` bits are clear. 0 is no feature.
        menu: Each item's row of `menus`.
        menus: Rows of labels, padded with -1. An option is a position in such a row.
    """

    features: Int[Tensor, "item feature"]
    menu: Int[Tensor, " item"]
    menus: Int[Tensor, "menu option"]

    def select(self, items: Tensor) -> "Choices":
        return Choices(self.features[items], self.menu[items], self.menus)

    def labels(self, options: Int[Tensor, " item"]) -> Int[Tensor, " item"]:
        return self.menus[self.menu, options]

    def options(self, labels: Int[Tensor, " item"]) -> Int[Tensor, " item"]:
        """Each label's position on its item's menu, or -1."""
        return _option_table(self.menus)[self.menu, labels].long()


class _Design(NamedTuple):
    """A sparse design matrix: entry i adds weight number `weight[i]` to the score in flat cell `cell[i]`."""

    cell: Int[Tensor, " entry"]
    weight: Int[Tensor, " entry"]
    sizes: Int[Tensor, " item"]
    width: int

    def log_probabilities(self, weights: Float[Tensor, " weight"]) -> Float[Tensor, "item option"]:
        off_menu = torch.arange(self.width, device=weights.device) >= self.sizes[:, None]
        scores = weights.new_zeros(off_menu.shape).masked_fill_(off_menu, -torch.inf)
        added = scores.flatten().index_add(0, self.cell, weights.index_select(0, self.weight))
        return added.view_as(scores).log_softmax(1)


@dataclass(frozen=True, eq=False)
class MaxEnt:
    """A trained classifier. Each of the sorted `keys` is a feature's hash plus a label."""

    keys: Int[Tensor, " weight"]
    weights: Float[Tensor, " weight"]

    def to(self, device: torch.device) -> "MaxEnt":
        return MaxEnt(self.keys.to(device), self.weights.to(device))

    @reproducible()
    def log_probabilities(self, choices: Choices) -> Float[Tensor, "item option"]:
        """log P(option | item), as wide as the longest of these items' menus."""
        return _design(self.keys, choices).log_probabilities(self.weights)

    @classmethod
    @reproducible()
    def fit(
        cls,
        training: tuple[Choices, Int[Tensor, " item"]],
        development: tuple[Choices, Int[Tensor, " held_out"]],
        settings: MaxEntSettings,
        *,
        seed: int,
        on_epoch: Callable[[int, float], None] = lambda epoch, accuracy: None,
    ) -> "MaxEnt":
        """Maximise the labels' likelihood under a Gaussian prior, by AdaGrad. The weights kept are those of
        the epoch with the best development accuracy. A label that is not on its menu teaches nothing."""
        choices, labels = training
        generator, gold = torch.Generator().manual_seed(seed), choices.options(labels)
        items = torch.randperm(len(gold), generator=generator, device="cpu").to(gold.device)
        items = items[gold[items] >= 0]
        choices, gold, features = choices.select(items), gold[items], choices.features[items]
        keys = (features + labels[items, None])[features != 0].unique()

        size = max(-(-len(gold) // _BATCHES), _MIN_BATCH_SIZE)
        batches = list(zip(_designs(keys, choices, size), gold.split(size), strict=False))
        held_out, answers = _design(keys, development[0]), development[0].options(development[1])
        weights = torch.zeros(len(keys), device=keys.device, requires_grad=True)
        decay = 1 / (settings.prior_sd**2 * max(len(batches), 1))  # Each batch's share of the prior.
        # Sums of squares that start at 1 shorten the first steps of rare features.
        optimiser = torch.optim.Adagrad(
            [weights], _LEARNING_RATE, weight_decay=decay, initial_accumulator_value=1.0, fused=keys.is_cpu
        )
        best, best_accuracy, best_epoch = weights.detach().clone(), -1.0, 0
        for epoch in range(1, _MAX_EPOCHS + 1):
            for at in torch.randperm(len(batches), generator=generator, device="cpu").tolist():
                design, options = batches[at]
                optimiser.zero_grad()
                (-design.log_probabilities(weights).gather(1, options[:, None]).sum()).backward()
                optimiser.step()
            right = held_out.log_probabilities(weights.detach()).argmax(1) == answers
            accuracy = 100 * float(right.sum()) / max(len(right), 1)
            on_epoch(epoch, accuracy)
            if accuracy > best_accuracy:
                best, best_accuracy, best_epoch = weights.detach().clone(), accuracy, epoch
            elif epoch - best_epoch >= _PATIENCE:
                break
        return cls(keys, best)


def _design(keys: Int[Tensor, " weight"], choices: Choices) -> _Design:
    return next(_designs(keys, choices, max(len(choices.menu), 1)))


def _designs(keys: Int[Tensor, " weight"], choices: Choices, size: int) -> Iterator[_Design]:
    """The design matrix of each run of `size` items.

    Items with the same feature and menu form a group, whose weights are looked up once.
    """
    table, sizes = _option_table(choices.menus), (choices.menus >= 0).sum(1)
    groups, counts, options, weights, n_groups = [], [], [], [], 0
    for features in choices.features.T:
        distinct, which = features.unique(return_inverse=True)
        pairs, group = (which * len(sizes) + choices.menu).unique(return_inverse=True)
        which, menu = pairs // len(sizes), pairs % len(sizes)
        start = torch.searchsorted(keys, distinct)
        seen = (torch.searchsorted(keys, distinct + (1 << LABEL_BITS)) - start)[which]
        # Go through each feature's labels, or else through each menu's, whichever is far less work.
        if seen.sum() <= 3 * sizes[menu].sum():
            owner, offset = _ragged(seen)
            weight = start[which][owner] + offset
            option = table[menu[owner], keys[weight] & ((1 << LABEL_BITS) - 1)]
            found = option >= 0
        else:
            owner, option = _ragged(sizes[menu])
            wanted = distinct[which][owner] + choices.menus[menu[owner], option]
            weight = torch.searchsorted(keys, wanted).clamp(max=len(keys) - 1)
            found = keys[weight] == wanted
        kept = found.nonzero()[:, 0]
        groups.append(group + n_groups)
        counts.append(torch.bincount(owner[kept], minlength=len(pairs)))
        options.append(option[kept].int())
        weights.append(weight[kept].int())
        n_groups += len(pairs)

    count, option, weight = torch.cat(counts), torch.cat(options), torch.cat(weights)
    first = count.cumsum(0) - count
    for item_groups, menu in zip(torch.stack(groups, 1).split(size), choices.menu.split(size), strict=True):
        width, lengths = int(sizes[menu].max()) if len(menu) else 1, count[item_groups]
        flat = lengths.flatten()
        entry = torch.repeat_interleave(first[item_groups].flatten() - flat.cumsum(0) + flat, flat)
        entry += torch.arange(len(entry), device=entry.device)
        cell = torch.repeat_interleave(lengths.sum(1).int()).mul_(width).add_(option.index_select(0, entry))
        yield _Design(cell, weight.index_select(0, entry), sizes[menu], width)


def _ragged(lengths: Int[Tensor, " row"]) -> tuple[Int[Tensor, " entry"], Int[Tensor, " entry"]]:
    """The row of each entry of a ragged table, and its place in that row."""
    row = torch.repeat_interleave(lengths)
    return row, torch.arange(len(row), device=row.device) - (lengths.cumsum(0) - lengths)[row]


def _option_table(menus: Int[Tensor, "menu option"]) -> Int[Tensor, "menu label"]:
    table = torch.full((len(menus), 1 << LABEL_BITS), -1, dtype=torch.int16, device=menus.device)
    menu, option = (menus >= 0).nonzero().T
    return table.index_put_((menu, menus[menu, option]), option.short())
