"""FrameNet as tables of examples. Reading, parsing and features are each done once, and cached in shards."""

import gzip
import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from filelock import FileLock
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from spacy.tokens import Doc, DocBin

from profinder.text.cache import rules_digest
from profinder.text.clause import Clause, Span
from profinder.text.normalise import CleanText, normalise
from profinder.text.parser import load_pipeline, parse, pipeline_identity
from profinder.text.english.rules import find_clauses
from profinder.framenet import release as framenet
from profinder.framenet.release import Annotation, Element, FrameEntry, Sentence
from profinder.framenet import constituents, participants
from profinder.store.files import atomic, cache_folder, write_bytes, write_json
from profinder.progress import progress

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
    index = _release_cache(release) / "frames.json"
    if not index.is_file():
        write_json(index, framenet.read_frames(release))
    return [FrameEntry(i, name, tuple(r), tuple(u)) for i, name, r, u in json.loads(index.read_bytes())]


def load_examples(release: Path, pipeline: str, *, n_jobs: int = -1) -> Examples:
    home = _release_cache(release)
    parses = home / _digest(pipeline_identity(pipeline).encode(), rules_digest())
    features = parses / _digest(*map(_source, (constituents.__file__, participants.__file__, __file__)))
    with FileLock(home / "lock"):
        shards = _shards(release, home)
        missing = [shard for shard in shards if not _table(features, shard, Examples._fields[-1]).exists()]
        tasks = (delayed(_tabulate)(shard, pipeline, parses, features) for shard in missing)
        workers = max(1, min(effective_n_jobs(n_jobs), len(missing)))
        if missing:
            log.info("Parsing FrameNet's sentences. This is done once.")
        with progress("Parsing", len(missing)) as advance, parallel_config("loky", inner_max_num_threads=1):
            for _ in Parallel(workers, return_as="generator_unordered", idle_worker_timeout=5)(tasks):
                advance(1)
    return Examples._make(
        pd.concat((pd.read_parquet(_table(features, shard, name)) for shard in shards), ignore_index=True)
        for name in Examples._fields
    )


def _release_cache(release: Path) -> Path:
    stamps = [(file.name, file.stat().st_size) for file in sorted(release.glob("*/*.xml"))]
    return cache_folder() / "framenet" / _digest(repr(stamps).encode(), _source(framenet.__file__))


def _source(file: str) -> bytes:
    return Path(file).read_bytes()


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _table(folder: Path, shard: Path, name: str) -> Path:
    return folder / f"{shard.stem}-{name}.parquet"


def _shards(release: Path, home: Path) -> list[Path]:
    """Each holds the number of its first annotation, and some sentences."""
    index = home / "shards.json"
    if not index.is_file():
        log.info("Reading FrameNet. This is done once.")
        sentences, names, first = iter(framenet.read_sentences(release)), list[str](), 0
        while shard := list(islice(sentences, _SHARD)):
            names.append(f"{len(names)}.gz")
            write_bytes(home / names[-1], gzip.compress(json.dumps([first, shard]).encode(), 3))
            first += sum(len(sentence.annotations) for sentence in shard)
        write_json(index, names)
    return [home / name for name in json.loads(index.read_bytes())]


def _sentence(text: str, genre: str, part: str, annotations: list[Any]) -> Sentence:
    restored = (
        Annotation(unit, frame, tuple(map(tuple, target)), tuple(map(Element._make, elements)))
        for unit, frame, target, elements in annotations
    )
    return Sentence(text, genre, part, tuple(restored))


def _tabulate(shard: Path, pipeline: str, parses: Path, features: Path) -> None:
    number, stored = json.loads(gzip.decompress(shard.read_bytes()))
    sentences = [_sentence(*fields) for fields in stored]
    cleaned = [normalise(sentence.text) for sentence in sentences]
    docs = _parsed(cleaned, pipeline, parses / f"{shard.stem}.spacy")
    tables: dict[str, list[Row]] = {name: [] for name in Examples._fields}
    for sentence, clean, doc in zip(sentences, cleaned, docs, strict=True):
        offsets = [clean.original_span(token.idx, token.idx + len(token)) for token in doc]
        clauses = find_clauses(doc, clean.original_span)
        for annotation in sentence.annotations:
            keys = {"annotation": number, "genre": sentence.genre, "part": sentence.part}
            for name, row in _rows(sentence, annotation, doc, offsets, clauses):
                tables[name].append(keys | row)
            number += 1
    for name, rows in tables.items():
        with atomic(_table(features, shard, name)) as scratch:
            pd.DataFrame(rows).to_parquet(scratch)


def _parsed(texts: Sequence[CleanText], pipeline: str, file: Path) -> Iterator[Doc]:
    if not file.is_file():
        write_bytes(file, DocBin(docs=parse(texts, pipeline)).to_bytes())
    return DocBin().from_disk(file).get_docs(load_pipeline(pipeline).vocab)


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
