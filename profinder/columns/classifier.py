"""The learner of a category, or of yes or no: a classifier that starts from the labels' names."""

from dataclasses import dataclass
from typing import Self

import torch
from jaxtyping import Float, Int
from sklearn.utils.extmath import randomized_svd
from torch import Tensor
from torch.nn.functional import normalize, pad

from profinder.columns.abstention import Floors, Support
from profinder.columns.cell_format import CellFormat
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.label_signals import (
    LABEL_SIGNALS,
    Read,
    answer_shares,
    bucket,
    is_polar,
    label_signals,
    stems_of,
    wordings_of,
)
from profinder.columns.learner import LEAST_OFFERED, ColumnLearner, Examples, Guess, Unlearnable
from profinder.columns.matrices import minimise
from profinder.columns.quality import (
    LEAST_THRESHOLD,
    N_FOLDS,
    NEVER_WRITTEN,
    Calibration,
    Quality,
    Trial,
    cross_validate,
    is_chance,
)
from profinder.columns.question import Question, Spans
from profinder.columns.signals import starting_weights
from profinder.features.contextual import text_vectors
from profinder.settings.model import EncoderSettings

_AXES = 500  # Weights are learned along so many axes.
_MOST_LABELS_A_CELL, _RUNNERS_UP = 4, 3
_FEW_DOCUMENTS = 20  # A mean over fewer says more of them than of the label.
_TRUST_IN_INDUCED = 6.0
# What the first signals of yes or no weigh before any row is typed.
_TRUST_IN_YES_NO, _TRUST_IN_SCREEN = (1.0, 2.0, 1.3, 0.0), (2.0, 0.0, 0.0, 1.4)
_FEW_STATING = 8
_LEANING_TO_YES = 0.8  # The reader's, in log-odds. Where the question has an event, silence offsets it.
_RIDGE, _HALF_CONSENSUS = 10.0, 40  # The last is in documents.
_NORMS = (3.0, 3.5, 1.2, 1.2)  # Of the stems and the vector of a text, and of its answer.
_PENALTY, _TRUST_SCALE, _BIAS_SCALE = 1.0, 0.4, 1.5
_CALIBRATION = (0.8, 0.0, 0.0, 0.0)


