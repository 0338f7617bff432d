"""What is known of a cell's options before any cell is typed, and how much each piece of it weighs.

| signal | of a word |
| --- | --- |
| reader, sure | The log of the reader's probability; that probability itself |
| if answered | Its log, given that there is an answer |
| table, off role, no cue | The facts give it; give it another role; lack the event in its sentence |
| hidden | It is in the background or in another incident, or is a date or a place of something else |
| same, other and denied part | How like the question's verb is one that it is the subject or object of |
| first firm | It is the first organisation, where the question asks for one |
| table and part | Whether the facts give it, times its same part |
| beside verb, context | It stands as in "2 dead" or "Deaths: 2"; how like the question its neighbours are |
| right, other and no noun; wrong sort | What it is, or counts, against the question's noun |
| negated, after no | It is the object of a negated verb; it follows "no" or "without" |
| owner | The reader's probability that an age's bearer is the one asked about, less that of another |
| name, no name, length | It is in a name; it is not, though one is wanted; the log of that name's words |
| late, uses, implied | How far on it stands; how often it is used; it is "a man" and no number |
| own unit, other quantity | It is in the column's unit, unconverted; it measures something else |
| role, like answers | How often its induced role answers other texts; how like their answers it is |

| signal | of a word, where a participant is wanted |
| --- | --- |
| verb, value, no argument, no sort | It is a verb; a value; in no noun phrase; no actor, place or thing |
| no place's name, a thing's name | It is no name, and a place is wanted; it is one, and a thing is |
| initials, speaker | It is an abbreviation that the text explains; it mentions someone who is quoted |
| only speaks | It mentions someone who has no other part than that |

| signal | of a name, where a place is wanted |
| --- | --- |
| known place, named otherwise | WordNet has it as the wanted kind; as another, or it names a building |
| another kind | Its last word makes it a county or a road, say, where a town is wanted |
| typed as a place, typed otherwise | What the parser takes it for |
| within, comes from | It follows "in" or "near"; "from", or a comma and "of" |
| has a region, is a region | It is the first or the second name of "Bude, Cornwall" |
| filed at, wired from | It is the dateline's; it is only in a dateline with an agency |

| signal | of the empty cell |
| --- | --- |
| empty, list, options | 1; the cell may hold several values; the log of the number of its rivals |
| reader, no answer | The log of the reader's probability that there is none |
| no table answer, no such event | The facts give nothing; no verb of the text is like the question's |

Saved columns have a weight for each, so add new ones at the end. `experiments/signals.py` fits the weights.
"""

import functools
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import normalize

from profinder.columns.cell_format import CellFormat
from profinder.columns.documents import Argument, DocumentFeatures, Mention
from profinder.columns.hints import Hinted
from profinder.columns.numbers import Numbers
from profinder.columns.participant_signals import participant_signals
from profinder.columns.place_signals import place_signals
from profinder.columns.question import Question, Spans
from profinder.text.english import taxonomy
from profinder.text.english.asked import ANYONE, Asked, is_a, singular, sort_of, tells_of
from profinder.text.english.questions import source_of

SIGNALS = (
    "reader", "table", "off role", "no table answer", "empty", "hidden", "no cue", "sure", "if answered",
    "no answer", "options", "list", "no such event", "same part", "other part", "denied part",
    "table and part", "beside verb", "context", "right noun", "other noun", "no noun", "wrong sort",
    "negated", "after no", "owner", "name", "no name", "length", "late", "uses", "implied", "role",
    "like answers", "first firm", "verb", "value", "no argument", "no sort", "no place's name",
    "a thing's name", "initials", "speaker", "named otherwise", "own unit", "other quantity",
    "known place", "typed as a place", "typed otherwise", "within", "has a region", "is a region", "filed at",
    "another kind", "comes from", "only speaks", "wired from",
)  # fmt: skip
WEIGHTS = files("profinder.columns").joinpath("data/signals.json")
_FLOOR, _FLOOR_IF_ANSWERED = 1e-4, 0.02  # The reader's least probabilities.
UNRELATED = 0.3  # The cosine of two words that have nothing in common.
_LATEST = 1000  # In characters. Beyond it, all words are equally late.
_NEAR, _LONGEST_OWNER = 3, 9  # In content words; in tokens.
_FEW, _LEAST_RATE = 5, 0.3  # So few uses count for half. The second is a share of texts with an answer.
_RATE, _APART = re.compile(r"(?i)\b(per|each|apiece|an?)\b"), 12  # The last is in tokens.
_SORTS = {"person": "actor", "organisation": "actor", "place": "place"}

