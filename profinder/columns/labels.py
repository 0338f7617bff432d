"""Whether a column is a category, and its labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import permutations

from profinder.columns.cell_format import SEPARATORS, CellFormat, TypedValue, find_text, usual_spellings
from profinder.columns.documents import DocumentFeatures
from profinder.columns.style import commonest
from profinder.readers.column_spec import MOST_LABELS, ColumnSpec
from profinder.text.english.questions import NO, YES, opposite
from profinder.text.english.tokens import LOOSE_SEPARATORS

_FEW_LABELS = 20


def are_yes_no(labels: Sequence[str]) -> bool:
    """Whether they are words for yes and no, but for a rare "maybe". A 0 and a 1 alone may be counts."""
    answers = [label.lower() for label in labels if label.lower() in YES | NO]
    lowered = set(answers)
    return len(answers) >= 0.9 * len(labels) and not lowered <= {"0", "1"} and lowered != {"f"}


def opposite_labels(labels: Collection[str]) -> list[str]:
    """The two labels, the plain one first, if one is the other's denial: "fatal" and "non-fatal"."""
    for one, other in permutations(labels) if len(labels) == 2 else ():
        if re.fullmatch(rf"(no[nt]?|un)[-_ ]?{re.escape(_key(one))}", _key(other)):
            return [one, other]
    return []


def are_labels(documents: Sequence[DocumentFeatures], cells: Sequence[str]) -> bool:
    """Whether typed texts are labels: they recur, and their documents often word them otherwise."""
    values = [(doc, v) for doc, cell in zip(documents, _split(cells, True), strict=True) for v in cell]
    uses = Counter(value.lower() for _, value in values)
    once = sum(n == 1 for n in uses.values()) / max(len(values), 1)
    absent = sum(not find_text(*pair, partly=False) for pair in values) / max(len(values), 1)
    if len(uses) <= _FEW_LABELS and once <= 0.25:
        return absent > 0.2
    return len(uses) <= MOST_LABELS and once <= 0.75 and absent > 0.7


def read_labels(cells: Sequence[str], spec: ColumnSpec) -> tuple[CellFormat, list[list[TypedValue]]]:
    """A category's format, and each cell's labels. Its `stock` has the codebook's and the typed ones.

    A column of yes or no has yes first. If its blank cells stand for no, it has nothing else.
    """
    listed = {_key(label): label for label in opposite_labels(spec.labels) or spec.labels}
    whole = [cell for cell in cells if _key(cell) not in listed]
    is_many = spec.many or (not listed and any(len(parts) > 1 for parts in _split(whole, True)))
    split = [
        [cell] if _key(cell) in listed else parts
        for cell, parts in zip(cells, _split(cells, is_many, listed), strict=True)
    ]
    spellings = listed | usual_spellings((label for labels in split for label in labels), _key)
    if spec.type == "yes_no":
        yes, no = ([v for key, v in spellings.items() if key in side] for side in (YES, NO))
        pair = [*yes, opposite(no[0]) if no else "yes"][:1]
        pair += no[:1] or ([] if "" in cells else [opposite(pair[0])])
        spellings = {key: pair[key in NO] if key in YES | NO else v for key, v in spellings.items()}
        spellings = {_key(label): label for label in pair} | spellings
    separators = [found for cell in whole for found in re.findall(SEPARATORS, cell)]
    separator = commonest(separators or ["; "]) if is_many else None
    format = CellFormat(None, separator, list(dict.fromkeys(spellings.values())), True, "as written", {})
    return format, [[TypedValue(spellings[_key(label)], []) for label in labels] for labels in split]


def _split(
    cells: Sequence[str], is_many: bool, listed: Sequence[str] | dict[str, str] = ()
) -> list[list[str]]:
    """Each cell's labels. A comma or an "and" separates only labels that also stand on their own."""
    parts = [re.split(SEPARATORS, cell) if is_many else [cell] for cell in cells]
    known = {*listed, *(_key(part) for of_cell in parts for part in of_cell)}

    def loosely(part: str) -> list[str]:
        pieces = re.split(LOOSE_SEPARATORS, part)
        return pieces if is_many and all(_key(piece) in known for piece in pieces) else [part]

    return [
        [" ".join(label.split()) for part in of_cell for label in loosely(part) if label] for of_cell in parts
    ]


def _key(label: str) -> str:
    """What is the same in all the ways to type a label."""
    return unicodedata.normalize("NFKC", label).lower().rstrip(". ") or label
