"""Pretrained models that answer a question about a text: with a span of it, or with yes or no."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.features.batching import outputs
from profinder.features.hub import Pretrained, loading, unusable
from profinder.model.device import fast_dtype
from profinder.store.cache import Cache
from profinder.text.english.questions import yes_no_prompt
from profinder.text.normalise import normalise

_WINDOW, _OVERLAP, _MOST_WINDOWS = 320, 48, 4  # In word pieces. Of a long text, only some windows are read.
_LONGEST_QUESTION, _LONGEST_PASSAGE = 300, 1200  # In characters.
_LONGEST_ANSWER, _N_ANSWERS = 24, 12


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
    return _cached(_read_yes_no, reader, question, texts, device)


def _cached(
    read: Callable[..., list[Any]],
    reader: Pretrained,
    question: str,
    texts: Sequence[str],
    device: torch.device,
) -> list[Any]:
    cache, question = Cache("answers", *reader.identity, question), question[:_LONGEST_QUESTION]

    def packed(group: Sequence[str]) -> list[bytes]:
        return [json.dumps(result).encode() for result in read(reader, question, group, device)]

    return list(map(json.loads, cache.get_many(texts, packed)))


@functools.cache
def _load(reader: Pretrained, sort: str, device: torch.device) -> tuple[Any, Any]:
    with loading(reader.name, "reader"):
        import transformers

        model = getattr(transformers, sort).from_pretrained(reader.name, revision=reader.revision)
        tokenizer = transformers.AutoTokenizer.from_pretrained(reader.name, revision=reader.revision)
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
    encoded = tokenizer(
        [question] * len(texts),
        [" ".join(clean.pieces) for clean in cleaned],
        truncation="only_second",
        max_length=_WINDOW,
        stride=_OVERLAP,
        return_overflowing_tokens=True,
    )
    of_text = [list[Any]() for _ in texts]
    for window, number in zip(encoded.encodings, encoded["overflow_to_sample_mapping"], strict=True):
        of_text[number].append(window)
    windows = [(number, window) for number, every in enumerate(of_text) for window in _worth_reading(every)]

    def score(**inputs: Tensor) -> Float[Tensor, "window 2 piece"]:
        output = model(**inputs)
        return torch.stack([output.start_logits, output.end_logits], 1)

    spans, no_answer = [dict[tuple[int, int], float]() for _ in texts], [torch.inf] * len(texts)
    for at, of_window in outputs(
        score, [window.ids for _, window in windows], tokenizer.pad_token_id, device
    ):
        number, window = windows[at]
        no_answer[number] = min(no_answer[number], float(of_window[:, 0].sum()))
        for start, end, logit in _best_spans(window, of_window):
            span = cleaned[number].original_span(start, end)
            spans[number][span] = max(logit, spans[number].get(span, logit))
    return [_with_probabilities(*pair) for pair in zip(spans, no_answer, strict=True)]


def _worth_reading(windows: Sequence[Any]) -> list[Any]:
    """A text's first window, and those that have the most of the question's pieces."""

    def shared(window: Any) -> int:
        asked, told = (
            {i for i, part in zip(window.ids, window.sequence_ids, strict=True) if part == n} for n in (0, 1)
        )
        return len(asked & told)

    return [windows[0], *sorted(windows[1:], key=shared, reverse=True)][:_MOST_WINDOWS]


def _best_spans(window: Any, logits: Float[Tensor, "2 piece"]) -> list[tuple[int, int, float]]:
    """The characters of the window's best spans, each with its logit."""
    offsets = window.offsets
    pieces = [
        at for at, part in enumerate(window.sequence_ids) if part == 1 and offsets[at][0] < offsets[at][1]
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
    """The log-odds of yes in each text's opening passages: the highest, as one statement is enough."""
    tokenizer, model = _load(reader, "AutoModelForSeq2SeqLM", device)
    yes, no = (tokenizer(word).input_ids[0] for word in ("yes", "no"))
    cleaned = [" ".join(normalise(text).pieces) for text in texts]
    passages = [
        (number, text[start : start + _LONGEST_PASSAGE])
        for number, text in enumerate(cleaned)
        for start in range(0, max(len(text) - _LONGEST_PASSAGE // 6, 1), _LONGEST_PASSAGE)[:2]
    ]

    def score(**inputs: Tensor) -> Float[Tensor, " passage"]:
        first = torch.full_like(inputs["input_ids"][:, :1], model.config.decoder_start_token_id)
        logits: Tensor = model(**inputs, decoder_input_ids=first, use_cache=False).logits[:, 0].float()
        return logits[:, yes] - logits[:, no]

    rows = tokenizer([yes_no_prompt(passage, question) for _, passage in passages]).input_ids
    found = [-torch.inf] * len(texts)
    for at, logit in outputs(score, rows, tokenizer.pad_token_id, device):
        number = passages[at][0]
        found[number] = max(found[number], float(logit))
    return found
