"""The paper's experiment: a classifier, a tagger and a re-ranker, under each condition."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import torch
from jaxtyping import Bool, Int
from torch import Tensor

from experiments.framenet.reranker import Reranker
from experiments.framenet.sequences import search, with_gold_history
from experiments.framenet.task import Condition, Split, Task
from profinder.framenet.maxent import MaxEnt
from profinder.framenet.release import FrameEntry
from profinder.settings.companions import FrameNetConfig

SYNTAX = ("annotated", "parsed")
MODELS = {
    "most_frequent": "most frequent role",
    "maxent": "MaxEnt",
    "tagger": "tagger",
    "reranker": "re-ranker",
}
_HELD_OUT = ("dev", "test")
_PRUNING = (1, 2, 4, 8)
_RERANKED = 10  # The re-ranker chooses among this many of the tagger's best sequences.

OnEpoch = Callable[[str, int, float], None]
"""Takes a model's name, the epoch and the development accuracy."""


def run(
    elements: pd.DataFrame,
    frames: Sequence[FrameEntry],
    config: FrameNetConfig,
    device: torch.device,
    on_epoch: OnEpoch,
) -> dict[str, Any]:
    """Percentages of elements given their right role, as `dev` and `test`, and the cost of `pruning`.

    Each split's `annotated` and `parsed` are of the model that is best on development, with the frame given.
    """
    results: dict[str, Any] = {part: {"frame_given": {}, "target_only": {}} for part in _HELD_OUT}
    results["pruning"] = {}
    for given, frame_given in (("frame_given", True), ("target_only", False)):
        for syntax in SYNTAX:
            task = Task(elements, frames, Condition(syntax, frame_given), device)
            baseline = task.most_frequent_role()
            for row, extended in ((syntax, False), (f"{syntax}_extended", True)):
                splits, models = task.splits(extended=extended), []
                for model, view in (("maxent", lambda split: split.choices), ("tagger", with_gold_history)):
                    training, development = (
                        (view(splits[part]), splits[part].roles) for part in ("train", "dev")
                    )
                    report = partial(on_epoch, f"{given}/{row}/{model}")
                    models.append(
                        MaxEnt.fit(training, development, config.maxent, seed=config.seed, on_epoch=report)
                    )
                classifier, tagger = models
                for part, scores in _scores(classifier, tagger, splits, config.search.roles).items():
                    results[part][given][row] = {"most_frequent": baseline[part]} | scores
                if row == "parsed":
                    results["pruning"][given] = _pruning(classifier, tagger, splits["dev"])
    for syntax in SYNTAX:
        cells = [(row, model) for row in (syntax, f"{syntax}_extended") for model in MODELS]
        row, model = max(cells, key=lambda cell: results["dev"]["frame_given"][cell[0]][cell[1]])
        for part in _HELD_OUT:
            results[part][syntax] = results[part]["frame_given"][row][model]
    return results


def _scores(
    classifier: MaxEnt, tagger: MaxEnt, splits: dict[str, Split], n_roles: int
) -> dict[str, dict[str, float]]:
    likeliest = {part: _likeliest(classifier, splits[part], n_roles) for part in _HELD_OUT}
    ranked = {part: search(tagger, splits[part], likeliest[part], _RERANKED) for part in _HELD_OUT}
    reranker = Reranker.fit(splits["train"], splits["dev"], ranked["dev"])
    return {
        part: {
            "maxent": _percent(splits[part].choices.labels(likeliest[part][:, 0]) == splits[part].roles),
            "tagger": _percent(ranked[part].roles[:, 0] == splits[part].roles),
            "reranker": _percent(reranker.choose(splits[part], ranked[part]) == splits[part].roles),
        }
        for part in _HELD_OUT
    }


def _pruning(classifier: MaxEnt, tagger: MaxEnt, split: Split) -> dict[str, dict[str, float]]:
    """For each number of roles searched: how often the right one is among them, and Viterbi's accuracy."""
    likeliest, gold = _likeliest(classifier, split, max(_PRUNING)), split.choices.options(split.roles)
    return {
        str(kept): {
            "kept": _percent((likeliest[:, :kept] == gold[:, None]).any(1)),
            "tagger": _percent(search(tagger, split, likeliest[:, :kept], 1).roles[:, 0] == split.roles),
        }
        for kept in _PRUNING
    }


def _likeliest(classifier: MaxEnt, split: Split, count: int) -> Int[Tensor, "element kept"]:
    scores = classifier.log_probabilities(split.choices)
    return scores.topk(min(count, scores.shape[1])).indices


def _percent(right: Bool[Tensor, " element"]) -> float:
    return 100 * float(right.double().mean())
