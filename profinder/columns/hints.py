"""What is known of a column's cells before any is typed: the reader's answers, and the incident table's."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch
from jaxtyping import Float

from profinder.columns import readers
from profinder.columns.cell_format import CellFormat
from profinder.columns.documents import DocumentFeatures, facts_of_all
from profinder.columns.selection import selected
from profinder.features.contextual import text_vectors
from profinder.features.hub import Pretrained
from profinder.incidents.facts import TOTAL
from profinder.incidents.setting import asks_for_an_aside
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english import questions, taxonomy
from profinder.text.english.tokens import overlapping

SIGNALS = ("reader", "table", "off role", "no table answer", "empty", "hidden")
"""What is known of each option: the log of the reader's probability; whether the table's rules give it; and
whether it counts others than those asked for. Then, of an empty cell, whether those rules give nothing.
Last, whether a word is in the background, or in another incident."""
TRUST_IN_HIDDEN = -5.0
_WORD = pl.col("source").str.split(":").list.last()
_IS_SOME = pl.col("number").is_null() | (pl.col("number") > 0)
_CLEARLY = 0.1  # A difference of cosines.
_FLOOR = 1e-4  # The reader's least probability.

Spans = list[tuple[range, float]]
"""A reader's answers as runs of tokens, each with its probability."""


class Question(NamedTuple):
    """What a column asks of each text, and the model that answers it.

    If it `is_about_background`, as last year's profit is, a text's main incident is given the whole text.
    """

    spec: ColumnSpec
    reader: Pretrained | None
    is_about_background: bool = False

    @property
    def text(self) -> str:
        return self.spec.question or ""

    def seen(self, documents: Sequence[DocumentFeatures]) -> list[DocumentFeatures]:
        is_whole = (self.is_about_background and d.incident == 1 for d in documents)
        return [
            replace(d, incident=None) if whole else d for d, whole in zip(documents, is_whole, strict=True)
        ]

    def spans(self, documents: Sequence[DocumentFeatures], device: torch.device) -> list[Spans]:
        if self.reader is None:
            return [[] for _ in documents]
        found = readers.answers(self.reader, self.text, [document.passage for document in documents], device)
        return [
            [(run, a.probability) for a in answers if (run := overlapping(document.tokens, a.start, a.end))]
            for document, answers in zip(documents, found, strict=True)
        ]


class Hinted(NamedTuple):
    """A document as one column sees it, with the tokens of the table's answer, and those that are off role.

    The document's `counts` have the total for the column's role, which the text may give in parts.
    `is_stated` says that the role has someone, counted or not. `asides` are the dates and the places that
    aren't the incident's.
    """

    document: DocumentFeatures
    answer: Sequence[int] = ()
    off_role: Collection[int] = ()
    has_rules: bool = False
    is_stated: bool = False
    asides: Collection[int] = ()


def with_table(question: Question | None, documents: Sequence[DocumentFeatures]) -> list[Hinted]:
    """The documents with what the rules of the incident table give for the question."""
    if question is None or not documents:
        return list(map(Hinted, documents))
    documents = question.seen(documents)
    facts, spec = facts_of_all(documents), question.spec
    source, (noun, verb) = questions.source_of(question.text), questions.counted(question.text)
    is_setting = spec.type in ("date", "time") or source == "place"
    asides = _by_document(facts.filter(pl.col("source") == "aside", is_setting))
    if spec.induced and spec.induced.sources:
        if spec.type == "count":
            return _with_totals(documents, _by_document(selected(spec, facts)))
    elif is_setting and asks_for_an_aside(question.text):
        return list(map(Hinted, documents))
    elif spec.type in ("date", "time"):
        spec = ColumnSpec.of_facts(spec.type, [spec.type])
        facts = _of_event(facts.filter(source=spec.type), questions.event_named(question.text), documents)
    elif source and (source == "age") == (spec.type != "text"):
        spec = ColumnSpec.of_facts("measure" if source == "age" else "text", [source], many=source == "age")
    elif spec.unit:
        spec = ColumnSpec.of_facts("measure", [f"amount:{spec.unit}"])
    elif spec.type == "count" and (noun or verb):
        return _with_counts(documents, facts, noun, verb or "")
    else:
        return list(map(Hinted, documents))
    answers = _by_document(selected(spec, facts))
    return [
        Hinted(document, _tokens(document, answers[at]), has_rules=True, asides=_tokens(document, asides[at]))
        for at, document in enumerate(documents)
    ]


