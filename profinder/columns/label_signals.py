"""Documents as a classifier sees them, and how well each label fits each before any cell is typed.

| signal | of a label |
| --- | --- |
| text, answer | The cosine of its name with the text, and with the reader's answer |
| text's stems, answer's stems | The share of its words that each has |
| induced | Whether the column's facts give it |
| as an answer | The cosine of the question and its name with the text |
| all words, best word, answer's word | How near the text's words come to its own: on average, and at best |

For yes or no, the first three are the reader's log-odds, and whether the text has the event or lacks it.
A screen's fourth is its consensus.

Saved columns have a weight for each signal, so add new ones at the end.
"""

import functools
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from profinder.columns import hints, readers
from profinder.columns.documents import DocumentFeatures
from profinder.columns.excerpts import excerpts, question_vectors
from profinder.columns.labels import opposite_labels
from profinder.columns.question import Question, Spans
from profinder.columns.signals import UNRELATED
from profinder.features.contextual import text_vectors
from profinder.settings.model import EncoderSettings
from profinder.text.english.asked import is_a, singular
from profinder.text.english.discourse import SAYING
from profinder.text.english.questions import plain, question_for
from profinder.text.english.tokens import tokenise

LABEL_SIGNALS = (
    "text", "answer", "text's stems", "answer's stems", "induced", "as an answer", "all words", "best word",
    "answer's word",
)  # fmt: skip
_BUCKETS = 8192  # Stems are hashed into so many features.
_IS_DENIAL = re.compile(r"(?i)\b(no[nt]?|without|lack|fail\w*)\b")
_IS_A = 0.4  # How far above `UNRELATED` the cosine of a hyponym counts as being.


class Read(NamedTuple):
    """`stems` are weights by bucket, of the text and of its answer. `left_out` tokens don't count."""

    documents: Sequence[DocumentFeatures]
    left_out: list[set[int]]
    answers: list[Spans]
    stems: Float[Tensor, "document 2 bucket"]
    vectors: Float[Tensor, "document 2 hidden"]
    yes: Float[Tensor, "document 3"]
    induced: list[str | None]

    @classmethod
    def of(
        cls,
        documents: Sequence[DocumentFeatures],
        question: Question,
        encoder: EncoderSettings,
        device: torch.device,
    ) -> Self:
        documents, yes = question.seen(documents), torch.zeros(len(documents), 3)
        passages = excerpts(question.text, documents, device)
        answers = (question._replace(reader=None) if is_polar(question) else question).spans(
            documents, passages, device
        )
        if question.reader and is_polar(question):
            asked = _as_yes_no(question)
            odds, events = (
                readers.log_odds_of_yes(question.reader, asked.text, passages, device),
                hints.happened(asked, documents),
            )
            yes = torch.tensor(
                [(x, max(event, 0), min(event, 0)) for x, event in zip(odds, events, strict=True)]
            )
        plain_labels = (plain(label) for label in question.spec.labels if not _IS_DENIAL.search(label))
        named = {token.stem for label in plain_labels for token in tokenise(label) if token.is_content}
        denied = [_denied(d, named) | _sources(d, named, question) for d in documents]
        left_out = [document.hidden | tokens for document, tokens in zip(documents, denied, strict=True)]
        stems, quotes = np.zeros((len(documents), 2, _BUCKETS), np.float32), []
        for row, document in enumerate(documents):
            answers[row] = spans = [(run, p) for run, p in answers[row] if denied[row].isdisjoint(run)]
            for at, share in zip(document.candidates, answer_shares(document, spans), strict=True):
                if at not in left_out[row]:
                    place = row, slice(None), bucket(document.tokens[at].stem)
                    stems[place] = np.maximum(stems[place], (_earliness(document, at), share))
            quotes.append(document.quote(spans[0][0]).lower() if spans else "")
        texts = list(map(_without, documents, denied))
        vectors = torch.stack([text_vectors(part, encoder, device) for part in (texts, quotes)], 1)
        induced = hints.induced_labels(question.spec, documents)
        return cls(documents, left_out, answers, torch.from_numpy(stems), vectors, yes, induced)


def is_polar(question: Question) -> bool:
    """Whether it is answered by yes or no, as a choice between "fatal" and "non-fatal" can be."""
    return question.spec.type == "yes_no" or bool(opposite_labels(question.spec.labels))


def _as_yes_no(question: Question) -> Question:
    if question.spec.type == "yes_no":
        return question
    return question._replace(
        spec=question.spec.changed(question=question_for(opposite_labels(question.spec.labels)[0], "yes_no"))
    )


def _denied(document: DocumentFeatures, stems: Collection[str]) -> set[int]:
    """The labels' words that the text denies, as in "not caused by a fire"."""
    if not stems:
        return set()
    negated = {at for at, holder in document.holders.items() if holder.is_negated}
    negated |= {argument.trigger for argument in document.arguments if argument.is_negated}
    return {at for at in negated | document.after_no if document.tokens[at].stem in stems}


