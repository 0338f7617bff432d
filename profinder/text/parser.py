"""Loads a spaCy pipeline, and runs it on cleaned texts."""

import functools
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from profinder.text.normalise import CleanText
from profinder.errors import ProFinderError


def pipeline_identity(name: str) -> str:
    """What tells this pipeline's parses from any other's, found without loading it."""
    if spacy.util.is_package(name):
        return f"{name} {spacy.util.get_package_version(name)} spacy {spacy.about.__version__}"
    if (meta := Path(name, "meta.json")).is_file():
        return f"{meta.resolve()} {meta.stat().st_mtime_ns} spacy {spacy.about.__version__}"
    raise ProFinderError(f"The spaCy pipeline {name} is not installed. Run: python -m spacy download {name}")


@functools.cache
def load_pipeline(name: str) -> Language:
    pipeline_identity(name)
    nlp = spacy.load(name)
    if "parser" not in nlp.pipe_names:
        raise ProFinderError(f"The spaCy pipeline {name} has no dependency parser; use en_core_web_md.")
    return nlp


def parse(texts: Sequence[CleanText], pipeline: str) -> Iterator[Doc]:
    """One `Doc` a text, whose character offsets are those of the clean text."""
    nlp = load_pipeline(pipeline)
    parsed = nlp.pipe((piece for text in texts for piece in text.pieces), batch_size=32)
    for text in texts:
        pieces = list(islice(parsed, len(text.pieces)))
        yield Doc.from_docs(pieces, exclude=["tensor"]) if pieces else Doc(nlp.vocab)  # type: ignore[call-arg]
