"""FrameNet 1.7 (ICSI, CC BY 3.0): its lexicon, and its annotated sentences in their splits."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from profinder.errors import ProFinderError
from profinder.store.datasets import NLTK_DATA, Source

SOURCE = Source(
    "framenet_v17",
    f"{NLTK_DATA}/framenet_v17.zip",
    "22f6aad6fb799ba4dbed0440714e1118442ad7d7345351de37428581284f471c",
)
# The ids of the full-text documents that the field holds out, after Das and Smith (2011).
HELD_OUT = {
    "dev": (23012, 23562, 23580, 23592, 23621, 23703, 23719, 23801),
    "test": (
        23019, 23481, 23551, 23573, 23575, 23576, 23577, 23579, 23581, 23631, 23642, 23701, 23724, 23728,
        23731, 23732, 23743, 23757, 23771, 23791, 23794, 23811, 23832,
    ),
}  # fmt: skip
_PART_OF_DOCUMENT = {str(document): part for part, documents in HELD_OUT.items() for document in documents}
_NS = "{http://framenet.icsi.berkeley.edu}"


class FrameEntry(NamedTuple):
    """A frame, with its roles and the lexical `units` that evoke it, as in "blow up.v"."""

    id: int
    name: str
    roles: tuple[str, ...]
    units: tuple[str, ...]


class Element(NamedTuple):
    """A span of characters that fills a role. Its phrase type and grammatical function may be blank."""

    start: int
    end: int
    role: str
    phrase_type: str
    function: str


class Annotation(NamedTuple):
    """One use of a frame: the spans of the `target` words that evoke it, and its `elements` in order."""

    unit: str
    frame: str
    target: tuple[tuple[int, int], ...]
    elements: tuple[Element, ...]


class Sentence(NamedTuple):
    """An annotated sentence. `genre` is "exemplar" or "document", and `part` "train", "dev" or "test"."""

    text: str
    genre: str
    part: str
    annotations: tuple[Annotation, ...]


def read_frames(folder: Path) -> list[FrameEntry]:
    frames = [
        FrameEntry(
            int(root.attrib["ID"]),
            root.attrib["name"],
            tuple(role.attrib["name"] for role in root.iterfind(f"{_NS}FE")),
            tuple(dict.fromkeys(_unit(unit.attrib["name"]) for unit in root.iterfind(f"{_NS}lexUnit"))),
        )
        for root in _roots(folder / "frame")
    ]
    return sorted(frames)


def read_sentences(folder: Path) -> list[Sentence]:
    """The documents' sentences, then the exemplars, each once.

    Some exemplars, and some sentences of training documents, repeat a held-out document. Those are left out.
    """
    sentences = []
    for root in _roots(folder / "fulltext"):
        for node in root.iterfind(f"{_NS}sentence"):
            part = _PART_OF_DOCUMENT.get(node.attrib["docID"], "train")
            sentences.append(Sentence(_text(node), "document", part, tuple(_annotations(node, {}))))
    held_out = {_words(sentence.text) for sentence in sentences if sentence.part != "train"}
    sentences = [s for s in sentences if s.part != "train" or _words(s.text) not in held_out]

    exemplars: dict[str, dict[Annotation, None]] = {}
    for root in _roots(folder / "lu"):
        unit = {"luName": root.attrib["name"], "frameName": root.attrib["frame"]}
        for node in root.iter(f"{_NS}sentence"):
            if node.get("docID") not in _PART_OF_DOCUMENT and _words(_text(node)) not in held_out:
                exemplars.setdefault(_text(node), {}).update(dict.fromkeys(_annotations(node, unit)))
    sentences += [
        Sentence(text, "exemplar", part_of(text), tuple(found)) for text, found in exemplars.items()
    ]
    return [sentence for sentence in sentences if sentence.annotations]


def part_of(text: str) -> str:
    """An exemplar's split, by a hash of its words. So each target's exemplars divide about 80/10/10,
    and a sentence that serves two targets is never in two splits."""
    tenth = int.from_bytes(hashlib.sha256(_words(text).encode()).digest()[:8]) % 10
    return {0: "test", 1: "dev"}.get(tenth, "train")


def _roots(folder: Path) -> Iterator[ElementTree.Element]:
    files = sorted(folder.glob("*.xml"))
    if not files:
        raise ProFinderError(
            f"{folder.parent} is not a whole FrameNet release: it has no {folder.name}/*.xml."
        )
    for file in files:
        try:
            yield ElementTree.parse(file).getroot()
        except ElementTree.ParseError as error:
            raise ProFinderError(f"{file} is damaged ({error}).") from error


def _text(sentence: ElementTree.Element) -> str:
    return (sentence.findtext(f"{_NS}text") or "").rstrip()


def _words(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def _unit(name: str) -> str:
    """A lexical unit's name without its bracketed words: "aid [act].n" gives "aid.n"."""
    return re.sub(r"[ _]?[\[(].*?[\])]", "", name).replace("_", " ").strip().lower()


def _annotations(sentence: ElementTree.Element, unit: dict[str, str]) -> Iterator[Annotation]:
    for node in sentence.iterfind(f"{_NS}annotationSet"):
        if node.get("status") == "UNANN":
            continue
        layers: dict[str, dict[tuple[int, int], str]] = {"Target": {}, "FE": {}, "PT": {}, "GF": {}}
        for layer in node:
            if layer.get("name") in layers and layer.get("rank", "1") == "1":
                layers[layer.attrib["name"]] |= {
                    (int(label.attrib["start"]), int(label.attrib["end"]) + 1): label.attrib["name"]
                    for label in layer
                    if "start" in label.attrib and "end" in label.attrib  # A null instantiation has no span.
                }
        elements = (
            Element(*span, role, layers["PT"].get(span, ""), layers["GF"].get(span, ""))
            for span, role in sorted(layers["FE"].items())
        )
        names = unit | node.attrib
        if layers["Target"]:
            yield Annotation(
                _unit(names["luName"]), names["frameName"], tuple(sorted(layers["Target"])), tuple(elements)
            )
