"""What a question asks for: which sort of thing, with which part in which event."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from profinder.text.english import places, taxonomy
from profinder.text.english.lexicon import entry, stem, words
from profinder.text.english.predicates import LIGHT_VERBS
from profinder.text.english.questions import DIE, IRREGULAR, plain, source_of
from profinder.text.english.stop_words import STOP_WORDS

ANYONE = words("person individual")
_BE = words("is are was were be been being got get")
_AUXILIARIES = _BE | words("do does did has have had will would can could may might")
_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "police": "policeman"}
_OF_AGE = words("how old what is are was were the a an of age ages s in years at time their his her")
_SORTS = {"who": "actor", "whom": "actor", "whose": "actor", "where": "place"}
_OFTEN = 0.25
_OF_SORT = re.compile(r"\b(kind|sort|type|name|number)s? of ")
_WH = re.compile(r"\b(who|whom|whose|which|what|where|when|why|how many|how much|how)\b")


class Asked(NamedTuple):
    """A question's parts, as lemmas.

    Attributes:
        noun: What the answer is: "company" in "Which company is buying?".
        verb, word: What the answer does or undergoes, and the question's own word for that.
        is_agent: Whether the answer is the verb's subject in the active voice.
        whose: For an age, a question that asks whose it is, if that is someone in particular.
        is_not_theirs: The age is of anyone but the one who answers that. Texts seldom call a suspect one.
        sort: What `sort_of` would say of the answer. None if it may be no participant, as a cause may.
    """

    noun: str | None = None
    verb: str | None = None
    word: str = ""
    is_agent: bool = False
    whose: str | None = None
    is_not_theirs: bool = False
    sort: str | None = None

    @property
    def is_patient(self) -> bool:
        """Whether the verb befalls the answer, as "die" does its subject."""
        return not self.is_agent or (self.verb == DIE)

    @property
    def wants_name(self) -> bool:
        """Whether only a name can answer it, as only a name says which town."""
        return bool(self.noun and places.kind_of_noun(self.noun))

    @classmethod
    @functools.lru_cache(maxsize=1000)
    def of(cls, question: str) -> Self:
        text = plain(question).split(",")[0]
        asked, opening = cls._parts(question, text), _WH.search(text)
        if asked.noun and opening and opening[0] in ("what", "which") and _is_amount(asked.noun):
            return asked
        if asked.noun:  # A country may act, but not one that something is in.
            is_where = places.kind_of_noun(asked.noun) and not asked.is_agent
            return asked._replace(sort="place" if is_where else sort_of(asked.noun))
        if asked.word and sort_of(asked.word) == "actor":  # "What was the buyer?"
            return asked._replace(sort="actor")
        is_passive = asked.verb and re.match(rf"what (is|are|was|were) {asked.word}", text)
        return asked._replace(sort="thing" if is_passive else opening and _SORTS.get(opening[0]))

    @classmethod
    def _parts(cls, question: str, text: str) -> Self:
        if source_of(question) == "age":
            owner = " ".join(word for word in re.findall(r"[a-z]+", text) if word not in _OF_AGE)
            if any(is_a(singular(owner) or owner, noun) for noun in ("suspect", "wrongdoer", "criminal")):
                return cls(whose="Who was the victim?", is_not_theirs=True)
            return cls(whose=f"Who was the {owner}?" if owner and singular(owner) not in ANYONE else None)
        if not (opening := _WH.search(text)) or opening[0] in ("where", "when", "why", "how"):
            return cls()
        rest = re.findall(r"[a-z]+", text[opening.end() :])
        size = next((at for at, word in enumerate(rest) if _opens_predicate(word, rest[:at])), len(rest))
        size *= opening[0] not in ("who", "whom")
        noun = _head(rest[:size])
        helpers, predicate = [], rest[size:]
        while predicate and predicate[0] in _AUXILIARIES:
            helpers.append(predicate.pop(0))
        if predicate and (verb := _verb(predicate[0], is_inflected=bool(_BE.intersection(helpers)))):
            is_passive = _BE.intersection(helpers) and not predicate[0].endswith("ing")
            deed = [word for word in predicate[1:] if word not in STOP_WORDS][:1]
            if verb in LIGHT_VERBS and not is_passive and deed and "deverbal" in entry(deed[0])[0]:
                return cls(noun, stem(deed[0], "verb") or verb, deed[0], True)  # "Who made the bid?"
            return cls(noun, verb, predicate[0], not is_passive or predicate[0] == "dead")
        # "What was the worker wearing?" and "What did the police use?" ask for the object.
        is_bare = bool(helpers) and helpers[0] in ("do", "does", "did")
        for word in reversed(predicate[1:]):
            if word not in STOP_WORDS and (verb := _verb(word, is_inflected=not is_bare)):
                return cls(noun, verb, word) if text.startswith(opening[0]) else cls(noun)
        noun = noun or _head(predicate)
        doer = re.fullmatch(r"(\w{3,})(er|or|ee)", noun or "")
        if doer and "personal" in entry(doer[0])[0] and (verb := stem(doer[1] + "ed", "verb")):
            return cls(None, verb, doer[0], doer[2] != "ee")
        return cls(noun)


@functools.lru_cache(maxsize=100_000)
def singular(word: str) -> str | None:
    """A common noun's lemma, if the word is one."""
    plural = stem(re.sub("ies$", "y", word).removesuffix("s"), "noun") if re.search("[^s]s$", word) else None
    if word.endswith("men") and (man := stem(word[:-2] + "an", "noun")):
        return man
    return _PLURALS.get(word) or plural or (stem(word, "noun") if not word.endswith("ed") else None)


