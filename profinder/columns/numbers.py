"""A column of numbers: which of a text's values it takes, and how it writes them."""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from profinder.columns.documents import DocumentFeatures, Mention
from profinder.columns.style import Style, Typed, commonest, mostly
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english.questions import bound_of
from profinder.text.english.tokens import NUMBER_NAMES, tokenise
from profinder.text.english.values import Value, convert, find_values, read_value, resolve_date
from profinder.text.english.values.units import kind_of

_DIGITS = re.compile(r"(\D*?)(\.?\d(?:[\d.,'/ -]*\d)?(?: ?[\u00bc-\u00be\u2150-\u215e])?)(\D*)")
_ONE_IS_ODD = 8  # Among so many cells, a single one sets no style.
_LEAST_BOUNDS = 2  # So many typed cells must be the same end of a range, to teach that.
_MAX_SUFFIX, _ANY_UNIT = 16, "*"
_WHOLES = ("unit", "count", "bare", "ordinal", "identifier", "code")
_PARTS = ("year", "month", "day", "hour of 24", "hour")
_SCALES = (1e3, 1e6, 1e9, 100, 1 / 12)  # The last two: a percentage as a share, and an age in months.


@dataclass(frozen=True)
class Numbers(Style):
    """
    Attributes:
        forms: For each unit that was typed, commonest first, what stands before and after the number.
        implied: The unit that bare numbers have in the texts, as ages have years.
        scale: What a typed 1 is in the texts: 1e6 in a column of millions.
        sources: Where in a text the column takes its numbers from. See `_amounts`.
        counts: Whether "a man" is a 1.
        group, point: The marks between thousands, and before decimals.
        bound: Which end of a range it takes, 0 or 1. With None, a range fills no cell.
    """

    forms: dict[str, list[str]]
    implied: str
    scale: float
    sources: list[str]
    counts: bool
    in_words: bool
    group: str
    decimals: int | None
    point: str
    bound: int | None = None

    @property
    def kind(self) -> ColumnType:
        return "measure" if any(self.forms) or self.implied else "count"

    @classmethod
    def candidates(cls, typed: Typed) -> Iterator[Self]:
        cells = [cell for _, cell in typed]
        parts = [
            (v.unit or "", part) for cell in cells if (v := read_quantity(cell)) and (part := _split(cell))
        ]
        are_identifiers = sum(bool(re.match(r"0\d", cell)) for cell in cells) > (len(cells) >= _ONE_IS_ODD)
        if not parts or are_identifiers or not mostly(cells, read_quantity):
            return
        if 2 * len(bare := [part for part in parts if not part[0]]) > len(parts):
            parts = bare  # "34 years" among bare ages is one more of them.
        forms = {
            unit: list(commonest((before, after) for other, (before, _, after) in parts if other == unit))
            for unit, _ in Counter(unit for unit, _ in parts).most_common()
        }
        numerals = [numeral for _, (_, numeral, _) in parts]
        commas = [(document, cell) for document, cell in typed if re.search(r"\d,\d\d?(?!\d)", cell)]
        point = "," if 3 * len(commas) > len(cells) or any(is_stated(*comma) for comma in commas) else "."
        groups = [m[1] for numeral in numerals if (m := re.search(rf"(?!\{point})([.,' ])\d{{3}}", numeral))]
        places = {len(numeral.partition(point)[2]) for numeral in numerals}
        decimals = places.pop() or None if len(places) == 1 else None
        in_words = 2 * sum(numeral[0].isalpha() for numeral in numerals) > len(numerals)
        style = cls(forms, "", 1, [], False, in_words, commonest(groups or [""]), decimals, point)
        unscaled = style._with_sources(typed, *_usual_sources(typed, 1))
        yield unscaled
        for bound in (0, 1):
            if sum(_is_bound(*one, bound) for one in typed) >= _LEAST_BOUNDS:
                yield replace(unscaled, bound=bound)
        for scale in () if any(forms) else _SCALES:
            if any(usual := _usual_sources(typed, scale)):
                yield replace(style, scale=scale)._with_sources(typed, *usual)

    def _with_sources(self, typed: Typed, sources: list[str], unit: str) -> Self:
        """The style, given the sources and the unit that its typed values usually have in their texts."""
        implied = "" if any(self.forms) else unit
        if wanted := next(filter(None, self.forms), implied):
            # "3 storeys" must not become 3 feet. Ages and sums of money often go without their units.
            sources = [*(source for source in sources if source != "count"), "unit"]
            sources += ["bare"] if wanted == "year" or kind_of(wanted) == "money" else []
        else:
            sources = [*sources, "bare", "count"] + ([] if "count" in sources else ["unit"])
        counts = not wanted and any(value.number == 1 for _, cell in typed if (value := read_quantity(cell)))
        return replace(self, implied=implied, counts=counts, sources=sorted(set(sources)))

    @classmethod
    def default(cls, spec: ColumnSpec) -> Self:
        """A measure or a sum whose unit is not known keeps the text's."""
        has_unit = spec.type in ("measure", "money")
        forms = {_ANY_UNIT if has_unit and not spec.unit else "": ["", ""]}
        return cls(
            forms, "", 1, ["unit"] if has_unit else ["bare", "count"], False, False, "", None, "."
        ).under(spec)

    def under(self, spec: ColumnSpec) -> Self:
        if self.bound is None and (bound := bound_of(spec.question or "")) is not None:
            return replace(self, bound=bound).under(spec)
        if spec.type == "money":
            style = self._with_sources([], [], spec.unit) if spec.unit and not any(self.forms) else self
            is_open = not (spec.unit or style.implied)
            return replace(
                style,
                forms=style.forms | {_ANY_UNIT: ["", ""]} if is_open else style.forms,
                sources=["money"],
            )
        if spec.unit and not any(self.forms):
            return self._with_sources([], self.sources, spec.unit)
        is_count = spec.type == "count" and not (self.implied or any(self.forms))
        return replace(self, counts=True) if is_count else self

    def canonical(self, cell: str) -> str:
        value = read_quantity(cell)
        return (value and self._write((value.number or 0) * self.scale, value.unit)) or cell

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        counts = document.counts if self.counts else {}
        mentions = {at: Mention(self._write(count, None), range(at, at + 1)) for at, count in counts.items()}
        for whole, tokens in document.values:
            value = whole if self.bound is None else _at_bound(whole, self.bound)
            amounts = _amounts(document, value, tokens)
            source = next((source for source in self.sources if source in amounts), None)
            if self.sources == ["money"] and not source:
                continue
            if source in ("identifier", "code"):  # Its zeros stay.
                cell = re.sub(r"\D", "", value.text)
            elif source or value.kind != "time":
                cell = self._write(amounts[source], value.unit) if source else ""
            else:  # Saved columns have never learned to pass over clock times.
                continue
            heads = [at for at in tokens if document.tokens[at].number is not None]
            mentions |= dict.fromkeys(heads or tokens, Mention(cell, tokens))
        return {at: mentions[at] for at in sorted(mentions) if at in document.rows}

    def _write(self, amount: float, unit: str | None) -> str:
        """The amount as a cell, or "" if its unit doesn't convert to the column's."""
        wanted = next(filter(None, self.forms), self.implied)
        if _ANY_UNIT in self.forms and (unit or "") not in self.forms:
            return replace(self, forms={unit or "": ["", f" {unit}" if unit else ""]})._write(amount, unit)
        if unit == "deg" and wanted in ("\u00b0C", "\u00b0F"):
            unit = wanted
        is_converted = bool(unit and wanted and unit not in (wanted, *self.forms))
        if unit and is_converted:
            if (converted := convert(amount, unit, wanted)) is None:
                return ""
            amount, unit = converted, wanted
        before, after = self.forms.get(unit or "") or next(iter(self.forms.values()))
        amount /= self.scale * _scale_of(before, after)
        if is_converted or f"{amount:.10g}" != f"{amount:.12g}":  # As 7 feet 11 in is 7.91666... feet.
            places = max(2 - int(math.log10(abs(amount) or 1)), 0 if is_converted else 2)
            is_close = self.decimals and math.isclose(round(amount, self.decimals), amount, rel_tol=0.05)
            amount = round(amount, self.decimals if is_close else places)
        if self.in_words and amount in NUMBER_NAMES:
            return before + NUMBER_NAMES[amount] + after
        whole, _, fraction = f"{Decimal(f'{abs(amount):.15g}'):,f}".partition(".")
        fraction = fraction.ljust(self.decimals or 0, "0")
        digits = whole.replace(",", self.group) + (fraction and self.point + fraction)
        return ("-" if amount < 0 else "") + before + digits + after


