"""The attributes that the tagger's features are made from: a clause's, and each of its arguments'."""

import re
from collections.abc import Iterator

from profinder.text.clause import Argument, Clause
from profinder.text.english.narrow.entity_types import noun_classes

ARGUMENTS, WORDS = 4, 10
"""How many of a clause's arguments, and of the words around it, help to choose its frame."""

_WORD = re.compile(r"[^\W\d_]{4,}")
_REACH = 120  # Characters on each side of the trigger.


def unit_of(clause: Clause) -> str:
    """The clause's head as FrameNet would list it, as in "blow up.v"."""
    return clause.lemma.replace("_", " ") + (".n" if clause.form.startswith("NN") else ".v")


def clause_row(clause: Clause, text: str) -> dict[str, str]:
    (start, end), (first, last) = clause.trigger, clause.sentence
    before = _WORD.findall(text[max(first, start - _REACH) : start].lower())[-WORDS // 2 :]
    after = _WORD.findall(text[end : min(last, end + _REACH)].lower())[: WORDS // 2]
    words = list(dict.fromkeys([*before, *after]))
    arguments = [argument for argument in clause.arguments if not argument.link]
    bags = {
        ("word", WORDS): words,
        ("relation", ARGUMENTS): [a.relation for a in arguments],
        ("filler", ARGUMENTS): [f"{a.relation} {a.lemma}" for a in arguments],
        ("kind", ARGUMENTS): [f"{a.relation} {_kind(a)}" for a in arguments],
    }
    return {
        "unit": unit_of(clause),
        "form": clause.form,
        "valence": " ".join(sorted({a.relation for a in arguments})),
        "next": "".join(text[end : min(last, end + _REACH)].lower().split()[:1]),
        **{f"{name}{i}": bag[i] if i < len(bag) else "" for (name, n), bag in bags.items() for i in range(n)},
    }


def argument_rows(clause: Clause) -> Iterator[dict[str, str]]:
    relations = {argument.relation for argument in clause.arguments}
    unit = unit_of(clause)
    for argument in clause.arguments:
        gap = argument.head[0] - clause.trigger[0]
        yield {
            "unit": unit,
            "category": unit[-1],
            "form": clause.form,
            "core": " ".join(sorted(relations & {"nsubj", "dobj", "iobj", "prep_of", "poss"})),
            "relation": argument.relation,
            "link": argument.link,
            "head": argument.lemma,
            "type": argument.entity_type,
            "kind": _kind(argument),
            "determiner": argument.determiner,
            "modifier": "".join(argument.modifiers[-1:]),
            "gap": ("-" if gap < 0 else "+") + str(abs(gap).bit_length()),
        }


def _kind(argument: Argument) -> str:
    """A name's type, or a common noun's finer class."""
    if argument.is_name or argument.entity_type == "pronoun":
        return argument.entity_type
    return noun_classes().get(argument.lemma, argument.entity_type)
