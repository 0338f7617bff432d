"""`profinder train +experiment=NAME`: trains on a benchmark's texts, or runs a baseline, and scores that."""

from typing import Any

from experiments.benchmarks.running import Trial
from profinder.cli import train_job
from profinder.cli.job import Job
from profinder.cli.run import Run, open_run
from profinder.progress import Stopwatch
from profinder.settings.jobs import TrainConfig
from profinder.store.files import write_json, write_json_lines

_PREDICTIONS = "predictions.jsonl"


def run(job: Job, config: TrainConfig) -> float | None:
    """The development F1, for a sweeper to maximise."""
    results = [] if config.baseline.name else train_job.result_names(config)
    if config.data.benchmark == "muc4":
        results.append(_PREDICTIONS)
    with open_run(job, config.device, results, config.wandb) as run:
        trial = Trial(config)
        metrics = _score_baseline(run, trial) if config.baseline.name else _score_model(run, config, trial)
        if not run.is_leader:
            return None
    for split in ("dev", "test"):
        line = "precision {precision:.1f}  recall {recall:.1f}  F1 {f1:.1f}".format(**metrics[split])
        print(f"{split:<5} {line}")
    return float(metrics["dev"]["f1"])


def _score_model(run: Run, config: TrainConfig, trial: Trial) -> dict[str, Any]:
    outcome = train_job.train(run, config, trial.benchmark.training, trial.title, trial.benchmark.scored)
    with (clock := Stopwatch())("score"):
        outcome.metrics.update(trial.score(outcome.trained, outcome.assigned))
    outcome.metrics["seconds"] |= clock.seconds
    if run.is_leader:
        _write_predictions(run, outcome.metrics)
        train_job.commit(run, outcome)
    return outcome.metrics


def _score_baseline(run: Run, trial: Trial) -> dict[str, Any]:
    metrics = trial.score_baseline()
    if run.is_leader:
        _write_predictions(run, metrics)
        write_json(run.folder.staging / "metrics.json", metrics)
        run.folder.commit()
        run.tracker.metrics(metrics)
    return metrics


def _write_predictions(run: Run, metrics: dict[str, Any]) -> None:
    """Move any predictions out of the metrics, into a file of their own."""
    if (predictions := metrics.pop("predictions", None)) is not None:
        write_json_lines(run.folder.staging / _PREDICTIONS, predictions)
