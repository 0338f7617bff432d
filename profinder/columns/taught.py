"""Teaches a column from a language model's replies, where the texts bear them out."""

import math
import re
from collections.abc import Mapping, Sequence

from scipy.special import expit, logit

from profinder.columns import hints
from profinder.columns.cell_format import CellFormat, TypedValue, find_text
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.learner import ColumnLearner, Examples, Guess
from profinder.columns.quality import NEVER_WRITTEN, agree, is_zero, quality_of
from profinder.language_model.prompt import Reply
from profinder.readers.column_spec import ColumnSpec
from profinder.text.english.questions import NO, YES
from profinder.text.english.values import find_values, resolve_date

_UNTESTED, _UNTESTED_WEIGHT = 0.75, 8  # How often a teacher is right until typed cells measure it, in cells.
_AGREEMENT = 1.0  # In log-odds: what the column's own guess adds if it is the same, and takes away if not.
_ROWS_TO_COMPARE = 10


def form_entry(column: ColumnLearner) -> ColumnSpec:
    """What the teacher is told of a column. Its labels are the codebook's and the typed ones."""
    spec = column.spec
    meanings = spec.labels if isinstance(spec.labels, dict) else {}
    stock = ["yes", "no"] if spec.type == "yes_no" else column.format.stock * column.format.is_closed
    labels = {label: meanings.get(label, "") for label in stock}
    type = "measure" if spec.unit and spec.type == "count" else spec.type
    return ColumnSpec(question=spec.question, type=type, labels=labels, many=spec.many)


def taught(
    column: ColumnLearner, examples: Examples, replies: Mapping[DocumentFeatures, Reply]
) -> ColumnLearner:
    """The column once it has learned from the replies too. They are its guesses for their own rows.

    If the typed rows show that the column does better on its own, it stays as it is.
    """
    seen = hints.with_table(examples.question, list(replies))
    found = {d: grounded(replies[d], one.document, column) for d, one in zip(replies, seen, strict=True)}
    answers = {document: values for document, values in found.items() if values is not None}
    typed = dict(zip(examples.documents, examples.texts, strict=True))
    tried = [document for document in typed if document in answers]
    quality = quality_of([[v.text for v in answers[d]] for d in tried], [typed[d] for d in tried])
    new = {document: values for document, values in answers.items() if document not in typed}
    if not new or (len(tried) >= _ROWS_TO_COMPARE and quality.values and quality.f1 < column.quality.f1):
        return column
    n_said = sum(len(answers[document]) for document in tried)
    precision = (quality.precision / 100 * n_said + _UNTESTED * _UNTESTED_WEIGHT) / (
        n_said + _UNTESTED_WEIGHT
    )
    device = examples.batch.device
    own = map(column.chosen, column.predict(DocumentBatch(list(new), device)))
    student = type(column).fit(
        examples._replace(
            batch=DocumentBatch([*typed, *new], device),
            values=[*examples.values, *new.values()],
            others=[document for document in examples.others if document not in new],
            n_taught=len(new),
        )
    )
    student.given = {
        document.number: _guesses(values or _silence(document, column.format), guesses, precision, document)
        for (document, values), guesses in zip(new.items(), own, strict=True)
    }
    student.held_out = {d.number: student.held_out[d.number] for d in typed} | {
        d.number: _guesses(
            answers[d] or _silence(d, column.format), column.chosen(column.held_out[d.number]), precision, d
        )
        for d in tried
    }
    return student


def grounded(reply: Reply, document: DocumentFeatures, column: ColumnLearner) -> list[TypedValue] | None:
    """The reply's values as the column writes them, or None if it gives some and the text bears out none."""
    format, quoted = column.format, _quoted(document, reply.quote)
    answers = [answer for answer in reply.answers if format.is_closed or not is_zero(answer)]
    if column.spec.type == "yes_no":
        if answers and answers[0].lower() in NO:  # No words state what didn't happen.
            return [TypedValue(label, []) for label in format.stock[1:2]]
        answers = [format.stock[0] for answer in answers if answer.lower() in YES]
    read = _label if format.is_closed else _value if format.style else _phrase
    values = {value.text: value for answer in answers if (value := read(answer, quoted, document, format))}
    if not values and (answers or (format.is_closed and reply.answers)):
        return None
    return list(values.values())[: None if format.separator else 1]


def _quoted(document: DocumentFeatures, quote: str) -> list[range]:
    return find_text(document, quote[:500]) if quote else []


def _label(
    answer: str, quoted: list[range], document: DocumentFeatures, format: CellFormat
) -> TypedValue | None:
    label = next((label for label in format.stock if label.casefold() == answer.casefold()), None)
    places = label and (quoted or find_text(document, label, partly=False))
    return TypedValue(label, places[:1]) if label and places else None


def _phrase(
    answer: str, quoted: list[range], document: DocumentFeatures, format: CellFormat
) -> TypedValue | None:
    """The cell has the text's words, and never the model's."""
    places = find_text(document, re.sub(r"(?i)^(the|an?) ", "", answer[:500]), partly=False)
    return (
        TypedValue(format.spell(document, document.with_whole_values(places[0])), places) if places else None
    )


def _value(
    answer: str, quoted: list[range], document: DocumentFeatures, format: CellFormat
) -> TypedValue | None:
    """The text's own value that the answer means. A count may also be the sum of those in the quote."""
    assert format.style
    mentions, wanted = (
        format.mentions(document),
        next(iter(find_values(f"at {answer}" if format.type == "time" else answer)), None),
    )
    spelled = {at for place in find_text(document, answer[:500], partly=False) for at in place}
    if wanted and wanted.kind == "date":
        answer = resolve_date(wanted.text, document.date, order=document.date_order) or answer
    for value, run in document.values if wanted and wanted.number is not None else ():
        spelled.update(run if value.number == wanted.number and wanted.unit in (None, value.unit) else ())  # type: ignore[union-attr]
    cell, inside = format.style.canonical(answer), {at for place in quoted for at in place}
    heads = [at for at, one in mentions.items() if one.cell and one.cell == cell]
    heads = heads or [at for at, one in mentions.items() if one.cell and at in spelled]
    if heads := [at for at in heads if at in inside] or heads:
        text = mentions[heads[0]].cell
        return TypedValue(text, [range(at, at + 1) for at in heads if mentions[at].cell == text])
    parts = [document.tokens[at].number or document.counts.get(at, 0) for at in mentions if at in inside]
    is_sum = format.type == "count" and wanted and wanted.number and math.isclose(sum(parts), wanted.number)
    return TypedValue(cell, quoted[:1]) if is_sum else None


def _silence(document: DocumentFeatures, format: CellFormat) -> list[TypedValue]:
    return [TypedValue(format.zero, [])] if format.zero else []


def _guesses(
    values: Sequence[TypedValue], own: Sequence[Guess], precision: float, document: DocumentFeatures
) -> list[Guess]:
    """Where the teacher finds nothing, what the column found itself is still offered."""
    if not values:
        return [
            guess._replace(probability=min(guess.probability * (1 - precision), NEVER_WRITTEN))
            for guess in own
        ]
    opening, guesses = range(document.candidates[0], document.candidates[0] + 1), []
    for value in values:
        shift = _AGREEMENT if any(agree(guess.value, value.text) for guess in own) else -_AGREEMENT
        guesses.append(Guess(value.text, float(expit(logit(precision) + shift)), [*value.places, opening][0]))
    return guesses
