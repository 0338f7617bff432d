"""The frames, as plain text for a terminal."""

import re
from collections.abc import Sequence

from profinder.table.table import Table
from profinder.trained.description import Event, Slot, readable

_SLOTS, _WORDS = 3, 4
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def summary(table: Table) -> str:
    """Each frame's columns, its outline, in order, and its commonest slots."""
    lines, trained = [], table.trained
    for frame in sorted(trained.content_frames, key=lambda frame: -frame.share):
        lines += ["", f"{frame.id}  {frame.name}  ({frame.share:.0%} of clauses)"]
        if trained.kinds_of(frame.id):
            lines.append(f"  columns        {', '.join(list(table.shown(frame.id).columns)[1:])}")
        for event in map({event.id: event for event in frame.events}.__getitem__, frame.outline):
            if event.words:
                lines.append(f"  event {event.id:<8} {_some(list(event.words), _WORDS + 2)}{_vote(event)}")
        for slot in sorted(frame.slots, key=lambda slot: -slot.count)[:_SLOTS]:
            if slot.words:
                words, caseframes = _some(list(slot.words), _WORDS), ", ".join(list(slot.caseframes)[:2])
                lines.append(f"  slot  {slot.id:<8} {words:<46} {caseframes}{_vote(slot)}".rstrip())
    if len(kinds := trained.kinds) > 1 and not trained.frame_of_kind:
        lines += ["", "Kinds of document"]
        lines += [f"  {kind.id:<4} {kind.share:>4.0%}  {_some(kind.words, _WORDS + 2)}" for kind in kinds]
    return printable("\n".join(lines))


def printable(text: str) -> str:
    """The text without the control characters that a user's words may hold."""
    return _CONTROL.sub("\ufffd", text)


def _vote(member: Event | Slot) -> str:
    return f"  [{member.vote.name}, {member.vote.share:.0%}]" if member.vote else ""


def _some(symbols: Sequence[str], count: int) -> str:
    return ", ".join(map(readable, symbols[:count]))
