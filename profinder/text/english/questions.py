"""The question that a column asks, and what its wording says of the answer."""

import re
from collections.abc import Container, Iterable, Sequence

from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english import taxonomy
from profinder.text.english.lexicon import entry, stem, words
from profinder.text.english.light import LIGHT
from profinder.text.english.values import read_value
from profinder.text.english.values.passage import FUNCTION_WORDS

WHAT_HAPPENED, DIE = "What happened?", "die"
YES, NO = words("yes y true t 1 x \u2713"), words("no n false f 0")
PLACEHOLDER = re.compile(
    r"(?i)[-\u2010-\u2015\u2212_.?*/ ]+|n/?a|n\.a\.|#n/a|tb[cd]|to ?do|not (stated|given)"
)
"""A cell that stands for no value."""
# The words of texts such as "See attached." and "No further details available."
_NON_ANSWERS = words(
    "above additional applicable attached attachment attachments available blank comment comments date"
    " description details document file follow given info information later missing n na narrative nil notes"
    " null pending previous provided redacted refer report stated summary tba tbc tbd test text time unknown"
)
_ANY_TIME = words("accident date day did event happen incident occur place take time was what when which")
_PARTICIPLES = {"dead": DIE, "hurt": "hurt", "shot": "shoot"}
IRREGULAR = dict(re.findall(r"(\w+):(\w+)", """
    beaten:beat bitten:bite blown:blow born:bear bought:buy broken:break brought:bring built:build burnt:burn
    caught:catch chosen:choose cut:cut dead:die done:do driven:drive eaten:eat flown:fly fought:fight
    found:find given:give grown:grow held:hold hit:hit hurt:hurt kept:keep led:lead left:leave lent:lend
    lost:lose made:make met:meet paid:pay said:say seen:see sent:send set:set shot:shoot shut:shut slain:slay
    sold:sell sought:seek spent:spend spilt:spill spoke:speak stole:steal stolen:steal struck:strike sunk:sink
    taken:take taught:teach thrown:throw told:tell took:take won:win worn:wear written:write wrote:write
"""))  # fmt: skip
"""The lemmas of common verbs' irregular forms."""
_TYPES: dict[ColumnType, str] = {
    "yes_no": r"^(is|are|was|were|do|does|did|has|have|had|can|could|will)\b",
    "count": r"how (many|old)\b|\b(number of|count|total|ages?)\b|^(no\.|n|num|#) ",
    "time": r"\b(what time|time of day)\b|^((start|end|local|incident|event) )?time$",
    "date": r"^when\b|\b(date|what day)\b",
    "measure": r"how (much|long|far|high|tall|deep|wide|fast|big|large|heavy|hot|cold)\b"
    r"|\b(height|length|depth|width|weight|size|speed|distance|duration|diameter|temperature|cost|amount)\b",
}
_OPENING = rf"(\w+ )?(what|which|who|whom|whose|where|when|why|how)\b|{_TYPES['yes_no']}"
_BOUNDS = (
    "at least|^min|minimum|lowest|low(er)? (bound|estimate)",
    "at most|^max|maximum|highest|(high|upper) (bound|estimate)",
)
_PARTS_OF_SPEECH = ("noun", "verb", "adjective")
_SOURCES = {
    "age": r"how old\b|\bages?\b",
    "place": r"^where\b.*\b(happen|occur|place)|\b(city|town|village|place|location|municipality)\b",
    "organisation": r"\b(organi[sz]ation|company|firm|agency|employer|operator|entity|institution)\b",
}


def plain(title: str) -> str:
    """A title in words: "pipe_inches" and "PipeInches" are "pipe inches"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", title).lower().split())


def type_of(question: str, of_things: Container[str] = ()) -> ColumnType:
    """The type of answer that a question, or a column's title, asks for.

    A participle counts people, as "killed" does, unless the texts use its verb only `of_things`: "ignited".
    """
    text, is_asked = plain(question).rstrip("? "), question.rstrip().endswith("?")
    if counted_unit(question):
        return "measure"
    for name, pattern in _TYPES.items():
        if re.search(pattern, text):
            return name
    if _is_question(text):
        return "text"
    if unit_of(question):
        return "measure"
    last = text.rpartition(" ")[2]
    is_quality = _is_quality(last) and ("noun" not in entry(last)[0] or last in _PARTICIPLES)
    if is_asked and (is_quality or text.startswith("any")):  # "Injured?", but not "Town?".
        return "yes_no"
    if (lemma := _befalls(last)) and lemma not in of_things:
        return "count"
    return "yes_no" if is_quality else "text"


def has_strange_words(question: str) -> bool:
    """Whether two of its words are not known to be English, or one has other letters. Names don't count."""
    first, *rest = re.findall(r"[^\W\d_]{2,}", question) or [""]
    found = [first.lower(), *(word.lower() for word in rest if word.islower() or question.isupper())]
    strange = [word for word in found if not _is_english(word)]
    return len(strange) > 1 or not all(map(str.isascii, strange))


