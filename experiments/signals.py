"""Fits the weights with which a column starts, and writes them into the package.

It learns from the first 200 rows of each coded sheet, from some shootings, MUC-4 and CASIE stories and PHEE
sentences, and from the hard cells that are not held out. It prints each column's loss when its own corpus is
left out.
"""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Bool, Float, Int
from torch import Tensor
from torch.nn.functional import normalize

from experiments import hard_cells
from experiments.benchmarks.datasets import casie, muc4
from experiments.incidents import Corpus, assigned_texts
from experiments.trials import SHEETS, annotated_file, coded_sheet
from profinder import pipeline
from profinder.columns import label_signals
from profinder.columns.cell_format import TypedValue, locate
from profinder.columns.classifier import means, rarity
from profinder.columns.documents import DocumentBatch, DocumentFeatures
from profinder.columns.label_signals import LABEL_SIGNALS, is_polar
from profinder.columns.log_linear import Read, rankings_of, with_usual_answers
from profinder.columns.matrices import minimise
from profinder.columns.place_signals import is_wired_from
from profinder.columns.quality import is_zero
from profinder.columns.signals import SIGNALS, WEIGHTS, family_of, starting_weights
from profinder.evaluation.agreement import is_category, values
from profinder.evaluation.gold import PRONOUNS, Gold
from profinder.features.contextual import text_vectors
from profinder.filling.filler import Filler
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.document import Document
from profinder.settings.model import ReaderSettings
from profinder.store import datasets

FAMILIES = ("count", "age", "money", "value", "name", "place", "text")
_ROWS, _OTHER_ROWS, _SHORT = 200, 100, 2600  # The last is in characters.
_HARD_WEIGHT = 3.0  # A hard cell was written to teach something, and most rows of a sheet are alike.
_LABEL_PENALTY, _STEPS = 1.0, 400
_PENALTY, _OWN_SCALE = 2.0, 0.7  # A family's weights are the shared ones, plus its own in these units.
# These start from what they must mean. Few cells test them, or coders often knew more than the text.
_START = {
    "table": 2.0,
    "hidden": -5.0,
    "off role": -2.0,
    "negated": -2.0,
    "after no": -3.0,
    "wrong sort": -2.0,
    "no name": -4.0,
    "denied part": -4.0,
    "named otherwise": -2.0,
    "another kind": -8.0,
    "wired from": -8.0,
    "only speaks": -2.0,
    "typed otherwise": -1.0,
}
_OF_MUC4 = {
    "perpetrator": "Who carried out the attack?", "victim": "Who was the victim?",
    "target": "What was attacked?", "instrument": "What weapon was used?",
}  # fmt: skip
_OF_PHEE = {
    "drug": "Which drug was given?", "effect": "What effect did it have?", "disorder": "What was treated?",
}  # fmt: skip
_OF_CASIE = {
    "Victim": "Who was the victim of the breach?", "Attacker": "Who carried out the attack?",
    "Compromised-Data": "What was stolen?", "Attack-Pattern": "How did the breach happen?",
}  # fmt: skip
_NAMES = ("organisation", "fined")  # These are also learned from as columns of names.


class Labelled(NamedTuple):
    """Documents, and the right cells of those at the `rows`."""

    corpus: str
    documents: Sequence[Document]
    rows: Sequence[int]
    specs: Mapping[str, ColumnSpec]
    cells: Mapping[str, Sequence[str]]


class Choices(NamedTuple):
    """A column's rankings, with all their options end to end."""

    corpus: str
    title: str
    family: str
    signals: Float[Tensor, "option signal"]
    ranking: Int[Tensor, " option"]
    is_right: Bool[Tensor, " option"]


def labelled() -> Iterator[Labelled]:
    for name in SHEETS:
        coded = coded_sheet(name)
        names = {f"{title}, as a name": title for title in _NAMES if title in coded.specs}
        specs = {**coded.specs} | {new: coded.specs[old].changed(type="name") for new, old in names.items()}
        cells = {title: coded.cells[names.get(title, title)] for title in specs}
        if name == "gas_pipelines":  # Its coders count fewer people than its texts say were injured.
            del specs["injured"]
        yield Labelled(name, coded.sheet.documents, range(_ROWS), specs, cells)
    yield from (*_shootings(), _muc4(), _phee(), _casie())
    for source in hard_cells.FITTED:
        for group in hard_cells.groups(source):
            documents = [Document(str(at), text) for at, text in enumerate(group.texts)]
            specs, cells = dict(group.codebook), dict(group.cells)
            for title in (
                title for title in group.cells if specs[title].type == "name" and source == "sentences"
            ):
                specs[f"{title}, as text"], cells[f"{title}, as text"] = (
                    specs[title].changed(type="text"),
                    cells[title],
                )
            yield Labelled(source, documents, range(len(documents)), specs, cells)


