"""The audit's arithmetic, on made-up columns whose true values are known."""

import numpy as np
import pytest

from profinder.audit.audit import AuditedColumn
from profinder.audit.quality import Sample, agreement, krippendorff_alpha
from profinder.audit.total import totals_of
from profinder.columns.cell import Cell, Evidence
from profinder.columns.induced import InducedColumn
from profinder.readers.column_spec import ColumnSpec

COUNT, YES_NO = ColumnSpec(type="count"), ColumnSpec(type="category", labels=["yes", "no"])


def guess(value, probability=0.8):
    return Cell(value, probability, [Evidence(value, probability, 0, 1, "")] if value is not None else [])


def column(spec, guesses, truths, sample, checked=None):
    checked = set(sample if checked is None else checked)
    cells = [Cell(truths[at], 1.0, (), "typed") if at in checked else cell for at, cell in enumerate(guesses)]
    return AuditedColumn("c", InducedColumn(spec), cells, checked, sample, {at: guesses[at] for at in sample})


def labels(random, size=600):
    """Guesses that claim 90%, and find only two thirds of the yeses."""
    truths = random.random(size) < 0.3
    guessed = np.where(truths, random.random(size) < 0.65, random.random(size) < 0.03)
    return [guess("yes" if one else "no", 0.9) for one in guessed], ["yes" if one else "no" for one in truths]


def counts(random, size=600):
    """Skewed counts, of which a fifth are missed. A few rows with none have a crowd's size."""
    truths = (np.ceil(random.lognormal(0.5, 1, size)) * (random.random(size) < 0.3)).astype(int).tolist()
    guesses = [guess(n) if n and random.random() < 0.8 else guess(None, 0.9) for n in truths]
    for at in [at for at, n in enumerate(truths) if not n][:3]:
        guesses[at] = guess(5000, 0.55)
    return guesses, truths


@pytest.mark.parametrize(("spec", "make"), [(YES_NO, labels), (COUNT, counts)])
def test_intervals_hold_the_truth_where_the_raw_sum_is_off(spec, make):
    random, holds, errors = np.random.default_rng(0), [], []
    for _ in range(40):
        guesses, truths = make(random)
        audited = column(spec, guesses, truths, random.permutation(600)[:60].tolist())
        total = next(one for one in totals_of(audited) if one.label != "no")
        true = truths.count("yes") if spec is YES_NO else sum(truths)
        holds.append(total.interval.low <= true <= total.interval.high)
        errors.append([abs(total.interval.estimate / true - 1), abs(total.interval.sum_of_cells / true - 1)])
    ours, raw = np.median(errors, axis=0)
    assert np.mean(holds) >= 0.9 and ours < 0.15 < raw


def test_the_promised_rows_about_halve_the_margin():
    random = np.random.default_rng(1)
    (guesses, truths), order = labels(random, 3000), random.permutation(3000).tolist()
    first = next(totals_of(column(YES_NO, guesses, truths, order[:100])))
    second = next(totals_of(column(YES_NO, guesses, truths, order[: 100 + first.rows_to_halve])))
    before, after = (total.interval.high - total.interval.low for total in (first, second))
    assert 0.35 < after / before < 0.65


def test_the_wild_guesses_are_named_to_check_first():
    guesses, truths = counts(np.random.default_rng(0))
    wild = {at for at, cell in enumerate(guesses) if cell.value == 5000}
    [total] = totals_of(column(COUNT, guesses, truths, [], []))
    assert set(total.check_first) == wild
    assert total.interval[:3] == (None, None, None) and total.interval.sum_of_cells > 15_000


def test_a_checked_sheet_has_exact_totals_in_each_currency():
    cells = ["$3 million", "2000000 USD", "\u00a3500", None, 250]
    audited = column(ColumnSpec(type="money"), [guess(None)] * 5, cells, [], range(5))
    found = {total.label: total.interval for total in totals_of(audited)}
    assert found == {"USD": (5_000_250,) * 4, "GBP": (500,) * 4}


def test_measures_are_converted_and_a_word_is_no_zero():
    cells = ["12 ft", "3 feet", "36 inches", "several"]
    [total] = totals_of(column(ColumnSpec(type="measure"), [guess(None)] * 4, cells, [], range(4)))
    assert (total.unit, total.interval.sum_of_cells, total.interval.estimate) == ("ft", 18, None)


def test_an_audit_with_hardly_any_amount_gives_no_interval():
    [total] = totals_of(column(COUNT, [guess(None)] * 300 + [guess(4)], [2] + [None] * 300, list(range(60))))
    assert total.interval == (None, None, None, 6) and "too few" in total.note


@pytest.mark.parametrize(
    ("checked", "n_audited"),
    [(range(60), 60), (range(30), 30), (range(10), 0), (range(0, 60, 2), 0), ({*range(60)} - {7, 40}, 58)],
)
def test_only_a_start_of_the_sample_stands_for_the_sheet(checked, n_audited):
    guesses, truths = labels(np.random.default_rng(0))
    assert len(column(YES_NO, guesses, truths, list(range(60)), checked).audited) == n_audited


def test_groups_share_the_audit_and_keep_their_checked_rows():
    guesses, truths = labels(np.random.default_rng(0))
    total = next(
        one for one in totals_of(column(YES_NO, guesses, truths, list(range(60)))) if one.label == "yes"
    )
    checked, some, others = total.of_groups([range(60), range(60, 300), range(300, 600)])
    assert checked == (truths[:60].count("yes"),) * 4
    assert checked.estimate + some.estimate + others.estimate == pytest.approx(total.interval.estimate, abs=6)
    assert some.low <= truths[60:300].count("yes") <= some.high


def test_alpha_is_that_of_krippendorffs_worked_examples():
    assert krippendorff_alpha(list(zip("0100000010", "1110010000", strict=True))) == pytest.approx(
        0.095, abs=5e-4
    )
    assert krippendorff_alpha(list(zip("aabbdcccedda", "babbbccceddd", strict=True))) == pytest.approx(
        0.692, abs=5e-4
    )
    assert krippendorff_alpha([("a", "a")] * 5) is None


def test_scores_take_a_zero_for_empty_and_a_number_in_any_spelling():
    guesses = [guess(2), guess(0), guess(7), guess(None), *[guess(1000)] * 16]
    truths = ["two", None, 3, 4, *["1,000"] * 16]
    scores = agreement(Sample.of(column(COUNT, guesses, truths, list(range(20)))))
    assert (scores.precision, scores.recall) == (round(1700 / 18, 1), round(1700 / 19, 1))
    assert 55 < scores.f1_low < scores.f1 < scores.f1_high <= 100


def test_the_score_is_that_of_the_guesses_that_are_left():
    random = np.random.default_rng(0)
    chances = random.choice([0.4, 0.95], 1000)
    guesses = [guess("yes", chance) for chance in chances]
    truths = ["yes" if random.random() < chance else "no" for chance in chances]
    doubtful = [at for at in range(1000) if chances[at] < 0.5]
    before, after = (
        agreement(Sample.of(column(YES_NO, guesses, truths, list(range(100)), [*range(100), *more])))
        for more in ([], doubtful)
    )
    assert before.f1_low < 67.5 < before.f1_high < 85 < after.f1 and after.f1_low < 95 < after.f1_high