Signals = Float[np.ndarray, "option signal"]


def family_of(question: Question | None, format: CellFormat) -> str:
    """The group of columns whose starting weights this one shares."""
    if format.style and question and source_of(question.text) == "age":
        return "age"
    if question and question.spec.type == "money":
        return "money"
    if question and question.asked.sort == "place" and not format.style:
        return "place"
    is_count = format.type == "count" and not (question and question.spec.unit)
    return "count" if is_count else "value" if format.style else "name" if format.is_name else "text"


@functools.cache
def starting_weights(family: str, names: tuple[str, ...] = SIGNALS) -> Float[Tensor, " signal"]:
    weights = json.loads(WEIGHTS.read_bytes())[family]
    return torch.tensor([weights.get(name, 0.0) for name in names])


class Reading(NamedTuple):
    """A document as a column sees it, with the reader's answers to its question and to `Asked.whose`."""

    hinted: Hinted
    mentions: Mapping[int, Mention]
    answers: Spans
    owners: Spans


def signals(
    reading: Reading, question: Question | None, vectors: Mapping[str, Tensor], format: CellFormat
) -> Signals:
    """A row for each candidate, each stock value and the empty cell. `vectors` are the question's words'."""
    hinted, document = reading.hinted, reading.hinted.document
    found = np.zeros((len(document.candidates) + len(format.stock) + 1, len(SIGNALS)), np.float32)
    usable = reading.mentions if format.style else document.rows
    mass, unused = _reader_mass(reading, question, format)
    cells = {reading.mentions[at].cell for at in hinted.answer if at in reading.mentions}
    answer = {at for at in hinted.answer if at in usable}
    answer |= {at for at, mention in reading.mentions.items() if mention.cell in cells and mass[at] > 0.01}
    verb = question.asked.verb if question and format.type == "count" else None
    beside = {at for at in reading.mentions if verb and _is_beside(document, at, verb)} - document.hidden
    answer = answer or beside or _first_bound(reading, format)
    of_words: dict[str, Mapping[int, float]] = {
        "first firm" if hinted.is_first_firm else "table": dict.fromkeys(answer, 1),
        "off role": dict.fromkeys(set(hinted.off_role) - answer, 1),
        "beside verb": dict.fromkeys(beside, 1),
        "no cue": dict.fromkeys(set(hinted.uncued) - answer, 1),
        "hidden": dict.fromkeys([*document.hidden, *hinted.asides], 1),
    }
    of_empty = {
        "no table answer": float(hinted.has_rules and not answer),
        "empty": 1.0,
        "list": float(bool(format.separator)),
    }
    if reading.answers:
        total = sum(probability for _, probability in reading.answers) + 1e-30
        of_words["reader"] = {at: math.log(mass[at] + _FLOOR) for at in usable}
        of_words["sure"] = {at: min(mass[at], 1) for at in usable}
        of_words["if answered"] = {at: math.log1p(mass[at] / total / _FLOOR_IF_ANSWERED) for at in usable}
        of_empty |= dict.fromkeys(["reader", "no answer"], math.log(max(unused, 0) + _FLOOR))
    if question and usable:
        of_words |= _of_place(document, usable, is_count=format.type == "count") | _of_nouns(
            reading, question, usable, answer
        )
        of_words |= _of_verbs(document, question.asked, vectors) | _of_context(document, vectors)
        of_words["table and part"] = {at: of_words.get("same part", {}).get(at, 0) for at in answer}
        of_empty["options"] = math.log(len(usable))
        if question.asked.verb:
            of_empty["no such event"] = 1 - max(
                max(of_words[f"{part} part"].values()) for part in ("same", "other")
            )
        of_words["owner"] = _owners(reading, -1 if question.asked.is_not_theirs else 1)
        of_words |= _of_sample(document, question)
        if isinstance(format.style, Numbers):
            of_words |= _of_units(reading, question.spec.unit)
        if not format.style and (question.asked.sort or format.is_name):
            of_words |= participant_signals(document, question.asked)
        if not format.style and question.asked.sort == "place":
            of_words |= place_signals(document, question.asked.noun)
    for name, values in of_words.items():
        kept = [at for at in values if at in usable]
        found[[document.rows[at] for at in kept], SIGNALS.index(name)] = [values[at] for at in kept]
    for name, value in of_empty.items():
        found[len(document.candidates) :, SIGNALS.index(name)] = value
    return found


