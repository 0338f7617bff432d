"""Documents whose spans are labelled with slots, as in TAC's summaries and in CASIE."""

from dataclasses import dataclass
from typing import NamedTuple

from profinder.readers.document import Document


class Annotation(NamedTuple):
    """A span of the document that fills the slot `role` of the template `category`."""

    category: str
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Annotated:
    """A document with its labels. `fold` is 0 or 1, for two-fold cross-validation."""

    document: Document
    categories: frozenset[str]
    annotations: tuple[Annotation, ...]
    fold: int
