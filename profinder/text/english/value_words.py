"""Makes one word of each date, age, sum of money, measure and number, for the rules that read the tree."""

from profinder.text.clause import Value
from profinder.text.english import values
from profinder.text.english.argument_values import DocumentValues
from profinder.text.english.lexicon import words
from profinder.text.english.tree import NOMINAL, Tree, Word

_NOT_A_DATES_HEAD = words("last next this of the ago")
_LOOSE = ("punct", "conj", "cc")
_SEVERAL = 2  # What a range or "dozens" counts as, where rules ask whether there is more than one.


def mark_values(tree: Tree, found: DocumentValues) -> None:
    for value in found.found:
        tokens = found.tokens(value)
        group = [word for word in tokens if word.sentence == tokens[0].sentence and not word.text.isspace()]
        if group[1:] and group[-1].text == ".":
            group.pop()
        if group and not any(word.value or word.merged_into for word in group):
            _mark_value(tree, value, group)


def _mark_value(tree: Tree, value: values.Value, group: list[Word]) -> None:
    number = _SEVERAL if value.number is None else value.number
    match value.kind:
        case "time":
            _mark(group, group[0], "time", Value(), "o'clock")
        case "date":
            names = [word for word in group if word.text[0].isalpha() and word.lower not in _NOT_A_DATES_HEAD]
            _mark(
                group, (names or group)[-1 if group[-1].lower == "ago" else 0], "time", Value(date=value.text)
            )
        case "age" if value.number is not None and value.text[-1] not in "mfMF":  # "45 YOM" is a person.
            _mark([*_age_words(tree, group[0]), *group], group[0], "age", Value(number, "year"), "age")
        case "identifier" if len(group) == 1 and group[0].text.isdecimal():
            _mark(group, group[0], "number", Value(1))
        case "number" if value.text.lower() != "one" or (group[0].pos == "NUM" and not group[0].has("det")):
            _mark(group, group[-1], "number", Value(number))
        case "money" | "percentage" | "measure" | "duration":
            is_signed = (
                not (group[-1].text.isalpha() and group[0].text[0].isalnum()) or group[0].text.isupper()
            )
            main = next(
                (w for w in group if is_signed and w.text[-1].isdigit()), group[-1]
            )  # A sign is no head.
            lemma = {"percentage": "percent", "money": "money" * is_signed}.get(value.kind)
            kind = "time" if value.kind == "duration" else "number"
            _mark(
                group,
                main,
                kind,
                Value(number, value.unit or "?"),
                lemma or (None if main.text.isalpha() else value.unit),
            )


def _age_words(tree: Tree, first: Word) -> list[Word]:
    """The "aged" or the "age of" before an age."""
    before = [word for word in tree.tokens[max(first.i - 2, 0) : first.i] if word.sentence == first.sentence]
    for start in range(len(before)):
        is_free = not any(word.value or word.merged_into for word in before[start:])
        if is_free and " ".join(word.lower for word in before[start:]) in ("age", "aged", "age of", "age :"):
            return before[start:]
    return []


def _mark(group: list[Word], main: Word, kind: str, value: Value, lemma: str | None = None) -> None:
    links = [(word.head, word.dep) for word in group if word.head not in group and word.dep not in _LOOSE]
    if group[1:]:
        main.absorb(group)
    if main.dep in _LOOSE and links:  # The parser cut the value in two.
        main.attach(*links[0])
    elif main.dep == "punct":  # It took the value for a mark.
        main.dep = "nummod" if main.head.pos in NOMINAL else "npadvmod"
    main.value, main.kind, main.ent = value, kind, ""
    is_count = kind == "number" and not value.unit
    main.retag("NUM" if is_count else "NOUN", "CD" if is_count else "NN", lemma)
