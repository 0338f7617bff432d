"""Tells a guess that was edited from one that a spreadsheet or pandas only saved in another form.

A single cell can't show which happened: 2 may be a correction of 1.5, or 1.5 with no decimals. But a format
covers a whole column, and an edit doesn't. So a form is taken for a format only if no guess has escaped it.
"""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product
from typing import Literal, NamedTuple

from profinder.readers.table import storable
from profinder.text.english.values import read_value, resolve_date

Verdict = Literal["unchanged", "unclear", "edited"]
_LEAST_CELLS = 3  # Fewer may have been edited alike.
_NUMBER = re.compile(
    r"(?P<before>[^\d.,]*)(?P<digits>\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d{1,3})?(?P<after>\D*)"
)
_MIDNIGHT = re.compile(r"(?i)[ T](0?0:00(:00)?|12:00(:00)? ?am)$")
_READ_AS_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"}  # By pandas' `read_csv`.
_LONG_NUMBER = 10**11  # From here on, Excel saves a number with an exponent.


class _Form(NamedTuple):
    """One way to write a guess, once it is read as a number, a date in some order, or a time."""

    reading: str
    shape: tuple[object, ...]


class _Number(NamedTuple):
    value: Decimal
    shapes: list[tuple[object, ...]]
    has_words: bool


def plain_form(cell: str) -> str:
    """The cell without the differences that mean nothing, and that any program may make in saving it."""
    cell = _MIDNIGHT.sub("", " ".join(storable(cell).split())) or cell
    if re.fullmatch(r"-?\d+\.\d+", cell):
        return cell.rstrip("0").rstrip(".")
    return cell.lower() if cell.lower() in ("true", "false") else cell


def verdicts(pairs: Mapping[int, tuple[str, str]], *, is_workbook: bool) -> dict[int, Verdict]:
    """What became of each guess of one column, given each row's guess and its cell as it is now."""
    changed = {at: pair for at, pair in pairs.items() if plain_form(pair[0]) != plain_form(pair[1])}
    forms = {at: _forms(*pair, is_workbook) for at, pair in changed.items()}
    found: dict[int, Verdict] = {at: "edited" if at in changed else "unchanged" for at in pairs}
    if not (uses := Counter(form for of_cell in forms.values() for form in of_cell)):
        return found
    same = Counter(pair for at, pair in pairs.items() if at not in changed)
    kept = [(_forms(*pair, is_workbook), n) for pair, n in same.items()]
    escaped = {
        form: sum(n for its, n in kept if form not in its and any(form.reading == f.reading for f in its))
        for form in uses
    }
    for at, of_cell in forms.items():
        for form, is_likely in of_cell.items():
            is_common = uses[form] >= _LEAST_CELLS
            if is_likely and is_common and not escaped[form]:
                found[at] = "unchanged"
                break
            if uses[form] > escaped[form] and (is_likely or is_common):
                found[at] = "unclear"
    return found


def _forms(guess: str, cell: str, is_workbook: bool) -> dict[_Form, bool]:
    """The forms in which the guess would be this cell, each with whether programs are likely to give it."""
    if guess in _READ_AS_MISSING:
        return {_Form("missing", (cell,)): not is_workbook} if cell in ("", guess) else {}
    guess, cell = _MIDNIGHT.sub("", guess), _MIDNIGHT.sub("", " ".join(cell.split()))
    forms = dict.fromkeys([*_date_forms(guess, cell), *_time_forms(guess, cell)], True)
    if (ours := next(_numbers(guess), None)) and not ours.has_words:
        reading = "long number" if abs(ours.value) >= _LONG_NUMBER else "number"
        for theirs in _numbers(cell):
            half_step = Decimal(5).scaleb(int(theirs.value.as_tuple().exponent) - 1)
            if (error := abs(ours.value - theirs.value)) <= half_step:
                # A workbook keeps a number whole, however it shows it.
                is_likely = not theirs.has_words and not (error and is_workbook)
                forms |= {_Form(reading, s): is_likely for s in theirs.shapes if not (error and s[0] is None)}
    return forms


def _numbers(cell: str) -> Iterator[_Number]:
    """The cell as a number with a decimal point, and as one with a comma. A shape opens with its decimals."""
    if not (found := _NUMBER.fullmatch(cell)):
        return
    before, after = (re.sub(r"[-\u2212() ]", "", found[side]) for side in ("before", "after"))
    sign = "-" if re.search(r"[-\u2212(]", found["before"]) else ""
    for point in ".,":
        whole, _, decimals = found["digits"].partition(point)
        grouped = re.fullmatch(r"\d+|[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*", whole)
        if grouped and (decimals.isdigit() or not decimals):
            whole = re.sub(r"\D", "", whole)
            value = Decimal(f"{sign}{whole}.{decimals}{found['exponent'] or ''}")
            shapes = product(
                [len(decimals), None, *(["exponent"] if found["exponent"] else [])],
                [(before, after, point, bool(found["exponent"]))],
                [grouped[1] or ""] if len(whole) > 3 else ["", *".,' "],
                [len(whole)]
                if re.match(r"0\d", whole)
                else range(len(whole) + 1),  # The width it is padded to.
            )
            has_words = bool(re.search(r"[^\W\d]", before + after))
            yield _Number(value.scaleb(-2) if "%" in after else value, list(shapes), has_words)


def _date_forms(guess: str, cell: str) -> Iterator[_Form]:
    """Each way to take the cell's numbers and words for parts of the guessed date."""
    parts, marks = re.findall(r"\d+|[^\W\d]+", cell.lower()), re.sub(r"\w", "", cell)
    if not 1 < len(parts) < 5:
        return
    for order in ("DMY", "MDY"):
        iso = resolve_date(re.sub(r"^(\d\d?)-(\d\d?)$", r"\1/\2", guess), order=order)
        if not (date := re.fullmatch(r"(\d{4}|-)-(\d\d)(?:-(\d\d))?", iso or "")):
            continue
        for fields in product(*(_fields(part, date[1], int(date[2]), int(date[3] or 1)) for part in parts)):
            # With its day and its month swapped, a date in digits was corrected.
            in_order = "".join(field[0] for field in fields).upper()
            is_swapped = re.match(r"\d\d?\W\d", guess) and "month" in fields and in_order[:2] == order[1::-1]
            if len(set(in_order)) == len(fields) and not is_swapped and in_order != "YDM":
                yield _Form(order, (fields, marks))


def _fields(part: str, year: str, month: int, day: int) -> list[str]:
    """The parts of a date that this number or word may be. A year of "-" is unknown."""
    if part.isdecimal():
        fits = {
            "day": len(part) < 3 and int(part) == day,
            "month": len(part) < 3 and int(part) == month,
            f"year of {len(part)} digits": len(part) in (2, 4) and (year == "-" or year.endswith(part)),
        }
        return [field for field in fits if fits[field]]
    names = [name.lower() for name in calendar.month_abbr]
    if part[:3] in names:
        return ["month's name"] if part[:3] == names[month] else []
    return ["month's name", "weekday"]  # In any language.


def _time_forms(guess: str, cell: str) -> Iterator[_Form]:
    ours, theirs = (value and value.time for value in map(read_value, (guess, cell)))
    if ours and theirs and ours[:5] == theirs[:5]:
        yield _Form("time", (cell.count(":"), bool(re.search("(?i)[ap]", cell))))
