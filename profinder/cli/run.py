"""What a `train` or `extract` job holds while it works: its device, its folder and its W&B run."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import torch

from profinder.cli.job import Job
from profinder.learning import ranks
from profinder.model.device import resolve_device
from profinder.report.tracking import Tracker, tracking
from profinder.settings.jobs import TrackingSettings
from profinder.store.run_folder import RunFolder


class Run(NamedTuple):
    """Under `torchrun` all ranks write to one folder, which only the leader, rank 0, claims and commits."""

    job: Job
    device: torch.device
    folder: RunFolder
    tracker: Tracker
    is_leader: bool


@contextmanager
def open_run(
    job: Job, device_name: str, results: Sequence[str], wandb: TrackingSettings | None = None
) -> Iterator[Run]:
    """Join any other ranks, and claim the job's folder for files with the names in `results`."""
    with ranks.process_group(resolve_device(device_name)) as device, ExitStack() as stack:
        folder = ranks.from_leader(lambda: stack.enter_context(job.claimed(results)))
        tracker, is_leader = Tracker(), ranks.rank() == 0
        if wandb and is_leader:
            tracker = stack.enter_context(
                tracking(wandb, job.folder, job.tree, name=job.name, sweep=job.sweep)
            )
        yield Run(job, device, folder, tracker, is_leader)