def _of_event(facts: pl.DataFrame, event: str, documents: Sequence[DocumentFeatures]) -> pl.DataFrame:
    """The facts, in which a text's first rank goes to the sentence that most clearly tells of the event."""
    is_one_of_several = pl.col("sentence_start").n_unique().over("document") > 1
    if not (event and documents[0].encoder.name and len(rivals := facts.filter(is_one_of_several))):
        return facts
    spans = rivals["document", "sentence_start", "sentence_end"].iter_rows()
    texts = [event, *(documents[at].cased[start:end] for at, start, end in spans)]
    vectors = text_vectors(texts, documents[0].encoder, torch.device("cpu"))
    rivals = rivals.with_columns(fit=(vectors[1:] @ vectors[0]).numpy())
    is_worse = pl.col("fit") < pl.max("fit").over("document") - _CLEARLY
    return pl.concat(
        [
            facts.filter(~is_one_of_several),
            rivals.with_columns(rank=pl.col("rank") + 2 * is_worse).drop("fit"),
        ]
    )


def _with_counts(
    documents: Sequence[DocumentFeatures], facts: pl.DataFrame, noun: str | None, verb: str
) -> list[Hinted]:
    """With the count of the noun, or of the people whom the verb befalls under any word for it."""
    word, wanted = _WORD, taxonomy.outcomes(verb)
    facts = facts.filter(~pl.col("source").str.contains("^(main|role|slot):"))
    keys, same = (
        {w: taxonomy.outcomes(w) for w in facts.select(word).to_series().unique()},
        _alike(verb, facts),
    )
    is_people = pl.col("source").str.starts_with("people:")
    is_other = is_people & word.is_in([w for w in keys if keys[w] and w not in same])
    # Shooting is a way to hurt. But where a text reports a death, whoever was shot is mostly the dead.
    is_way = word.is_in([w for w in same if keys.get(w, [])[1:] == wanted[:1]])
    is_death = is_other & word.is_in(_alike(questions.DIE, facts))
    facts = facts.filter(~(is_way & is_death.any().over("document")))
    column = ColumnSpec.of_facts("count", [f"count:{noun}", *(f"people:{w}" for w in same)])
    chosen = selected(column, facts)
    is_replaced = (
        is_people
        & word.is_in(same)
        & pl.col("document").is_in(chosen.filter(rank=TOTAL)["document"].implode())
    )
    others = facts.filter(is_other | (is_replaced & (pl.col("rank") != TOTAL)))
    answers, others_of, cues = map(_by_document, (chosen, others, facts.filter(word.is_in(same))))
    hinted, stated = [], set(facts.filter(is_people, word.is_in(same), _IS_SOME)["document"])
    for place, one in enumerate(_with_totals(documents, answers)):
        document, off_role = one.document, _tokens(one.document, others_of[place])
        if wanted and noun in (None, verb):
            on_topic = {document.sentences[at] for at in _tokens(document, cues[place])}
            off_role += [at for at in document.candidates if document.sentences[at] not in on_topic]
        hinted.append(one._replace(off_role=set(off_role), is_stated=place in stated))
    return hinted


