"""The facts that a document states, of which the table's cells are made.

A fact's `source` says what sort of fact it is, and a column takes the facts of some sources.

| source | value |
| --- | --- |
| `kind` | The name of the text's kind. `Incidents` adds it |
| `role:buy>nsubj actor`, `role:date` | A role's filler. `roles/facts.py` makes these, and their views |
| `date`, `time`, `age`, `sex` | An ISO date; a 24-hour time; years; `male` or `female` |
| `place`, `organisation` | A name |
| `aside` | A date, a time or a place that isn't the incident's, and has no value |
| `amount:ft`, `count:home` | A measure or a sum in that unit; how many of that noun there are |
| `people:kill`, `name:kill` | How many people that befell, if the text says; their name |
| `outcome` | The word for anything that befell people or an organisation |
| `noun:knee`, `verb:strain` | That word |
| `event:fall` | A clause's head |
| `slot:F1.S3` | The entity in that slot |

Only the columns of format 3's models use `person`, `named object`, `amount:ft:fall` (under that verb),
`main:fall` (an early event), `during` (what went on) and `role:fall>prep_from:what` (a caseframe's head).
"""

from collections.abc import Iterator

import polars as pl

from profinder.extractions.rows import PHRASE
from profinder.extractions.templates import MARK
from profinder.incidents.segmentation import ROW, with_incidents, with_sentences
from profinder.incidents.setting import is_inside
from profinder.incidents.timeline import dateline
from profinder.store.tables import CLAUSE, Partition, row_numbers
from profinder.text.english import discourse, grammar, questions, taxonomy
from profinder.trained.assignments import IS_CONTENT

FACTS = pl.Schema({
    "document": pl.Int64(), "start": pl.Int64(), "end": pl.Int64(), "source": pl.String(),
    "value": pl.String(), "number": pl.Float64(),
    "rank": pl.Int64(),  # A cell prefers the facts of the lowest rank, and then the earliest. See `TOTAL`.
    "label": pl.String(),  # The text's own word for the source, such as "killed".
    "clause": pl.Int64(), "entity": pl.Int64(),
    "adds": pl.Boolean(),  # Whether these people are others than those counted before.
    "support": pl.Float64(),  # The model's probability, for a kind or a role.
})  # fmt: skip
TOTAL = -1
"""The rank of a count that replaces the others, as a toll that has risen does."""
_BEFORE_TOTAL = 120  # In characters.
_OPENING = 200  # The first characters, which are early in any text.
_WORD = r"^\p{L}[\p{L}_-]+$"
_IS_INNER = pl.col("relation").str.contains(".", literal=True)
_IS_COUNTED = pl.col("value_number").is_not_null() & pl.col("value_unit").is_null()