def with_object(question: str) -> str:
    """A reader takes "Which company is buying?" to ask what is bought, and so is asked who is "buying it"."""
    asked, text = Asked.of(question), question.rstrip("? ")
    return (
        f"{text} it?"
        if asked.is_agent and asked.word.endswith("ing") and text.endswith(asked.word)
        else question
    )


@functools.lru_cache(maxsize=100_000)
def tells_of(word: str, verb: str) -> bool:
    """Whether a participle or a plural is for what the verb does: "dead" and "fatalities" for "kill"."""
    lemma = IRREGULAR.get(word) or (stem(word, "verb") if word.endswith("ed") else singular(word)) or word
    return lemma == verb or taxonomy.share_outcome(lemma, verb)


def is_plural(word: str) -> bool:
    return singular(word) not in (None, word)


@functools.lru_cache(maxsize=200_000)
def is_a(noun: str, wanted: str) -> bool:
    """Whether the noun is the wanted one, or is often a synonym or a sort of it."""
    if wanted in ANYONE:
        return sort_of(noun) == "actor"
    shares = _classes(noun)
    return noun == wanted or sum(shares.get(sense, 0) for sense in _classes(wanted, is_own=True)) >= _OFTEN


@functools.lru_cache(maxsize=100_000)
def _classes(noun: str, *, is_own: bool = False) -> dict[int, float]:
    """The noun's own senses, or all that are above them too, each with its share of the noun's uses."""
    shares = Counter[int]()
    for sense, share in taxonomy.senses(noun, is_verb=False).items():
        shares.update(dict.fromkeys([sense] if is_own else taxonomy.path(sense), share))
    return dict(shares)


def sort_of(noun: str) -> str | None:
    """Whether the noun is for an `actor`, a `place` or a `thing`. An event or an abstraction is none."""
    marks, of_class = entry(noun)
    if of_class in ("person", "group") or ("personal" in marks and of_class != "animal") or noun in ANYONE:
        return "actor"
    things = ("animal", "artifact", "implement", "plant", "food", "substance", "object", "time", "quantity")
    return "place" if of_class == "location" else "thing" if of_class in things else None


def _is_amount(noun: str) -> bool:
    """Whether a value often answers for it, as "20 mg" does for "dose". That is no participant."""
    shares = (share for synset, share in _classes(noun).items() if taxonomy.name(synset) == "measure")
    return entry(noun)[1] in ("quantity", "time") or (sort_of(noun) == "thing" and sum(shares) >= _OFTEN)


def _opens_predicate(word: str, before: Sequence[str]) -> bool:
    if word in _AUXILIARIES:
        return True
    is_verb = word.endswith("ed") or word in IRREGULAR or (not before and "verbal" in entry(word[:-1])[0])
    return bool(is_verb and _verb(word, is_inflected=False) and not (word.endswith("s") and singular(word)))


def _verb(word: str, *, is_inflected: bool) -> str | None:
    if word in IRREGULAR or word in STOP_WORDS:
        return IRREGULAR.get(word)
    return stem(word, "verb") if word.endswith(("ed", "ing")) or not is_inflected else None


def _head(phrase: Sequence[str]) -> str | None:
    """The last noun before a preposition. "Kind of" and "name of" don't count."""
    first = re.split(r" (?:of|in|on|at|for|to|from|by|that) ", re.sub(_OF_SORT, "", " ".join(phrase)))[0]
    return singular(first.rpartition(" ")[2])
