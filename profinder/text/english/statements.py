"""What a text states, as far as cleaning needs to know it."""

import re
from collections.abc import Collection

from profinder.text.english.values import find_values

_WORD = re.compile(r"\w+")
_NEGATION = re.compile(r"\b(?:no|not|never|nobody|none|neither|without)\b|n['\u2019]t\b", re.IGNORECASE)
_READER_OR_PUBLISHER = re.compile(r"\b(?:your?|our|us)\b", re.IGNORECASE)
_WE_TO_YOU = re.compile(r"\W*we\b.*\byour?\b", re.IGNORECASE | re.DOTALL)


def facts(text: str) -> list[str]:
    """The names, numbers, dates and negations that tell a report from another that is worded like it.

    In a text that is all in one case, any word may be a name.
    """
    words, is_cased = _WORD.findall(text), not (text.isupper() or text.islower())
    found = [word for word in words if not (is_cased and word.islower() and word.isalpha())]
    found += [*(value.text for value in find_values(text)), *_NEGATION.findall(text)]
    return [" ".join(fact.lower().split()) for fact in found]


def only_addresses_reader(sentence: str, forms: Collection[str]) -> bool:
    """Whether a sentence reports nothing, as "Join our newsletter" and "We value your privacy" don't.

    `forms` are the tags that carry its clauses' tenses.
    """
    if "VBD" in forms:
        return False
    return bool(_WE_TO_YOU.match(sentence) if "VBP" in forms else _READER_OR_PUBLISHER.search(sentence))