def facts_of(
    partition: Partition, passages: pl.DataFrame, asides: pl.DataFrame, *, unasserted: bool = False
) -> pl.DataFrame:
    """An assigned partition's facts in the order of the text, each with its `incident` and its sentence.

    With `unasserted`, the words of what didn't happen are facts too, and are marked as in "fall (averted)".
    """
    clauses = partition.clauses.with_columns(
        lemma=pl.when(grammar.LOSES_LIFE).then(pl.lit(questions.DIE)).otherwise("lemma"),
        mark=MARK,
        label=pl.col("text").str.to_lowercase(),
    )
    lengths = partition.documents["text"].str.len_chars()[partition.place(clauses)]
    is_early = pl.col("start") <= pl.lit(lengths // 3).clip(_OPENING)
    clauses = clauses.with_columns(
        happened=pl.col("mark") == "", is_early=is_early, is_fatal=grammar.IS_FATAL & ~grammar.IS_NOUN
    )
    is_shown = pl.col("happened") | unasserted
    of_clause = clauses[row_numbers(clauses, partition.arguments, "clause")]
    entities = partition.entities[row_numbers(partition.entities, partition.arguments, "entity")]
    arguments = partition.arguments.with_columns(
        *of_clause["happened", "mark", "negated", "modality", "form", "label", "is_fatal"],
        verb=of_clause["lemma"],
        verb_start=of_clause["start"],
        verb_end=of_clause["end"],
        name=entities["name"].str.replace_all(r"\s+", " "),
        age=entities["age"],
    )
    values = _values(partition, passages)
    parts = [
        *_stated_values(values, arguments),
        _sexes(partition.documents),
        *_names(arguments.filter(grammar.IS_NAME).with_columns(name=grammar.bare_name(PHRASE))),
        *_counts(clauses, arguments, values),
        *_words(clauses.filter(is_shown), arguments.filter(is_shown, "modelled")),
    ]
    parts += [_totals(partition, pl.concat(parts, how="diagonal_relaxed")), _facts(asides, "aside")]
    found = pl.concat([FACTS.to_frame(), *parts, filed_at(partition)], how="diagonal_relaxed").select(
        FACTS.names()
    )
    found = found.filter(~(pl.col("source").is_in(["date", "time", "place"]) & is_inside(found, asides)))
    found = found.with_columns(pl.col("rank").fill_null(0), pl.col("adds").fill_null(False))
    return with_sentences(
        with_incidents(found.sort("document", "start", maintain_order=True), passages), partition
    )


def filed_at(partition: Partition) -> pl.DataFrame:
    """The place of each dateline whose story says that it happened "here"."""
    rows = [
        (number, *filed.span("place"), filed["place"].title())
        for number, text in partition.documents["document", "text"].iter_rows()
        if (filed := dateline(text)) and discourse.HERE.search(text)
    ]
    table = pl.DataFrame(rows, {"document": int, "start": int, "end": int, "value": str}, orient="row")
    return _facts(table, "place", value="value", rank=-1)


def _facts(table: pl.DataFrame, source: str | pl.Expr, **fields: str | int | pl.Expr) -> pl.DataFrame:
    source = pl.lit(source) if isinstance(source, str) else source
    return table.select("document", "start", "end", source=source, **fields)


def _values(partition: Partition, passages: pl.DataFrame) -> pl.DataFrame:
    """The values, with whether each is early in its incident, and whether it is only a limit."""
    values = with_incidents(partition.values, passages.with_columns(first=pl.min("start").over(ROW)))
    lengths = partition.documents["text"].str.len_chars()[partition.place(values)]
    is_early = values["start"] - values["first"] <= ((lengths - values["first"]) / 2).clip(_OPENING)
    return values.with_columns(is_early=is_early, is_bound=grammar.are_bounds(partition))


def _totals(partition: Partition, facts: pl.DataFrame) -> pl.DataFrame:
    """Each count such as "bringing the total to 11". Its noun says what it counts, or else the last count."""
    texts, rows = dict(partition.documents["document", "text"].iter_rows()), []
    for at, start, end, number in partition.values.filter(kind="number")[
        "document", "start", "end", "number"
    ].rows():
        before = " ".join(texts[at][max(start - _BEFORE_TOTAL, 0) : start].lower().split()) + " "
        if number and (found := discourse.NEW_TOTAL.search(before)):
            rows.append((at, start, end, number, questions.totalled(found["noun"])))
    schema = {"document": int, "start": int, "end": int, "number": float, "noun": str}
    counts = facts.filter(pl.col("source").str.contains("^(people|count):"), pl.col("number") > 0)
    counts = counts.sort("document", "start", "source").select("document", "source", last="start")
    totals = pl.DataFrame(rows, schema, orient="row").join_asof(
        counts,
        left_on="start",
        right_on="last",
        by="document",
        tolerance=2 * _BEFORE_TOTAL,
        check_sortedness=False,
    )
    nouns = [totals.with_columns(source=sort + pl.col("noun")) for sort in ("people:", "count:")]
    totals = pl.concat([totals.filter(pl.col("noun").is_null()), *nouns]).drop_nulls("source")
    return _facts(totals, pl.col("source"), number="number", label="noun", rank=TOTAL)


def _stated_values(values: pl.DataFrame, arguments: pl.DataFrame) -> Iterator[pl.DataFrame]:
    bounds = values.filter("is_bound").select("document", value_number="number")
    arguments = arguments.join(bounds, on=bounds.columns, how="anti", maintain_order="left")
    values = values.filter(~pl.col("is_bound"))
    date = grammar.DAY_OR_MONTH
    early = values.filter("is_early")  # A later date or time is mostly that of a repair, a report or a trial.
    dates = early.filter(date.is_not_null())
    yield _facts(dates, "date", value=date, rank=(~date.str.contains(r"^\d{4}-\d\d-")).cast(int))
    yield _facts(early.drop_nulls("time"), "time", value="time")
    yield _facts(values.drop_nulls("number").filter(kind="age"), "age", number="number")
    amounts = values.drop_nulls(["number", "unit"]).filter(pl.col("kind") != "age")
    yield _facts(amounts, "amount:" + pl.col("unit"), number="number")
    measured = arguments.filter("happened", ~_IS_INNER, ~grammar.IS_LIGHT).drop_nulls(
        ["value_number", "value_unit"]
    )
    source = "amount:" + pl.col("value_unit") + ":" + pl.col("verb")
    yield _facts(measured, source, number="value_number", label="label")


def _sexes(documents: pl.DataFrame) -> pl.DataFrame:
    rows = [
        (number, *found)
        for number, text in documents["document", "text"].rows()
        if (found := grammar.sex(text))
    ]
    table = pl.DataFrame(rows, {"document": int, "value": str, "start": int, "end": int}, orient="row")
    return _facts(table, "sex", value="value")


def _names(named: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Places, organisations and people. The recogniser often mistypes a name, so its position counts too."""
    kind, name = pl.col("type"), pl.col("name")
    named = named.filter(grammar.is_proper(named))
    is_person = grammar.is_full_name(name) & ~grammar.names_a_thing(named) & ~grammar.IS_WHERE
    is_phrase, is_acronym = name.str.contains(" "), name.str.contains(r"^\P{Ll}{1,5}$")
    is_where = grammar.IS_WHERE & ~name.str.contains(r"\d") & ((kind == "place") | ~is_phrase)
    places = named.filter(is_where | (kind == "place"), ~is_acronym | grammar.IS_WHERE)
    yield _facts(places, "place", value="name", rank=(~is_where).cast(int))
    is_group = (kind == "organisation") | ((kind == "person") & grammar.HAS_ARTICLE & ~is_phrase)
    acts = grammar.IS_SUBJECT & (is_group | ~kind.is_in(["person", "place", "time"]))
    organisations = named.filter(~is_where, ~name.str.contains(r"\d"), is_group | (acts & is_phrase))
    rank = 2 * is_acronym.cast(int) + (~acts).cast(int)
    yield _facts(organisations.filter(acts | ~is_acronym), "organisation", value="name", rank=rank)
    yield _facts(named.filter(is_person, type="person"), "person", value="name")
    yield _facts(named.filter(~is_where, ~acts, type="object"), "named object", value="name")


def _counts(clauses: pl.DataFrame, arguments: pl.DataFrame, values: pl.DataFrame) -> Iterator[pl.DataFrame]:
    arguments = arguments.with_columns(
        type=pl.when(grammar.IS_HUMAN).then(pl.lit("person")).otherwise("type")
    )
    counted = arguments.filter("happened", _IS_COUNTED, pl.col("referent").str.contains(_WORD))
    counted = counted.filter(pl.col("type") != "number")
    noun = pl.col("head").str.to_lowercase()
    yield _facts(counted, "count:" + pl.col("referent"), number="value_number", label=noun)

    is_person = (pl.col("type") == "person") | ((pl.col("type") == "number") & _IS_COUNTED)
    patients = arguments.filter(
        grammar.is_patient(arguments), is_person, ~grammar.IS_LIGHT, modality="asserted", link=""
    )
    patients = patients.with_columns(verb=pl.when("is_fatal").then(pl.lit("kill")).otherwise("verb"))
    patients = patients.filter(~(pl.col("negated") & grammar.IS_SINGULAR))  # Others may have been.
    count = (
        pl.when("negated").then(0).when(_IS_COUNTED).then("value_number").when(grammar.IS_SINGULAR).then(1)
    )
    keys: dict[str, str | pl.Expr] = {
        "label": "label",
        "clause": "clause",
        "entity": "entity",
        "adds": grammar.IS_FURTHER,
    }
    yield _facts(patients, "people:" + pl.col("verb"), number=count, **keys)
    is_past = (pl.col("form") == "VBD") | ((pl.col("form") != "VBN") & pl.col("label").str.ends_with("ed"))
    is_someone = (is_person | (pl.col("type") == "organisation")) & pl.col("value_number").ne_missing(0)
    affected = arguments.filter(
        grammar.is_patient(arguments), "happened", ~grammar.IS_LIGHT, is_past, is_someone
    )
    affected = affected.with_columns(start="verb_start", end="verb_end")
    yield _facts(affected, "outcome", value="verb", label="label")
    named = patients.filter("is_name", "happened", grammar.is_full_name(grammar.bare_name(pl.col("name"))))
    yield _facts(named, "name:" + pl.col("verb"), value=grammar.bare_name(pl.col("name")), label="label")

    # "Two deaths" and "no injuries" count people too, but "he received two wounds" doesn't.
    has_one = (grammar.IS_SUBJECT & (pl.col("type") == "person") & grammar.IS_SINGULAR).any().over(CLAUSE)
    of_one = arguments.filter(has_one, pl.col("verb").is_in(grammar.UNDERGOING), relation="dobj")
    events = counted.filter(pl.col("type") != "person").join(
        of_one, on=["document", "start"], how="anti", maintain_order="left"
    )
    events = events.with_columns(pl.col("referent").replace("life", "death"))  # It "claimed 18 lives".
    yield _facts(events, "people:" + pl.col("referent"), number="value_number", label=noun, rank=1)
    nouns = clauses.filter(grammar.IS_NOUN, modality="asserted")
    heads = of_one.filter(_IS_COUNTED).select("document", start="head_start")
    nouns = nouns.join(heads, on=heads.columns, how="anti", maintain_order="left")
    before = values.filter(kind="number").select("document", "number", first="start", start=pl.col("end") + 1)
    nouns = nouns.join(before, on=["document", "start"], how="left", maintain_order="left").with_columns(
        number=pl.when("negated").then(0).otherwise("number"), start=pl.coalesce("first", "start")
    )
    source = "people:" + pl.col("lemma")
    yield _facts(nouns.drop_nulls("number"), source, number="number", label="label", clause="clause", rank=1)


def _words(clauses: pl.DataFrame, arguments: pl.DataFrame) -> Iterator[pl.DataFrame]:
    lemma = pl.col("lemma")
    word = lemma.str.replace_all("_", " ", literal=True) + pl.col("mark")
    heads = clauses.with_columns(verb=lemma).filter(lemma.str.contains(_WORD), ~grammar.IS_LIGHT)
    category = pl.when(grammar.IS_NOUN).then(pl.lit("noun:")).otherwise(pl.lit("verb:"))
    yield _facts(heads, category + lemma, value=word)
    events = heads.filter(IS_CONTENT, ~grammar.IS_STATE, ~grammar.IS_ATTRIBUTIVE)
    yield _facts(events, "event:" + lemma, value=word)
    no_events = [noun for noun in events["lemma"].unique() if not taxonomy.is_event(noun)]
    main = events.filter("is_early", ~(grammar.IS_NOUN & lemma.is_in(no_events)))
    yield _facts(main, "main:" + lemma, value=word)
    yield _facts(heads.filter("happened", grammar.IS_ONGOING), "during", value="label")

    fillers = arguments.filter(pl.col("type") != "pronoun")
    yield _facts(fillers, "slot:" + pl.col("slot"), value=pl.col("name") + pl.col("mark"))
    nouns = arguments.filter(
        pl.col("referent") == lemma, lemma.str.contains(_WORD), pl.col("type") != "pronoun"
    )
    nouns = nouns.filter(pl.col("type") != "number", ~lemma.is_in(grammar.NO_NOUNS))
    heads = nouns.with_columns(start="head_start", end="head_end")
    yield _facts(
        heads, "noun:" + lemma, value=word, rank=pl.col("relation").str.ends_with("compound").cast(int)
    )
    things = heads.filter(~_IS_INNER, ~grammar.IS_LIGHT, ~pl.col("is_name"))
    things = things.filter(~pl.col("type").is_in(["time", "number"]))
    who = pl.when(pl.col("type") == "person").then(pl.lit(":who")).otherwise(pl.lit(":what"))
    yield _facts(things, "role:" + pl.col("verb") + ">" + pl.col("relation") + who, value=word, label="label")
    is_written = (
        pl.col("text").str.to_lowercase().str.split(" ").list.contains(lemma)
    )  # Not "train" for "trained".
    modifiers = nouns.with_columns(lemma=pl.col("modifiers").str.split("\t")).explode("lemma")
    yield _facts(modifiers.filter(lemma.str.contains(_WORD), is_written), "noun:" + lemma, value=word, rank=1)
