"""A count's total or a label's number of rows: exact where cells are checked, and estimated elsewhere."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from profinder.audit.audit import AuditedColumn
from profinder.audit.posterior import Guesses, Posterior
from profinder.columns.cell import Cell
from profinder.columns.learner import LEAST_OFFERED

_LEAST_AMOUNTS = 2  # With fewer in the audit, an interval would rest on the priors alone.
_MOST_TO_CHECK, _WORTH_CHECKING = 5, 0.02  # The last is a share of the variance that the guesses cause.


class Interval(NamedTuple):
    """The median and the 95% interval of a total, if there is enough to go on, and its cells' raw sum."""

    estimate: float | None
    low: float | None
    high: float | None
    sum_of_cells: float


class Total:
    """One label of a column, or its amounts in one unit. `label` tells it from the column's other totals."""

    def __init__(self, column: AuditedColumn, label: str, unit: str = "") -> None:
        self.column, self.label, self.unit = column, label, unit
        self._is_label = column.reader.is_category
        amounts = [self._amount(cell.value) for cell in column.cells]
        self._amounts = np.array([amount or 0 for amount in amounts], float)
        is_own = [at in column.checked or cell.status != "guessed" for at, cell in enumerate(column.cells)]
        self._is_known = np.array(is_own) & [amount is not None for amount in amounts]
        self.n_unreadable = sum(amounts[at] is None for at in column.checked)
        self.audited = [at for at in column.audited if self._is_known[at]]
        self._unchecked = np.flatnonzero(~self._is_known)

    @property
    def note(self) -> str:
        """Why it has no interval, or what the interval leaves out."""
        unreadable = f"{self.n_unreadable} typed cells are no numbers, and count as unchecked"
        if not len(self._unchecked):
            return "exact: every cell is checked"
        if self._posterior:
            return unreadable if self.n_unreadable else ""
        if not self.column.audited:
            return f"no estimate: {self.column.lack}"
        return "no estimate: too few of the audit's rows have an amount. Raise audit.rows"

    @cached_property
    def interval(self) -> Interval:
        return self.of_groups([range(len(self._amounts))])[0]

    def of_groups(self, groups: Sequence[Sequence[int]]) -> list[Interval]:
        """The total of each group of rows."""
        rows, of_group = list(chain(*groups)), np.repeat(np.arange(len(groups)), list(map(len, groups)))
        members = csr_array((np.ones(len(rows)), (rows, of_group)), (len(self._amounts), len(groups)))
        raw, known = self._amounts @ members, self._amounts * self._is_known @ members
        n_open = ~self._is_known @ members
        ends = np.where(n_open > 0, np.nan, np.tile(known, (3, 1)))
        if self._posterior:
            draws = self._posterior.totals(members[self._unchecked])
            if self._amounts.min() >= 0:
                draws = draws.clip(0, n_open if self._is_label else None)
            ends = known + np.quantile(draws, [0.5, 0.025, 0.975], axis=0)
        is_whole = self._is_label or self.column.column.spec.type == "count"
        with np.errstate(
            all="ignore"
        ):  # Digits under a hundredth of the interval's width would mean nothing.
            step = np.maximum(10 ** np.floor(np.log10(ends[2] - ends[1]) - 2), is_whole)
            rounded = step * [np.round(ends[0] / step), np.floor(ends[1] / step), np.ceil(ends[2] / step)]
        ends = np.where(ends[2] > ends[1], rounded, ends)
        return [
            Interval._make(None if math.isnan(end) else _number(end) for end in (*of_one, total))
            for of_one, total in zip(ends.T.tolist(), raw.tolist(), strict=True)
        ]

    @property
    def rows_to_halve(self) -> int | None:
        """About how many more rows of audit halve the margin, which goes as the root of 1/n - 1/N."""
        if not self._posterior:
            return None
        n, every = len(self.audited), len(self.audited) + len(self._unchecked)
        return math.ceil(1 / (1 / every + (1 / n - 1 / every) / 4)) - n

    @cached_property
    def check_first(self) -> list[int]:
        """The few rows whose guesses move the total most. A label's all move it alike."""
        if self._is_label or not len(self._unchecked):
            return []
        chances = self._open_guesses.probability
        variances = self._amounts[self._unchecked] ** 2 * chances * (1 - chances)
        if self._posterior:  # It knows of offers, but may have discounted a wild cell that is in the raw sum.
            variances = np.maximum(variances, self._posterior.variances())
        first = np.argsort(-variances, kind="stable")[:_MOST_TO_CHECK]
        return [int(self._unchecked[at]) for at in first if variances[at] > _WORTH_CHECKING * variances.sum()]

    @cached_property
    def _posterior(self) -> Posterior | None:
        if not (self.audited and len(self._unchecked)):
            return None
        truths, held_out = self._amounts[self.audited], [self.column.held_out[at] for at in self.audited]
        n_amounts = sum(bool(a or self._amount(c.value)) for a, c in zip(truths, held_out, strict=True))
        known = None if self._is_label else self._amounts[self._is_known]
        if known is not None and (n_amounts < _LEAST_AMOUNTS or not known.any()):
            return None
        return Posterior(self._guesses(held_out), truths, self._open_guesses, known)

    @cached_property
    def _open_guesses(self) -> Guesses:
        return self._guesses([self.column.cells[at] for at in self._unchecked.tolist()])

    def _guesses(self, cells: Sequence[Cell]) -> Guesses:
        guess = self._label_guess if self._is_label else self._amount_guess
        return Guesses(*np.array(list(map(guess, cells)), float).reshape(-1, 3).T)

    def _label_guess(self, cell: Cell) -> tuple[float, float, float]:
        """A label that the cell neither has nor offers gets its usual share of what the others leave."""
        values, spec = self.column.reader.values, self.column.column.spec
        chances = {label: one.probability for one in cell.offers for label in values(one.value)}
        written = {str(one.value): one.probability for one in cell.evidence}
        chances |= {label: written.get(label, cell.probability) for label in values(cell.value)}
        if self.label not in chances:
            left = 1 - (cell.probability if spec.many or not chances else min(sum(chances.values()), 1))
            others = sum(n for label, n in self.column.uses.items() if label not in chances)
            chances[self.label] = left * self.column.uses[self.label] / others
            if cell.offers:
                chances[self.label] = min(chances[self.label], LEAST_OFFERED)
        return 1, chances[self.label], 0

    def _amount_guess(self, cell: Cell) -> tuple[float, float, float]:
        """A typed cell that is no number says only that there is some amount."""
        if cell.status != "guessed":
            return 0, 0, 1
        options = [(cell.value, cell.probability), *((one.value, one.probability) for one in cell.offers)]
        found = [(amount, chance) for value, chance in options if (amount := self._amount(value))]
        amount, chance = found[0] if found else (0, 0)
        is_nothing = not any((self.column.reader.amounts(cell.value) or {}).values())
        return amount, chance, max(sum(p for _, p in found), (1 - cell.probability) * is_nothing)

    def _amount(self, cell: object) -> float | None:
        if self._is_label:
            return self.label in self.column.reader.values(cell)
        amounts = self.column.reader.amounts(cell)
        return None if amounts is None else amounts.get(self.unit, 0)


def totals_of(column: AuditedColumn) -> Iterator[Total]:
    """The commonest first. Amounts that don't convert, as currencies don't, have a total each."""
    reader = column.reader
    if reader.is_category:
        yield from (Total(column, label) for label, _ in column.uses.most_common())
    elif reader.is_amount:
        amounts = (reader.amounts(cell.value) or {} for cell in column.cells)
        units = Counter(unit for of_cell in amounts for unit in of_cell if of_cell[unit]) or [reader.unit]
        for unit, _ in Counter(units).most_common():
            yield Total(column, unit if len(units) > 1 else "", unit)


def _number(value: float) -> float:
    return int(value) if value.is_integer() else round(value, 2 if abs(value) >= 1 else 6)
