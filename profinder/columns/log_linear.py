"""The log-linear learner of a column of values, which chooses among a document's words.

Its scores start from the reader's and the table's, so with no typed rows it gives their answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple, Self

import numpy as np
import torch

from profinder.columns import hints
from profinder.columns.cell_format import CellFormat, TypedValue
from profinder.columns.documents import DocumentBatch, DocumentFeatures, Indexes
from profinder.columns.hints import Question, Spans
from profinder.columns.learner import ColumnLearner, Examples, Guess, Unlearnable
from profinder.columns.options import OptionScorer, OptionScores, Ranking, Signals, fit_scorer
from profinder.columns.proposals import Proposal, propose
from profinder.columns.quality import N_FOLDS, Calibration, Quality, Trial, cross_validate, overlap, words_of
from profinder.columns.spans import Head, SpanModel

# What each of `hints.SIGNALS` weighs before any row is typed.
_TRUST_IN_VALUES = (0.4, 4.0, -3.0, 0.5, 0.0, hints.TRUST_IN_HIDDEN)
_TRUST_IN_TEXT = (0.7, 2.5, -3.0, 0.0, 0.0, hints.TRUST_IN_HIDDEN)
_SUREST_ZERO = 0.89  # A text's silence is no proof.
_CALIBRATION, _LIST_CALIBRATION = (1.0, 0.0, 0.0, 0.0), (0.3, 0.7, 0.0, 0.0)


class _Read(NamedTuple):
    """Documents as a column sees them, with the reader's answers and their options' signals."""

    documents: list[DocumentFeatures]
    is_stated: list[bool]
    answers: list[Spans]
    signals: Signals

    @classmethod
    def of(cls, batch: DocumentBatch, question: Question | None, format: CellFormat) -> Self:
        """A text that has no value of the column's type is not put to the reader."""
        hinted = hints.with_table(question, batch.documents)
        documents = [one.document for one in hinted]
        asked = [d for d in documents if d.candidates and (not format.style or format.mentions(d))]
        found = dict(zip(asked, question.spans(asked, batch.device) if question else (), strict=False))
        answers = [found.get(document, []) for document in documents]
        signals = [hints.signals(*pair, format) for pair in zip(hinted, answers, strict=True)]
        for spans, one in zip(answers, hinted, strict=True):  # A name in the table is as good as an answer.
            runs = groupby(enumerate(one.answer), lambda pair: pair[1] - pair[0])
            spans += [(range(run[0][1], run[-1][1] + 1), 1.0) for run in (list(run) for _, run in runs)]
        return cls(documents, [one.is_stated for one in hinted], answers, signals)


