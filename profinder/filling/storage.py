"""Learned columns as JSON and tensors, for the model's folder."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from torch import Tensor

from profinder.filling.cell_format import STYLES, CellFormat
from profinder.filling.documents import Indexes
from profinder.filling.learner import Quality
from profinder.filling.log_linear import LogLinearColumn
from profinder.filling.matrices import FeatureIndex
from profinder.filling.options import OptionScorer
from profinder.filling.spans import SpanModel
from profinder.model.batch import with_prefix
from profinder.model.file import Stored


def store_columns(columns: Mapping[str, LogLinearColumn]) -> Stored:
    # Columns that were learned together share their indexes, which are stored once.
    shared = list(dict.fromkeys(column.indexes for column in columns.values()))
    groups: dict[str, Mapping[str, Tensor]] = {
        f"spaces.{at}.{kind}": vars(index)
        for at, indexes in enumerate(shared)
        for kind, index in indexes._asdict().items()
    }
    header = {}
    for at, (name, column) in enumerate(columns.items()):
        described = (style := column.format.style) and {"kind": type(style).__name__, **vars(style)}
        header[name] = {
            "number": at,
            "spaces": shared.index(column.indexes),
            "form": asdict(column.format) | {"style": described},
            "bar": column.threshold,
            "quality": column.quality._asdict(),
        }
        groups |= {f"{at}.choice": vars(column.scorer), f"{at}": {"calibration": column.calibration}}
        if column.spans:
            groups[f"{at}.extent"] = {"weights": column.spans.weights, **vars(column.spans.index)}
    return Stored(header, {f"{name}.{key}": t for name, group in groups.items() for key, t in group.items()})


def load_columns(stored: Stored) -> dict[str, LogLinearColumn]:
    header, tensors = stored
    shared = {
        at: Indexes(*(FeatureIndex(**with_prefix(tensors, f"spaces.{at}.{k}.")) for k in Indexes._fields))
        for at in {entry["spaces"] for entry in header.values()}
    }
    return {
        name: _load_column(entry, with_prefix(tensors, f"{entry['number']}."), shared[entry["spaces"]])
        for name, entry in header.items()
    }


def _load_column(entry: Mapping[str, Any], tensors: dict[str, Tensor], indexes: Indexes) -> LogLinearColumn:
    style, spans = dict(entry["form"]["style"] or {}), with_prefix(tensors, "extent.")
    if "hours" in style:
        style = _upgrade_numbers(style, entry["form"]["spellings"])
    return LogLinearColumn(
        CellFormat(**entry["form"] | {"style": STYLES[style.pop("kind")](**style) if style else None}),
        indexes,
        OptionScorer(**with_prefix(tensors, "choice.")),
        SpanModel(FeatureIndex(spans["features"], spans["centre"]), spans["weights"]) if spans else None,
        tensors["calibration"],
        entry["bar"],
        Quality(**entry["quality"]),
    )


def _upgrade_numbers(style: dict[str, Any], typed: Iterable[str]) -> dict[str, Any]:
    """A style of numbers that was saved without its sources, with those that it may have been taught from."""
    sources = ["unit", "bare", "ordinal", "hour"] if style.pop("hours") else ["unit", "bare", "ordinal"]
    if not (style["implied"] or any(style["forms"])):
        are_years = all(re.fullmatch(r"(1[5-9]|20)\d\d|\D+", cell) for cell in typed)
        sources += ["count"] if style["counts"] else ["count", "year" if are_years else "identifier"]
    group = "," if style.pop("grouped") else ""
    return style | {"sources": sources, "scale": 1, "group": group}
