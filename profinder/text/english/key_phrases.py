"""Short phrases that could name what a document is about: "tornado", "roof fall", "stolen laptop"."""

import polars as pl

from profinder.store.tables import Partition, row_numbers
from profinder.text.english import grammar, taxonomy
from profinder.text.english.lexicon import entry
from profinder.text.english.stop_words import STOP_WORDS

_WORD = r"^\p{L}{3,}$"
_COMMONPLACE = 0.4  # A noun in this share of the documents is their narrator, or their common subject.
# How well each sort of phrase names a scenario. A noun for a thing is worth less than one for an event.
_CLAUSE, _COMPOUND, _THING = 1.5, 1.5, 0.6
_EVENT_AGAIN = 1.0  # The verb adds little in "experienced attack".


def key_phrases(partition: Partition) -> pl.DataFrame:
    """A row for each use of a phrase: its `document`, `start`, `lemmas`, `text` and `weight`."""
    clauses = partition.clauses.with_columns(label=pl.col("text").str.to_lowercase(), verb="lemma")
    of_clause = clauses[row_numbers(clauses, partition.arguments, "clause")]
    arguments = partition.arguments.with_columns(
        *of_clause["verb", "label", "form", "negated"],
        head=pl.col("head").str.to_lowercase(),
        start="head_start",
        type="word_type",
    ).filter(~pl.col("is_name"), ~pl.col("type").is_in(["pronoun", "number", "time"]))
    arguments = arguments.filter(pl.col("head").str.contains(_WORD), ~pl.col("head").is_in(grammar.NO_NOUNS))
    events = clauses.filter(grammar.IS_NOUN, ~pl.col("negated"), pl.col("label").str.contains(_WORD))
    nouns = pl.concat([
        arguments.select("document", "start", "lemma", "head"),
        events.select("document", "start", "lemma", head="label"),
    ]).unique(["document", "start"], maintain_order=True)  # fmt: skip
    return pl.concat([_of_clauses(arguments), *_of_nouns(nouns, partition)])


def _of_clauses(arguments: pl.DataFrame) -> pl.DataFrame:
    """A verb with a thing that is its subject or its object. A participle stands first."""
    relation, verb, noun = pl.col("relation"), pl.col("label"), pl.col("head")
    things = arguments.filter(
        relation.is_in(["nsubj", "dobj"]),
        ~pl.col("type").is_in(["person", "organisation"]),
        pl.col("form").str.contains("VB[DN]"),
        pl.n_unique("document").over("lemma") <= _COMMONPLACE * pl.n_unique("document"),
        pl.n_unique("document").over("verb") <= _COMMONPLACE * pl.n_unique("document"),
        ~(grammar.IS_LIGHT | grammar.IS_NOUN | grammar.IS_STATE | pl.col("negated")),
    )
    text = pl.when(relation == "nsubj").then(noun + " " + verb).otherwise(verb + " " + noun)
    return _phrases(
        things,
        ["verb", "lemma"],
        text,
        pl.when(pl.col("type") == "event").then(_EVENT_AGAIN).otherwise(_CLAUSE),
    )


def _of_nouns(nouns: pl.DataFrame, partition: Partition) -> list[pl.DataFrame]:
    """Each noun that a stranger would know, alone and with the word that modifies it."""
    known = [lemma for lemma in nouns["lemma"].unique() if "noun" in entry(lemma)[0]]
    nouns, start = nouns.filter(pl.col("lemma").is_in(known)), pl.col("start")
    weight = pl.when(pl.col("lemma").is_in(list(filter(taxonomy.is_event, known)))).then(1).otherwise(_THING)
    texts = pl.Series(partition.cased_texts().values())[partition.place(nouns)]
    nouns = nouns.with_columns(before=pl.lit(texts).str.slice((start - 30).clip(0), start.clip(0, 30) + 1))
    before = pl.col("before")  # It ends with the noun's first letter.
    # A capital within a sentence shows a part of a name.
    nouns = nouns.filter(~before.str.contains(r"[\w,] \p{Lu}$")).with_columns(
        modifier=before.str.extract(r"(?:^|[^\w-])(\p{Ll}{3,})[ -].$")
    )
    degrees = [word for word in nouns["modifier"].drop_nulls().unique() if "scalar" in entry(word)[0]]
    compounds = nouns.filter(~pl.col("modifier").is_in([*STOP_WORDS, *degrees]))  # "Old" names no scenario.
    compounds = compounds.filter(~pl.col("modifier").str.ends_with("ed"))  # That is a verb with its object.
    text = pl.col("modifier") + " " + pl.col("head")
    return [
        _phrases(nouns, ["lemma"], pl.col("head"), weight),
        _phrases(compounds, ["modifier", "lemma"], text, _COMPOUND * weight),
    ]


def _phrases(table: pl.DataFrame, lemmas: list[str], text: pl.Expr, weight: pl.Expr) -> pl.DataFrame:
    joined = pl.concat_str(lemmas, separator=" ")
    return table.select("document", "start", lemmas=joined, text=text, weight=weight.cast(pl.Float64))
