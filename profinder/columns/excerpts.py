"""Cuts a long text down to the sentences that bear on a question."""

from collections.abc import Sequence

import torch
from torch.nn.functional import normalize

from profinder.columns.documents import DocumentFeatures
from profinder.features.contextual import word_vectors
from profinder.text.english.tokens import tokenise

_SIZE = 800  # In characters.
_OPENING = 0.15  # What being early adds to a sentence's cosine, at most.


def excerpts(question: str, documents: Sequence[DocumentFeatures], device: torch.device) -> list[str]:
    """Each document's passage if it is short, or else its first sentence and those most like the question."""
    passages = [" ".join(document.passage.split()) for document in documents]
    if all(len(passage) <= _SIZE for passage in passages):
        return passages
    tokens = tokenise(question)
    words = {token[:2]: (0, len(question)) for token in [t for t in tokens if t.is_content] or tokens}
    [asked] = word_vectors([(question, words)], documents[0].encoder, device)
    return [
        passage if len(passage) <= _SIZE else _excerpt(document, normalize(asked.float(), dim=1))
        for document, passage in zip(documents, passages, strict=True)
    ]


def _excerpt(document: DocumentFeatures, asked: torch.Tensor) -> str:
    """A sentence scores by how near its words come to each of the question's, on average."""
    sentences = {
        s: document.passage[slice(*document.span(s))].split() for s in dict.fromkeys(document.sentences)
    }
    texts = {sentence: " ".join(words)[:_SIZE] for sentence, words in sentences.items() if words}
    cosines, scores = normalize(document.words.vectors.float(), dim=1) @ asked.T, {}
    for rank, sentence in enumerate(texts):
        rows = [document.rows[at] for at in sentence if at in document.rows]
        scores[sentence] = (float(cosines[rows].amax(0).mean()) if rows else 0) + _OPENING / (1 + rank)
    first, *others = texts
    kept, room = [first], _SIZE - min(len(texts[first]), _SIZE // 2)
    for sentence in sorted(others, key=scores.__getitem__, reverse=True):
        if len(texts[sentence]) <= room or len(kept) == 1:
            kept.append(sentence)
            room -= len(texts[sentence])
    return " ".join(texts[sentence] for sentence in sorted(kept, key=lambda sentence: sentence.start))
