"""The string ids of frames, events and slots."""

from collections import Counter
from typing import NamedTuple

from profinder.model.layout import Layout, Lineage

BACKGROUND = "BKG"


def frame_of(member: str) -> str:
    return member.partition(".")[0]


def is_frame(member: str) -> bool:
    return "." not in member


class Ids(NamedTuple):
    """The ids in the model's order: F1, F1.E1 and F1.S1, and for the background BKG, BKG.E1 and BKG.S1."""

    frames: list[str]
    events: list[str]
    slots: list[str]

    @classmethod
    def of(cls, layout: Layout) -> "Ids":
        frames = [f"F{frame + 1}" for frame in range(layout.n_frames)]
        if layout.has_background:
            frames.append(BACKGROUND)

        def numbered(lineages: tuple[Lineage, ...], letter: str) -> list[str]:
            seen: Counter[int] = Counter()
            ids = []
            for frame, *_ in lineages:
                seen[frame] += 1
                ids.append(f"{frames[frame]}.{letter}{seen[frame]}")
            return ids

        return cls(frames, numbered(layout.events, "E"), numbered(layout.slots, "S"))
