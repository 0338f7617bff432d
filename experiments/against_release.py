"""This code and a release, side by side, with each one's parses cached.

    python -m experiments.against_release [COMMIT]

The two take turns, so that a busy machine slows both. Times are medians. It also says whether their
extractions are the same, row for row.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from profinder.report.markdown import markdown_table

ROOT, RELEASE, ROUNDS = Path(__file__).parents[1], "104c3bc", 3
TRANSFORM = """
import statistics, sys, timeit
from profinder import ProFinder
model = ProFinder.load(sys.argv[1], device="cpu")
once = lambda: model.transform(["Guerrillas attacked the embassy with dynamite on Monday."])
print(statistics.median(timeit.repeat(once, number=1, repeat=60)[10:]))
"""


def python(code: Path, *arguments: str, check: bool = True) -> str:
    environment = os.environ | {"PYTHONPATH": str(code)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=code, env=environment, capture_output=True, text=True
    )
    if bool(done.returncode) == check:
        sys.exit(f"Unexpected exit status {done.returncode}: {done.stderr}")
    return done.stdout


def train(code: Path, run: Path, *overrides: str, check: bool = True) -> float:
    started = time.perf_counter()
    python(code, "-m", "profinder", "train", "device=cpu", f"hydra.run.dir={run}", *overrides, check=check)
    return time.perf_counter() - started


def main(commit: str = RELEASE) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run(["git", "archive", "-o", scratch / "code.tar", commit], cwd=ROOT, check=True)
        (scratch / "code").mkdir()
        subprocess.run(["tar", "xf", "code.tar", "-C", "code"], cwd=scratch, check=True)
        trees = {"release": scratch / "code", "now": ROOT}

        for corpus, overrides in {"sample": [], "muc4": ["+experiment=muc4"]}.items():  # Fills the caches.
            rows = []
            for name, code in trees.items():
                train(code, run := scratch / f"{corpus}-{name}", *overrides)
                rows.append(list(map(json.loads, (run / "extractions.jsonl").read_text().splitlines())))
            print(f"{corpus}: {len(rows[0]):,} and {len(rows[1]):,} rows; the same: {rows[0] == rows[1]}")

        def fresh(*overrides: str, check: bool = True) -> Callable[[str], float]:
            new = partial(tempfile.mkdtemp, dir=scratch)
            return lambda name: train(trees[name], Path(new()), *overrides, check=check)

        measures = {
            "a whole MUC-4 run": fresh("+experiment=muc4"),
            "`transform` of one sentence, warm": lambda name: float(
                python(trees[name], "-c", TRANSFORM, f"{scratch}/muc4-{name}/model")
            ),
            "an error in a setting": fresh("model.stickiness=2", check=False),
        }
        table = []
        for title, measure in measures.items():
            rounds = [[measure(name) for name in trees] for _ in range(ROUNDS)]
            before, after = map(statistics.median, zip(*rounds, strict=True))
            table.append([title, f"{before:.3g}", f"{after:.3g}", f"{after / before:.2f}"])
    print(markdown_table(["seconds", commit, "now", "ratio"], table))


if __name__ == "__main__":
    main(*sys.argv[1:])
