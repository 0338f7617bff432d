"""The unit that every reader gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Document:
    """One text. Every offset that ProFinder reports indexes `text`.

    `parse` is set where the input came parsed, and then `text` is `parse.text`.
    """

    id: str
    text: str
    metadata: Mapping[str, object] = field(default_factory=dict)
    parse: "Doc | None" = None
