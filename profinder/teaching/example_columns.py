"""Learns a column for each role from the guidance's examples, so that `fill` can fill them later."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from profinder.filling.filler import Filler
from profinder.store.tables import Partition
from profinder.teaching.audit import Entry
from profinder.teaching.examples import Examples
from profinder.trained.model import TrainedModel


def learn_columns(
    trained: TrainedModel,
    examples: Examples,
    partitions: Iterable[Partition],
    collect: Callable[[Iterable[Any]], Sequence[Any]],
) -> tuple[TrainedModel, list[Entry]]:
    """The model with the columns, and an entry of the audit for each role.

    `collect` joins what is found in `partitions` with what is found in the rest of the corpus.
    """
    filler, cells, entries = Filler(trained), examples.cells(), []
    columns, refused, _ = filler.learn(collect(filler.featurise(partitions, examples.labelled)), cells, {})
    for role, typed in cells.items():
        is_learned = role in columns
        note = f"F1 {columns[role].quality.f1:.0f} by cross-validation" if is_learned else refused[role]
        n_used = len(typed) if is_learned else 0
        entries.append(Entry("column", "", role, "", "", is_learned, len(typed), n_used, note))
    return filler.with_columns(columns), entries
