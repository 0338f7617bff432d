"""Each column's cells, beside what the audit shows of its guesses."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain

from profinder.audit.cell_values import CellValues
from profinder.columns.cell import Cell
from profinder.columns.column import Column

_LEAST_ROWS, _MOST_SKIPPED = 20, 0.05


def representative(sample: Sequence[int], checked: Collection[int], n_rows: int) -> list[int]:
    """The rows that stand for the sheet: the longest start of the sample that is nearly all checked.

    Any start of a random sample is one too. Rows picked from it, such as the wrong ones, are not.
    """
    done, size = list[int](), 0
    for n_drawn, at in enumerate(sample, 1):
        if at in checked:
            done.append(at)
            size = len(done) if n_drawn - len(done) <= _MOST_SKIPPED * n_drawn else size
    return done[:size] if size >= min(_LEAST_ROWS, n_rows) else []


class AuditedColumn:
    """Rows go by their places in the sheet.

    Args:
        cells: Each row's cell.
        checked: The rows whose cell the user has typed or checked, or whose text they turned down.
        sample: The audit's rows, in the order of their drawing.
        held_out: For the `representative` ones, the guess of a column that didn't learn from them.
    """

    def __init__(
        self,
        title: str,
        column: Column,
        cells: Sequence[Cell],
        checked: Collection[int],
        sample: Sequence[int],
        held_out: Mapping[int, Cell],
    ) -> None:
        self.title, self.column, self.cells, self.checked = title, column, cells, checked
        self.sample, self.held_out = sample, held_out
        self.audited = representative(sample, checked, len(cells))
        every = [*cells, *held_out.values()]
        others = (one.value for cell in every for one in cell.offers)
        self.reader = CellValues(column, [*(cell.value for cell in every), *others])

    @cached_property
    def uses(self) -> Counter[str]:
        """How many cells have each label, plus one."""
        cells = self.cells if self.reader.is_category else ()
        return Counter(chain(self.reader.labels, *(self.reader.values(cell.value) for cell in cells)))

    @cached_property
    def unchecked(self) -> list[int]:
        """The audit's rows that are still to do."""
        return [at for at in self.sample if at not in self.checked]

    @property
    def lack(self) -> str:
        """Why no rows stand for the sheet."""
        if not self.unchecked:
            return f"it needs an audit of at least {_LEAST_ROWS} rows"
        return f"{len(self.unchecked)} of the audit's {len(self.sample)} rows are still to check"
