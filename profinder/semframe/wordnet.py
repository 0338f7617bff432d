"""WordNet 3.0's verbs and nouns, from its database files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.store.datasets import NLTK_DATA, Source

SOURCE = Source(
    "wordnet",
    f"{NLTK_DATA}/wordnet.zip",
    "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
    alias="wordnet-3.0",
)
_RELATIONS = {
    "@": "hypernym", "@i": "hypernym", "~": "hyponym", "~i": "hyponym", "!": "antonym", "*": "entailment",
    ">": "cause", "$": "group", "^": "also", "+": "derivation", ";c": "domain",
}  # fmt: skip
DIRECT = ("hypernym", "hyponym", "antonym", "entailment", "cause", "group", "also")
"""The relations that stay within a part of speech."""
_CATEGORIES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


@dataclass(frozen=True)
class Synset:
    """A synset, known by the sense `key` of its first word, as offsets differ between copies of WordNet.

    `links` holds the name of a relation, and the key of the synset at its other end. `names` are those of
    its words that have a capital, and `frames` the numbers of a verb's sentence frames.
    """

    key: str
    words: tuple[str, ...]
    definition: str = ""
    examples: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    names: tuple[str, ...] = ()
    frames: tuple[int, ...] = ()

    @property
    def category(self) -> str:
        return _category(self.key)

    def linked(self, *relations: str) -> list[str]:
        return [key for relation, key in self.links if relation in relations]


@dataclass(frozen=True, eq=False)
class WordNet:
    """The synsets by key, and each word's senses.

    Attributes:
        senses: The keys of each word's synsets, by word and category ("n" or "v"), commonest first.
        counts: How often each word was tagged in each category, adjectives ("a") and adverbs ("r") too.
        uses: How often each word was tagged in each of its senses, in their order.
    """

    synsets: Mapping[str, Synset]
    senses: Mapping[tuple[str, str], Sequence[str]]
    counts: Mapping[tuple[str, str], int]
    uses: Mapping[tuple[str, str], Sequence[int]] = field(default_factory=dict)
    _ancestors: dict[str, frozenset[str]] = field(default_factory=dict)

    @cached_property
    def verbs(self) -> list[Synset]:
        return [synset for synset in self.synsets.values() if synset.category == "v"]

    def ancestors(self, key: str) -> frozenset[str]:
        if key not in self._ancestors:
            self._ancestors[key] = frozenset()  # Two of WordNet 3.0's verbs are each other's hypernym.
            parents = self.synsets[key].linked("hypernym")
            self._ancestors[key] = frozenset(parents).union(*map(self.ancestors, parents)) - {key}
        return self._ancestors[key]


def read_wordnet(folder: Path) -> WordNet:
    try:
        return _read(folder)
    except (FileNotFoundError, ValueError, KeyError, IndexError) as error:
        raise ProFinderError(f"{folder} does not hold WordNet's whole database ({error}).") from error


def _read(folder: Path) -> WordNet:
    keys: dict[tuple[str, str, str], str] = {}
    ranked: dict[tuple[str, str], list[tuple[int, str, int]]] = defaultdict(list)
    counts: Counter[tuple[str, str]] = Counter()
    for key, offset, rank, count in map(str.split, _lines(folder / "index.sense")):
        word, category = _word(key.partition("%")[0]), _category(key)
        keys[category, offset, word] = key
        counts[word, category] += int(count)
        ranked[word, category].append((int(rank), offset, int(count)))

    records = {}
    for category, name in (("v", "verb"), ("n", "noun")):
        for line in _lines(folder / f"data.{name}"):
            head, _, gloss = line.partition("|")
            offset, _, _, size, *rest = head.split()
            spelled = rest[: 2 * int(size, 16) : 2]
            words = tuple(dict.fromkeys(map(_word, spelled)))
            records[category, offset] = (
                keys[category, offset, words[0]],
                words,
                tuple(_word(word) for word in spelled if word[0].isupper() and word.lower() not in spelled),
                gloss,
                rest[2 * int(size, 16) :],
            )

    synsets = {}
    for key, words, names, gloss, (size, *fields) in records.values():
        pointers = (fields[at : at + 3] for at in range(0, 4 * int(size), 4))
        links = dict.fromkeys(
            (_RELATIONS[symbol], records[category, offset][0])
            for symbol, offset, category in pointers
            if symbol in _RELATIONS and category in "nv"
        )
        definition, examples = gloss.partition('"')[0].strip(" ;:"), re.findall(r'"(.*?)"', gloss)
        frames = tuple(map(int, fields[4 * int(size) + 2 :: 3]))
        synsets[key] = Synset(key, words, definition, tuple(examples), tuple(links), names, frames)
    senses = {
        (word, category): [records[category, offset][0] for _, offset, _ in sorted(ranking)]
        for (word, category), ranking in ranked.items()
        if category in "nv"
    }
    uses = {entry: [count for *_, count in sorted(ranking)] for entry, ranking in ranked.items()}
    return WordNet(synsets, senses, counts, uses)


def adjective_pointers(folder: Path) -> dict[str, set[str]]:
    """The kinds of pointer that each adjective's first sense has, in WordNet's symbols."""
    pointers = {}
    for offset, _, _, size, *rest in (line.partition("|")[0].split() for line in _lines(folder / "data.adj")):
        pointers[offset] = set(rest[2 * int(size, 16) + 1 :: 4])
    entries = map(str.split, _lines(folder / "index.adj"))
    return {_word(word): pointers[rest[-int(size)]] for word, _, size, *rest in entries}


def _lines(file: Path) -> Iterator[str]:
    return (line for line in file.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def _word(lemma: str) -> str:
    return lemma.lower().replace("_", " ")


def _category(key: str) -> str:
    return _CATEGORIES[key.partition("%")[2][0]]
