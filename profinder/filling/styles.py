"""How a column's numbers or dates are written, as its typed cells show it."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeVar

from profinder.filling.documents import DocumentFeatures
from profinder.filling.units import converted, unit_of
from profinder.text.english import dates, numbers
from profinder.text.english.tokens import NUMBER_NAMES, overlapping

T = TypeVar("T")

_MIN_SHARE = 0.8  # Of a column's different values. The others are notes such as "unknown".
_QUANTITY = re.compile(
    rf"(?P<before>(?:{numbers.CURRENCY}) ?)?(?P<n>\d+,\d\d?(?!\d)|{numbers.NUMBER})(?P<after>\D{{1,16}})?",
    re.I,
)
_DATE_FORMATS = (
    *(mark.join(order) for mark in "-/." for year in ("%Y", "%y") for order in (
        ("%m", "%d", year), ("%d", "%m", year), *[("%Y", "%m", "%d")] * (year == "%Y"),
    )),
    *(form.format(month) for month, form in product(("%B", "%b", "%b."), (
        "%d {} %Y", "{} %d, %Y", "{} %d %Y", "%d-{}-%Y", "%d-{}-%y", "%d {} %y", "%d {}, %Y", "%A, {} %d, %Y",
        "%A %d {} %Y", "{} %Y", "%d {}", "{} %d",
    ))),
    "%Y-%m", "%m/%Y", "%Y-%m-%d 00:00:00",
)  # fmt: skip


class Mention(NamedTuple):
    """A value in the text, written the column's way, and the tokens that state it."""

    value: str
    tokens: range


def commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


@dataclass(frozen=True)
class Numbers:
    """
    Attributes:
        forms: For each unit that was typed, commonest first, what stands before and after the number.
        implied: The unit that bare numbers have in the texts, as ages have years.
        counts: Whether "a man" is a 1.
        hours: Whether "6 pm" is a 6.
    """

    forms: dict[str, list[str]]
    implied: str
    counts: bool
    hours: bool
    in_words: bool
    grouped: bool
    decimals: int | None
    point: str

    @classmethod
    def of(cls, typed: Sequence[tuple[DocumentFeatures, str]]) -> "Numbers | None":
        found = [(document, match) for document, value in typed if (match := _QUANTITY.fullmatch(value))]
        if not found or (
            len(found) < _MIN_SHARE * len(typed) and not _but_for_notes(typed, _QUANTITY.fullmatch)
        ):
            return None
        units, spelled = [_unit(match) for _, match in found], [match["n"] for _, match in found]
        amounts = [_amount(item) for item in spelled]
        forms = {
            unit: list(commonest((m["before"] or "", m["after"] or "") for _, m in found if _unit(m) == unit))
            for unit, _ in Counter(units).most_common()
        }
        stated = [
            (document, at)
            for (document, _), amount in zip(found, amounts, strict=True)
            for at in document.candidates
            if document.tokens[at].number == amount
        ]
        implied = commonest([unit_of(*item)[0] for item in stated] or [""]) if set(units) == {""} else ""
        point = "," if any(re.fullmatch(r"\d+,\d\d?", item) for item in spelled) else "."
        places = {len(item.partition(point)[2]) for item in spelled}
        return cls(
            forms,
            implied,
            counts=set(units) == {""} and not implied and 1 in amounts,
            hours=2 * sum(at in _in_clock_times(document) for document, at in stated) > len(found),
            in_words=2 * sum(item[0].isalpha() for item in spelled) > len(spelled),
            grouped=any(re.search(r",\d{3}", item) for item in spelled),
            decimals=places.pop() or None if len(places) == 1 else None,
            point=point,
        )

    def canonical(self, value: str) -> str:
        """A typed value as this style would write it."""
        if (match := _QUANTITY.fullmatch(value)) and (amount := _amount(match["n"])) is not None:
            return self._written(amount, _unit(match), match["after"] or "")
        return value

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        found, skipped = {}, set() if self.hours else _in_clock_times(document)
        for at in (item for item in document.candidates if item not in skipped):
            if (amount := document.tokens[at].number) is not None:
                unit, tokens = unit_of(document, at)
                item = document.text[document.tokens[at].end : document.span(tokens)[1]]
                found[at] = Mention(self._written(amount, unit, item), tokens)
            elif self.counts and at in document.counts:
                found[at] = Mention(self._written(document.counts[at], "", ""), range(at, at + 1))
        return found

    def _written(self, amount: float, unit: str, item: str) -> str:
        """`item` is the unit as the text has it."""
        usual = next(iter(self.forms))
        before, after = self.forms.get(unit, self.forms[usual])
        if unit and unit not in self.forms and (wanted := usual or self.implied):
            if (same := converted(amount, unit, wanted)) is not None:
                amount = round(same, max(2 - int(math.log10(abs(same) or 1)), 0))
            elif usual:
                before, after = "", item or f" {unit}"
        if self.in_words and amount in range(len(NUMBER_NAMES)):
            return before + NUMBER_NAMES[int(amount)] + after
        digits = f"{amount:{',' * self.grouped}.{self.decimals or 6}f}"
        digits = digits if self.decimals else digits.rstrip("0").rstrip(".")
        return before + digits.replace(".", self.point) + after