def _shootings() -> Iterator[Labelled]:
    """All the fitted articles teach places, since no other corpus has long news with its towns."""
    corpus = Corpus.read("gun_violence")
    specs = {
        "killed": ColumnSpec(question="How many people died?", type="count"),
        "injured": ColumnSpec(question="How many people were wounded?", type="count"),
        "city": ColumnSpec(question="In which city was the shooting?", type="name"),
        "incident_date": ColumnSpec(question="When did the shooting happen?", type="date"),
    }
    cells = {title: corpus.rows[title].cast(str).fill_null("").to_list() for title in specs}
    cells["city"] = ["" if "county" in city.lower() else city for city in cells["city"]]
    rows = np.flatnonzero(corpus.is_fitted).tolist()
    yield Labelled("shootings", corpus.documents, rows[::3], specs, cells)
    town = {"city": ColumnSpec(question="In which town did it happen?", type="name")}
    yield Labelled("shootings", corpus.documents, sorted(set(rows) - set(rows[::3])), town, cells)


def _muc4() -> Labelled:
    folder, fills = datasets.locate(muc4.SOURCE), defaultdict(list)
    for entity in muc4.read_keys(folder, "train"):
        fills[entity.doc_id, entity.role] += sorted(entity.mentions)
    relevant = {doc_id for doc_id, _ in fills}
    documents = [d for d in muc4.read_documents(folder, "train") if d.id in relevant][:_OTHER_ROWS]
    specs = {role: ColumnSpec(question=question, type="text") for role, question in _OF_MUC4.items()}
    cells = {role: [";".join(fills[d.id, role]) for d in documents] for role in specs}
    return Labelled("muc4", documents, range(len(documents)), specs, cells)


def _phee() -> Labelled:
    gold, fills = Gold.read(annotated_file("phee")), defaultdict(list)
    for at, start, end, role in gold.roles.unique().sort("document", "start", "end").iter_rows():
        fills[at, role.rpartition(":")[2]].append(gold.documents[at].text[start:end])
    specs = {role: ColumnSpec(question=question, type="text") for role, question in _OF_PHEE.items()}
    cells = {role: [";".join(fills[at, role]) for at in range(_ROWS)] for role in specs}
    return Labelled("phee", gold.documents[:_ROWS], range(_OTHER_ROWS), specs, cells)


def _casie() -> Labelled:
    articles = casie.read_casie(datasets.locate(casie.SOURCE))
    articles = [a for a in articles if a.categories == {"Databreach"} and len(a.document.text) < _SHORT]
    fills = defaultdict(list)
    for at, article in enumerate(articles):
        for _, role, start, end in article.annotations:
            if (text := article.document.text[start:end]).lower() not in PRONOUNS:
                fills[at, role].append(text)
    specs = {role: ColumnSpec(question=question, type="text") for role, question in _OF_CASIE.items()}
    cells = {role: [";".join(fills[at, role]) for at in range(len(articles))] for role in specs}
    return Labelled("casie", [article.document for article in articles], range(len(articles)), specs, cells)


def featurised(source: Labelled) -> tuple[Filler, list[DocumentFeatures]]:
    trained, parsed, assigned = assigned_texts(source.documents)
    filler = Filler(pipeline.with_roles(trained, parsed, assigned), ReaderSettings())
    documents = list(filler.featurise(assigned, source.rows))
    if source.corpus == "casie":  # Its roles are marked in every event, so none of its text is background.
        documents = [replace(document, incident=None) for document in documents]
    return filler, documents


def choices(source: Labelled, filler: Filler, documents: Sequence[DocumentFeatures]) -> Iterator[Choices]:
    """A hard cell counts both among other texts and alone, since a sheet may have one row."""
    yield from _choices(source, filler, documents, documents)
    if source.corpus in hard_cells.FITTED:
        yield from _choices(source, filler, documents, [])


def _choices(
    source: Labelled,
    filler: Filler,
    documents: Sequence[DocumentFeatures],
    sample: Sequence[DocumentFeatures],
) -> Iterator[Choices]:
    """Where the right value isn't in the text, the right option is an empty cell."""
    batch = DocumentBatch(documents, torch.device("cpu"))
    for title, spec in source.specs.items():
        if is_category(spec):
            continue
        examples = filler.examples(title, spec, batch, [], documents)
        format = examples.format
        question = with_usual_answers(examples.question, sample, format, batch.device)
        read, located = Read.of(documents, question, format, batch.device), []
        for document in read.documents:
            parts = filter(None, map(str.strip, source.cells[title][document.number].split(";")))
            found = [locate(document, [part], format.style) for part in parts if not is_zero(part)]
            if spec.type == "count" and found and not any(value.places for value in found):
                located.append(found)  # The coders knew more than the text, so it teaches nothing.
                continue
            found = [value for value in found if value.places]
            if found and not spec.many:  # Any of several will do.
                found = [found[0]._replace(places=[place for value in found for place in value.places])]
            located.append([_whole_places(value, document) for value in found])
        rankings = [r for r in rankings_of(examples._replace(values=located), read.documents) if r.wrong]
        if rankings:
            yield Choices(
                source.corpus,
                title,
                family_of(question, format),
                torch.from_numpy(
                    np.concatenate([read.signals[r.document][[*r.right, *r.wrong]] for r in rankings])
                ),
                torch.tensor([at for at, r in enumerate(rankings) for _ in (*r.right, *r.wrong)]),
                torch.tensor(
                    [at < len(r.right) for r in rankings for at in range(len(r.right) + len(r.wrong))]
                ),
            )


