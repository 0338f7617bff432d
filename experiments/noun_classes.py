"""Derive the package's noun table from WordNet 3.0's database files.

    python -m experiments.noun_classes

Each one-word noun gets the lexicographer file of its first sense.
"""

import gzip
from pathlib import Path

from profinder.semframe.wordnet import SOURCE, Synset, WordNet, read_wordnet
from profinder.store.datasets import locate

TABLE = Path(__file__).parents[1] / "profinder" / "text" / "english" / "data" / "noun_classes.tsv.gz"
# WordNet numbers its noun files from 3.
NAMES = (
    "tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event",
    "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon", "plant",
    "possession", "process", "quantity", "relation", "shape", "state", "substance", "time",
)  # fmt: skip
FILES = dict(enumerate(NAMES, start=3))


def derive(wordnet: WordNet) -> dict[str, str]:
    return {
        word: noun_class(wordnet.synsets[keys[0]], wordnet)
        for (word, category), keys in sorted(wordnet.senses.items())
        if category == "n" and word.isalpha() and len(word) > 1
    }


def noun_class(synset: Synset, wordnet: WordNet) -> str:
    name = FILES[int(synset.key.split(":")[1])]
    # The roots of all the hierarchies ("person", "group") share a file; each names its own class.
    if name == "tops" and synset.words[0] in FILES.values():
        return synset.words[0]
    # Artifacts divide into what people wield and what they live in or ride in.
    above = set()
    while hypernyms := synset.linked("hypernym"):
        synset = wordnet.synsets[hypernyms[0]]
        above.add(synset.words[0])
    wielded = "matter" in above or ("instrumentality" in above and "conveyance" not in above)
    return "implement" if name == "artifact" and wielded else name


if __name__ == "__main__":
    lines = "".join(f"{lemma}\t{name}\n" for lemma, name in derive(read_wordnet(locate(SOURCE))).items())
    TABLE.write_bytes(gzip.compress(lines.encode(), mtime=0))
