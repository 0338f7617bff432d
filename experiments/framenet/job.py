"""What `profinder framenet +experiment=framenet` adds to the job: the paper's scores, and their tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from experiments.framenet import constituents, paper
from profinder.framenet.examples import load_tables
from profinder.framenet.release import read_frames
from profinder.report.markdown import markdown_table
from profinder.settings.companions import FrameNetConfig


def run(
    release: Path, config: FrameNetConfig, device: torch.device, on_epoch: paper.OnEpoch
) -> tuple[dict[str, Any], str]:
    """The entries of `metrics.json`, and the text of `tables.md`."""
    source = Path(constituents.__file__)
    [elements] = load_tables(
        release, config.pipeline, ["elements"], constituents.exemplar_rows, source, config.n_jobs
    )
    metrics = paper.run(elements, read_frames(release), config, device, on_epoch)
    metrics["sizes"] = {f"{part}_elements": int(n) for part, n in elements["part"].value_counts().items()}
    return metrics, _tables(metrics)


def _tables(metrics: Mapping[str, Any]) -> str:
    text = ""
    for given, title in (
        ("frame_given", "with the frame given"),
        ("target_only", "with only the target word"),
    ):
        rows = [
            [row.replace("_", ", "), *(scores[model] for model in paper.MODELS)]
            for row, scores in metrics["test"][given].items()
        ]
        text += f"Test elements given their right role (%), {title}:\n\n"
        text += markdown_table(["features", *paper.MODELS.values()], rows) + "\n"
    pruning = metrics["pruning"]
    header = ["roles searched", *(f"{g.replace('_', ' ')}: {m}" for g in pruning for m in ("kept", "tagger"))]
    rows = [
        [n, *(value for by_count in pruning.values() for value in by_count[n].values())]
        for n in pruning["frame_given"]
    ]
    return f"{text}Pruning, with parsed features, on development (%):\n\n{markdown_table(header, rows)}\n"