@functools.lru_cache(maxsize=10_000)
def read_quantity(cell: str) -> Value | None:
    """The quantity that a typed cell holds, if at most a word or two follow it, as in "5 workers"."""
    match find_values(re.sub(r"^([\d.,]+)m$", r"\1 m", cell)):  # Alone, "5m" could as well be millions.
        case [value] if value.number is not None and value.kind != "ordinal":
            return value if value.start == 0 and len(cell) - value.end <= _MAX_SUFFIX else None
    return None


def is_stated(document: DocumentFeatures, cell: str) -> bool:
    """Whether the text has the cell's number."""
    numbers = (value.number for value, _ in document.values if value.number is not None)
    typed = read_quantity(cell)
    return typed is not None and any(math.isclose(n, typed.number or 0, abs_tol=0.005) for n in numbers)


def _at_bound(value: Value, bound: int) -> Value:
    """One end of a range. Any other value stays as it is."""
    if value.number is not None:
        return value
    # The tables keep no bounds, and a range's text lacks its "between".
    read = read_value(value.text.replace(" and ", " to ", 1))
    return replace(value, number=read.bounds[bound]) if read and read.bounds else value


def _is_bound(document: DocumentFeatures, cell: str, bound: int) -> bool:
    """Whether the text has the cell's number only as that end of a range."""
    typed, ends = read_quantity(cell), (_at_bound(value, bound).number for value, _ in document.values)
    return bool(typed and typed.number in ends and not is_stated(document, cell))


