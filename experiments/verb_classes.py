"""What SemFrame's classes do for induction, on the first 100, 300 and 1,300 of MUC-4's training documents.

    python -m experiments.verb_classes CLASSES [STRENGTH ...]

Prints means over seeds 0 to 4. Whatever the model learned from, the slots are mapped by all 1,300 keys.
"""

import gc
import statistics
import sys
from contextlib import closing

from experiments.results import SEEDS, configured, evaluated
from profinder.cli.benchmarks import open_benchmark
from profinder.text.parsing import Chunk, ParsedCorpus
from profinder.features.settings import VerbClassSettings
from profinder.pipeline import Induction
from profinder.model.device import resolve_device
from profinder.model.inference import log_likelihood
from profinder.report.markdown import markdown_table

SIZES = (100, 300, 1300)
COLUMNS = (("dev", "likelihood", 3), ("dev", "f1", 1), ("test", "likelihood", 3), ("test", "f1", 1))


def shown(runs: list[dict], plain: list[dict], split: str, name: str, digits: int) -> str:
    """The mean without classes. With them, the mean change from the same seed's, and its standard error."""
    if runs is plain:
        return f"{statistics.mean(run[split][name] for run in runs):.{digits}f}"
    changes = [run[split][name] - other[split][name] for run, other in zip(runs, plain, strict=True)]
    return (
        f"{statistics.mean(changes):+.{digits}f} ± {statistics.stdev(changes) / len(runs) ** 0.5:.{digits}f}"
    )


def main(classes: str, *strengths: str) -> None:
    gc.set_threshold(200_000)
    arms = {"none": "muc4"} | {
        f"strength {own}": f"muc4 verb_classes.path={classes} verb_classes.strength={own}"
        for own in strengths or [f"{VerbClassSettings.strength:g}"]
    }
    benchmark, device = open_benchmark(configured("muc4")), resolve_device("auto")
    [whole] = ParsedCorpus(benchmark.scored, configured("muc4").settings.clauses.pipeline)
    # Training, development and test documents stand in that order.
    parts = [Chunk(*(own[a:b] for own in whole)) for a, b in ((0, 1300), (1300, 1500), (1500, 1700))]
    rows, plain = [], []
    for size in SIZES:
        for arm, row in arms.items():
            config, runs = configured(row), []
            with closing(Induction(benchmark.training[:size], config.settings, device=device)) as induction:
                chunks = [(part, induction.featuriser.encode(part, device)) for part in parts]
                for seed in SEEDS:
                    trained = induction.learn(seed).trained
                    runs.append(evaluated(trained, chunks, benchmark, config))
                    for split, (_, (batch, _)) in zip(("dev", "test"), chunks[1:], strict=True):
                        total = log_likelihood(trained.model, batch.to(device)).sum()
                        runs[-1][split]["likelihood"] = float(total) / batch.n_clauses
            plain = runs if arm == "none" else plain
            rows.append([size, arm, *(shown(runs, plain, *column) for column in COLUMNS)])
            print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
    header = ["documents", "classes", *(f"{split} {name.replace('f1', 'F1')}" for split, name, _ in COLUMNS)]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
