"""One SemFrame job: build the classes and, if asked, score them."""

import logging
import time
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from profinder.cli.job import Job
from profinder.errors import ProFinderError
from profinder.features.verb_classes import VerbClasses
from profinder.framenet import release as framenet
from profinder.report.markdown import markdown_table
from profinder.report.tracking import tracking
from profinder.semframe import comparison, verb_lists, wordnet
from profinder.semframe.dictionary import read_dictionary
from profinder.semframe.induction import SemFrame
from profinder.semframe.scoring import Matcher, shuffled
from profinder.settings.companions import SemFrameConfig
from profinder.store.datasets import locate
from profinder.store.files import write_bytes, write_json

log = logging.getLogger(__name__)

_OVERLAPS = (0.5, 1.0, 1.5, 2.0)  # The rows of the paper's Table 2.


def run(job: Job, config: SemFrameConfig) -> float | None:
    """Returns what a sweeper should maximise: with `evaluate`, the development F-score."""
    with (
        job.claimed(["classes.json", *["tables.md"] * config.evaluate]) as folder,
        tracking(
            config.wandb, job.folder, job.tree, name=job.name, sweep=job.sweep, kind="semframe"
        ) as tracker,
    ):
        started = time.perf_counter()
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
        built = time.perf_counter()
        metrics: dict[str, Any] = {"sizes": system.sizes | _sizes(classes)}
        if config.evaluate:
            log.info("Scoring against FrameNet")
            metrics["overlap"] = {
                str(own): _sizes(classes if own == config.induction.overlap else system.classes(own))
                for own in _OVERLAPS
            }
            metrics |= _scores(classes, {sense.verb for sense in senses}, lexicon, config.seed)
            write_bytes(folder.staging / "tables.md", (tables := _tables(metrics)).encode())
            print(tables)
        metrics["seconds"] = {"induce": built - started, "score": time.perf_counter() - built}
        write_json(folder.staging / "metrics.json", metrics)
        folder.commit()
        tracker.metrics(metrics)
        if config.evaluate:
            tracker.table("test/curve", metrics["test"]["curve"])
    print("{classes:,} classes of {senses:,} senses of {verbs:,} verbs are in".format(**metrics["sizes"]))
    print(job.folder / "classes.json")
    return float(metrics["dev"]["f1"]) if config.evaluate else None


def _sizes(classes: VerbClasses) -> dict[str, int]:
    members = [sense for own in classes for sense in own.senses]
    senses, verbs = {sense.id for sense in members}, {sense.verb for sense in members}
    return {"senses": len(senses), "verbs": len(verbs), "classes": len(classes)}


def _scores(
    classes: VerbClasses, known: Collection[str], lexicon: wordnet.WordNet, seed: int
) -> dict[str, Any]:
    ours = comparison.as_lists(classes)
    systems = {
        "semframe": ours,
        "levin": verb_lists.read_levin(locate(verb_lists.LEVIN)),
        "verbnet": verb_lists.read_verbnet(locate(verb_lists.VERBNET)),
        "wordnet": comparison.trees(lexicon),
        "shuffled": shuffled(ours, seed),
    }
    gold = comparison.halves(framenet.read_frames(locate(framenet.SOURCE)), known)
    variants = verb_lists.read_catvar(locate(verb_lists.CATVAR))
    results = comparison.compare(systems, gold, Matcher(lexicon, variants))
    for name, loose in comparison.compare(systems, gold, Matcher(lexicon, variants, loose=True)).items():
        for half, own in loose.items():
            results[name][half]["loose_f1"] = own["f1"]
    scores = results.pop("semframe")
    return scores | {"baselines": {name: own["test"] | {"dev": own["dev"]} for name, own in results.items()}}


def _tables(metrics: Mapping[str, Any]) -> str:
    groups = markdown_table(
        ["overlap", "verb senses", "verbs", "classes"],
        ([overlap, *sizes.values()] for overlap, sizes in metrics["overlap"].items()),
    )
    measures, titles = ("recall", "precision", "f1"), ("recall", "precision", "F")
    scores = markdown_table(
        ["classes", "number", "threshold", *titles, "F, loose", *(f"B³ {title}" for title in titles)],
        (
            [
                comparison.SYSTEMS[name], own["classes"], f"{own['threshold']:.2f}",
                *(own[measure] for measure in measures), own["loose_f1"],
                *(own["b_cubed"][measure] for measure in measures),
            ]
            for name, own in ({"semframe": metrics["test"]} | metrics["baselines"]).items()
        ),
    )  # fmt: skip
    frames, verbs = metrics["test"]["frames"], metrics["test"]["b_cubed"]["verbs"]
    return (
        f"Classes at each clustering threshold:\n\n{groups}\n"
        f"Against the {frames} test frames, and for B³ the {verbs:,} verbs that all share (%):\n\n{scores}"
    )
