"""FrameNet as tables of examples. Reading, parsing and features are each done once, and cached in shards."""

import functools
import io
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from spacy.tokens import Doc, DocBin

from profinder.framenet import constituents, participants
from profinder.framenet import release as framenet
from profinder.framenet.release import Annotation, Element, FrameEntry, Sentence
from profinder.progress import progress
from profinder.store.cache import Cache
from profinder.text import normalise as normalisation
from profinder.text.clause import Clause, Span
from profinder.text.english.narrow.rules import find_clauses
from profinder.text.normalise import CleanText, normalise
from profinder.text.parser import load_pipeline, parse, pipeline_identity
from profinder.text.parsing import rules_digest

log = logging.getLogger(__name__)

_SHARD = 2000
Row = dict[str, Any]


class Examples(NamedTuple):
    """In every table, `annotation` numbers the target that a row belongs to, and `part` is its split.

    Attributes:
        elements: The exemplars' gold elements, in order within each annotation.
        clauses: The targets that head one of ProFinder's clauses, with their number of gold `elements`.
        arguments: Those clauses' arguments, with the number of the `element` that each lies in, or -1.
        targets: Every target in the documents, whether it heads a clause or not.
    """

    elements: pd.DataFrame
    clauses: pd.DataFrame
    arguments: pd.DataFrame
    targets: pd.DataFrame


def load_frames(release: Path) -> list[FrameEntry]:
    index = _release_cache(release).get("frames", lambda: json.dumps(framenet.read_frames(release)).encode())
    return [FrameEntry(i, name, tuple(r), tuple(u)) for i, name, r, u in json.loads(index)]


def load_examples(release: Path, pipeline: str, *, n_jobs: int = -1) -> Examples:
    sentences = _release_cache(release)
    parses = _release_cache(release, pipeline_identity(pipeline), Path(normalisation.__file__))
    sources = map(Path, (constituents.__file__, participants.__file__, __file__))
    features = _release_cache(release, pipeline_identity(pipeline), rules_digest(), *sources)
    with sentences.lock("examples"):
        shards = [str(n) for n in range(int(sentences.get("shards", partial(_shard, release, sentences))))]
        tasks = (delayed(_tables)(shard, release, pipeline, sentences, parses, features) for shard in shards)
        missing = sum(f"{shard} {Examples._fields[-1]}" not in features for shard in shards)
        if missing:
            log.info("Parsing FrameNet's sentences. This is done once.")
        parts, workers = [], max(1, min(effective_n_jobs(n_jobs), missing))
        with progress("Parsing", len(shards)) as advance, parallel_config("loky", inner_max_num_threads=1):
            for part in Parallel(workers, return_as="generator", idle_worker_timeout=5)(tasks):
                parts.append(part)
                advance(1)
    return Examples._make(
        pd.concat((pd.read_parquet(io.BytesIO(part)) for part in own), ignore_index=True)
        for own in zip(*parts, strict=True)
    )


def _release_cache(release: Path, *more: object) -> Cache:
    stamps = [(file.name, file.stat().st_size) for file in sorted(release.glob("*/*.xml"))]
    return Cache("framenet", stamps, Path(framenet.__file__), *more)


def _shard(release: Path, cache: Cache, wanted: str | None = None) -> bytes:
    """Cache every shard: the number of its first annotation, and some sentences. Returns the `wanted` one,
    or else how many there are."""
    log.info("Reading FrameNet. This is done once.")
    sentences, number, first, found = iter(framenet.read_sentences(release)), 0, 0, None
    while shard := list(islice(sentences, _SHARD)):
        cache.put(str(number), content := json.dumps([first, shard]).encode())
        found = content if str(number) == wanted else found
        number, first = number + 1, first + sum(len(sentence.annotations) for sentence in shard)
    return found or str(number).encode()


def _tables(
    shard: str, release: Path, pipeline: str, sentences: Cache, parses: Cache, features: Cache
) -> list[bytes]:
    """The shard's part of each of the `Examples`, as Parquet."""

    @functools.cache
    def made() -> dict[str, list[Row]]:
        first, stored = json.loads(sentences.get(shard, partial(_shard, release, sentences, shard)))
        own = [_sentence(*fields) for fields in stored]
        cleaned = [normalise(sentence.text) for sentence in own]
        parsed = parses.get(shard, lambda: DocBin(docs=parse(cleaned, pipeline)).to_bytes())
        return _tabulate(
            first, own, cleaned, DocBin().from_bytes(parsed).get_docs(load_pipeline(pipeline).vocab)
        )

    def table(name: str) -> bytes:
        return pd.DataFrame(made()[name]).to_parquet()

    return [features.get(f"{shard} {name}", partial(table, name)) for name in Examples._fields]


def _sentence(text: str, genre: str, part: str, annotations: list[Any]) -> Sentence:
    restored = (
        Annotation(unit, frame, tuple(map(tuple, target)), tuple(map(Element._make, elements)))
        for unit, frame, target, elements in annotations
    )
    return Sentence(text, genre, part, tuple(restored))


def _tabulate(
    number: int, sentences: Sequence[Sentence], cleaned: Sequence[CleanText], docs: Iterable[Doc]
) -> dict[str, list[Row]]:
    tables: dict[str, list[Row]] = {name: [] for name in Examples._fields}
    for sentence, clean, doc in zip(sentences, cleaned, docs, strict=True):
        offsets = [clean.original_span(token.idx, token.idx + len(token)) for token in doc]
        clauses = find_clauses(doc, clean.original_span)
        for annotation in sentence.annotations:
            keys = {"annotation": number, "genre": sentence.genre, "part": sentence.part}
            for name, row in _rows(sentence, annotation, doc, offsets, clauses):
                tables[name].append(keys | row)
            number += 1
    return tables


def _rows(
    sentence: Sentence, annotation: Annotation, doc: Doc, offsets: Sequence[Span], clauses: Sequence[Clause]
) -> Iterator[tuple[str, Row]]:
    if sentence.genre == "document":
        yield "targets", {"unit": annotation.unit}
    elif len(doc):
        for row in constituents.element_rows(doc, offsets, annotation):
            yield "elements", row
    for clause in [c for c in clauses if any(a <= c.trigger[0] < b for a, b in annotation.target)][:1]:
        gold = {"frame": annotation.frame, "target": annotation.unit, "elements": len(annotation.elements)}
        yield "clauses", participants.clause_row(clause, sentence.text) | gold
        for argument, row in zip(clause.arguments, participants.argument_rows(clause), strict=True):
            around = [
                (element.end - element.start, at, element.role)
                for at, element in enumerate(annotation.elements)
                if element.start <= argument.head[0] < element.end
            ]
            _, element, role = min(around, default=(0, -1, ""))
            yield "arguments", row | {"frame": annotation.frame, "element": element, "role": role}
