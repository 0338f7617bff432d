"""Cuts a stretch of text into pieces: plain, an event's trigger, or a slot's filler."""

from collections.abc import Iterable
from typing import NamedTuple

TRIGGER = ("start", "end", "event")
FILLER = ("head_start", "head_end", "start", "end", "slot")
"""The columns of the clauses and of the arguments that `pieces` takes rows of."""


class Piece(NamedTuple):
    """`member` is an event's or a slot's id, or "" for plain text."""

    text: str
    member: str = ""


def pieces(
    text: str,
    origin: int,
    triggers: Iterable[tuple[int, int, str]],
    fillers: Iterable[tuple[int, int, int, int, str]],
) -> list[Piece]:
    """Phrases nest, and highlights can't. So triggers claim their characters first, then heads, and
    then each head grows over as much of its phrase as is still free. `text` starts at the offset `origin`."""
    taken = bytearray(len(text))

    def claim(start: int, end: int) -> bool:
        free = start >= 0 and end <= len(text) and taken.find(1, start, end) < 0
        if free:
            taken[start:end] = b"\1" * (end - start)
        return free

    marks = [(a - origin, b - origin, event) for a, b, event in triggers if claim(a - origin, b - origin)]
    heads = [filler for filler in fillers if claim(filler[0] - origin, filler[1] - origin)]
    for start, end, first, last, slot in sorted(heads, key=lambda filler: filler[3] - filler[2]):
        start, end, first, last = start - origin, end - origin, max(first - origin, 0), last - origin
        first = max(first, taken.rfind(1, first, start) + 1)
        last = last if (blocked := taken.find(1, end, last)) < 0 else blocked
        start, end = start - len(text[first:start].lstrip()), end + len(text[end:last].rstrip())
        taken[start:end] = b"\1" * (end - start)
        marks.append((start, end, slot))

    found, at = [], 0
    for start, end, member in sorted(marks):
        if at < start:
            found.append(Piece(text[at:start]))
        found.append(Piece(text[start:end], member))
        at = end
    return [*found, Piece(text[at:])] if at < len(text) else found
