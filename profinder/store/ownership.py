"""Which of the files in a folder ProFinder wrote."""

import json
import re
from pathlib import Path
from typing import Any

from profinder.store.files import is_marked

PRIVATE, EARLIER = ".profinder", "earlier"
RECORD = f"{PRIVATE}/results.json"
"""The list of a run's results."""
TENSORS = "tensors-????????????????.safetensors"

_LOG_LINE = re.compile(rb"\Z|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} (INFO|WARNING|ERROR) ")


def results_in(folder: Path) -> list[str]:
    """The results in a folder, as relative paths. Any model counts, as users rename and save them there."""
    recorded = _json(folder / RECORD)
    names = recorded if isinstance(recorded, list) else []
    names = [name for name in names if not name.startswith(("model/", "tagger/"))]
    for kind in ("model", "tagger"):
        if is_marked(folder / kind / f"{kind}.json", kind):
            names += [
                f"{kind}/{kind}.json",
                *(f"{kind}/{file.name}" for file in (folder / kind).glob(TENSORS)),
            ]
    return [name for name in names if (folder / name).is_file()]


def checkpoint_files(folder: Path) -> list[Path]:
    """The files of the checkpoint in this folder, if it is one. The config, which marks it, comes last."""
    config = _json(folder / "config.json")
    if not (isinstance(config, dict) and {"clauses", "emissions", "learning"} <= config.keys()):
        return []
    return [*folder.glob("checkpoint.json"), *folder.glob(TENSORS), folder / "config.json"]


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_LOG_LINE.match(file.read(40)))


def left_by_runs(folder: Path) -> set[Path]:
    """The files and folders in it that runs have left, and that must not be read as documents."""
    names = results_in(folder)
    if not (names or (folder / PRIVATE).is_dir()):
        return set()
    logs = [file for file in folder.glob("*.log") if is_log(file)]
    runs = [run for run in (folder / EARLIER).glob("*") if (run / RECORD).is_file()]
    others = [folder / "wandb", folder.parent / "multirun.yaml", *checkpoint_files(folder / "checkpoint")]
    return {*(folder / name for name in names), *logs, *runs, *others}


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
