"""What the rules find in one document."""

from typing import NamedTuple

Span = tuple[int, int]
"""Start and end, in characters of the user's own text."""

ENTITY_TYPES = (
    "person", "organisation", "place", "object", "event", "number", "time", "pronoun", "unknown", "other",
)  # fmt: skip
ANIMATE = frozenset({"person", "organisation"})

CIRCUMSTANCE = "circumstance"
"""The link of a time or a place within an argument's phrase. It is reported, and never modelled."""


class Argument(NamedTuple):
    """A participant in a clause.

    Attributes:
        lemma: The head word's lemma, in lower case.
        relation: `nsubj`, `dobj`, `iobj`, `prep_in` and the like, or `compound` or `poss`.
        entity_type: One of `ENTITY_TYPES`.
        is_name: Whether the head is a proper name.
        link: How it is tied to a direct argument (see `mentions.linked_heads`), or "" if it is one.
        determiner: How the phrase is introduced, and the head's tag, as in "a NN" or "number NNS".
        position: The number of words before the head in its document.
    """

    lemma: str
    relation: str
    entity_type: str
    is_name: bool
    link: str
    modifiers: tuple[str, ...]
    determiner: str
    position: int
    head: Span
    phrase: Span


class Clause(NamedTuple):
    """An event head, which is a verb or an event noun, with its arguments.

    `form` is the tag that carries its tense, or a noun's own tag.
    """

    lemma: str
    negated: bool
    form: str
    trigger: Span
    sentence: Span
    arguments: tuple[Argument, ...]
