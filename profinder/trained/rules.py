"""The constraints that a model keeps. Each becomes a mask on the states whenever text is decoded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import Categorical
from profinder.model.frame_model import FrameModel
from profinder.store.cache import digest
from profinder.store.tables import Partition, row_numbers
from profinder.text.clause import ENTITY_TYPES
from profinder.trained.ids import Ids, frame_of, is_frame

_UNIT, _NUMBER = pl.col("value_unit").fill_null(""), pl.col("value_number").is_not_null()
_IS_MONEY = _UNIT.str.contains(r"^([A-Z]{3}|\p{Sc})$")
TYPES = {
    **{name: pl.col("type") == name for name in ENTITY_TYPES if name not in ("pronoun", "unknown", "other")},
    "number": _NUMBER,
    "count": _NUMBER & (_UNIT == ""),
    "measure": (_UNIT != "") & (_UNIT != "%") & ~_IS_MONEY,
    "money": _IS_MONEY,
    "percentage": _UNIT == "%",
    "date": pl.col("value_date").is_not_null(),
}
# Log-odds. Where two rules meet, a correction of one row comes first, and a seed last.
_SEED, _RULE, _CORRECTION = 300.0, 1000.0, 4000.0
_MASKS = {"event": "event_rules", "slot": "slot_rules"}


class Rule(NamedTuple):
    """Some words or types, and the ids of the slots or frames that they are tied to, before any edit."""

    words: Sequence[str]
    members: Sequence[str]


class Pin(NamedTuple):
    """A constraint on one mention in the text whose digest is `text`. Only formats 2 and 3 made them.

    The argument at `head` of the clause at `trigger` has, or has not, one of the slots in `members`.
    With frames as `members`, it is about the clause.
    """

    text: str
    trigger: int
    head: int
    members: Sequence[str]
    holds: bool


class _Mask(NamedTuple):
    """These clauses or arguments are kept within, or else out of, the members."""

    owner: str
    items: Sequence[int] | pl.Series
    members: Sequence[str]
    within: bool
    cost: float


class Rules(NamedTuple):
    """All of a model's constraints.

    Attributes:
        always: Caseframes or heads, and their slots.
        only: The types that slots are limited to.
        needs: Triggers, without one of which a document doesn't have the frame.
        seeds: Caseframes or heads with their slots, or triggers with their frames. They are never saved.
    """

    always: Sequence[Rule] = ()
    only: Sequence[Rule] = ()
    needs: Sequence[Rule] = ()
    pins: Sequence[Pin] = ()
    seeds: Sequence[Rule] = ()

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[Any]]) -> "Rules":
        kinds = (Rule, Rule, Rule, Pin, Rule)
        return cls(*([kind(*parts) for parts in rules] for kind, rules in zip(kinds, lists, strict=True)))

    def applied(
        self, model: FrameModel, partition: Partition, batch: ClauseBatch
    ) -> tuple[FrameModel, ClauseBatch]:
        """The model and the batch to decode with.

        Each mask is a row of one more emission, and each clause or argument emits the bag of its masks.
        """
        masks, ids = list(self._masks(partition)) if any(self) else [], Ids.of(model.layout)
        for owner, states, size in (
            ("event", ids.events, batch.n_clauses),
            ("slot", ids.slots, batch.n_arguments),
        ):
            if not (owned := [mask for mask in masks if mask.owner == owner and len(mask.items)]):
                continue
            rows = {key: at for at, key in enumerate(dict.fromkeys(_key(mask) for mask in owned))}
            table = torch.tensor([_costs(states, *key) for key in rows], device=model.device)
            emission = Categorical(name := _MASKS[owner], owner, len(rows), smoothing=0.0)  # type: ignore[arg-type]
            tables = replace(model.tables, emissions={**model.tables.emissions, name: table})
            model = replace(model, emissions=(*model.emissions, emission), tables=tables)
            bags = {name: _bags(size, [(mask.items, rows[_key(mask)]) for mask in owned]).to(batch.device)}
            if owner == "event":
                batch = replace(batch, clause_features={**batch.clause_features, **bags})
            else:
                batch = replace(batch, argument_features={**batch.argument_features, **bags})
        return model, batch

    def _masks(self, partition: Partition) -> Iterator[_Mask]:
        clauses, arguments = partition.clauses.with_row_index("item"), modelled_arguments(partition)
        forced = [*self._of_words(clauses, arguments), *self._of_pins(partition, arguments)]
        yield from forced
        for types, slots in self.only:
            yield _Mask("slot", arguments.filter(~has_type(types))["row"], slots, False, _RULE)
        for triggers, frames in self.needs:
            held = [
                at
                for m in forced
                if m.owner == "event" and m.within and m.members[0] in frames
                for at in m.items
            ]
            is_trigger = pl.col("lemma").is_in(triggers) | pl.col("item").is_in(held)
            yield _Mask(
                "event", clauses.filter(~is_trigger.any().over("document"))["item"], frames, False, _RULE
            )

    def _of_words(self, clauses: pl.DataFrame, arguments: pl.DataFrame) -> Iterator[_Mask]:
        for words, slots in self.always:
            yield from _slot_masks(arguments.filter(self.matches(Rule(words, slots))), slots, _RULE)
        for words, members in self.seeds:
            if is_frame(members[0]):
                yield _Mask(
                    "event", clauses.filter(pl.col("lemma").is_in(words))["item"], members, True, _SEED
                )
            else:
                yield from _slot_masks(arguments.filter(self.matches(Rule(words, members))), members, _SEED)

    def matches(self, rule: Rule) -> pl.Expr:
        """Whether one of the `modelled_arguments` has a word of the rule, and a type that its slots take."""
        limits = [has_type(limit.words) for limit in self.only if set(limit.members) & set(rule.members)]
        cues = pl.col("caseframe", "referent")
        return pl.all_horizontal(pl.any_horizontal(cues.is_in(rule.words)), *limits)

    def _of_pins(self, partition: Partition, arguments: pl.DataFrame) -> Iterator[_Mask]:
        if not self.pins:
            return
        pinned, documents = {pin.text for pin in self.pins}, dict[str, list[int]]()
        for number, text in partition.documents.select("document", "text").iter_rows():
            if (key := text_key(text)) in pinned:
                documents.setdefault(key, []).append(number)
        is_pinned = pl.col("document").is_in([number for numbers in documents.values() for number in numbers])
        found = arguments.filter(is_pinned).select("document", "trigger", "head_start", "row", "item")
        clauses = partition.clauses.with_row_index().filter(is_pinned).select("document", "start", "index")
        rows, items = found.rows_by_key(found.columns[:3]), clauses.rows_by_key(["document", "start"])
        for pin, number in [(p, at) for p in self.pins for at in documents.get(p.text, ())]:
            frames = [frame_of(member) for member in pin.members]
            if pin.holds or frames == list(pin.members):
                chosen = [item for (item,) in items.get((number, pin.trigger), ())]
                yield _Mask("event", chosen, frames, pin.holds, _CORRECTION)
            if frames != list(pin.members):
                chosen = [row for row, _ in rows.get((number, pin.trigger, pin.head), ())]
                yield _Mask("slot", chosen, pin.members, pin.holds, _CORRECTION)


def text_key(text: str) -> str:
    """The digest that ties a pin to its text, since another corpus may use the same ids."""
    return digest(text)[:16]


def modelled_arguments(partition: Partition) -> pl.DataFrame:
    """The modelled arguments, with their `row` and `caseframe`, and their clause's `item` and `trigger`."""
    arguments = partition.arguments.filter("modelled").with_row_index("row")
    clauses = partition.clauses[item := row_numbers(partition.clauses, arguments, "clause")]
    return arguments.with_columns(
        item=item,
        trigger=clauses["start"],
        caseframe=clauses["lemma"] + ">" + arguments["relation"],
    )


def has_type(types: Sequence[str]) -> pl.Expr:
    return pl.any_horizontal(TYPES[name] for name in types)


def _slot_masks(arguments: pl.DataFrame, slots: Sequence[str], cost: float) -> Iterator[_Mask]:
    yield _Mask("slot", arguments["row"], slots, True, cost)
    yield _Mask("event", arguments["item"], [frame_of(slot) for slot in slots], True, cost)


def _key(mask: _Mask) -> tuple[frozenset[str], bool, float]:
    return frozenset(mask.members), mask.within, mask.cost


def _costs(states: Sequence[str], members: frozenset[str], within: bool, cost: float) -> list[float]:
    return [0.0 if (state in members or frame_of(state) in members) == within else -cost for state in states]


def _bags(size: int, masks: Sequence[tuple[Sequence[int] | pl.Series, int]]) -> torch.Tensor:
    bags, used = np.full((size, 1), -1), np.zeros(size, int)
    for items, row in masks:
        chosen = np.unique(np.asarray(items, int))
        if used[chosen].max() == bags.shape[1]:
            bags = np.pad(bags, ((0, 0), (0, 1)), constant_values=-1)
        bags[chosen, used[chosen]] = row
        used[chosen] += 1
    return torch.from_numpy(bags)
