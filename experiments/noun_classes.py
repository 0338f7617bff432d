"""Derive the package's noun table from WordNet 3.0's database files.

    python experiments/noun_classes.py FOLDER

FOLDER holds `index.noun` and `data.noun`, as Debian's `wordnet-base` installs them. Each one-word
noun gets the lexicographer file of its first sense.
"""

import gzip
import sys
from pathlib import Path

TABLE = Path(__file__).parents[1] / "profinder" / "text" / "english" / "data" / "noun_classes.tsv.gz"
# WordNet numbers its noun files from 3.
NAMES = (
    "tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event",
    "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon", "plant",
    "possession", "process", "quantity", "relation", "shape", "state", "substance", "time",
)  # fmt: skip
FILES = dict(enumerate(NAMES, start=3))


def records(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def derive(folder: Path) -> dict[str, str]:
    synsets = {record[0]: record for record in records(folder / "data.noun")}
    classes = {}
    for lemma, _, sense_count, *rest in records(folder / "index.noun"):
        if lemma.isalpha() and len(lemma) > 1:
            classes[lemma] = noun_class(synsets[rest[-int(sense_count)]], synsets)
    return classes


def noun_class(synset: list[str], synsets: dict[str, list[str]]) -> str:
    name = FILES[int(synset[1])]
    # The roots of all the hierarchies ("person", "group") share a file; each names its own class.
    if name == "tops" and synset[4] in FILES.values():
        return synset[4]
    # Artifacts divide into what people wield and what they live in or ride in.
    above = set()
    while hypernyms := [i for i, field in enumerate(synset[: synset.index("|")]) if field in ("@", "@i")]:
        synset = synsets[synset[hypernyms[0] + 1]]
        above.add(synset[4])
    wielded = "matter" in above or ("instrumentality" in above and "conveyance" not in above)
    return "implement" if name == "artifact" and wielded else name


if __name__ == "__main__":
    lines = "".join(f"{lemma}\t{name}\n" for lemma, name in derive(Path(sys.argv[1])).items())
    TABLE.write_bytes(gzip.compress(lines.encode(), mtime=0))
