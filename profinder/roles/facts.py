"""What the fillers of roles give the table: their whole phrases, and the parts of those phrases.

| source | value |
| --- | --- |
| `role:buy>nsubj actor`, `role:date` | The filler's name, phrase or value. A measure's `label` is its unit |
| `role:ID:kill>dobj` | The same, if the filler is said to be in that caseframe |
| `role:ID:head`, `role:ID:count`, `role:ID:age` | An unnamed filler's noun; how many there are; their age |
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import polars as pl

from profinder.roles.participants import ACTOR, IS_ENTITY, PLACE, Participants
from profinder.store.tables import ENTITY, Partition, join
from profinder.text.clause import Span
from profinder.text.english import grammar, names

_KEY = ["document", "incident", "role"]
_IS_COUNTED = pl.col("determiner").str.contains("^number .*S$")


def role_facts(fillers: pl.DataFrame, participants: Participants, partition: Partition) -> pl.DataFrame:
    """The facts, in the order of the text. An entity that is only in negated clauses gives none."""
    facts = pl.concat(_views(fillers, participants, partition), how="diagonal_relaxed")
    return facts.sort("document", "start", "source")


def _views(fillers: pl.DataFrame, participants: Participants, partition: Partition) -> Iterator[pl.DataFrame]:
    yield _view(fillers.filter(~IS_ENTITY), "", value="value", number="number", label="unit")
    affirmed = participants.mentions.filter(~pl.col("negated")).drop("document", "incident")
    entities = join(fillers.filter(IS_ENTITY), affirmed, "item", "semi")
    mentions = join(entities[*_KEY, "item", "probability"], affirmed, "item", "inner")
    phrases = _with_phrases(entities, mentions, participants, partition)
    phrase = pl.col("value").str.to_lowercase()
    is_best = (
        pl.col("probability")
        .rank("ordinal", descending=True)
        .over("document", "incident", phrase, pl.col("role") == PLACE)
        == 1
    )
    phrases = phrases.filter(
        ~phrase.is_in(names.NO_PHRASES), is_best | ~pl.col("is_name")
    )  # One name, one role.
    yield _view(phrases, "", value="value")
    told = mentions.filter(pl.col("core").is_in(["nsubj", "dobj"]), modality="asserted")[
        "item", "role", "verb", "core"
    ]
    caseframe = ":" + pl.col("verb") + ">" + pl.col("core")
    yield _view(
        join(phrases, told.unique(maintain_order=True), ["item", "role"], "inner"), caseframe, value="value"
    )
    yield _view(entities.filter(~pl.col("is_name")), ":head", value="referent")
    counted = mentions.filter(pl.col("determiner").str.ends_with("S"), pl.col("value_unit").is_null())
    counted = counted.drop_nulls("value_number").sort("start", "row").unique(_KEY, keep="first")
    yield _view(counted, ":count", number="value_number", label=pl.col("head").str.to_lowercase())
    aged = join(entities.filter(sort=ACTOR), partition.entities[*ENTITY, "age"], ENTITY)
    yield _view(aged.drop_nulls("age"), ":age", number="age")


def _view(table: pl.DataFrame, view: str | pl.Expr, **fields: str | pl.Expr) -> pl.DataFrame:
    source = "role:" + pl.col("role") + view
    return table.select(
        "document", "incident", "start", "end", support="probability", source=source, **fields
    )


def _with_phrases(
    entities: pl.DataFrame, mentions: pl.DataFrame, participants: Participants, partition: Partition
) -> pl.DataFrame:
    """Each entity with the span and the `value` of its fullest name, or else of its first description."""
    texts = {number: names.without_brackets(text) for number, text in partition.cased_texts().items()}
    linked = join(partition.arguments.filter(pl.col("link") != ""), entities[ENTITY], ENTITY, "semi")
    keys = [*ENTITY, "start", "end", "head_start", "head_end"]
    named = pl.concat(table.filter("is_name", ~grammar.IS_PRONOUN)[keys] for table in (mentions, linked))
    its_names = named.unique().sort(keys).rows_by_key(ENTITY)
    places = participants.table.filter(sort=PLACE)["document", "start", "end"].rows_by_key("document")
    places, found = defaultdict(list, places), []
    rows = entities.select(*ENTITY, "sort", "start", "end", _IS_COUNTED).iter_rows()
    for document, entity, sort, first, last, is_counted in rows:
        text, mentioned = texts[document], its_names.get((document, entity), ())
        if sort == PLACE:
            start, end = mentioned[0][:2] if mentioned else (first, last)
            end = names.with_region(text, end, places[document])
        else:
            whole = (names.whole_name(text, span[2:], span[:2]) for span in mentioned)
            start, end = _fullest(text, (first, last), whole, is_actor=sort == ACTOR)
        phrase = names.without_determiner(text[start:end])
        found.append((start, end, names.without_number(phrase) if is_counted and not mentioned else phrase))
    return entities.with_columns(pl.DataFrame(found, {"start": int, "end": int, "value": str}, orient="row"))


def _fullest(text: str, first: Span, its_names: Iterable[Span], *, is_actor: bool) -> Span:
    """An entity's first name that is no acronym. With none, it is as the entity is `first` mentioned."""
    if is_actor and (beside := names.name_after(text, first[1])):
        return beside
    acronyms = []
    for span in its_names:
        if not (name := text[slice(*span)]).isupper() or " " in name:
            return span
        if is_actor and (beside := names.name_after(text, span[1])):
            return beside
        acronyms.append(span)
    return next((span for span in acronyms if span[0] <= first[1]), first)
