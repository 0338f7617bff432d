"""Parses documents on every core. The cache holds each on its own, so an edit costs only itself."""

import functools
import gc
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from profinder.progress import progress
from profinder.settings.model import ClauseSettings
from profinder.store.cache import Cache, digest
from profinder.store.corpus import runs
from profinder.store.tables import Partition
from profinder.text.english.typography import ENGLISH
from profinder.text.normalise import PLAIN, normalise
from profinder.text.parser import import_without_torch, parse, pipeline_identity
from profinder.text.tabulation import with_analyses

# In characters. A worker takes some seconds to load its pipeline, which a small corpus doesn't repay.
_TASK = 50_000
_WORTH_A_WORKER = 150_000
_WORTH_CACHING = 200  # Documents.
# In `english/`.
_USED_AFTER_PARSING = (
    "discourse",
    "grammar",
    "key_phrases",
    "names",
    "places",
    "questions",
    "statements",
    "taxonomy",
    "titles",
    "role_titles",
    "asked",
    "sums",
    "tokens",
)


@functools.cache
def rules_digest() -> str:
    """The digest of the source files that decide what a text's analysis is."""
    folder = Path(__file__).parent
    files = [
        folder / f"{name}.py"
        for name in ("analysis", "attribute_rules", "clause", "clusters", "normalise", "parser", "tabulation")
    ]
    english = [*folder.glob("english/**/*.py"), *folder.glob("english/data/*.gz")]
    return digest(
        *files, *sorted(file for file in english if file.name.split(".")[0] not in _USED_AFTER_PARSING)
    )


def _start_worker(pipeline: str) -> None:
    gc.set_threshold(200_000)  # The collector would keep rescanning the parses.
    import_without_torch(pipeline)


class Parser:
    """Parses texts through the cache. The spaCy pipeline is looked for only once some text needs it."""

    def __init__(self, settings: ClauseSettings, n_jobs: int = -1) -> None:
        self._pipeline, self._reach, self._n_jobs = settings.pipeline, settings.reach, n_jobs

    @functools.cached_property
    def cache(self) -> Cache:
        return Cache("clauses", rules_digest(), self._reach, pipeline_identity(self._pipeline))

    def analyse(self, doc: Any) -> bytes:
        """The analysis of a spaCy `Doc` that came parsed."""
        from profinder.text.analysis import analyse

        return analyse(doc, self._reach)

    def fill_cache(
        self,
        documents: Callable[[], Iterable[pl.DataFrame]],
        n_documents: int,
        meanwhile: Callable[[Iterator[Partition]], None] | None = None,
    ) -> None:
        """Put the analyses of these partitions' documents in the cache.

        If workers parse them, `meanwhile` takes the new texts' tables in this process, as they come.
        """

        def missing(advance: Callable[[int], None] = lambda steps: None) -> Iterator[str]:
            for table in documents():
                texts = table["text"].filter(table["analysis"].is_null()).unique(maintain_order=True)
                new = [text for text in texts if text not in self.cache]
                advance(len(table) - len(new))
                yield from new

        if next(missing(), None) is None:
            return
        with self.cache.lock(f"{n_documents} {os.environ.get('RANK')}"):
            cores = effective_n_jobs(self._n_jobs) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
            workers = sum(1 for _ in islice(runs(missing(), len, _WORTH_A_WORKER), max(cores, 0) + 1)) - 1
            with (
                progress("Parsing", n_documents) as advance,
                self._parsing(missing(advance), workers, advance) as parsed,
            ):
                if meanwhile and workers > 1:
                    meanwhile(map(self._of_texts, runs(parsed, len, _WORTH_A_WORKER)))

    @contextmanager
    def _parsing(
        self, texts: Iterable[str], workers: int, advance: Callable[[int], None]
    ) -> Iterator[Iterator[str]]:
        """Parse the texts into the cache. Yields them as they are done, and then waits for the rest."""
        with parallel_config(
            "loky", inner_max_num_threads=1, initializer=_start_worker, initargs=(self._pipeline,)
        ):
            pool = Parallel(max(workers, 1), return_as="generator_unordered", idle_worker_timeout=5)
        tasks = pool(delayed(self._keep)(run) for run in runs(texts, len, _TASK))

        def done() -> Iterator[str]:
            for run in tasks:
                advance(len(run))
                yield from run

        try:
            yield (parsed := done())
            deque(parsed, maxlen=0)
        finally:
            with warnings.catch_warnings(action="ignore"):  # After an error, joblib tells of what it cancels.
                tasks.close()

    def tables(self, documents: pl.DataFrame) -> Partition:
        """The documents with their clauses, arguments and entities. What the cache lacks is parsed here.

        A large partition is also cached whole, as its tables load ten times as fast as they are put together.
        """
        if len(documents) < _WORTH_CACHING or documents["analysis"].is_not_null().any():
            return self._assembled(documents)
        key = digest(documents["document", "date", "date_order"].rows(), *documents["text"])
        packed = self.cache.get(key, lambda: self._assembled(documents).packed(without="documents"))
        return Partition.unpacked(packed, documents=documents)

    def _assembled(self, documents: pl.DataFrame) -> Partition:
        analyses = (
            given or self.cache.get(text, lambda: next(self._analyses([text])))  # noqa: B023
            for text, given in zip(documents["text"], documents["analysis"], strict=True)
        )
        return with_analyses(documents, analyses)

    def _of_texts(self, texts: Sequence[str]) -> Partition:
        table = pl.DataFrame({"text": texts, "date": None, "date_order": None, "analysis": None})
        return self._assembled(table.with_columns(document=pl.int_range(pl.len())))

    def _keep(self, texts: Sequence[str]) -> Sequence[str]:
        for text, analysis in zip(texts, self._analyses(texts), strict=True):
            self.cache.put(text, analysis)
        return texts

    def _analyses(self, texts: Sequence[str]) -> Iterator[bytes]:
        from profinder.text.analysis import analyse

        cleaned = [normalise(text, ENGLISH if self._reach == "broad" else PLAIN) for text in texts]
        for text, clean, doc in zip(texts, cleaned, parse(cleaned, self._pipeline), strict=True):
            recased = clean.recased(text, doc.text) if clean.to_recase else None
            yield analyse(doc, self._reach, text, clean.original_span, recased)
