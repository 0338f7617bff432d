"""What `profinder fill` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from profinder.audit.sheet_totals import TotalLine
from profinder.filling.estimates import NOT_MEASURED, Estimate
from profinder.filling.result import FillResult
from profinder.readers.table import AUDIT, CHECKED
from profinder.report.terminal import printable
from profinder.writers.incident_files import DISTINCT, TABLE

_SCORES = ("audited", "precision", "recall", "F1", "95% interval", "alpha", "commonest value's F1")
_TOTALS = ("total of", "estimate", "95% interval", "raw sum", "more rows to halve it", "rows to check first")
_MOST_LABELS = 3


def summary(result: FillResult) -> str:
    """The columns not to trust, the scores, the totals, and what to do next."""
    parts = (_doubts, _scores, _totals, _counts, _notices, _audit, _advice)
    return printable("\n\n".join(filter(None, ("\n".join(part(result)) for part in parts))))


def _doubts(result: FillResult) -> Iterator[str]:
    return (f"Don't trust {one.column}: {one.doubt}." for one in result.estimates if one.doubt)


def _scores(result: FillResult) -> Iterator[str]:
    is_measured = any(one.f1 is not None for one in result.estimates)
    header = ["column", "type", "examples", "filled", *(_SCORES if is_measured else ())]
    yield from _aligned([header, *(_line(one)[: len(header)] for one in result.estimates)])
    if is_measured:
        yield "The scores are on the audit's rows, each guessed without its own cells. A 0 counts as empty."
    else:
        yield f"Their quality is {NOT_MEASURED} until the audit is checked."


def _line(one: Estimate) -> list[str]:
    start = [one.column, one.type or "", str(one.examples), str(one.filled), str(one.audited)]
    if one.f1 is None:
        return [*start, "", "", NOT_MEASURED, "", "", ""]
    scores = [f"{score:.0f}" for score in (one.precision, one.recall, one.f1)]
    alpha = "" if one.alpha is None else f"{one.alpha:.2f}"
    return [*start, *scores, f"{one.f1_low:.0f} to {one.f1_high:.0f}", alpha, f"{one.baseline:.0f}"]


def _totals(result: FillResult) -> Iterator[str]:
    """Each column's first few."""
    seen, shown = Counter[str](), list[TotalLine]()
    for line in result.totals.lines:
        seen[line.column] += 1
        shown += [line] * (line.estimate is not None and seen[line.column] <= _MOST_LABELS)
    if shown:
        yield from _aligned([_TOTALS, *map(_total, shown)])
        yield "They count the sheet's rows. totals.csv has them all."


def _total(line: TotalLine) -> list[str]:
    part = line.unit or line.label
    estimate, low, high, raw = (f"{n:,.0f}" if n and abs(n) >= 100 else f"{n:.3g}" for n in line[2:6])
    interval = "exact" if line.rows_to_halve is None else f"{low} to {high}"
    name = f"{line.column}: {part}" if part else line.column
    return [name, estimate, interval, raw, str(line.rows_to_halve or ""), line.check_first]


def _counts(result: FillResult) -> Iterator[str]:
    ids, n_screened = result.links.ids, sum(not row.incident.is_relevant for row in result.rows)
    several = len({at for at, number in ids if number > 1})
    parts = [
        f"The texts report {len(set(ids.values())):,} distinct incidents ({DISTINCT}).",
        f"Texts that the screen turned down: {n_screened:,}." * bool(n_screened),
        f"Texts with more than one incident: {several:,}. The workbook has the first, and {TABLE} all."
        * bool(several),
    ]
    yield " ".join(filter(None, parts))


def _notices(result: FillResult) -> Iterator[str]:
    if n_corrected := sum(map(len, result.plan.statuses.corrected.values())):
        yield f"Cells taken from the file of corrections: {n_corrected:,}."
    if changed := Counter(change.column for change in result.changes):
        counts = ", ".join(f"{name} {n:,}" for name, n in changed.items())
        yield f"Guesses that have changed since the last run (changes.csv): {counts}."
    if result.missing:
        some = ", ".join(f"{m.column} {m.value!r} in {m.doc_id}"[:70] for m in result.missing[:4])
        yield f"{len(result.missing)} typed values are not in their texts (not_found.csv): {some}"


def _audit(result: FillResult) -> Iterator[str]:
    if not (left := [row for row in result.audit if row.to_check]):
        return
    size, some = len(result.audit), _some(row.row for row in left)
    if len(left) == size:
        yield f"For the quality and the totals, check the audit: {size} random rows, listed in audit.csv."
    else:
        yield f"The audit is not finished. {len(left)} of its {size} rows are to check (audit.csv): {some}."
    yield f"Check them in report.html, or in filled.xlsx, where they are numbered under {AUDIT!r}."


def _advice(result: FillResult) -> Iterator[str]:
    if result.suggestions:
        some = _some(suggestion.row for suggestion in result.suggestions)
        yield f"To do better, correct these rows (type_next.csv has more): {some}."
        yield f"In filled.xlsx, type x under {CHECKED!r} in each row that you have been through, and fill it."
    elif not any(result.values.values()):
        yield "No cell was left to fill."


def _some(rows: Iterable[int]) -> str:
    return ", ".join(map(str, list(rows)[:10]))


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
