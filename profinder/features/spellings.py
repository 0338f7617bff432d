"""Maps the model's symbols to the words that users read and write, and back."""

from collections.abc import Mapping

import polars as pl

from profinder.features.selection import commonest
from profinder.store.tables import CLAUSE, Partition

_MIN_COUNT = 30


def fit_spellings(sample: Partition) -> dict[str, str]:
    """The word to show for a lemma that is common and never written, such as "datum"."""
    heads = (
        table.select(*CLAUSE, "lemma", form=pl.col(column).str.to_lowercase())
        for table, column in ((sample.clauses, "text"), (sample.arguments, "head"))
    )
    is_unwritten = (pl.len() >= _MIN_COUNT) & (pl.col("form") != pl.col("lemma")).all()
    forms = pl.concat(heads).filter(is_unwritten.over("lemma")).sort(CLAUSE, maintain_order=True)
    return {word: form for word, form in commonest(forms, "lemma", "form").items() if word.isalpha()}


def spelled(symbol: str, spellings: Mapping[str, str]) -> str:
    """A lemma or a caseframe as users should see it: "data>compound" for "datum>compound"."""
    lemma, mark, relation = symbol.partition(">")
    return spellings.get(lemma, lemma) + mark + relation


def symbols_for(word: str, spellings: Mapping[str, str]) -> list[str]:
    """A user's lemma or caseframe, and then each of the model's symbols that is shown as it."""
    lemma, mark, relation = word.partition(">")
    return [word, *(symbol + mark + relation for symbol, shown in spellings.items() if shown == lemma)]
