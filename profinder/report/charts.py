"""The geometry of the report's drawings. The template turns it into SVG, and escapes the text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from profinder.extraction.description import Event, Frame, Slot, readable
from profinder.learning.checkpoint import Step

NODE_WIDTH, NODE_HEIGHT = 170, 74
_GAP, _ROW_GAP, _MARGIN, _IN_A_ROW = 64, 44, 84, 4


class Node(NamedTuple):
    """At its top left corner."""

    x: float
    y: float
    event: Event
    lines: list[str]


class Label(NamedTuple):
    x: float
    y: float
    text: str


class Script(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    arrows: list[str]
    labels: list[Label]


def script(frame: Frame) -> Script:
    """The outline from start to end. An arrow has the share of documents that tell its two events so."""
    events = {event.id: event for event in frame.events}
    nodes = [
        Node(
            _MARGIN + at % _IN_A_ROW * (NODE_WIDTH + _GAP),
            4 + at // _IN_A_ROW * (NODE_HEIGHT + _ROW_GAP),
            events[own],
            _lines(events[own]),
        )
        for at, own in enumerate(frame.outline)
    ]
    first, last, middle = nodes[0], nodes[-1], NODE_HEIGHT / 2
    end = last.x + NODE_WIDTH
    arrows = [f"M{first.x - 40},{first.y + middle} h38", f"M{end},{last.y + middle} h38"]
    labels = [Label(first.x - 60, first.y + middle + 4, "start"), Label(end + 56, last.y + middle + 4, "end")]
    for source, target in pairwise(nodes):
        if source.y == target.y:
            arrows.append(f"M{source.x + NODE_WIDTH},{source.y + middle} H{target.x - 2}")
            x, y = target.x - _GAP / 2, source.y + middle
        else:
            x, y = (source.x + target.x + NODE_WIDTH) / 2, target.y - _ROW_GAP / 2
            bend = f"V{y} H{target.x + NODE_WIDTH / 2} V{target.y - 2}"
            arrows.append(f"M{source.x + NODE_WIDTH / 2},{source.y + NODE_HEIGHT} {bend}")
        if (share := source.event.precedes.get(target.event.id)) is not None:
            labels.append(Label(x, y - 7, f"{share:.0%}"))
    width = max(node.x for node in nodes) + NODE_WIDTH + _MARGIN
    return Script(width, last.y + NODE_HEIGHT + 4, nodes, arrows, labels)


def _lines(event: Event) -> list[str]:
    lines = [
        event.name,
        ", ".join(readable(word) for word in event.words if readable(word) not in event.name),
    ]
    return [_fitted(line, size) for line, size in zip(lines, (21, 26), strict=True)]


def _fitted(line: str, size: int) -> str:
    """A list loses whole words, and a long name its end."""
    if len(line) <= size:
        return line
    return line[:size].rpartition(",")[0] or line[: size - 1] + "\u2026"


class Branch(NamedTuple):
    """One member, or the parts that growth or a split made of it."""

    member: Event | Slot | None
    parts: list["Branch"]


def hierarchy(members: Sequence[Event | Slot], depth: int = 0) -> list[Branch]:
    """What an edit has brought into the frame has no lineage there."""
    groups: dict[int | str, list[Event | Slot]] = {}
    for member in members:
        groups.setdefault(member.lineage[depth] if member.lineage else member.id, []).append(member)
    branches = []
    for group in groups.values():
        if len(group) == 1:
            branches.append(Branch(group[0], []))
        else:
            parts = hierarchy(group, depth + 1)
            branches.append(parts[0] if len(parts) == 1 else Branch(None, parts))
    return branches


class Curve(NamedTuple):
    """`ticks` are heights with their values, and `phases` the steps that begin one, with their x."""

    points: str
    ticks: list[tuple[float, float]]
    phases: list[tuple[float, Step]]


def learning_curve(history: Sequence[Step]) -> Curve:
    values = [step.log_likelihood for step in history]
    low, high = min(values), max(values)

    def x(step: Step) -> float:
        return round(60 + 640 * (step.iteration - 1) / max(len(history) - 1, 1), 1)

    def y(value: float) -> float:
        return round(190 - 160 * (value - low) / (high - low or 1), 1)

    starts = [
        s for s, before in zip(history, [None, *history], strict=False) if not before or before[1:3] != s[1:3]
    ]
    return Curve(
        " ".join(f"{x(step)},{y(step.log_likelihood)}" for step in history),
        [(y(value), value) for value in (low, (low + high) / 2, high)],
        [(x(step), step) for step in starts],
    )
