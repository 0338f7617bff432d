"""Gives the values that the parser finds in the user's own text to the arguments that state them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from profinder.text.clause import Argument, Span, Value
from profinder.text.english import values
from profinder.text.english.kinds import is_participant
from profinder.text.english.lexicon import words
from profinder.text.english.tree import SUBJECTS, Tree, Word

_MODIFIERS = ("part", "nummod", "compound", "nmod", "amod", "quantmod")
_BEFORE_AN_OPENING = words(
    "on at in or about around approximately approx approx. roughly the of early late morning afternoon"
    " evening night date dated time"
)


class DocumentValues:
    """A document's values, each with the words that it covers."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self.found = tree, values.find_values(tree.original)
        self._spans = [tree.locate(*token.core) for token in tree.tokens] if self.found else []
        self._starts, self._ends = [span[0] for span in self._spans], [span[1] for span in self._spans]
        self._of_word: dict[Word, values.Value] = {}
        self._given: set[values.Value | None] = set()
        for value in self.found:
            for token in self.tokens(value):
                self._of_word.setdefault(token, value)

    def tokens(self, value: values.Value) -> list[Word]:
        """The tokens that a value overlaps, including those that another word has absorbed."""
        return self._tree.tokens[bisect_right(self._ends, value.start) : bisect_left(self._starts, value.end)]

    def of(self, word: Word) -> values.Value | None:
        """The value that a word is, or is a part of."""
        value = self._of_word.get(word)
        is_pronoun = word.lower == "one" and not word.value
        return None if value and is_pronoun and value.text.lower() == "one" else value

    def share_out(self, arguments: Sequence[Argument]) -> list[values.Value | None]:
        """Each argument's value: the one that its head is in, or else one that counts or measures its head.

        No value goes to two arguments of a clause. A count goes to its noun, and a measure to its unit.
        """
        heads = [self._tree.word(argument.position) for argument in arguments]
        order = sorted(
            range(len(heads)), key=lambda at: (arguments[at].link != "", "." in arguments[at].relation)
        )
        shares: list[values.Value | None] = [None] * len(heads)
        for find in (self._count, self._stated, self._measure):
            for at in order:
                if shares[at] is None and (value := find(heads[at])) and value not in shares:
                    shares[at] = value
        self._given.update(shares)
        for at in order:
            spare = (value for value in self._said_of(heads[at]) if value not in self._given)
            shares[at] = shares[at] or next(spare, None)
            self._given.add(shares[at])
        return shares

    def _said_of(self, head: Word) -> Iterator[values.Value]:
        """The amounts that describe a noun from a word that can't be an argument itself.

        They are those of "drugs worth $2m", "the bolt was 1½ inches long" and "the cabin reached -10F".
        """
        holders, verb = [child for child in head.kids("amod") if child.i > head.i], head.head
        if head.dep in SUBJECTS and verb.lemma == "be":
            holders += verb.kids("acomp", "advmod", "attr")
        elif head.dep in SUBJECTS:
            holders += verb.kids("dobj") or [noun for to, noun in verb.prepositional() if to.lower == "to"]
        # The tagger may take "-6°C" for a preposition, and "375F." for a pronoun or a mark.
        misparsed = [
            word
            for word in (verb.children if head.dep in SUBJECTS else ())
            if self.of(word) and (word.dep in ("prep", "punct") or word.pos == "PRON")
        ]
        for holder in (*filterfalse(is_participant, holders), *misparsed):
            for word in (holder, *holder.kids("npadvmod", "nummod", "amod")):
                if (value := self.of(word)) and value.unit and value.number is not None:
                    yield value

    def _modifiers(self, head: Word) -> Iterator[tuple[Word, values.Value]]:
        if self.of(head) is None:
            for child in head.kids(*_MODIFIERS):
                if child.i < head.i and (value := self.of(child)) and value.number is not None:
                    yield child, value

    def _count(self, head: Word) -> values.Value | None:
        counts = [(child, value) for child, value in self._modifiers(head) if value.kind == "number"]
        if not counts:
            return None
        child, value = counts[0]
        if child.dep == "part":  # "Three of the miners", but not "half of the miners".
            return value if float(value.number or 0).is_integer() else None
        return value if _can_count(child, value, head) else None

    def _stated(self, head: Word) -> values.Value | None:
        value = self.of(head)
        if value and value.kind == "number" and head.dep in ("nummod", "compound", "nmod"):
            return value if _can_count(head, value, head.head) else None
        return None if value and value.kind == "measure" and head.pos == "PRON" else value  # It gets no row.

    def _measure(self, head: Word) -> values.Value | None:
        measures = (value for child, value in self._modifiers(head) if value.unit and value.kind != "age")
        return next(measures, None)

    def settings(self, sentence: Span, kind: values.Kind) -> Iterator[tuple[values.Value, bool]]:
        """The dates or clock times that end in a sentence and open it, follow "on" or "at", or end in "ago".

        Each comes with whether it opens the sentence.
        """
        first = bisect_right(self.found, sentence[0], key=lambda value: value.end)
        last = bisect_right(self.found, sentence[1], key=lambda value: value.end)
        for value in self.found[first:last]:
            if value.kind == kind and (tokens := self.tokens(value)):
                before = self._tree.tokens[bisect_left(self._starts, sentence[0]) : tokens[0].i]
                opens = all(map(self._can_open, before))
                is_ago = tokens[-1].lower == "ago" and self._tree.word(tokens[-1].i).head.is_root
                if opens or is_ago or before[-1].lower in ("on", "at"):
                    yield value, opens

    def _can_open(self, token: Word) -> bool:
        value = self._of_word.get(token)
        is_time = value is not None and value.kind in ("date", "time")
        return is_time or token.lower in _BEFORE_AN_OPENING or not any(map(str.isalnum, token.text))


def _can_count(number: Word, value: values.Value, noun: Word) -> bool:
    """Whether a number can count the noun after it. It can't in "60 Elm Crescent" or "a one-call ticket"."""
    has_article = any(article.lower in ("a", "an") for article in noun.kids("det"))
    if value.number == 1:
        is_inside = any(child.i < number.i for child in noun.kids("compound", "nmod"))
        return not (has_article or is_inside or noun.is_plural or noun.dep == "compound")
    is_collective = noun.pos == "NOUN" and noun.noun_class in ("group", "") and noun.dep != "compound"
    is_plural = noun.is_plural or is_collective or noun.pos in ("ADJ", "NUM")
    return is_plural and not (has_article and value.text.isdigit() and not noun.has("amod"))


def as_columns(value: values.Value | None, word: Word, is_ahead: bool) -> Value | None:
    """What the tables hold of a word's value. A range, an ordinal and an identifier have nothing."""
    if value is None:
        return None
    if value.number is None or value.kind == "ordinal":
        return Value(date=value.text, is_ahead=is_ahead) if value.kind == "date" else Value(time=value.time)
    if value.kind == "age" or (value.kind == "number" and word.kind == "age"):
        return Value(round(value.number, 2), "year")
    return Value(value.number, value.unit)
