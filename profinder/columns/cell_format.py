"""What a column's typed cells hold, and where each value stands in its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from profinder.columns.dates import Dates, Times
from profinder.columns.documents import DocumentFeatures, Mention
from profinder.columns.numbers import Numbers, is_stated
from profinder.columns.quality import is_zero
from profinder.columns.style import Style, Typed, commonest
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english.names import has_legal_form
from profinder.text.english.tokens import LOOSE_SEPARATORS, tokenise

TypedCell = str | Sequence[Sequence[str]]
"""A cell as it was typed; or its values, each with the ways in which the text spells it."""

STYLES: dict[str, type[Style]] = {"Dates": Dates, "Times": Times, "Numbers": Numbers}
_CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"(?<![\w'\u2019])\w", lambda letter: letter[0].upper(), text),
}
_STYLES_OF_TYPE: dict[str, Sequence[type[Style]]] = {
    "count": [Numbers], "measure": [Numbers], "money": [Numbers], "date": [Dates], "time": [Times],
}  # fmt: skip
SEPARATORS = r"\s*[;|\n]\s*"
# What may be filled in though the text doesn't spell it out. A date or a size would be invented.
_STOCK = re.compile(r"1|\D+")


class TypedValue(NamedTuple):
    """One value of a typed cell, and the runs of tokens that state it."""

    text: str
    places: list[range]


@dataclass(frozen=True)
class CellFormat:
    """How a column's cells are written.

    Attributes:
        style: None for text.
        separator: What stands between the values of a list, or None where a cell has one value.
        stock: Values that are chosen for a document as a whole, as the texts don't spell them out.
        is_closed: Whether the column has only stock values.
        spellings: How the user has typed a text, by its lower case.
        zero: What the user types where a text doesn't state a count, if that is a 0 and not a blank.
        is_name: Whether its texts are whole names.
    """

    style: Style | None
    separator: str | None
    stock: list[str]
    is_closed: bool
    case: str
    spellings: dict[str, str]
    zero: str | None = None
    is_name: bool = False

    @property
    def type(self) -> ColumnType:
        return (
            "category"
            if self.is_closed
            else self.style.kind
            if self.style
            else "name"
            if self.is_name
            else "text"
        )

    def spell(self, document: DocumentFeatures, tokens: range) -> str:
        return self.spellings.get(document.quote(tokens).lower()) or _in_case(self.case, document, tokens)

    def mentions(self, document: DocumentFeatures) -> dict[int, Mention]:
        """The document's numbers, dates or times, by the tokens that lead to them. Text has none."""
        return self.style.mentions(document) if self.style else {}

    def options_of(self, document: DocumentFeatures, value: TypedValue) -> list[int]:
        """The options that give a typed value, numbered as the candidates and then the stock values."""
        places = () if self.is_closed else value.places
        words = {document.rows[at] for place in places for at in place if at in document.rows}
        stock = [len(document.candidates) + at for at, text in enumerate(self.stock) if text == value.text]
        return [*sorted(words), *stock]


def read_cells(
    documents: Sequence[DocumentFeatures], cells: Sequence[TypedCell], spec: ColumnSpec
) -> tuple[CellFormat, list[list[TypedValue]]]:
    """The format of a column of values, and each cell's values. The cells decide what `spec` leaves open."""
    separator, split = _split_cells(documents, cells, spec)
    rows = list(zip(documents, split, strict=True))
    is_typed = all(isinstance(cell, str) for cell in cells)
    style = (
        _infer_style([(doc, value[0]) for doc, cell in rows for value in cell], spec) if is_typed else None
    )
    located = [[locate(document, value, style) for value in cell] for document, cell in rows]
    spellings = usual_spellings(text for cell in located for text, _ in cell)
    located = [[TypedValue(spellings[text.lower()], places) for text, places in cell] for cell in located]

    values = [(doc, value) for doc, cell in zip(documents, located, strict=True) for value in cell]
    absent, least = Counter(v.text for _, v in values if not v.places), max(2, len(cells) / 50)
    zero = next(
        (text for text, n in absent.items() if style and is_zero(text) and n > list(cells).count("")), None
    )
    stock = [text for text, n in absent.items() if style and n >= least and _STOCK.fullmatch(text)]
    found = [(document, value) for document, value in values if value.places]
    case = max(_CASES, key=lambda name: sum(_in_case(name, doc, v.places[0]) == v.text for doc, v in found))
    return CellFormat(
        style,
        separator or ("; " if spec.many else None),
        stock,
        False,
        case,
        spellings,
        zero,
        spec.type == "name",
    ), located


def _in_case(case: str, document: DocumentFeatures, tokens: range) -> str:
    """In title case an acronym keeps its capitals, unless all the words around it have them too."""
    quote, sentence = document.quote(tokens), document.quote(document.sentences[tokens.start])
    return _CASES[case](quote.lower() if case == "title" and sentence.isupper() else quote)


def usual_spellings(texts: Iterable[str], key: Callable[[str], str] = str.lower) -> dict[str, str]:
    """The commonest spelling of each text, by its key."""
    variants = defaultdict(list)
    for text in texts:
        variants[key(text)].append(text)
    return {name: commonest(alike) for name, alike in variants.items()}