def _first_bound(reading: Reading, format: CellFormat) -> set[int]:
    """The facts have no ranges or limits, so a column that takes those starts from the text's first."""
    if not (reading.hinted.has_rules and isinstance(format.style, Numbers)) or format.style.bound is None:
        return set()
    runs = (run for value, run in reading.hinted.document.values if value.unit)
    found = ({at for at in run if at in reading.mentions and reading.mentions[at].cell} for run in runs)
    return next(filter(None, found), set())


def _reader_mass(
    reading: Reading, question: Question | None, format: CellFormat
) -> tuple[defaultdict[int, float], float]:
    """Each word's share of the reader's probability, and what is left for there being no answer."""
    document, mass, unused = reading.hinted.document, defaultdict[int, float](float), 1.0
    leads_to = {**reading.hinted.totals, **_conversions(document, reading.mentions)}
    if question and question.spec.type == "money" and not re.search(r"\b(per|each)\b", question.text):
        leads_to |= _rates(document, reading.mentions)
    for run, probability in reading.answers:
        inside = [at for at in run if at in (reading.mentions if format.style else document.rows)]
        is_number = [at for at in inside if document.tokens[at].number is not None] if format.style else []
        for at in (chosen := is_number or inside):
            mass[leads_to.get(at, at)] += probability / len(chosen)
        unused -= probability * bool(inside)
    return mass, unused


def _conversions(document: DocumentFeatures, mentions: Mapping[int, Mention]) -> dict[int, int]:
    """From a value in brackets to the one that it restates, as in "5 km (3 miles)", or else back."""
    found = dict[int, int]()
    for (first, one), (second, other) in pairwise(mentions.items()):
        between = [
            token.text
            for token in document.tokens[one.tokens.stop : min(other.tokens.start, one.tokens.stop + 3)]
        ]
        if between[:1] == ["("] and len(between) < 3 and not {first, second} & document.counts.keys():
            found |= {second: first} if one.cell else {first: second}
    return found


def _rates(document: DocumentFeatures, mentions: Mapping[int, Mention]) -> dict[int, int]:
    """From a price apiece to the whole sum beside it, as in "$40 a share, or $5 million"."""
    ends = {at: document.span(mention.tokens)[1] for at, mention in mentions.items()}
    rates = {at for at, end in ends.items() if _RATE.match(document.text[end : end + 20].lstrip(" \n-"))}
    beside = (pair for one, other in pairwise(mentions) for pair in ((other, one), (one, other)))
    return {
        rate: whole
        for rate, whole in beside
        if rate in rates
        and whole not in rates
        and whole in document.sentences[rate]
        and abs(whole - rate) <= _APART
    }


def _of_units(reading: Reading, unit: str | None) -> dict[str, Mapping[int, float]]:
    """A range and another currency may be what is asked for, though they fill no cell. A pressure isn't."""
    found: dict[str, dict[int, float]] = {"own unit": {}, "other quantity": {}}
    for value, run in reading.hinted.document.values:
        is_other = value.kind in ("date", "identifier") or (
            value.number is not None and value.kind != "money"
        )
        for at in reading.mentions.keys() & run:
            found["own unit"][at] = bool(unit and value.unit == unit)
            found["other quantity"][at] = is_other and not reading.mentions[at].cell
    return dict(found)


