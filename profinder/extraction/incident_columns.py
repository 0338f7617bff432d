"""Which of a frame's slots become the columns of its incidents, and what they are called."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from profinder.extraction.description import Frame, Slot, readable
from profinder.text.english.light import LIGHT

MOST_COLUMNS = 12
# What a filler of each type is worth in a column. Times and places have columns of their own.
_WORTH = {
    "time": 0.0,
    "pronoun": 0.0,
    "place": 0.4,
    "event": 0.4,
    "other": 0.6,
    "unknown": 0.6,
    "number": 1.5,
}
_QUESTIONS = {
    "person": ("who", "whom"), "organisation": ("who", "whom"), "number": ("how much", "how much"),
    "": ("who or what", "whom or what"),
}  # fmt: skip
_TYPICAL = 0.15  # Of a slot's uses, for a caseframe to be in its title.


def slot_titles(frame: Frame, names: Mapping[str, str], taken: Sequence[str]) -> dict[str, str]:
    """By slot, in the columns' order. Slots that have one title share a column. All that the user has named
    come first, and then those of verbs that the user brought out of the background."""
    columns: dict[str, list[Slot]] = defaultdict(list)
    for slot in frame.slots:
        title = names.get(slot.id) or _title(slot)
        columns[f"{title} ({frame.id})" if title in taken else title].append(slot)
    named = [title for title, slots in columns.items() if any(slot.id in names for slot in slots)]
    worth = {title: sum(map(_worth, slots)) for title, slots in columns.items() if title not in named}
    best = sorted((title for title in worth if worth[title] > 0), key=lambda title: -worth[title])
    chosen = [*named, *best[: max(MOST_COLUMNS - len(named), 0)]]
    return {slot.id: title for title in chosen for slot in columns[title]}


def _worth(slot: Slot) -> float:
    """Its uses, less those that say little: of some types, under light verbs, or inside another argument."""
    if not slot.lineage and not slot.words:  # Of a verb that the user brought out.
        return 10 * slot.count + 0.1
    by_type = sum(share * _WORTH.get(kind, 1.0) for kind, share in slot.types.items()) if slot.types else 1.0
    weak = sum(
        share for own, share in slot.caseframes.items() if "." in own or own.partition(">")[0] in LIGHT
    )
    return slot.count * by_type * (1 - 0.8 * weak / (sum(slot.caseframes.values()) or 1)) * bool(slot.words)


def _title(slot: Slot) -> str:
    """As in "fall from + what: ladder, roof", unless a name was voted for."""
    if slot.vote:
        return slot.vote.name
    caseframe = max(slot.caseframes, key=slot.caseframes.__getitem__, default="")
    if ">" not in caseframe or "." in caseframe or slot.caseframes[caseframe] < _TYPICAL:
        return slot.name
    verb, _, relation = caseframe.partition(">")
    kind, verb = max(slot.types, key=slot.types.__getitem__, default=""), readable(verb)
    who, whom = _QUESTIONS.get(kind, ("what", "what"))
    preposition = readable(relation.removeprefix("prep")) if relation.startswith("prep_") else ""
    question = {"nsubj": f"{who} + {verb}", "other": f"{verb} + other"}.get(
        relation, f"{verb}{preposition} + {whom}"
    )
    return f"{question}: {slot.name}" if slot.words else question
