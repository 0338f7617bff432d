"""Runs a Hugging Face encoder, and keeps the states of the words that are wanted."""

import functools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any, NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from profinder.errors import ProFinderError
from profinder.features.batching import outputs
from profinder.features.hub import Pretrained, loading, unusable
from profinder.model.device import fast_dtype
from profinder.settings.model import EncoderSettings

_MAX_PIECES, _USUAL_POSITIONS = 256, 512
# A longer sentence is read in windows, which overlap by twice this, or by half if they are small.
_CONTEXT = 32
_OPENING_PIECES = 128

_Words = dict[int, tuple[int, int]]
"""The offsets of a sentence's words, by their rows in the result."""


class Sentence(NamedTuple):
    """A text to encode. `words` has the offsets of each wanted word's first and last character."""

    text: str
    words: Sequence[tuple[int, int]]


def pinned(settings: EncoderSettings) -> EncoderSettings:
    if settings.name is None:
        return settings
    return replace(settings, **Pretrained.pinned(settings.name, settings.revision, "encoder")._asdict())


@functools.cache
def _load(name: str, revision: str | None, layer: int | None, device: torch.device) -> tuple[Any, Any]:
    with loading(name, "encoder"):
        import transformers

        pretrained = Pretrained(name, revision)
        config = pretrained.load(transformers.AutoConfig)
        n_layers = getattr(config, "num_hidden_layers", None)
        if n_layers is None:
            raise unusable(name, "encoder", "it is not one stack of layers")
        if layer and layer > n_layers:
            raise ProFinderError(f"encoder.layer is {layer}, but {name} has {n_layers} layers.")
        config.num_hidden_layers = layer or n_layers  # Later layers are never run.
        model = pretrained.load(transformers.AutoModel, config=config)
        if model.main_input_name != "input_ids":
            raise unusable(name, "encoder", "it does not read text")
        tokenizer = pretrained.load(transformers.AutoTokenizer)
    if not tokenizer.is_fast:
        raise unusable(name, "encoder", "its tokenizer gives no character offsets")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, (model.get_encoder() if config.is_encoder_decoder else model).eval().to(
        device, fast_dtype(device)
    )


def positions(model: Any) -> int:
    """The most pieces that the model can read at once. RoBERTa's positions start after its padding's id."""
    padding = getattr(getattr(model, "embeddings", None), "padding_idx", -1)
    most = getattr(model.config, "max_position_embeddings", 0)
    return int(most - padding - 1) if most > 0 else _USUAL_POSITIONS


def encode(
    sentences: Sequence[Sentence], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "word hidden"]:
    """The mean state of each word's pieces, on the CPU. A word that the tokenizer drops has zeros."""
    tokenizer, model = _load(settings.name, settings.revision, settings.layer, device)
    window_size = min(_MAX_PIECES, tokenizer.model_max_length, positions(model))
    context, words, n_words = min(_CONTEXT, window_size // 4), defaultdict[str, _Words](dict), 0
    for sentence in sentences:  # A sentence that recurs is read once.
        words[sentence.text].update(enumerate(sentence.words, n_words))
        n_words += len(sentence.words)
    vectors = torch.zeros(n_words, model.config.hidden_size, dtype=torch.float16)
    if not words:
        return vectors
    windows = tokenizer(
        list(words),
        truncation=True,
        max_length=window_size,
        stride=2 * context,
        return_overflowing_tokens=True,
    )
    places = _places(windows, list(words.values()), context)
    for window, states in _states(model, windows["input_ids"], tokenizer.pad_token_id, device):
        if spans := places[window]:
            starts = torch.tensor([0, *accumulate(map(len, spans.values()))][:-1])
            pieces = torch.tensor(list(chain(*spans.values())))
            vectors[list(spans)] = embedding_bag(pieces, states, starts, mode="mean").half()
    return vectors


def embed(
    texts: Sequence[str], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "text hidden"]:
    """A unit vector for each text's opening, on the CPU: the mean of the last layer's states."""
    tokenizer, model = _load(settings.name, settings.revision, None, device)
    rows = tokenizer(
        list(texts), truncation=True, max_length=min(_OPENING_PIECES, positions(model))
    ).input_ids
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for at, states in _states(model, rows, tokenizer.pad_token_id, device):
        vectors[at] = states[: len(rows[at])].sum(0)
    return normalize(vectors, dim=1)


def _states(
    model: Any, rows: Sequence[Sequence[int]], padding: int, device: torch.device
) -> Iterator[tuple[int, Float[Tensor, "piece hidden"]]]:
    return outputs(lambda **inputs: model(**inputs).last_hidden_state, rows, padding, device)


def _places(windows: Any, sentences: Sequence[_Words], context: int) -> list[dict[int, range]]:
    """For each window, the pieces of the words that are read in it, by their row among all the words."""
    of_sentence, places = defaultdict(list), list[dict[int, range]]()
    for window, sentence in enumerate(windows["overflow_to_sample_mapping"]):
        of_sentence[sentence].append(window)
        places.append({})
    for sentence, words in enumerate(sentences):
        its_windows = of_sentence[sentence]
        takeovers = [windows.token_to_chars(window, context).start for window in its_windows[1:]]
        for row, (first, last) in words.items():
            window = its_windows[bisect_right(takeovers, first)]
            if first >= 0 and (piece := windows.char_to_token(window, first)) is not None:
                end = (windows.char_to_token(window, last) if last > first else None) or piece
                places[window][row] = range(piece, end + 1)
    return places
