"""The frames' description, as edits leave it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from profinder.features.spellings import spelled
from profinder.trained.description import Event, Frame, Slot, Weighted, readable
from profinder.trained.edits import ANY_RELATION, Edit
from profinder.trained.ids import BACKGROUND, frame_of

_EMPTY_BACKGROUND = Frame(BACKGROUND, "background", 0.0, [], {}, [], [], [], [], 0.0, 0.0)
_TOP = 10


def edited_frames(
    frames: Sequence[Frame], edit: Edit, counts: Mapping[str, float], spellings: Mapping[str, str]
) -> list[Frame]:
    """The frames after the edit. `counts` has the background's uses of each foreground verb and caseframe."""
    events = [event for frame in frames for event in frame.events]
    events += [_foreground_event(verb, spelled(verb, spellings), edit, counts) for verb in edit.verbs]
    slots: dict[str | None, list[Slot]] = defaultdict(list)
    for slot in [
        *(slot for frame in frames for slot in frame.slots),
        *_foreground_slots(edit, counts, spellings),
    ]:
        slots[edit.now(slot.id)].append(slot)
    members: list[Event | Slot] = [
        *(_moved_event(event, edit) for event in events),
        *(_merged_slot(new, merged_slots) for new, merged_slots in slots.items() if new),
    ]
    parts: dict[str | None, list[Frame]] = defaultdict(list)
    for frame in frames if frames[-1].is_background else [*frames, _EMPTY_BACKGROUND]:
        parts[edit.now(frame.id)].append(frame)

    def merged(frame: Frame) -> Frame:
        sources = sorted(parts[frame.id], key=lambda part: part is not frame)
        in_frame = [member for member in members if frame_of(member.id) == frame.id]
        now = [member for member in in_frame if isinstance(member, Event)]
        whole = replace(
            frame,
            share=round(sum(part.share for part in sources), 4),
            events=now,
            slots=[member for member in in_frame if isinstance(member, Slot)],
        )
        if frame.is_background:
            return whole
        script = [str(edit.now(event)) for part in sources for event in part.script]
        outline = [str(edit.now(event)) for part in sources for event in part.outline]
        foreground = [event.id for event in now if event.id not in script]
        return replace(
            whole,
            words=list(dict.fromkeys(word for part in sources for word in part.words))[:_TOP],
            transitions=moved(_mixed((part.transitions, part.share) for part in sources), edit),
            script=script + foreground,
            outline=outline + foreground,
            opens=round(sum(part.opens for part in sources), 4),
            closes=round(sum(part.closes for part in sources), 4),
        )

    kept = [frame for sources in parts.values() for frame in sources if edit.now(frame.id) == frame.id]
    return sorted(map(merged, kept), key=lambda frame: frame.is_background)


def moved(weights: Weighted, edit: Edit) -> Weighted:
    """The weights under their new ids, without what was dropped or sent to the background."""
    total: Weighted = defaultdict(float)
    for member, weight in weights.items():
        if (now := edit.now(member)) and (frame_of(now) != BACKGROUND or frame_of(member) == BACKGROUND):
            total[now] += weight
    return _ranked(total)


def _ranked(weights: Weighted) -> Weighted:
    return {key: round(min(weights[key], 1.0), 4) for key in sorted(weights, key=lambda key: -weights[key])}


def _mixed(parts: Iterable[tuple[Weighted, float]]) -> Weighted:
    total, size = defaultdict[str, float](float), 1e-9
    for weights, count in parts:
        size += count
        for key, weight in weights.items():
            total[key] += count * weight
    return _ranked({key: weight / size for key, weight in total.items()})


def _moved_event(event: Event, edit: Edit) -> Event:
    transitions, slots, precedes = (
        moved(weights, edit) for weights in (event.transitions, event.slots, event.precedes)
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


def _foreground_event(verb: str, word: str, edit: Edit, counts: Mapping[str, float]) -> Event:
    event, by_relation = edit.verbs[verb]
    slots = _mixed(({slot: 1.0}, counts.get(f"{verb}>{r}", 0.0)) for r, slot in by_relation.items())
    return Event(event, readable(word), counts.get(verb, 0.0), (), {word: 1.0}, 0.0, {}, slots, 0, 0, 0, {})


def _foreground_slots(
    edit: Edit, counts: Mapping[str, float], spellings: Mapping[str, str]
) -> Iterable[Slot]:
    """The slots of the foreground verbs. They have no words: one verb's fillers aren't counted."""
    for verb, foreground in edit.verbs.items():
        for relation, slot in foreground.slots.items():
            caseframe = f"{verb}>{'other' if relation == ANY_RELATION else relation}"
            name = spelled(caseframe, spellings)
            yield Slot(slot, name, counts.get(caseframe, 0.0), (), {}, {}, {name: 1.0})
