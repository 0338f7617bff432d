"""Runs a Hugging Face encoder, and keeps the states of the words that are wanted."""

import functools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn.functional import embedding_bag

from profinder.errors import ProFinderError
from profinder.model.memory import in_halves
from profinder.settings.model import EncoderSettings
from profinder.store.files import whole_if_folder

_AT_ONCE = {"cpu": 48, "cuda": 512}  # Sentences.
_MAX_PIECES = 256
_CONTEXT = 32  # A longer sentence is read in windows, which overlap by twice this.


class Sentence(NamedTuple):
    """`words` are the offsets of each one's first and last character, which may be the same."""

    text: str
    words: Sequence[tuple[int, int]]


@functools.cache
def _commit(name: str, revision: str | None) -> str:
    """A copy on this machine comes before the hub's latest, so that no run waits for the network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _loading(name):
        kept = try_to_load_from_cache(name, "config.json", revision=revision)
        found = kept if isinstance(kept, str) else hf_hub_download(name, "config.json", revision=revision)
    return Path(found).parent.name


def pinned(settings: EncoderSettings) -> EncoderSettings:
    """The same encoder under a name that holds anywhere and later: a whole path, or a commit on the hub."""
    if settings.name is None:
        return settings
    if Path(name := whole_if_folder(settings.name)).is_dir():
        return replace(settings, name=name)
    return replace(settings, revision=_commit(name, settings.revision))


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (ProFinderError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # What a model that is no text encoder raises depends on what it is.
        raise ProFinderError(
            f"Could not load the encoder {name}: {str(error).strip().partition(chr(10))[0].rstrip('.')}."
            " Name a text encoder on the Hugging Face hub, or its folder."
            " To train with no encoder and no download, set encoder.name=null."
        ) from error


@functools.cache
def _load(name: str, revision: str | None, layer: int, device: torch.device) -> tuple[Any, Any]:
    import transformers  # It takes seconds, and a corpus that is in the cache doesn't need it.

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
        if layer > config.num_hidden_layers:
            raise ProFinderError(
                f"encoder.layer is {layer}, but {name} has {config.num_hidden_layers} layers."
            )
        config.num_hidden_layers = layer  # Later layers are never run.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision, padding_side="right")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        model = transformers.AutoModel.from_pretrained(name, revision=revision, config=config)
        model = (model.get_encoder() if config.is_encoder_decoder else model).float().eval()
        tokenizer.model_input_names = ["input_ids", "attention_mask"]  # All that every model takes.
        trial = tokenizer(["It works."], return_tensors="pt", return_offsets_mapping=True)
        del trial["offset_mapping"]  # Only a fast tokenizer has it.
        model(**trial).last_hidden_state  # noqa: B018
    return tokenizer, model.to(device)


@torch.no_grad()
def encode(
    sentences: Sequence[Sentence], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "word hidden"]:
    """The mean state of each word's pieces, on the CPU. A word that the tokenizer drops has zeros."""
    tokenizer, model = _load(settings.name, settings.revision, settings.layer, device)
    firsts = [0, *accumulate(len(own.words) for own in sentences)]
    vectors = torch.zeros(firsts[-1], model.config.hidden_size, dtype=torch.float16, device=device)
    order = sorted(range(len(sentences)), key=lambda at: len(sentences[at].text))  # This saves on padding.
    for start in range(0, len(order), size := _AT_ONCE[device.type]):
        group = order[start : start + size]
        windows = tokenizer(
            [sentences[at].text for at in group],
            padding=True,
            truncation=True,
            max_length=min(_MAX_PIECES, tokenizer.model_max_length),
            stride=2 * _CONTEXT,
            return_overflowing_tokens=True,
            return_tensors="pt",
        )
        places = _places(windows, [(firsts[at], sentences[at].words) for at in group])
        for first in range(0, len(places), size):
            work = functools.partial(_means, model, windows, places, device)
            for rows, means in in_halves(work, range(len(places))[first : first + size]):
                vectors[rows] = means.half()
    return vectors.cpu()


def _places(
    windows: Any, sentences: Sequence[tuple[int, Sequence[tuple[int, int]]]]
) -> list[dict[int, range]]:
    """For each window, the pieces of the words that are read in it, by their row among all the words."""
    of_sentence, places = defaultdict(list), list[dict[int, range]]()
    for window, sentence in enumerate(windows.pop("overflow_to_sample_mapping").tolist()):
        of_sentence[sentence].append(window)
        places.append({})
    for sentence, (first_row, words) in enumerate(sentences):
        own = of_sentence[sentence]
        takeovers = [windows.token_to_chars(window, _CONTEXT).start for window in own[1:]]
        for row, (first, last) in enumerate(words, first_row):
            window = own[bisect_right(takeovers, first)]
            if first >= 0 and (piece := windows.char_to_token(window, first)) is not None:
                end = (windows.char_to_token(window, last) if last > first else None) or piece
                places[window][row] = range(piece, end + 1)
    return places


def _means(
    model: Any, windows: Any, places: Sequence[dict[int, range]], device: torch.device, run: range
) -> tuple[Int[Tensor, " word"], Float[Tensor, "word hidden"]]:
    inputs = {name: own[run.start : run.stop].to(device) for name, own in windows.items()}
    states, longs = (
        model(**inputs).last_hidden_state,
        functools.partial(torch.tensor, dtype=torch.long, device=device),
    )
    words = {
        row: [at * states.shape[1] + piece for piece in pieces]
        for at, window in enumerate(run)
        for row, pieces in places[window].items()
    }
    pieces, starts = list(chain(*words.values())), [0, *accumulate(map(len, words.values()))][:-1]
    means = embedding_bag(longs(pieces), states.flatten(0, 1), longs(starts), mode="mean")
    return longs(list(words)), means
