"""The rows of the results for `fill`: on the coded sheets, and on PHEE as a sheet."""

import functools
import random
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from experiments.benchmarks.gold_heads import PIPELINE
from experiments.benchmarks.guessing import guesses
from experiments.trials import SEEDS, Metrics, annotated_file, coded_sheet
from profinder import pipeline
from profinder.columns.cell_format import find_text
from profinder.columns.documents import DocumentFeatures
from profinder.evaluation import filling
from profinder.evaluation.gold import Gold
from profinder.filling.filler import Filler
from profinder.model.device import resolve_device
from profinder.scores import Score
from profinder.settings.model import ReaderSettings, Settings
from profinder.text.clause import Span
from profinder.text.parsing import Parser

ROLES = ("drug", "effect", "disorder", "age", "dosage")
SURE = 0.9


class FilledCell(NamedTuple):
    """A cell's first value."""

    row: int
    role: str
    span: Span
    probability: float


class Phee:
    """The corpus with its gold spans, and its documents' features."""

    def __init__(self) -> None:
        import spacy

        gold, settings = Gold.read(annotated_file("phee")), Settings()
        self.texts = [document.text for document in gold.documents]
        self.spans = {role: [list[Span]() for _ in self.texts] for role in ROLES}
        for row, start, end, name in gold.roles.unique().sort("document", "start", "end").iter_rows():
            if (role := name.rpartition(":")[2]) in ROLES:
                self.spans[role][row].append((start, end))
        self._parses = list(spacy.load(PIPELINE, exclude=["ner", "lemmatizer"]).pipe(self.texts))
        parsed = pipeline.parse(gold.documents, Parser(settings.clauses, 1))
        self.filler = Filler(
            pipeline.frames_to_fill(parsed, settings, 0, resolve_device("cpu")), ReaderSettings()
        )
        assigned = pipeline.assign(self.filler.trained, parsed.partitions)
        self.documents = list(self.filler.featurise(assigned, range(len(self.texts))))
        self.is_right = functools.cache(self._is_right)

    def draw(self, seed: int, size: int) -> list[int]:
        return random.Random(seed).sample(range(len(self.texts)), len(self.texts))[:size]

    def typed(self, rows: Sequence[int]) -> dict[str, dict[int, str]]:
        return {
            role: {at: "; ".join(dict.fromkeys(self.texts[at][a:b] for a, b in spans[at])) for at in rows}
            for role, spans in self.spans.items()
        }

    def untyped(self, rows: Sequence[int]) -> list[DocumentFeatures]:
        typed = set(rows)
        return [document for document in self.documents if document.number not in typed]

    def fill(self, rows: Sequence[int]) -> list[FilledCell]:
        """The other rows' cells. There is no codebook, so each role's name is its question."""
        columns = self.filler.learn(self.documents, self.typed(rows), {}, range(300)).columns
        return [
            FilledCell(document.number, role, document.span(found[0].tokens), found[0].probability)
            for document, role, found in guesses(
                self.untyped(rows), columns, self.filler.trained.model.device
            )
            if found
        ]

    def look_up(self, rows: Sequence[int]) -> Iterator[FilledCell]:
        """The plain baseline: the first place where any value that was typed in the column stands."""
        documents = [(document, document.text.lower()) for document in self.untyped(rows)]
        for role, cells in self.typed(rows).items():
            values = {value.lower() for cell in cells.values() for value in cell.split("; ") if value}
            for document, text in documents:
                places = (find_text(document, value, partly=False) for value in values if value in text)
                if spans := [document.span(place) for of_value in places for place in of_value]:
                    yield FilledCell(document.number, role, min(spans), 0.0)

    def _is_right(self, row: int, role: str, span: Span) -> bool:
        """Whether the span's head word is in a gold span of the role."""
        at = max(self._parses[row].char_span(*span, alignment_mode="expand").root.idx, span[0])
        return any(start <= at < end for start, end in self.spans[role][row])

    def scores(self, rows: Sequence[int], cells: Sequence[FilledCell]) -> dict[str, float]:
        """Each role's F1, their mean, and the percentage of the sure cells that are right."""
        f1 = {}
        for role, spans in self.spans.items():
            right = [self.is_right(*cell[:3]) for cell in cells if cell.role == role]
            wanted = sum(map(bool, spans)) - sum(bool(spans[at]) for at in rows)
            f1[role] = Score.of(right=sum(right), guessed=len(right), found=sum(right), wanted=wanted).f1
        sure = [self.is_right(*cell[:3]) for cell in cells if cell.probability >= SURE]
        return f1 | {"mean": statistics.mean(f1.values()), "sure": 100 * sum(sure) / max(len(sure), 1)}


def on_phee() -> list[Metrics]:
    """Each system's scores, for each draw of the typed rows."""
    sheet, draws = Phee(), []
    unaided = sheet.scores([], sheet.fill([]))
    for seed in SEEDS:
        few, many = sheet.draw(seed, 50), sheet.draw(seed, 200)
        draws.append({
            "no rows": unaided,
            "50 rows": sheet.scores(few, sheet.fill(few)),
            "50 rows, baseline: look up the typed values": sheet.scores(few, list(sheet.look_up(few))),
            "200 rows": sheet.scores(many, sheet.fill(many)),
            "200 rows, baseline: look up the typed values": sheet.scores(many, list(sheet.look_up(many))),
        })  # fmt: skip
    return draws


def on_sheet(name: str) -> Metrics:
    """What `profinder evaluate` gives for `fill`, with the seed 0."""
    coded, settings = coded_sheet(name), Settings()
    parsed = pipeline.parse(coded.sheet.documents, Parser(settings.clauses, 1))
    trained = pipeline.frames_to_fill(parsed, settings, 0, resolve_device("cpu"))
    assigned = list(pipeline.assign(trained, parsed.partitions))
    filler = Filler(pipeline.with_roles(trained, parsed, assigned), ReaderSettings())
    return filling.measure(coded, coded.specs, filler, assigned, is_brief=True)
