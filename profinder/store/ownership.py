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

# Runs of the first release kept no record. Each kind has its own key among the `sizes` in its metrics.
_UNRECORDED = {
    "extractions": (
        "documents.jsonl", "extractions.csv", "extractions.jsonl", "frames.json", "report.html",
        "templates.csv",
    ),
    "slots": ("predictions.jsonl",),
    "train_elements": ("tables.md",),
    "senses": ("classes.json", "tables.md"),
}  # fmt: skip
_LOG_LINE = re.compile(rb"\Z|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} (INFO|WARNING|ERROR) ")


def results_in(folder: Path) -> list[str]:
    """Paths within the folder. A model counts however it came there, as users rename and save them."""
    recorded = _json(folder / RECORD)
    names = recorded if isinstance(recorded, list) else _unrecorded(folder)
    names = [name for name in names if not name.startswith(("model/", "tagger/"))]
    for kind in ("model", "tagger"):
        if is_marked(folder / kind / f"{kind}.json", kind):
            names += [f"{kind}/{kind}.json", *(f"{kind}/{own.name}" for own in (folder / kind).glob(TENSORS))]
    return [name for name in names if (folder / name).is_file()]


def checkpoint_files(folder: Path) -> list[Path]:
    """Nothing, unless the folder is a checkpoint. Its config, which shows that it is one, comes last."""
    config = _json(folder / "config.json")
    if not (isinstance(config, dict) and {"clauses", "emissions", "learning"} <= config.keys()):
        return []
    return [*folder.glob("checkpoint.json"), *folder.glob(TENSORS), folder / "config.json"]


def is_log(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_LOG_LINE.match(file.read(40)))


def not_a_corpus(folder: Path) -> set[Path]:
    """The files and folders in it that runs have left, and that must not be read as documents."""
    names = results_in(folder)
    if not (names or (folder / PRIVATE).is_dir()):
        return set()
    logs = [file for file in folder.glob("*.log") if is_log(file)]
    runs = [run for run in (folder / EARLIER).glob("*") if (run / RECORD).is_file()]
    others = [folder / "wandb", folder.parent / "multirun.yaml", *checkpoint_files(folder / "checkpoint")]
    return {*(folder / name for name in names), *logs, *runs, *others}


def _unrecorded(folder: Path) -> list[str]:
    hydra = folder / ".hydra" / "hydra.yaml"
    is_ours = hydra.is_file() and b"profinder:" in hydra.read_bytes()  # The logger's name.
    names = [f".hydra/{name}.yaml" for name in ("config", "hydra", "overrides")] * is_ours
    metrics, described = _json(folder / "metrics.json"), _json(folder / "frames.json")
    sizes = metrics.get("sizes") if isinstance(metrics, dict) else None
    if isinstance(sizes, dict) and (kinds := sizes.keys() & _UNRECORDED.keys()):
        names += ["metrics.json", *(name for kind in sorted(kinds) for name in _UNRECORDED[kind])]
        if "extractions" in kinds and isinstance(described, dict):
            names += [f"templates/{frame['id']}.csv" for frame in described.get("frames", ())]
    return names


def _json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