@dataclass(eq=False)
class Classifier(ColumnLearner):
    """A softmax over the format's `stock` and an empty cell.

    Attributes:
        names, name_stems: Each label's name, or its description, as a unit vector and as its stems.
        trust: The weights of the signals that compare a document with those.
        floors: None for yes or no, for an induced category, and without an encoder.
        consensus: A screen's. See `_consensus`.
    """

    question: Question
    format: CellFormat
    encoder: EncoderSettings
    names: Float[Tensor, "label hidden"]
    name_stems: Float[Tensor, "label bucket"]
    idf: Float[Tensor, " bucket"]
    trust: Float[Tensor, " signal"]
    weights: Float[Tensor, "feature option"]
    bias: Float[Tensor, " option"]
    calibration: Calibration
    quality: Quality
    floors: Floors | None = None
    consensus: Float[Tensor, " feature_plus_two"] | None = None

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        question, format, device, n_typed = (
            examples.question,
            examples.format,
            examples.batch.device,
            len(examples.values),
        )
        read = Read.of([*examples.documents, *examples.others], question, examples.encoder, device)
        idf, wordings = rarity(read), wordings_of(format.stock, question)
        names, name_stems = text_vectors(wordings, examples.encoder, device), stems_of(wordings)
        signals, consensus = label_signals(read, format.stock, names, name_stems, idf, question, device), None
        trust, of_means = (
            starting_weights(family, LABEL_SIGNALS).clone() for family in ("label", "label's mean")
        )
        if is_polar(question):
            trust, of_means = pad(torch.tensor(_TRUST_IN_YES_NO), (0, len(trust) - 4)), 0 * of_means
            n_stated = read.yes[:, 1].sum()  # Silence says more where other texts name the event outright.
            trust[2] *= (n_stated + 0.45 * _FEW_STATING) / (n_stated + _FEW_STATING)
        if question.spec.screen and question.reader:
            consensus, signals[:, 0, 3] = _consensus(_features(read, idf), read.yes[:, 0])
            trust[:4] = torch.tensor(_TRUST_IN_SCREEN)
        trust[LABEL_SIGNALS.index("induced")] = _TRUST_IN_INDUCED
        bias = means(signals) @ of_means
        if is_polar(question) and n_typed < N_FOLDS and not (question.spec.screen or read.yes[:, 1:].any()):
            bias[0] -= _LEANING_TO_YES
        bias[-1] = (signals @ trust + bias).logsumexp(1).mean() - 2 if [] in examples.values else -30

        targets, folds = torch.zeros(n_typed, len(bias)), torch.tensor(examples.folds()[:n_typed]).long()
        for row, labels in enumerate(examples.texts):
            targets[row, [format.stock.index(label) for label in labels] or -1] = 1 / max(len(labels), 1)
        floors = None
        if not is_polar(question) and examples.encoder.name and not question.spec.induced:
            support = _support(read, signals, question, examples.encoder, device)
            floors = Floors.of(support, targets[:, :-1] > 0, has_question=bool(examples.spec.question))
        features, all_signals = _features(read, idf), signals
        centre, features, signals = features.mean(0), features[:n_typed], signals[:n_typed]
        trusts, weights, biases = _fit(features - centre, signals, trust, bias, targets, folds)
        biases -= torch.tensordot(centre, weights, 1)

        held_out = _logits(features, signals, trusts, weights, biases)[torch.arange(n_typed), :, folds]
        trials = [
            Trial(row, label, known, label if label in examples.texts[row] else None)
            for row, scores in enumerate(held_out)
            for label, known in _proposals(scores, format)
        ]
        if not examples.spec.question and is_chance(trials, examples.texts):
            raise Unlearnable("its guesses for the typed rows are no better than chance")
        calibration, quality = cross_validate(
            trials, examples.texts[: examples.n_typed], _CALIBRATION, by_label=True
        )
        if question.spec.screen:  # An empty cell would turn a likely text down.
            calibration = calibration._replace(threshold=LEAST_THRESHOLD)
        trust, weights, bias = (part[..., -1].clone() for part in (trusts, weights, biases))
        column = cls(
            question,
            format,
            examples.encoder,
            names,
            name_stems,
            idf,
            trust,
            weights,
            bias,
            calibration,
            quality,
            floors,
            consensus,
        )
        guesses = column._guesses(read, all_signals, held_out, device)
        column.held_out = {d.number: own for d, own in zip(examples.documents, guesses, strict=True)}
        return column

    def predict(self, documents: DocumentBatch) -> list[list[Guess]]:
        read = Read.of(documents.documents, self.question, self.encoder, documents.device)
        signals = label_signals(
            read, self.format.stock, self.names, self.name_stems, self.idf, self.question, documents.device
        )
        features = _features(read, self.idf)
        if self.consensus is not None:
            signals[:, 0, 3] = (
                torch.cat([features, read.yes[:, :1], torch.ones(len(features), 1)], 1) @ self.consensus
            )
        logits = _logits(features, signals, self.trust, self.weights, self.bias)
        return self._guesses(read, signals, logits, documents.device)

    def _guesses(
        self, read: Read, signals: Tensor, logits: Float[Tensor, "document option"], device: torch.device
    ) -> list[list[Guess]]:
        """The guesses for as many of the documents as have `logits`."""
        guesses = []
        support = self.floors and _support(read, signals, self.question, self.encoder, device)
        for row, (scores, document, spans) in enumerate(
            zip(logits, read.documents, read.answers, strict=False)
        ):
            proposed = dict(_proposals(scores, self.format) if document.candidates else [])
            chances = list(
                zip(proposed, self.calibration.probabilities(list(proposed.values())), strict=True)
            )
            if self.floors and support:
                chances = self.floors.passed(
                    chances, self.format.stock, float(support.on_topic[row]), support.fits[row].tolist()
                )
            chances += self._runners_up(scores, dict(chances)) if document.candidates else []
            guesses.append(
                [Guess(label, chance, self._evidence(document, spans, label)) for label, chance in chances]
            )
        return guesses

    def _runners_up(
        self, scores: Float[Tensor, " option"], kept: dict[str, float]
    ) -> list[tuple[str, float]]:
        """The other labels, which share what the `kept` ones leave. None is likely enough to be written."""
        labels = self.format.stock
        is_kept = torch.tensor([label in kept for label in (*labels, None)])
        shares = scores.masked_fill(is_kept, -torch.inf).softmax(0)[:-1] * (1 - max(kept.values(), default=0))
        most = max(kept.values()) if kept and not self.format.separator else NEVER_WRITTEN
        best = shares.clamp(max=min(most, self.calibration.ceiling)).topk(min(_RUNNERS_UP, len(labels)))
        pairs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        return [(labels[at], chance) for at, chance in pairs if chance >= LEAST_OFFERED]

    def _evidence(self, document: DocumentFeatures, spans: Spans, label: str) -> range:
        """The word that most favours the label: one of its name, of the answer, or with a high weight."""
        number = self.format.stock.index(label)
        buckets = [bucket(document.tokens[at].stem) for at in document.candidates]
        learned = (self.weights[buckets, number] - self.weights[buckets].mean(1)) * self.idf[buckets]
        favour = (
            learned + self.name_stems[number, buckets] + 0.5 * torch.tensor(answer_shares(document, spans))
        )
        favour -= 100 * torch.tensor([at in document.hidden for at in document.candidates])
        at = document.candidates[int(favour.argmax())]
        return range(at, at + 1)


