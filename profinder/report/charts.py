"""The geometry of the report's drawings. The template turns it into SVG, and escapes the text."""

from collections.abc import Sequence
from typing import NamedTuple

from profinder.extraction.description import Event, Frame, Slot, readable
from profinder.learning.checkpoint import Step

NODE_WIDTH, NODE_HEIGHT = 150, 74
_GAP, _MARGIN = 64, 24
_MOST_EVENTS, _FAINTEST = 8, 0.08


class Node(NamedTuple):
    x: float
    event: Event
    lines: list[str]


class Edge(NamedTuple):
    path: str
    x: float
    y: float
    probability: float


class Script(NamedTuple):
    """Events in a row whose top is at `y`. Steps forward arch above it, and steps back below."""

    width: float
    height: float
    y: float
    nodes: list[Node]
    edges: list[Edge]


def script(frame: Frame) -> Script:
    """Events stand in the order of the likeliest walk through them."""
    left = sorted(frame.events, key=lambda event: -event.count)[:_MOST_EVENTS]
    left = [event for event in left if event.words] or left[:1]
    order = [max(left, key=lambda event: event.initial)]
    while left := [event for event in left if event not in order]:
        order.append(max(left, key=lambda event: order[-1].transitions.get(event.id, 0)))

    steps = [
        (i, j, p)
        for i, event in enumerate(order)
        for j, other in enumerate(order)
        if (p := event.transitions.get(other.id, 0)) >= _FAINTEST
    ]
    above = max([58, *(_arch(j - i) * 0.75 + 22 for i, j, _ in steps if j > i + 1)])
    below = max([12, *(_arch(i - j) * 0.75 + 22 for i, j, _ in steps if j < i)])
    nodes = [Node(_MARGIN + i * (NODE_WIDTH + _GAP), event, _lines(event)) for i, event in enumerate(order)]
    edges = [_edge(nodes[i].x, nodes[j].x, j - i, above, p) for i, j, p in steps]
    return Script(nodes[-1].x + NODE_WIDTH + _MARGIN, above + NODE_HEIGHT + below, above, nodes, edges)


def _lines(event: Event) -> list[str]:
    lines = [
        event.name,
        ", ".join(readable(word) for word in event.words if readable(word) not in event.name),
    ]
    return [_fitted(line, size) for line, size in zip(lines, (19, 23), strict=True)]


def _fitted(line: str, size: int) -> str:
    """A list loses whole words, and a long name its end."""
    if len(line) <= size:
        return line
    return line[:size].rpartition(",")[0] or line[: size - 1] + "\u2026"


def _arch(span: int) -> float:
    return 26 + 26 * span


def _edge(source: float, target: float, span: int, top: float, probability: float) -> Edge:
    middle = NODE_WIDTH / 2
    if span == 0:
        x = source + middle
        return Edge(
            f"M{x - 16},{top} C{x - 34},{top - 44} {x + 34},{top - 44} {x + 16},{top - 2}",
            x,
            top - 39,
            probability,
        )
    if span == 1:
        y = top + NODE_HEIGHT / 2
        return Edge(f"M{source + NODE_WIDTH},{y} H{target - 2}", target - _GAP / 2, y - 9, probability)
    side, y = (-1, top - 1) if span > 0 else (1, top + NODE_HEIGHT + 1)
    inset = -side * (58 - 6 * abs(span))
    start, end, bend = source + middle + inset, target + middle - inset, y + side * _arch(abs(span))
    label = y + side * _arch(abs(span)) * 0.75 + (13 if side > 0 else -5)
    return Edge(f"M{start},{y} C{start},{bend} {end},{bend} {end},{y}", (start + end) / 2, label, probability)


class Branch(NamedTuple):
    """A node of the split hierarchy: one member, or the cycle that split it and its two halves."""

    member: Event | Slot | None
    cycle: int
    halves: list["Branch"]


def hierarchy(members: Sequence[Event | Slot], depth: int = 0) -> list[Branch]:
    groups: dict[int, list[Event | Slot]] = {}
    for member in members:
        groups.setdefault(member.lineage[depth], []).append(member)
    branches = []
    for group in groups.values():
        if len(group) == 1:
            branches.append(Branch(group[0], 0, []))
        else:
            halves = hierarchy(group, depth + 1)
            branches.append(halves[0] if len(halves) == 1 else Branch(None, depth + 1, halves))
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
