"""English wording for the titles of slots, and the words that can't name a frame or a column."""

from collections import Counter
from collections.abc import Iterable

from profinder.text.english.kinds import PERSONAL
from profinder.text.english.lexicon import entry, stem
from profinder.text.english.values import convert

PRONOUNS = PERSONAL
SPEAKERS = dict.fromkeys(("i", "me", "my", "myself"), "I") | dict.fromkeys(("us", "our", "ourselves"), "we")
"""How a narrator is shown."""


def role_title(verb: str, relation: str, who: str) -> str:
    """A title for a verb's argument, such as "fell from", "struck (what)" or "who fell"."""
    if relation.startswith("prep_"):
        return verb + relation.removeprefix("prep").replace("_", " ")
    return f"{who} {verb}" if relation == "nsubj" else f"{verb} ({who})"


def plain_words(words: Iterable[str]) -> list[str]:
    """The words that a stranger would know, nouns first and in one form each: no name or adjective."""
    forms: dict[str, str] = {}
    for word in words:
        if (
            len(word) > 2
            and (lemma := stem(word, "noun") or stem(word, "verb"))
            and "adjective" not in entry(word)[0]
        ):
            forms.setdefault(lemma, word)
    return sorted(forms.values(), key=lambda word: word.endswith(("ed", "ing")) or "verbal" in entry(word)[0])


def usual_form(forms: Iterable[str]) -> str:
    """The commonest of a verb's forms, a participle if there is one: "killed" before "killing"."""
    counts = Counter(forms)
    return max(sorted(counts), key=lambda form: (form.endswith("ed"), counts[form]))


def quantity_name(unit: str) -> str:
    """What a unit measures, such as "length"."""
    fitting = (
        name for name, usual in _QUANTITIES.items() if unit == usual or convert(1, unit, usual) is not None
    )
    return next(fitting, "amount")


_QUANTITIES = {
    "length": "m", "area": "acre", "volume": "l", "weight": "kg", "speed": "mph", "duration": "hour",
    "temperature": "\u00b0C", "pressure": "psi", "voltage": "V", "power": "W", "share": "%",
}  # fmt: skip
ARTICLES_AND_LINKS = frozenset({"a", "an", "the", "of", "in", "at", "on"})
