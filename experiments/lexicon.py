"""Derive the package's two tables of words from WordNet 3.0's database files.

    python -m experiments.lexicon

`noun_classes` gives each noun the lexicographer file of its first sense. `words` weighs all of a word's
senses by their use: `profinder/text/english/lexicon.py` says what its marks mean.
"""

import gzip
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from profinder.semframe.wordnet import SOURCE, Synset, WordNet, adjective_pointers, read_wordnet
from profinder.store.datasets import locate

DATA = Path(__file__).parents[1] / "profinder" / "text" / "english" / "data"
# WordNet numbers its noun files from 3.
NAMES = (
    "tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event",
    "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon", "plant",
    "possession", "process", "quantity", "relation", "shape", "state", "substance", "time",
)  # fmt: skip
FILES = dict(enumerate(NAMES, start=3))


def noun_classes(wordnet: WordNet) -> dict[str, str]:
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


CONCRETE = {
    "animal", "artifact", "body", "food", "implement", "location", "object", "person", "plant", "substance",
    "time",
}  # fmt: skip
# Outside the files of acts, events and processes, what else takes place.
HAPPENINGS = {
    "atmospheric phenomenon", "geological phenomenon", "injury", "meeting", "social gathering", "outbreak",
}  # fmt: skip
STATES = {"condition", "disorder", "feeling", "hostility", "situation", "overabundance", "insufficiency"}
MEASURES = {
    "magnitude", "measure", "quantity", "magnitude relation", "value", "possession", "economic process",
}  # fmt: skip
MIN_SHARE = {"thing": 0.1, "personal": 0.15}
INTRANSITIVE = {1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 27}  # The sentence frames that have no object.
THING_OBJECT, PERSON_OBJECT = {5, 8, 11, 21}, {9, 10, 17, 18, 20, 24}
NICKNAMED = {"weapon", "sailing vessel"}  # A peacekeeper is seldom a pistol, or a sharpshooter a schooner.
MENTAL_FILES = {31, 32, 37}  # The verbs of thought, speech and feeling.


def weighted_senses(wordnet: WordNet, word: str, category: str) -> list[tuple[Synset, float]]:
    """Its senses that are no names, each with its share.

    An untagged sense counts less the later it stands.
    """
    senses = zip(
        wordnet.senses.get((word, category), ()), wordnet.uses.get((word, category), ()), strict=True
    )
    common = [(wordnet.synsets[key], uses) for key, uses in senses if word not in wordnet.synsets[key].names]
    weights = [(synset, uses + 2 / rank) for rank, (synset, uses) in enumerate(common, 1)]
    return [(synset, weight / sum(other for _, other in weights)) for synset, weight in weights]


def noun_marks(wordnet: WordNet, word: str) -> Iterator[str]:
    classes, shares = Counter[str](), Counter[str]()
    for synset, share in weighted_senses(wordnet, word, "n"):
        above = {wordnet.synsets[key].words[0] for key in (synset.key, *wordnet.ancestors(synset.key))}
        classes[name := noun_class(synset, wordnet)] += share
        verbs = [wordnet.synsets[key] for key in synset.linked("derivation")]
        tests = {
            "happening": name in ("act", "event", "process") or above & HAPPENINGS,
            "condition": above & STATES,
            "deverbal": name not in CONCRETE and any(verb.category == "v" for verb in verbs),
            "thing": name in ("artifact", "implement"),
            "personal": name == "person",
            "measure": name != "time" and above & MEASURES,
            "male": name == "person"
            and (above & {"male", "man"} or synset.definition.startswith(("a male", "a man "))),
            "female": name == "person"
            and (above & {"female", "woman"} or {"woman", "female"} & set(synset.definition.split()[:3])),
        }  # fmt: skip
        shares.update({mark: share for mark, passed in tests.items() if passed})
    if classes:
        yield f"noun:{max(classes, key=classes.__getitem__)}"
        yield from (mark for mark, share in sorted(shares.items()) if share >= MIN_SHARE.get(mark, 0.5))
        if 0 < shares["happening"] < 0.5:
            yield "eventive"


def broad_class(wordnet: WordNet, key: str) -> str:
    return noun_class(wordnet.synsets[key], wordnet).replace("implement", "artifact")


def machine_marks(wordnet: WordNet, word: str, compounds: Counter[tuple[str, str]]) -> Iterator[str]:
    """`compounds` counts the longer names by last word and class: a "muzzle loader", a "bank teller"."""
    uses = Counter[str]()
    for key, count in zip(wordnet.senses[word, "n"], wordnet.uses[word, "n"], strict=True):
        if not NICKNAMED & {wordnet.synsets[above].words[0] for above in wordnet.ancestors(key)}:
            uses[broad_class(wordnet, key)] += count
    is_agent_noun = word.endswith(("er", "or"))
    is_thing = "artifact" in uses or (is_agent_noun and compounds[word, "artifact"] > 1)
    first_class = broad_class(wordnet, wordnet.senses[word, "n"][0])
    is_person = uses["person"] > uses["artifact"] or compounds[word, "person"] > compounds[word, "artifact"]
    if is_thing and not is_person and (is_agent_noun or first_class != "person"):
        yield "machine"
    elif is_agent_noun and not uses["person"]:
        yield "rarely_personal"


def verb_marks(wordnet: WordNet, word: str) -> Iterator[str]:
    if senses := weighted_senses(wordnet, word, "v"):
        yield "verb"
        if sum(share for synset, share in senses if set(synset.frames) & INTRANSITIVE) < 0.5:
            yield "transitive"
        if wordnet.counts[word, "v"] > sum(wordnet.counts.get((word, other), 0) for other in "na"):
            yield "verbal"
        if sum(share for synset, share in senses if int(synset.key.split(":")[1]) in MENTAL_FILES) >= 0.6:
            yield "personal_subject"
        transitive = [(set(synset.frames), share) for synset, share in senses]
        if (
            sum(share for frames, share in transitive if frames & PERSON_OBJECT and not frames & THING_OBJECT)
            >= 0.5
        ):
            yield "personal_object"


def words(folder: Path, wordnet: WordNet) -> dict[str, str]:
    adjectives, table = adjective_pointers(folder), {}
    compounds = Counter(
        (parts[-1], broad_class(wordnet, keys[0]))
        for (word, category), keys in wordnet.senses.items()
        if category == "n"
        and len(parts := word.replace("-", " ").split()) > 1
        and not wordnet.synsets[keys[0]].names
    )
    for word in sorted({word for word, _ in wordnet.counts if word.isalpha() and len(word) > 1}):
        marks = [*noun_marks(wordnet, word), *verb_marks(wordnet, word)]
        if "personal" in marks:
            marks += machine_marks(wordnet, word, compounds)
        if word in adjectives:
            kinds = {"\\": "relational", "=": "scalar"}
            marks += ["adjective", *(mark for symbol, mark in kinds.items() if symbol in adjectives[word])]
        if marks:
            table[word] = " ".join(marks)
    return table


def main() -> None:
    wordnet = read_wordnet(folder := locate(SOURCE))
    for name, table in {"noun_classes": noun_classes(wordnet), "words": words(folder, wordnet)}.items():
        lines = "".join(f"{word}\t{value}\n" for word, value in table.items())
        (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main()
