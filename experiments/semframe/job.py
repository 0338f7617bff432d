"""What `profinder semframe +experiment=semframe` adds to the job: the paper's scores, and their tables."""

from collections.abc import Collection, Mapping
from typing import Any

from experiments.semframe import comparison, verb_lists
from experiments.semframe.scoring import Matcher, shuffled
from profinder.features.verb_classes import VerbClasses
from profinder.framenet import release as framenet
from profinder.report.markdown import markdown_table
from profinder.semframe.induction import SemFrame, class_sizes
from profinder.semframe.wordnet import WordNet
from profinder.settings.companions import SemFrameConfig
from profinder.store.datasets import locate

_OVERLAPS = (0.5, 1.0, 1.5, 2.0)  # The rows of the paper's Table 2.


def run(system: SemFrame, classes: VerbClasses, config: SemFrameConfig) -> tuple[dict[str, Any], str]:
    """The entries of `metrics.json`, and the text of `tables.md`."""
    by_overlap = {
        str(overlap): class_sizes(classes if overlap == config.induction.overlap else system.classes(overlap))
        for overlap in _OVERLAPS
    }
    verbs = {sense.verb for sense in system.senses}
    metrics = {"overlap": by_overlap} | _scores(classes, verbs, system.wordnet, config.seed)
    return metrics, _tables(metrics)


def _scores(classes: VerbClasses, known: Collection[str], lexicon: WordNet, seed: int) -> dict[str, Any]:
    induced = comparison.as_lists(classes)
    systems = {
        "semframe": induced,
        "levin": verb_lists.read_levin(locate(verb_lists.LEVIN)),
        "verbnet": verb_lists.read_verbnet(locate(verb_lists.VERBNET)),
        "wordnet": comparison.trees(lexicon),
        "shuffled": shuffled(induced, seed),
    }
    gold = comparison.halves(framenet.read_frames(locate(framenet.SOURCE)), known)
    variants = verb_lists.read_catvar(locate(verb_lists.CATVAR))
    results = comparison.compare(systems, gold, Matcher(lexicon, variants))
    for name, loose in comparison.compare(systems, gold, Matcher(lexicon, variants, loose=True)).items():
        for half, loose_scores in loose.items():
            results[name][half]["loose_f1"] = loose_scores["f1"]
    scores = results.pop("semframe")
    return scores | {
        "baselines": {name: halves["test"] | {"dev": halves["dev"]} for name, halves in results.items()}
    }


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
                comparison.SYSTEMS[name], result["classes"], f"{result['threshold']:.2f}",
                *(result[measure] for measure in measures), result["loose_f1"],
                *(result["b_cubed"][measure] for measure in measures),
            ]
            for name, result in ({"semframe": metrics["test"]} | metrics["baselines"]).items()
        ),
    )  # fmt: skip
    frames, verbs = metrics["test"]["frames"], metrics["test"]["b_cubed"]["verbs"]
    return (
        f"Classes at each clustering threshold:\n\n{groups}\n"
        f"Against the {frames} test frames, and for B³ the {verbs:,} verbs that all share (%):\n\n{scores}"
    )
