"""What a column's typed cells hold, and where each value stands in its text."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from profinder.filling.page import Page, tokens_of
from profinder.filling.styles import Dates, Numbers, Style, commonest

Cell = str | Sequence[Sequence[str]]
"""As it was typed; or its values, each with the ways in which the text spells it."""

CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
}
_SURE_SEPARATORS = r"\s*[;|\n]\s*"
_DOUBTFUL_SEPARATORS = r",\s+(?:and\s+)?|\s+(?:and|&|\+)\s+|\s*/\s*|(?<!\d),"
_MOST_CATEGORIES = 20


class Value(NamedTuple):
    """`places` are runs of tokens."""

    text: str
    places: list[range]


@dataclass(frozen=True)
class Form:
    """
    Attributes:
        style: None for text.
        separator: Between the values of a list, or None where a cell has one.
        stock: Values that are chosen for a document as a whole, as the texts don't spell them out.
        is_closed: Whether there are no others.
        spellings: How the user has typed a text, by its lower case.
    """

    style: Style | None
    separator: str | None
    stock: list[str]
    is_closed: bool
    case: str
    spellings: dict[str, str]

    @property
    def kind(self) -> str:
        if self.is_closed:
            return "category"
        if isinstance(self.style, Numbers):
            return "measure" if any(self.style.forms) else "number"
        return "date" if self.style else "list" if self.separator else "text"

    def spelled(self, text: str) -> str:
        return self.spellings.get(text.lower()) or CASES[self.case](text)


def understand(pages: Sequence[Page], cells: Sequence[Cell]) -> tuple[Form, list[list[Value]]]:
    """The column's form, and each cell's values."""
    separator, parts = _split(pages, cells)
    flat = [(page, value[0]) for page, own in zip(pages, parts, strict=True) for value in own]
    style = _style(flat) if all(isinstance(cell, str) for cell in cells) else None
    found = [[_located(page, value, style) for value in own] for page, own in zip(pages, parts, strict=True)]
    groups: dict[str, list[str]] = {}
    for value in (value for own in found for value in own):
        groups.setdefault(value.text.lower(), []).append(value.text)
    spellings = {key: commonest(own) for key, own in groups.items()}
    found = [[Value(spellings[text.lower()], places) for text, places in own] for own in found]

    values = [value for own in found for value in own]
    uses, absent = Counter(v.text for v in values), Counter(v.text for v in values if not v.places)
    is_few = len(uses) <= _MOST_CATEGORIES and 4 * sum(n == 1 for n in uses.values()) <= len(values)
    is_closed = not style and is_few and 5 * absent.total() > len(values)
    stock = list(uses) if is_closed else [text for text, n in absent.items() if n >= max(2, len(cells) / 50)]
    quotes = [
        (v.text, p.quote(v.places[0])) for p, own in zip(pages, found, strict=True) for v in own if v.places
    ]
    case = max(CASES, key=lambda name: sum(CASES[name](quote) == text for text, quote in quotes))
    return Form(style, separator, stock[:_MOST_CATEGORIES], is_closed, case, spellings), found


def _split(pages: Sequence[Page], cells: Sequence[Cell]) -> tuple[str | None, list[list[Sequence[str]]]]:
    """A comma or an "and" separates only where the whole is not in the text, and the parts are; or where
    each part is typed elsewhere on its own."""
    separators, found = list[str](), list[list[Sequence[str]]]()
    alone = {cell.strip().lower() for cell in cells if isinstance(cell, str)}
    for page, cell in zip(pages, cells, strict=True):
        if not isinstance(cell, str):
            separators.append("; ")
            found.append(list(cell))
            continue
        pattern, parts = _SURE_SEPARATORS, re.split(_DOUBTFUL_SEPARATORS, cell.strip())
        if parts[1:] and not re.search(rf"{pattern}|^[^a-zA-Z]*$|\d, \d{{4}}", cell.strip()):
            is_list = all(part.lower() in alone for part in parts) or (
                not places_of(page, cell, loosely=False) and all(places_of(page, part) for part in parts)
            )
            pattern = _DOUBTFUL_SEPARATORS if is_list else pattern
        found.append([[" ".join(part.split())] for part in re.split(pattern, cell) if part.strip()])
        separators += re.findall(pattern, cell.strip())[: len(found[-1]) - 1]
    return commonest(separators) if separators else None, found


def _style(typed: Sequence[tuple[Page, str]]) -> Style | None:
    """Measures that are copied from their texts in all their variety are text."""
    if not (style := Dates.of(typed) or Numbers.of(typed)):
        return None
    copied = sum(value.lower() in " ".join(page.text.lower().split()) for page, value in typed)
    is_even = all(style.canonical(value) == value and re.search(r"\d", value) for _, value in typed)
    has_words = 2 * sum(bool(re.search(r"\d.*[^\W\d]", value)) for _, value in typed) > len(typed)
    return None if has_words and copied >= 0.9 * len(typed) and not is_even else style


def _located(page: Page, spellings: Sequence[str], style: Style | None) -> Value:
    if style is None:
        return Value(spellings[0], [place for own in spellings for place in places_of(page, own)])
    text = style.canonical(spellings[0])
    return Value(text, [range(at, at + 1) for at, own in style.readings(page).items() if own.value == text])


def places_of(page: Page, text: str, *, loosely: bool = True) -> list[range]:
    """Wherever its words stand in a row, whatever their case, their endings and the punctuation. Failing
    that, and `loosely`, wherever the longest run of at least half its content words does."""
    wanted = [token for token in tokens_of(text) if token.is_word]
    words = [at for at, token in enumerate(page.tokens) if token.is_word]
    stems, needed = [page.tokens[at].stem for at in words], sum(token.is_content for token in wanted)
    for size in range(len(wanted), 0 if loosely else max(len(wanted) - 1, 0), -1):
        runs = (wanted[first : first + size] for first in range(len(wanted) - size + 1))
        keys = [
            [own.stem for own in run] for run in runs if 2 * sum(t.is_content for t in run) >= max(needed, 1)
        ]
        found = [
            range(words[at], words[at + size - 1] + 1)
            for key in keys
            for at, stem in enumerate(stems)
            if stem == key[0] and stems[at : at + size] == key
        ]
        if found := [own for own in found if any(at in page.rows for at in own)]:
            return found
    return []
