"""One training job, from its config to its folder."""

import json
import logging
import shutil
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import torch

from profinder.cli.benchmarks import guidance_for, open_benchmark, score_baseline
from profinder.cli.config import TrainConfig, Tree
from profinder.cli.launch import Job
from profinder.cli.outputs import write_outputs
from profinder.text.parsing import ParsedCorpus
from profinder.readers.document import Document
from profinder.readers.files import SAMPLE, read_corpus
from profinder.benchmarks import relevance
from profinder.benchmarks.benchmark import Benchmark, Evaluation, Finding
from profinder.pipeline import Induced, Induction
from profinder.learning import ranks
from profinder.model.device import resolve_device
from profinder.extraction.naming import Namer
from profinder.report.terminal import summary
from profinder.report.tracking import Tracker, TrackingSettings, tracking
from profinder.extraction.description import describe
from profinder.extraction.assignments import Reading
from profinder.errors import ProFinderError
from profinder.store.files import write_json, write_json_lines

log = logging.getLogger(__name__)

_PATHS = (("data", "path"), ("names", "framenet"), ("names", "semframe"), ("verb_classes", "path"))
_TITLES = {"muc4": "MUC-4", "casie": "CASIE", "tac": "TAC 2010's summaries"}


def train(job: Job) -> float | None:
    """Returns what a sweeper should maximise: the development F1, or without labels the log-likelihood."""
    resumed = job.config.get("resume") is not None
    tree = _saved_config(job.config) if resumed else job.config
    config = TrainConfig.from_tree(tree)
    with ranks.process_group(resolve_device(config.device)) as device:
        namer = Namer(config.names, device)
        benchmark = open_benchmark(config) if config.data.benchmark else None
        documents = benchmark.training if benchmark else _own_documents(config)
        guidance = guidance_for(config, benchmark)
        leads = ranks.rank() == 0
        wandb = config.wandb if leads else TrackingSettings(mode="disabled")
        with tracking(wandb, job.folder, tree, name=job.name, sweep=job.sweep) as tracker:
            if benchmark and config.baseline.name:
                evaluation, n_slots = score_baseline(config, benchmark)
                return (
                    _finish(job.folder, {"sizes": {"slots": n_slots}}, evaluation, tracker) if leads else None
                )
            checkpoints = job.folder / "checkpoint"
            if leads and not resumed:
                _start_afresh(checkpoints, tree)
            try:
                induction = Induction(
                    documents, config.settings, device=device, n_jobs=config.n_jobs, guidance=guidance
                )
                with closing(induction):
                    induced = induction.learn(config.seed, checkpoints=checkpoints, on_step=tracker.step)
                if not leads:
                    return None
                score = _write_run(job.folder, config, induced, documents, benchmark, namer, tracker)
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f'Continue with: profinder train resume="{job.folder}"')
                raise
            shutil.rmtree(checkpoints)
            return score


def _own_documents(config: TrainConfig) -> list[Document]:
    if config.data.path is None:
        log.info("No data.path was given, so this run reads the model-written sample corpus.")
    return read_corpus(Path(config.data.path or SAMPLE), config.data)


def _start_afresh(checkpoints: Path, tree: Tree) -> None:
    """Record the config with whole paths, so that the run can be resumed from any folder."""

    def whole(path: object) -> object:
        return str(Path(str(path)).expanduser().resolve()) if isinstance(path, str | int) else path

    (checkpoints / "checkpoint.json").unlink(missing_ok=True)
    saved: Tree = tree | {"guidance": whole(tree["guidance"])}
    for group, key in _PATHS:
        saved[group] = saved[group] | {key: whole(tree[group][key])}
    write_json(checkpoints / "config.json", saved)


def _saved_config(given: Tree) -> Tree:
    """The interrupted run's config, with whatever this command line says about the machine."""
    run = Path(str(given["resume"]))
    try:
        saved: Tree = json.loads((run / "checkpoint" / "config.json").read_bytes())
    except (FileNotFoundError, ValueError) as error:
        state = (
            "has finished already" if (run / "metrics.json").exists() else "has no checkpoint; start it again"
        )
        raise ProFinderError(f"The run in {run} {state}.") from error
    for key, default in (("device", "auto"), ("n_jobs", -1)):
        if given[key] != default:
            saved[key] = given[key]
    return given | saved  # A group that is newer than the checkpoint keeps its defaults.


def _write_run(
    folder: Path,
    config: TrainConfig,
    induced: Induced,
    documents: Sequence[Document],
    benchmark: Benchmark | None,
    namer: Namer,
    tracker: Tracker,
) -> float:
    started = time.perf_counter()
    wanted, corpus = benchmark.scored if benchmark else documents, induced.corpus
    if len(wanted) != len(corpus.documents) or benchmark:
        corpus = ParsedCorpus(wanted, config.settings.clauses.pipeline, n_jobs=config.n_jobs)
    trained = namer.named(induced.trained, corpus, config.settings.model.backend)
    trained.save(folder / "model")
    frames, layout = describe(trained), trained.model.layout
    tracker.model(trained.history, frames, folder / "model")

    findings: list[Finding] = []
    document_filter = relevance.make_filter(config.evaluation.filter, trained)

    def keep(reading: Reading) -> None:
        if benchmark:
            findings.extend(relevance.findings(reading, document_filter))

    title = _TITLES.get(config.data.benchmark or "") or (
        Path(config.data.path).resolve().name if config.data.path else "the model-written sample"
    )
    counts = write_outputs(
        folder, trained, corpus, title=title, background=config.output.background,
        backend=config.settings.model.backend, on_reading=keep,
    )  # fmt: skip
    written = time.perf_counter()
    evaluation = benchmark.evaluate(findings) if benchmark else None
    device = trained.model.device
    metrics = {
        "log_likelihood": induced.log_likelihood,
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu",
        "sizes": {"frames": layout.n_frames, "events": layout.n_events, "slots": layout.n_slots, **counts},
        "seconds": induced.seconds | {"extract": written - started, "score": time.perf_counter() - written},
    }
    print(summary(frames), end="\n\n")
    score = _finish(folder, metrics, evaluation, tracker)
    print(f"Open {folder / 'report.html'}\nThe tables and the model are beside it.")
    return score


def _finish(folder: Path, metrics: dict[str, Any], evaluation: Evaluation | None, tracker: Tracker) -> float:
    if evaluation:
        metrics = metrics | evaluation.metrics
        if evaluation.predictions is not None:
            write_json_lines(folder / "predictions.jsonl", evaluation.predictions)
        for split in ("dev", "test"):
            print(
                "{:<5} precision {precision:.1f}  recall {recall:.1f}  F1 {f1:.1f}".format(
                    split, **metrics[split]
                )
            )
    write_json(folder / "metrics.json", metrics)
    tracker.metrics(metrics)
    return float(metrics["dev"]["f1"] if evaluation else metrics["log_likelihood"])
