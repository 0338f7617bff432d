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
from profinder.columns.excerpts import excerpts, question_vectors
from profinder.columns.extents import extents
from profinder.columns.learner import ColumnLearner, Examples, Guess, Unlearnable
from profinder.columns.numbers import Numbers
from profinder.columns.options import OptionScorer, OptionScores, Ranking, Signals, fit_scorer
from profinder.columns.proposals import Proposal, propose
from profinder.columns.quality import (
    LEAST_THRESHOLD,
    N_FOLDS,
    Calibration,
    Quality,
    Trial,
    cross_validate,
    overlap,
    words_of,
)
from profinder.columns.question import Question, Spans
from profinder.columns.signals import Reading, family_of, signals, starting_weights, with_sample
from profinder.columns.spans import Head, SpanModel
from profinder.readers.column_spec import ColumnSpec

_LEAST_FOR_NUMBER = 0.5  # A wrong number spoils a total.
_MOSTLY = 0.6
_SUREST_ZERO = 0.89  # A text's silence is no proof.
_CALIBRATION, _LIST_CALIBRATION = (0.75, 0.0, 0.0, 0.0), (0.1, 0.9, 0.0, 0.0)


class Read(NamedTuple):
    """Documents as a column sees them, with the spans that suggest a value's extent, and their signals."""

    documents: list[DocumentFeatures]
    is_stated: list[bool]
    answers: list[Spans]
    signals: Signals

    @classmethod
    def of(
        cls,
        documents: Sequence[DocumentFeatures],
        question: Question | None,
        format: CellFormat,
        device: torch.device,
    ) -> Self:
        readings = [
            Reading(one, format.mentions(one.document), [], [])
            for one in hints.with_table(question, documents)
        ]
        vectors = question_vectors(question.text, documents[0].encoder, device) if question else {}
        if question and question.reader:
            _ask(readings, question, format, device)
        return cls(
            [reading.hinted.document for reading in readings],
            [reading.hinted.is_stated for reading in readings],
            [[] if format.style else extents(reading, question) for reading in readings],
            [signals(reading, question, vectors, format) for reading in readings],
        )


def _ask(readings: Sequence[Reading], question: Question, format: CellFormat, device: torch.device) -> None:
    """Adds the reader's answers. A text that has no value of the column's type is not put to it."""
    asked = [r for r in readings if r.hinted.document.candidates and (not format.style or r.mentions)]
    documents = [reading.hinted.document for reading in asked]
    values = [
        r.hinted.answer or [at for at, one in r.mentions.items() if one.cell and at not in d.counts]
        for r, d in zip(asked, documents, strict=True)
    ]
    passages = excerpts(question.text, documents, device, values)
    for reading, spans in zip(asked, question.spans(documents, passages, device), strict=True):
        reading.answers.extend(
            _items(reading.hinted.document, spans) if format.separator and not format.style else spans
        )
    if whose := question.asked.whose:
        owners = question._replace(spec=ColumnSpec(question=whose)).spans(documents, passages, device)
        for reading, spans in zip(asked, owners, strict=True):
            reading.owners.extend(spans)


