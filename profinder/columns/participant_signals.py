"""The signals of whether a word names a participant. See `signals`."""

import re
from collections.abc import Iterable, Mapping, Sequence

from profinder.columns.documents import Argument, DocumentFeatures
from profinder.text.english.asked import Asked, singular, sort_of
from profinder.text.english.discourse import SAYING


def participant_signals(document: DocumentFeatures, asked: Asked) -> dict[str, Mapping[int, float]]:
    """What rules a word out as a participant, or as one of the wanted sort."""
    heads, in_values = document.entities, {at for _, run in document.values for at in run}
    sums = document.sums if asked.sort == "thing" else ()  # Money is a thing, whatever its words.
    common = [at for at in document.candidates if at not in document.names and at not in sums]
    speakers = [] if asked.verb in SAYING else document.speakers
    actors = _mentions(document, (one for one in document.arguments if _acts(one, speakers)))
    witnesses = [one for one in speakers if one.head not in actors]
    found = {
        "verb": [one.trigger for one in document.arguments if one.trigger not in heads],
        "value": [at for at in common if at in in_values],
        "no argument": [at for at in document.candidates if at not in document.holders],
        "no sort": [at for at in common if not sort_of(singular(document.tokens[at].text.lower()) or "")],
        "no place's name": common if asked.sort == "place" else [],
        "a thing's name": list(document.names) if asked.sort == "thing" else [],
        "initials": _initials(document),
        "speaker": list(_mentions(document, speakers)),
        "only speaks": [*_mentions(document, witnesses), *(at for one in witnesses for at in one.phrase)],
    }
    return {name: dict.fromkeys(words, 1) for name, words in found.items()}


def _mentions(document: DocumentFeatures, arguments: Iterable[Argument]) -> set[int]:
    keys = {key for one in arguments for key in document.aliases(one.head)}
    return {at for key in keys for at in document.mentions_of.get(key, ())}


def _acts(argument: Argument, speakers: Sequence[Argument]) -> bool:
    """Whether it has any other part in a clause than to be quoted."""
    return not any(argument.head in one.phrase and argument.trigger == one.trigger for one in speakers)


def _initials(document: DocumentFeatures) -> list[int]:
    """The uses of each abbreviation that the text explains in brackets."""
    explained = set(re.findall(r"\w \(\W?([A-Z]{2,6})\W?\)", document.cased))
    return [at for at in document.candidates if document.tokens[at].text in explained]
