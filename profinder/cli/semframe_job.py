"""One SemFrame job: build the classes and, if asked, score them."""

import logging
from pathlib import Path
from typing import Any

from profinder.cli.clone import import_experiment
from profinder.cli.job import Job
from profinder.errors import ProFinderError
from profinder.progress import Stopwatch
from profinder.report.tracking import tracking
from profinder.semframe import wordnet
from profinder.semframe.dictionary import read_dictionary
from profinder.semframe.induction import SemFrame, class_sizes
from profinder.settings.companions import SemFrameConfig
from profinder.store.datasets import locate
from profinder.store.files import write_bytes, write_json

log = logging.getLogger(__name__)


def run(job: Job, config: SemFrameConfig) -> float | None:
    """Returns what a sweeper should maximise: with `evaluate`, the development F-score."""
    experiment, clock = import_experiment("semframe.job") if config.evaluate else None, Stopwatch()
    with (
        job.claimed(["classes.json", "tables.md"] if experiment else ["classes.json"]) as folder,
        tracking(
            config.wandb, job.folder, job.tree, name=job.name, sweep=job.sweep, kind="semframe"
        ) as tracker,
    ):
        with clock("induce"):
            senses = read_dictionary(Path(config.dictionary).expanduser() if config.dictionary else None)
            lexicon = wordnet.read_wordnet(locate(wordnet.SOURCE))
            log.info("Pairing %s verb senses", f"{len(senses):,}")
            system = SemFrame(senses, lexicon, config.induction)
            classes = system.classes(config.induction.overlap)
        if not len(classes):
            raise ProFinderError(
                f"The dictionary gave no class of {config.induction.min_verbs} verbs."
                " Use a fuller one, or lower induction.min_verbs or induction.min_strength."
            )
        classes.save(folder.staging / "classes.json")
        metrics: dict[str, Any] = {}
        if experiment:
            log.info("Scoring against FrameNet")
            with clock("score"):
                metrics, tables = experiment.run(system, classes, config)
            write_bytes(folder.staging / "tables.md", tables.encode())
            tracker.table("test/curve", metrics["test"]["curve"])
            print(tables)
        metrics |= {"sizes": system.sizes | class_sizes(classes), "seconds": clock.seconds}
        write_json(folder.staging / "metrics.json", metrics)
        folder.commit()
        tracker.metrics(metrics)
    print("{classes:,} classes of {senses:,} senses of {verbs:,} verbs are in".format(**metrics["sizes"]))
    print(job.folder / "classes.json")
    return float(metrics["dev"]["f1"]) if experiment else None
