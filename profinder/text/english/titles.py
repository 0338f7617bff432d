"""English wording for the titles of slots, and the words that can't name a frame or a column."""

from profinder.text.english.kinds import PERSONAL
from profinder.text.english.light import LIGHT

PRONOUNS, LIGHT_VERBS = PERSONAL, LIGHT
SPEAKERS = dict.fromkeys(("i", "me", "my", "myself"), "I") | dict.fromkeys(("us", "our", "ourselves"), "we")
"""How a narrator is shown."""

# For each entity type, how to ask for a subject and for an object. "" is a slot that has no types.
_QUESTION_WORDS = {
    "person": ("who", "whom"),
    "organisation": ("who", "whom"),
    "number": ("how much", "how much"),
    "": ("who or what", "whom or what"),
}


def question(verb: str, relation: str, entity_type: str) -> str:
    """The question that an argument answers, such as "who + fall" or "fall from + what"."""
    who, whom = _QUESTION_WORDS.get(entity_type, ("what", "what"))
    preposition = relation.removeprefix("prep").replace("_", " ") if relation.startswith("prep_") else ""
    questions = {"nsubj": f"{who} + {verb}", "poss": f"whose + {verb}", "other": f"{verb} + other"}
    return questions.get(relation, f"{verb}{preposition} + {whom}")