@dataclass(eq=False)
class LogLinearColumn(ColumnLearner):
    """`scorer` picks a word or a stock value, and `spans` widens the word to a phrase in a column of text."""

    question: Question | None
    format: CellFormat
    indexes: Indexes
    scorer: OptionScorer
    spans: SpanModel | None
    calibration: Calibration
    quality: Quality

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        batch, format, n_values = examples.batch, examples.format, sum(map(len, examples.values))
        read, folds = _Read.of(batch, examples.question, format), examples.folds()
        if n_values >= N_FOLDS and 5 * len(examples.missing()) > 4 * n_values and not examples.spec.question:
            raise Unlearnable("its values are not in the texts, and are too many to be categories")
        trust = torch.tensor(_TRUST_IN_VALUES if format.style else _TRUST_IN_TEXT)
        rankings = list(_rankings(examples, read.documents[: len(examples.values)]))
        scorer, held_out = fit_scorer(batch, read.signals, trust, rankings, folds)
        typed = (
            {}
            if format.style
            else _typed_spans(examples, read, scorer.scores(batch, batch.indexes, read.signals))
        )

        def spans_without(fold: int | None) -> SpanModel | None:
            return SpanModel.fit([s for row in typed if folds[row] != fold for s in typed[row]], batch.device)

        trials = []
        for fold in range(N_FOLDS):
            rows = [row for row in range(len(examples.values)) if folds[row] == fold]
            documents, scores = [read.documents[row] for row in rows], [held_out[row] for row in rows]
            answers = [read.answers[row] for row in rows]
            proposed = propose(documents, scores, answers, format, spans_without(fold), batch.device)
            trials += [
                Trial(row, p.value, p.signals, _match(p.value, document, examples.values[row], format))
                for row, document, proposals in zip(rows, documents, proposed, strict=True)
                for p in proposals
                if p.value and p.value != format.zero
            ]
        start = _LIST_CALIBRATION if format.separator else _CALIBRATION
        calibration, quality = cross_validate(trials, examples.texts, start)
        return cls(
            examples.question, format, batch.indexes, scorer, spans_without(None), calibration, quality
        )

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        read = _Read.of(documents, self.question, self.format)
        scores = self.scorer.scores(documents, self.indexes, read.signals)
        for document, of_options in zip(read.documents, scores, strict=True):
            if document.incident not in (1, None):  # Nothing that was learned lets it take another's value.
                of_options[[document.rows[at] for at in document.hidden if at in document.rows]] = -np.inf
        proposed = propose(read.documents, scores, read.answers, self.format, self.spans, documents.device)
        chances = iter(self.calibration.probabilities([p.signals for of_row in proposed for p in of_row]))
        found = []
        for document, is_stated, proposals in zip(read.documents, read.is_stated, proposed, strict=True):
            pairs = list(zip(proposals, islice(chances, len(proposals)), strict=True))
            guesses = [
                Guess(p.value, c, self._evidence(documents, document, p, c))
                for p, c in pairs
                if p.value and document.candidates
            ]
            found.append(self._or_zero(guesses, pairs, document, is_stated) if self.format.zero else guesses)
        return found

    def _or_zero(
        self,
        guesses: list[Guess],
        proposed: Sequence[tuple[Proposal, float]],
        document: DocumentFeatures,
        is_stated: bool,
    ) -> list[Guess]:
        """The guesses, or the column's 0 if the text gives no sign of any other count."""
        zero, chance = (
            str(self.format.zero),
            max((c for p, c in proposed if p.value != self.format.zero), default=0),
        )
        if is_stated or chance >= self.calibration.threshold or not document.candidates:
            return guesses
        said = (guess.tokens for guess in guesses if guess.value == zero)
        tokens = next(said, range(document.candidates[0], document.candidates[0] + 1))
        return [Guess(zero, min(1 - chance, _SUREST_ZERO), tokens)]

    def _evidence(
        self, batch: DocumentBatch, document: DocumentFeatures, proposal: Proposal, chance: float
    ) -> range:
        """A proposal's tokens. For a stock value that will be filled in, the word that most favours it."""
        if proposal.tokens or chance < self.calibration.threshold:
            return proposal.tokens
        scores = batch.topic_matrix(document.topics, self.indexes) @ self.scorer.stock
        margins = scores[:, self.format.stock.index(proposal.value)] - scores.mean(1)
        at = document.candidates[int(margins.argmax())]
        return range(at, at + 1)


def _rankings(examples: Examples, documents: Sequence[DocumentFeatures]) -> Iterator[Ranking]:
    """A ranking for each typed value, and one for the empty cell where that should win."""
    format = examples.format
    for row, (document, values) in enumerate(zip(documents, examples.values, strict=True)):
        empty = len(document.candidates) + len(format.stock)
        rights = [format.options_of(document, v) + [empty] * (v.text == format.zero) for v in values]
        taken = {option for right in rights for option in right}
        words = [document.rows[at] for at in _rival_words(document, values, format)]
        wrong = [at for at in (*words, *range(len(document.candidates), empty)) if at not in taken]
        yield from (Ranking(row, right, wrong + [empty] * (empty not in right)) for right in rights if right)
        if not values or (format.separator and all(rights)):
            yield Ranking(row, [empty], wrong)


def _rival_words(document: DocumentFeatures, values: Sequence[TypedValue], format: CellFormat) -> list[int]:
    """The words that could fill the cell. Another mention of a typed text is neither right nor wrong."""
    if format.style:
        return list(format.mentions(document))
    heads = [place[-1] for value in values for place in value.places]
    stems = {document.tokens[at].stem for at in heads}
    entities = {document.entities.get(at) for at in heads if format.separator}
    return [
        at
        for at in document.candidates
        if document.tokens[at].stem not in stems and document.entities.get(at, -1) not in entities
    ]


def _typed_spans(
    examples: Examples, read: _Read, scores: Sequence[OptionScores]
) -> dict[int, list[tuple[Head, range]]]:
    """For each row, its typed values' best-scored words, each with the tokens of the value around it."""
    typed: dict[int, list[tuple[Head, range]]] = {}
    for row, (document, values) in enumerate(zip(examples.documents, examples.values, strict=True)):
        for value in values:
            if words := [(at, place) for place in value.places for at in place if at in document.rows]:
                at, place = max(words, key=lambda word: scores[row][document.rows[word[0]]])
                typed.setdefault(row, []).append(((document, read.answers[row], at), place))
    return typed


def _match(
    guess: str, document: DocumentFeatures, values: Sequence[TypedValue], format: CellFormat
) -> str | None:
    """The typed value that a guess agrees with. Texts agree if they share half of their words."""
    for value in values:
        spellings = () if format.style else (value.text, *map(document.quote, value.places))
        if guess.lower() == value.text.lower() or any(
            overlap(words_of(guess), words_of(s)) for s in spellings
        ):
            return value.text
    return None