def _of_place(
    document: DocumentFeatures, usable: Iterable[int], *, is_count: bool
) -> dict[str, Mapping[int, float]]:
    tokens, uses = document.tokens, Counter(document.tokens[at].stem for at in document.candidates)
    zeros = {at for at, count in document.counts.items() if is_count and count == 0}
    return {
        "late": {
            at: math.log1p(min(max(tokens[at].start - document.start, 0), _LATEST) / 200) for at in usable
        },
        "uses": {at: math.log(min(uses[tokens[at].stem], 5)) for at in usable},
        "negated": {
            at: holder.is_negated and not holder.is_subject and at not in zeros
            for at, holder in document.holders.items()
        },
        "after no": {at: at not in zeros for at in document.after_no},
    }


def _of_nouns(
    reading: Reading, question: Question, usable: Iterable[int], answer: Collection[int]
) -> dict[str, Mapping[int, float]]:
    document, wanted, type = reading.hinted.document, question.asked.noun, question.spec.type
    found, sort = defaultdict[str, dict[int, float]](dict), question.asked.sort
    wants_name = type == "name" and not document.cased.islower()
    for at in usable:
        holder = document.holders.get(at)
        if type == "count" and not question.spec.unit:
            found["implied"][at] = at in document.counts and at not in reading.hinted.answer
            noun = document.counted_noun(at)
            # The facts know "two deaths" for a count of people, and "two wounds" for none.
            found["wrong sort"][at] = bool(
                noun and not sort_of(noun) and sort == "actor" and answer and at not in answer
            )
            found["no noun"][at] = not (noun and wanted and sort_of(noun))
        elif reading.mentions:
            continue
        elif at in document.names:
            found["length"][at] = math.log(sum(word in document.rows for word in document.names[at]))
            found["name"][at], its_sort = 1, holder and _SORTS.get(holder.type)
            found["other noun" if its_sort == sort else "wrong sort"][at] = bool(sort and its_sort)
            continue
        else:
            found["no name"][at], noun = wants_name, singular(document.tokens[at].text.lower())
        if noun and wanted and is_a(noun, wanted):
            found["right noun"][at] = 1
        elif sort == "actor" and holder and holder.type == "person" and at in answer:  # "A female died."
            found["right noun" if wanted in ANYONE else "other noun"][at] = 1
        elif noun and sort and sort_of(noun):
            found["other noun" if sort_of(noun) == sort else "wrong sort"][at] = 1
    return dict(found)


def _is_beside(document: DocumentFeatures, at: int, verb: str) -> bool:
    before, after = (
        [token.text.lower() for token in part]
        for part in (document.tokens[max(at - 2, 0) : at], document.tokens[at + 1 : at + 2])
    )
    beside = before[:1] if before[-1:] == [":"] else after
    return bool(beside and document.tokens[at].number is not None and tells_of(beside[0], verb))


def _of_verbs(
    document: DocumentFeatures, asked: Asked, vectors: Mapping[str, Tensor]
) -> dict[str, Mapping[int, float]]:
    """What an entity does in one clause holds for all its mentions."""
    if not asked.verb:
        return {}
    cosines = document.unit_vectors @ vectors[asked.word] if asked.word in vectors else None
    parts = {name: defaultdict[object, float](float) for name in ("same part", "other part", "denied part")}
    for argument in document.arguments:
        row = document.rows.get(argument.trigger)
        cosine = 0 if cosines is None or row is None else (float(cosines[row]) - UNRELATED) / (1 - UNRELATED)
        if argument.core in ("nsubj", "dobj"):
            likeness, is_same = _part(argument, asked, cosine)
            of_entities = parts[
                "other part" if not is_same else "denied part" if argument.is_negated else "same part"
            ]
            for key in document.aliases(argument.head):
                of_entities[key] = max(of_entities[key], likeness)
    of_words = {name: dict.fromkeys(document.candidates, 0.0) for name in parts}
    for name, found in parts.items():
        for key, likeness in found.items():
            for at in document.mentions_of.get(key, ()):
                of_words[name][at] = max(of_words[name][at], likeness)
    return dict(of_words)


