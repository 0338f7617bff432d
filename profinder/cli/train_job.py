"""`profinder train`: from a corpus to a folder with the model, the tables and the report."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from profinder import pipeline
from profinder.cli.clone import import_experiment
from profinder.cli.job import Job
from profinder.cli.next_fill import next_fill
from profinder.cli.run import Run, open_run
from profinder.linking.earlier import Earlier
from profinder.model.device import device_name
from profinder.progress import Stopwatch
from profinder.readers.document import Document
from profinder.readers.files import SAMPLE
from profinder.report.review import Review
from profinder.report.terminal import summary
from profinder.settings.jobs import TrainConfig
from profinder.store.corpus import Partitions
from profinder.store.files import write_bytes, write_json
from profinder.table.table import Table
from profinder.teaching.guidance import Guidance
from profinder.teaching.usage import Entry
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.training import TrainOptions
from profinder.writers import codebook, formats
from profinder.writers.writer import FILES

log = logging.getLogger(__name__)

_USAGE = "guidance.csv"


class Outcome(NamedTuple):
    """The model, what it made of this rank's partitions, and the content of `metrics.json`."""

    trained: TrainedModel
    assigned: Partitions
    metrics: dict[str, Any]


def run(job: Job, config: TrainConfig) -> float | None:
    """What a sweeper should maximise: the log-likelihood, or on a benchmark the development F1."""
    if config.data.benchmark:
        score: float | None = import_experiment("benchmarks.job").run(job, config)
        return score
    with open_run(job, config.device, result_names(config), config.wandb) as run:
        if not config.data.path:
            log.info("No data.path was given, so this run reads the model-written sample corpus.")
        title = Path(config.data.path).resolve().name if config.data.path else "the model-written sample"
        outcome = train(run, config, job.documents, title)
        if run.is_leader:
            commit(run, outcome)
    return float(outcome.metrics["log_likelihood"])


def train(
    run: Run,
    config: TrainConfig,
    documents: Iterable[Document],
    title: str,
    held_out: Iterable[Document] | None = None,
) -> Outcome:
    """Learn from `documents`, and write the model with their tables, or with those of `held_out`."""
    namer, clock, staging = Namer(config.names, run.device), Stopwatch(), run.folder.staging
    earlier = TrainedModel.load(Path(config.start).expanduser()) if config.start else None
    linked = Earlier.read(config.link, run.folder.path)
    options = TrainOptions(config, config.seed, run.device, Guidance.of(config.guidance), earlier)
    parser, size = Parser(options.clauses, config.n_jobs), config.data.partition_size
    if run.is_leader and not config.resume:
        run.folder.start_checkpoint(run.job.resumable())

    with clock("parse"):
        parsed = pipeline.parse(documents, parser, size, shared=True, encoder=options.encoder)
    checkpoints = run.folder.checkpoint, run.job.tree
    fit = pipeline.train(parsed, options, checkpoints=checkpoints, on_step=run.tracker.step, clock=clock)
    with clock("assign"):
        if held_out is None:
            parsed, batches = fit.exclusions.mark(parsed), fit.batches
        else:
            parsed, batches = pipeline.parse(held_out, parser, size, shared=True, encoder=options.encoder), ()
        assigned = Partitions(pipeline.assign(fit.trained, parsed.partitions, config.model.backend, batches))
        trained = pipeline.name(fit.trained, assigned, namer)
    with clock("columns"):
        trained = pipeline.with_columns(trained, parsed, assigned)
    changes = {"data.path": Path(config.data.path or SAMPLE), "codebook": run.job.folder / codebook.FILE}
    review = Review(
        None if config.data.benchmark else next_fill(config, run.job.folder, changes), config.seed
    )
    sizes = pipeline.write(staging, trained, parsed, assigned, title, config.output, linked, clock, review)
    if run.is_leader:
        trained.save(staging / "model")
        _write_usage(staging, fit)

    metrics = {"log_likelihood": fit.log_likelihood, "device": device_name(run.device)}
    return Outcome(trained, assigned, metrics | {"sizes": trained.sizes | sizes, "seconds": clock.seconds})


def commit(run: Run, outcome: Outcome) -> None:
    """Move the results into the run's folder, log them to W&B, and print the frames."""
    trained = outcome.trained
    write_json(run.folder.staging / "metrics.json", outcome.metrics)
    run.folder.commit()
    run.folder.clear_checkpoint()
    run.tracker.model(trained.history, trained.frames, run.job.folder / "model")
    run.tracker.metrics(outcome.metrics)
    print(summary(Table.of(trained)), end="\n\n")
    print(f"Open {run.job.folder / 'report.html'}")
    print("incidents.xlsx, the other tables and the model are beside it.")


def result_names(config: TrainConfig) -> list[str]:
    return [*FILES, "model/model.json", *([_USAGE] if config.guidance else [])]


def _write_usage(folder: Path, fit: pipeline.Fit) -> None:
    if fit.usage:
        write_bytes(folder / _USAGE, formats.csv_header(Entry._fields) + formats.csv_values(fit.usage))
        used = sum(entry.used for entry in fit.usage)
        log.info("%s of the guidance's %s entries were used: see %s", used, len(fit.usage), _USAGE)
