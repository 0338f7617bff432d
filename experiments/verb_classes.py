"""What SemFrame's classes do for induction, on the first 100, 300 and 1,300 of MUC-4's training documents.

    python -m experiments.verb_classes CLASSES [STRENGTH ...]

Prints means over seeds 0 to 4. Whatever the model learned from, the slots are mapped by all 1,300 keys.
"""

import gc
import statistics
import sys

from experiments.benchmarks.datasets import muc4
from experiments.trials import SEEDS, Metrics, benchmark, configured, train
from profinder import pipeline
from profinder.model.inference import log_likelihood
from profinder.report.markdown import markdown_table
from profinder.settings.model import VerbClassSettings
from profinder.store.datasets import locate
from profinder.store.tables import Partition
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel

SIZES = (100, 300, 1300)
COLUMNS = (("dev", "likelihood", 3), ("dev", "f1", 1), ("test", "likelihood", 3), ("test", "f1", 1))


def format_cell(runs: list[Metrics], plain: list[Metrics], split: str, name: str, digits: int) -> str:
    """The mean without classes. With them, the mean change from the same seed's, and its standard error."""
    if runs is plain:
        return f"{statistics.mean(run[split][name] for run in runs):.{digits}f}"
    changes = [run[split][name] - other[split][name] for run, other in zip(runs, plain, strict=True)]
    return (
        f"{statistics.mean(changes):+.{digits}f} ± {statistics.stdev(changes) / len(runs) ** 0.5:.{digits}f}"
    )


def likelihood(trained: TrainedModel, partition: Partition) -> float:
    device = trained.model.device
    batch = trained.featuriser.encode(partition, device).batch
    return float(log_likelihood(trained.model, batch.to(device)).sum()) / batch.n_clauses


def main(classes: str, *strengths: str) -> None:
    gc.set_threshold(200_000)
    arms = {"none": "muc4"} | {
        f"strength {strength}": f"muc4 verb_classes.path={classes} verb_classes.strength={strength}"
        for strength in strengths or [f"{VerbClassSettings.strength:g}"]
    }
    parser, folder = Parser(configured("muc4").clauses), locate(muc4.SOURCE)
    held_out = {
        split: Partition.joined(pipeline.parse(muc4.read_documents(folder, split), parser).partitions)
        for split in ("dev", "test")
    }
    rows, plain = [], []
    for size in SIZES:
        for arm, row in arms.items():
            config, runs = configured(row), []
            parsed, score = benchmark(config, size)
            for seed in SEEDS:
                [trained] = train(parsed, [config], seed)
                runs.append(metrics := score(trained, seed))
                for split, partition in held_out.items():
                    metrics[split]["likelihood"] = likelihood(trained, partition)
            plain = runs if arm == "none" else plain
            rows.append([size, arm, *(format_cell(runs, plain, *column) for column in COLUMNS)])
            print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
    header = ["documents", "classes", *(f"{split} {name.replace('f1', 'F1')}" for split, name, _ in COLUMNS)]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
