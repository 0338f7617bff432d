"""Pretrained models that answer a question about a text: with a span of it, or with yes or no."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.features.batching import outputs
from profinder.features.encoder import positions
from profinder.features.hub import Pretrained, loading, unusable
from profinder.model.device import fast_dtype
from profinder.progress import progress
from profinder.store.cache import Cache
from profinder.text.english.questions import yes_no_prompt
from profinder.text.normalise import normalise

_MOST_WINDOWS = 4  # Of a long text, only its opening and what has the most of the question's words are read.
_WINDOW, _OVERLAP, _LONGEST_ANSWER = 320, 48, 24  # In word pieces.
_N_ANSWERS = 12
_TEXTS_AT_ONCE = 128  # An interrupted run loses the answers for so many at most.
_READING = 2  # Raise it when the same model would answer otherwise, so that cached answers are not used.


class Answer(NamedTuple):
    """A span of a text. What the probabilities of a text's answers leave is that of there being none."""

    start: int
    end: int
    probability: float


def answers(
    reader: Pretrained, question: str, texts: Sequence[str], device: torch.device
) -> list[list[Answer]]:
    """Each text's likeliest answers, best first."""
    found = _cached(_read_spans, reader, question, texts, device)
    return [[Answer(*answer) for answer in of_text] for of_text in found]


def log_odds_of_yes(
    reader: Pretrained, question: str, texts: Sequence[str], device: torch.device
) -> list[float]:
    """The texts are read whole, so they should be short. See `excerpts`."""
    return _cached(_read_yes_no, reader, question, texts, device)


def _cached(
    read: Callable[..., list[Any]],
    reader: Pretrained,
    question: str,
    texts: Sequence[str],
    device: torch.device,
) -> list[Any]:
    cache = Cache("answers", _READING, *reader.identity, question)

    def packed(group: Sequence[str]) -> list[bytes]:
        return [json.dumps(result).encode() for result in read(reader, question, group, device)]

    new = [text for text in dict.fromkeys(texts) if text not in cache]
    with progress(f"Reading for {question[:50]!r}", len(new)) as advance:
        for start in range(0, len(new), _TEXTS_AT_ONCE):
            advance(len(cache.get_many(new[start : start + _TEXTS_AT_ONCE], packed)))
    return list(map(json.loads, cache.get_many(texts, packed)))


@functools.cache
def _load(reader: Pretrained, sort: str, device: torch.device) -> tuple[Any, Any]:
    with loading(reader.name, "reader"):
        import transformers

        model, tokenizer = reader.load(getattr(transformers, sort)), reader.load(transformers.AutoTokenizer)
    if sort.endswith("Answering") and not any(
        "Answering" in name for name in model.config.architectures or ()
    ):
        raise unusable(reader.name, "reader", "it was not trained to answer questions")
    return tokenizer, model.eval().to(device, fast_dtype(device))


