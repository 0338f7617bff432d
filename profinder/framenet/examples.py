"""FrameNet's annotations as tables of examples. The parses and the tables are cached."""

import functools
import io
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from joblib import Parallel, delayed, parallel_config
from spacy.tokens import Doc, DocBin

from profinder.framenet import participants
from profinder.framenet import release as framenet
from profinder.framenet.release import Sentence
from profinder.progress import progress
from profinder.store.cache import Cache, digest
from profinder.text.english.narrow.rules import find_clauses
from profinder.text.normalise import CleanText, normalise
from profinder.text.parser import load_pipeline, parse, pipeline_identity
from profinder.text.parsing import rules_digest

log = logging.getLogger(__name__)

_SHARD = 2000  # Sentences.

Row = tuple[str, int, dict[str, Any]]
"""The name of a table, the position of an annotation in its sentence, and the row's values."""
RowMaker = Callable[[Sentence, CleanText, Doc], Iterable[Row]]


class Examples(NamedTuple):
    """In every table, `annotation` numbers the target that a row belongs to, and `part` is its split.

    Attributes:
        clauses: The targets that head one of ProFinder's clauses, with their number of gold `elements`.
        arguments: Those clauses' arguments, with the number of the `element` that each lies in, or -1.
        targets: Every target, whether it heads a clause or not.
    """

    clauses: pd.DataFrame
    arguments: pd.DataFrame
    targets: pd.DataFrame


def load_examples(release: Path, pipeline: str, *, n_jobs: int = -1) -> Examples:
    source = Path(participants.__file__)
    return Examples(*load_tables(release, pipeline, Examples._fields, _example_rows, source, n_jobs))


def load_tables(
    release: Path, pipeline: str, names: Sequence[str], make_rows: RowMaker, source: Path, n_jobs: int
) -> list[pd.DataFrame]:
    """The tables of these `names`. An edit to the file `source` empties their cache, but not the parses'."""

    @functools.cache
    def tabulate() -> dict[str, pd.DataFrame]:
        log.info("Reading and parsing FrameNet. This is done once.")
        sentences, tasks, first = framenet.read_sentences(release), [], 0
        for start in range(0, len(sentences), _SHARD):
            shard = sentences[start : start + _SHARD]
            tasks.append(delayed(_tabulate_shard)(shard, first, pipeline, names, make_rows))
            first += sum(len(sentence.annotations) for sentence in shard)
        shards = []
        with progress("Parsing", len(tasks)) as advance, parallel_config("loky", inner_max_num_threads=1):
            for tables in Parallel(n_jobs if len(tasks) > 1 else 1, return_as="generator")(tasks):
                shards.append(tables)
                advance(1)
        return {name: pd.concat([tables[name] for tables in shards], ignore_index=True) for name in names}

    def as_parquet(name: str) -> bytes:
        return tabulate()[name].to_parquet()

    sizes = [(file.name, file.stat().st_size) for file in sorted(release.glob("*/*.xml"))]
    code = (rules_digest(), Path(framenet.__file__), Path(__file__), source)
    cache = Cache("framenet", pipeline_identity(pipeline), sizes, *code)
    with cache.lock("tables"):
        stored = [cache.get(name, functools.partial(as_parquet, name)) for name in names]
    return [pd.read_parquet(io.BytesIO(table)) for table in stored]


def _tabulate_shard(
    sentences: Sequence[Sentence], first: int, pipeline: str, names: Sequence[str], make_rows: RowMaker
) -> dict[str, pd.DataFrame]:
    """Some sentences' tables, by name. Their annotations are numbered from `first`."""
    cleaned = [normalise(sentence.text) for sentence in sentences]
    parses, key = Cache("framenet", pipeline_identity(pipeline)), digest(*(clean.pieces for clean in cleaned))
    stored = parses.get(key, lambda: DocBin(docs=parse(cleaned, pipeline)).to_bytes())
    docs = DocBin().from_bytes(stored).get_docs(load_pipeline(pipeline).vocab)
    tables: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
    for sentence, clean, doc in zip(sentences, cleaned, docs, strict=True):
        for name, at, row in make_rows(sentence, clean, doc):
            tables[name].append(
                {"annotation": first + at, "genre": sentence.genre, "part": sentence.part} | row
            )
        first += len(sentence.annotations)
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def _example_rows(sentence: Sentence, clean: CleanText, doc: Doc) -> Iterator[Row]:
    clauses = find_clauses(doc, clean.original_span)
    for at, (unit, frame, target, elements) in enumerate(sentence.annotations):
        yield "targets", at, {"unit": unit}
        clause = next((c for c in clauses if any(start <= c.trigger[0] < end for start, end in target)), None)
        if clause is None:
            continue
        gold = {"frame": frame, "target": unit, "elements": len(elements)}
        yield "clauses", at, participants.clause_row(clause, sentence.text) | gold
        for argument, row in zip(clause.arguments, participants.argument_rows(clause), strict=True):
            enclosing = [
                (element.end - element.start, number, element.role)
                for number, element in enumerate(elements)
                if element.start <= argument.head[0] < element.end
            ]
            _, element, role = min(enclosing, default=(0, -1, ""))
            yield "arguments", at, row | {"frame": frame, "element": element, "role": role}
