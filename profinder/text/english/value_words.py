"""Makes one word of each date, age, sum of money, measure and number, for the rules that read the tree.

The lemmas and types that models see come from here, so it must not change. Its values are rough, and only
guide those rules: the tables' come from `values`.
"""

import re
from bisect import bisect_left, bisect_right

from profinder.text.clause import Value
from profinder.text.english import numbers
from profinder.text.english.dates import CLOCK, DATE
from profinder.text.english.lexicon import words
from profinder.text.english.numbers import CURRENCY, NUMBER
from profinder.text.english.tree import Tree, Word

_PERIOD = "year|yr|month|week|day"
_AGE = re.compile(
    rf"(?P<n>{NUMBER})(?:[ -]*(?:{_PERIOD})s?(?:[ -]+olds?| of age)|[ -]?y[/.]?o)\b"
    rf"|\b(?:aged?|age of):? (?P<stated>{NUMBER})(?: (?:{_PERIOD})s?)?\b(?! ?(?:and|to|-) ?\d)",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    rf"(?:(?P<sign>{CURRENCY}) ?|(?<![\w.,/]))(?P<n>{NUMBER})"
    r"(?:(?P<gap>[ -]?)(?P<unit>%|per ?cent\b|\u00b0 ?[CF]\b|[^\W\d]+(?:/[^\W\d]+\d?)*\b))?",
    re.IGNORECASE,
)
_BEFORE_A_DATE = words(
    "in on since until till by from of to for during before after through early late mid between"
)
_VAGUE = words("dozens hundreds thousands millions billions")


class _Marker:
    def __init__(self, tree: Tree) -> None:
        self.tree, self._starts = tree, [word.span[0] for word in tree.tokens]

    def covered(self, start: int, end: int) -> list[Word]:
        """The tokens at these offsets, up to their sentence's end. There are none if any is in a value."""
        found = self.tree.tokens[
            max(bisect_right(self._starts, start) - 1, 0) : bisect_left(self._starts, end)
        ]
        found = [word for word in found if word.sentence == found[0].sentence]
        return [] if any(word.value or word.merged_into for word in found) else found

    def mark(self, group: list[Word], main: Word, kind: str, value: Value, lemma: str | None = None) -> None:
        if group[1:]:
            main.absorb(group)
        main.value, main.kind, main.ent = value, kind, ""
        is_count = kind == "number" and not value.unit
        main.retag("NUM" if is_count else "NOUN", "CD" if is_count else "NN", lemma)


def mark_values(tree: Tree) -> None:
    marker = _Marker(tree)
    _ages(marker)
    for match in CLOCK.finditer(tree.text):
        if group := marker.covered(*match.span()):
            marker.mark(group, group[0], "time", Value(), "o'clock")
    _dates(marker)
    _quantities(marker)
    for word in tree.tokens:
        if word.lower in _VAGUE and not word.merged_into:
            marker.mark([word], word, "number", Value(numbers.number(word.lower)))


def _ages(marker: _Marker) -> None:
    if not re.search(r"(?i)old|age|\d ?y", marker.tree.text):
        return
    for match in _AGE.finditer(marker.tree.text):
        amount = numbers.number(match["n"] or match["stated"])
        if amount is not None and (group := marker.covered(*match.span())):
            marker.mark(group, group[0] if match["n"] else group[-1], "age", Value(amount, "year"), "age")


def _dates(marker: _Marker) -> None:
    for match in DATE.finditer(marker.tree.text):
        if not (group := marker.covered(*match.span())):
            continue
        first, before = group[0], marker.tree.beside(group[0], -1)
        is_governed = bool(before and before.lower in _BEFORE_A_DATE)
        if match["year"] and (first.head.is_plural and first.dep == "nummod" and first.ent != "DATE"):
            continue
        if (match["month"] or match["year"]) and (
            first.pos in ("VERB", "AUX") or not (is_governed or first.ent == "DATE")
        ):
            continue
        if first.lower == "may" and first.pos == "AUX" and not is_governed:
            continue
        if group[-1].text == "." and group[1:]:
            group.pop()
        names = [
            word
            for word in group
            if word.text[0].isalpha() and word.lower not in ("last", "next", "this", "of", "the", "ago")
        ]
        main = (names or group)[-1 if match[0].lower().endswith("ago") else 0]
        marker.mark(group, main, "time", Value(date=match[0]))


def _quantities(marker: _Marker) -> None:
    at = 0
    while match := _QUANTITY.search(marker.tree.text, at):
        unit, end, kind, amount = match["unit"] or "", match.end("n"), "number", numbers.number(match["n"])
        if match["sign"]:
            scale = unit if unit.lower() in ("k", "m", "b") and not match["gap"] else ""
            symbol, end = match["sign"], end + len(scale)
        elif symbol := numbers.currency(unit) or "":
            end = match.end()
        elif unit == "s" and not match["gap"] and match["n"].endswith("0"):  # "In his 40s".
            amount = None
        elif found := unit and numbers.unit(unit.replace("\u00b0 ", "\u00b0")):
            symbol, end, kind = found[0], match.end(), "time" if found[1] else kind
        elif unit and not match["gap"]:  # "3rd", "5G".
            amount = None
        at = end
        if amount is None or not (group := marker.covered(match.start(), end)):
            continue
        if not symbol and match["n"].lower() == "one" and (group[0].pos != "NUM" or group[0].has("det")):
            continue
        main = group[-1]
        if match["sign"] or unit == "%":  # A sign makes a poor head.
            main = next((word for word in group if word.text[-1].isdigit()), main)
        lemma = "percent" if symbol == "%" else "money" if match["sign"] else None if group[1:] else symbol
        marker.mark(group, main, kind, Value(amount, symbol or None), lemma)
