"""What a codebook says of one column."""

import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

ColumnType = Literal["text", "name", "count", "measure", "money", "date", "time", "category", "yes_no"]
MOST_LABELS = 200
_OTHER_NAMES = {
    "string": "text", "free_text": "text", "integer": "count", "categorical": "category",
    "boolean": "yes_no", "binary": "yes_no", "y_n": "yes_no", "yes_or_no": "yes_no",
}  # fmt: skip
NOTHING = (None, "", "null", "Null", "NULL", "~")  # All of a YAML file is read as text.


class Induced(BaseModel):
    """The facts that fill a column which `train` proposed. See `incidents/facts.py`.

    Attributes:
        ignored: Values that never count, such as a name that nearly every text has.
        groups: For a category, each label's words. A fact with any other word doesn't count.
        kinds: The kinds of document whose sheets have the column. With none, all have it.
        check: The digest of the column's other keys, which shows whether the user has changed them.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    sources: list[str]
    ignored: list[str] = []
    groups: dict[str, list[str]] = {}
    kinds: list[str] = []
    check: str = ""

    @property
    def roles(self) -> set[str]:
        """The ids of the roles that it rests on. Format 3's caseframes end in "who" or "what"."""
        parts = (source.split(":") for source in self.sources)
        return {ids[0] for sort, *ids in parts if sort == "role" and ids and ids[-1] not in ("who", "what")}


class ColumnSpec(BaseModel):
    """One column's entry. `labels` may map each label to a description. A `many` cell holds a list.

    Where a `screen` is not yes, the text reports no incident, and its other cells stay empty.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    question: str | None = None
    type: ColumnType | None = None
    unit: str | None = None
    labels: list[str] | dict[str, str] = Field(default=[], max_length=MOST_LABELS)
    many: bool = False
    screen: bool = False
    induced: Induced | None = None

    @classmethod
    def of_facts(
        cls, type: ColumnType | None, sources: Sequence[str], ignored: Sequence[str] = (), **keys: Any
    ) -> Self:
        return cls(type=type, induced=Induced(sources=list(sources), ignored=list(ignored)), **keys).changed()

    def changed(self, **keys: Any) -> Self:
        """The column with these keys, and still with its facts."""
        spec = self.model_copy(update=keys)
        induced = spec.induced and spec.induced.model_copy(update={"check": spec._digest()})
        return spec.model_copy(update={"induced": induced})

    def as_edited(self) -> Self:
        """The column without its facts, if the user has since asked it for something else."""
        is_edited = self.induced and self.induced.check != self._digest()
        return self.model_copy(update={"induced": None}) if is_edited else self

    def _digest(self) -> str:
        return (
            f"c{zlib.crc32(repr((self.question, self.type, self.unit, self.labels, self.many)).encode()):08x}"
        )

    @field_validator("type", mode="before")
    @classmethod
    def _in_any_spelling(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name = "_".join(re.split(r"[\s/-]+", value.strip().lower()))
        return _OTHER_NAMES.get(name, name)

    @field_validator("labels", mode="before")
    @classmethod
    def _as_text(cls, labels: Any) -> Any:
        """A YAML library that is not ours may have read the labels yes and no as booleans."""
        if isinstance(labels, str):
            return _read_labels(labels)
        if isinstance(labels, list | tuple):
            return [("no", "yes")[label] if isinstance(label, bool) else label for label in labels]
        return (
            {label: "" if text in NOTHING else text for label, text in labels.items()}
            if isinstance(labels, Mapping)
            else labels
        )

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.labels and self.type not in (None, "category", "yes_no"):
            raise ValueError(f"a column of the type {self.type} has no labels")
        if self.unit and self.type not in (None, "count", "measure", "money"):
            raise ValueError(f"a column of the type {self.type} has no unit")
        if self.screen and self.type not in (None, "yes_no"):
            raise ValueError(f"a screen is a column of yes or no, and not of the type {self.type}")
        return self


Codebook = Mapping[str, ColumnSpec]


def _read_labels(cell: str) -> list[str] | dict[str, str]:
    """The labels in one cell: "fall, fire", or with descriptions "fall: slips, trips; fire: burns"."""
    is_described, separator = re.search(r": |=", cell), r"[;|\n]"
    if not re.search(separator, cell.strip()):
        separator = r",(?=[^,]*(?:: |=))" if is_described else ","
    parts = [re.split(r": |=", part, maxsplit=1) for part in re.split(separator, cell) if part.strip()]
    labels = {label.strip(): "".join(description).strip() for label, *description in parts}
    return labels if is_described else list(labels)
