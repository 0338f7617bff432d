"""A codebook: what each column of a sheet holds."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from profinder.errors import ProFinderError
from profinder.readers.yaml_files import load_yaml

ColumnType = Literal["text", "count", "measure", "date", "time", "category", "yes_no"]
MOST_LABELS = 200
_NOTHING = (None, "", "null", "Null", "NULL", "~")  # All of a YAML file is read as text.


class ColumnSpec(BaseModel):
    """One column's entry. `labels` may map each label to a description. A `many` cell holds a list."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    question: str | None = None
    type: ColumnType | None = None
    unit: str | None = None
    labels: list[str] | dict[str, str] = Field(default=[], max_length=MOST_LABELS)
    many: bool = False

    @field_validator("type", mode="before")
    @classmethod
    def _in_any_spelling(cls, value: Any) -> Any:
        return (
            "_".join(value.lower().replace("/", " ").replace("-", " ").split())
            if isinstance(value, str)
            else value
        )

    @field_validator("labels", mode="before")
    @classmethod
    def _as_text(cls, labels: Any) -> Any:
        """A YAML library that is not ours may have read the labels yes and no as booleans."""
        if isinstance(labels, list | tuple):
            return [("no", "yes")[label] if isinstance(label, bool) else label for label in labels]
        return (
            {label: "" if text in _NOTHING else text for label, text in labels.items()}
            if isinstance(labels, Mapping)
            else labels
        )

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.labels and self.type not in (None, "category", "yes_no"):
            raise ValueError(f"a column of the type {self.type} has no labels")
        if self.unit and self.type not in (None, "count", "measure"):
            raise ValueError(f"a column of the type {self.type} has no unit")
        return self


Codebook = Mapping[str, ColumnSpec]


def read_codebook(source: str | os.PathLike[str] | Mapping[Any, Any]) -> dict[str, ColumnSpec]:
    """Each column's entry, by its title, from a YAML file or from the same as a dict."""
    entries = source if isinstance(source, Mapping) else load_yaml(Path(source))
    name, codebook = "The codebook" if isinstance(source, Mapping) else source, {}
    if not isinstance(entries, Mapping) or not entries:
        raise ProFinderError(f"{name} must have a line for each column, as in `killed: {{type: count}}`.")
    for title, entry in entries.items():
        if isinstance(entry, str):  # A question alone.
            entry = {"question": None if entry in _NOTHING else entry}
        elif isinstance(entry, Mapping):
            entry = {str(key).strip().lower(): value for key, value in entry.items() if value not in _NOTHING}
        try:
            codebook[str(title).strip()] = ColumnSpec.model_validate(entry or {})
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, [title, *first["loc"][:1]]))
            cause = first.get("ctx", {}).get("error") or f"{first['msg']}; got {first['input']!r:.60}"
            raise ProFinderError(f"{name}: {key}: {cause}.") from None
    return codebook
