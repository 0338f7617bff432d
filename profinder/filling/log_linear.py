"""The log-linear learner of a column, which chooses among a document's words and the stock values."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from jaxtyping import Float
from torch import Tensor

from profinder.filling.cell_format import CellFormat, TypedValue
from profinder.filling.documents import DocumentBatch, DocumentFeatures, Indexes
from profinder.filling.learner import ColumnLearner, Examples, Guess, Quality, Unlearnable
from profinder.filling.options import N_FOLDS, OptionScorer, OptionScores, Ranking, fit_scorer
from profinder.filling.proposals import Proposal, calibrate, probabilities, propose
from profinder.filling.spans import SpanModel
from profinder.scores import Score

_MIN_THRESHOLD, _MAX_THRESHOLD = 0.15, 0.5


@dataclass(eq=False)
class LogLinearColumn(ColumnLearner):
    """`scorer` picks a word or a stock value, and `spans` widens the word to a phrase in a column of text."""

    format: CellFormat
    indexes: Indexes
    scorer: OptionScorer
    spans: SpanModel | None
    calibration: Float[Tensor, "4"]
    threshold: float
    quality: Quality

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        batch, format = examples.batch, examples.format
        uses = Counter(value.text for values in examples.values for value in values)
        if not uses:
            raise Unlearnable("none of its cells is typed")
        if 5 * len(examples.missing()) > 4 * uses.total():
            raise Unlearnable("its values are not in the texts, and are too many to be categories")
        scorer, held_out = fit_scorer(batch, list(_rankings(examples)), len(format.stock), _folds(examples))
        is_text = not (format.style or format.is_closed)
        spans = _fit_spans(examples, scorer.scores(batch, batch.indexes)) if is_text else None
        scores = [held_out[row] for row in examples.rows]
        proposals = propose(examples.documents, scores, format, spans, batch.device)
        calibration, threshold, score = _cross_validate(examples, proposals)

        n_rows, commonest = len(examples.rows), max(uses.values())
        baseline = Score.of(right=commonest, guessed=n_rows, found=commonest, wanted=uses.total()).f1
        standard_error = math.sqrt(baseline * (100 - baseline) / n_rows)
        # A count that is mostly 0 is still read from the text, where most of its other values stand.
        is_mostly_stock = format.is_closed or 2 * len(format.stock) > len(uses)
        if is_mostly_stock and score.f1 <= baseline + standard_error:
            raise Unlearnable("the texts tell its values no better than always typing the commonest")
        quality = Quality(n_rows, uses.total(), *score, baseline)
        return cls(format, batch.indexes, scorer, spans, calibration, threshold, quality)

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        scores = self.scorer.scores(documents, self.indexes)
        proposed = propose(documents.documents, scores, self.format, self.spans, documents.device)
        chances = iter(probabilities([p for proposals in proposed for p in proposals], self.calibration))
        return [
            [
                Guess(proposal.value, chance, self._evidence(documents, document, proposal, chance))
                for proposal, chance in zip(proposals, islice(chances, len(proposals)), strict=True)
                if document.candidates
            ]
            for document, proposals in zip(documents.documents, proposed, strict=True)
        ]

    def _evidence(
        self, batch: DocumentBatch, document: DocumentFeatures, proposal: Proposal, chance: float
    ) -> range:
        """A proposal's tokens. For a stock value that will be filled in, the word that most favours it."""
        if proposal.tokens or chance < self.threshold:
            return proposal.tokens
        scores = batch.topic_matrix(document.topics, self.indexes) @ self.scorer.stock
        margins = scores[:, self.format.stock.index(proposal.value)] - scores.mean(1)
        at = document.candidates[int(margins.argmax())]
        return range(at, at + 1)


def _rankings(examples: Examples) -> Iterator[Ranking]:
    """A ranking for each typed value, and one for the empty cell where that should win."""
    format = examples.format
    for row, document, values in zip(examples.rows, examples.documents, examples.values, strict=True):
        empty = len(document.candidates) + len(format.stock)
        rights = [format.options_of(document, value) for value in values]
        taken = {option for right in rights for option in right}
        words = [document.rows[at] for at in _rival_words(document, values, format)]
        wrong = [at for at in (*words, *range(len(document.candidates), empty)) if at not in taken]
        yield from (Ranking(row, right, [*wrong, empty]) for right in rights if right)
        if not values or (format.separator and all(rights)):
            yield Ranking(row, [empty], wrong)


def _rival_words(document: DocumentFeatures, values: Sequence[TypedValue], format: CellFormat) -> list[int]:
    """The words that could fill the cell. Another mention of a typed text is neither right nor wrong."""
    if format.style or format.is_closed:
        return list(format.mentions(document))
    heads = [place[-1] for value in values for place in value.places]
    stems = {document.tokens[at].stem for at in heads}
    entities = {document.entities.get(at) for at in heads if format.separator}
    return [
        at
        for at in document.candidates
        if document.tokens[at].stem not in stems and document.entities.get(at, -1) not in entities
    ]


def _folds(examples: Examples) -> list[int]:
    """Each document's fold. Equal cells are dealt out evenly, and copies of a text stay together."""
    order = sorted(range(len(examples.rows)), key=lambda at: [value.text for value in examples.values[at]])
    texts = dict.fromkeys(examples.documents[at].text for at in order)
    fold_of = {text: number % N_FOLDS for number, text in enumerate(texts)}
    return [fold_of.get(document.text, 0) for document in examples.batch.documents]


def _fit_spans(examples: Examples, scores: Sequence[OptionScores]) -> SpanModel | None:
    """A model of how far the typed values reach from their best-scored words."""
    typed = []
    for row, document, values in zip(examples.rows, examples.documents, examples.values, strict=True):
        for value in values:
            if words := [(at, place) for place in value.places for at in place if at in document.rows]:
                typed.append((document, *max(words, key=lambda word: scores[row][document.rows[word[0]]])))
    return SpanModel.fit(typed, examples.batch.device)


def _cross_validate(
    examples: Examples, held_out: Sequence[Sequence[Proposal]]
) -> tuple[Float[Tensor, "4"], float, Score]:
    """The calibration, the threshold and the score that the examples' held-out proposals give."""
    proposals = [proposal for of_row in held_out for proposal in of_row]
    matches = [  # For each proposal, the row and the number of the typed value that it matches.
        next(((row, at) for at, value in enumerate(examples.values[row]) if _matches(proposal, value)), None)
        for row, of_row in enumerate(held_out)
        for proposal in of_row
    ]
    calibration = calibrate(proposals, list(map(bool, matches)), is_list=bool(examples.format.separator))
    chances, n_values = probabilities(proposals, calibration), sum(map(len, examples.values))

    def score(threshold: float) -> Score:
        kept = [match for match, chance in zip(matches, chances, strict=True) if chance >= threshold]
        right = list(filter(None, kept))
        return Score.of(right=len(right), guessed=len(kept), found=len(set(right)), wanted=n_values)

    # With calibrated probabilities, F1 is highest at a threshold of half its own value.
    threshold = float(np.clip(score(0.3).f1 / 200, _MIN_THRESHOLD, _MAX_THRESHOLD))
    return calibration, threshold, score(threshold)


def _matches(proposal: Proposal, value: TypedValue) -> bool:
    return proposal.value.lower() == value.text.lower() or any(proposal.head in p for p in value.places)
