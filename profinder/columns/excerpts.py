"""Cuts a long text down to the sentences that bear on a question."""

from collections.abc import Collection, Sequence

import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import normalize

from profinder.columns.documents import DocumentFeatures
from profinder.features.contextual import word_vectors
from profinder.settings.model import EncoderSettings
from profinder.text.english.tokens import tokenise

SIZE = 600  # In characters.
_SPARED = 1.5  # A text that is only so much longer than an excerpt is read whole.
LONGEST_WHOLE = _SPARED * SIZE
_OPENING, _HAS_VALUE = 0.15, 0.3  # What being early, and having a value of the right type, add to a cosine.


def question_vectors(
    question: str, encoder: EncoderSettings, device: torch.device
) -> dict[str, Float[Tensor, " hidden"]]:
    """A unit vector for each of the question's content words, in lower case."""
    tokens = tokenise(question)
    tokens = [token for token in tokens if token.is_content] or tokens
    [vectors] = word_vectors(
        [(question, {token[:2]: (0, len(question)) for token in tokens})], encoder, device
    )
    return dict(zip((token.text.lower() for token in tokens), normalize(vectors.float(), dim=1), strict=True))


def excerpts(
    question: str,
    documents: Sequence[DocumentFeatures],
    device: torch.device,
    values: Sequence[Collection[int]] | None = None,
    size: int = SIZE,
) -> list[str]:
    """Each document's passage, with spaces in place of what is left out, so that its offsets hold.

    Of a long one, the first sentence stays, with those that are most like the question. `values` are each
    document's tokens that could answer it.
    """
    is_long = [len(" ".join(document.passage.split())) > _SPARED * size for document in documents]
    if not any(is_long):
        return [document.passage for document in documents]
    asked = torch.stack(list(question_vectors(question, documents[0].encoder, device).values()))
    return [
        _excerpt(document, asked, values[at] if values else (), size) if is_long[at] else document.passage
        for at, document in enumerate(documents)
    ]


def _excerpt(
    document: DocumentFeatures, asked: Float[Tensor, "word hidden"], values: Collection[int], size: int
) -> str:
    """A sentence scores by how near its words come to each of the question's, on average."""
    passage, cosines = document.passage, document.unit_vectors @ asked.T
    spans = {sentence: document.span(sentence) for sentence in dict.fromkeys(document.sentences)}
    lengths = {s: n for s, (a, b) in spans.items() if (n := len(" ".join(passage[a:b].split())))}
    scores, valued = {}, {document.sentences[at] for at in values}
    for rank, sentence in enumerate(lengths):
        rows = [document.rows[at] for at in sentence if at in document.rows]
        likeness = float(cosines[rows].amax(0).mean()) if rows else 0
        scores[sentence] = likeness + _OPENING / (1 + rank) + _HAS_VALUE * (sentence in valued)
    first, *others = lengths
    kept, room = [first], size - min(lengths[first], size // 2)
    for sentence in sorted(others, key=scores.__getitem__, reverse=True):
        if lengths[sentence] <= room or len(kept) == 1:
            kept.append(sentence)
            room -= lengths[sentence]
    excerpt = ""
    for start, end in sorted(map(spans.__getitem__, kept)):  # A text with no full stops is one huge sentence.
        excerpt = excerpt.ljust(start) + passage[start : min(end, start + 4 * size)]
    return excerpt
