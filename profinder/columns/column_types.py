"""Completes a column's entry in the codebook, from its typed cells or else from its title."""

from collections import Counter
from collections.abc import Sequence

from profinder.columns.cell_format import TypedCell, read_cells
from profinder.columns.documents import DocumentFeatures
from profinder.columns.labels import are_labels, are_yes_no
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.text.english import questions
from profinder.text.english.asked import Asked


def completed(
    entry: ColumnSpec,
    title: str,
    documents: Sequence[DocumentFeatures],
    cells: Sequence[TypedCell],
    others: Sequence[DocumentFeatures],
) -> ColumnSpec:
    """The entry with a question and a type, and with its unit as the parser names it."""
    wording, texts = entry.question or title, [cell for cell in cells if cell and isinstance(cell, str)]
    asked = "measure" if entry.unit else questions.type_of(wording, _of_things([*documents, *others]))
    found = (
        "yes_no"
        if entry.screen
        else entry.type or ("category" if entry.labels else _of_cells(documents, cells, asked))
    )
    if found == "category" and are_yes_no([*entry.labels, *texts]):
        found = "yes_no"
    is_age = found in ("count", "measure") and questions.source_of(wording) == "age"
    unit = "year" if is_age else questions.unit_of(wording) if found in ("measure", "money") else None
    question = entry.question or questions.question_for(title, "measure" if unit and not is_age else found)
    return entry.changed(
        type="name" if found == "text" and Asked.of(question).wants_name else found,
        question=question,
        unit=(questions.unit_named(entry.unit) or entry.unit) if entry.unit else unit,
    )


def _of_cells(
    documents: Sequence[DocumentFeatures], cells: Sequence[TypedCell], asked: ColumnType
) -> ColumnType:
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not any(cells) or len(texts) < len(cells):
        return "text" if any(cells) else asked
    if are_yes_no(typed := list(filter(None, texts))) or (asked == "yes_no" and set(typed) <= {"0", "1"}):
        return "yes_no"
    format, _ = read_cells(documents, cells, ColumnSpec())
    if format.style:
        return format.style.kind
    return "category" if are_labels(documents, texts) else "text"


def _of_things(documents: Sequence[DocumentFeatures]) -> set[str]:
    """The verbs that several texts have, and seldom of people."""
    uses = Counter(source for document in documents for source in set(document.facts["source"]))
    verbs = {source.removeprefix("verb:"): n for source, n in uses.items() if source.startswith("verb:")}
    return {verb for verb, n in verbs.items() if n >= 3 and 10 * uses[f"people:{verb}"] < n}
