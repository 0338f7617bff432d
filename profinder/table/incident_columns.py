"""Which of a frame's slots become the columns of its incidents, and what they are called."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from profinder.features.symbols import PERSON
from profinder.text.english.kinds import PERSONAL
from profinder.text.english.light import LIGHT
from profinder.trained.description import Frame, Slot, label, readable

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
_TYPICAL = 0.12  # Of a slot's uses, for its commonest verbs and their relation to be in its title.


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
    if not slot.words or slot.types.get("time", 0) > 0.5:
        return 0.0
    weak = sum(
        share for own, share in slot.caseframes.items() if "." in own or own.partition(">")[0] in LIGHT
    )
    return slot.count * by_type * (1 - 0.8 * weak / (sum(slot.caseframes.values()) or 1))


def _title(slot: Slot) -> str:
    """As in "fall/slip from + what: ladder, roof", unless a name was voted for."""
    if slot.vote:
        return slot.vote.name
    words = label([own for own in slot.words if own != PERSON and own not in PERSONAL] or list(slot.words), 2)
    verbs: dict[str, dict[str, float]] = defaultdict(dict)
    for caseframe, share in slot.caseframes.items():
        verb, _, relation = caseframe.partition(">")
        if relation and "." not in relation:
            verbs[relation][readable(verb)] = share
    relation = max(verbs, key=lambda own: sum(verbs[own].values()), default="")
    if not relation or sum(verbs[relation].values()) < _TYPICAL:
        return words
    shares = verbs[relation]
    verb = "/".join([own for own in shares if 2 * shares[own] >= max(shares.values())][:2])
    who, whom = _QUESTIONS.get(max(slot.types, key=slot.types.__getitem__, default=""), ("what", "what"))
    preposition = readable(relation.removeprefix("prep")) if relation.startswith("prep_") else ""
    questions = {"nsubj": f"{who} + {verb}", "poss": f"whose + {verb}", "other": f"{verb} + other"}
    question = questions.get(relation, f"{verb}{preposition} + {whom}")
    return f"{question}: {words}" if slot.words else question
