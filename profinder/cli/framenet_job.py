"""One FrameNet job: train the raw-text tagger, and if asked, run the paper's experiment."""

import logging
from collections.abc import Mapping
from typing import Any

from profinder.cli.clone import import_experiment
from profinder.cli.job import Job
from profinder.framenet import scoring
from profinder.framenet.examples import load_examples
from profinder.framenet.release import SOURCE, read_frames
from profinder.framenet.tagger import Tagger
from profinder.model.device import device_name, resolve_device
from profinder.progress import Stopwatch
from profinder.report.markdown import markdown_table
from profinder.report.tracking import tracking
from profinder.settings.companions import FrameNetConfig
from profinder.store.datasets import locate
from profinder.store.files import write_bytes, write_json

log = logging.getLogger(__name__)


def run(job: Job, config: FrameNetConfig) -> float:
    """Returns what a sweeper should maximise: the raw-text tagger's F1 on the development documents."""
    device = resolve_device(config.device)
    experiment = import_experiment("framenet.job") if config.paper else None
    with (
        job.claimed(["tagger/tagger.json", "tables.md"]) as folder,
        tracking(
            config.wandb, job.folder, job.tree, name=job.name, sweep=job.sweep, kind="framenet"
        ) as tracker,
    ):

        def on_epoch(model: str, epoch: int, accuracy: float) -> None:
            if epoch == 1:
                log.info("Training %s", model)
            tracker.epoch(model, epoch, accuracy)

        clock, release = Stopwatch(), locate(SOURCE)
        metrics: dict[str, Any] = {"dev": {}, "test": {}}
        with clock("features"):
            frames, examples = (
                read_frames(release),
                load_examples(release, config.pipeline, n_jobs=config.n_jobs),
            )
        with clock("tagger"):
            tagger = Tagger.fit(
                examples, frames, config.maxent, seed=config.seed, device=device, on_epoch=on_epoch
            )
            tagger.save(folder.staging / "tagger")
            raw_text = {part: scoring.score(tagger, examples, part) for part in metrics}
        tables = _raw_text_table(raw_text)
        if experiment:
            with clock("paper"):
                metrics, paper_tables = experiment.run(release, config, device, on_epoch)
            tables = paper_tables + tables
        for part, scores in raw_text.items():
            metrics[part]["raw_text"] = scores
        metrics |= {"device": device_name(device), "seconds": clock.seconds}
        write_json(folder.staging / "metrics.json", metrics)
        write_bytes(folder.staging / "tables.md", tables.encode())
        folder.commit()
        tracker.metrics(metrics)
    print(f'{tables}\nTo name what ProFinder finds, add: names.framenet="{job.folder / "tagger"}"')
    return float(raw_text["dev"]["roles"]["f1"])


def _raw_text_table(scores: Mapping[str, Any]) -> str:
    header = ["clauses", "frames", "role precision", "recall", "F1", "F1, frame given", "reachable"]
    rows = []
    for part, found in scores.items():
        roles = [*found["roles"].values(), found["roles_given_frame"]["f1"]]
        rows.append([part, found["clauses"], found["frame_accuracy"], *roles, found["reachable"]])
    return f"Raw text (%):\n\n{markdown_table(['documents', *header], rows)}"