def _split_cells(
    documents: Sequence[DocumentFeatures], cells: Sequence[TypedCell], spec: ColumnSpec
) -> tuple[str | None, list[list[Sequence[str]]]]:
    """The column's separator, and each cell's values with their spellings.

    A comma or an "and" separates only where the whole is not in the text, and the parts are; or where each
    part is typed elsewhere on its own. No comma does in a column whose values often have one in their texts,
    as "Sitka, AK" has, or that says where. Nor does one before a firm's legal form. A column's only
    line break may just wrap a long value, so it separates only parts that are in the text.
    """
    separators, split = list[str](), list[list[Sequence[str]]]()
    whole_cells = {cell.strip().lower() for cell in cells if isinstance(cell, str)}
    quoted = [
        bool(find_text(document, cell, partly=False))
        for document, cell in zip(documents, cells, strict=True)
        if isinstance(cell, str) and re.search(r"\D, ", cell) and not re.search(r" (and|&) ", cell)
    ]
    is_where = (spec.question or "").lower().startswith("where")
    has_commas = not spec.many and (is_where or sum(quoted) >= max(2, len(quoted) / 5))
    for document, cell in zip(documents, cells, strict=True):
        if not isinstance(cell, str):
            separators.append("; ")
            split.append(list(cell))
            continue
        pattern, parts = SEPARATORS, re.split(LOOSE_SEPARATORS, cell.strip())
        if parts[1:] and not re.search(rf"{pattern}|^[^a-zA-Z]*$|\d, \d{{4}}", cell.strip()):
            is_list = all(part.lower() in whole_cells for part in parts) or (
                not find_text(document, cell, partly=False) and all(find_text(document, p) for p in parts)
            )
            is_one = (has_commas and "," in cell) or (len(parts) == 2 and has_legal_form(f"firm {parts[1]}"))
            pattern = LOOSE_SEPARATORS if is_list and not is_one else pattern
        elif re.fullmatch(r"\d+(, ?\d+)+", cell.strip()) and not is_stated(document, cell):
            pattern = ", ?" if all(is_stated(document, part.strip()) for part in cell.split(",")) else pattern
        split.append([[" ".join(part.split())] for part in re.split(pattern, cell) if part.strip()])
        separators += re.findall(pattern, cell.strip())[: len(split[-1]) - 1]
    lists = [at for at, values in enumerate(split) if values[1:]]
    if len(lists) == 1 and separators == ["\n"] and not spec.many:
        [at] = lists
        if not all(find_text(documents[at], part) for [part] in split[at]):
            split[at], separators = [[" ".join(str(cells[at]).split())]], []
    return commonest(separators) if separators else None, split


def _infer_style(typed: Typed, spec: ColumnSpec) -> Style | None:
    """The style under which the most typed values are in their texts, or None for a column of text.

    Measures and dates that are copied from their texts in all their variety are text too.
    """
    kinds = _STYLES_OF_TYPE.get(spec.type or "", ()) if spec.type else list(STYLES.values())
    styles = [style for kind in kinds if typed for style in kind.candidates(typed)]
    if not styles:
        return kinds[0].default(spec) if spec.type and kinds else None
    style = max(styles, key=lambda style: sum(bool(locate(doc, [cell], style).places) for doc, cell in typed))
    if spec.type:
        return style.under(spec)
    copied = sum(value.lower() in " ".join(document.text.lower().split()) for document, value in typed)
    is_uniform = all(style.canonical(value) == value and re.search(r"\d", value) for _, value in typed)
    has_words = 2 * sum(bool(re.search(r"\d.*[^\W\d]", value)) for _, value in typed) > len(typed)
    return None if has_words and copied >= 0.9 * len(typed) and not is_uniform else style


def locate(document: DocumentFeatures, spellings: Sequence[str], style: Style | None) -> TypedValue:
    if style is None:
        return TypedValue(spellings[0], [place for text in spellings for place in find_text(document, text)])
    text, mentions = style.canonical(spellings[0]), style.mentions(document)
    return TypedValue(text, [range(at, at + 1) for at in mentions if mentions[at].cell == text])


def find_text(document: DocumentFeatures, text: str, *, partly: bool = True) -> list[range]:
    """The runs of tokens with the text's words, whatever their case, their endings and the punctuation.

    Failing that, and if `partly`, those with the longest run of at least half its content words.
    """
    wanted = [token for token in tokenise(text) if token.is_word]
    words = [at for at, token in enumerate(document.tokens) if token.is_word]
    stems, least = [document.tokens[at].stem for at in words], max(sum(t.is_content for t in wanted), 1) / 2
    for size in range(len(wanted), 0 if partly else max(len(wanted) - 1, 0), -1):
        runs = (wanted[first : first + size] for first in range(len(wanted) - size + 1))
        keys = [[t.stem for t in run] for run in runs if sum(t.is_content for t in run) >= least]
        places = [
            range(words[at], words[at + size - 1] + 1)
            for key in keys
            for at, stem in enumerate(stems)
            if stem == key[0] and stems[at : at + size] == key
        ]
        places = [place for place in places if size == len(wanted) or not _only_modifies(document, place)]
        if places := [place for place in places if any(at in document.rows for at in place)]:
            return places
    return []


def _only_modifies(document: DocumentFeatures, place: range) -> bool:
    """Whether it is a common word before a noun. "Health records" don't mention Mercy Health."""
    following = place.stop in document.rows and place.stop not in document.verbs
    return len(place) == 1 and following and place.start not in document.names
