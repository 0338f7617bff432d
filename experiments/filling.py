"""PHEE as a sheet, filled from some of its rows. Prints means over five draws.

    python -m experiments.filling [dev]

`dev` draws and scores only the training split, on which the learner's settings were chosen.
"""

import functools
import gc
import random
import statistics
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from experiments.benchmarks.gold_heads import PIPELINE
from experiments.trials import PHEE_TRAINING, SEEDS, annotated_file
from profinder import pipeline
from profinder.evaluation.gold import Gold
from profinder.filling.cell_format import find_text
from profinder.filling.documents import DocumentFeatures
from profinder.filling.filler import Filler
from profinder.filling.suggestions import Suggester
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.scores import Score
from profinder.settings.model import Settings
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
    """The corpus with its gold spans, and its documents' features with and without the induced ones."""

    def __init__(self, size: int | None) -> None:
        import spacy

        gold, settings = Gold.read(annotated_file("phee")), Settings()
        self.texts = [document.text for document in gold.documents[:size]]
        self.spans = {role: [list[Span]() for _ in self.texts] for role in ROLES}
        for row, start, end, name in gold.roles.unique().sort("document", "start", "end").iter_rows():
            if (role := name.rpartition(":")[2]) in ROLES and row < len(self.texts):
                self.spans[role][row].append((start, end))
        self._parses = list(spacy.load(PIPELINE, exclude=["ner", "lemmatizer"]).pipe(self.texts))
        parsed = pipeline.parse(gold.documents[:size], Parser(settings.clauses))
        self.filler = Filler(trained := pipeline.frames_to_fill(parsed, settings, 0, resolve_device("auto")))
        self.documents = {
            induced: list(Filler(trained, induced).featurise(parsed.partitions, range(len(self.texts))))
            for induced in (True, False)
        }
        self.is_right = functools.cache(self._is_right)

    def draw(self, seed: int, size: int) -> list[int]:
        return random.Random(seed).sample(range(len(self.texts)), len(self.texts))[:size]

    def typed(self, rows: Sequence[int]) -> dict[str, dict[int, str]]:
        return {
            role: {at: "; ".join(dict.fromkeys(self.texts[at][a:b] for a, b in spans[at])) for at in rows}
            for role, spans in self.spans.items()
        }

    def untyped(self, rows: Sequence[int], induced: bool = True) -> list[DocumentFeatures]:
        typed = set(rows)
        return [document for document in self.documents[induced] if document.number not in typed]

    def fill(self, rows: Sequence[int], induced: bool = True) -> tuple[list[FilledCell], Suggester]:
        """The other rows' cells, and what suggests the rows to type next."""
        columns = self.filler.learn([self.documents[induced][at] for at in rows], self.typed(rows)).columns
        cells, suggester = [], Suggester(list(columns))
        for document, by_role in self.filler.predict(self.untyped(rows, induced), columns):
            suggester.add(document, by_role)
            cells += [
                FilledCell(document.number, role, document.span(guesses[0].tokens), guesses[0].probability)
                for role, guesses in by_role.items()
                if guesses and guesses[0].probability >= columns[role].threshold
            ]
        return cells, suggester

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


def trials(sheet: Phee, seed: int) -> Iterator[tuple[str, Mapping[str, float]]]:
    """Each row of the table, with its scores on one draw."""
    for size in (50, 200):
        rows = sheet.draw(seed, size)
        cells, suggester = sheet.fill(rows)
        yield f"**{size} rows**", sheet.scores(rows, cells)
        yield f"{size}, no induced features", sheet.scores(rows, sheet.fill(rows, induced=False)[0])
        yield f"{size}, baseline: look up the typed values", sheet.scores(rows, list(sheet.look_up(rows)))
        if size == 50:
            drawn, suggested = sheet.draw(seed, 100), rows + [at for at, _ in suggester.best(50)]
            yield "100, at random", sheet.scores(drawn, sheet.fill(drawn)[0])
            yield "100, the last 50 suggested", sheet.scores(suggested, sheet.fill(suggested)[0])


def main(arguments: Sequence[str]) -> None:
    gc.set_threshold(200_000)
    sheet = Phee(PHEE_TRAINING if arguments == ["dev"] else None)
    draws, table = [dict(trials(sheet, seed)) for seed in SEEDS], []
    for name in draws[0]:
        means = {key: statistics.mean(draw[name][key] for draw in draws) for key in draws[0][name]}
        spread = statistics.stdev(draw[name]["mean"] for draw in draws)
        sure = f"{means['sure']:.0f}%" if means["sure"] else ""
        table.append(
            [name, *(f"{means[role]:.0f}" for role in ROLES), f"{means['mean']:.1f} ± {spread:.1f}", sure]
        )
    print(markdown_table(["typed", *ROLES, "mean F1", f"right at {SURE} or more"], table))


if __name__ == "__main__":
    main(sys.argv[1:])