def _split(cell: str) -> tuple[str, str, str] | None:
    """What stands before a typed cell's one numeral, the numeral, and what stands after it."""
    if digits := _DIGITS.fullmatch(cell):
        return re.sub("[-+\u2212]", "", digits[1]), digits[2], digits[3]
    match [token for token in tokenise(cell) if token.number is not None]:
        case [token] if token.start == 0:
            return "", token.text, cell[token.end :]
    return None


def _scale_of(before: str, after: str) -> float:
    """What 1 stands for in a form: 1e6 between "$" and "m"."""
    value = read_quantity(f"{before}12{after}")
    return value.number / 12 if value and value.number else 1


def _amounts(document: DocumentFeatures, value: Value, tokens: range) -> dict[str, float]:
    """The numbers that a column might take from a value, by their source.

    A quantity has a "unit", or is a "count" before a content word, or is "bare". The other sources are no
    quantities: an "ordinal", an "identifier" of digits, a "code" with letters, and parts of dates and times.
    """
    numbers = [number for at in tokens if (number := document.tokens[at].number) is not None]
    if value.kind == "date":
        iso = resolve_date(value.text, document.date, order=document.date_order) or ""
        parts = re.match(r"(?:(?P<year>\d{4})|-)?(?:-(?P<month>\d\d))?(?:-(?P<day>\d\d))?", iso)
        return {name: int(part) for name, part in parts.groupdict().items() if part} if parts else {}
    if value.kind == "time":
        as_written = {"hour": numbers[0]} if numbers and numbers[0] <= 24 else {}
        return as_written | ({"hour of 24": int(value.time[:2])} if value.time else {})
    if value.kind == "identifier":
        source = "identifier" if value.text.lstrip("# ").isdigit() else "code"
        return {source: numbers[0]} if re.fullmatch(r"\D*\d+\D*", value.text) and numbers else {}
    if value.number is None:
        return {}
    if value.kind == "ordinal" or value.unit:
        sources = ["unit" if value.unit else "ordinal", *["money"] * (value.kind == "money")]
        return dict.fromkeys(sources, value.number)
    following = [token for token in document.tokens[tokens.stop :][:2] if token.text != "-"]
    return {"count" if following and following[0].is_content else "bare": value.number}


def _usual_sources(typed: Typed, scale: float) -> tuple[list[str], str]:
    """The sources, and the unit or "", that too many typed values have in their texts for it to be chance."""
    sources, units = Counter[str](), Counter[str]()
    wanted = [(doc, value.number) for doc, cell in typed if (value := read_quantity(cell)) and value.number]
    for document, number in wanted:
        found = {
            (source, value.unit)
            for value, tokens in document.values
            for source, amount in _amounts(document, value, tokens).items()
            if round(amount / scale, 2) == round(number, 2)
        }
        # A count may happen to equal a day or a size. A 1 is in most texts, as in "Employee #1".
        if ("count", None) in found or (number == 1 and 1 in document.counts.values()):
            sources["count"] += 1
        elif number != 1:
            sources.update({source for source, _ in found})
            units.update(sorted({unit for _, unit in found if unit}))
    least = max(3, len(wanted) / 4)
    unit = next((unit for unit, uses in units.most_common(1) if uses >= max(least, sources["count"])), "")
    part = max(_PARTS, key=sources.__getitem__)  # A column takes one part of a date or a time at most.
    usual = [source for source in (*_WHOLES, part) if sources[source] >= least]
    are_counts = sources["count"] > sources["unit"] + sources["bare"]  # However few are not 0.
    return [*usual, "count"] if are_counts else usual, unit
