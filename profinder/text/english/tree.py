"""A parse as plain objects, which are quick to walk and which rules can correct. Labels are spaCy's."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from profinder.text.clause import Span, Value
from profinder.text.english.lexicon import entry

if TYPE_CHECKING:
    from spacy.tokens import Doc

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
SUBJECTS = ("nsubj", "nsubjpass")


@dataclass(slots=True, eq=False, repr=False)
class Word:
    """A token, or several that act as one, such as a date.

    Attributes:
        i: Its token's place in the `Doc`.
        span: Of all its tokens in the `Doc`'s text, and `core` of the main one.
        marks, noun_class: Its lemma's entry in the lexicon.
        kind: Its entity type, where a rule has settled it.
        label: The number in "Employee #2".
    """

    i: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    ent: str
    span: Span
    core: Span
    marks: frozenset[str]
    noun_class: str
    sentence: int = 0
    head: "Word" = field(init=False)
    children: list["Word"] = field(default_factory=list)
    merged_into: "Word | None" = None
    value: Value | None = None
    kind: str = ""
    label: str = ""

    @property
    def is_root(self) -> bool:
        return self.head is self

    @property
    def is_plural(self) -> bool:
        return self.tag in ("NNS", "NNPS")

    def kids(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def has(self, *deps: str) -> bool:
        return any(child.dep in deps for child in self.children)

    def ancestors(self) -> Iterator["Word"]:
        word = self
        while not word.is_root:
            yield (word := word.head)

    def detach(self) -> None:
        if not self.is_root:
            self.head.children.remove(self)
        self.head = self

    def attach(self, head: "Word", dep: str) -> None:
        """Hang it on `head`. If `head` is under it, `head` first takes its place."""
        if any(above is self for above in head.ancestors()):
            head.replace(self)
        self.detach()
        self.head, self.dep = head, dep
        head.children.append(self)
        head.children.sort(key=lambda child: child.i)

    def replace(self, other: "Word") -> None:
        """Take the place of a word that is not under it."""
        self.detach()
        self.dep = other.dep
        if not other.is_root:
            self.attach(other.head, other.dep)

    def retag(self, pos: str, tag: str, lemma: str | None = None) -> None:
        self.pos, self.tag, self.lemma = pos, tag, lemma or self.lemma
        self.marks, self.noun_class = entry(self.lemma)

    def absorb(self, group: Sequence["Word"]) -> None:
        """Merge a run of words into this one, which takes the highest one's place and all their children."""
        top = min(reversed(group), key=lambda word: sum(1 for _ in word.ancestors()))
        if top is not self:
            self.replace(top)
        others = [word for word in group if word is not self]
        for word in others:
            word.detach()
        for word in others:
            for child in list(word.children):
                child.attach(self, child.dep)
            word.merged_into = self
        self.span = group[0].span[0], group[-1].span[1]

    def conjuncts(self) -> list["Word"]:
        """This word, and the nouns conjoined after it."""
        found = [self]
        for word in found:
            found += [child for child in word.children if child.dep == "conj" and child.pos in NOMINAL]
        return found

    def prepositional(self) -> Iterator[tuple["Word", "Word"]]:
        """Each preposition that hangs on it, with its object."""
        for preposition in self.kids("prep", "agent", "dative"):
            for word in (preposition, *preposition.kids("prep", "conj")):
                for noun in word.kids("pobj"):
                    yield word if word.dep == "conj" else preposition, noun


Sentence = list[Word]


@dataclass(frozen=True)
class Tree:
    """A document's words. `locate` maps offsets in the `Doc`'s `text` to those in the user's `original`."""

    text: str
    original: str
    locate: Callable[[int, int], Span]
    tokens: list[Word]
    _bounds: list[Span]

    @classmethod
    def of(
        cls, doc: "Doc", original: str | None = None, locate: Callable[[int, int], Span] | None = None
    ) -> "Tree":
        strings: Any = functools.cache(doc.vocab.strings.__getitem__)
        tokens = []
        rows = doc.to_array(["IDX", "HEAD", "ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"])
        for i, (start, _, *ids) in enumerate(rows.tolist()):
            text, lemma, pos, tag, dep, ent = map(strings, ids)
            lemma, span = (lemma or text).lower(), (start, start + len(text))
            tokens.append(Word(i, text, text.lower(), lemma, pos, tag, dep, ent, span, span, *entry(lemma)))
        for word, offset in zip(tokens, rows[:, 1].astype("int64").tolist(), strict=True):
            word.head = tokens[word.i + offset]
            if offset:
                word.head.children.append(word)
        bounds = [(sentence.start, sentence.end) for sentence in doc.sents] if tokens else []
        for number, (first, last) in enumerate(bounds):
            for word in tokens[first:last]:
                word.sentence = number
        text = doc.text
        return cls(
            text, text if original is None else original, locate or (lambda a, b: (a, b)), tokens, bounds
        )

    def sentences(self) -> list[Sentence]:
        """Each sentence's words, without those that others have absorbed."""
        return [[w for w in self.tokens[a:b] if w.merged_into is None] for a, b in self._bounds]

    def word(self, i: int) -> Word:
        """The word that stands for a token."""
        word = self.tokens[i]
        while word.merged_into:
            word = word.merged_into
        return word

    def beside(self, word: Word, step: int) -> Word | None:
        """The word after it (1) or before it (-1) in its sentence."""
        at = word.i + step
        while 0 <= at < len(self.tokens) and self.tokens[at].sentence == word.sentence:
            if (found := self.word(at)) is not word:
                return found
            at += step
        return None
