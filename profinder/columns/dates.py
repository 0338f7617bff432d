"""Columns of dates and of clock times, written as their typed cells are."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import ClassVar, Self

from profinder.columns.documents import DocumentFeatures, Mention
from profinder.columns.style import Style, Typed, commonest, mostly
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english.tokens import HALF_OF_DAY, with_half_of_day
from profinder.text.english.values import find_values, resolve_date

_DATE_FORMATS = (
    *(form.replace("/", mark) for mark in "-/." for form in (
        "%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d", "%m/%d/%y", "%d/%m/%y",
    )),
    *(form.format(month) for month, form in product(("%B", "%b", "%b."), (
        "%d {} %Y", "{} %d, %Y", "{} %d %Y", "%d-{}-%Y", "%d-{}-%y", "%d {} %y", "%d {}, %Y", "%A, {} %d, %Y",
        "%A %d {} %Y", "{} %Y", "%d {}", "{} %d",
    ))),
    "%Y-%m", "%m/%Y", "%Y-%m-%d 00:00:00",
)  # fmt: skip
_LEAP_YEAR = 2000
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:(?P<mark>[:.h]?)\d\d(?P<seconds>:\d\d)?)?(?P<suffix>\D*)")


@dataclass(frozen=True)
class Dates(Style):
    """
    Attributes:
        format, padded: For `strftime`, and whether a day or a month under 10 has a zero.
        year: Completes a date that has none, where every typed date is of one year.
        order: DMY or MDY, if the typed cells show how the texts mean 06/04/2010.
    """

    format: str
    padded: bool
    year: int | None
    order: str | None = None
    kind: ClassVar[ColumnType] = "date"

    @classmethod
    def candidates(cls, typed: Typed) -> Iterator[Self]:
        """The formats that give back the most typed cells."""
        cells = [cell for _, cell in typed]
        if not mostly(cells, lambda cell: _typed_day(cell, "MDY")):
            return
        plain = [re.sub(r"(?<=\d)[a-z]{2}\b", "", cell.lower()) for cell in cells]  # "3rd" is "3".
        styles = [cls(format, padded, None) for format in _DATE_FORMATS for padded in (True, False)]
        fits = [sum(style._rewrite(cell).lower() == cell for cell in plain) for style in styles]
        for style in (style for style, fit in zip(styles, fits, strict=True) if 0 < fit == max(fits)):
            years = {day.year for cell in cells if (day := _typed_day(cell, style._typed_order))}
            year = years.pop() if len(years) == 1 else None
            yield from (replace(style, year=year, order=order) for order in (None, "MDY", "DMY"))

    @classmethod
    def default(cls, spec: ColumnSpec) -> Self:
        return cls("%Y-%m-%d", True, None)

    def canonical(self, cell: str) -> str:
        return self._rewrite(cell) or cell

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        mentions: dict[int, Mention] = {}
        order = self.order or document.date_order or self._typed_order
        for value, tokens in document.values:
            if value.kind == "date":
                iso = resolve_date(value.text, document.date, order=order)
                mention = Mention(self._write(iso, self.year), tokens)
                mentions |= {at: mention for at in tokens if at in document.rows}
        return mentions

    @property
    def _typed_order(self) -> str | None:
        return {"%d/%m": "DMY", "%m/%d": "MDY"}.get(re.sub("[-.]", "/", self.format[:5]))

    def _rewrite(self, cell: str) -> str:
        iso = resolve_date(cell.removesuffix(" 00:00:00"), order=self._typed_order)
        return self._write(iso, self.year if "%y" in self.format.lower() else _LEAP_YEAR)

    def _write(self, iso: str | None, year: int | None) -> str:
        """An ISO date as a cell, or "" if it is less precise than the column. `year` completes it."""
        if not (day := _day(iso, year, needs_day="%d" in self.format)):
            return ""
        unpadded = self.format.replace("%d", str(day.day)).replace("%m", str(day.month))
        return day.strftime(self.format if self.padded else unpadded)


def _typed_day(cell: str, order: str | None) -> datetime.date | None:
    return _day(resolve_date(cell.removesuffix(" 00:00:00"), order=order), _LEAP_YEAR, needs_day=False)


def _day(iso: str | None, year: int | None, *, needs_day: bool) -> datetime.date | None:
    """The day of an ISO date, or unless it `needs_day` the first of its month. `year` completes "--06-04"."""
    parts = re.fullmatch(r"(\d{4}|-)-(\d\d)(?:-(\d\d))?", iso or "")
    if not parts or (needs_day and not parts[3]) or not (year := year if parts[1] == "-" else int(parts[1])):
        return None
    try:
        return datetime.date(year, int(parts[2]), int(parts[3] or 1))
    except ValueError:  # 29 February, in a year that has none.
        return None


@dataclass(frozen=True)
class Times(Style):
    """
    Attributes:
        padded: Whether an hour under 10 has a zero.
        mark: What stands between hours and minutes, or None where whole hours have no minutes.
        suffix: What follows. On a 12-hour clock it is the one for the afternoon, such as " p.m.".
    """

    padded: bool
    mark: str | None
    seconds: bool
    suffix: str
    kind: ClassVar[ColumnType] = "time"

    @classmethod
    def candidates(cls, typed: Typed) -> Iterator[Self]:
        cells = [cell for _, cell in typed]
        clocks = [clock for cell in cells if _typed_time(cell) and (clock := _CLOCK.fullmatch(cell))]
        # A year looks like a time of four digits.
        has_times = any(value.time for document, _ in typed for value, _ in document.values)
        if clocks and has_times and mostly(cells, _typed_time):
            mark, seconds = commonest((clock["mark"], bool(clock["seconds"])) for clock in clocks)
            suffix = commonest(with_half_of_day(clock["suffix"], is_pm=True) for clock in clocks)
            early = [clock["hour"] for clock in clocks if int(clock["hour"]) < 10]
            yield cls(
                len(commonest(early)) == 2 if early else not HALF_OF_DAY.match(suffix), mark, seconds, suffix
            )

    @classmethod
    def default(cls, spec: ColumnSpec) -> Self:
        return cls(True, ":", False, "")

    def canonical(self, cell: str) -> str:
        return self._write(time) if (time := _typed_time(cell)) else cell

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        mentions: dict[int, Mention] = {}
        for value, tokens in document.values:
            if value.kind == "time":
                # "7:40" alone doesn't say which half of the day it is in.
                is_open = HALF_OF_DAY.match(self.suffix) and re.fullmatch(r"([1-9]|1[0-2]):\d\d", value.text)
                cell = "" if not value.time or (is_open and value.time < "12") else self._write(value.time)
                mentions |= {at: Mention(cell, tokens) for at in tokens if at in document.rows}
        return mentions

    def _write(self, time: str) -> str:
        clock = datetime.time.fromisoformat(time)
        suffix = with_half_of_day(self.suffix, is_pm=clock.hour >= 12)
        hour = clock.hour % 12 or 12 if HALF_OF_DAY.match(suffix) else clock.hour
        mark = ":" if self.mark is None and clock.minute else self.mark
        minutes = "" if mark is None else f"{mark}{clock:%M:%S}" if self.seconds else f"{mark}{clock:%M}"
        return f"{hour:0{2 if self.padded else 1}}{minutes}{suffix}"


def _typed_time(cell: str) -> str | None:
    match find_values(text := f"at {cell}"):  # The word makes a time of "1940".
        case [value] if (value.start, value.end) == (3, len(text)):
            return value.time
    return None