def _with_totals(documents: Sequence[DocumentFeatures], answers: Mapping[int, Sequence[Any]]) -> list[Hinted]:
    """With the sum of each document's answers, which stands at the nearest word that is no number itself."""
    hinted = []
    for place, document in enumerate(documents):
        if tokens := _tokens(document, answers[place]):
            in_values = {at for _, run in document.values for at in run}
            words = [at for at in document.candidates if at not in in_values]
            tokens = sorted(words, key=lambda at: (at not in tokens, abs(at - tokens[-1])))[:1]
            total = sum(number or 0 for *_, number in answers[place])
            document = replace(document, counts=document.counts | dict.fromkeys(tokens, total))
        hinted.append(Hinted(document, tokens, has_rules=True))
    return hinted


def induced_labels(spec: ColumnSpec, documents: Sequence[DocumentFeatures]) -> list[str | None]:
    """The label that an induced category, or a column of yes or no, gives each text."""
    if not (spec.induced and spec.induced.sources):
        return [None] * len(documents)
    facts = selected(spec, facts_of_all(documents))
    labels = dict(facts["document", "value"].iter_rows())
    if spec.type == "yes_no":
        return ["yes" if at in labels else "no" for at in range(len(documents))]
    return [labels.get(at) for at in range(len(documents))]


def happened(question: Question, documents: Sequence[DocumentFeatures]) -> list[int]:
    """For each text, 1 if it says in any words that the question's event happened, else -1. With none, 0."""
    if not (event := questions.event_of(question.text)):
        return [0] * len(documents)
    facts = facts_of_all(documents).filter(pl.col("source").str.contains("^(verb|event|people):"), _IS_SOME)
    stated = set(facts.filter(_WORD.is_in(_alike(event, facts)))["document"])
    return [1 if at in stated else -1 for at in range(len(documents))]


def _alike(verb: str, facts: pl.DataFrame) -> list[str]:
    """The verb, and the facts' words that have its outcome, or are ways to it."""
    wanted = taxonomy.outcomes(verb)
    keys = {word: taxonomy.outcomes(word) for word in facts.select(_WORD).to_series().unique()}
    same = [word for word, of in keys.items() if wanted and of and (wanted[0] in of or of[0] in wanted)]
    return [verb, *same, *questions.states_of(same or [verb])]


def _by_document(facts: pl.DataFrame) -> Mapping[int, Sequence[Any]]:
    return defaultdict(list, facts["document", "start", "end", "number"].rows_by_key("document"))


def _tokens(document: DocumentFeatures, facts: Sequence[Any]) -> list[int]:
    return [at for start, end, _ in facts for at in overlapping(document.tokens, start, end)]


def signals(hinted: Hinted, spans: Spans, format: CellFormat) -> Float[np.ndarray, "option signal"]:
    """The `SIGNALS` of a document's candidates, of the stock values, and of the empty cell."""
    document, n_words = hinted.document, len(hinted.document.candidates)
    found = np.zeros((n_words + len(format.stock) + 1, len(SIGNALS)), np.float32)
    mentions = format.mentions(document)
    usable = mentions if format.style else document.rows
    mass, unused = np.zeros(n_words), 1.0
    for run, probability in spans:
        inside = [at for at in run if at in usable]
        is_number = [at for at in inside if document.tokens[at].number is not None] if format.style else []
        for at in (chosen := is_number or inside):
            mass[document.rows[at]] += probability / len(chosen)
        unused -= probability * bool(inside)
    if spans:
        found[:n_words, 0], found[n_words:, 0] = np.log(mass + _FLOOR), np.log(max(unused, 0) + _FLOOR)
    answer = [at for at in hinted.answer if at in usable]
    cells = {mentions[at].cell for at in answer if at in mentions}
    answer += [
        at for at, mention in mentions.items() if mention.cell in cells and mass[document.rows[at]] > 0.01
    ]
    found[[document.rows[at] for at in answer], 1] = 1
    found[
        [document.rows[at] for at in (*hinted.off_role, *hinted.asides) if at in usable and at not in answer],
        2,
    ] = 1
    found[n_words:, 3], found[n_words:, 4] = hinted.has_rules and not answer, 1
    hidden = [*document.hidden, *(hinted.asides if format.style else ())]
    found[[document.rows[at] for at in hidden if at in document.rows], 5] = 1
    return found
