"""The words, names, figures and dates by which two reports of one incident know each other."""

import zlib

import polars as pl

from profinder.incidents.segmentation import ROW, with_incidents
from profinder.incidents.stated import Stated
from profinder.text.english import grammar
from profinder.text.english.lexicon import is_known
from profinder.text.english.stop_words import STOP_WORDS

FIELDS = ("word", "phrase", "name", "place", "figure", "date")
HASH_BITS = 29
"""A term is its field's number, followed by so many bits of its text's CRC-32. Runs store them."""
_MOST_TERMS = 120  # Of each field, in a row.
_OPENING, _LATE_WEIGHT = 400, 0.3  # The first is in characters.
_STEM = 5  # In letters.


def terms_of(stated: Stated) -> pl.DataFrame:
    """Each incident's `terms` and their `weights`, which are higher for early and repeated ones.

    The background counts for a text's main incident, since a later report often looks back on it.
    """
    found = pl.concat(
        table.select("document", "start", "term", field=pl.lit(FIELDS.index(field), pl.UInt32))
        for field, table in _uses(stated).items()
    )
    found = with_incidents(found.drop_nulls().sort("document", "start"), stated.passages)
    found = found.with_columns(pl.col("incident").clip(1))
    offset = (pl.col("start") - pl.min("start").over(ROW)) / _OPENING
    found = found.with_columns(weight=_LATE_WEIGHT + (1 - _LATE_WEIGHT) / (1 + offset**2))
    summed = found.group_by(*ROW, "field", "term").agg(pl.sum("weight").log1p().round(3))
    summed = summed.sort(*ROW, "field", -pl.col("weight"), "term")
    summed = summed.filter(pl.int_range(pl.len()).over(*ROW, "field") < _MOST_TERMS)
    hashes = {term: zlib.crc32(term.encode()) % 2**HASH_BITS for term in summed["term"].unique()}
    term = pl.col("field") * 2**HASH_BITS + pl.col("term").replace_strict(
        hashes, default=0, return_dtype=pl.UInt32
    )
    return summed.group_by(ROW, maintain_order=True).agg(
        terms=term.cast(pl.UInt32), weights=pl.col("weight").cast(pl.Float32)
    )


def _uses(stated: Stated) -> dict[str, pl.DataFrame]:
    """For each field, a row for each use of a `term`, with its `document` and `start`."""
    partition, word = stated.partition, pl.col("word")
    texts = pl.DataFrame(list(partition.cased_texts().items()), {"document": int, "word": str}, orient="row")
    runs = texts.with_columns(word.str.extract_all(r"\p{L}+|\P{L}+")).explode("word")
    runs = runs.with_columns(
        start=(word.str.len_chars().cum_sum() - word.str.len_chars()).over("document").cast(int)
    )
    words = runs.filter(word.str.contains(r"^\p{L}{2}")).with_columns(term=word.str.to_lowercase())
    words = words.filter(~pl.col("term").is_in(list(STOP_WORDS)))
    capitalised = words.filter(word.str.contains(r"^\p{Lu}"))
    named = partition.arguments.filter(grammar.IS_NAME).select("document", first="start", last="head_end")
    capitalised = capitalised.join_asof(
        named.sort("document", "first", "last"),
        left_on="start",
        right_on="first",
        by="document",
        check_sortedness=False,
    )
    strange = [term for term in capitalised["term"].unique() if not is_known(term)]
    stems = words.with_columns(pl.col("term").str.strip_suffix("s").str.head(_STEM))
    values, places = partition.values, stated.facts.filter(source="place")
    return {
        "word": stems,
        "phrase": stems.with_columns(term=pl.col("term") + " " + pl.col("term").shift(-1).over("document")),
        "name": capitalised.filter(pl.col("term").is_in(strange) | (pl.col("start") < pl.col("last"))),
        "place": places.with_columns(term=pl.col("value").str.to_lowercase()),
        "figure": values.with_columns(
            term=pl.coalesce(
                "time",
                pl.format("{} {}", "number", pl.col("unit").fill_null("")),
                pl.when(kind="identifier").then("text"),
            )
        ),
        "date": values.filter(kind="date").with_columns(
            term=pl.coalesce(pl.col("date").str.extract(r"(\d\d-\d\d)$"), pl.col("text").str.to_lowercase())
        ),
    }
