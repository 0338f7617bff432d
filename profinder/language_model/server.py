"""A server that speaks OpenAI's chat protocol."""

import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from profinder.errors import ProFinderError
from profinder.language_model.prompt import Request

KEY_VARIABLE = "OPENAI_API_KEY"
TIMEOUT, RETRIES = 300.0, 5  # The client waits between tries, for as long as a rate limit asks.
_AT_ONCE, _MOST_FAILURES = 4, 4  # The second is of requests in a row.
_TOKENS_A_COLUMN, _TOKENS_TO_THINK = 100, 1000


class Server:
    def __init__(self, url: str, model: str) -> None:
        try:
            import openai
        except ImportError as error:
            raise ProFinderError('reader.url needs the client of OpenAI: pip install ".[server]"') from error
        for name in (
            "openai",
            "httpx",
            "httpx2",
            "httpcore",
        ):  # They log each request, and in debugging its text.
            logging.getLogger(name).setLevel(logging.WARNING)
        # Texts go to the named host alone: no redirect is followed, and no proxy is used for this machine.
        is_here = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        transport = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_here)
        self._key, self.name, self._model = (
            os.environ.get(KEY_VARIABLE, "").strip(),
            f"{model} at {url}",
            model,
        )
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=TIMEOUT,
            max_retries=RETRIES,
            http_client=transport,
        )
        self.identity, self._plainness, self._failures = (url.rstrip("/"), model), 0, 0

    def ask(self, requests: Sequence[Request], keep: Callable[[int, str], None]) -> None:
        """Hands each reply to `keep` as it arrives, also while an error or Ctrl-C is ending the run."""
        stopped = Event()

        def work(at: int) -> None:
            try:
                if not stopped.is_set():
                    keep(at, self._content(requests[at]))
            except BaseException:
                stopped.set()
                raise

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                for part in (
                    range(len(requests))[:1],
                    range(1, len(requests)),
                ):  # A wrong setting costs one text.
                    list(pool.map(work, part))
            finally:
                stopped.set()

    def _content(self, request: Request) -> str:
        """The reply, or nothing if this text alone fails, as one that is too long may."""
        import openai

        try:
            content, self._failures = self._completed(request), 0
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError) as error:
            content, self._failures = "", self._failures + 1
            is_lost = type(error) is openai.APIConnectionError
            if (
                is_lost
                or self._failures >= _MOST_FAILURES
                or getattr(error, "status_code", 0) in (401, 403, 404, 429)
            ):
                raise ProFinderError(self._explained(error)) from None  # The cause may quote the key.
        return content

    def _completed(self, request: Request) -> str:
        """A server that refuses a schema is asked without one, and then without any option."""
        import openai

        limits = {"temperature": 0, "max_tokens": _TOKENS_TO_THINK + _TOKENS_A_COLUMN * len(request.columns)}
        form = {
            "type": "json_schema",
            "json_schema": {"name": "row", "strict": True, "schema": request.schema},
        }
        options: list[dict[str, Any]] = [limits | {"response_format": form}, limits, {}]
        create: Any = self._client.chat.completions.create
        for plainness in range(self._plainness, len(options)):
            try:
                reply = create(model=self._model, messages=request.messages, **options[plainness])
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if not options[plainness]:
                    raise
            else:
                self._plainness = plainness
                break
        return self._without_key(reply.choices[0].message.content or "")

    def _explained(self, error: Exception) -> str:
        status = getattr(error, "status_code", None)
        cause = {
            401: f"it refuses the key in {KEY_VARIABLE}"
            if self._key
            else f"it needs a key in {KEY_VARIABLE}",
            404: "it has no such model or path. The address mostly ends in /v1",
        }.get(status or 0) or self._without_key(" ".join(str(error).split()))[:300].rstrip(".")
        return f"Could not ask {self.name}: {cause}. Answers so far are kept for the next run."

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "***") if len(self._key) > 7 else text
