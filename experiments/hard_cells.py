"""How `fill` does with no typed rows on short texts whose meaning is easy to miss, and on takeovers."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml

from experiments.trials import Metrics, reuters_stories
from profinder import ProFinder
from profinder.evaluation.agreement import column_score, values
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.table import as_text

FITTED, HELD_OUT = ("sentences", "takeovers"), ("held_out_sentences", "held_out_takeovers")


class Group(NamedTuple):
    """Texts with the right cells for a codebook."""

    name: str
    codebook: Mapping[str, ColumnSpec]
    texts: Sequence[str]
    cells: Mapping[str, Sequence[str]]


def groups(source: str) -> Iterator[Group]:
    stories = (
        [text for text, topics in reuters_stories() if topics == ["acq"]] if "takeovers" in source else []
    )
    for part in (
        Path(__file__).with_name("data").joinpath(f"{source}.txt").read_text("utf-8").split("\n== ")[1:]
    ):
        name, *lines = part.strip().splitlines()
        codebook = yaml.safe_load("\n".join(line for line in lines if "|" not in line))
        rows = ([cell.removeprefix("-") for cell in line.split(" | ")] for line in lines if "|" in line)
        texts, *cells = zip(*rows, strict=True)
        yield Group(
            name,
            {title: ColumnSpec(**entry) for title, entry in codebook.items()},
            [stories[int(text)] if stories else text for text in texts],
            dict(zip(codebook, cells, strict=True)),
        )


def verdicts(group: Group) -> Iterator[tuple[int, str, str, str]]:
    """Each cell's row, column and guess, and whether that is right, wrong, or empty where it shouldn't be."""
    codebook = {title: spec.model_dump(exclude_defaults=True) for title, spec in group.codebook.items()}
    with warnings.catch_warnings(action="ignore"):
        filled = ProFinder(device="cpu", n_jobs=1).fill(pd.DataFrame({"text": group.texts}), codebook, "text")
    for title, spec in group.codebook.items():
        for at, (cell, right) in enumerate(zip(filled[title], group.cells[title], strict=True)):
            guess = "" if pd.isna(cell) else as_text(cell)
            if not values(guess, spec):
                yield at, title, guess, "empty" if right else "right"
            else:
                yield at, title, guess, "right" if column_score([guess], [right], spec).f1 == 100 else "wrong"


def run(source: str) -> Metrics:
    """The percentages of cells that are right, wrong and empty. The baseline leaves every cell empty."""
    every = list(groups(source))
    found = Counter(verdict for group in every for *_, verdict in verdicts(group))
    found["baseline"] = sum(not cell for group in every for cells in group.cells.values() for cell in cells)
    total = found["right"] + found["wrong"] + found["empty"]
    return {"cells": total} | {
        key: 100 * found[key] / total for key in ("right", "wrong", "empty", "baseline")
    }
