"""Derive the package's taxonomy from WordNet 3.0's database files.

    python -m experiments.taxonomy

`profinder/text/english/taxonomy.py` reads the table, and says what it holds.
"""

import gzip
from collections import Counter

from experiments.lexicon import DATA, weighted_senses
from profinder.semframe.wordnet import SOURCE, Synset, WordNet, read_wordnet
from profinder.store.datasets import locate

MAX_SENSES, OFTEN = 8, 0.3


def common_senses(wordnet: WordNet, word: str, category: str) -> list[tuple[Synset, float]]:
    return sorted(weighted_senses(wordnet, word, category), key=lambda sense: -sense[1])


def derived(wordnet: WordNet, synset: Synset, word: str, category: str) -> list[Synset]:
    """The synsets of another part of speech that derive from this one, by way of this word."""
    linked = (wordnet.synsets[key] for key in dict.fromkeys(synset.linked("derivation")))
    return [s for s in linked if s.category == category and any(w[:2] == word[:2] for w in s.words)]


def noun_senses(wordnet: WordNet, word: str) -> Counter[str]:
    return Counter({synset.key: share for synset, share in common_senses(wordnet, word, "n")})


def verb_senses(wordnet: WordNet, word: str) -> Counter[str]:
    """The nouns for what a verb does: its own spelling's, and those that derive from it."""
    senses = Counter[str]()
    for synset, share in common_senses(wordnet, word, "v"):
        nouns = [noun for noun in derived(wordnet, synset, word, "n") if is_abstract(noun)]
        senses.update({noun.key: share / len(nouns) for noun in nouns})
    senses.update({s.key: share for s, share in common_senses(wordnet, word, "n") if is_abstract(s)})
    return senses


def is_abstract(noun: Synset) -> bool:
    """Whether it is in the files of acts, events, phenomena, processes or states."""
    return int(noun.key.split(":")[1]) in (4, 11, 19, 22, 26)


def is_deadly(wordnet: WordNet, verb: Synset) -> bool:
    """Whether it is a way to die or to kill."""
    ways = [verb, *(wordnet.synsets[key] for key in verb.linked("hypernym")[:1])]
    return any(wordnet.senses["die", "v"][0] in (way.key, *way.linked("cause")) for way in ways)


def outcomes(wordnet: WordNet, word: str) -> list[Synset]:
    """What befalls the word's patient, and then what that is a way of: "murder" gives murder, and die."""
    verbs, nouns = (common_senses(wordnet, word, category) for category in "vn")
    found = [synset for synset, _ in verbs[:1]]
    is_noun = not verbs or wordnet.counts[word, "v"] < wordnet.counts[word, "n"]
    deadly = [(synset, share) for synset, share in verbs if is_deadly(wordnet, synset)]
    if not wordnet.senses.get((word, "n")) and sum(share for _, share in deadly) >= OFTEN:
        found = [deadly[0][0]]  # Of a person, "drown" is seldom meant in its commonest sense.
    if nouns and is_noun and is_abstract(noun := nouns[0][0]):
        above = (wordnet.synsets[key] for key in noun.linked("hypernym"))
        of_above = [verb for synset in above for verb in derived(wordnet, synset, synset.words[0], "v")]
        found = (derived(wordnet, noun, word, "v") or found or of_above)[:1]
    found += [wordnet.synsets[key] for synset in found for key in synset.linked("hypernym")[:1]]
    return [wordnet.synsets[(synset.linked("cause") or [synset.key])[0]] for synset in found]


def opposites(wordnet: WordNet, word: str) -> list[Synset]:
    """The antonyms of the word's commonest sense as a verb: "buy" gives sell."""
    senses = common_senses(wordnet, word, "v")[:1]
    return [wordnet.synsets[key] for synset, _ in senses for key in synset.linked("antonym")]


def main() -> None:
    wordnet = read_wordnet(locate(SOURCE))
    words = sorted({word for word, _ in wordnet.senses if word.isalpha() and len(word) > 2})
    senses = {word: (noun_senses(wordnet, word), verb_senses(wordnet, word)) for word in words}
    ids, verb_ids, lines = dict[str, int](), dict[str, int](), []

    def number(key: str) -> int:
        if key not in ids:
            parent = [number(above) for above in wordnet.synsets[key].linked("hypernym")[:1]]
            ids[key] = len(ids)
            lines.append(f"{wordnet.synsets[key].words[0]}\t{parent[0] if parent else -1}\n")
        return ids[key]

    def spelled(shares: Counter[str]) -> str:
        best = shares.most_common(MAX_SENSES)
        return " ".join(f"{number(key)}:{max(round(20 * share / shares.total()), 1)}" for key, share in best)

    def verbs(synsets: list[Synset]) -> str:
        return " ".join(str(verb_ids.setdefault(s.key, len(verb_ids))) for s in synsets)

    entries = [
        f"{word}\t{spelled(as_noun)}\t{spelled(as_verb)}\t{verbs(outcomes(wordnet, word))}"
        f"\t{verbs(opposites(wordnet, word))}\n"
        for word, (as_noun, as_verb) in senses.items()
        if as_noun or as_verb or (word, "v") in wordnet.senses
    ]
    (DATA / "taxonomy.tsv.gz").write_bytes(gzip.compress("".join([*lines, "\n", *entries]).encode(), mtime=0))


if __name__ == "__main__":
    main()
