"""The stages of a run, in order. The commands, the class and the experiments all go through these.

    documents -> parse -> train -> assign -> name -> with_columns -> write

Under `torchrun` each rank takes its own partitions through every stage, and this module joins their results.
"""

import functools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import torch

from profinder import training
from profinder.cleaning.cleaner import Exclusions
from profinder.errors import NO_CLAUSES, ProFinderError, ProFinderWarning
from profinder.features.contextual import Marker, encode_ahead, encode_once
from profinder.incidents.stated import Stated
from profinder.learning import ranks
from profinder.learning.checkpoint import Step, saved_format
from profinder.linking.earlier import Earlier
from profinder.linking.links import Links
from profinder.linking.records import records_of
from profinder.model.batch import ClauseBatch
from profinder.progress import Stopwatch, progress, tracked
from profinder.proposal.column_choice import choose_columns
from profinder.readers.document import Document
from profinder.readers.tabulation import tabulate as tabulate_documents
from profinder.report.html import Report
from profinder.report.review import Review
from profinder.roles.induction import induce_roles
from profinder.settings.jobs import DataSettings, OutputSettings
from profinder.settings.model import EncoderSettings, Settings
from profinder.settings.section import Tree
from profinder.store.corpus import Partitions
from profinder.store.tables import Partition
from profinder.table.table import Table
from profinder.teaching.examples import typed_cells
from profinder.teaching.teacher import teach
from profinder.teaching.usage import Entry
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained import assignments
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.training import Features, TrainOptions
from profinder.writers.excel import warn_about_csv
from profinder.writers.writer import TableWriter

T = TypeVar("T")
_COLUMN_SAMPLE = 1_000_000  # In characters.


class Fit(NamedTuple):
    """A trained model, with what training found on the way.

    Attributes:
        log_likelihood: Per clause.
        batches: The tensors of this rank's partitions, for `assign`. Empty if cleaning changed them.
        usage: What became of each part of the guidance.
    """

    trained: TrainedModel
    log_likelihood: float
    batches: Sequence[ClauseBatch]
    usage: Sequence[Entry]
    exclusions: Exclusions


def parse(
    documents: Iterable[Document],
    parser: Parser,
    size: int = DataSettings.partition_size,
    *,
    shared: bool = False,
    encoder: tuple[EncoderSettings, torch.device] | None = None,
    words: Marker | None = None,
) -> Parsed:
    """The documents' clauses, arguments and entities, in partitions of about `size` characters.

    If the corpus is `shared`, each rank keeps only its share of the partitions. All ranks help to parse each
    partition, as there may be fewer partitions than ranks. An `encoder` works on each text once it is parsed.
    It then also keeps the vectors of the `words` that a later stage will want.
    """
    corpus = tabulate_documents(documents, size, parser.analyse)
    share, collect = (ranks.my_share, _collect) if shared else (lambda items: items, list)
    n_documents = len(share(range(len(corpus.index))))
    meanwhile = functools.partial(encode_ahead, *encoder, words) if encoder else None
    parser.fill_cache(lambda: map(share, corpus.documents()), n_documents, meanwhile)
    collect([])  # Waits until every rank has filled its part of the cache.
    partitions, lengths = Partitions(), [np.zeros(0, np.int64)]
    for table in corpus.documents(share(range(len(corpus.partitions)))):
        partitions.append(partition := parser.tables(table))
        lengths.append(partition.count(partition.clauses))
    if encoder and words:
        with progress("Encoding", n_documents) as advance:
            for partition in partitions:
                encode_once(*encoder, words, partition, advance)
    return Parsed(corpus, parser, partitions, np.concatenate(collect(lengths)))


def train(
    parsed: Parsed,
    options: TrainOptions,
    *,
    checkpoints: tuple[Path, Tree] | None = None,
    on_step: Callable[[Step], None] = lambda step: None,
    clock: Stopwatch | None = None,
) -> Fit:
    """A model of the corpus, or the earlier model of `options` corrected by the guidance.

    `checkpoints` is the folder to keep one in, with the job's config that it belongs to.
    """
    clock = clock or Stopwatch()
    if checkpoints:
        options = replace(options, resumed_format=ranks.from_leader(lambda: saved_format(checkpoints[0])))
    with clock("features"):
        features = featurise(parsed, options)
    with clock("learn"):
        checkpoint = training.checkpoint(*checkpoints, features, options) if checkpoints else None
        trained, log_likelihood = training.learn(features, options, checkpoint, on_step)
        usage: list[Entry] = []
        if options.guidance:
            trained, usage = teach(
                trained,
                options.guidance,
                features.clean,
                features.shards,
                backend=options.settings.model.backend,
                is_correction=options.earlier is not None,
                collect=_collect,
            )
    batches = features.shards if features.exclusions.is_empty else ()
    return Fit(trained, log_likelihood, batches, usage, features.exclusions)


