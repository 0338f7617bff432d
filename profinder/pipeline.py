"""The stages of a run, in order. The commands, the class and the experiments all go through these.

    documents -> parse -> train (on the clean part) -> assign -> write

Each stage reads the partitions once, and adds to their tables. Under `torchrun` each rank has its own.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from profinder.cleaning.cleaner import Exclusions
from profinder.errors import ProFinderWarning
from profinder.learning import ranks
from profinder.learning.checkpoint import Step
from profinder.model.batch import ClauseBatch
from profinder.progress import Stopwatch, tracked
from profinder.readers.document import Document
from profinder.report.html import Report
from profinder.settings.jobs import DataSettings, OutputSettings
from profinder.settings.model import Settings
from profinder.store.tables import Partition
from profinder.teaching.audit import Entry
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.assignments import assign_encoded
from profinder.trained.model import TrainedModel
from profinder.training import TrainOptions
from profinder.writers.excel import warn_about_csv
from profinder.writers.writer import TableWriter


class Fit(NamedTuple):
    """`log_likelihood` is per clause. `batches` are this rank's partitions' tensors, if it had no `dirt`."""

    trained: TrainedModel
    log_likelihood: float
    batches: Sequence[ClauseBatch]
    audit: Sequence[Entry]
    dirt: Exclusions


def parse(
    documents: Iterable[Document],
    parser: Parser,
    size: int = DataSettings.partition_size,
    *,
    shared: bool = False,
) -> Parsed:
    return Parsed.of(documents, parser, size, shared=shared)


def train(
    parsed: Parsed,
    training: TrainOptions,
    *,
    checkpoints: Path | None = None,
    on_step: Callable[[Step], None] = lambda step: None,
    clock: Stopwatch | None = None,
) -> Fit:
    clock = clock or Stopwatch()
    with clock("features"):
        features = training.features(parsed)
    with clock("learn"):
        checkpoint = training.checkpoint(checkpoints, parsed, features) if checkpoints else None
        trained, log_likelihood = training.learn(features, checkpoint, on_step)
        trained, audit = training.taught(trained, features)
        return Fit(
            trained, log_likelihood, features.shards if features.dirt.is_none else (), audit, features.dirt
        )


def frames_to_fill(parsed: Parsed, settings: Settings, seed: int, device: torch.device) -> TrainedModel:
    """The frames are only features here, so their warnings would puzzle."""
    with warnings.catch_warnings(action="ignore", category=ProFinderWarning):
        return train(parsed, TrainOptions(settings, seed, device)).trained


def assign(
    trained: TrainedModel,
    partitions: Sequence[Partition],
    backend: str = "auto",
    batches: Sequence[ClauseBatch] = (),
) -> Iterator[Partition]:
    """`batches` are the partitions' tensors, where training has made them already."""
    featuriser = trained.featuriser
    for at, whole in enumerate(partitions):
        partition = featuriser.repeats.muted(whole)
        if batches:
            yield assign_encoded(trained, featuriser.select(partition), batches[at], backend)
        else:
            yield assign_encoded(trained, *featuriser.encode(partition, trained.model.device), backend)


def write(
    folder: Path,
    trained: TrainedModel,
    parsed: Parsed,
    assigned: Sequence[Partition],
    title: str,
    output: OutputSettings,
) -> dict[str, int]:
    """This rank's tables, and the report on every rank's. Returns the sizes of the whole."""
    report = Report(trained, parsed.corpus, output)
    writer = TableWriter(folder, trained, report.incidents, parsed.corpus.columns, output)
    for partition in tracked(assigned, "Writing"):
        incidents = list(report.incidents.of(partition))
        writer.write(partition, incidents)
        report.add(partition, incidents)
    extractions = writer.close()
    reports = ranks.gather(report.digest)
    if ranks.rank() == 0:
        report.write(folder / "report.html", title, later=reports[1:])
        if not output.excel:
            warn_about_csv(parsed.corpus.index["doc_id"], extractions)
    return parsed.sizes | {"extractions": extractions}
