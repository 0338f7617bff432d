"""The symbols that events and slots emit, as columns over a partition's clauses and modelled arguments."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE, EVENT_HEAD
from profinder.settings.model import ClauseSettings
from profinder.store.tables import Partition, row_numbers
from profinder.text.clause import ANIMATE
from profinder.text.english import grammar, roles, taxonomy

PERSON = "<person>"
_BAG_SIZE = 3
"""The most symbols that a bag holds."""

Owner = Literal["event", "slot"]


class Items(NamedTuple):
    """The clauses and the modelled arguments, a row for each row of a batch's tensors.

    Attributes:
        arguments: With the `item` of their clause, its lemma as `verb`, their `symbol` and their `caseframe`.
            A pronoun has its noun's `lemma`.
    """

    clauses: pl.DataFrame
    arguments: pl.DataFrame

    @classmethod
    def of(cls, partition: Partition, settings: ClauseSettings) -> "Items":
        arguments = partition.arguments.filter("modelled")
        item = row_numbers(partition.clauses, arguments, "clause")
        verb = pl.lit(partition.clauses["lemma"].gather(item))
        pooled = pl.col("is_name") & pl.col("type").is_in(["person", "unknown"]) & settings.pool_names
        arguments = arguments.with_columns(
            item=item,
            lemma="referent",
            verb=verb,
            symbol=pl.when(pooled).then(pl.lit(PERSON)).otherwise("referent"),
            caseframe=verb + ">" + pl.col("relation") if settings.caseframes else pl.col("relation"),
        )
        return cls(partition.clauses, arguments)

    def symbols(self, names: Iterable[str]) -> dict[str, list[pl.Series]]:
        """The columns of symbols of each named feature."""
        features = {name: FEATURES[name] for name in names}
        tables = {"event": self.clauses, "slot": self.arguments}
        for key, users in (
            ("lemma", {"other_caseframes", "first_mention"}),
            ("entity", {"entity_caseframes"}),
        ):
            if features.keys() & users:
                tables["slot"] = tables["slot"].hstack(_across_mentions(self.arguments, key))
        for owner, table in tables.items():
            tables[owner] = table.select(
                column.alias(f"{name} {at}")
                for name, feature in features.items()
                for at, column in enumerate(feature.columns)
                if feature.owner == owner
            )
        return {
            name: [tables[feature.owner][f"{name} {at}"] for at in range(len(feature.columns))]
            for name, feature in features.items()
        }


def _across_mentions(arguments: pl.DataFrame, key: str) -> list[pl.Series]:
    """Columns of each mention's first position, and of the other mentions' first few caseframes.

    Mentions are grouped by `key`, a lemma or an entity, within a document.
    """
    row = pl.col("index").cast(pl.Int64)
    first, first_alike = (
        column.to_numpy()
        for column in arguments.with_row_index().select(
            row.min().over("document", key).alias("first"),
            row.min().over("document", key, "caseframe").alias("first_alike"),
        )
    )
    # Each one's distinct caseframes lie end to end in `uses`, in the order of their first mention.
    uses = np.flatnonzero(first_alike == np.arange(len(first)))
    uses = uses[np.argsort(first[uses], kind="stable")]
    start, stop = (np.searchsorted(first[uses], first, side) for side in ("left", "right"))
    use_number = np.zeros(len(first), np.int64)
    use_number[uses] = np.arange(len(uses))
    is_alone = np.bincount(first_alike)[first_alike] == 1
    columns = [arguments["position"].gather(first).alias(f"{key}_position")]
    for place in range(_BAG_SIZE):
        at = start + place
        at += is_alone & (use_number[first_alike] <= at)
        caseframes = arguments["caseframe"].gather(uses[np.minimum(at, stop - 1)])
        columns.append(caseframes.set(pl.Series(at >= stop), None).alias(f"{key}_{place}"))
    return columns


class Feature(NamedTuple):
    """The columns that an event or a slot emits.

    A bag emits every column that isn't null. Any other feature emits the first whose symbol is known.
    """

    owner: Owner
    columns: list[pl.Expr]
    is_bag: bool = False


_MODIFIERS = pl.when(pl.col("modifiers") != "").then("modifiers").str.split("\t")
# How early an entity comes in, on a doubling scale. A report opens with its main participants.
_EARLINESS = (63 - (pl.col("lemma_position") // 28 + 1).bitwise_leading_zeros()).clip(0, 7).cast(str)

FEATURES = {
    EVENT_HEAD: Feature("event", [pl.col("lemma")]),
    "event_form": Feature("event", [pl.when("negated").then(pl.col("form") + "!").otherwise("form")]),
    ARGUMENT_HEAD: Feature("slot", [pl.col("symbol")]),
    CASEFRAME: Feature("slot", [pl.col("caseframe"), pl.col("relation")]),
    ENTITY_TYPE: Feature("slot", [pl.col("type")]),
    "determiner": Feature("slot", [pl.col("determiner")]),
    "modifiers": Feature(
        "slot",
        [_MODIFIERS.list.get(place - _BAG_SIZE, null_on_oob=True) for place in range(_BAG_SIZE)],
        is_bag=True,
    ),
    "other_caseframes": Feature(
        "slot", [pl.col(f"lemma_{place}") for place in range(_BAG_SIZE)], is_bag=True
    ),
    "entity_caseframes": Feature(
        "slot", [pl.col(f"entity_{place}") for place in range(_BAG_SIZE)], is_bag=True
    ),
    "first_mention": Feature("slot", [_EARLINESS]),
}

ARGUMENT_TYPE = (
    pl.when(pl.col("relation").is_in(roles.SUBJECT_RELATIONS))
    .then(0)
    .when(pl.col("relation").is_in(roles.OBJECT_RELATIONS))
    .then(1)
    .otherwise(2)
    .cast(pl.Int64)
)
"""Each argument's place in `ARGUMENT_TYPES`: subject, object or other."""


