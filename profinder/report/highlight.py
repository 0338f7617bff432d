"""Cuts a stretch of text into pieces: plain, an event's trigger, or a slot's filler."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from profinder.text.clause import Span
from profinder.extraction.assignments import Mention


class Piece(NamedTuple):
    """`member` is an event's or a slot's id, or "" for plain text."""

    text: str
    member: str = ""


def pieces(text: str, span: Span, mentions: Sequence[Mention]) -> list[Piece]:
    """Phrases nest, and highlights can't. So triggers claim their characters first, then heads, and
    then each head grows over as much of its phrase as is still free."""
    start, end = span
    owner: list[tuple[str, Span] | None] = [None] * (end - start)

    def claim(member: str, word: Span) -> bool:
        free = start <= word[0] and word[1] <= end and not any(owner[word[0] - start : word[1] - start])
        if free:
            owner[word[0] - start : word[1] - start] = [(member, word)] * (word[1] - word[0])
        return free

    for mention in mentions:
        claim(mention.event, mention.clause.trigger)
    fillers = [f for mention in mentions for f in mention.fillers if claim(f.slot, f.argument.head)]
    for filler in sorted(fillers, key=lambda f: f.argument.phrase[1] - f.argument.phrase[0]):
        head, (first, last) = filler.argument.head, filler.argument.phrase
        for outwards in (range(head[0] - 1, max(first, start) - 1, -1), range(head[1], min(last, end))):
            taken = []
            for at in outwards:
                if owner[at - start]:
                    break
                taken.append(at)
            while taken and text[taken[-1]].isspace():
                taken.pop()
            for at in taken:
                owner[at - start] = filler.slot, head

    found, at = [], start
    for claimed, run in groupby(owner):
        length = len(list(run))
        found.append(Piece(text[at : at + length], claimed[0] if claimed else ""))
        at += length
    return found
