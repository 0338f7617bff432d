"""How well `fill` does on a coded sheet, with none, some or a third of its rows typed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from profinder.columns import readers
from profinder.columns.label_signals import wording
from profinder.columns.quality import is_zero
from profinder.evaluation.agreement import column_score, values
from profinder.evaluation.coded_sheet import CodedSheet
from profinder.evaluation.rediscovery import Columns
from profinder.features.contextual import text_vectors
from profinder.features.hub import Pretrained
from profinder.filling.filler import Filler
from profinder.filling.job import fill
from profinder.filling.plan import Plan
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.readers.table import as_text
from profinder.review.statuses import Statuses
from profinder.store.tables import Partition
from profinder.text.english.questions import question_for

_SOME_ROWS, _SURE = 40, 0.8


def measure(
    coded: CodedSheet,
    codebook: Codebook,
    filler: Filler,
    assigned: Sequence[Partition],
    *,
    is_brief: bool = False,
) -> dict[str, Any]:
    """Each system's F1 on the scored rows, by column and as their mean.

    If it `is_brief`, it leaves out the two systems that read every text anew.
    """
    if filler.teacher:
        filler.teacher.announce(len(coded.sheet.rows))
    entries = {name: codebook.get(name) or ColumnSpec() for name in coded.specs}
    sizes = dict.fromkeys(
        [*([0] if filler.reader.name else []), min(_SOME_ROWS, len(coded.fitted)), len(coded.fitted)]
    )
    systems = {f"{size} rows": filled(coded, entries, size, filler, assigned) for size in sizes}
    if codebook and not is_brief and (size := min(_SOME_ROWS, len(coded.fitted))):
        systems[f"{size} rows, no codebook"] = filled(
            coded, dict.fromkeys(entries, ColumnSpec()), size, filler, assigned
        )
    if filler.span_reader and not is_brief:
        systems["reader alone"] = _scores(coded, {n: _read(coded, n, entries[n], filler) for n in entries})
    return systems | {"commonest value": _scores(coded, {name: _commonest(coded, name) for name in entries})}


def rows(measures: Mapping[str, Any]) -> Iterator[list[object]]:
    """The lines of the printed table, which has a column for each system."""
    for name in next(iter(measures.values()))["columns"]:
        yield [name, *(system["columns"][name] for system in measures.values())]
    yield ["mean", *(system["mean"] for system in measures.values())]
    shares = (100 * s["sure_right"] / s["sure"] if s.get("sure") else "" for s in measures.values())
    yield [f"right at {_SURE} or more", *shares]


def filled(
    coded: CodedSheet, codebook: Codebook, size: int, filler: Filler, assigned: Sequence[Partition]
) -> dict[str, Any]:
    typed = set(coded.fitted[:size])
    blanks = dict.fromkeys(codebook)
    sheet = replace(
        coded.sheet,
        rows=[row if at in typed else {**row, **blanks} for at, row in enumerate(coded.sheet.rows)],
    )
    statuses = Statuses.of(
        sheet, list(codebook), {name: list(spec.labels) for name, spec in codebook.items()}
    )
    result, scored = (
        fill(filler, sheet, Plan.with_audit(sheet, codebook, statuses, 0), assigned),
        set(coded.scored),
    )
    cells = {name: [as_text(result.values[name].get(at)) for at in coded.scored] for name in codebook}
    sure = [
        column_score([as_text(one.value)], [coded.cells[name][at]], coded.specs[name]).precision > 0
        for name, guesses in result.guesses.items()
        for at in scored & guesses.keys()
        for one in guesses[at].evidence
        if one.probability >= _SURE and not is_zero(as_text(one.value))
    ]
    return _scores(coded, cells) | {"sure": len(sure), "sure_right": sum(sure)}


def _scores(coded: CodedSheet, guesses: Columns) -> dict[str, Any]:
    f1 = {
        name: column_score(guesses[name], [coded.cells[name][at] for at in coded.scored], spec).f1
        for name, spec in coded.specs.items()
    }
    return {"mean": fmean(f1.values()), "columns": f1}


def _commonest(coded: CodedSheet, name: str) -> list[str]:
    cells = (coded.cells[name][at] for at in coded.fitted)
    uses = Counter(cell for cell in cells if values(cell, coded.specs[name]))
    return [max(uses, key=uses.__getitem__, default="")] * len(coded.scored)


def _read(coded: CodedSheet, name: str, entry: ColumnSpec, filler: Filler) -> Sequence[str]:
    """The reader's best span, unless no answer is likelier. For a category, the label nearest to it."""
    question = entry.question or question_for(name, coded.specs[name].type or "text")
    texts, device = [coded.sheet.documents[at].text for at in coded.scored], filler.trained.model.device
    found = readers.answers(
        Pretrained.pinned(str(filler.span_reader), None, "reader"), question, texts, device
    )
    spans = [
        text[of_text[0].start : of_text[0].end] if of_text else ""
        for text, of_text in zip(texts, found, strict=True)
    ]
    if labels := list(entry.labels):
        encoder, names = filler.trained.featuriser.encoder, [wording(label, "") for label in labels]
        answers, of_labels = (
            text_vectors(part, encoder, device) for part in ([s.lower() for s in spans], names)
        )
        return [labels[at] for at in (answers @ of_labels.T).argmax(1)]
    is_answered = [sum(answer.probability for answer in of_text) > 0.5 for of_text in found]
    return [span * answered for span, answered in zip(spans, is_answered, strict=True)]
