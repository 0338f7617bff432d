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
from profinder.filling.page import Page
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.store.datasets import locate
from profinder.text.parsing import Parser
from profinder.training import TrainOptions

SIZES = (10, 50, 200, 1300)


def looked_up(benchmark: Muc4, pages: Mapping[str, Page], split: muc4.Split) -> float:
    """The plain baseline's F1: every string of a role's keys has that role wherever it stands."""
    typed = {(entity.role, own.lower()) for entity in benchmark.keys("train") for own in entity.mentions}
    guesses = {role: set[Guess]() for role in muc4.ROLES}
    for doc_id in benchmark.ids[split]:
        text = f" {' '.join(token.text.lower() for token in pages[doc_id].tokens)} "
        for role, mention in typed:
            if f" {mention} " in text:
                guesses[role].add((doc_id, last_word(mention)))
    return described(guesses, benchmark.keys(split))["f1"]


def main(arguments: Sequence[str]) -> None:
    gc.set_threshold(200_000)
    config, splits = configured("muc4"), muc4_filling.HELD_OUT[: 1 if "dev" in arguments else 2]
    trial = Trial(config)
    parsed = pipeline.parse(trial.benchmark.training, Parser(config.clauses))
    filler = Filler(pipeline.train(parsed, TrainOptions(config, 0, resolve_device(config.device))).trained)
    pages, table = muc4_filling.pages_of(trial.benchmark, filler, trial.scored), []
    for size in [int(own) for own in arguments if own.isdecimal()] or SIZES:
        settings = replace(config.evaluation, labelled_documents=size)
        seeds = SEEDS[:1] if size == len(trial.benchmark.training) else SEEDS
        draws = [Muc4(locate(muc4.SOURCE), settings, seed) for seed in seeds]
        found = [muc4_filling.scores(draw, filler, pages) for draw in draws]
        table.append(row := [f"{size:,}"])
        for split in splits:
            row += [
                f"{statistics.mean(own[split][key] for own in found):.1f}" for key in ("precision", "recall")
            ]
            f1 = [own[split]["f1"] for own in found]
            row.append(f"{statistics.mean(f1):.1f}" + (f" ± {statistics.stdev(f1):.1f}" if f1[1:] else ""))
            row.append(f"{statistics.mean(looked_up(draw, pages, split) for draw in draws):.1f}")
        print(*row, file=sys.stderr, flush=True)
    header = [own for split in splits for own in ("P", "R", f"{split} F1", "baseline")]
    print(markdown_table(["keys", *header], table))


if __name__ == "__main__":
    main(sys.argv[1:])
