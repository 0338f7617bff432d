"""How much of the text around a chosen word goes into the cell: a word more at a time, on each side."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.columns.documents import DocumentFeatures
from profinder.columns.matrices import FeatureIndex, FeatureMatrix, FeatureRows, fit_logistic
from profinder.columns.question import Spans
from profinder.text.english.tokens import Token, shape

_PENALTY, _VECTOR_NORM = 1.0, 1.5
_MAX_TOKENS_A_SIDE = 16

_MOST_READER_ODDS = 1.0  # In logits. With more, a few typed cells could not teach the user's own extents.
_LEANINGS = {"completes a name": 3.0, "enters a clause": -3.0, "leaves a name": -1.0}  # In logits too.
_RELATIVES = ("who", "whom", "whose", "which", "that")

Head = tuple[DocumentFeatures, Spans, int]
"""A document, the reader's answers in it, and the chosen word."""
Step = tuple[DocumentFeatures, Spans, int, int]
"""A `Head`, and a token that the span around its word might take in next."""


@dataclass(frozen=True, eq=False)
class SpanModel:
    """A logistic regression of whether a span takes in the next token. It starts from the reader's odds."""

    index: FeatureIndex
    weights: Float[Tensor, "width 1"]

    @classmethod
    def fit(cls, typed: Sequence[tuple[Head, range]], device: torch.device) -> "SpanModel | None":
        """Learns from typed values: the word of each that would be chosen, and its tokens."""
        steps = [
            ((document, spans, head, at), at in tokens)
            for (document, spans, head), tokens in typed
            for at in range(tokens.start - 1, tokens.stop + 1)
            if at != head and at in document.sentences[head]
        ]
        if not steps:
            return None
        rows = _feature_rows([step for step, _ in steps])
        matrix = FeatureMatrix(rows, index := FeatureIndex.of(rows), device, _VECTOR_NORM)
        taken = torch.tensor([[float(is_taken)] for _, is_taken in steps], device=device)
        offsets = _starting_odds([step for step, _ in steps]).to(device)
        weights = fit_logistic(matrix, taken, taken.new_zeros(matrix.width, 1), _PENALTY, offsets)
        return cls(index, weights.cpu())


def widen(heads: Sequence[Head], model: SpanModel | None, device: torch.device) -> list[range]:
    """The tokens of the span around each chosen word. With no model they are the reader's."""
    sentences = [document.sentences[head] for document, _, head in heads]
    edges = {(n, side): head for n, (*_, head) in enumerate(heads) for side in (-1, 1)}
    growing = list(edges)
    for _ in range(_MAX_TOKENS_A_SIDE):
        growing = [(n, side) for n, side in growing if edges[n, side] + side in sentences[n]]
        if not growing:
            break
        steps = [(*heads[n], edges[n, side] + side) for n, side in growing]
        scores = _starting_odds(steps) if model else _reader_odds(steps)
        if model:
            scores += (
                FeatureMatrix(_feature_rows(steps), model.index, device, _VECTOR_NORM) @ model.weights
            ).cpu()
        growing = [edge for edge, score in zip(growing, scores[:, 0].tolist(), strict=True) if score > 0]
        edges |= {(n, side): edges[n, side] + side for n, side in growing}
    return [
        document.with_whole_initials(_trim(document.tokens, edges[n, -1], head, edges[n, 1]))
        for n, (document, _, head) in enumerate(heads)
    ]


def _starting_odds(steps: Sequence[Step]) -> Float[Tensor, "step 1"]:
    """The reader's odds, with a leaning towards whole names and against clauses."""
    leanings = [[_LEANINGS.get(_boundary(document, head, at), 0.0)] for document, _, head, at in steps]
    return _reader_odds(steps) + torch.tensor(leanings)


def _boundary(document: DocumentFeatures, head: int, at: int) -> str:
    """What a span does to the text's names and clauses, if it grows from the head to take in this token."""
    name, edge = document.names.get(at), at - (1 if at > head else -1)
    if name and edge in name:
        return "completes a name"
    if not name and (at in document.verbs or document.tokens[at].text.lower() in _RELATIVES):
        return "enters a clause"
    is_one_value = any(at in run and edge in run for _, run in document.values)
    return "leaves a name" if edge in document.names.get(head, ()) and not is_one_value else ""


def _reader_odds(steps: Sequence[Step]) -> Float[Tensor, "step 1"]:
    """The log-odds that an answer with the chosen word has the token too, or 0 if none has that word."""
    sums = [
        [
            sum(p for run, p in spans if head in run and (at in run) == is_in) + 1e-12
            for is_in in (True, False)
        ]
        for _, spans, head, at in steps
    ]
    inside, outside = torch.tensor(sums).log().T
    return torch.clamp(inside - outside, -_MOST_READER_ODDS, _MOST_READER_ODDS)[:, None]


def _trim(tokens: Sequence[Token], first: int, head: int, last: int) -> range:
    """The span, made to start with a word, end with a content word, and have no bracket without its pair."""
    while first < head and not tokens[first].is_word and tokens[first].text not in "$\u00a3\u20ac":
        first += 1
    while last > head and not _can_end(tokens[last]):
        last -= 1
    unpaired = list[int]()
    for at in range(first, last + 1):
        if tokens[at].text == ")" and unpaired and tokens[unpaired[-1]].text == "(":
            unpaired.pop()
        elif tokens[at].text in "()":
            unpaired.append(at)
    if not unpaired:
        return range(first, last + 1)
    if tokens[unpaired[-1]].text == "(" and last + 1 < len(tokens) and tokens[last + 1].text == ")":
        unpaired.pop()
        if not unpaired:
            return range(first, last + 2)
    at = unpaired[0]
    return _trim(tokens, at + 1, head, last) if at < head else _trim(tokens, first, head, at - 1)


def _can_end(token: Token) -> bool:
    is_capital_letter = len(token.text) == 1 and token.text.isupper()  # As in "vitamin A".
    return token.is_content or token.text == "%" or is_capital_letter


def _feature_rows(steps: Sequence[Step]) -> FeatureRows:
    blank = torch.zeros_like(steps[0][0].words.vectors[0])
    vectors = [doc.words.vectors[doc.rows[at]] if at in doc.rows else blank for doc, *_, at in steps]
    return FeatureRows.of([_features(doc, head, at) for doc, _, head, at in steps], torch.stack(vectors))


def _features(document: DocumentFeatures, head: int, at: int) -> list[str]:
    side, tokens = 1 if at > head else -1, document.tokens
    new, edge = tokens[at], tokens[at - side]
    beyond = tokens[at + side] if at + side in document.sentences[head] else new._replace(text="", stem="")
    is_joined = new.start == edge.end or new.end == edge.start
    kinds = [shape(t.text) if t.text and t.is_content else t.stem for t in (edge, new, beyond)]
    on_either_side = [
        f"kind {kinds[1]}",
        f"boundary {_boundary(document, head, at)}",
        f"joined {is_joined} {new.is_word}",
        f"phrase {at in document.phrases.get(head, ())} {new.is_content}",
    ]
    names = [
        "any", f"new {new.stem}", f"edge {edge.stem}", f"beyond {beyond.stem}", f"{new.stem} {beyond.stem}",
        f"{edge.stem} {new.stem}", f"kinds {kinds[:2]}", f"next kinds {kinds[1:]}", f"end {new.text[-2:]}",
        f"argument {at in document.entities} {at - side in document.entities} {new.is_content}",
        f"content {edge.is_content} {new.is_content}", f"distance {min(abs(at - head), 4)}",
    ]  # fmt: skip
    return [f"{side} {name}" for name in names + on_either_side] + on_either_side
