"""English wording for the titles and questions of columns, and the words that can't name a frame."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from profinder.text.english.kinds import PERSONAL
from profinder.text.english.lexicon import entry, stem
from profinder.text.english.values import convert

PRONOUNS = PERSONAL
SPEAKERS = dict.fromkeys(("i", "me", "my", "myself"), "I") | dict.fromkeys(("us", "our", "ourselves"), "we")
"""How a narrator is shown."""


class Wording(NamedTuple):
    """A title `says` that its cells have a verb and a relation."""

    title: str
    question: str
    says: tuple[str, str] | None = None


EVENT = Wording("type of event", "What type of event was it?")
AGENT = Wording("who acted", "Who acted?")
OUTCOME = Wording("outcome", "What became of those involved?")
GENERAL = {
    "date": Wording("date", "On what date did it happen?"),
    "time": Wording("time", "At what time did it happen?"),
    "place": Wording("place", "Where did it happen?"),
    "age": Wording("age", "How old was the person?"),
    "sex": Wording("sex", "Was the person male or female?"),
}


def of_befallen(participle: str) -> tuple[Wording, Wording, Wording]:
    """For how many people were "killed", or "died"; for their name; and for whether any were."""
    verb = (
        f"were {participle}"
        if "transitive" in entry(stem(participle, "verb") or "")[0] or not participle.endswith("ed")
        else participle
    )
    return (
        Wording(f"{participle} (count)", f"How many people {verb}?"),
        Wording(f"{participle} (name)", f"Who {verb.replace('were ', 'was ')}?"),
        Wording(f"anyone {participle}", f"{'Was' if verb != participle else 'Has'} anyone {participle}?"),
    )


def of_count(plural: str) -> Wording:
    return Wording(f"{plural} (count)", f"How many {plural} were there?")


def of_age(role: str) -> Wording:
    return Wording(f"age of {_as_noun(role)}", f"How old was the {_as_noun(role)}?")


def of_class(noun: str) -> Wording:
    return Wording(noun, f"Which {noun} was involved?")


def of_involved(noun: str) -> Wording:
    return Wording(f"{noun} involved", f"Was any {noun} involved?")


def of_happening(nouns: Sequence[str]) -> Wording:
    return Wording(f"any {' or '.join(nouns)}", f"Was there any {' or '.join(nouns)}?")


def _as_noun(title: str) -> str:
    """ "Person killed" for "who was killed", and "person who fell" for "who fell"."""
    return re.sub(r"^who ", "person who ", re.sub(r"^who was ", "person ", title))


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
    """The commonest of a verb's forms, a participle if that is not rare: "killed" before "killing"."""
    counts = Counter(forms)
    counts = Counter({form: n for form, n in counts.items() if 5 * n >= max(counts.values())})
    return max(sorted(counts), key=lambda form: (form.endswith("ed"), counts[form]))


def quantity_name(unit: str) -> str:
    """What a unit measures, such as "length"."""
    fitting = (
        name
        for name, usual in _QUANTITIES.items()
        if unit in (usual, name) or convert(1, unit, usual) is not None
    )
    return next(fitting, "amount")


_QUANTITIES = {
    "length": "m", "area": "acre", "volume": "l", "weight": "kg", "speed": "mph", "duration": "hour",
    "temperature": "\u00b0C", "pressure": "psi", "voltage": "V", "power": "W", "share": "%",
}  # fmt: skip
ARTICLES_AND_LINKS = frozenset({"a", "an", "the", "of", "in", "at", "on"})
