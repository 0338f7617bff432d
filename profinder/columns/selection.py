"""Chooses the facts that make a column's cells."""

import polars as pl

from profinder.incidents.facts import TOTAL
from profinder.incidents.segmentation import ROW
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english.values import convert

_MOST_WORDS, _MOST_NUMBERS = 3, 6


def selected(spec: ColumnSpec, facts: pl.DataFrame) -> pl.DataFrame:
    """The facts that make an induced column's cells. Each has its row's `document` and `incident`."""
    assert spec.induced
    facts = facts.filter(pl.col("source").is_in(spec.induced.sources))
    if groups := spec.induced.groups:
        labels = {word: label for label, words in groups.items() for word in words}
        facts = facts.with_columns(
            pl.col("value").replace_strict(labels, default=None, return_dtype=pl.String)
        ).drop_nulls("value")
    if spec.unit and spec.induced.roles:
        units = facts["label"].drop_nulls().unique()
        factors = {unit: float(convert(1, unit, spec.unit) or 1) for unit in units}
        factor = pl.col("label").replace_strict(factors, default=1.0, return_dtype=pl.Float64)
        facts = facts.with_columns(
            number=pl.when(factor == 1)
            .then("number")
            .otherwise((pl.col("number") * factor).round_sig_figs(5))
        )
    if spec.type == "count":
        return _counted(facts)
    value = pl.col("value").str.to_lowercase()
    if spec.induced.ignored:
        facts = facts.filter(~value.is_in(spec.induced.ignored).fill_null(False))
    if spec.type == "yes_no":
        facts = facts.filter(~value.str.ends_with(")"))  # It is marked as not having happened.
    facts = facts.sort(*ROW, "rank", maintain_order=True)
    if not spec.many:
        return facts.unique(ROW, keep="first", maintain_order=True)
    facts = facts.filter(pl.struct(*ROW, value, "number").is_first_distinct())
    return facts.filter(
        pl.int_range(pl.len()).over(ROW) < (_MOST_WORDS if spec.type == "text" else _MOST_NUMBERS)
    )


def _counted(facts: pl.DataFrame) -> pl.DataFrame:
    """The facts whose numbers add up to a row's count.

    A new total replaces the other counts. Else later mentions are usually of the same people, so the clause
    with the highest count is taken, with any that tells of "two others". Within a clause different entities
    add up. Where some people are left uncounted, one person is no count.
    """
    number, total = pl.col("number"), pl.col("total")
    first_total = pl.col("start").filter(pl.col("rank") == TOTAL).min().over(ROW)
    facts = facts.filter(first_total.is_null() | (pl.col("start") == first_total))
    facts = facts.with_columns(mention=pl.coalesce("clause", -1 - pl.col("start")))
    mention = [*ROW, "mention"]
    facts = facts.filter(pl.struct(*mention, "entity").is_first_distinct())
    facts = facts.filter(pl.col("rank") == pl.col("rank").max().over(mention))
    facts = facts.with_columns(
        total=pl.when(number.is_not_null().all()).then(number.sum()).over(mention),
        adds=pl.col("adds").all().over(mention) & (pl.col("mention") != pl.col("mention").first().over(ROW)),
    )
    facts = facts.filter((total.max() > 1).over(ROW) | total.is_not_null().all().over(ROW)).drop_nulls(
        "total"
    )
    main = pl.col("mention").get(pl.when(~pl.col("adds")).then(total).otherwise(-1).arg_max()).over(ROW)
    is_next = pl.col("adds") & (pl.col("mention").filter(~pl.col("adds")).n_unique().over(ROW) == 1)
    return facts.filter((pl.col("mention") == main) | is_next).drop("total", "mention")
