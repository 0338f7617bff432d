"""PHEE as a sheet, filled from some of its rows. Prints means over five draws.

    python -m experiments.filling [dev]

`dev` draws and scores only the training split, on which the learner's settings were chosen.
"""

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
from profinder.filling.filler import Filler
from profinder.filling.page import Page
from profinder.filling.suggestions import Suggester
from profinder.filling.typed import places_of
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.scores import Score
from profinder.settings.model import Settings
from profinder.text.clause import Span
from profinder.text.parsing import Parser

ROLES = ("drug", "effect", "disorder", "age", "dosage")
SURE = 0.9


class Filled(NamedTuple):
    """A cell's first value."""

    row: int
    role: str
    span: Span
    probability: float


class Phee:
    def __init__(self, size: int | None) -> None:
        import spacy

        gold, settings = Gold.read(annotated_file("phee")), Settings()
        self.texts = [own.text for own in gold.documents[:size]]
        self.spans = {role: [list[Span]() for _ in self.texts] for role in ROLES}
        for row, start, end, name in gold.roles.unique().sort("document", "start", "end").iter_rows():
            if (role := name.rpartition(":")[2]) in ROLES and row < len(self.texts):
                self.spans[role][row].append((start, end))
        self._docs = list(spacy.load(PIPELINE, exclude=["ner", "lemmatizer"]).pipe(self.texts))
        parsed = pipeline.parse(gold.documents[:size], Parser(settings.clauses))
        self.filler = Filler(pipeline.frames_to_fill(parsed, settings, 0, resolve_device("auto")))
        self.pages = {
            induced: [
                page
                for own in Filler(self.filler.trained, induced).pages(
                    parsed.partitions, range(len(self.texts))
                )
                for page in own
            ]
            for induced in (True, False)
        }

    def draw(self, seed: int, size: int) -> list[int]:
        return random.Random(seed).sample(range(len(self.texts)), len(self.texts))[:size]

    def typed(self, rows: Sequence[int]) -> dict[str, dict[int, str]]:
        return {
            role: {at: "; ".join(dict.fromkeys(self.texts[at][a:b] for a, b in own[at])) for at in rows}
            for role, own in self.spans.items()
        }

    def others(self, rows: Sequence[int], induced: bool = True) -> list[Page]:
        return [page for page in self.pages[induced] if page.number not in rows]

    def filled(self, rows: Sequence[int], induced: bool = True) -> tuple[list[Filled], list[int]]:
        """The other rows' cells, and the rows that are suggested."""
        columns = self.filler.learn_from([self.pages[induced][at] for at in rows], self.typed(rows)).columns
        pages, found, suggester = self.others(rows, induced), [], Suggester(list(columns))
        for page, guesses in zip(pages, self.filler.guesses(pages, columns), strict=True):
            suggester.see(page, guesses)
            found += [
                Filled(page.number, role, page.span(own[0].tokens), own[0].probability)
                for role, own in guesses.items()
                if own and own[0].probability >= columns[role].bar
            ]
        return found, [at for at, _ in suggester.best(50)]

    def looked_up(self, rows: Sequence[int]) -> Iterator[Filled]:
        """The plain baseline: the first place where any value that was typed in the column stands."""
        for role, cells in self.typed(rows).items():
            values = {value.lower() for cell in cells.values() for value in cell.split("; ") if value}
            for page in self.others(rows):
                stated = [own for own in values if own in page.text.lower()]
                spans = [page.span(at) for own in stated for at in places_of(page, own, loosely=False)]
                yield from (Filled(page.number, role, own, 0.0) for own in sorted(spans)[:1])

    def is_right(self, cell: Filled) -> bool:
        head = self._docs[cell.row].char_span(*cell.span, alignment_mode="expand").root
        at = max(head.idx, cell.span[0])
        return any(start <= at < end for start, end in self.spans[cell.role][cell.row])

    def scores(self, rows: Sequence[int], cells: Sequence[Filled]) -> dict[str, float]:
        found = {}
        for role, spans in self.spans.items():
            own = [self.is_right(cell) for cell in cells if cell.role == role]
            wanted = sum(map(bool, spans)) - sum(bool(spans[at]) for at in rows)
            found[role] = Score.of(right=sum(own), guessed=len(own), found=sum(own), wanted=wanted).f1
        sure = [self.is_right(cell) for cell in cells if cell.probability >= SURE]
        return found | {"mean": statistics.mean(found.values()), "sure": 100 * sum(sure) / max(len(sure), 1)}


def runs(sheet: Phee, seed: int) -> Iterator[tuple[str, Mapping[str, float]]]:
    for size in (50, 200):
        rows = sheet.draw(seed, size)
        cells, suggested = sheet.filled(rows)
        yield f"**{size} rows**", sheet.scores(rows, cells)
        yield f"{size}, no induced features", sheet.scores(rows, sheet.filled(rows, induced=False)[0])
        yield f"{size}, baseline: look up the typed values", sheet.scores(rows, list(sheet.looked_up(rows)))
        if size == 50:
            for name, own in (
                ("at random", sheet.draw(seed, 100)),
                ("the last 50 suggested", rows + suggested),
            ):
                yield f"100, {name}", sheet.scores(own, sheet.filled(own)[0])


def main(arguments: Sequence[str]) -> None:
    gc.set_threshold(200_000)
    sheet = Phee(PHEE_TRAINING if arguments == ["dev"] else None)
    found, table = [dict(runs(sheet, seed)) for seed in SEEDS], []
    for name in found[0]:
        means = {key: statistics.mean(own[name][key] for own in found) for key in found[0][name]}
        spread = statistics.stdev(own[name]["mean"] for own in found)
        sure = f"{means['sure']:.0f}%" if means["sure"] else ""
        table.append(
            [name, *(f"{means[role]:.0f}" for role in ROLES), f"{means['mean']:.1f} ± {spread:.1f}", sure]
        )
    print(markdown_table(["typed", *ROLES, "mean F1", f"right at {SURE} or more"], table))


if __name__ == "__main__":
    main(sys.argv[1:])
