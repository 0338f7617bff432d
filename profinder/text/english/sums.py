"""Lists of people that add up to one count, as "two nurses, a porter and four patients" do to seven."""

import re
from collections.abc import Iterator, Sequence

from profinder.text.english.asked import is_plural, singular, sort_of
from profinder.text.english.lexicon import words
from profinder.text.english.tokens import Token

_ONE = words("a an the his her their another")
_BE = words("was were is are has have had")
# A letter stands for each token: a number, a word for one, a person, people, another word, a comma, "and".
_ITEM = r"(?:o?n(?:w|[pP](?=[pP])){0,2}[pP]|o(?:n-w-w)?w{0,2}p)"
_ITEMS, _LIST = re.compile(_ITEM), re.compile(rf"{_ITEM}(?:,{_ITEM})*,?&{_ITEM}(?![pP])")


def sums(tokens: Sequence[Token]) -> Iterator[tuple[range, float]]:
    """Each list's tokens and its total. The parser often breaks such a list up, so this goes by its words."""
    letters = "".join(map(_letter, tokens))
    for found in _LIST.finditer(letters):
        before, after = (
            tokens[at].text.lower() if 0 <= at < len(tokens) else ""
            for at in (found.start() - 1, found.end())
        )
        if before.endswith(("ed", "ing")) and (after in _BE or after.endswith("ed")):
            continue  # As in "killed two men and a woman was hurt".
        counts = (
            re.match("o?n(?!-)", letters[item.start() :]) and item.start() + (item[0][0] == "o")
            for item in _ITEMS.finditer(letters, *found.span())
        )
        yield range(*found.span()), sum(1 if at is None else tokens[at].number or 0 for at in counts)


def _letter(token: Token) -> str:
    word = token.text.lower()
    if token.number is not None:
        return "n"
    if (noun := singular(word)) and token.is_content and sort_of(noun) == "actor":
        return "P" if is_plural(word) else "p"
    is_modifier = (token.is_content and not word.endswith("ed")) or word == "other"
    return "o" if word in _ONE else "w" if is_modifier else {",": ",", "and": "&", "-": "-"}.get(word, ".")
