"""Derive the package's names of places from WordNet 3.0's database files: `python -m experiments.places`."""

import gzip
from collections import defaultdict

from experiments.lexicon import DATA
from profinder.semframe.wordnet import SOURCE, read_wordnet
from profinder.store.datasets import locate
from profinder.text.english.places import KINDS


def main() -> None:
    wordnet, kinds = read_wordnet(locate(SOURCE)), defaultdict(set)
    for synset in wordnet.synsets.values():
        classes = {wordnet.synsets[key].words[0] for key in wordnet.ancestors(synset.key)}
        if classes & {"location", "landmass"}:
            for name in synset.names:
                kinds[name.replace(".", "")].update([k for k in KINDS if KINDS[k] & classes] or ["region"])
    lines = [f"{name}\t{' '.join(sorted(kinds[name]))}\n" for name in sorted(kinds) if len(name) > 2]
    (DATA / "places.tsv.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
