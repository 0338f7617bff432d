"""Gives documents the dates in one of their columns."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import replace

from dateutil import parser

from profinder.errors import ProFinderError, warn_about
from profinder.readers.document import Document
from profinder.readers.table import computed, fold, is_blank, nested

_IN_DIGITS = re.compile(r"(\d{1,2})[/. -](\d{1,2})[/. -](\d{4}|\d\d)\b")
_EXCEL_EPOCH, _UNIX_EPOCH = datetime.date(1899, 12, 30), datetime.date(1970, 1, 1)
# The parser takes what a date lacks from a default, so a whole date is the same under both of these.
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 15))
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01])(?:[0-2]\d(?:[0-5]\d){1,2})?(?:\.0)?")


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
    numbers = {text for text in spellings if re.fullmatch(r"-?\d{1,19}(\.\d+)?([eE]\+?1\d)?", text)}
    triples = [found for text in spellings if (found := _IN_DIGITS.match(text))]
    # Only a year can be over 31.
    is_year_first = any(int(t[1]) > 31 for t in triples) and all(int(t[3]) <= 31 for t in triples)
    order = order or (None if is_year_first else _infer_order(triples, column))
    column_order = "YMD" if is_year_first else order
    dates = {text: _parse_date(text, column_order) for text in spellings - numbers - {""}}
    dates |= _numbers_as_dates(numbers)
    unread = sorted(text for text, date in dates.items() if date is None)
    if len(unread) == len(dates):
        raise ProFinderError(f"The column {column!r} has no date with a day, a month and a year.")
    warn_about(unread, f"values of {column} are not whole dates, and are not used")
    for document in documents():
        yield replace(document, date=dates.get(_cell(document, column)), date_order=order)


def _cell(document: Document, column: str) -> str:
    cells = (value for name, value in nested(document.metadata) if fold(name) == fold(column))
    return next((str(computed(cell, column)).strip() for cell in cells if not is_blank(cell)), "")


def _infer_order(dates: Iterable[re.Match[str]], column: str) -> str | None:
    """DMY or MDY, from the dates in digits that have a day over 12."""
    orders, ambiguous = set[str](), []
    for date in dates:
        first, second = int(date[1]), int(date[2])
        if (first > 12) != (second > 12):
            orders.add("DMY" if first > 12 else "MDY")
        elif first != second and first <= 12:
            ambiguous.append(date.string)
    if len(orders) != 1 and ambiguous:
        raise ProFinderError(
            f"In the column {column!r}, {min(ambiguous)} could have its day or its month first."
            " Set data.date_order=DMY or MDY."
        )
    return orders.pop() if len(orders) == 1 else None


def _numbers_as_dates(numbers: Set[str]) -> dict[str, datetime.date | None]:
    """Dates that are numbers: 20240501, a spreadsheet's count of days, or a Unix time in any usual unit."""
    dates: dict[str, datetime.date | None] = dict.fromkeys(numbers)
    # In seconds, 10**10 is the year 2286. The column's largest number tells its unit.
    largest = max((abs(float(text)) for text in numbers), default=0)
    per_second = next((unit for unit in (1, 10**3, 10**6) if largest < 10**10 * unit), 10**9)
    is_unix = any(abs(float(text)) >= 10**8 and not _COMPACT.fullmatch(text) for text in numbers)
    for text in numbers:
        with suppress(ValueError, OverflowError):
            if (compact := _COMPACT.fullmatch(text)) and not (is_unix and float(text) >= 10**8):
                dates[text] = datetime.date(*map(int, compact.groups()))
            elif re.fullmatch(r"\d{5}(\.\d+)?", text):
                dates[text] = _EXCEL_EPOCH + datetime.timedelta(int(float(text)))
            elif is_unix and abs(float(text)) >= 10**5:
                dates[text] = _UNIX_EPOCH + datetime.timedelta(float(text) // (86_400 * per_second))
    return dates


def _parse_date(text: str, order: str | None) -> datetime.date | None:
    """The day as it is written, whatever its time zone. A year of two digits is not in the future."""
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text).date()
    is_year_first = order == "YMD" or bool(re.match(r"\d{4}\D", text))
    options = {"ignoretz": True, "yearfirst": is_year_first, "dayfirst": order == "DMY" and not is_year_first}
    try:
        date: datetime.date
        [date] = {parser.parse(text, default=default, **options).date() for default in _DEFAULTS}
    except (ValueError, OverflowError):
        return None
    is_too_late = date.year > datetime.date.today().year + 1 and str(date.year) not in text
    return date.replace(year=date.year - 100) if is_too_late else date