def _is_english(word: str) -> bool:
    is_grammar = word in FUNCTION_WORDS or re.match(_OPENING, word)
    return bool(is_grammar) or any(stem(word, mark) for mark in _PARTS_OF_SPEECH)


def unit_of(question: str) -> str | None:
    """The unit that ends a question or a title: "How deep, in feet?", "depth (ft)", "pipe_inches".

    Or it is what a "How many" counts.
    """
    match = re.search(r"(?:\bin |\(|_)([^()_?,]+)\)?\??$", question.strip())
    return unit_named(match[1]) if match else counted_unit(question)


def counted_unit(question: str) -> str | None:
    """The unit in "How many litres were lost?"."""
    match = re.match(r"(?i)how many (\w+)", question)
    return unit_named(match[1]) if match else None


def bound_of(question: str) -> int | None:
    """The end of a range that a question asks for: 0 for "at least" or "minimum", and 1 for the other."""
    found = [at for at, pattern in enumerate(_BOUNDS) if re.search(rf"\b({pattern})\b", plain(question))]
    return found[0] if len(found) == 1 else None


def unit_named(name: str) -> str | None:
    """The parser's symbol for a unit."""
    readings = (read_value(form.format(name.strip())) for form in ("2 {}", "2 {}.", "{}2"))
    units = (value.unit for value in readings if value and value.unit)
    return next(units, {"in": "in", "m": "m"}.get(name.strip()))


def question_for(title: str, wanted: ColumnType) -> str:
    """A title as a question for an answer of that type."""
    text = plain(title).rstrip("? ")
    if _is_question(text):
        return title.strip().rstrip("?") + "?"
    text = re.sub(r"\s*\(.*\)$", "", text)
    if text.startswith("any") and wanted == "yes_no":
        return f"Was {text}?" if _is_quality(text.rpartition(" ")[2]) else f"Was there {text}?"
    thing = re.sub(r"^(number of|total|no\.( of)?|num|n|#) | (count|total)$", "", text)
    if wanted == "yes_no":
        first, _, last = text.rpartition(" ")
        subject = first or ("anyone or anything" if _befalls(last) else "it")
        return f"Was {subject} {last}?" if _is_quality(last) else f"Was there any {text}?"
    if re.search(_SOURCES["age"], text) and len(text.split()) == 1:
        return "How old was the person?"
    if wanted == "count" and not re.search(_SOURCES["age"], text):
        first, _, last = thing.rpartition(" ")
        if _is_quality(last):
            return f"How many {first or 'people'} were {last}?"
        return f"How many {thing} were there?"
    if text in ("date", "time"):
        return f"{'On' if text == 'date' else 'At'} what {text} did it happen?"
    if " " not in text and source_of(text) == "place":
        return f"In which {text} did it happen?"
    return f"What was the {text}?"


def induced_column(
    title: str, wanted: ColumnType, sources: Sequence[str], ignored: Sequence[str] = (), *, many: bool = False
) -> ColumnSpec:
    """A column of facts, with a question for a title such as "killed (count)" or "fell from"."""
    first = sources[0] if sources else ""
    unit = "year" if first == "age" else first.split(":")[1] if first.startswith("amount:") else None
    labels = ["male", "female"] if first == "sex" else []
    question = _question_for_induced(title, wanted)
    return ColumnSpec.of_facts(
        wanted, sources, ignored, question=question, unit=unit, labels=labels, many=many
    )


def _question_for_induced(title: str, wanted: ColumnType) -> str:
    name, _, view = title.removesuffix(")").partition(" (")
    forms = {
        "name": "Who was {}?",
        "what": "What was {}?",
        "who": "Who was {}?",
        "mentioned": 'Does the text say "{}"?',
    }
    if view in forms:
        return forms[view].format(name.replace("/", '" or "'))
    if name in ("events", "activity"):
        return WHAT_HAPPENED if name == "events" else "What was the person doing?"
    if wanted == "text" and " " in name and not source_of(name) and name != "named object":
        return f"{name.capitalize()}?" if _is_question(name) else f"{name.capitalize()} what?"
    return (
        f"Which {name} was involved?" if wanted == "text" and name != "place" else question_for(name, wanted)
    )