def _read_spans(
    reader: Pretrained, question: str, texts: Sequence[str], device: torch.device
) -> list[list[Answer]]:
    tokenizer, model = _load(reader, "AutoModelForQuestionAnswering", device)
    cleaned = [normalise(text) for text in texts]
    size = min(_WINDOW, tokenizer.model_max_length, positions(model))
    asked = tokenizer(question, add_special_tokens=False, truncation=True, max_length=size // 2).encodings[0]
    pairs = [[question[: asked.offsets[-1][1]]] * len(texts), [" ".join(clean.pieces) for clean in cleaned]]
    text_part = int(tokenizer.padding_side == "right")  # XLNet's family has the text before the question.
    encoded = tokenizer(
        *(pairs if text_part else pairs[::-1]),
        truncation="only_second" if text_part else "only_first",
        max_length=size,
        stride=min(_OVERLAP, size // 6),
        return_overflowing_tokens=True,
    )
    of_text = [list[Any]() for _ in texts]
    for window, number in zip(encoded.encodings, encoded["overflow_to_sample_mapping"], strict=True):
        of_text[number].append(window)
    windows = [
        (number, window)
        for number, every in enumerate(of_text)
        for window in [every[0], *sorted(every[1:], key=_shared_pieces, reverse=True)][:_MOST_WINDOWS]
    ]
    rows = [window.ids for _, window in windows]
    token_types = [window.type_ids for _, window in windows] if "token_type_ids" in encoded else None

    def score(**inputs: Tensor) -> Float[Tensor, "window 2 piece"]:
        output = model(**inputs)
        return torch.stack([output.start_logits, output.end_logits], 1)

    spans, no_answer = [dict[tuple[int, int], float]() for _ in texts], [torch.inf] * len(texts)
    for at, of_window in outputs(score, rows, tokenizer.pad_token_id, device, token_types):
        number, window = windows[at]
        nowhere = window.ids.index(tokenizer.cls_token_id) if tokenizer.cls_token_id in window.ids else 0
        no_answer[number] = min(no_answer[number], float(of_window[:, nowhere].sum()))
        for start, end, logit in _best_spans(window, of_window, text_part):
            span = cleaned[number].original_span(start, end)
            spans[number][span] = max(logit, spans[number].get(span, logit))
    return [_with_probabilities(*pair) for pair in zip(spans, no_answer, strict=True)]


def _shared_pieces(window: Any) -> int:
    first, second = (
        {i for i, part in zip(window.ids, window.sequence_ids, strict=True) if part == n} for n in (0, 1)
    )
    return len(first & second)


def _best_spans(
    window: Any, logits: Float[Tensor, "2 piece"], text_part: int
) -> list[tuple[int, int, float]]:
    """The characters of the window's best spans, each with its logit."""
    offsets = window.offsets
    pieces = [
        at
        for at, part in enumerate(window.sequence_ids)
        if part == text_part and offsets[at][0] < offsets[at][1]
    ]
    starts, ends = logits[:, pieces]
    is_span = torch.ones(len(pieces), len(pieces), dtype=torch.bool).triu().tril(_LONGEST_ANSWER)
    sums = (starts[:, None] + ends).masked_fill(~is_span, -torch.inf).flatten()
    best = sums.topk(min(_N_ANSWERS, int(is_span.sum())))
    return [
        (offsets[pieces[at // len(pieces)]][0], offsets[pieces[at % len(pieces)]][1], logit)
        for at, logit in zip(best.indices.tolist(), best.values.tolist(), strict=True)
    ]


def _with_probabilities(spans: dict[tuple[int, int], float], no_answer: float) -> list[Answer]:
    best = sorted(spans, key=spans.__getitem__, reverse=True)[:_N_ANSWERS]
    chances = torch.tensor([*map(spans.__getitem__, best), no_answer]).double().softmax(0).tolist()
    return [Answer(*span, chance) for span, chance in zip(best, chances, strict=False)]


def _read_yes_no(
    reader: Pretrained, question: str, texts: Sequence[str], device: torch.device
) -> list[float]:
    tokenizer, model = _load(reader, "AutoModelForSeq2SeqLM", device)
    # BART's answers open with <s>, so the word comes a step later than in T5's.
    yes, no = (tokenizer(text_target=word).input_ids for word in ("yes", "no"))
    step = next(at for at, pair in enumerate(zip(yes, no, strict=False)) if pair[0] != pair[1])
    opening = torch.tensor([model.config.decoder_start_token_id, *yes[:step]])

    def score(**inputs: Tensor) -> Float[Tensor, " passage"]:
        start = opening.to(device).repeat(len(inputs["input_ids"]), 1)
        logits: Tensor = model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, -1].float()
        return logits[:, yes[step]] - logits[:, no[step]]

    rows = tokenizer([yes_no_prompt(" ".join(normalise(text).pieces), question) for text in texts]).input_ids
    found = dict(outputs(score, rows, tokenizer.pad_token_id, device))
    return [float(found[at]) for at in range(len(texts))]
