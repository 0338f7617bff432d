"""What the fillers of roles give the table: their whole phrases, and the parts of those phrases."""

from collections.abc import Iterator

import polars as pl

from profinder.roles.participants import ACTOR, ENTITY_SORTS, PLACE, Participants
from profinder.store.tables import ENTITY, Partition, join
from profinder.text.english import grammar, names

_KEY = ["document", "incident", "role"]
_IS_COUNTED = pl.col("value_number").is_not_null() & pl.col("value_unit").is_null() & pl.col("determiner").str.ends_with("S")
_BRACKETS = str.maketrans("<>", "  ")
_LEADING_NUMBER = r"(?i)^(\w+ ){0,3}?[\d,.]+ (million |mln )?"


def role_facts(fillers: pl.DataFrame, participants: Participants, partition: Partition) -> Iterator[pl.DataFrame]:
    """Facts whose source is `role:ID` for the filler itself, and `role:ID:VIEW` for a view of it."""
    fillers = fillers.with_columns(support="probability")
    values, entities = fillers.filter(~pl.col("sort").is_in(ENTITY_SORTS)), fillers.filter(pl.col("sort").is_in(ENTITY_SORTS))
    yield _view(values, "", value="value", number="number")
    mentions = join(entities.select(*_KEY, "item", "support"), participants.mentions.drop("document"), "item", "inner")
    entities = entities.filter(pl.col("item").is_in(mentions.filter(~pl.col("negated"))["item"].implode()))
    mentions = mentions.filter(~pl.col("negated"))
    yield _view(_with_phrases(entities, mentions, partition), "", value="value")
    yield _view(entities.filter(~pl.col("is_name")), ":head", value="referent")
    counted = mentions.filter(_IS_COUNTED).sort("start").unique(_KEY, keep="first", maintain_order=True)
    yield _view(counted, ":count", number="value_number", label=pl.col("head").str.to_lowercase())
    aged = join(entities.filter(sort=ACTOR), partition.entities.select(*ENTITY, "age"), ENTITY).drop_nulls("age")
    yield _view(aged, ":age", number="age")
    verbs = mentions.filter(~grammar.IS_LIGHT, ~grammar.IS_NOUN, ~grammar.IS_STATE, modality="asserted")
    verbs = verbs.with_columns(start="verb_start", end="verb_end")
    yield _view(verbs.filter(relation="nsubj"), ":does", value="verb", label="label")


def _view(table: pl.DataFrame, view: str, **fields: str | pl.Expr) -> pl.DataFrame:
    source = "role:" + pl.col("role") + view
    return table.select("document", "incident", "start", "end", "support", source=source, **fields)


def _with_phrases(entities: pl.DataFrame, mentions: pl.DataFrame, partition: Partition) -> pl.DataFrame:
    """Each entity with the span and the `value` of its fullest name, or else of its first description."""
    texts = {number: text.translate(_BRACKETS) for number, text in partition.cased_texts().items()}
    linked = join(partition.arguments.filter(pl.col("link") != ""), entities[ENTITY], ENTITY, "semi")
    keys = [*ENTITY, "head_start", "head_end", "start", "end"]
    named = [table.filter("is_name", ~pl.col("determiner").str.contains("PRP"))[keys] for table in (mentions, linked)]
    its_names, found = pl.concat(named).unique().sort("start", "end", "head_start").rows_by_key(ENTITY), []
    for document, entity, start, end, sort in entities.select(*ENTITY, "start", "end", "sort").iter_rows():
        text = texts[document]
        spans = [names.whole_name(text, span[:2], span[2:]) for span in its_names.get((document, entity), ())]
        if sort == ACTOR:
            ends = dict.fromkeys([end, *(span[1] for span in spans if text[slice(*span)].isupper())])
            spans = [*filter(None, (names.name_after(text, at) for at in ends)), *spans]
        full = (span for span in spans if sort == PLACE or not text[slice(*span)].isupper() or " " in text[slice(*span)])
        start, end = next(full, spans[0] if spans and spans[0][0] <= end else (start, end))
        found.append((start, end, names.without_determiner(text[start:end]), not spans))
    table = pl.DataFrame(found, {"start": int, "end": int, "value": str, "is_description": bool}, orient="row")
    value = pl.col("value")
    is_counted = pl.col("is_description") & pl.col("determiner").str.contains("^number .*S$")
    return entities.with_columns(table).with_columns(value=pl.when(is_counted).then(value.str.replace(_LEADING_NUMBER, "")).otherwise(value))
