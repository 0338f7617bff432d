"""The symbols that events and slots emit, read off one document's clauses."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from profinder.text.clause import CIRCUMSTANCE, Argument, Clause
from profinder.text.english.entity_types import ANIMATE, noun_classes
from profinder.features.settings import ClauseSettings
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, ENTITY_TYPE, EVENT_HEAD

PERSON = "<person>"
BAG = 3
"""The most symbols that a bag holds."""

STRAY = "-\u2013\u2014/\\<>()*\"'.,:;|_~="  # The tagger sometimes takes a hyphen for a noun.
_AGENT = frozenset({"nsubj", "prep_by", "poss"})
_PATIENT = frozenset({"dobj", "prep_of"})


class View:
    """A document's clauses as the model sees them, filtered and with the corpus's entity types.

    Mentions with the same head lemma are taken to be one entity.
    """

    def __init__(self, clauses: Sequence[Clause], settings: ClauseSettings, types: Mapping[str, str]) -> None:
        self.settings, self.parsed = settings, clauses
        self.clauses = [
            clause._replace(arguments=tuple(_retyped(a, types) for a in clause.arguments if self._keeps(a)))
            for clause in clauses
        ]
        self.arguments = [(clause, argument) for clause in self.clauses for argument in clause.arguments]
        self._first_mention: dict[str, int] = {}
        self._uses: dict[str, dict[str, int]] = defaultdict(dict)
        for clause, argument in self.arguments:
            self._first_mention.setdefault(argument.lemma, argument.position)
            uses, caseframe = self._uses[argument.lemma], self.caseframe(clause, argument)
            uses[caseframe] = uses.get(caseframe, 0) + 1

    def _keeps(self, argument: Argument) -> bool:
        if argument.link == CIRCUMSTANCE or not argument.lemma.strip(STRAY):
            return False
        if argument.link and not self.settings.linked_mentions:
            return False
        if argument.entity_type == "pronoun":
            return self.settings.pronouns
        return self.settings.times or argument.entity_type != "time"

    def head(self, argument: Argument) -> str:
        pooled = (
            self.settings.pool_names and argument.is_name and argument.entity_type in ("person", "unknown")
        )
        return PERSON if pooled else argument.lemma

    def caseframe(self, clause: Clause, argument: Argument) -> str:
        return f"{clause.lemma}>{argument.relation}" if self.settings.caseframes else argument.relation

    def other_caseframes(self, clause: Clause, argument: Argument) -> list[str]:
        """Where else the entity stands in this document."""
        own = self.caseframe(clause, argument)
        return list(
            islice((name for name, n in self._uses[argument.lemma].items() if name != own or n > 1), BAG)
        )

    def first_mention(self, argument: Argument) -> str:
        """How early the entity comes in, on a doubling scale. A report opens with its main participants."""
        return str(min(int(math.log2(1 + self._first_mention[argument.lemma] / 28)), 7))


class Feature(NamedTuple):
    """`read` gives each item's symbols. In a bag all are emitted; otherwise the first that is known."""

    owner: Literal["event", "slot"]
    is_bag: bool
    read: Callable[[View], list[Sequence[str]]]


FEATURES = {
    EVENT_HEAD: Feature("event", False, lambda v: [(c.lemma,) for c in v.clauses]),
    "event_form": Feature("event", False, lambda v: [(c.form + "!" * c.negated,) for c in v.clauses]),
    ARGUMENT_HEAD: Feature("slot", False, lambda v: [(v.head(a),) for _, a in v.arguments]),
    CASEFRAME: Feature("slot", False, lambda v: [(v.caseframe(c, a), a.relation) for c, a in v.arguments]),
    ENTITY_TYPE: Feature("slot", False, lambda v: [(a.entity_type,) for _, a in v.arguments]),
    "determiner": Feature("slot", False, lambda v: [(a.determiner,) for _, a in v.arguments]),
    "modifiers": Feature("slot", True, lambda v: [a.modifiers[-BAG:] for _, a in v.arguments]),
    "other_caseframes": Feature("slot", True, lambda v: [v.other_caseframes(c, a) for c, a in v.arguments]),
    "first_mention": Feature("slot", False, lambda v: [(v.first_mention(a),) for _, a in v.arguments]),
}


def argument_type(argument: Argument) -> int:
    """Its place in `ARGUMENT_TYPES`. An event noun's possessor is its subject, and its "of" its object."""
    return 0 if argument.relation in _AGENT else 1 if argument.relation in _PATIENT else 2


def first_slot(argument: Argument) -> str:
    """The broad role that an informed start gives an argument. A frame starts with a slot for each."""
    noun_class = noun_classes().get(argument.lemma)
    match argument.entity_type:
        case kind if kind in ANIMATE or kind == "pronoun" or (kind == "unknown" and argument.is_name):
            return ("agent", "patient", "associate")[argument_type(argument)]
        case "object":
            return "instrument" if noun_class in ("implement", "substance", "food") else "thing"
        case "place" | "time" as kind:
            return kind
        case kind if kind == "number" or noun_class == "possession":
            return "amount"
    return "information" if noun_class in ("communication", "cognition") else "other"


def _retyped(argument: Argument, types: Mapping[str, str]) -> Argument:
    kind = types.get(argument.lemma, argument.entity_type)
    return argument if argument.entity_type in (kind, "pronoun") else argument._replace(entity_type=kind)
