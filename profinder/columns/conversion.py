"""Turns the learner's text into cells of the types that the user has."""

import datetime
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from profinder.columns.cell_format import CellFormat
from profinder.readers.table import as_text

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")


class CellConverter:
    """Gives filled cells the types of a column's typed ones. With none, numbers and ISO dates become such."""

    def __init__(self, cells: Iterable[object], format: CellFormat) -> None:
        typed = [cell for cell in cells if as_text(cell)]
        self._format, self._by_text = format, {as_text(cell): cell for cell in typed}
        self._are_lists = any(isinstance(cell, list | tuple) for cell in typed)
        self._are_times = any(isinstance(cell, datetime.time) for cell in typed)
        self._are_text = bool(typed) and all(isinstance(cell, str) for cell in typed)

    def convert(self, values: Sequence[str]) -> object:
        if not values:
            return None
        if self._are_lists:
            return list(values)
        text = (self._format.separator or "").join(values)
        if self._are_text:
            return text
        if text in self._by_text or not self._format.style:
            return self._by_text.get(text, text)
        if _NUMBER.fullmatch(text):
            return float(text) if "." in text else int(text)
        with suppress(ValueError):
            if self._are_times:
                return datetime.time.fromisoformat(text)
            return datetime.datetime.strptime(text, "%Y-%m-%d")
        return text
