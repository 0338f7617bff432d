"""Gives documents the dates in one of their columns."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any

from profinder.errors import ProFinderError, warn_about
from profinder.readers.document import Document
from profinder.readers.table import fold, is_blank, nested

_IN_DIGITS = re.compile(r"(\d{1,2})[/. -](\d{1,2})[/. -](?:\d{4}|\d\d)\b")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)


def with_dates(
    documents: Callable[[], Iterable[Document]], column: str | None, order: str | None
) -> Iterator[Document]:
    """Yields the documents with their dates. It takes a first pass to tell days from months."""
    if column is None:
        yield from (replace(document, date_order=order) for document in documents()) if order else documents()
        return
    names, spellings = dict[str, None](), set[str]()
    for document in documents():
        names |= dict.fromkeys(name for name, _ in nested(document.metadata))
        spellings.add(_cell(document, column))
    if fold(column) not in map(fold, names):
        raise ProFinderError(
            f"There is no column {column!r} for dates. The other columns are: {', '.join(names) or 'none'}."
        )
    order = order or _infer_order(spellings, column)
    dates = {text: _parse_date(text, order) for text in spellings - {""}}
    unread = sorted(text for text, date in dates.items() if date is None)
    if len(unread) == len(dates):
        raise ProFinderError(f"The column {column!r} has no date with a day, a month and a year.")
    warn_about(unread, f"values of {column} are not whole dates, and are not used")
    yield from (
        replace(document, date=dates.get(_cell(document, column)), date_order=order)
        for document in documents()
    )


def _cell(document: Document, column: str) -> str:
    found = (
        value
        for name, value in nested(document.metadata)
        if fold(name) == fold(column) and not is_blank(value)
    )
    return str(next(found, "")).strip()


def _infer_order(spellings: Set[str], column: str) -> str | None:
    pairs = {
        text: (int(found[1]), int(found[2]))
        for text in sorted(spellings)
        if (found := _IN_DIGITS.match(text))
    }
    orders = {
        "DMY" if first > 12 else "MDY" for first, second in pairs.values() if (first > 12) != (second > 12)
    }
    ambiguous = [
        text for text, (first, second) in pairs.items() if first != second and max(first, second) <= 12
    ]
    if len(orders) != 1 and ambiguous:
        raise ProFinderError(
            f"In the column {column!r}, {ambiguous[0]} could have its day or its month first."
            " Set data.date_order=DMY or MDY."
        )
    return orders.pop() if len(orders) == 1 else None


def _parse_date(text: str, order: str | None) -> datetime.date | None:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # A spreadsheet's date that has lost its format.
        return _EXCEL_EPOCH + datetime.timedelta(int(float(text)))
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text.removesuffix(".0")).date()
    import dateparser  # It takes a third of a second.

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"]}
    settings["DATE_ORDER"] = "YMD" if re.match(r"\d{4}\D", text) else order or "MDY"
    found = dateparser.parse(text, languages=["en"], settings=settings)
    return found.date() if found else None