def _part(argument: Argument, asked: Asked, cosine: float) -> tuple[float, bool]:
    """How like the question's verb the argument's is, and whether it has the part that is asked for."""
    ours = taxonomy.outcomes(argument.verb)
    is_same = (argument.core == "nsubj") == asked.is_agent
    if ours and ours[0] in taxonomy.opposites(
        str(asked.verb)
    ):  # What is sold is bought, but not by its seller.
        return 0.5, is_same and not asked.is_agent
    if argument.verb != asked.verb and taxonomy.share_outcome(argument.verb, str(asked.verb)):
        return 1.0, argument.is_patient == asked.is_patient  # Whoever dies is killed.
    return 1.0 if argument.verb == asked.verb else max(cosine, 0), is_same


def _of_context(document: DocumentFeatures, vectors: Mapping[str, Tensor]) -> dict[str, Mapping[int, float]]:
    """For each of the question's words, the best cosine near the word, and the mean of those."""
    telling = [vector for word, vector in vectors.items() if singular(word) not in ANYONE]
    if not (telling and len(telling[0])):
        return {}
    cosines = (document.unit_vectors @ torch.stack(telling).T).numpy() - UNRELATED
    sentences, best = np.array([document.sentences[at].start for at in document.candidates]), 0 * cosines
    for step in (*range(-_NEAR, 0), *range(1, _NEAR + 1)):
        rows = (np.arange(len(best)) + step).clip(0, len(best) - 1)
        best = np.maximum(
            best, cosines[rows] * (sentences[rows] == sentences)[:, None] * (1.1 - abs(step) / 10)
        )
    return {"context": dict(zip(document.candidates, (3 * best.mean(1)).tolist(), strict=True))}


def _owners(reading: Reading, sign: int) -> dict[int, float]:
    document, found = reading.hinted.document, {}
    owners = [(run, p) for run, p in reading.owners if len(run) <= _LONGEST_OWNER]
    for at, mention in reading.mentions.items() if owners else ():
        bearer = {*mention.tokens, *document.bearer(at)} & document.rows.keys()
        found[at] = sign * sum(-p if bearer.isdisjoint(run) else p for run, p in owners)
    return found


def _of_sample(document: DocumentFeatures, question: Question) -> dict[str, Mapping[int, float]]:
    if not (question.roles or question.centre):
        return {}
    likeness = (document.unit_vectors @ torch.tensor(question.centre)).tolist()
    return {
        "role": {at: question.roles.get(role, 0) for at, role in document.roles.items()},
        "like answers": dict(zip(document.candidates, np.subtract(likeness, np.mean(likeness)), strict=True)),
    }


def with_sample(
    question: Question, documents: Sequence[DocumentFeatures], scores: Sequence[np.ndarray]
) -> Question:
    """The question with what its likely answers in these documents have in common."""
    hits, uses, answers, others = defaultdict[str, float](float), Counter[str](), [], []
    chances = [
        np.exp(of_options - np.logaddexp.reduce(of_options))[: len(d.candidates)]
        for d, of_options in zip(documents, scores, strict=True)
    ]
    for document, of_words in zip(documents, chances, strict=True):
        uses.update(set(document.roles.values()))
        for at, role in document.roles.items():
            hits[role] += of_words[document.rows[at]]
        answers.append(torch.from_numpy(of_words).float() @ document.unit_vectors)
        others.append(float(of_words.sum()) * document.unit_vectors.mean(0))
    answered = sum(float(of_words.sum()) for of_words in chances)
    rate, weight = max(answered / len(documents), _LEAST_RATE), answered / (answered + _FEW)
    roles = {
        role: min(round(float(hits[role]) / rate / (n + _FEW), 2), 1) for role, n in sorted(uses.items())
    }
    centre = weight * normalize(torch.stack(answers).sum(0) - torch.stack(others).sum(0), dim=0)
    return question._replace(roles=roles, centre=[round(x, 4) for x in centre.tolist()])
