"""What columns of numbers, of dates and of times have in common."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, Self, TypeVar

from profinder.columns.documents import DocumentFeatures, Mention
from profinder.readers.column_spec import ColumnSpec, ColumnType

T = TypeVar("T")
Typed = Sequence[tuple[DocumentFeatures, str]]
"""A column's typed values, each after its document."""

_MIN_SHARE, _MAX_NOTES = 0.8, 2


class Style(Protocol):
    """How a column writes the values that the parser finds. It is a dataclass, and is saved as such."""

    @property
    def kind(self) -> ColumnType:
        """The type of such a column."""

    @classmethod
    def candidates(cls, typed: Typed) -> Iterator[Self]:
        """The styles that the typed values may have, likeliest first."""

    @classmethod
    def default(cls, spec: ColumnSpec) -> Self:
        """The style of a column that has no typed values."""

    def under(self, spec: ColumnSpec) -> Self:
        """The style with what the codebook says, which a few typed values may not show."""
        return self

    def canonical(self, cell: str) -> str:
        """A typed value as this style would write it. A note stays as it is."""

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        """The document's values, written in this style, by the candidate tokens that lead to them."""


def commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def mostly(cells: Sequence[str], fits: Callable[[str], object]) -> bool:
    """Whether most cells fit, or all but a note or two such as "unknown", however often those were typed."""
    misfits = [cell.lower() for cell in cells if not fits(cell)]
    n_notes, n_distinct = len(set(misfits)), len({cell.lower() for cell in cells})
    is_most = len(cells) - len(misfits) >= _MIN_SHARE * len(cells)
    return is_most or (n_notes <= _MAX_NOTES and n_distinct > 2 * n_notes)