def source_of(question: str) -> str | None:
    """The source of the incident table's facts that a question asks for, if it is one of every corpus."""
    return next((name for name, pattern in _SOURCES.items() if re.search(pattern, plain(question))), None)


def event_named(question: str) -> str:
    """The words that say whose time a question wants: "arrest" in "the date of the arrest"."""
    asked = re.findall(r"[a-z]+", plain(question))
    return " ".join(word for word in asked if word not in _ANY_TIME and word not in FUNCTION_WORDS)


def counted(question: str) -> tuple[str | None, str | None]:
    """The lemmas of what a "How many" counts, unless that is just people, and of what befalls them."""
    asked = re.findall(r"[a-z]+", plain(question).partition("how many ")[2])
    noun = next((lemma for word in asked[:2] if word.endswith("s") and (lemma := _singular(word))), None)
    verbs = (_befalls(word) or (word if word == DIE else None) for word in reversed(asked))
    return None if noun == "person" else noun, next(filter(None, verbs), None)


def totalled(phrase: str) -> str | None:
    """The lemma of what a "death toll" or a "number of arrests" counts. A bare "total" doesn't say."""
    *others, last = phrase.split()
    if others[:2] == ["number", "of"]:
        return _befalls(last) or _singular(last)
    named = [word for word in others if taxonomy.outcomes(word) and "noun" in entry(word)[0]]
    return named[0] if named and last != "total" else "death" if last == "toll" else None


def event_of(question: str) -> str | None:
    """The lemma of what a question of yes or no asks about: "ignite", or for "fatal" "fatality"."""
    for word in re.findall(r"[a-z]+", plain(question))[1:]:
        is_verb, is_noun = "verbal" in entry(word)[0], "happening" in entry(word)[0]
        lemma = _befalls(word) or IRREGULAR.get(word) or (word if is_verb or is_noun else word + "ity")
        if lemma not in LIGHT and taxonomy.outcomes(lemma):
            return lemma
    return None


def asks_about_people(question: str) -> bool:
    return bool(re.search(r"\b((any|some)(one|body)|people)\b(?! or)", plain(question)))


def states_of(verbs: Iterable[str]) -> list[str]:
    """The adjectives for what these verbs lead to, which WordNet doesn't link to them: "dead" for "kill"."""
    keys = {key for verb in verbs for key in taxonomy.outcomes(verb)[:1]}
    return [state for state, verb in _PARTICIPLES.items() if keys.intersection(taxonomy.outcomes(verb)[:1])]


def is_catch_all(label: str) -> bool:
    """Whether a label is for what the other labels don't cover."""
    other = r"(an)?others?( \(.*\)| (\w+ )?(cause|reason|type|kind)s?)?"
    return bool(re.fullmatch(rf"{other}|misc\w*\.?|something else|none( of the above)?", plain(label)))


def states_nothing(content_words: Iterable[str]) -> bool:
    return all(word.lower() in _NON_ANSWERS for word in content_words)


def yes_no_prompt(passage: str, question: str) -> str:
    return f"{passage}\n\nAnswer yes or no. {question}"


def _is_question(text: str) -> bool:
    return bool(re.match(_OPENING, text))


def _is_quality(word: str) -> bool:
    return word.endswith("ed") or word in _PARTICIPLES or "adjective" in entry(word)[0]


def _singular(plural: str) -> str | None:
    return stem(plural[:-3] + "y" if plural.endswith("ies") else plural[:-1], "noun") or stem(plural, "noun")


def _befalls(word: str) -> str | None:
    """The lemma of a participle or a plural for what may happen to people: "killed", "hurt", "deaths"."""
    if word in _PARTICIPLES:
        return _PARTICIPLES[word]
    if word.endswith("ed"):
        return stem(word, "verb")
    noun = _singular(word) if word.endswith("s") else None
    return noun if noun and taxonomy.outcomes(noun) and entry(noun)[0] & {"happening", "condition"} else None


def opposite(answer: str) -> str:
    """ "No" for "Yes", and "TRUE" for "FALSE"."""
    pairs = {"yes": "no", "y": "n", "true": "false", "t": "f", "1": "0"}
    other = (pairs | {no: yes for yes, no in pairs.items()}).get(answer.lower(), "no")
    return other.upper() if answer.isupper() else other.title() if answer.istitle() else other
