"""MUC-4 as a sheet, filled from the keys of some training documents. Prints means over five draws.

    python -m experiments.filling_muc4 [dev] [SIZE ...]

All draws share the frames of seed 0. `dev` leaves out the test set's scores.
"""

import gc
import statistics
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from experiments.benchmarks import muc4_filling
from experiments.benchmarks.datasets import muc4
from experiments.benchmarks.muc4_benchmark import Muc4
from experiments.benchmarks.muc4_scorer import Guess, described, last_word
from experiments.benchmarks.running import Trial
from experiments.trials import SEEDS, configured
from profinder import pipeline
from profinder.filling.filler import Filler
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.store.datasets import locate
from profinder.text.parsing import Parser
from profinder.training import TrainOptions

SIZES = (10, 50, 200, 1300)


def lookup_f1(benchmark: Muc4, texts: Mapping[str, str], split: muc4.Split) -> float:
    """The plain baseline's F1: every string of a role's keys has that role wherever it stands."""
    typed = {(entity.role, text.lower()) for entity in benchmark.keys("train") for text in entity.mentions}
    guesses = {role: set[Guess]() for role in muc4.ROLES}
    for doc_id in benchmark.ids[split]:
        for role, mention in typed:
            if f" {mention} " in texts[doc_id]:
                guesses[role].add((doc_id, last_word(mention)))
    return described(guesses, benchmark.keys(split))["f1"]


def main(arguments: Sequence[str]) -> None:
    gc.set_threshold(200_000)
    config, splits = configured("muc4"), muc4_filling.HELD_OUT[: 1 if "dev" in arguments else 2]
    trial = Trial(config)
    parsed = pipeline.parse(trial.benchmark.training, Parser(config.clauses))
    filler = Filler(pipeline.train(parsed, TrainOptions(config, 0, resolve_device(config.device))).trained)
    documents, table = muc4_filling.featurise(trial.benchmark, filler, trial.scored), []
    texts = {key: f" {' '.join(t.text.lower() for t in doc.tokens)} " for key, doc in documents.items()}
    for size in [int(word) for word in arguments if word.isdecimal()] or SIZES:
        settings = replace(config.evaluation, labelled_documents=size)
        seeds = SEEDS[:1] if size == len(trial.benchmark.training) else SEEDS
        draws = [Muc4(locate(muc4.SOURCE), settings, seed) for seed in seeds]
        found = [muc4_filling.scores(draw, filler, documents, splits) for draw in draws]
        table.append(row := [f"{size:,}"])
        for split in splits:
            row += [
                f"{statistics.mean(run[split][key] for run in found):.1f}" for key in ("precision", "recall")
            ]
            f1 = [run[split]["f1"] for run in found]
            row.append(f"{statistics.mean(f1):.1f}" + (f" ± {statistics.stdev(f1):.1f}" if f1[1:] else ""))
            row.append(f"{statistics.mean(lookup_f1(draw, texts, split) for draw in draws):.1f}")
        print(*row, file=sys.stderr, flush=True)
    header = [title for split in splits for title in ("P", "R", f"{split} F1", "baseline")]
    print(markdown_table(["keys", *header], table))


if __name__ == "__main__":
    main(sys.argv[1:])
