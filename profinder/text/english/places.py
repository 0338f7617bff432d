"""Which kind of place a noun or a name is for. `experiments/places.py` derives the names from WordNet."""

import functools
import gzip
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from profinder.text.english import taxonomy
from profinder.text.english.lexicon import entry, words
from profinder.text.english.values.dates import WEEKDAYS

KINDS = {
    "town": {"municipality", "settlement", "borough"},
    "county": {"county"},
    "state": {"state"},
    "country": {"country"},
}
"""The kinds of place that are known by their names, each with its classes in WordNet."""
_ROADS = words("st ave av rd dr blvd hwy pkwy")
_OFTEN = 0.2


@functools.cache
def _table() -> dict[str, str]:
    table = files("profinder.text.english").joinpath("data/places.tsv.gz").read_bytes()
    return dict(line.split("\t") for line in gzip.decompress(table).decode().splitlines())


def kinds_of_name(name: str) -> list[str]:
    """What a well-known place is. One of none of the `KINDS`, such as a continent, is a "region"."""
    return _table().get(name.lower().replace(".", ""), "").split()


@functools.cache
def kind_of_noun(noun: str) -> str | None:
    """Which of the `KINDS` a common noun is often for: "town" for "city" and "village"."""
    shares = Counter[str]()
    for sense, share in taxonomy.senses(noun, is_verb=False).items():
        if "location" in (classes := set(map(taxonomy.name, taxonomy.path(sense)))):
            shares.update({kind: share for kind in KINDS if KINDS[kind] & classes})
    return next((kind for kind, share in shares.most_common(1) if share >= _OFTEN), None)


def is_road(word: str) -> bool:
    """Whether the last word of a name may make it a road's, as "Drive" and "St" do."""
    paths = map(taxonomy.path, taxonomy.senses(word, is_verb=False))
    return word in _ROADS or any(taxonomy.name(synset) == "road" for path in paths for synset in path)


def place_length(name: Sequence[str]) -> int:
    """How many of a name's words come before a day, a person's title, or a body: "Fire Department"."""
    classes = [entry(word)[1] for word in name]
    for at, word in enumerate(() if kinds_of_name(" ".join(name)) else name[1:], 1):
        is_body = classes[at] == "group" or (
            taxonomy.is_event(word) and classes[at:][1:2] == ["group"] and classes[at]
        )
        is_title = classes[at] == "person" and (name[at + 1 :] or kind_of_noun(name[at - 1]))
        is_apart = not kind_of_noun(word) and "adjective" not in entry(name[at - 1])[0]
        if word in WEEKDAYS or ((is_body or is_title) and is_apart):
            return at
    return len(name)
