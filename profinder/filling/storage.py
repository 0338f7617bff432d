"""Learned columns as JSON and tensors, for the model's folder."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from torch import Tensor

from profinder.filling import styles
from profinder.filling.choice import Choice, Spaces
from profinder.filling.column import Column, Quality
from profinder.filling.extent import Extent
from profinder.filling.linear import Space
from profinder.filling.typed import Form
from profinder.model.batch import with_prefix
from profinder.model.file import Stored


def stored(columns: Mapping[str, Column]) -> Stored:
    """Columns that were learned together share their spaces."""
    shared = list(dict.fromkeys(column.spaces for column in columns.values()))
    groups: dict[str, Mapping[str, Tensor]] = {
        f"spaces.{at}.{kind}": vars(space)
        for at, spaces in enumerate(shared)
        for kind, space in spaces._asdict().items()
    }
    header = {}
    for at, (name, column) in enumerate(columns.items()):
        style = column.form.style and styles.described(column.form.style)
        header[name] = {
            "number": at,
            "spaces": shared.index(column.spaces),
            "form": asdict(column.form) | {"style": style},
            "bar": column.bar,
            "quality": column.quality._asdict(),
        }
        groups |= {f"{at}.choice": vars(column.choice), f"{at}": {"calibration": column.calibration}}
        if column.extent:
            groups[f"{at}.extent"] = {"weights": column.extent.weights, **vars(column.extent.space)}
    return Stored(header, {f"{group}.{key}": t for group, own in groups.items() for key, t in own.items()})


def columns_from(stored: Stored) -> dict[str, Column]:
    header, tensors = stored
    shared = {
        at: Spaces(*(Space(**with_prefix(tensors, f"spaces.{at}.{kind}.")) for kind in Spaces._fields))
        for at in {own["spaces"] for own in header.values()}
    }
    return {
        name: _column(own, with_prefix(tensors, f"{own['number']}."), shared[own["spaces"]])
        for name, own in header.items()
    }


def _column(header: Mapping[str, Any], tensors: Mapping[str, Tensor], spaces: Spaces) -> Column:
    style, extent = header["form"]["style"], with_prefix(tensors, "extent.")
    return Column(
        Form(**header["form"] | {"style": style and styles.from_description(style)}),
        spaces,
        Choice(**with_prefix(tensors, "choice.")),
        Extent(Space(extent["features"], extent["centre"]), extent["weights"]) if extent else None,
        tensors["calibration"],
        header["bar"],
        Quality(**header["quality"]),
    )
