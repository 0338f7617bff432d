"""The signals of whether a word names a participant. See `signals`."""

import re
from collections.abc import Mapping

from profinder.columns.documents import DocumentFeatures
from profinder.text.english.asked import Asked, singular, sort_of
from profinder.text.english.discourse import SAYING


def participant_signals(document: DocumentFeatures, asked: Asked) -> dict[str, Mapping[int, float]]:
    """What rules a word out as a participant, or as one of the wanted sort."""
    heads, in_values = document.entities, {at for _, run in document.values for at in run}
    sums = document.sums if asked.sort == "thing" else ()  # Money is a thing, whatever its words.
    common = [at for at in document.candidates if at not in document.names and at not in sums]
    speakers = {
        at
        for head in (() if asked.verb in SAYING else document.speakers)
        for key in document.aliases(head)
        for at in document.mentions_of.get(key, ())
    }
    found = {
        "verb": [one.trigger for one in document.arguments if one.trigger not in heads],
        "value": [at for at in common if at in in_values],
        "no argument": [at for at in document.candidates if at not in document.holders],
        "no sort": [at for at in common if not sort_of(singular(document.tokens[at].text.lower()) or "")],
        "no place's name": common if asked.sort == "place" else [],
        "a thing's name": list(document.names) if asked.sort == "thing" else [],
        "initials": _initials(document),
        "speaker": list(speakers),
    }
    return {name: dict.fromkeys(words, 1) for name, words in found.items()}


def _initials(document: DocumentFeatures) -> list[int]:
    """The uses of each abbreviation that the text explains in brackets."""
    explained = set(re.findall(r"\w \(\W?([A-Z]{2,6})\W?\)", document.cased))
    return [at for at in document.candidates if document.tokens[at].text in explained]
