"""What is known of a column's cells before any is typed: the reader's answers, and the incident table's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from jaxtyping import Float

from profinder.features.hub import Pretrained
from profinder.filling import readers
from profinder.filling.cell_format import CellFormat
from profinder.filling.documents import DocumentFeatures
from profinder.readers.codebook import ColumnType
from profinder.table.columns import Column
from profinder.text.english import questions, taxonomy
from profinder.text.english.tokens import overlapping

SIGNALS = ("reader", "table", "other outcome", "no table answer", "empty")
"""What is known of each option: the log of the reader's probability; whether the table's rules give it;
whether it counts people whom something else befell; and of an empty cell, whether those rules give nothing."""
_FLOOR = 1e-4  # The reader's least probability.

Spans = list[tuple[range, float]]
"""A reader's answers as runs of tokens, each with its probability."""


class Question(NamedTuple):
    """What a column asks of each text, and the model that answers it."""

    text: str
    type: ColumnType
    reader: Pretrained | None

    def spans(self, documents: Sequence[DocumentFeatures], device: torch.device) -> list[Spans]:
        if self.reader is None:
            return [[] for _ in documents]
        found = readers.answers(self.reader, self.text, [document.text for document in documents], device)
        return [
            [(run, a.probability) for a in answers if (run := overlapping(document.tokens, a.start, a.end))]
            for document, answers in zip(documents, found, strict=True)
        ]


class Hinted(NamedTuple):
    """A document as one column sees it, with the tokens of the table's answer, and of other outcomes' counts.

    The document's `counts` have the total for the column's role, which the text may give in parts.
    """

    document: DocumentFeatures
    answer: Sequence[int] = ()
    others: Sequence[int] = ()
    has_rules: bool = False


def with_table(question: Question | None, documents: Sequence[DocumentFeatures]) -> list[Hinted]:
    """The documents with what the rules of the incident table give for the question."""
    if question is None or not documents:
        return list(map(Hinted, documents))
    facts = pl.concat(document.facts for document in documents).with_columns(incident=1)
    column, others = _column(question, facts["source"].unique())
    if column is None:
        return list(map(Hinted, documents))
    if column.type == "count":  # Whoever was "shot and killed" is not among the hurt.
        is_way = pl.col("source").is_in(_ways(question, column.sources))
        facts = facts.filter(~(is_way & pl.col("source").is_in(others).any().over("document", "start")))
    answers, rivals = (
        found["document", "start", "end", "number"].rows_by_key("document")
        for found in (column.evidence(facts), facts.filter(pl.col("source").is_in(others)))
    )
    return [
        _hinted(document, answers.get(document.number, []), rivals.get(document.number, []), column)
        for document in documents
    ]


def _column(question: Question, sources: pl.Series) -> tuple[Column | None, list[str]]:
    """The table's column that answers the question, and the sources that count other outcomes than its own."""
    source = questions.source_of(question.text)
    if question.type in ("date", "time"):
        return Column("", question.type, [question.type]), []
    if question.type == "text":
        return Column("", "name", [source]) if source in ("place", "organisation") else None, []
    if source == "age":
        return Column("", "ages", [source]), []
    noun, verb = questions.counted(question.text)
    if question.type != "count" or not (noun or verb):
        return None, []
    keys = {s: taxonomy.outcomes(s.removeprefix("people:")) for s in sources if s.startswith("people:")}
    wanted = taxonomy.outcomes(verb or "")
    same = [
        s for s, theirs in keys.items() if wanted and theirs and (wanted[0] in theirs or theirs[0] in wanted)
    ]
    others = [s for s in keys if wanted and keys[s] and s not in same]
    return Column("", "count", [*same, f"people:{verb}", f"count:{noun}"]), others


def _ways(question: Question, sources: Sequence[str]) -> list[str]:
    """The sources whose verbs are only ways to the question's outcome, as "shoot" is to "injure"."""
    wanted = taxonomy.outcomes(questions.counted(question.text)[1] or "")[:1]
    return [s for s in sources if wanted and taxonomy.outcomes(s.removeprefix("people:"))[1:] == wanted]


Facts = Sequence[tuple[int, int, float | None]]


def _hinted(document: DocumentFeatures, answer: Facts, rivals: Facts, column: Column) -> Hinted:
    tokens, others = (
        [at for a, b, _ in facts for at in overlapping(document.tokens, a, b)] for facts in (answer, rivals)
    )
    if column.type == "count" and tokens:
        in_values = {at for _, run in document.values for at in run}
        words = [at for at in document.candidates if at not in in_values]
        tokens = sorted(words, key=lambda at: (at not in tokens, abs(at - tokens[-1])))[:1]
        total = sum(number or 0 for *_, number in answer)
        document = replace(document, counts=document.counts | dict.fromkeys(tokens, total))
    return Hinted(document, tokens, others, has_rules=True)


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
    found[[document.rows[at] for at in hinted.others if at in usable and at not in answer], 2] = 1
    found[n_words:, 3], found[n_words:, 4] = hinted.has_rules and not answer, 1
    return found
