"""The unit that every reader gives."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Document:
    """One text. Every offset that ProFinder reports indexes `text`.

    `parse` is set where the input came parsed, and then `text` is `parse.text`. `date` is when it was
    written, and `date_order` (DMY or MDY) how its source spells a date in digits.
    """

    id: str
    text: str
    metadata: Mapping[str, object] = field(default_factory=dict)
    parse: "Doc | None" = None
    date: datetime.date | None = None
    date_order: str | None = None
