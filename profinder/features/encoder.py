"""Runs a Hugging Face encoder, and keeps the states of the words that are wanted."""

import functools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any, NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from profinder.errors import ProFinderError
from profinder.features.hub import Pretrained, loading, unusable
from profinder.model.device import half_precision
from profinder.model.memory import in_halves
from profinder.settings.model import EncoderSettings

_BATCH_SIZE = {"cpu": 48, "cuda": 512}  # Sentences.
PIECES_AT_ONCE = {"cpu": 1536, "cuda": 65_536}
_MAX_PIECES = 256
# A longer sentence is read in windows, which overlap by twice this, or by half if they are small.
_CONTEXT = 32
_OPENING_PIECES = 128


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

        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
        n_layers = getattr(config, "num_hidden_layers", None)
        if n_layers is None:
            raise unusable(name, "encoder", "it is not one stack of layers")
        if layer and layer > n_layers:
            raise ProFinderError(f"encoder.layer is {layer}, but {name} has {n_layers} layers.")
        config.num_hidden_layers = layer or n_layers  # Later layers are never run.
        model = transformers.AutoModel.from_pretrained(name, revision=revision, config=config)
        if model.main_input_name != "input_ids":
            raise unusable(name, "encoder", "it does not read text")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision, padding_side="right")
    if not tokenizer.is_fast:
        raise unusable(name, "encoder", "its tokenizer gives no character offsets")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.model_input_names = ["input_ids", "attention_mask"]  # All that every model takes.
    return tokenizer, (model.get_encoder() if config.is_encoder_decoder else model).float().eval().to(device)


def _positions(model: Any) -> int:
    """The most pieces that the model can read at once. RoBERTa's positions start after its padding's id."""
    padding = getattr(getattr(model, "embeddings", None), "padding_idx", -1)
    positions = getattr(model.config, "max_position_embeddings", 0)
    return int(positions - padding - 1) if positions > 0 else _MAX_PIECES


@torch.no_grad()
def encode(
    sentences: Sequence[Sentence], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "word hidden"]:
    """The mean state of each word's pieces, on the CPU. A word that the tokenizer drops has zeros."""
    tokenizer, model = _load(settings.name, settings.revision, settings.layer, device)
    window_size = min(_MAX_PIECES, tokenizer.model_max_length, _positions(model))
    context = min(_CONTEXT, window_size // 4)
    firsts = [0, *accumulate(len(sentence.words) for sentence in sentences)]
    vectors = torch.zeros(firsts[-1], model.config.hidden_size, dtype=torch.float16, device=device)
    order = sorted(range(len(sentences)), key=lambda at: len(sentences[at].text))  # This saves on padding.
    for start in range(0, len(order), size := _BATCH_SIZE[device.type]):
        group = order[start : start + size]
        windows = tokenizer(
            [sentences[at].text for at in group],
            padding=True,
            truncation=True,
            max_length=window_size,
            stride=2 * context,
            return_overflowing_tokens=True,
            return_tensors="pt",
        )
        places = _places(windows, [(firsts[at], sentences[at].words) for at in group], context)
        for first in range(0, len(places), size):
            work = functools.partial(_means, model, windows, places, device)
            for rows, means in in_halves(work, range(len(places))[first : first + size]):
                vectors[rows] = means.half()
    return vectors.cpu()


@torch.no_grad()
def embed(
    texts: Sequence[str], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "text hidden"]:
    """A unit vector for each text's opening, on the CPU: the mean of the last layer's states."""
    tokenizer, model = _load(settings.name, settings.revision, None, device)
    vectors, most = torch.zeros(len(texts), model.config.hidden_size), min(_OPENING_PIECES, _positions(model))
    for group in batches(list(map(len, texts)), 4 * PIECES_AT_ONCE[device.type]):
        inputs = tokenizer([texts[at] for at in group], padding=True, truncation=True, max_length=most)
        inputs = {name: torch.tensor(values, device=device) for name, values in inputs.items()}
        with half_precision(device):
            states = model(**inputs).last_hidden_state.float()
        vectors[group] = (states * inputs["attention_mask"][..., None]).sum(1).cpu()
    return normalize(vectors, dim=1)


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Groups of items of like length, each within the budget once it is padded to its longest."""
    group: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[at] > budget:
            yield group
            group = []
        group.append(at)
    yield from [group] if group else []


def _places(
    windows: Any, sentences: Sequence[tuple[int, Sequence[tuple[int, int]]]], context: int
) -> list[dict[int, range]]:
    """For each window, the pieces of the words that are read in it, by their row among all the words."""
    of_sentence, places = defaultdict(list), list[dict[int, range]]()
    for window, sentence in enumerate(windows.pop("overflow_to_sample_mapping").tolist()):
        of_sentence[sentence].append(window)
        places.append({})
    for sentence, (first_row, words) in enumerate(sentences):
        its_windows = of_sentence[sentence]
        takeovers = [windows.token_to_chars(window, context).start for window in its_windows[1:]]
        for row, (first, last) in enumerate(words, first_row):
            window = its_windows[bisect_right(takeovers, first)]
            if first >= 0 and (piece := windows.char_to_token(window, first)) is not None:
                end = (windows.char_to_token(window, last) if last > first else None) or piece
                places[window][row] = range(piece, end + 1)
    return places


def _means(
    model: Any, windows: Any, places: Sequence[dict[int, range]], device: torch.device, run: range
) -> tuple[Int[Tensor, " word"], Float[Tensor, "word hidden"]]:
    inputs = {name: tensor[run.start : run.stop].to(device) for name, tensor in windows.items()}
    with half_precision(device):
        states = model(**inputs).last_hidden_state.float()
    longs = functools.partial(torch.tensor, dtype=torch.long, device=device)
    words = {
        row: [at * states.shape[1] + piece for piece in pieces]
        for at, window in enumerate(run)
        for row, pieces in places[window].items()
    }
    pieces, starts = list(chain(*words.values())), [0, *accumulate(map(len, words.values()))][:-1]
    means = embedding_bag(longs(pieces), states.flatten(0, 1), longs(starts), mode="mean")
    return longs(list(words)), means
