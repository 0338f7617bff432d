"""What the facts of the incident table give for a column's question."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

import polars as pl
import torch

from profinder.columns.documents import DocumentFeatures, facts_of_all
from profinder.columns.question import Question
from profinder.columns.selection import selected
from profinder.features.contextual import text_vectors
from profinder.incidents.facts import TOTAL
from profinder.incidents.setting import asks_for_an_aside
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english import questions, taxonomy
from profinder.text.english.asked import ANYONE, is_a, singular, sort_of, tells_of
from profinder.text.english.sums import sums
from profinder.text.english.tokens import overlapping
from profinder.text.english.values import convert

_WORD = pl.col("source").str.split(":").list.last()
_IS_SOME = pl.col("number").is_null() | (pl.col("number") > 0)
_OF_ANOTHER_EVENT = 2  # A rank.
_CLEARLY = 0.1  # A difference of cosines.


class Hinted(NamedTuple):
    """A document as one column sees it, with the tokens of the table's answer, and those that are off role.

    The document's `counts` have the total for the column's role, which the text may give in parts.
    `is_first_firm` says that the answer is only the first organisation, whatever its part.
    `is_stated` says that the role has someone, counted or not. `asides` are the dates and the places that
    aren't the incident's. `totals` lead from each word of a list of people to the one that has its sum.
    `uncued` are the words of the sentences in which the facts have nothing on the question's event.
    """

    document: DocumentFeatures
    answer: Sequence[int] = ()
    off_role: Collection[int] = ()
    has_rules: bool = False
    is_first_firm: bool = False
    is_stated: bool = False
    asides: Collection[int] = ()
    uncued: Collection[int] = ()
    totals: Mapping[int, int] = MappingProxyType({})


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
    elif source and (source == "age") == (spec.type not in ("text", "name")):
        spec = ColumnSpec.of_facts("measure" if source == "age" else "text", [source], many=source == "age")
    elif spec.unit:
        units = facts["source"].str.extract("^amount:([^:]+)$").drop_nulls().unique().sort()
        alike = [unit for unit in units if convert(1, unit, spec.unit) is not None]
        spec = ColumnSpec.of_facts("measure", [f"amount:{unit}" for unit in (spec.unit, *alike)])
    elif spec.type == "count" and (noun or verb):
        if verb and (wanted := question.asked.noun) and wanted not in ANYONE and sort_of(wanted) == "actor":
            return _with_counts(documents, _of_such_people(facts, wanted, documents), None, verb)
        hinted = _with_counts(documents, facts, noun, verb or "")
        return list(map(_with_sums, hinted)) if question.asked.noun in (None, *ANYONE) else hinted
    else:
        return list(map(Hinted, documents))
    answers = _by_document(selected(spec, facts))
    of_others = _by_document(
        facts.filter(pl.col("rank") >= _OF_ANOTHER_EVENT, is_setting and source != "place")
    )
    return [
        Hinted(
            document,
            _tokens(document, answers[at]),
            _tokens(document, of_others[at]),
            has_rules=True,
            is_first_firm=source == "organisation" and not question.spec.induced,
            asides=_tokens(document, asides[at]),
        )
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
            rivals.with_columns(rank=pl.col("rank") + _OF_ANOTHER_EVENT * is_worse).drop("fit"),
        ]
    )


def _of_such_people(facts: pl.DataFrame, wanted: str, documents: Sequence[DocumentFeatures]) -> pl.DataFrame:
    """The facts without their counts of any other people: eleven dead are not eleven children."""
    is_count = facts["source"].str.starts_with("people:")
    kept = [
        not counts
        or any(is_a(singular(word) or "", wanted) for word in documents[at].text[start:end].lower().split())
        for counts, (at, start, end) in zip(is_count, facts["document", "start", "end"].rows(), strict=True)
    ]
    return facts.filter(pl.Series(kept, dtype=pl.Boolean))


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
            one = one._replace(
                uncued=[at for at in document.candidates if document.sentences[at] not in on_topic]
            )
        hinted.append(one._replace(off_role=set(off_role), is_stated=place in stated))
    return hinted


def _with_sums(hinted: Hinted) -> Hinted:
    """With the sum of each list of people, which takes the place of an answer that is only a part of it."""
    for run, total in sums(hinted.document.tokens):
        document, last = hinted.document, run[-1]
        is_part = any(at in run and document.counts.get(at, 0) <= total for at in hinted.answer)
        hinted = hinted._replace(
            document=replace(document, counts=document.counts | {last: total}),
            answer=[last] if is_part else hinted.answer,
            off_role={*hinted.off_role, *run[:-1]},
            totals={**hinted.totals, **dict.fromkeys(run, last)},
        )
    return hinted


def _with_totals(documents: Sequence[DocumentFeatures], answers: Mapping[int, Sequence[Any]]) -> list[Hinted]:
    """With the sum of each document's answers, at their head or the nearest word that is no number."""
    hinted = []
    for place, document in enumerate(documents):
        if tokens := _tokens(document, answers[place]):
            in_values = {at for _, run in document.values for at in run}
            words = [at for at in document.candidates if at not in in_values]
            last = _tokens(document, answers[place][-1:])
            head = next((at for at in last if at in document.entities and at not in in_values), tokens[-1])
            tokens = sorted(words, key=lambda at: (at not in tokens, abs(at - head)))[:1]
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
    """For each text, 1 if it says in any words that the question's event happened, and -1 if it doesn't.

    It is -2 if it denies it, or if it befell only things and people are asked about. With no event it is 0.
    """
    if not (event := questions.event_of(question.text)):
        return [0] * len(documents)
    facts = facts_of_all(documents).filter(pl.col("source").str.contains("^(verb|event|people):"), _IS_SOME)
    stated, found = set(facts.filter(_WORD.is_in(_alike(event, facts)))["document"]), []
    for at, document in enumerate(documents):
        patients = [one for one in document.arguments if one.is_patient and tells_of(one.verb, event)]
        is_of_others = (
            patients
            and questions.asks_about_people(question.text)
            and all(one.type in ("object", "other") for one in patients)
        )
        found.append(
            -2
            if is_of_others or (at not in stated and any(one.is_negated for one in patients))
            else 1
            if at in stated
            else -1
        )
    return found


def _alike(verb: str, facts: pl.DataFrame) -> list[str]:
    """The verb, and the facts' words that have its outcome, or are ways to it."""
    same = [word for word in facts.select(_WORD).to_series().unique() if taxonomy.share_outcome(word, verb)]
    return [verb, *same, *questions.states_of(same or [verb])]


def _by_document(facts: pl.DataFrame) -> Mapping[int, Sequence[Any]]:
    return defaultdict(list, facts["document", "start", "end", "number"].rows_by_key("document"))


def _tokens(document: DocumentFeatures, facts: Sequence[Any]) -> list[int]:
    return [at for start, end, _ in facts for at in overlapping(document.tokens, start, end)]
