"""A codebook: what each column of a sheet holds."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from profinder.errors import ProFinderError
from profinder.readers.yaml_files import load_yaml

ColumnType = Literal["text", "count", "measure", "date", "time", "category", "yes_no"]


class ColumnSpec(BaseModel):
    """One column's entry. `labels` may map each label to a description. A `many` cell holds a list."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    question: str | None = None
    type: ColumnType | None = None
    unit: str | None = None
    labels: list[str] | dict[str, str] = []
    many: bool = False

    @field_validator("type", mode="before")
    @classmethod
    def _in_any_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value


def read_codebook(path: str | os.PathLike[str]) -> dict[str, ColumnSpec]:
    """Each column's entry, by its title."""
    entries = load_yaml(Path(path))
    if not isinstance(entries, Mapping) or not entries:
        raise ProFinderError(f"{path} must have a line for each column, as in `killed: {{type: count}}`.")
    codebook = {}
    for title, entry in entries.items():
        try:
            codebook[title.strip()] = ColumnSpec.model_validate(entry or {})
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, [title, *first["loc"][:1]]))
            raise ProFinderError(f"{path}: {key}: {first['msg']}; got {first['input']!r:.60}.") from None
    return codebook