def _sources(document: DocumentFeatures, stems: Collection[str], question: Question) -> set[int]:
    """The labels' words that only say who tells the story, as in "police said".

    Unless the question asks for someone, no other use of such a word counts either.
    """
    speakers = () if question.asked.verb in SAYING else document.speakers
    found = {one.head for one in speakers if document.tokens[one.head].stem in stems}
    if question.asked.sort == "actor":
        return found
    quoted = {document.tokens[at].stem for at in found}
    return {at for at in document.candidates if document.tokens[at].stem in quoted}


def _without(document: DocumentFeatures, tokens: Collection[int]) -> str:
    text = document.passage
    for start, end, *_ in map(document.tokens.__getitem__, tokens):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def label_signals(
    read: Read,
    labels: Sequence[str],
    names: Tensor,
    name_stems: Tensor,
    idf: Tensor,
    question: Question,
    device: torch.device,
) -> Float[Tensor, "document option signal"]:
    """`names` and `name_stems` are the labels' vectors and stems. The empty cell, last, has zeros."""
    signals = torch.zeros(len(read.stems), len(names) + 1, len(LABEL_SIGNALS))
    sides = ["yes", "no", *labels[2:]][: len(labels)] if question.spec.type == "yes_no" else labels
    signals[:, :-1, LABEL_SIGNALS.index("induced")] = torch.tensor(
        [[label == induced for label in sides] for induced in read.induced]
    )
    if is_polar(question):
        signals[:, 0, :3] = read.yes
        return signals
    weights, encoder, wordings = name_stems * idf, read.documents[0].encoder, wordings_of(labels, question)
    shares = weights / weights.sum(1, keepdim=True).clamp(min=1e-6).sqrt() / idf.max().sqrt()
    signals[:, :-1, :4] = torch.cat([read.vectors @ names.T, read.stems @ shares.T], 1).transpose(1, 2)
    if encoder.name:
        as_answers = text_vectors([f"{question.text} {wording}" for wording in wordings], encoder, device)
        words = [question_vectors(wording, encoder, device) for wording in wordings]
        first = LABEL_SIGNALS.index("as an answer")
        signals[:, :-1, first] = read.vectors[:, 0] @ as_answers.T
        signals[:, :-1, first + 1 :] = _word_matches(read, words)
    return signals


def _word_matches(read: Read, words: Sequence[Mapping[str, Tensor]]) -> Float[Tensor, "document label 3"]:
    """A word also matches one that it is a sort of, as "van" does "vehicle"."""
    every, sizes = (
        torch.stack([vector for of_label in words for vector in of_label.values()]),
        torch.tensor(list(map(len, words))),
    )
    nouns, best = (
        [singular(word) for of_label in words for word in of_label],
        torch.zeros(len(read.documents), 2, len(every)),
    )

    @functools.cache
    def sorts(noun: str | None) -> Float[Tensor, " word"]:
        return _IS_A * torch.tensor([bool(noun and wanted and is_a(noun, wanted)) for wanted in nouns])

    for row, (document, spans) in enumerate(zip(read.documents, read.answers, strict=True)):
        if document.candidates:
            early = [_earliness(document, at) * (at not in read.left_out[row]) for at in document.candidates]
            weights = torch.tensor([early, answer_shares(document, spans)])
            floors = torch.stack(
                [sorts(singular(document.tokens[at].text.lower())) for at in document.candidates]
            )
            best[row] = (
                weights[..., None] * torch.maximum(document.unit_vectors @ every.T - UNRELATED, floors)
            ).amax(1)
    by_label = [
        torch.stack([part[:, 0].mean(1), *part.amax(2).T], 1) for part in best.split(sizes.tolist(), 2)
    ]
    return torch.stack(by_label, 1)


def answer_shares(document: DocumentFeatures, spans: Spans) -> list[float]:
    """Each candidate's probability of being in the answer, given that there is one."""
    total = sum(probability for _, probability in spans) or 1
    shares = [0.0] * len(document.tokens)
    for run, probability in spans:
        for at in run:
            shares[at] += probability / total
    return [shares[at] for at in document.candidates]


def _earliness(document: DocumentFeatures, at: int) -> float:
    return 0.4 + 0.6 / (1 + (max(document.tokens[at].start - document.start, 0) / 400) ** 2)


def wordings_of(labels: Sequence[str], question: Question) -> list[str]:
    described = question.spec.labels if isinstance(question.spec.labels, dict) else {}
    return [wording(label, described.get(label, "")) for label in labels]


def wording(label: str, description: str) -> str:
    name = re.sub(r"\s*([,/])\s*", r"\1 ", plain(label)) or label
    return f"{name}: {description}" if description else name


def stems_of(wordings: Sequence[str]) -> Float[Tensor, "label bucket"]:
    stems = torch.zeros(len(wordings), _BUCKETS)
    for row, text in enumerate(wordings):
        stems[row, [bucket(token.stem) for token in tokenise(text) if token.is_content]] = 1
    return stems


def bucket(stem: str) -> int:
    return zlib.crc32(stem.encode(errors="replace")) % _BUCKETS