def side(is_animate: pl.Series) -> pl.Expr:
    """Each argument's `batch.SIDE`: -1 for a pooled name, 0 if inanimate, or else 1 + its argument type."""
    return pl.when(pl.col("symbol") == PERSON).then(-1).when(is_animate).then(1 + ARGUMENT_TYPE).otherwise(0)


def outcomes(items: Items, heads: Sequence[str]) -> pl.Series:
    """Each argument's `batch.OUTCOME`. "Die" and "murder" have the id of "kill", if that is the commonest."""
    of_outcome, ids = dict[str, int](), dict[str, int]()
    for number, head in enumerate(heads):
        keys = taxonomy.outcomes(head) or [head]
        ids[head] = of_outcome.setdefault(keys[0], of_outcome.get(keys[-1], number))
    arguments = items.arguments.with_columns(items.clauses["form"][items.arguments["item"]])
    is_person = (pl.col("type") == "person") | ((pl.col("type") == "number") & pl.col("value_unit").is_null())
    befalls = grammar.is_patient(arguments) & is_person & ~grammar.IS_LIGHT
    outcome = pl.col("verb").replace_strict(ids, default=0, return_dtype=pl.Int64)
    return arguments.select(pl.when(befalls).then(outcome).otherwise(0)).to_series()


def first_slot(*, instruments: bool) -> pl.Expr:
    """Which of ten hand-written roles an informed start gives an argument. Each starts as a slot."""
    kind, noun_class = pl.col("type"), pl.col("noun_class")
    is_animate = kind.is_in([*ANIMATE, "pronoun"]) | ((kind == "unknown") & pl.col("is_name"))
    tests = {
        "agent": is_animate & (ARGUMENT_TYPE == 0),
        "patient": is_animate & (ARGUMENT_TYPE == 1),
        "associate": is_animate,
        "instrument": (kind == "object") & noun_class.is_in(roles.INSTRUMENT_CLASSES) & instruments,
        "thing": kind == "object",
        "place": kind == "place",
        "time": kind == "time",
        "amount": (kind == "number") | noun_class.is_in(roles.AMOUNT_CLASSES),
        "information": noun_class.is_in(roles.INFORMATION_CLASSES),
    }
    return pl.coalesce(*(pl.when(test).then(pl.lit(role)) for role, test in tests.items()), pl.lit("other"))
