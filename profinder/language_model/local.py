"""An instruction-tuned model from Hugging Face, which runs on this machine."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

import torch

from profinder.features.hub import Pretrained, loading, unusable
from profinder.language_model.prompt import Request
from profinder.model.device import fast_dtype
from profinder.model.memory import in_halves

_AT_ONCE = {"cpu": 4, "cuda": 32}
_TOKENS_A_COLUMN = 48
_READ = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'


class LocalModel:
    def __init__(self, model: Pretrained, device: torch.device) -> None:
        self._pretrained, self._device = model, device
        self.name, self.identity = f"{model.name} on this machine", model.identity

    def ask(self, requests: Sequence[Request], keep: Callable[[int, str], None]) -> None:
        """Hands each reply to `keep` as its batch ends. Texts of like lengths share a batch."""
        order, size = (
            sorted(range(len(requests)), key=lambda at: len(requests[at].text)),
            _AT_ONCE[self._device.type],
        )

        def run(part: range) -> None:
            chosen = order[part.start : part.stop]
            for at, content in zip(chosen, self._contents([requests[at] for at in chosen]), strict=True):
                keep(at, content)

        for start in range(0, len(order), size):
            list(in_halves(run, range(start, min(start + size, len(order)))))

    @functools.cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with loading(self._pretrained.name, "reader"):
            import transformers

            is_chat = not self._pretrained.load(transformers.AutoConfig).is_encoder_decoder
            tokenizer = self._pretrained.load(
                transformers.AutoTokenizer, padding_side="left" if is_chat else "right"
            )
            if is_chat and not tokenizer.chat_template:
                raise unusable(self._pretrained.name, "reader", "it was not tuned to follow instructions")
            sort = transformers.AutoModelForCausalLM if is_chat else transformers.AutoModelForSeq2SeqLM
            model = self._pretrained.load(sort, dtype=fast_dtype(self._device))
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer, model.eval().to(self._device)

    def _contents(self, requests: Sequence[Request]) -> list[str]:
        tokenizer, model = self._loaded
        if model.config.is_encoder_decoder:
            return [self._by_column(request) for request in requests]
        # Some templates have no system role. Beginning the reply keeps a small model to JSON.
        turns = [
            [{"role": "user", "content": "\n\n".join(m["content"] for m in r.messages)}] for r in requests
        ]
        prompts = tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        openings = [f"{{{json.dumps(next(iter(r.columns)), ensure_ascii=False)}:" for r in requests]
        most = _TOKENS_A_COLUMN * max(len(request.columns) for request in requests)
        rests = self._generated(list(map(str.__add__, prompts, openings)), most)
        return list(map(str.__add__, openings, rests))

    def _by_column(self, request: Request) -> str:
        """A model of T5's family can't write JSON. It is asked each question, and for a label's words too."""
        opening = f"{_READ}\n\n{request.passage}\n\n"
        questions = {title: str(spec.question) for title, spec in request.columns.items()}
        choices = {
            title: "\n- ".join([f"{spec.question}\nOPTIONS:", *spec.labels])
            for title, spec in request.columns.items()
            if spec.labels
        }
        said = iter(
            self._generated([opening + q for q in (*questions.values(), *choices.values())], _TOKENS_A_COLUMN)
        )
        quotes = {title: next(said) for title in questions}
        answers = quotes | {title: next(said) for title in choices}
        return json.dumps({title: {"quote": quotes[title], "answer": answers[title]} for title in quotes})

    def _generated(self, prompts: Sequence[str], most: int) -> list[str]:
        tokenizer, model = self._loaded
        is_chat = not model.config.is_encoder_decoder  # Its template has the special tokens already.
        inputs = tokenizer(prompts, add_special_tokens=not is_chat, padding=True, return_tensors="pt").to(
            self._device
        )
        tokens = model.generate(
            inputs.input_ids,
            attention_mask=inputs.attention_mask,
            max_new_tokens=most,
            do_sample=False,
            pad_token_id=tokenizer.pad_token_id,
        )
        return list(
            tokenizer.batch_decode(tokens[:, inputs.input_ids.shape[1] * is_chat :], skip_special_tokens=True)
        )