def _in_clock_times(document: DocumentFeatures) -> set[int]:
    return {
        at
        for item in dates.CLOCK.finditer(document.text)
        for at in overlapping(document.tokens, *item.span())
    }


def _amount(spelled: str) -> float | None:
    return numbers.number(re.sub(r",(?=\d\d?$)", ".", spelled))


def _unit(match: re.Match[str]) -> str:
    if match["before"]:
        return numbers.money(match["before"].strip(), "1", "")[1]
    word = re.split(r"[ -](?!cent)", (match["after"] or "").strip(" -."))[0]
    return word and (numbers.currency(word) or (numbers.unit(word) or ("",))[0])


def _but_for_notes(typed: Sequence[tuple[DocumentFeatures, str]], fits: Any) -> bool:
    """Whether all that doesn't fit is one or two notes, however often they were typed."""
    values = {value.lower() for _, value in typed}
    return len(notes := {item for item in values if not fits(item)}) <= 2 and len(values) > 2 * len(notes)


@dataclass(frozen=True)
class Dates:
    """`year` completes a date that has none, where every typed date is of one year."""

    format: str
    padded: bool
    year: int | None

    @classmethod
    def of(cls, typed: Sequence[tuple[DocumentFeatures, str]]) -> "Dates | None":
        """Of the formats that fit, the one under which the most dates are in their texts."""
        values = [value for _, value in typed]
        fits = {form: sum(bool(_day(item, form)) for item in values) for form in _DATE_FORMATS}
        best = [form for form in fits if fits[form] == max(fits.values())]
        if not any(fits.values()) or (
            sum(any(_day(item, form) for form in _DATE_FORMATS) for item in values) < _MIN_SHARE * len(values)
            and not _but_for_notes(typed, lambda item: _day(item, best[0]))
        ):
            return None
        styles = []
        for form in best:
            years = {day.year for item in values if (day := _day(item, form))}
            year = years.pop() if len(years) == 1 else None
            padding = {
                padded: sum(cls(form, padded, year).canonical(item) == item for item in values)
                for padded in (True, False)
            }
            styles.append(cls(form, max(padding, key=padding.__getitem__), year))
        return max(styles, key=lambda style: sum(style._is_in(*item) for item in typed))

    def _is_in(self, document: DocumentFeatures, value: str) -> bool:
        return any(item.value == self.canonical(value) for item in self.mentions(document).values())

    def canonical(self, value: str) -> str:
        day = next(filter(None, (_day(value, form) for form in (self.format, *_DATE_FORMATS))), None)
        return self._written(day) if day else value

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        """A date that is less precise than the column's is written as the text has it."""
        order = {"%d/%m": "DMY", "%m/%d": "MDY"}.get(re.sub("[-.]", "/", self.format[:5]))
        found: dict[int, Mention] = {}
        for match in dates.DATE.finditer(document.text):
            iso = dates.resolve(match[0], document.date, False, document.date_order or order) or ""
            iso = f"{self.year}{iso[1:]}" if iso.startswith("--") and self.year else iso
            day = _day(iso, "%Y-%m-%d") or ("%d" not in self.format and _day(iso, "%Y-%m"))
            tokens = overlapping(document.tokens, *match.span())
            mention = Mention(self._written(day) if day else match[0], tokens)
            found |= {at: mention for at in tokens if at in document.rows}
        return found

    def _written(self, day: datetime.date) -> str:
        plain = self.format.replace("%d", str(day.day)).replace("%m", str(day.month))
        return day.strftime(self.format if self.padded else plain)


def _day(value: str, form: str) -> datetime.date | None:
    if "%y" not in form.lower():  # A leap year, so that 29 February is a day.
        value, form = f"{value} 2000", f"{form} %Y"
    with suppress(ValueError):
        return datetime.datetime.strptime(re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", value), form).date()
    return None


Style = Numbers | Dates
STYLES: dict[str, type[Style]] = {"Numbers": Numbers, "Dates": Dates}
