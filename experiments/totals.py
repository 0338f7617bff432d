"""Whether the totals' intervals hold the coded totals, and the printed F1 that of the untouched rows."""

import math
import statistics
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from experiments.incidents import assigned_texts
from experiments.trials import Metrics, coded_sheet
from profinder import pipeline
from profinder.audit.total import Total
from profinder.evaluation.agreement import column_score, values
from profinder.filling.filler import Filler
from profinder.filling.job import fill
from profinder.filling.plan import Plan
from profinder.filling.result import FillResult
from profinder.readers.table import as_text
from profinder.review.history import History
from profinder.review.statuses import Statuses
from profinder.settings.model import ReaderSettings

DRAWS, REVIEWED_DRAWS, TYPED, LEAST_USES = 8, 3, 40, 30


class Sheet:
    """A coded sheet, whose coded values stand in for a user's typing."""

    def __init__(self, name: str) -> None:
        self.coded = coded_sheet(name)
        trained, parsed, self._assigned = assigned_texts(self.coded.sheet.documents)
        self._filler = Filler(pipeline.with_roles(trained, parsed, self._assigned), ReaderSettings())

    def filled(self, seed: int, typed: Collection[int]) -> FillResult:
        """With these rows typed, and those of the audit that the seed draws."""
        sheet, specs = self.coded.sheet, self.coded.specs
        statuses = Statuses({}, {name: set() for name in specs}, [History()] * len(sheet.rows), {})
        plan = Plan.with_audit(sheet, specs, statuses, seed=seed)
        for name, cells in self.coded.cells.items():
            statuses.known[name] = {
                at: "typed" if cells[at] else "not stated" for at in sorted({*typed, *plan.audit})
            }
        return fill(self._filler, sheet, plan, self._assigned)

    def totals(self, result: FillResult) -> Iterator[Metrics]:
        """For each amount and each common label: ours, the sample's alone, and the raw sum."""
        for total in result.totals.totals:
            truths, spec = self._truths(total), self.coded.specs[total.column.title]
            if truths is None or (spec.type == "category" and truths.sum() < LEAST_USES):
                continue
            (estimate, low, high, raw), sample, whole = total.interval, truths[total.audited], truths.sum()
            spread = 2 * 1.96 * len(truths) * math.sqrt(1 / len(sample) - 1 / len(truths))
            is_given = estimate is not None and low is not None and high is not None
            yield {
                "column": total.column.title,
                "type": spec.type,
                "holds": is_given and bool(low <= whole <= high),
                "width": (high - low) / (spread * truths.std(ddof=1)) if is_given else None,
                "error": abs(estimate / whole - 1) if is_given else None,
                "raw_error": abs(raw / whole - 1),
                "sample_holds": bool(
                    abs(len(truths) * sample.mean() - whole) <= spread * sample.std(ddof=1) / 2
                ),
                "sample_error": abs(len(truths) * sample.mean() / whole - 1),
            }

    def quality(self, result: FillResult) -> Iterator[Metrics]:
        for one in result.estimates:
            guesses, cells = result.values[one.column], self.coded.cells[one.column]
            untouched = column_score(
                list(map(as_text, guesses.values())),
                [cells[at] for at in guesses],
                self.coded.specs[one.column],
            ).f1
            if one.f1 is not None:
                yield one._asdict() | {
                    "untouched": untouched,
                    "holds": one.f1_low <= untouched <= one.f1_high,
                }

    def _truths(self, total: Total) -> np.ndarray | None:
        """What each row adds to the coded total. There is none for a unit that nobody coded."""
        spec, cells = self.coded.specs[total.column.title], self.coded.cells[total.column.title]
        if spec.type == "category":
            return np.array([total.label.casefold() in values(cell, spec) for cell in cells], float)
        is_coded = total.unit == total.column.reader.unit
        return np.array([sum(values(cell, spec)) for cell in cells], float) if is_coded else None


def run(name: str) -> Metrics:
    sheet = Sheet(name)
    return {
        "totals": [one for seed in range(DRAWS) for one in sheet.totals(sheet.filled(seed, range(TYPED)))]
    }


def run_reviewed(name: str) -> Metrics:
    """The printed quality after two rounds, in each of which the rows that are worth typing are typed."""
    sheet, quality = Sheet(name), list[Metrics]()
    for seed in range(REVIEWED_DRAWS):
        result = sheet.filled(seed, typed := set(range(TYPED)))
        for _ in range(2):
            numbers = {suggestion.row for suggestion in result.suggestions}
            typed |= {at for at, number in enumerate(result.sheet.numbers) if number in numbers}
            result = sheet.filled(seed, typed)
        quality += sheet.quality(result)
    return {"quality": quality}


def lines(runs: Sequence[Metrics]) -> Iterator[list[object]]:
    """Those of the published table. A total with no interval counts as one that doesn't hold."""
    for title, type in (("labels", "category"), ("counts", "count"), ("measures", "measure"), ("all", None)):
        if found := [one for run in runs for one in run.get("totals", ()) if type in (None, one["type"])]:
            holds = (f"{statistics.mean(one[key] for one in found):.1%}" for key in ("holds", "sample_holds"))
            width, *errors = (
                statistics.median(one[key] for one in found if one[key] is not None)
                for key in ("width", "error", "sample_error", "raw_error")
            )
            yield [title, len(found), *holds, f"{width:.2f}", *(f"{error:.0%}" for error in errors)]


def quality_lines(runs: Sequence[Metrics]) -> Iterator[list[object]]:
    if found := [one for run in runs for one in run.get("quality", ())]:
        gaps = (
            statistics.mean(abs(one[key] - one["untouched"]) for one in found) for key in ("f1", "typed_f1")
        )
        yield [len(found), f"{statistics.mean(one['holds'] for one in found):.1%}", *gaps]
