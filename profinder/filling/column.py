"""One column's learner: it is trained on the typed cells, tried on them by cross-validation, and fills."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from torch import Tensor

from profinder.filling import choice
from profinder.filling.choice import FOLDS, Choice, Contest, Designs, Spaces
from profinder.filling.extent import Extent
from profinder.filling.page import Page
from profinder.filling.proposals import Proposal, calibrate, probabilities, propose
from profinder.filling.typed import Cell, Form, Value, understand
from profinder.scores import Score

_LEAST_BAR, _MOST_BAR = 0.15, 0.5


class Unlearnable(Exception):
    """Its message says why."""


class Guess(NamedTuple):
    """A value for a cell, and the tokens that it rests on."""

    value: str
    probability: float
    tokens: range


class Quality(NamedTuple):
    """On the typed rows, each filled by a model that hadn't seen it. `baseline` is the F1 of always
    typing the commonest value."""

    rows: int
    values: int
    precision: float
    recall: float
    f1: float
    baseline: float


@dataclass(frozen=True, eq=False)
class Column:
    """A value is filled in if its probability is at least `bar`."""

    form: Form
    spaces: Spaces
    choice: Choice
    extent: Extent | None
    calibration: Float[Tensor, "4"]
    bar: float
    quality: Quality

    def guesses(self, designs: Designs) -> list[list[Guess]]:
        """Each page's, likeliest first, with those under the bar. The designs are in this column's spaces."""
        found = propose(designs.pages, self.choice.scores(designs), self.form, self.extent, designs.device)
        chances = iter(probabilities([own for page in found for own in page], self.calibration))
        return [
            [
                Guess(own.value, chance, own.tokens or self._telling(designs, page, own, chance))
                for own, chance in zip(proposals, islice(chances, len(proposals)), strict=True)
                if page.candidates
            ]
            for page, proposals in zip(designs.pages, found, strict=True)
        ]

    def _telling(self, designs: Designs, page: Page, proposal: Proposal, chance: float) -> range:
        """The word that speaks most for a stock value."""
        if chance < self.bar:
            return range(0)
        scores = designs.topics(page) @ self.choice.stock
        at = page.candidates[
            int((scores[:, self.form.stock.index(proposal.value)] - scores.mean(1)).argmax())
        ]
        return range(at, at + 1)


class Lesson:
    """A column's typed cells, for the pages of some designs. None is a cell that is no example."""

    def __init__(self, designs: Designs, cells: Sequence[Cell | None]) -> None:
        self._designs, self._rows = designs, [at for at, cell in enumerate(cells) if cell is not None]
        self._pages = [designs.pages[at] for at in self._rows]
        self.form, self._values = understand(self._pages, [cell for cell in cells if cell is not None])

    def absent(self) -> Iterator[tuple[str, str]]:
        """The document and the text of each typed value that can teach nothing."""
        for page, values in zip(self._pages, self._values, strict=True):
            yield from ((page.doc_id, own.text) for own in values if not self._options(page, own))

    def learn(self) -> Column:
        designs, form, values = self._designs, self.form, [value for own in self._values for value in own]
        if not values:
            raise Unlearnable("none of its cells is typed")
        if 5 * sum(1 for _ in self.absent()) > 4 * len(values):
            raise Unlearnable("its values are not in the texts, and are too many to be categories")
        model, scores = choice.learn(designs, list(self._contests()), len(form.stock), self._folds())
        extent = None if form.style or form.is_closed else self._extent(model)
        found = propose(self._pages, [scores[at] for at in self._rows], form, extent, designs.device)
        hits = [
            (row, proposal, next((at for at, own in enumerate(typed) if _hits(proposal, own)), None))
            for row, (proposals, typed) in enumerate(zip(found, self._values, strict=True))
            for proposal in proposals
        ]
        proposals = [proposal for _, proposal, _ in hits]
        calibration = calibrate(proposals, [at is not None for *_, at in hits], is_list=bool(form.separator))
        chances = probabilities(proposals, calibration)

        def score(bar: float) -> Score:
            kept = [(row, at) for (row, _, at), chance in zip(hits, chances, strict=True) if chance >= bar]
            right = [own for own in kept if own[1] is not None]
            return Score.of(right=len(right), guessed=len(kept), found=len(set(right)), wanted=len(values))

        # With calibrated probabilities, F1 is highest at a bar of half its own value.
        bar = float(np.clip(score(0.3).f1 / 200, _LEAST_BAR, _MOST_BAR))
        [(_, most)] = Counter(own.text for own in values).most_common(1)
        baseline = Score.of(right=most, guessed=len(self._rows), found=most, wanted=len(values)).f1
        quality = Quality(len(self._rows), len(values), *score(bar), baseline)
        error = math.sqrt(baseline * (100 - baseline) / len(self._rows))
        # A count that is mostly 0 is still read from the text, where most of its other values stand.
        is_chosen = form.is_closed or 2 * len(form.stock) > len({own.text for own in values})
        if is_chosen and quality.f1 <= baseline + error:
            raise Unlearnable("the texts tell its values no better than always typing the commonest")
        return Column(form, designs.spaces, model, extent, calibration, bar, quality)

    def _options(self, page: Page, value: Value) -> list[int]:
        places = () if self.form.is_closed else value.places
        words = {page.rows[at] for place in places for at in place if at in page.rows}
        stock = [len(page.candidates) + at for at, own in enumerate(self.form.stock) if own == value.text]
        return [*sorted(words), *stock]

    def _contests(self) -> Iterator[Contest]:
        """Another mention of a typed text is neither right nor wrong."""
        form = self.form
        for row, page, values in zip(self._rows, self._pages, self._values, strict=True):
            empty, rights = len(page.candidates) + len(form.stock), [self._options(page, v) for v in values]
            taken = {option for own in rights for option in own}
            if form.style or form.is_closed:
                words = list(form.style.readings(page)) if form.style else []
            else:
                ends = [place[-1] for own in values for place in own.places]
                stems, entities = (
                    {page.tokens[at].stem for at in ends},
                    {page.entities.get(at) for at in ends},
                )
                words = [
                    at
                    for at in page.candidates
                    if page.tokens[at].stem not in stems
                    and not (form.separator and page.entities.get(at, -1) in entities)
                ]
            options = [*(page.rows[at] for at in words), *range(len(page.candidates), empty)]
            wrong = [own for own in options if own not in taken]
            yield from (Contest(row, own, [*wrong, empty]) for own in rights if own)
            if not values or (form.separator and all(rights)):
                yield Contest(row, [empty], wrong)

    def _folds(self) -> list[int]:
        """Like cells are dealt out evenly, and copies of a text stay together."""
        order = sorted(range(len(self._rows)), key=lambda at: [own.text for own in self._values[at]])
        texts = dict.fromkeys(self._pages[at].text for at in order)
        fold_of = {text: number % FOLDS for number, text in enumerate(texts)}
        return [fold_of.get(page.text, 0) for page in self._designs.pages]

    def _extent(self, model: Choice) -> Extent | None:
        typed, scores = [], model.scores(self._designs)
        for row, page, values in zip(self._rows, self._pages, self._values, strict=True):
            for value in (own for own in values if own.places):
                words = [(at, place) for place in value.places for at in place if at in page.rows]
                typed.append((page, *max(words, key=lambda own: scores[row][page.rows[own[0]]])))
        return Extent.learn(typed, self._designs.device)


def _hits(proposal: Proposal, value: Value) -> bool:
    return proposal.value.lower() == value.text.lower() or any(proposal.head in own for own in value.places)
