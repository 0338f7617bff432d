"""Tells texts in other languages from English, and errs towards English."""

import functools
import re
import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from profinder.store.cache import Cache
from profinder.store.files import naming
from profinder.text.english.questions import has_strange_words

# The identifier isn't asked about a text with this share of function words that only English has.
_PLAINLY_ENGLISH, _ONLY_ENGLISH = 0.05, r"^(the|and|that|with|from|were|they|which|this|been|his|she)$"
_LEAST_LETTERS, _MOST_CHARACTERS = 20, 2000
_ODDS = 400  # Against English. An English headline that is mostly a foreign name seldom gets that far.
# Figures, codes and links are the same in any language, and in a table of figures they would decide.
_NO_EVIDENCE = re.compile(r"\S*[\d@/<>_]\S*")


def foreign(texts: pl.Series) -> list[str | None]:
    """The ISO 639 code of each text's language, or None for English and for too little to judge by."""
    openings = texts.str.head(_MOST_CHARACTERS).str.to_lowercase()
    words = openings.str.extract_all(r"\p{L}{2,}")
    share = words.list.eval(pl.element().str.contains(_ONLY_ENGLISH)).list.mean().fill_null(1)
    doubtful = openings.filter(share < _PLAINLY_ENGLISH).to_list()
    cache = Cache("languages", Path(__file__))  # The identifier takes half a second to load.
    codes = cache.get_many(doubtful, lambda new: [(_language(text) or "").encode() for text in new])
    return list(
        map({text: code.decode() for text, code in zip(doubtful, codes, strict=True) if code}.get, openings)
    )


def is_foreign_question(question: str) -> bool:
    """A question is too short for the identifier alone, so it must have strange words too."""
    return has_strange_words(question) and _identifier().classify(question)[0] != "en"


def _language(text: str) -> str | None:
    text = " ".join(_NO_EVIDENCE.sub("", text).split())
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS:
        return None
    (language, probability), *_ = ranked = _identifier().rank(text)
    return language if probability > _ODDS * dict(ranked)["en"] else None


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    with naming(Path(tempfile.gettempdir())):  # It unpacks its model there.
        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