def _whole_places(value: TypedValue, document: DocumentFeatures) -> TypedValue:
    """A town isn't mentioned by the county or the road that is named after it, nor by a bureau."""
    whole = [place for place in value.places if document.names.get(place[-1], place).stop == place.stop]
    whole = [place for place in whole if not is_wired_from(document, place)]
    return value._replace(places=whole) if document.is_for_towns else value


def losses(column: Choices, weights: Float[Tensor, " signal"]) -> Float[Tensor, " ranking"]:
    odds, sums = (column.signals @ weights).clamp(-40, 40).exp(), torch.zeros(int(column.ranking[-1]) + 1)
    every, right = (sums.index_add(0, column.ranking, part) for part in (odds, odds * column.is_right))
    return every.log() - right.log()


def fitted(columns: Sequence[Choices]) -> dict[str, Float[Tensor, " signal"]]:
    def whole(shared: Tensor, own: Tensor) -> dict[str, Tensor]:
        return dict(zip(FAMILIES, shared + _OWN_SCALE * own, strict=True))

    def loss(shared: Tensor, own: Tensor) -> Tensor:
        weights = whole(shared, own)
        parts = (
            losses(c, weights[c.family]).sum() * (_HARD_WEIGHT if c.corpus in hard_cells.FITTED else 0.5)
            for c in columns
        )
        return torch.stack(list(parts)).sum()

    starts = [
        torch.tensor([_START.get(name, 0.0) for name in SIGNALS]),
        torch.zeros(len(FAMILIES), len(SIGNALS)),
    ]
    return whole(*minimise(loss, starts, _PENALTY, _STEPS))


def label_choices(
    source: Labelled, filler: Filler, documents: Sequence[DocumentFeatures]
) -> Iterator[tuple[Tensor, Tensor]]:
    """For each category, each label's signals beside their means, and its share of each right cell."""
    batch = DocumentBatch(documents, torch.device("cpu"))
    for title, spec in source.specs.items():
        examples = filler.examples(title, spec, batch, [], documents) if is_category(spec) else None
        if examples and not is_polar(question := examples.question):
            labels, read = (
                examples.format.stock,
                label_signals.Read.of(documents, question, examples.encoder, batch.device),
            )
            wordings = label_signals.wordings_of(labels, question)
            names, stems = (
                text_vectors(wordings, examples.encoder, batch.device),
                label_signals.stems_of(wordings),
            )
            found = label_signals.label_signals(
                read, labels, names, stems, rarity(read), question, batch.device
            )[:, :-1]
            rights = (values(source.cells[title][document.number], spec) for document in documents)
            targets = torch.tensor(
                [[label.casefold() in right for label in labels] for right in rights]
            ).float()
            yield torch.cat([found, means(found).expand_as(found)], 2), normalize(targets, p=1)


def fitted_to_labels(columns: Sequence[tuple[Tensor, Tensor]]) -> dict[str, Float[Tensor, " signal"]]:
    def loss(weights: Tensor) -> Tensor:
        return -torch.stack(
            [((found @ weights).log_softmax(1) * targets).sum() for found, targets in columns]
        ).sum()

    [weights] = minimise(loss, [torch.zeros(2 * len(LABEL_SIGNALS))], _LABEL_PENALTY, _STEPS)
    return dict(zip(("label", "label's mean"), weights.chunk(2), strict=True))


def save(weights: Mapping[str, Tensor]) -> None:
    table = json.loads(WEIGHTS.read_bytes())
    for family, row in weights.items():
        names = SIGNALS if family in FAMILIES else LABEL_SIGNALS
        table[family] = {name: round(weight, 2) for name, weight in zip(names, row.tolist(), strict=True)}
    Path(str(WEIGHTS)).write_text(json.dumps(table, indent=1) + "\n")
    starting_weights.cache_clear()


def main() -> None:
    warnings.simplefilter("ignore")
    sources = [(source, *featurised(source)) for source in labelled()]
    save(fitted_to_labels([column for source in sources for column in label_choices(*source)]))
    for _ in range(2):  # The roles' signal rests on the other weights.
        columns = [column for source in sources for column in choices(*source)]
        save(fitted(columns))
    for corpus in dict.fromkeys(column.corpus for column in columns):
        weights = fitted([column for column in columns if column.corpus != corpus])
        own = (column for column in columns if column.corpus == corpus)
        print(corpus, {c.title: round(float(losses(c, weights[c.family]).mean()), 2) for c in own})


if __name__ == "__main__":
    main()
