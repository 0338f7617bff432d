"""Parses a corpus on every core, and streams its clauses back from the cache."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from filelock import FileLock
from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from profinder.text.cache import ClauseCache
from profinder.text.clause import Clause
from profinder.text.normalise import normalise
from profinder.text.parser import parse, pipeline_identity
from profinder.text.english.rules import find_clauses
from profinder.readers.document import Document
from profinder.progress import progress

T = TypeVar("T")

# In characters. A worker takes some seconds to load its pipeline, which a small corpus doesn't repay.
_TASK = 50_000
_WORTH_A_WORKER = 150_000
CHUNK = 6_000_000


class Chunk(NamedTuple):
    """Consecutive documents, few enough to hold in memory, and each one's clauses."""

    documents: Sequence[Document]
    clauses: list[list[Clause]]


class ParsedCorpus:
    """Can be iterated many times, and holds the clauses of one chunk at a time."""

    def __init__(self, documents: Sequence[Document], pipeline: str, *, n_jobs: int = -1) -> None:
        self.documents, self._pipeline = documents, pipeline
        self._runs = _runs(documents, [len(document.text) for document in documents], CHUNK)
        self._held: tuple[int, Chunk] | None = None
        if raw := [document.text for document in documents if document.parse is None]:
            self._cache = ClauseCache(pipeline_identity(pipeline))
            _fill(self._cache, raw, pipeline, n_jobs)

    def __len__(self) -> int:
        return len(self._runs)

    def __iter__(self) -> Iterator[Chunk]:
        for index, run in enumerate(self._runs):
            if self._held is None or self._held[0] != index:
                self._held = index, Chunk(run, [self._clauses(document) for document in run])
            yield self._held[1]

    def _clauses(self, document: Document) -> list[Clause]:
        if document.parse is not None:
            return find_clauses(document.parse)
        cached = self._cache.get(document.text)
        return _parse_into(self._cache, [document.text], self._pipeline)[0] if cached is None else cached


def _fill(cache: ClauseCache, texts: list[str], pipeline: str, n_jobs: int) -> None:
    if all(cache.path(text).exists() for text in texts):
        return
    # The jobs of a sweep wait for the one that is parsing their corpus, and don't repeat its work.
    corpus = hashlib.sha256("".join(cache.path(text).name for text in texts).encode()).hexdigest()
    cache.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.folder / f"{corpus[:3]}.lock"):
        missing = [text for text in dict.fromkeys(texts) if not cache.path(text).exists()]
        sizes = [len(text) for text in missing]
        cores = effective_n_jobs(n_jobs) // int(
            os.environ.get("LOCAL_WORLD_SIZE", 1)
        )  # Ranks share a machine.
        workers = max(1, min(cores, sum(sizes) // _WORTH_A_WORKER))
        tasks = (delayed(_parse_task)(cache, run, pipeline) for run in _runs(missing, sizes, _TASK))
        with progress("Parsing", len(missing)) as advance, parallel_config("loky", inner_max_num_threads=1):
            for count in Parallel(workers, return_as="generator_unordered", idle_worker_timeout=5)(tasks):
                advance(count)


def _parse_task(cache: ClauseCache, texts: Sequence[str], pipeline: str) -> int:
    return len(_parse_into(cache, texts, pipeline))


def _parse_into(cache: ClauseCache, texts: Sequence[str], pipeline: str) -> list[list[Clause]]:
    cleaned = [normalise(text) for text in texts]
    found = []
    for text, clean, doc in zip(texts, cleaned, parse(cleaned, pipeline), strict=True):
        found.append(find_clauses(doc, clean.original_span))
        cache.put(text, found[-1])
    return found


def _runs(items: Sequence[T], sizes: Sequence[int], limit: int) -> list[Sequence[T]]:
    """Consecutive runs, each ending as soon as its sizes add up to `limit`."""
    runs, start, total = [], 0, 0
    for stop, size in enumerate(sizes, start=1):
        total += size
        if total >= limit or stop == len(items):
            runs.append(items[start:stop])
            start, total = stop, 0
    return runs