def featurise(parsed: Parsed, options: TrainOptions) -> Features:
    """The vocabularies and the tensors of the part of the corpus that cleaning leaves."""
    if not parsed.lengths.any():
        raise ProFinderError(NO_CLAUSES)
    exclusions = ranks.from_leader(lambda: Exclusions.find(parsed.corpus, options.cleaning))
    typed = typed_cells(options.guidance, parsed.corpus) if options.guidance else {}
    clean = exclusions.remove_from(parsed, keep=sorted(set[int]().union(*typed.values())))
    featuriser, seeds = ranks.from_leader(lambda: training.fit_featuriser(clean, exclusions.repeats, options))
    parsed.warn_if_unread()
    training.warn_if_tiny(parsed)
    return Features(featuriser, seeds, training.encode(clean, featuriser, seeds, options), clean, exclusions)


def frames_to_fill(parsed: Parsed, settings: Settings, seed: int, device: torch.device) -> TrainedModel:
    """A model for `fill`. Its frames are only features there, so warnings about them would puzzle."""
    with warnings.catch_warnings(action="ignore", category=ProFinderWarning):
        return train(parsed, TrainOptions(settings, seed, device)).trained


def mark(trained: TrainedModel, parsed: Parsed) -> Parsed:
    """New texts, with `duplicate_of` and `language` among their columns as they are after training."""
    repeats = trained.featuriser.repeats
    exclusions = ranks.from_leader(
        lambda: Exclusions.in_new_texts(parsed.corpus, trained.settings.cleaning, repeats)
    )
    return exclusions.mark(parsed)


def assign(
    trained: TrainedModel,
    partitions: Sequence[Partition],
    backend: str = "auto",
    batches: Sequence[ClauseBatch] = (),
) -> Iterator[Partition]:
    """Each partition with its frames, events and slots. `batches` are its tensors, if training made them."""
    featuriser = trained.featuriser
    for number, partition in enumerate(partitions):
        if batches:
            yield assignments.assign_encoded(trained, featuriser.select(partition), batches[number], backend)
        else:
            yield assignments.assign(trained, featuriser.repeats.without_boilerplate(partition), backend)


def name(trained: TrainedModel, assigned: Iterable[Partition], namer: Namer) -> TrainedModel:
    """The model with the names that a FrameNet tagger or verb classes give its events and slots."""
    return namer.name(trained, _collect(namer.tally(assigned)))


def with_roles(trained: TrainedModel, parsed: Parsed, assigned: Iterable[Partition]) -> TrainedModel:
    """The model with roles, which are learned from a sample of the corpus unless it has some."""
    return trained if trained.roles else _with_roles_of(trained, _sample(parsed, assigned))


def with_columns(trained: TrainedModel, parsed: Parsed, assigned: Iterable[Partition]) -> TrainedModel:
    """The model with a codebook, which is proposed from its roles unless it has one."""
    if trained.table is not None:
        return trained
    sample = _sample(parsed, assigned)
    trained = trained if trained.roles else _with_roles_of(trained, sample)
    return trained.with_parts(table=ranks.from_leader(lambda: choose_columns(trained, sample)))


def _with_roles_of(trained: TrainedModel, sample: Partition) -> TrainedModel:
    kinds, passes = trained.featuriser.kinds, trained.settings.learning.first_iterations
    roles = ranks.from_leader(lambda: induce_roles(Stated.of(sample, False).participants, kinds, passes))
    return trained.with_parts(roles=roles)


def _sample(parsed: Parsed, assigned: Iterable[Partition]) -> Partition:
    stride = 1 + int(parsed.corpus.index["characters"].sum()) // _COLUMN_SAMPLE
    numbers = pl.int_range(0, len(parsed.lengths), stride, eager=True)
    parts = _collect(partition.within(numbers) if stride > 1 else partition for partition in assigned)
    return parts[0] if len(parts) == 1 else Partition.joined(parts)  # The same object is not read again.


def write(
    folder: Path,
    trained: TrainedModel,
    parsed: Parsed,
    assigned: Iterable[Partition],
    title: str,
    output: OutputSettings,
    earlier: Earlier | None = None,
    clock: Stopwatch | None = None,
    review: Review | None = None,
) -> dict[str, int]:
    """Fill the model's codebook, link its rows, write the tables and the report, and return the sizes."""
    table, clock, records = Table.of(trained, unasserted=output.unasserted), clock or Stopwatch(), []
    report = Report(table, parsed.corpus, output, review or Review())
    shown = table.shown().columns
    writer = TableWriter(folder, table, parsed.corpus.columns, output, part=ranks.rank())
    for partition in tracked(assigned, len(parsed.partitions), "Writing"):
        with clock("write"):
            writer.write(partition, rows := table.rows(partition))
            report.add(partition, rows)
        with clock("link"):
            records.append(records_of(table, partition, [row.only(shown) for row in rows]))
    counts, digests, records = (
        ranks.gather(writer.n_extractions),
        ranks.gather(report.digest),
        _collect(records),
    )
    sizes = parsed.sizes | {"extractions": sum(counts)}
    if ranks.rank() == 0:
        with clock("link"):
            links = Links(records, earlier)
        with clock("write"):
            writer.finish(len(counts), links)
            report.write(folder / "report.html", title, links, later=digests[1:])
        if not output.excel:
            warn_about_csv(parsed.corpus.index["doc_id"], sum(counts))
        sizes["incidents"] = len(set(links.ids.values()))
    return sizes


def _collect(items: Iterable[T]) -> list[T]:
    """Every rank's items, in the order of the corpus."""
    return [item for part in ranks.gather(list(items)) for item in part]
