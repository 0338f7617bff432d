"""A language model's replies, each of which is asked for once and then cached."""

import json
import logging
from collections.abc import Mapping, Sequence
from typing import Self

import torch

from profinder.features.hub import Pretrained
from profinder.language_model.local import LocalModel
from profinder.language_model.prompt import VERSION, Reply, Request
from profinder.language_model.server import Server
from profinder.progress import progress
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.settings.model import SPAN_READER, ReaderSettings
from profinder.store.cache import Cache

log = logging.getLogger(__name__)


class Teacher:
    """`requests` counts the texts that it was sent."""

    def __init__(self, model: Server | LocalModel, max_texts: int) -> None:
        self.model, self.max_texts, self.requests = model, max_texts, 0

    @classmethod
    def of(cls, reader: ReaderSettings, device: torch.device) -> Self | None:
        """The teacher that the settings name, if they name no mere reader of spans."""
        if reader.url:
            return cls(Server(reader.url, str(reader.name)), reader.max_texts)
        if reader.name in (None, SPAN_READER):  # The default may never be needed, so it is not fetched here.
            return None
        if (model := Pretrained.pinned(str(reader.name), None, "reader")).generates:
            return cls(LocalModel(model, device), reader.max_texts)
        return None

    def announce(self, n_texts: int) -> None:
        """It is a warning, so that it shows in Python too."""
        log.warning(
            f"Up to {min(n_texts, self.max_texts):,} of {n_texts:,} texts will be sent to {self.model.name}."
        )

    def known(self, columns: Codebook, texts: Sequence[str]) -> list[dict[str, Reply]]:
        """Each text's cached replies. A column's hold whatever the other columns are."""
        caches = {title: self._cache(spec) for title, spec in columns.items()}
        return [
            {
                title: Reply(*json.loads(found))
                for title, cache in caches.items()
                if (found := cache.find(text))
            }
            for text in texts
        ]

    def read(self, columns: Codebook, passages: Mapping[str, str]) -> None:
        """Asks each text for the columns that it lacks. `passages` are what is sent of the texts."""
        texts, caches = list(passages), {title: self._cache(spec) for title, spec in columns.items()}
        requests = [
            Request({title: spec for title, spec in columns.items() if title not in known}, passages[text])
            for text, known in zip(texts, self.known(columns, texts), strict=True)
        ]
        with progress(f"Asking {self.model.name}", len(texts)) as advance:

            def keep(at: int, content: str) -> None:
                replies = requests[at].replies(content)
                for title, reply in replies.items():
                    caches[title].put(texts[at], json.dumps(reply).encode())
                self.requests += 1
                advance(1)

            self.model.ask(requests, keep)

    def _cache(self, spec: ColumnSpec) -> Cache:
        return Cache(
            "replies", VERSION, *self.model.identity, spec.question, spec.type, spec.labels, spec.many
        )
