"""The frames' description, as edits leave it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from profinder.trained.description import Event, Frame, Slot, Weighted, readable
from profinder.trained.edits import ANY_RELATION, Edit, Lifted
from profinder.trained.ids import BACKGROUND, frame_of

_EMPTY_BACKGROUND = Frame(BACKGROUND, "background", 0.0, [], {}, [], [], [], [], 0.0, 0.0)
_TOP = 10


def edited_frames(frames: Sequence[Frame], edit: Edit, counts: Mapping[str, float]) -> list[Frame]:
    """What is merged keeps the name of the first. `counts` has the lifted verbs' and their caseframes'."""
    events = [event for frame in frames for event in frame.events]
    events += [_lifted_event(verb, own, counts) for verb, own in edit.verbs.items()]
    slots: dict[str | None, list[Slot]] = defaultdict(list)
    for slot in [*(slot for frame in frames for slot in frame.slots), *_lifted_slots(edit, counts)]:
        slots[edit.now(slot.id)].append(slot)
    members: list[Event | Slot] = [
        *(_moved_event(own, edit) for own in events),
        *(_merged_slot(new, own) for new, own in slots.items() if new),
    ]
    parts: dict[str | None, list[Frame]] = defaultdict(list)
    for frame in frames if frames[-1].is_background else [*frames, _EMPTY_BACKGROUND]:
        parts[edit.now(frame.id)].append(frame)

    def merged(frame: Frame) -> Frame:
        own = sorted(parts[frame.id], key=lambda part: part is not frame)
        theirs = [member for member in members if frame_of(member.id) == frame.id]
        now = [member for member in theirs if isinstance(member, Event)]
        whole = replace(
            frame,
            share=round(sum(part.share for part in own), 4),
            events=now,
            slots=[member for member in theirs if isinstance(member, Slot)],
        )
        if frame.is_background:
            return whole
        script = [str(edit.now(event)) for part in own for event in part.script]
        outline = [str(edit.now(event)) for part in own for event in part.outline]
        lifted = [event.id for event in now if event.id not in script]
        return replace(
            whole,
            words=list(dict.fromkeys(word for part in own for word in part.words))[:_TOP],
            transitions=moved(_mixed((part.transitions, part.share) for part in own), edit),
            script=script + lifted,
            outline=outline + lifted,
            opens=round(sum(part.opens for part in own), 4),
            closes=round(sum(part.closes for part in own), 4),
        )

    kept = [frame for own in parts.values() for frame in own if edit.now(frame.id) == frame.id]
    return sorted(map(merged, kept), key=lambda frame: frame.is_background)


def moved(weights: Weighted, edit: Edit) -> Weighted:
    """What went to the background, or was dropped, is left out."""
    total: Weighted = defaultdict(float)
    for member, weight in weights.items():
        if (now := edit.now(member)) and (frame_of(now) != BACKGROUND or frame_of(member) == BACKGROUND):
            total[now] += weight
    return _ranked(total)


def _ranked(weights: Weighted) -> Weighted:
    return {key: round(min(weights[key], 1.0), 4) for key in sorted(weights, key=lambda own: -weights[own])}


def _mixed(parts: Iterable[tuple[Weighted, float]]) -> Weighted:
    total, size = defaultdict[str, float](float), 1e-9
    for weights, count in parts:
        size += count
        for key, weight in weights.items():
            total[key] += count * weight
    return _ranked({key: weight / size for key, weight in total.items()})


def _moved_event(event: Event, edit: Edit) -> Event:
    transitions, slots, precedes = (
        moved(own, edit) for own in (event.transitions, event.slots, event.precedes)
    )
    new = str(edit.now(event.id))
    event = event if new == event.id else replace(event, id=new, lineage=())
    return replace(event, transitions=transitions, slots=slots, precedes=precedes)


def _merged_slot(new: str, slots: Sequence[Slot]) -> Slot:
    first = next((slot for slot in slots if slot.id == new), replace(slots[0], id=new, lineage=()))
    if len(slots) == 1:
        return first
    types, words, caseframes = (
        dict(list(_mixed((getattr(slot, field), slot.count) for slot in slots).items())[:_TOP])
        for field in ("types", "words", "caseframes")
    )
    count = round(sum(slot.count for slot in slots), 1)
    return replace(first, count=count, types=types, words=words, caseframes=caseframes)


def _lifted_event(verb: str, lifted: Lifted, counts: Mapping[str, float]) -> Event:
    slots = _mixed(({slot: 1.0}, counts.get(f"{verb}>{r}", 0.0)) for r, slot in lifted.slots.items())
    return Event(
        lifted.event, readable(verb), counts.get(verb, 0.0), (), {verb: 1.0}, 0.0, {}, slots, 0, 0, 0, {}
    )


def _lifted_slots(edit: Edit, counts: Mapping[str, float]) -> Iterable[Slot]:
    """The model has no count of one verb's fillers, so these have no words."""
    for verb, own in edit.verbs.items():
        for relation, slot in own.slots.items():
            name = f"{verb}>{'other' if relation == ANY_RELATION else relation}"
            yield Slot(slot, name, counts.get(name, 0.0), (), {}, {}, {name: 1.0})