def _fit(
    features: Float[Tensor, "document feature"],
    signals: Float[Tensor, "document option signal"],
    trust: Float[Tensor, " signal"],
    bias: Float[Tensor, " option"],
    targets: Float[Tensor, "document option"],
    folds: Int[Tensor, " document"],
) -> tuple[Tensor, Tensor, Tensor]:
    """The trust, weights and bias of a model without each fold, and last of one with them all."""
    n_models = N_FOLDS + 1
    seen = folds[:, None] != torch.arange(n_models)
    # The best weights lie in the span of the examples, which has far fewer dimensions than their features.
    axes = features[:0]
    if len(features):
        axes = torch.from_numpy(
            randomized_svd(features.numpy(), min(_AXES, len(features)), n_iter=1, random_state=0)[2]
        )
    points = features @ axes.T

    def whole(moves: Tensor, weights: Tensor, shifts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return (
            trust[:, None] + _TRUST_SCALE * trust[:, None].abs() * moves,
            weights,
            bias[:, None] + _BIAS_SCALE * shifts,
        )

    def loss(*parts: Tensor) -> Tensor:
        likelihoods = (_logits(points, signals, *whole(*parts)).log_softmax(1) * targets[..., None]).sum(1)
        return -(likelihoods * seen).sum()

    shapes = trust.shape, (len(axes), len(bias)), bias.shape
    trusts, weights, biases = whole(
        *minimise(loss, [torch.zeros(*shape, n_models) for shape in shapes], _PENALTY)
    )
    return trusts, torch.tensordot(axes.T, weights, 1), biases


def _consensus(
    features: Float[Tensor, "document feature"], odds: Float[Tensor, " document"]
) -> tuple[Float[Tensor, " feature_plus_two"], Float[Tensor, " document"]]:
    """How far the reader's log-odds for similar texts lie above those for each text, by ridge regression.

    Relevance goes by topic, so this evens out the reader's slips. It returns the weights of the features, of
    a text's own odds and of 1; and each document's value when it is left out.
    """
    centre, mean, share = features.mean(0), odds.mean(), len(odds) / (len(odds) + _HALF_CONSENSUS)
    inverse = torch.linalg.inv((features - centre) @ (features - centre).T + _RIDGE * torch.eye(len(odds)))
    duals = inverse @ (odds - mean)
    weights = (features - centre).T @ duals
    rest = torch.stack([-torch.ones(()), mean - centre @ weights])
    return share * torch.cat([weights, rest]), -share * duals / inverse.diagonal()


def _logits(features: Tensor, signals: Tensor, trust: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
    return torch.add(signals @ trust + bias, torch.tensordot(features, weights, 1))


def _features(read: Read, idf: Float[Tensor, " bucket"]) -> Float[Tensor, "document feature"]:
    stems, (text, answer) = normalize(read.stems * idf, dim=2), read.vectors.unbind(1)
    return torch.cat(
        [norm * part for norm, part in zip(_NORMS, (stems[:, 0], text, stems[:, 1], answer), strict=True)], 1
    )


def rarity(read: Read) -> Float[Tensor, " bucket"]:
    return ((1 + len(read.stems)) / (1 + (read.stems[:, 0] > 0).sum(0))).log().add(0.5)


def means(signals: Float[Tensor, "document option signal"]) -> Float[Tensor, "option signal"]:
    """A name that is near every text is vague, but one that answers often hold is of a common label."""
    return signals.sum(0) / (len(signals) + _FEW_DOCUMENTS)


def _support(
    read: Read, signals: Tensor, question: Question, encoder: EncoderSettings, device: torch.device
) -> Support:
    answered = torch.tensor([sum(probability for _, probability in spans) for spans in read.answers])
    asked = read.vectors[:, 0] @ text_vectors([question.text], encoder, device)[0]
    return Support.of(signals[:, :-1], answered.float(), asked)


def _proposals(scores: Float[Tensor, " option"], format: CellFormat) -> list[tuple[str, tuple[float, ...]]]:
    """The best label, or the best few where a cell may have several, each with the signals to calibrate."""
    chances = scores.softmax(0)
    best = chances[:-1].topk(min(_MOST_LABELS_A_CELL if format.separator else 1, len(format.stock)))
    logits = best.values.logit(1e-6).tolist()
    return [
        (format.stock[at], (logit, logit * (rank > 0), float(rank > 0), 1.0))
        for rank, (at, logit) in enumerate(zip(best.indices.tolist(), logits, strict=True))
    ]
