"""Loads a spaCy pipeline, and runs it on cleaned texts."""

import functools
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from profinder.errors import ProFinderError
from profinder.text.english.capitals import recased
from profinder.text.normalise import CleanText

if TYPE_CHECKING:  # spaCy takes seconds to import, and a corpus that is in the cache doesn't need it.
    from spacy.language import Language
    from spacy.tokens import Doc

_version = functools.cache(metadata.version)
_STOCK = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")


def pipeline_identity(name: str) -> str:
    """The pipeline's name and versions, for cache keys. It is found without loading the pipeline."""
    try:
        return f"{name} {_version(name)} spacy {_version('spacy')}"
    except metadata.PackageNotFoundError:
        if (meta := Path(name, "meta.json")).is_file():
            return f"{meta.resolve()} {meta.stat().st_mtime_ns} spacy {_version('spacy')}"
    raise ProFinderError(f"The spaCy pipeline {name} is not installed. Run: python -m spacy download {name}")


def import_without_torch(pipeline: str) -> None:
    """Import spaCy in a new process. It takes seconds over torch, which its stock pipelines don't use."""
    if pipeline in _STOCK and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        import thinc.compat  # noqa: F401

        del sys.modules["torch"]


@functools.cache
def load_pipeline(name: str) -> "Language":
    import spacy
    from thinc.api import Model, NumpyOps

    from profinder.text.attribute_rules import RememberingMatcher

    pipeline_identity(name)
    # Most of the time would go to the spellings of 700,000 vectors, which are looked up by their hashes.
    nlp = spacy.load(name, exclude=["strings", "senter"] if name in _STOCK else [])
    if "parser" not in nlp.pipe_names:
        raise ProFinderError(f"The spaCy pipeline {name} has no dependency parser; use en_core_web_md.")
    # NumPy's BLAS multiplies about twice as fast as the BLIS that thinc brings.
    models = [model for _, pipe in nlp.pipeline if isinstance(model := getattr(pipe, "model", None), Model)]
    for layer in (layer for model in models for layer in model.walk() if isinstance(layer.ops, NumpyOps)):
        layer.ops = NumpyOps(use_blis=False)
    if name in _STOCK:
        ruler: Any = nlp.get_pipe("attribute_ruler")
        ruler.matcher = RememberingMatcher(ruler)
    return nlp


def parse(texts: Sequence[CleanText], pipeline: str) -> Iterator["Doc"]:
    """One `Doc` a text, whose character offsets are those of the clean text."""
    from spacy.tokens import Doc

    nlp = load_pipeline(pipeline)
    cased = recased([text.pieces[at] for text in texts for at in text.to_recase], nlp)
    every = (next(cased) if at in text.to_recase else p for text in texts for at, p in enumerate(text.pieces))
    parsed = nlp.pipe(every, batch_size=32)
    for text in texts:
        pieces = list(islice(parsed, len(text.pieces)))
        # Clusters get distinct keys, or each paragraph's first would be joined to the others'.
        for number, piece in enumerate(pieces):
            for key in [key for key in piece.spans if key.startswith("coref")]:
                piece.spans[f"{key} {number}"] = piece.spans.pop(key)
        yield Doc.from_docs(pieces, exclude=["tensor"]) if pieces else Doc(nlp.vocab)  # type: ignore[call-arg]
