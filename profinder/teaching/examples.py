"""The guidance's examples are typed cells. Each role becomes a column of the table, and learns from them."""

from collections import defaultdict
from collections.abc import Iterable

from profinder.errors import ProFinderError
from profinder.filling.filler import Filler
from profinder.readers.column_spec import ColumnSpec
from profinder.store.corpus import Corpus
from profinder.store.tables import Partition
from profinder.teaching.collect import Collect
from profinder.teaching.guidance import Guidance
from profinder.teaching.usage import Entry
from profinder.trained.model import TrainedModel


def typed_cells(guidance: Guidance, corpus: Corpus) -> dict[str, dict[int, str]]:
    """Each role's cells, by the document's place in the corpus. In a complete one, the others are empty."""
    wanted = {*guidance.complete, *(example.document for example in guidance.examples)}
    places = {
        doc_id: at for at, doc_id in enumerate(corpus.index["doc_id"] if wanted else ()) if doc_id in wanted
    }
    if missing := sorted(wanted - places.keys()):
        raise ProFinderError(f"The guidance names the document {missing[0]}, and the corpus has no such id.")
    cells: dict[str, dict[int, str]] = defaultdict(
        lambda: {places[doc_id]: "" for doc_id in guidance.complete}
    )
    for doc_id, role, text in dict.fromkeys(guidance.examples):
        cells[role][places[doc_id]] = "; ".join(filter(None, [cells[role].get(places[doc_id]), text]))
    return dict(cells)


def learn_columns(
    trained: TrainedModel, cells: dict[str, dict[int, str]], assigned: Iterable[Partition], collect: Collect
) -> tuple[TrainedModel, list[Entry]]:
    """The model with a column for each role, and the entries for them and for examples not found."""
    filler, slots = Filler(trained), [slot for frame in trained.content_frames for slot in frame.slots]
    codebook = {
        role: ColumnSpec.of_facts(None, [f"slot:{s.id}" for s in slots if trained.names.get(s.id) == role])
        for role in cells
    }
    documents = collect(filler.featurise(assigned, sorted(set[int]().union(*cells.values()))))
    columns, refused, missing = filler.learn(documents, cells, codebook)
    entries = [
        Entry("example", "", role, text, doc_id, note="not in its document") for doc_id, role, text in missing
    ]
    for role, typed in cells.items():
        is_used = role not in refused
        note = f"F1 {columns[role].quality.f1:.0f} by cross-validation" if is_used else refused[role]
        entries.append(Entry("column", "", role, "", "", is_used, len(typed), len(typed) * is_used, note))
    return filler.with_columns(columns), entries
