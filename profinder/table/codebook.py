"""A model's own codebook: the kind, what `train` chose, and what the user named or taught."""

from collections import defaultdict

from profinder.columns.column import Column
from profinder.columns.induced import InducedColumn
from profinder.columns.storage import load_columns
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english.questions import WHAT_HAPPENED, question_for
from profinder.trained.model import FIXED_TITLES, TrainedModel


def columns_of(trained: TrainedModel) -> dict[str, Column]:
    """The kind, the date and the place; then the user's own columns; then the rest."""
    chosen = {trained.labels[f"C{at}"]: spec for at, spec in enumerate((trained.table or {}).values(), 1)}
    specs = {"kind": _kind(trained), **chosen, **(slots := _named_slots(trained))}
    taught = {title: column for title, column in load_columns(trained.columns).items() if column.spec.induced}
    own = dict.fromkeys([*slots, *(title for title in taught if title not in specs)])
    titles = dict.fromkeys(
        ["kind", *(title for title in list(chosen)[:2] if title not in own), *own, *chosen]
    )
    return {title: taught.get(title) or InducedColumn(specs[title]) for title in titles}


def has_sources(trained: TrainedModel, spec: ColumnSpec) -> bool:
    """Whether the model has the kinds, the roles or the named slots that a column came from."""
    assert spec.induced
    if spec.induced.sources == ["kind"]:
        return list(spec.labels) == _kind(trained).labels
    slots = (source.removeprefix("slot:") for source in spec.induced.sources if source.startswith("slot:"))
    roles = {role.id for role in trained.roles.roles} if trained.roles else set()
    return all(slot in trained.names for slot in slots) and spec.induced.roles <= roles


def _kind(trained: TrainedModel) -> ColumnSpec:
    names = [kind.name for kind in trained.kinds or trained.content_frames]
    return ColumnSpec.of_facts("category", ["kind"], question=WHAT_HAPPENED, labels=names)


def _named_slots(trained: TrainedModel) -> dict[str, ColumnSpec]:
    sources = defaultdict(list)
    for slot in (
        slot for frame in trained.content_frames for slot in frame.slots if slot.id in trained.names
    ):
        sources[f"{slot.name} (slot)" if slot.name in FIXED_TITLES else slot.name].append(f"slot:{slot.id}")
    return {
        title: ColumnSpec.of_facts("text", slots, question=question_for(title, "text"), many=True)
        for title, slots in sources.items()
    }
