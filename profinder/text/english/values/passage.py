"""A text in the form that the patterns match, and the words around a place in it."""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterable

from profinder.text.english.lexicon import entry, stem, words

_PLAIN_MARKS = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2212\u2018\u2019\u2032\u201c\u201d\u2033\u2044\u00ba\u02da\u00d7\u03bc\u0130",
    "-----'''\"\"\"/\u00b0\u00b0x\u00b5I",
)
_LONG_DASH = re.compile(r"(?<=\d)\u2014(?=[$£€]?\d)")
_ODD_SPACE = re.compile(r"\s(?:\s+|(?<! ))")
_LAST_WORD = re.compile(r"([a-z]+)\.?[ -]?$")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_NEXT_WORDS = re.compile(r"(?: (?:[a-z]\.){2}| [a-z-]+){1,3}")
_SENTENCE_END = re.compile(r"[.!?;] (?!\d)|\n")
_IRREGULAR_PLURALS = words("people men women children police staff personnel crew cattle sheep aircraft")
_NOT_PLURALS = words("was has his its this does plus thus gas says towards perhaps always bus series")
_COUNTED = words("of more other dead injured missing killed wounded hurt head fish deer")
FUNCTION_WORDS = words("""
    the a an of on in at to from and or by for with near into over under about around than as but after
    before when while that which who he she it they we is are was were be been has have had vs some only
    between per""")


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, which prefers the longest."""
    return "(?:{})".format("|".join(map(re.escape, sorted(phrases, key=lambda text: (-len(text), text)))))


@functools.cache
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})\Z")


@functools.cache
def _opening(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?!(?<=[a-z])[a-z])")


class Passage:
    """A text with plain dashes and quotes, and one character for each run of white space.

    That character is a newline between paragraphs, a tab between two columns of figures, and else a space.

    Attributes:
        cased: That text.
        text: The same in lower case.
    """

    def __init__(self, original: str) -> None:
        self._places: list[int] = []
        self._removed = [0]
        self.cased = _ODD_SPACE.sub(self._shorten, _LONG_DASH.sub("-", original).translate(_PLAIN_MARKS))
        self.text = self.cased.lower()

    def _shorten(self, space: re.Match[str]) -> str:
        start, end = space.span()
        self._places.append(start - self._removed[-1])
        self._removed.append(self._removed[-1] + end - start - 1)
        if space[0].count("\n") > 1:
            return "\n"
        is_between_digits = (space.string[start - 1 : start] + space.string[end : end + 1]).isdigit()
        return "\t" if is_between_digits and ("\t" in space[0] or "  " in space[0]) else " "

    def original_offset(self, at: int) -> int:
        return at + self._removed[bisect_left(self._places, at)]

    def before(self, at: int, pattern: str) -> re.Match[str] | None:
        """The pattern's match that ends at this place, unless it starts inside a word."""
        return _ending(pattern).search(self.text, max(at - 32, 0), at)

    def after(self, at: int, pattern: str) -> re.Match[str] | None:
        """The pattern's match at this place, unless it ends inside a word."""
        return _opening(pattern).match(self.text, at)

    def last_word(self, at: int) -> str:
        found = _LAST_WORD.search(self.text, max(at - 20, 0), at)
        return found[1] if found else ""

    def next_word(self, at: int) -> str:
        found = _NEXT_WORD.match(self.text, at)
        return found[1] if found else ""

    def counts_something(self, at: int, within: int = 3) -> bool:
        """Whether a plural noun is among the next few words, or the next is one such as "more" or "dead"."""
        if self.next_word(at) in _COUNTED:
            return True
        if self.after(at, " [a-z]+s (?:the|an?|his|her)") and "verbal" in entry(self.next_word(at)[:-1])[0]:
            return False  # "Driver 2 hits the wall".
        following = _NEXT_WORDS.match(self.text, at)
        for word in following[0].split()[:within] if following else ():
            if is_plural(word) or word in FUNCTION_WORDS:
                return is_plural(word)
            if word.endswith("ed") and word == self.next_word(at) and "adjective" not in entry(word)[0]:
                break
        return False

    def is_caseless(self, at: int) -> bool:
        """Whether the text here is all in capitals or all in lower case, so that case tells nothing."""
        near = self.cased[max(at - 40, 0) : at + 40]
        return near.isupper() or near.islower()

    def nearest(self, start: int, end: int, cues: frozenset[str]) -> str:
        """The cue word that is nearest to a span in its sentence, or ""."""
        return next((word for word in self.words_near(start, end) if is_among(word, cues)), "")

    def words_near(self, start: int, end: int) -> list[str]:
        """The words around a span in its sentence, nearest first."""
        earlier = re.findall("[a-z]+", _SENTENCE_END.split(self.text[max(start - 100, 0) : start])[-1])
        later = re.findall("[a-z]+", _SENTENCE_END.split(self.text[end : end + 40])[0])
        return [word for _, word in sorted([*enumerate(reversed(earlier)), *enumerate(later)])]


def is_among(word: str, lemmas: frozenset[str]) -> bool:
    """Whether the word is one of these, or a regular inflection of one."""
    return not lemmas.isdisjoint((word, word.removesuffix("s"), stem(word, "verb")))


def is_plural(word: str) -> bool:
    looks_plural = word.endswith("s") and not word.endswith(("ss", "ous")) and word not in _NOT_PLURALS
    return word in _IRREGULAR_PLURALS or (looks_plural and len(word) > 2)


@functools.lru_cache(maxsize=50_000)
def noun_class(word: str) -> str:
    """WordNet's class for a singular or plural noun, such as "person", or ""."""
    if word in FUNCTION_WORDS:
        return ""
    found = "person" if word in _IRREGULAR_PLURALS else entry(stem(word, "noun") or word)[1]
    return "artifact" if found == "implement" else found
