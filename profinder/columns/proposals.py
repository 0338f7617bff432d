"""From options' scores to the values that a cell might hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from profinder.columns.cell_format import CellFormat
from profinder.columns.documents import DocumentFeatures, Mention
from profinder.columns.options import OptionScores
from profinder.columns.question import Spans
from profinder.columns.spans import SpanModel, widen

_MAX_WORDS, _MOST_RIVALS = 24, 3
_MIN_RELATIVE_ODDS = 0.02  # Of the empty cell's odds, or in a cell of one value the best word's if higher.


@dataclass
class Proposal:
    """A value that a cell might hold.

    Attributes:
        odds: Against an empty cell.
        head: The token that leads to it, or None for a stock value that no word supports.
        signals: The inputs of the `Calibration`.
    """

    value: str
    odds: float
    head: int | None = None
    tokens: range = range(0)
    signals: tuple[float, ...] = ()


def propose(
    documents: Sequence[DocumentFeatures],
    scores: Sequence[OptionScores],
    answers: Sequence[Spans],
    format: CellFormat,
    spans: SpanModel | None,
    device: torch.device,
) -> list[list[Proposal]]:
    """Each document's proposals, best first. A `value` may be empty."""
    odds = [np.exp(row - row[-1]).clip(1e-30, 1e30) for row in scores]
    if format.is_closed or format.style:
        mentions = [format.mentions(document) for document in documents]
    else:
        heads = [
            (number, at)
            for number, document in enumerate(documents)
            for at in _likely_words(document, odds[number], is_list=bool(format.separator))
        ]
        phrases = widen([(documents[number], answers[number], at) for number, at in heads], spans, device)
        mentions = [{} for _ in documents]
        for (number, at), tokens in zip(heads, phrases, strict=True):
            document, name = documents[number], documents[number].names.get(at)
            # Typed cells may teach a shorter or a longer form, but no part of a headline.
            is_whole = name and (not spans or tokens == name or document.quote(name).isupper())
            whole = document.whole_name(at) if name and is_whole and format.is_name else None
            whole = whole or document.with_whole_values(tokens)
            mentions[number][at] = Mention(format.spell(document, whole), whole)
    return [_pool(*row, format) for row in zip(documents, odds, mentions, strict=True)]


def _likely_words(document: DocumentFeatures, odds: OptionScores, *, is_list: bool) -> list[int]:
    words = odds[: len(document.candidates)]
    least = _MIN_RELATIVE_ODDS * (1 if is_list else max(words.max(initial=0), 1))
    best = np.argsort(-words, kind="stable")[:_MAX_WORDS]
    return [document.candidates[row] for row in best if words[row] >= least or row == best[0]]


def _pool(
    document: DocumentFeatures, odds: OptionScores, mentions: dict[int, Mention], format: CellFormat
) -> list[Proposal]:
    """One proposal for each distinct value, with the summed odds of the options that give it.

    A value that the column can't hold, such as a range, still competes. If it wins the cell stays empty, and
    doesn't take the text's next best number.
    """
    options = [Proposal(m.cell, float(odds[document.rows[at]]), at, m.tokens) for at, m in mentions.items()]
    options.sort(key=lambda option: -option.odds)
    options += map(Proposal, format.stock, odds[len(document.candidates) : -1].tolist())
    proposals, is_text = list[Proposal](), not format.style
    for new in options:
        same = (p for p in proposals if p.value == new.value or (is_text and _corefer(document, p, new)))
        if new.value and (known := next(same, None)):
            known.odds += new.odds
        else:
            proposals.append(new)
    proposals.sort(key=lambda proposal: -proposal.odds)
    total = 1 + sum(proposal.odds for proposal in proposals)
    for rank, proposal in enumerate(proposals):
        against_all = math.log(proposal.odds / max(total - proposal.odds, 1))
        proposal.signals = (against_all, math.log(proposal.odds), float(rank > 0), 1.0)
    return proposals if format.separator else proposals[:_MOST_RIVALS]


def _corefer(document: DocumentFeatures, known: Proposal, new: Proposal) -> bool:
    """Whether two phrases overlap, or the first has the second's head word, or they are one entity."""
    if known.head is None or new.head is None:
        return False
    return (
        (known.tokens.start < new.tokens.stop and new.tokens.start < known.tokens.stop)
        or any(document.tokens[at].stem == document.tokens[new.head].stem for at in known.tokens)
        or document.entities.get(known.head, -1) == document.entities.get(new.head, -2)
    )
