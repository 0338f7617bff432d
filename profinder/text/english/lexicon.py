"""What WordNet says of a word, over all its senses by their use. `experiments/lexicon.py` derives the table.

| mark | meaning |
| --- | --- |
| `noun:CLASS` | It is a noun, mostly of that lexicographer file. Portable artifacts are `implement` |
| `happening`, `eventive` | Most of its uses, or some, are of something that takes place |
| `condition`, `measure` | Most are of a condition or a feeling; of an amount |
| `deverbal` | Most are abstract, and derive from a verb |
| `thing`, `personal` | A fair part are of an artifact; of a person |
| `machine` | It is for a person or a thing, and is no more used for the person: "conveyor" |
| `rarely_personal` | It ends as "grader" does, and WordNet's tagged texts never have it for a person |
| `personal_subject`, `personal_object` | As a verb, it mostly needs a person there: "say", "arrest" |
| `male`, `female` | Most are of such a person |
| `verb`, `transitive`, `verbal` | It is a verb; one that mostly needs an object; one more often than not |
| `adjective`, `scalar`, `relational` | It is an adjective; of a degree ("high"); for a noun ("renal") |
"""

import functools
import gzip
import re
from importlib.resources import files

_ENDINGS = (
    ("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
)  # fmt: skip


@functools.cache
def _table() -> dict[str, str]:
    table = files("profinder.text.english").joinpath("data/words.tsv.gz").read_bytes()
    return dict(line.split("\t") for line in gzip.decompress(table).decode().splitlines())


@functools.cache
def _marks(line: str) -> tuple[frozenset[str], str]:
    found = re.match(r"noun:(\w+)", line)
    return frozenset(mark.partition(":")[0] for mark in line.split()), found[1] if found else ""


def entry(lemma: str) -> tuple[frozenset[str], str]:
    """A lemma's marks, and its class as a noun or ""."""
    return _marks(_table().get(lemma, ""))


def stem(form: str, mark: str) -> str | None:
    """The lemma that has the mark and of which `form` is a regular inflection, if there is one."""
    stems = [form]
    for ending, bases in _ENDINGS:
        if form.endswith(ending):
            base = form.removesuffix(ending)
            stems += [base + bases, base[:-1]] if base[-2:-1] == base[-1:] else [base + bases]
    return next((lemma for lemma in stems if mark in entry(lemma)[0]), None)


def is_known(form: str) -> bool:
    """Whether it is a form of a common noun, a verb or an adjective."""
    return bool(entry(form)[0] or stem(form, "noun") or stem(form, "verb"))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
