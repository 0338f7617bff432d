"""How much of the text around a chosen word goes into the cell: a word more at a time, on each side."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn import functional

from profinder.filling.linear import Design, Rows, Space, minimise
from profinder.filling.page import Page, shape

_PENALTY, _LENGTH = 1.0, 1.5
_MOST = 16  # Tokens on a side.

Step = tuple[Page, int, int]
"""From the chosen word, on to this token."""


@dataclass(frozen=True, eq=False)
class Extent:
    space: Space
    weights: Float[Tensor, "size 1"]

    @classmethod
    def learn(cls, typed: Sequence[tuple[Page, int, range]], device: torch.device) -> "Extent | None":
        """From typed values' tokens, each with the word that would be chosen."""
        steps = [
            ((page, head, at), at in tokens)
            for page, head, tokens in typed
            for at in range(tokens.start - 1, tokens.stop + 1)
            if at != head and at in page.sentences[head]
        ]
        if not steps:
            return None
        rows = _rows([step for step, _ in steps])
        design = Design(rows, space := Space.of(rows), device, _LENGTH)
        taken = torch.tensor([[float(own)] for _, own in steps], device=device)
        [weights] = minimise(
            lambda own: functional.binary_cross_entropy_with_logits(design @ own, taken, reduction="sum"),
            [torch.zeros(space.size, 1, device=device)],
            _PENALTY,
        )
        return cls(space, weights.cpu())

    def around(self, heads: Sequence[tuple[Page, int]], device: torch.device) -> list[range]:
        edges = {(number, side): head for number, (_, head) in enumerate(heads) for side in (-1, 1)}
        growing = list(edges)
        for _ in range(_MOST):
            growing = [(n, side) for n, side in growing if edges[n, side] + side in _sentence(*heads[n])]
            if not growing:
                break
            rows = _rows([(*heads[number], edges[number, side] + side) for number, side in growing])
            scores = (Design(rows, self.space, device, _LENGTH) @ self.weights)[:, 0].tolist()
            growing = [own for own, score in zip(growing, scores, strict=True) if score > 0]
            edges |= {(number, side): edges[number, side] + side for number, side in growing}
        return [_tidied(page, edges[n, -1], head, edges[n, 1]) for n, (page, head) in enumerate(heads)]


def _sentence(page: Page, head: int) -> range:
    return page.sentences[head]


def _tidied(page: Page, first: int, head: int, last: int) -> range:
    """It starts with a word, ends with a content word, and closes the bracket that it opens."""
    tokens = page.tokens
    while first < head and not tokens[first].is_word and tokens[first].text not in "$\u00a3\u20ac":
        first += 1
    while (
        last > head
        and not tokens[last].is_content
        and tokens[last].text != "%"
        and not _is_letter(page, last)
    ):
        last -= 1
    inside = [own.text for own in tokens[first : last + 1]]
    is_open = inside.count("(") > inside.count(")") and [own.text for own in tokens[last + 1 : last + 2]] == [
        ")"
    ]
    return range(first, last + 1 + is_open)


def _is_letter(page: Page, at: int) -> bool:
    """As in "vitamin A"."""
    return len(page.tokens[at].text) == 1 and page.tokens[at].text.isupper()


def _rows(steps: Sequence[Step]) -> Rows:
    blank = torch.zeros_like(steps[0][0].words.vectors[0])
    vectors = [page.words.vectors[page.rows[at]] if at in page.rows else blank for page, _, at in steps]
    return Rows.of([_features(*step) for step in steps], torch.stack(vectors))


def _features(page: Page, head: int, at: int) -> list[str]:
    side = 1 if at > head else -1
    new, edge = page.tokens[at], page.tokens[at - side]
    beyond = page.tokens[at + side] if at + side in page.sentences[head] else new._replace(text="", stem="")
    is_joined, in_phrase = new.start == edge.end or new.end == edge.start, at in page.phrases.get(head, ())
    kinds = [shape(own.text) if own.text and own.is_content else own.stem for own in (edge, new, beyond)]
    names = [
        "any", f"new {new.stem}", f"edge {edge.stem}", f"beyond {beyond.stem}", f"{new.stem} {beyond.stem}",
        f"{edge.stem} {new.stem}", f"kind {kinds[1]}", f"kinds {kinds[:2]}", f"next kinds {kinds[1:]}",
        f"joined {is_joined} {new.is_word}", f"phrase {in_phrase} {new.is_content}", f"end {new.text[-2:]}",
        f"argument {at in page.entities} {at - side in page.entities} {new.is_content}",
        f"content {edge.is_content} {new.is_content}", f"distance {min(abs(at - head), 4)}",
    ]  # fmt: skip
    return [f"{side} {own}" for own in names] + names[6:7] + names[9:11]
