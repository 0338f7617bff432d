"""Mentions of participants, and the entities that they are gathered into."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from profinder.text.clause import Span
from profinder.text.english import phrases
from profinder.text.english.kinds import is_participant, kind
from profinder.text.english.lexicon import words
from profinder.text.english.tree import Sentence, Word

_TITLES = {"mr": "male", "sir": "male", "mrs": "female", "ms": "female", "miss": "female"}
_NAME_SUFFIXES = words("inc corp co ltd plc llc ag sa jr sr")


@dataclass(eq=False)
class Chain:
    """An entity's mentions, by their heads, in order."""

    mentions: list[Word]
    gender: str = ""
    labels: set[str] = field(default_factory=set)

    @property
    def best(self) -> Word:
        """The mention to name it by: the first full name, or else the first description."""
        return max(self.mentions, key=_rank_as_name)

    @property
    def kind(self) -> str:
        """Its entity type. A description counts before the recogniser's label on a name."""
        if self.gender:
            return "person"
        kinds = [kind(word) for word in sorted(self.mentions, key=lambda word: word.pos != "NOUN")]
        return next(
            (name for name in kinds if name not in ("unknown", "pronoun")), min(kinds, key="pronoun".__eq__)
        )

    @property
    def noun(self) -> Word:
        """Its first mention that is no pronoun, if there is one."""
        return next((word for word in self.mentions if word.pos != "PRON"), self.mentions[0])


def _rank_as_name(word: Word) -> tuple[int, int]:
    if (word.pos == "PROPN" and word.dep != "compound") or word.label:
        is_title = word.noun_class == "person" or (word.marks and not word.ent)
        rank = 4 if word.ent == "PERSON" or word.label else 2 if is_title else 3
        return rank, min(len(name_words(word)), 2)
    return (0 if word.pos == "PRON" else 1 if word.value or word.dep == "compound" else 2), 0


def name_words(head: Word) -> list[Word]:
    """The words of the name that it heads, without any title."""
    found = [head]
    for word in found:
        found += [child for child in word.children if phrases.is_in_name(child)]
    return sorted(found, key=lambda word: word.i)


def name_key(head: Word) -> tuple[str, ...]:
    return tuple(
        part
        for word in name_words(head)
        if (part := word.lower.rstrip(".")) and part not in _NAME_SUFFIXES and part not in _TITLES
    )


def name_span(word: Word) -> Span:
    if word.label:
        return word.span
    start, end = phrases.extent(word)
    return (name_words(word)[0].span[0], end) if word.pos == "PROPN" and word.ent else (start, end)


def gender(word: Word) -> str:
    before = word.kids("compound")
    for part in (word, *before, *(first for last in before for first in last.kids("compound"))):
        if title := _TITLES.get(part.lower.rstrip(".")):
            return title
        is_description = (part is word) != (word.pos == "PROPN") and not phrases.is_in_name(part)
        if is_description and len(marks := part.marks & {"male", "female"}) == 1:
            return min(marks)
    return ""


def is_plural(word: Word) -> bool:
    count = phrases.value(word)
    return (
        word.is_plural
        or word.lower in ("people", "police")
        or bool(count and not count.unit and (count.number or 0) > 1)
    )


def mentions(sentences: list[Sentence]) -> Iterator[Word]:
    for sentence in sentences:
        for word in sentence:
            is_part = word.dep in ("part", "nummod", "det", "expl") or phrases.is_in_name(word)
            if is_participant(word) and not is_part:
                yield word


class Chains:
    """A document's entities. `antecedents` has each resolved pronoun's, and whether that choice was clear."""

    def __init__(self) -> None:
        self.antecedents: dict[Word, tuple[Word, bool]] = {}
        self._of: dict[Word, Chain] = {}

    def of(self, word: Word) -> Chain:
        if word not in self._of:
            self._of[word] = Chain([word], gender(word), {word.label} - {""})
        return self._of[word]

    def can_join(self, first: Word, second: Word) -> bool:
        one, other = self.of(first), self.of(second)
        return len(one.labels | other.labels) < 2 and len({one.gender, other.gender} - {""}) < 2

    def join(self, first: Word, second: Word) -> None:
        large, small = sorted((self.of(first), self.of(second)), key=lambda chain: -len(chain.mentions))
        if large is not small:
            large.mentions += small.mentions
            large.mentions.sort(key=lambda word: word.i)
            large.gender, large.labels = large.gender or small.gender, large.labels | small.labels
            self._of.update(dict.fromkeys(small.mentions, large))
