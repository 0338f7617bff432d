"""A dictionary's verb senses: from JSON Lines, or from GCIDE as the dictd server stores it."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.readers.records import read_json
from profinder.store.datasets import Source, locate

_GCIDE = Source("gcide-0.48-dictd", "", None)
_ENTRY = re.compile(r"\n(?=\S[^\n]*\\)")
_VERB = re.compile(
    r"([A-Za-z]+(?:-[A-Za-z]+)?) \\[^\n]*?(?:,\n[^\n]*?)?(?<![\w.])v\.([^\n]*)\n(.*)", re.DOTALL
)
_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_FIELD = re.compile(r"\(([A-Z][A-Za-z]+\.?(?:(?: | & |, )[A-Z][A-Za-z]+\.?)*)\)")
_OBSOLETE = "\0"


@dataclass(frozen=True)
class Sense:
    """One sense of a verb. A verb's senses come commonest first.

    Attributes:
        fields: Subject fields, general and specific.
        references: Words that the entry points to: synonyms, opposites, or words to compare.
    """

    id: str
    verb: str
    definition: str
    examples: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    references: tuple[str, ...] = ()


def read_dictionary(path: Path | None) -> list[Sense]:
    """The file's verb senses. Without a path, GCIDE's are read from `PROFINDER_DATA`."""
    if path is None:
        try:
            path = locate(_GCIDE) / "gcide.dict"
        except ProFinderError as error:
            raise ProFinderError(
                "SemFrame needs a dictionary. Install Debian's dict-gcide and set"
                " dictionary=/usr/share/dictd/gcide.dict.dz, or name a JSON Lines file of your own."
            ) from error
    if not path.is_file():
        raise ProFinderError(f"There is no dictionary file {path}.")
    senses = _numbered(_gcide(path) if path.suffix.lower() in (".dict", ".dz") else _json_lines(path))
    if not senses:
        raise ProFinderError(f"{path} has no verb senses.")
    if repeated := [name for name, count in Counter(sense.id for sense in senses).items() if count > 1]:
        raise ProFinderError(f"{path}: two senses have the id {repeated[0]}.")
    return senses


def _numbered(senses: Iterable[Sense]) -> list[Sense]:
    seen: Counter[str] = Counter()
    numbered = []
    for sense in senses:
        seen[sense.verb] += 1
        numbered.append(replace(sense, id=sense.id or f"{sense.verb}.{seen[sense.verb]}"))
    return numbered


def _json_lines(path: Path) -> Iterator[Sense]:
    known = [field.name for field in fields(Sense)]
    for number, given in enumerate(read_json(path, "verb"), start=1):
        record = {key.strip().lower(): value for key, value in given.items() if value is not None}
        verb, definition = (record.get(name) for name in known[1:3])
        if not (isinstance(verb, str) and verb.strip() and isinstance(definition, str)):
            raise ProFinderError(f'{path}: sense {number} needs a "verb" and a "definition", both as text.')
        lists = []
        for name in known[3:]:
            values = record.get(name, [])
            values = [values] if isinstance(values, str) else values
            if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
                raise ProFinderError(f'{path}: "{name}" of sense {number} must be a list of strings.')
            lists.append(tuple(" ".join(value.lower().split()) for value in values if value.strip()))
        yield Sense(str(record.get("id", "")), " ".join(verb.lower().split()), definition, *lists)


def _gcide(path: Path) -> Iterator[Sense]:
    """The senses of one-word verbs that are not marked obsolete."""
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".dz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError) as error:
        raise ProFinderError(f"{path} is damaged.") from error
    for entry in _ENTRY.split(content.decode("latin-1")):
        if "v." not in entry[:200]:
            continue
        entry, removed = entry.replace("[Obs", _OBSOLETE + "["), 1
        while removed:  # Etymologies, sources and accents, which nest.
            entry, removed = _BRACKETS.subn("", entry)
        if (match := _VERB.match(entry)) and _OBSOLETE not in match[2]:
            yield from _entry_senses(match[1].lower(), match[2], re.split(r"\n\s*\n", match[3]))


def _entry_senses(verb: str, heading: str, paragraphs: list[str]) -> Iterator[Sense]:
    """The senses of one entry. Its list of synonyms goes to the first."""
    listed = (re.match(r"\s*Syn:\s*(?:To\s)?([^.]*)", paragraph) for paragraph in paragraphs)
    synonyms = [word.strip("{} \n") for match in listed if match for word in re.split("[;,]", match[1])]
    for at, paragraph in enumerate(paragraphs):
        if (at and not re.match(r" {3}\d+\. ", paragraph)) or _OBSOLETE in paragraph:
            continue
        text = " ".join(paragraph.split())
        labels = _FIELD.findall(f"{heading} {text[:40]}")
        subjects = [part.strip(" .").lower() for label in labels for part in re.split("[&,]", label)]
        references = [*re.findall(r"\{(.*?)\}", text), *synonyms]
        text = re.sub(r"^\d+\.|--\s?[A-Z][^\"]*|\([a-z]\)|[{}]", "", _FIELD.sub("", text))
        quotations = re.findall(r'"(.*?)"', text)
        definition, *examples = re.split(r"[;,]? as, ", re.sub(r'".*?"', "", text))
        if definition := " ".join(definition.split()).strip(" ."):
            examples = [example.strip(" .") for example in (*examples, *quotations)]
            references = [word.lower() for word in references if word]
            yield Sense("", verb, definition, tuple(examples), tuple(subjects), tuple(references))
            synonyms = []
