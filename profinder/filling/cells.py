"""A sheet's cells as text for the learner, and its text as cells of the kind that the user has."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

from profinder.filling.typed import Form
from profinder.readers.table import is_blank, plain

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")


def as_text(cell: object) -> str:
    match value := plain(cell):
        case list():
            return "; ".join(filter(None, map(as_text, value)))
        case float():
            return f"{value:.15g}"
    return "" if is_blank(value) else str(value).strip()


class Like:
    """Gives filled cells the types of a column's typed ones. With none, numbers and ISO dates are such."""

    def __init__(self, typed: Sequence[object], form: Form) -> None:
        given = [cell for cell in typed if as_text(cell)]
        self._form, self._same = form, {as_text(cell): cell for cell in given}
        self._are_lists = any(isinstance(cell, list | tuple) for cell in given)
        self._are_text = bool(given) and all(isinstance(cell, str) for cell in given)

    def cell(self, values: Sequence[str]) -> object:
        if self._are_lists:
            return list(values)
        text = (self._form.separator or "").join(values)
        if self._are_text or text in self._same or not self._form.style:
            return text if self._are_text else self._same.get(text, text)
        if _NUMBER.fullmatch(text):
            return float(text) if "." in text else int(text)
        with suppress(ValueError):
            return datetime.datetime.strptime(text, "%Y-%m-%d")
        return text
