"""From options' scores to the values that a cell might hold, and the chance that each is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn import functional

from profinder.filling.extent import Extent
from profinder.filling.linear import minimise
from profinder.filling.page import Page
from profinder.filling.styles import Reading
from profinder.filling.typed import Form

_MOST_WORDS = 24
_WORTH_A_LOOK = 0.02  # Of the empty cell's odds, or of the best word's where those are lower.
_TRUST = 4.0  # In the scores as they are, against what a few held-out rows say of them.


@dataclass
class Proposal:
    """`head` is the token that leads to it, or None for a stock value that no word supports."""

    value: str
    odds: float
    head: int | None = None
    tokens: range = range(0)
    signals: tuple[float, ...] = ()


def propose(
    pages: Sequence[Page],
    scores: Sequence[Float[np.ndarray, " option"]],
    form: Form,
    extent: Extent | None,
    device: torch.device,
) -> list[list[Proposal]]:
    """Each page's, best first. Words that say the same thing add up."""
    odds = [np.exp(own - own[-1]).clip(1e-30, 1e30) for own in scores]
    if form.is_closed or form.style:
        readings = [form.style.readings(page) if form.style else {} for page in pages]
    else:
        readings = _phrases(pages, odds, form, extent, device)
    return [_pooled(*own, form) for own in zip(pages, odds, readings, strict=True)]


def _phrases(
    pages: Sequence[Page], odds: Sequence[np.ndarray], form: Form, extent: Extent | None, device: torch.device
) -> list[dict[int, Reading]]:
    heads = []
    for number, (page, own) in enumerate(zip(pages, odds, strict=True)):
        words = own[: len(page.candidates)]
        bar = _WORTH_A_LOOK * (1 if form.separator else max(words.max(initial=0), 1))
        best = np.argsort(-words, kind="stable")[:_MOST_WORDS]
        heads += [(number, page.candidates[at]) for at in best if words[at] >= bar or at == best[0]]
    chosen = [(pages[number], at) for number, at in heads]
    spans = extent.around(chosen, device) if extent else [range(at, at + 1) for _, at in heads]
    found: list[dict[int, Reading]] = [{} for _ in pages]
    for (number, at), tokens in zip(heads, spans, strict=True):
        found[number][at] = Reading(form.spelled(pages[number].quote(tokens)), tokens)
    return found


def _pooled(page: Page, odds: np.ndarray, readings: dict[int, Reading], form: Form) -> list[Proposal]:
    found: list[Proposal] = []
    for at in sorted(readings, key=lambda own: -odds[page.rows[own]]):
        new = Proposal(readings[at].value, float(odds[page.rows[at]]), at, readings[at].tokens)
        same = (
            own for own in found if own.value == new.value or (not form.style and _is_same(page, own, new))
        )
        if known := next(same, None):
            known.odds += new.odds
        else:
            found.append(new)
    for value, own in zip(form.stock, odds[len(page.candidates) : -1].tolist(), strict=True):
        if known := next((proposal for proposal in found if proposal.value == value), None):
            known.odds += own
        else:
            found.append(Proposal(value, own))
    found.sort(key=lambda own: -own.odds)
    total = 1 + sum(own.odds for own in found)
    for rank, own in enumerate(found):
        against_all = math.log(own.odds / max(total - own.odds, 1))
        own.signals = (against_all, math.log(own.odds), float(rank > 0), 1.0)
    return found if form.separator else found[:1]


def _is_same(page: Page, known: Proposal, new: Proposal) -> bool:
    """They overlap, or one has the other's leading word, or they are one entity."""
    assert known.head is not None and new.head is not None
    return (
        (known.tokens.start < new.tokens.stop and new.tokens.start < known.tokens.stop)
        or any(page.tokens[at].stem == page.tokens[new.head].stem for at in known.tokens)
        or page.entities.get(known.head, -1) == page.entities.get(new.head, -2)
    )


def calibrate(
    proposals: Sequence[Proposal], is_right: Sequence[bool], *, is_list: bool
) -> Float[Tensor, "4"]:
    """A logistic regression on held-out rows, from a proposal's odds against all the others and against the
    empty cell."""
    start = torch.tensor([0.3, 0.7, 0.0, 0.0] if is_list else [1.0, 0.0, 0.0, 0.0])
    signals, wanted = _signals(proposals), torch.tensor(is_right, dtype=torch.float32)
    [weights] = minimise(
        lambda own: functional.binary_cross_entropy_with_logits(signals @ own, wanted, reduction="sum"),
        [start],
        _TRUST,
    )
    return weights


def probabilities(proposals: Sequence[Proposal], calibration: Float[Tensor, "4"]) -> list[float]:
    return list(torch.sigmoid(_signals(proposals) @ calibration).tolist())


def _signals(proposals: Sequence[Proposal]) -> Float[Tensor, "proposal 4"]:
    return torch.tensor([own.signals for own in proposals]).reshape(-1, 4).clamp(-8, 8)
