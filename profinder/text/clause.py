"""What the rules find in one document."""

from typing import NamedTuple

Span = tuple[int, int]
"""Start and end, in characters of the user's own text."""

ENTITY_TYPES = (
    "person", "organisation", "place", "object", "event", "number", "time", "pronoun", "unknown", "other",
)  # fmt: skip
ANIMATE = frozenset({"person", "organisation"})

CORE_RELATIONS = ("nsubj", "dobj", "poss", "compound", "prep_of", "attr", "source")
"""A time or a place in one of these is a participant, and not the setting."""

CIRCUMSTANCE = "circumstance"
"""The link of a time or a place that a clause takes from elsewhere in its sentence.

It is reported, and never modelled.
"""


class Value(NamedTuple):
    """A number with its unit, a date, or a clock time.

    `date` is as the text has it, since what "Monday" means depends on the document's own date, and on
    whether its event `is_ahead`.
    """

    number: float | None = None
    unit: str | None = None
    date: str | None = None
    time: str | None = None
    is_ahead: bool = False


class Entity(NamedTuple):
    """What several mentions refer to. `name` is the fullest mention, and `head` that mention's head."""

    type: str
    mentions: int
    age: float | None
    name: Span
    head: Span


class Argument(NamedTuple):
    """A participant in a clause.

    Attributes:
        lemma: The head word's lemma, in lower case.
        relation: `nsubj`, `dobj`, `iobj`, `prep_in` and the like, or `compound` or `poss`. One that is inside
            another argument has both, as `nsubj.compound` for the oil in "oil prices rose".
        entity_type: One of `ENTITY_TYPES`.
        is_name: Whether the head is a proper name.
        link: How it is tied to a direct argument that it stands for, such as "apposition", or "".
        determiner: How the phrase is introduced, and the head's tag, as in "a NN" or "number NNS".
        position: The number of words before the head in its document.
        entity: Its place among the document's entities.
        referent: Its lemma, or for a pronoun that of the noun that it stands for.
        noun_class: The referent's class in WordNet.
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
    entity: int = -1
    value: Value | None = None
    referent: str = ""
    noun_class: str = ""


class Clause(NamedTuple):
    """An event head, which is a verb, an event noun or a state, with its arguments.

    `form` is the tag that carries its tense, or a noun's own tag. `position` is its head's token's.
    """

    lemma: str
    negated: bool
    form: str
    trigger: Span
    sentence: Span
    arguments: tuple[Argument, ...]
    modality: str = "asserted"
    position: int = -1
