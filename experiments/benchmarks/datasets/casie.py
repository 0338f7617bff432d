"""Reads CASIE (Satyapanich, Ferraro and Finin 2020): cyber-security news with annotated events."""

import json
from pathlib import Path
from typing import Any

from experiments.benchmarks.datasets.annotated import Annotated, Annotation
from profinder.errors import ProFinderError
from profinder.readers.document import Document
from profinder.store.datasets import Source

SOURCE = Source(name="casie", url="https://github.com/Ebiquity/CASIE", sha256=None)


def read_casie(folder: Path) -> list[Annotated]:
    """A category is an event subtype, and a slot is a role within one. Folds are even and odd files."""
    files = [file for file in folder.glob("data/annotation/*.json") if file.stem.isdigit()]
    if not files:
        raise ProFinderError(f"{folder} has no data/annotation/*.json; it should hold the CASIE repository.")
    articles = []
    for file in sorted(files, key=lambda file: int(file.stem)):
        record = json.loads(file.read_bytes())
        text = record["content"]
        events = [
            event for hopper in record.get("cyberevent", {}).get("hopper", []) for event in hopper["events"]
        ]
        annotations = tuple(
            Annotation(event["subtype"], argument["role"]["type"], *_span(text, argument))
            for event in events
            for argument in event.get("argument", [])
        )
        categories = frozenset(event["subtype"] for event in events)
        articles.append(Annotated(Document(file.stem, text), categories, annotations, int(file.stem) % 2))
    return articles


def _span(text: str, argument: dict[str, Any]) -> tuple[int, int]:
    """The argument's span, corrected, as in 32 of the files offsets are out by a character or two."""
    start, wanted = argument["startOffset"], argument["text"]
    shift = next((s for s in (0, -1, 1, -2, 2) if start + s >= 0 and text.startswith(wanted, start + s)), 0)
    return start + shift, start + shift + len(wanted)
