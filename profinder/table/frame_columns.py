"""Which of a frame's slots become the columns of its incidents, and what they are called."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from profinder.features.symbols import PERSON
from profinder.text.english.titles import LIGHT_VERBS, PRONOUNS, question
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
_TITLE_SHARE = 0.12  # A slot's commonest relation is in its title if it has this share of the slot's uses.


def choose_columns(frame: Frame, names: Mapping[str, str], taken: Sequence[str]) -> dict[str, list[str]]:
    """The ids of the slots under each title, in the columns' order.

    Slots that the user has named come first, and then those of verbs brought out of the background.
    """
    columns: dict[str, list[Slot]] = defaultdict(list)
    for slot in frame.slots:
        title = names.get(slot.id) or _title(slot)
        columns[f"{title} ({frame.id})" if title in taken else title].append(slot)
    named = [title for title, slots in columns.items() if any(slot.id in names for slot in slots)]
    worth = {title: sum(map(_worth, slots)) for title, slots in columns.items() if title not in named}
    best = sorted((title for title in worth if worth[title] > 0), key=lambda title: -worth[title])
    chosen = [*named, *best[: max(MOST_COLUMNS - len(named), 0)]]
    return {title: [slot.id for slot in columns[title]] for title in chosen}


def _worth(slot: Slot) -> float:
    """A slot's uses, less those of dull types, under light verbs, or inside another argument."""
    if not slot.lineage and not slot.words:  # Of a verb that the user brought out.
        return 10 * slot.count + 0.1
    by_type = sum(share * _WORTH.get(kind, 1.0) for kind, share in slot.types.items()) if slot.types else 1.0
    if not slot.words or slot.types.get("time", 0) > 0.5:
        return 0.0
    weak = sum(
        share
        for caseframe, share in slot.caseframes.items()
        if "." in caseframe or caseframe.partition(">")[0] in LIGHT_VERBS
    )
    return slot.count * by_type * (1 - 0.8 * weak / (sum(slot.caseframes.values()) or 1))


def _title(slot: Slot) -> str:
    """A title such as "fall/slip from + what: ladder, roof", unless a name was voted for."""
    if slot.vote:
        return slot.vote.name
    words = label(
        [word for word in slot.words if word != PERSON and word not in PRONOUNS] or list(slot.words), 2
    )
    verbs: dict[str, dict[str, float]] = defaultdict(dict)
    for caseframe, share in slot.caseframes.items():
        verb, _, relation = caseframe.partition(">")
        if relation and "." not in relation:
            verbs[relation][readable(verb)] = share
    relation = max(verbs, key=lambda key: sum(verbs[key].values()), default="")
    if not relation or sum(verbs[relation].values()) < _TITLE_SHARE:
        return words
    shares = verbs[relation]
    verb = "/".join([word for word in shares if 2 * shares[word] >= max(shares.values())][:2])
    asked = question(verb, relation, max(slot.types, key=slot.types.__getitem__, default=""))
    return f"{asked}: {words}" if slot.words else asked
