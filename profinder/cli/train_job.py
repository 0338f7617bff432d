"""One training job, from its config to its folder."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from profinder import pipeline
from profinder.cli.clone import import_experiment
from profinder.cli.extract_job import RESULTS, enter
from profinder.cli.job import Job
from profinder.learning import ranks
from profinder.model.device import device_name
from profinder.progress import Stopwatch
from profinder.readers.files import SAMPLE, read_corpus
from profinder.report.terminal import summary
from profinder.report.tracking import Tracker, tracking
from profinder.settings.jobs import TrackingSettings, TrainConfig
from profinder.store.corpus import Partitions
from profinder.store.files import write_bytes, write_json, write_json_lines
from profinder.store.run_folder import RunFolder
from profinder.teaching.audit import Entry
from profinder.teaching.guidance import Guidance
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.training import TrainOptions
from profinder.writers import formats

log = logging.getLogger(__name__)

Metrics = dict[str, Any]
_AUDIT = "guidance.csv"


def run(job: Job, config: TrainConfig) -> float | None:
    """Returns what a sweeper should maximise: the development F1, or without labels the log-likelihood."""
    results = () if config.baseline.name else (*RESULTS, "model/model.json")
    results += ("predictions.jsonl",) * (config.data.benchmark == "muc4") + (_AUDIT,) * bool(config.guidance)
    with ExitStack() as stack:
        device, folder = enter(stack, job, config.device, results)
        wandb = TrackingSettings(mode="disabled") if ranks.rank() else config.wandb
        tracker = stack.enter_context(tracking(wandb, job.folder, job.tree, name=job.name, sweep=job.sweep))
        trial = _trial(config)
        if trial and config.baseline.name:
            trained, metrics = None, trial.score_baseline()
        else:
            trained, metrics = _train(job, config, device, folder, trial, tracker)
        if ranks.rank():
            return None

        if (predictions := metrics.pop("predictions", None)) is not None:
            write_json_lines(folder.staging / "predictions.jsonl", predictions)
        write_json(folder.staging / "metrics.json", metrics)
        folder.commit()
        if trained:
            folder.clear_checkpoint()
            tracker.model(trained.history, trained.frames, job.folder / "model")
            print(summary(trained.frames, trained.kinds), end="\n\n")
        tracker.metrics(metrics)
    for split in ("dev", "test") if trial else ():
        print(
            "{:<5} precision {precision:.1f}  recall {recall:.1f}  F1 {f1:.1f}".format(
                split, **metrics[split]
            )
        )
    if trained:
        print(f"Open {job.folder / 'report.html'}\nThe tables and the model are beside it.")
    return float(metrics["dev"]["f1"] if trial else metrics["log_likelihood"])


def _trial(config: TrainConfig) -> Any:
    if config.data.benchmark is None:
        return None
    return import_experiment("benchmarks.running").Trial(config)


def _train(
    job: Job,
    config: TrainConfig,
    device: torch.device,
    folder: RunFolder,
    trial: Any,
    tracker: Tracker,
) -> tuple[TrainedModel, Metrics]:
    namer, clock = Namer(config.names, device), Stopwatch()
    earlier = TrainedModel.load(Path(config.start).expanduser()) if config.start else None
    training = TrainOptions(config, config.seed, device, Guidance.of(config.guidance), earlier)
    if not (trial or config.data.path):
        log.info("No data.path was given, so this run reads the model-written sample corpus.")
    source = Path(config.data.path or SAMPLE)
    if ranks.rank() == 0 and not config.resume:
        folder.start_checkpoint(job.resumable())

    with clock("parse"):
        documents = trial.benchmark.training if trial else read_corpus(source, config.data)
        parser = Parser(training.clauses, config.n_jobs)
        parsed = pipeline.parse(documents, parser, config.data.partition_size, shared=True)
    fit = pipeline.train(parsed, training, checkpoints=folder.checkpoint, on_step=tracker.step, clock=clock)
    with clock("extract"):
        parsed, batches = (trial.scored, ()) if trial else (fit.dirt.marked(parsed), fit.batches)
        assigned = Partitions(pipeline.assign(fit.trained, parsed.partitions, config.model.backend, batches))
        trained = namer.named(fit.trained, assigned)
        title = (
            trial.title
            if trial
            else source.resolve().name
            if config.data.path
            else "the model-written sample"
        )
        sizes = pipeline.write(folder.staging, trained, parsed, assigned, title, config.output)
        if ranks.rank() == 0:
            trained.save(folder.staging / "model")
        if ranks.rank() == 0 and fit.audit:
            write_bytes(
                folder.staging / _AUDIT, formats.csv_header(Entry._fields) + formats.csv_values(fit.audit)
            )
            used = sum(own.used for own in fit.audit)
            log.info("%s of the guidance's %s entries were used: see %s", used, len(fit.audit), _AUDIT)
    with clock("score"):
        scores = trial.score(trained, assigned) if trial else {}
    layout = trained.model.layout
    return trained, {
        "log_likelihood": fit.log_likelihood,
        "device": device_name(device),
        "sizes": {"frames": layout.n_frames, "events": layout.n_events, "slots": layout.n_slots, **sizes},
        "seconds": clock.seconds,
        **scores,
    }
