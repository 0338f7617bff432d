"""Vectors of event heads and argument heads in their sentences, from a Hugging Face encoder."""

import functools
import hashlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import torch
from jaxtyping import Float
from safetensors.torch import load_file, save
from torch import Tensor

from profinder.text.clause import Span
from profinder.features.symbols import View
from profinder.text.normalise import normalise
from profinder.features.settings import EncoderSettings
from profinder.readers.document import Document
from profinder.errors import ProFinderError
from profinder.store.files import cache_folder, write_bytes
from profinder.progress import progress

EVENT_CONTEXT, ARGUMENT_CONTEXT = "event_context", "argument_context"

_DOCUMENTS_AT_ONCE = 100
_SENTENCES_AT_ONCE = 48
_MAX_TOKENS = 256


def emissions(settings: EncoderSettings) -> dict[str, tuple[Literal["event", "slot"], float]]:
    """Each contextual emission's owner and concentration."""
    return {EVENT_CONTEXT: ("event", settings.events), ARGUMENT_CONTEXT: ("slot", settings.arguments)}


def fit_projections(
    documents: Sequence[Document], views: Sequence[View], settings: EncoderSettings, device: torch.device
) -> dict[str, Float[Tensor, "size_plus_one hidden"]]:
    """For each emission, the mean of its vectors, and then their first principal axes."""
    wanted = [name for name, (_, concentration) in emissions(settings).items() if concentration]
    moments: dict[str, Any] = dict.fromkeys(wanted, 0.0)
    for vectors in _vectors(documents, views, settings, device):
        for name in wanted:
            with_one = torch.nn.functional.pad(vectors[name].float(), (1, 0), value=1.0)
            moments[name] += (with_one.T @ with_one).double()
    projections = {}
    for name, moment in moments.items():
        moment = moment / moment[0, 0].clamp(min=1)
        mean = moment[0, 1:]
        axes = torch.linalg.eigh(moment[1:, 1:] - mean.outer(mean)).eigenvectors.flip(1)[:, : settings.size]
        projections[name] = torch.cat([mean[None], axes.T]).float()
    return projections


def project(
    documents: Sequence[Document],
    views: Sequence[View],
    settings: EncoderSettings,
    projections: Mapping[str, Tensor],
    device: torch.device,
) -> dict[str, Float[Tensor, "item size"]]:
    """Unit vectors for all the clauses, and for all the arguments."""
    parts = defaultdict(list)
    for vectors in _vectors(documents, views, settings, device):
        for name, projection in projections.items():
            parts[name].append((vectors[name].float() - projection[0]) @ projection[1:].T)
    return {name: torch.nn.functional.normalize(torch.cat(rows), dim=1) for name, rows in parts.items()}


def _vectors(
    documents: Sequence[Document], views: Sequence[View], settings: EncoderSettings, device: torch.device
) -> Iterator[dict[str, Float[Tensor, "item hidden"]]]:
    """Each document's, from the cache, which holds every head so that it serves any clause settings."""
    words = [_words(view) for view in views]
    paths = [
        _cache_path(document.text, own, settings) for document, own in zip(documents, words, strict=True)
    ]
    missing = [at for at, path in enumerate(paths) if not path.exists()]
    with progress("Encoding", len(missing)) as advance:
        for start in range(0, len(missing), _DOCUMENTS_AT_ONCE):
            group = missing[start : start + _DOCUMENTS_AT_ONCE]
            encoded = _encode([(documents[at].text, words[at]) for at in group], settings, device)
            for at, vectors in zip(group, encoded, strict=True):
                write_bytes(paths[at], save({"vectors": vectors}))
            advance(len(group))
    for view, own, path in zip(views, words, paths, strict=True):
        vectors, row = load_file(path)["vectors"], {start: i for i, start in enumerate(own)}
        yield {
            EVENT_CONTEXT: vectors[[row[clause.trigger[0]] for clause in view.clauses]],
            ARGUMENT_CONTEXT: vectors[[row[argument.head[0]] for _, argument in view.arguments]],
        }


def _words(view: View) -> dict[int, Span]:
    """Where each head starts, and its sentence."""
    return {
        span[0]: clause.sentence
        for clause in view.parsed
        for span in (clause.trigger, *(argument.head for argument in clause.arguments))
    }


def _cache_path(text: str, words: Mapping[int, Span], settings: EncoderSettings) -> Path:
    local = Path(str(settings.name))
    stamps = (
        sorted((str(f.resolve()), f.stat().st_mtime_ns) for f in local.iterdir()) if local.is_dir() else []
    )
    digest = hashlib.sha256(repr((settings.name, stamps, settings.layer, words, text)).encode()).hexdigest()
    return cache_folder() / "vectors" / digest[:2] / digest[2:40]


@functools.cache
def _load(name: str, layer: int, device: torch.device) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError as error:
        raise ProFinderError(
            'encoder.name needs transformers. In the clone, run: pip install ".[neural]"'
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name)
        depth, config.num_hidden_layers = config.num_hidden_layers, layer  # Later layers are never run.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModel.from_pretrained(name, config=config)
    except (OSError, ValueError) as error:
        raise ProFinderError(f"Could not load the encoder {name}: {str(error).splitlines()[0]}") from error
    if layer > depth:
        raise ProFinderError(f"encoder.layer is {layer}, but {name} has {depth} layers.")
    return tokenizer, model.to(device).eval()


@torch.no_grad()
def _encode(
    documents: Sequence[tuple[str, Mapping[int, Span]]], settings: EncoderSettings, device: torch.device
) -> list[Float[Tensor, "word hidden"]]:
    """The state of each head's first word piece. A head beyond `_MAX_TOKENS` pieces gets zeros."""
    tokenizer, model = _load(settings.name, settings.layer, device)
    sentences = []
    for document, (text, words) in enumerate(documents):
        clean, members = normalise(text), defaultdict(list)
        joined = " ".join(clean.pieces)
        for row, (start, sentence) in enumerate(words.items()):
            members[sentence].append((row, bisect_left(clean.starts, start)))
        for sentence, heads in members.items():
            first, last = (bisect_left(clean.starts, offset) for offset in sentence)
            sentences.append((joined[first:last], document, [(row, at - first) for row, at in heads]))
    sentences.sort(key=lambda sentence: len(sentence[0]))  # Like lengths waste the least on padding.

    vectors = [
        torch.zeros(len(words), model.config.hidden_size, dtype=torch.float16) for _, words in documents
    ]
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        group = sentences[start : start + _SENTENCES_AT_ONCE]
        inputs = tokenizer(
            [s[0] for s in group], padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
        )
        states = model(**inputs.to(device)).last_hidden_state.half().cpu()
        for at, (_, document, heads) in enumerate(group):
            for row, character in heads:
                if character >= 0 and (piece := inputs.char_to_token(at, character)) is not None:
                    vectors[document][row] = states[at, piece]
    return vectors
