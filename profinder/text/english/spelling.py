"""Corrects the lemmas that spaCy's suffix rules get wrong: "instal", "injurie", "flatbe"."""

import functools

from profinder.text.english.lexicon import entry, stem

_MIN_ROOT = 4


@functools.lru_cache(maxsize=100_000)
def correct_lemma(lemma: str, form: str, is_verb: bool) -> str:
    """The lemma of `form`, which is in lower case. Where no lemma is sure, the form itself is a word."""
    if lemma == form or not form.startswith(lemma[:-2] or lemma):  # An irregular form was looked up.
        return lemma
    if entry(lemma)[0] or not form.endswith(("s", "ed", "ing", "men")):
        return _among_words(lemma, form)
    word_class, other_class = ("verb", "noun") if is_verb else ("noun", "verb")
    found = stem(form, word_class) or (form if entry(form)[0] else stem(form, other_class))
    return found or _compound(form, word_class) or form


def _among_words(lemma: str, form: str) -> str:
    """The better of two lemmas that are both in WordNet."""
    if form.startswith(f"{lemma}l") and "verb" in entry(f"{lemma}l")[0]:  # Not "instal" or "enrol".
        return f"{lemma}l"
    if form.endswith("xes") and lemma.endswith("is") and entry(form[:-2])[1]:  # "Taxes" are not "taxis".
        return form[:-2]
    return form if form == f"{lemma}s" and lemma.endswith("ie") and entry(form)[1] else lemma  # "Species".


def _compound(form: str, word_class: str) -> str | None:
    """The lemma of a word that WordNet lacks but whose end it has, as "backfill" for "backfilled"."""
    for at in range(1, len(form) - _MIN_ROOT + 1):
        if root := stem(form[at:], word_class):
            return form[:at] + root
    return None
