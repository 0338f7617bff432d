"""What a cell holds, whoever wrote it: labels, amounts, or values to compare with another cell's."""

import re
from collections import Counter
from collections.abc import Iterable

from profinder.columns.cell_format import SEPARATORS
from profinder.columns.column import Column
from profinder.columns.labels import read_labels
from profinder.columns.learner import ColumnLearner
from profinder.columns.numbers import Numbers, read_quantity
from profinder.readers.table import as_text
from profinder.text.english.values import convert

_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d\d?)?")


class CellValues:
    """Reads one column's cells. `cells` are all that it will be asked about.

    Attributes:
        labels: All of a category's.
        unit: Of a column of amounts: the codebook's, or else the commonest.
        scale: How many of them a 1 stands for: 1e6 in a column of millions.
    """

    def __init__(self, column: Column, cells: Iterable[object]) -> None:
        self._spec, texts = column.spec, Counter(map(as_text, cells))
        format = column.format if isinstance(column, ColumnLearner) else None
        self._style, self._is_list = format and format.style, column.spec.many
        self.is_category = self._spec.type in ("category", "yes_no")
        self.is_amount = self._spec.type in ("count", "measure", "money")
        self.labels, self._labels_of = list[str](), dict[str, list[str]]()
        if self.is_category:
            every = [*(format.stock if format else self._spec.labels), *texts.elements()]
            pairs = zip(every, read_labels(every, self._spec)[1], strict=True)
            self._labels_of = {text: [value.text for value in values] for text, values in pairs}
            self.labels = list(dict.fromkeys(label for some in self._labels_of.values() for label in some))
        self.scale = self._style.scale if isinstance(self._style, Numbers) else 1
        parts = [part for text in texts.elements() for part in self._parts(text) if self.is_amount]
        self._quantities = {part: self._read_quantity(part) for part in set(parts)}
        units = Counter(quantity[1] for part in parts if (quantity := self._quantities[part]) and quantity[0])
        self.unit = next((unit for unit, _ in units.most_common() if unit), "")
        if isinstance(self._style, Numbers) and self._style.implied:
            self.unit = self._style.implied
        self.unit = self.unit or self._spec.unit or ""

    def values(self, cell: object) -> list[str]:
        """In a form that is the same however they were typed. A 0 is no value."""
        if self.is_category:
            return self._labels_of[as_text(cell)]
        found = []
        for part in self._parts(as_text(cell)):
            if self.is_amount and (amounts := self.amounts(part)) is not None:
                found += [f"{number:.10g} {unit}" for unit, number in amounts.items() if number]
            else:
                found.append(self._style.canonical(part) if self._style else part)
        return found

    def amounts(self, cell: object) -> dict[str, float] | None:
        """The cell's sum in each unit, or None if it is no number, as "several" is none.

        Measures are converted to the column's unit. Currencies are not.
        """
        sums = dict[str, float]()
        for part in self._parts(as_text(cell)):
            if not (quantity := self._quantities[part]):
                return None
            number, unit = quantity[0], quantity[1] or self.unit
            if unit != self.unit and (converted := convert(number, unit, self.unit)) is not None:
                number, unit = converted, self.unit
            sums[unit] = sums.get(unit, 0) + number
        return sums

    def _parts(self, text: str) -> list[str]:
        return [part for part in (re.split(SEPARATORS, text) if self._is_list else [text]) if part]

    def _read_quantity(self, text: str) -> tuple[float, str] | None:
        if isinstance(style := self._style, Numbers):
            if style.group:
                text = re.sub(rf"(?<=\d){re.escape(style.group)}(?=\d{{3}}(?!\d))", "", text)
            text = text.replace(style.point, ".")
        if _PLAIN_NUMBER.fullmatch(text):
            return float(text), ""
        value = read_quantity(text)
        return (value.number / self.scale, value.unit or "") if value and value.number is not None else None