def _items(document: DocumentFeatures, spans: Spans) -> Spans:
    """The answers cut at commas and at "and". Each item of a list is as likely as the list."""

    def is_joint(at: int) -> bool:
        return document.tokens[at].text.lower() in (",", ";", "and") and at not in document.names

    parts = (
        (list(part), p) for run, p in spans for is_between, part in groupby(run, is_joint) if not is_between
    )
    return [(range(part[0], part[-1] + 1), probability) for part, probability in parts]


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
        trust = starting_weights(family_of(examples.question, format))
        question = with_usual_answers(
            examples.question, [*examples.documents, *examples.others], format, batch.device
        )
        read, folds = Read.of(batch.documents, question, format, batch.device), examples.folds()
        if n_values >= N_FOLDS and 5 * len(examples.missing()) > 4 * n_values and not examples.spec.question:
            raise Unlearnable("its values are not in the texts, and are too many to be categories")
        rankings = list(rankings_of(examples, read.documents[: len(examples.values)]))
        scorer, held_out = fit_scorer(batch, read.signals, trust, rankings, folds)
        typed = (
            {}
            if format.style
            else _typed_spans(examples, read, scorer.scores(batch, batch.indexes, read.signals))
        )

        def spans_without(fold: int | None) -> SpanModel | None:
            return SpanModel.fit([s for row in typed if folds[row] != fold for s in typed[row]], batch.device)

        trials, of_rows = [], dict[int, list[Proposal]]()
        for fold in range(N_FOLDS):
            rows = [row for row in range(len(examples.values)) if folds[row] == fold]
            documents, scores = [read.documents[row] for row in rows], [held_out[row] for row in rows]
            answers = [read.answers[row] for row in rows]
            proposed = propose(documents, scores, answers, format, spans_without(fold), batch.device)
            of_rows.update(zip(rows, proposed, strict=True))
            trials += [
                Trial(row, p.value, p.signals, _match(p.value, document, examples.values[row], format))
                for row, document, proposals in zip(rows, documents, proposed, strict=True)
                for p in proposals[: None if format.separator else 1]
                if p.value and p.value != format.zero
            ]
        start = _LIST_CALIBRATION if format.separator else _CALIBRATION
        least = _LEAST_FOR_NUMBER if isinstance(format.style, Numbers) else LEAST_THRESHOLD
        calibration, quality = cross_validate(trials, examples.texts[: examples.n_typed], start, least)
        column = cls(question, format, batch.indexes, scorer, spans_without(None), calibration, quality)
        guesses = column._guesses(batch, read, [of_rows[row] for row in sorted(of_rows)])
        column.held_out = {d.number: own for d, own in zip(examples.documents, guesses, strict=True)}
        return column

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        read = Read.of(documents.documents, self.question, self.format, documents.device)
        scores = self.scorer.scores(documents, self.indexes, read.signals)
        for document, of_options in zip(read.documents, scores, strict=True):
            if document.incident not in (1, None):  # Nothing that was learned lets it take another's value.
                of_options[[document.rows[at] for at in document.hidden if at in document.rows]] = -np.inf
        proposed = propose(read.documents, scores, read.answers, self.format, self.spans, documents.device)
        return self._guesses(documents, read, proposed)

    def _guesses(
        self, documents: DocumentBatch, read: Read, proposed: Sequence[Sequence[Proposal]]
    ) -> list[list[Guess]]:
        """The guesses for as many of the documents as have proposals."""
        chances = iter(self.calibration.probabilities([p.signals for of_row in proposed for p in of_row]))
        found = []
        for document, is_stated, proposals in zip(read.documents, read.is_stated, proposed, strict=False):
            pairs = list(zip(proposals, islice(chances, len(proposals)), strict=True))
            pairs = pairs if self.format.separator else _with_rest_shared(pairs)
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
        return [Guess(zero, min(1 - chance, _SUREST_ZERO), tokens), *(g for g in guesses if g.value != zero)]

    def _evidence(
        self, batch: DocumentBatch, document: DocumentFeatures, proposal: Proposal, chance: float
    ) -> range:
        """A proposal's tokens. For a stock value that will be filled in, the word that most favours it."""
        if proposal.tokens or chance < self.calibration.threshold:
            return proposal.tokens or range(document.candidates[0], document.candidates[0] + 1)
        scores = batch.topic_matrix(document.topics, self.indexes) @ self.scorer.stock
        margins = scores[:, self.format.stock.index(proposal.value)] - scores.mean(1)
        at = document.candidates[int(margins.argmax())]
        return range(at, at + 1)


def _with_rest_shared(pairs: Sequence[tuple[Proposal, float]]) -> list[tuple[Proposal, float]]:
    """Only a cell's best value is calibrated. The others, and an empty cell, share what it leaves."""
    if not (pairs and pairs[0][0].value):  # The column can't hold the best, so it takes no other.
        return list(pairs[:1])
    (best, chance), rest = pairs[0], [proposal for proposal, _ in pairs[1:]]
    total = 1 + sum(proposal.odds for proposal in rest)
    return [(best, chance), *((one, min((1 - chance) * one.odds / total, chance)) for one in rest)]


def with_usual_answers(
    question: Question, documents: Sequence[DocumentFeatures], format: CellFormat, device: torch.device
) -> Question:
    """The question with the roles and the words that mostly answer it in these documents."""
    if not (documents := [document for document in documents if document.candidates]):
        return question
    read, trust = (
        Read.of(documents, question, format, device),
        starting_weights(family_of(question, format)).numpy(),
    )
    scores = [of_options @ trust for of_options in read.signals]
    for document, of_options in zip(read.documents, scores, strict=True):
        usable = format.mentions(document) if format.style else document.rows
        of_options[[row for at, row in document.rows.items() if at not in usable]] = -np.inf
    return with_sample(question, read.documents, scores)


def rankings_of(examples: Examples, documents: Sequence[DocumentFeatures]) -> Iterator[Ranking]:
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
    examples: Examples, read: Read, scores: Sequence[OptionScores]
) -> dict[int, list[tuple[Head, range]]]:
    """For each row, its typed values' best-scored words, each with the tokens of the value around it.

    There are none if the values are mostly whole names, as those need no learning.
    """
    typed: dict[int, list[tuple[Head, range]]] = {}
    for row, (document, values) in enumerate(zip(examples.documents, examples.values, strict=True)):
        for value in values:
            if words := [(at, place) for place in value.places for at in place if at in document.rows]:
                at, place = max(words, key=lambda word: scores[row][document.rows[word[0]]])
                typed.setdefault(row, []).append(((document, read.answers[row], at), place))
    are_whole = [
        document.names.get(at) == place for row in typed.values() for (document, _, at), place in row
    ]
    return {} if examples.format.is_name and sum(are_whole) >= _MOSTLY * len(are_whole) else typed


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
