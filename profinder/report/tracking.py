"""Weights & Biases: a run for each job.

Keys fall into the dashboard's sections: `em/` against the iteration, `size/` against the cycle,
and single values under `dev/`, `test/`, `final/` and `seconds/`, which compare a sweep's runs.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from profinder.errors import ProFinderError
from profinder.learning.checkpoint import Step
from profinder.settings.jobs import TrackingSettings
from profinder.store.ownership import TENSORS
from profinder.trained.description import Frame


class Tracker:
    """Logs to a W&B run. With no run, it does nothing."""

    def __init__(self, run: Any = None) -> None:
        self._run = run
        if run:
            for axis, section in (("iteration", "em"), ("cycle", "size")):
                run.define_metric(axis, hidden=True)
                run.define_metric(f"{section}/*", step_metric=axis)

    def step(self, step: Step) -> None:
        if self._run:
            self._run.log({"iteration": step.iteration, "em/log_likelihood": step.log_likelihood})

    def epoch(self, model: str, epoch: int, accuracy: float) -> None:
        """A classifier's development accuracy. Each classifier's curve has its own axis."""
        if self._run:
            if epoch == 1:
                self._run.define_metric(f"epoch/{model}", hidden=True)
                self._run.define_metric(f"accuracy/{model}", step_metric=f"epoch/{model}")
            self._run.log({f"epoch/{model}": epoch, f"accuracy/{model}": accuracy})

    def table(self, key: str, rows: Sequence[Mapping[str, Any]]) -> None:
        if self._run and rows:
            import wandb

            self._run.log({key: wandb.Table(list[Any](rows[0]), [list(row.values()) for row in rows])})

    def model(self, history: Sequence[Step], frames: Sequence[Frame], folder: Path) -> None:
        if not self._run:
            return
        import wandb

        for step in {step.cycle: step for step in history}.values():
            self._run.log({"cycle": step.cycle, "size/events": step.n_events, "size/slots": step.n_slots})
        rows = [
            {"frame": f.id, "name": f.name, "share": f.share}
            | {kind: "; ".join(member.name for member in getattr(f, kind)) for kind in ("events", "slots")}
            for f in sorted(frames, key=lambda frame: -frame.share)
        ]
        self.table("final/frames", rows)
        artifact = wandb.Artifact("profinder-model", type="model")
        for file in [folder / "model.json", *folder.glob(TENSORS)]:
            artifact.add_file(str(file))
        self._run.log_artifact(artifact)

    def metrics(self, metrics: Mapping[str, Any]) -> None:
        """Headline values are logged, so that they get panels. The finer ones go to the summary alone."""
        if not self._run:
            return
        final = {key: value for key, value in metrics.items() if not isinstance(value, dict)}
        sections = {"final": final | metrics["sizes"]} | {
            name: metrics[name]
            for name in ("dev", "test", "baselines", "pruning", "seconds")
            if name in metrics
        }
        values = dict(_flattened(sections))
        self._run.log({key: value for key, value in values.items() if key.count("/") == 1})
        self._run.summary.update({key: value for key, value in values.items() if key.count("/") > 1})


@contextmanager
def tracking(
    settings: TrackingSettings,
    folder: Path,
    config: dict[str, Any],
    *,
    name: str | None,
    sweep: str | None,
    kind: str = "train",
) -> Iterator[Tracker]:
    """The run is closed whatever happens, and marked as failed after an error."""
    if settings.mode == "disabled":
        yield Tracker()
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")  # Offline means no network at all.
    # It would keep its logs, and a copy of the model, in the user's home.
    os.environ.update(dict.fromkeys(("WANDB_DATA_DIR", "WANDB_CACHE_DIR"), str(folder.resolve() / "wandb")))
    import wandb

    # Without a key, wandb would ask for one on the terminal.
    if settings.mode == "online" and not wandb.login(prompt=False, verify=False):
        raise ProFinderError("wandb.mode=online needs an account. Run `wandb login`, or set WANDB_API_KEY.")
    try:
        run = wandb.init(
            project=settings.project,
            entity=settings.entity,
            group=settings.group or sweep,
            name=name,
            job_type=kind,
            dir=folder,
            config=config,
            mode="online" if settings.mode == "online" else "offline",
            reinit="create_new",
            settings=wandb.Settings(silent=settings.mode == "offline", console="off", disable_git=True),
        )
    except wandb.Error as error:
        raise ProFinderError(
            f"Weights & Biases did not start ({error}). Try wandb.mode=offline or disabled."
        ) from error
    exit_code = 1
    try:  # As a context manager, the run would print every error's traceback.
        yield Tracker(run)
        exit_code = 0
    finally:
        run.finish(exit_code)


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}/")
        elif not isinstance(value, list):
            yield prefix + key, value
