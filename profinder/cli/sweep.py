"""Lets a sweep outlive a failed job, and ends it with a table of its jobs.

Jobs may run in other processes, so each leaves its outcome in the sweep's folder.
"""

import json
import math
import shutil
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from profinder.cli.messages import USER_ERRORS, one_line
from profinder.errors import ProFinderError
from profinder.report.markdown import markdown_table
from profinder.store.files import write_json


class Summary(Callback):
    """Prints a sweep's table. Hydra calls it in the process that launches the jobs."""

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        shutil.rmtree(_outcomes(config.hydra), ignore_errors=True)
        write_json(_outcomes(config.hydra) / "plan", _plan(config.hydra))

    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        jobs = sorted(json.loads(file.read_bytes()) for file in _outcomes(config.hydra).glob("*.json"))
        shutil.rmtree(_outcomes(config.hydra), ignore_errors=True)
        rows = (
            [number, settings, f"failed: {error}" if error else "done" if score is None else f"{score:.4f}"]
            for number, settings, score, error in jobs
        )
        print(f"\n{markdown_table(['job', 'settings', 'score'], rows)}\nThey are in {config.hydra.sweep.dir}")
        if failed := sum(bool(error) for *_, error in jobs):
            sys.exit(f"Error: {failed} of the {len(jobs)} jobs failed.")


def run_recorded(work: Callable[[], float | None]) -> float | None:
    """Run a job, record its outcome and return its score. A failure scores NaN, as sweepers expect."""
    state, score, error = HydraConfig.get(), None, None
    try:
        if _plan(state) != json.loads((_outcomes(state) / "plan").read_bytes()):
            raise ProFinderError(
                "A file that is swept over sets the launcher or the sweep's part values, which Hydra would"
                " ignore. Run one such file at a time, or give those on the command line."
            )
        score = work()
    except USER_ERRORS as failure:
        print("Error:", error := one_line(failure), file=sys.stderr)
    except Exception as failure:
        traceback.print_exc()
        error = repr(failure)[:200]
    write_json(
        _outcomes(state) / f"{state.job.num}.json",
        [state.job.num, " ".join(state.overrides.task), score, error],
    )
    return math.nan if error else score


def _outcomes(hydra: Any) -> Path:
    return Path(hydra.sweep.dir, ".profinder-jobs")


def _plan(hydra: Any) -> list[str]:
    return [OmegaConf.to_yaml(part, sort_keys=True) for part in (hydra.launcher, hydra.sweeper)]
