"""One FrameNet job: train the raw-text tagger, and if asked, run the paper's experiment."""

import logging
import time
from collections.abc import Mapping
from typing import Any

from profinder.cli.job import Job
from profinder.framenet import paper, scoring
from profinder.framenet.examples import load_examples, load_frames
from profinder.framenet.release import SOURCE
from profinder.framenet.tagger import Tagger
from profinder.model.device import device_name, resolve_device
from profinder.report.markdown import markdown_table
from profinder.report.tracking import tracking
from profinder.settings.companions import FrameNetConfig
from profinder.store.datasets import locate
from profinder.store.files import write_bytes, write_json

log = logging.getLogger(__name__)


def run(job: Job, config: FrameNetConfig) -> float:
    """Returns what a sweeper should maximise: the raw-text tagger's F1 on the development documents."""
    device = resolve_device(config.device)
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

        started, release = time.perf_counter(), locate(SOURCE)
        frames, examples = load_frames(release), load_examples(release, config.pipeline, n_jobs=config.n_jobs)
        loaded = time.perf_counter()
        options: dict[str, Any] = {"seed": config.seed, "device": device, "on_epoch": on_epoch}
        tagger = Tagger.fit(examples, frames, config.maxent, **options)
        tagger.save(folder.staging / "tagger")
        raw_text = {part: scoring.score(tagger, examples, part) for part in ("dev", "test")}
        tagged = time.perf_counter()

        metrics: dict[str, Any] = {"dev": {}, "test": {}}
        if config.paper:
            metrics = paper.run(examples.elements, frames, config.maxent, config.search, **options)
        for part, scores in raw_text.items():
            metrics[part]["raw_text"] = scores
        metrics |= {
            "device": device_name(device),
            "sizes": {
                f"{part}_elements": int(n) for part, n in examples.elements["part"].value_counts().items()
            },
            "seconds": {
                "features": loaded - started,
                "tagger": tagged - loaded,
                "paper": time.perf_counter() - tagged,
            },
        }
        tables = (_paper_tables(metrics) if config.paper else "") + _raw_text_table(raw_text)
        write_json(folder.staging / "metrics.json", metrics)
        write_bytes(folder.staging / "tables.md", tables.encode())
        folder.commit()
        tracker.metrics(metrics)
    print(f'{tables}\nTo name what ProFinder finds, add: names.framenet="{job.folder / "tagger"}"')
    return float(raw_text["dev"]["roles"]["f1"])


def _paper_tables(metrics: Mapping[str, Any]) -> str:
    text = ""
    for given, title in (
        ("frame_given", "with the frame given"),
        ("target_only", "with only the target word"),
    ):
        rows = [
            [row.replace("_", ", "), *(scores[model] for model in paper.MODELS)]
            for row, scores in metrics["test"][given].items()
        ]
        text += f"Test elements given their right role (%), {title}:\n\n"
        text += markdown_table(["features", *paper.MODELS.values()], rows) + "\n"
    pruning = metrics["pruning"]
    header = ["roles searched", *(f"{g.replace('_', ' ')}: {m}" for g in pruning for m in ("kept", "tagger"))]
    rows = [
        [n, *(value for own in pruning.values() for value in own[n].values())] for n in pruning["frame_given"]
    ]
    return f"{text}Pruning, with parsed features, on development (%):\n\n{markdown_table(header, rows)}\n"


def _raw_text_table(scores: Mapping[str, Any]) -> str:
    header = [
        "documents",
        "clauses",
        "frames",
        "role precision",
        "recall",
        "F1",
        "F1, frame given",
        "reachable",
    ]
    rows = [
        [
            part,
            s["clauses"],
            s["frame_accuracy"],
            *s["roles"].values(),
            s["roles_given_frame"]["f1"],
            s["reachable"],
        ]
        for part, s in scores.items()
    ]
    return f"Raw text (%):\n\n{markdown_table(header, rows)}"
